//! Flags on an award: against its own tender, and against the awards of other projects.

use govexe_core::{
    ProjectId,
    adapter::{Answer, Tender},
    record::{Facts, Value},
};
use govexe_tools::watch::{Award, FindPrecedents, SplitRule, budget_share};

use super::{Finding, ROLE, number};
use crate::{
    conversation::Conversation,
    roles::{dossier::Dossier, reader::Lookup},
};

/// Among awards that were all alike, a few points more would otherwise be an outlier.
const LEAST_SPREAD: i64 = 10;

pub async fn review(talk: &Conversation, dossier: &Dossier, project: &ProjectId) -> Vec<Finding> {
    let items: Vec<Facts> = dossier.items.iter().map(|item| item.facts.clone()).collect();
    let tables = &dossier.rules.tables;
    let rule =
        |award: &Award| SplitRule::on(tables, award.date).filter(|it| it.is_under(award.amount));
    let awards = Award::among(&items, project, None);
    let small: Vec<_> = awards.iter().filter_map(|it| Some((it, rule(it)?))).collect();

    let mut findings = Vec::new();
    let needed_no_tender = !small.is_empty() && small.len() == awards.len();
    if let Lookup::Found { answer: Answer::Tender(tender), .. } = &dossier.tender
        && !needed_no_tender
    {
        findings.extend(single_bid(tender).into_iter().chain(short_period(tender, dossier)));
    }

    let around = small.iter().map(|(award, _)| (*award).clone()).collect();
    let days = small.iter().map(|(_, rule)| rule.days).max().unwrap_or_default();
    let Ok(earlier) = talk.call(ROLE, FindPrecedents { around, days }).await else {
        return findings;
    };
    let splits = small.iter().filter_map(|(award, rule)| rule.find(award, &earlier.awards));
    findings.extend(splits.map(|split| Finding("split", split.explain())));
    if let Some((share, least)) =
        budget_share(&items).zip(number(tables, "precedent_awards", dossier.rules.today))
    {
        findings.extend(above_precedent(share, earlier.shares, least));
    }
    findings
}

/// Cardinal's R018.
fn single_bid(tender: &Tender) -> Option<Finding> {
    let seen = || Finding("single-bid", say!("seen-single-bid", tender = tender.number));
    (tender.bidders == Some(1)).then(seen)
}

/// Cardinal's R003. Systems do not give the deadline for bids, but it came before the award.
fn short_period(tender: &Tender, dossier: &Dossier) -> Option<Finding> {
    let published = tender.published?;
    let awarded = dossier.items.iter().filter_map(|it| it.value("date").and_then(Value::as_date));
    let days = awarded.min()?.day_number() - published.day_number();
    let least = number(&dossier.rules.tables, "bidding_days", published)?;
    (0..i64::from(least)).contains(&days).then(|| {
        let seen = say!(
            "seen-short-period",
            tender = tender.number,
            date = published,
            days = days,
            least = least
        );
        Finding("short-period", seen)
    })
}

/// Most awards exceed their budget, so the measure is how far others did: Tukey's upper fence.
fn above_precedent(share: i32, mut shares: Vec<i32>, least: i32) -> Option<Finding> {
    shares.sort_unstable();
    let count = shares.len();
    let quartile = |which: usize| shares.get(count * which / 4).copied().map(i64::from);
    let (low, usual, high) = (quartile(1)?, quartile(2)?, quartile(3)?);
    let fence = high + (high - low).max(LEAST_SPREAD) * 3 / 2;
    (count as i64 >= i64::from(least) && i64::from(share) > fence.max(100)).then(|| {
        let seen =
            say!("seen-precedent", share = share, count = count, usual = usual, fence = fence);
        Finding("precedent", seen)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_award_stands_out_only_beyond_the_spread_of_enough_others() {
        let stands_out =
            |share, shares: &[i32]| above_precedent(share, shares.to_vec(), 8).is_some();
        let spread = [140, 90, 100, 105, 115, 120, 130, 95];
        assert_eq!([175, 176].map(|share| stands_out(share, &spread)), [false, true]);
        assert_eq!([115, 116].map(|share| stands_out(share, &[100; 8])), [false, true]);
        assert!(!stands_out(100, &[50; 8]), "it is within its budget");
        assert!(!stands_out(900, &spread[..7]) && !stands_out(900, &[]));
    }
}
