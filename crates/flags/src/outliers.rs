//! The flags that compare a process or an organization with all the others, by Tukey's fences.

use itertools::Itertools;

use crate::{
    Group::{self, Buyer, Process, ProcuringEntity, Tenderer},
    Indicator, Report, Settings,
    report::MAX_BAD_LINES,
    tally::{Flag, Gap, Tally},
};

pub fn conclude(mut tally: Tally, settings: &Settings) -> Report {
    let mut report = Report { counts: tally.counts, ..Report::default() };
    tally.ocids.sort_unstable();
    report.repeated = tally.ocids.len() - tally.ocids.iter().dedup().count();
    report.bad_lines = tally.bad_lines.drain(..).k_smallest(MAX_BAD_LINES).collect();
    for Flag { group, id, indicator, score } in tally.flags.drain(..) {
        report.flag(group, &id, indicator, score);
    }

    let currency = settings.currency.as_ref().or(tally.first_currency.as_ref().map(|it| &it.1));
    if let Some(prices) = currency.and_then(|currency| tally.prices.get(currency)) {
        for ocid in &prices.lowest_disqualified {
            report.flag(Process, ocid, Indicator::R036, 1.0);
        }
        price_gaps(&prices.gaps, settings, &mut report);
    }
    report.other_currencies =
        tally.prices.keys().filter(|it| Some(*it) != currency).cloned().collect();

    losing_bids(&tally, settings, &mut report);
    disqualifications(&tally, settings, &mut report);
    let rule = &settings.variety;
    let varieties = tally.tenderers.scores(|it| {
        (it.supplied >= rule.minimum_contracting_processes.max(1))
            .then_some(it.classes.len() as f64)
    });
    flag_high(&varieties, rule.threshold, Tenderer, Indicator::R048, &mut report);
    report
}

fn price_gaps(gaps: &[Gap], settings: &Settings, report: &mut Report) {
    let sample = Sample::of(gaps.iter().map(|gap| gap.share));
    if let Some(fence) = sample.lower_fence(settings.close_price.threshold) {
        report.fences.insert((Indicator::R024, Process), fence);
        for gap in gaps.iter().filter(|gap| gap.share <= fence) {
            report.flag(Process, &gap.ocid, Indicator::R024, gap.share);
            report.flag(Tenderer, &gap.winner, Indicator::R024, 0.0);
            report.flag(Tenderer, &gap.runner_up, Indicator::R024, 0.0);
        }
    }
    if let Some(fence) = sample.upper_fence(settings.discount.threshold) {
        report.fences.insert((Indicator::R058, Process), fence);
        for gap in gaps.iter().filter(|gap| gap.share >= fence) {
            report.flag(Process, &gap.ocid, Indicator::R058, gap.share);
            report.flag(Tenderer, &gap.winner, Indicator::R058, 0.0);
        }
    }
}

fn losing_bids(tally: &Tally, settings: &Settings, report: &mut Report) {
    let (rule, tenderers) = (&settings.losing_bids, &tally.tenderers);
    let bids = tenderers.scores(|it| (it.won.whole > 0).then(|| it.won.whole.into()));
    let often = Sample::of_scores(&bids).quantile(f64::from(rule.percentile) / 100.0);
    let ratios = Sample::of_scores(&tenderers.scores(|it| it.won.ratio(1)));
    let Some((often, fence)) = often.zip(ratios.lower_fence(rule.threshold)) else { return };
    report.fences.insert((Indicator::R025, Tenderer), fence);
    for (id, ratio) in tenderers.scores(|it| it.won.ratio(often.ceil() as u32)) {
        if ratio <= fence {
            report.flag(Tenderer, id, Indicator::R025, ratio);
        }
    }
}

fn disqualifications(tally: &Tally, settings: &Settings, report: &mut Report) {
    let rule = &settings.disqualifications;
    // Despite its name, Cardinal's results hold this setting against the bids received.
    let received = rule.minimum_contracting_processes;
    for (group, ratios) in [
        (Buyer, tally.buyers.scores(|it| it.ratio(received))),
        (ProcuringEntity, tally.procuring_entities.scores(|it| it.ratio(received))),
        (Tenderer, tally.tenderers.scores(|it| it.disqualified.ratio(rule.minimum_submitted_bids))),
    ] {
        flag_high(&ratios, rule.threshold, group, Indicator::R038, report);
    }
}

fn flag_high(
    scores: &[(&str, f64)],
    threshold: Option<f64>,
    group: Group,
    indicator: Indicator,
    report: &mut Report,
) {
    let Some(fence) = Sample::of_scores(scores).upper_fence(threshold) else { return };
    report.fences.insert((indicator, group), fence);
    for (id, score) in scores.iter().filter(|(_, score)| *score >= fence) {
        report.flag(group, id, indicator, *score);
    }
}

/// Scores in rising order. None is negative, so a fence at zero or below tells nothing apart.
struct Sample(Vec<f64>);

impl Sample {
    fn of(scores: impl Iterator<Item = f64>) -> Self {
        Self(scores.sorted_unstable_by(f64::total_cmp).collect())
    }

    fn of_scores(scores: &[(&str, f64)]) -> Self {
        Self::of(scores.iter().map(|(_, score)| *score))
    }

    /// Hyndman and Fan's definition 8, which is Cardinal's.
    fn quantile(&self, share: f64) -> Option<f64> {
        let size = self.0.len() as f64;
        let rank = ((size + 1.0 / 3.0) * share + 1.0 / 3.0).min(size).max(1.0);
        let below = *self.0.get(rank as usize - 1)?;
        Some(
            self.0.get(rank as usize).map_or(below, |above| below + rank.fract() * (above - below)),
        )
    }

    fn quartiles(&self) -> Option<(f64, f64)> {
        self.quantile(0.25).zip(self.quantile(0.75))
    }

    fn lower_fence(&self, threshold: Option<f64>) -> Option<f64> {
        let tukey = || self.quartiles().map(|(q1, q3)| (q3 - q1).mul_add(-1.5, q1));
        threshold.or_else(tukey).filter(|fence| *fence > 0.0)
    }

    fn upper_fence(&self, threshold: Option<f64>) -> Option<f64> {
        let tukey = || self.quartiles().map(|(q1, q3)| (q3 - q1).mul_add(1.5, q3));
        threshold.or_else(tukey).filter(|fence| *fence > 0.0)
    }
}
