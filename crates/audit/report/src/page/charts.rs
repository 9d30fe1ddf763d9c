//! What each chart counts.

use std::collections::{BTreeMap, BTreeSet};

use govexe_core::{
    Currency, Field, Kind, Money, Stage, Status, Text,
    accounts::{self, Totals},
    say,
};
use govexe_work::{Contract, Sum};

use super::{
    Bar, Chart, Operations,
    deadlines::{self, Lapse},
};
use crate::{
    portfolio::{Decision, Portfolio, Work},
    tables,
};

const LONGEST_LIST: usize = 10;

/// What the charts need of the works that have been read so far.
#[derive(Default)]
pub(super) struct Figures {
    places: BTreeMap<(Stage, Status), u32>,
    /// The days of each stay in a stage.
    stays: Groups<Stage>,
    /// The live works that have gone longest without an act.
    idle: Vec<Bar>,
    /// From each proven step's seal to its block.
    hours: Groups<Kind>,
    fees: Groups<Kind>,
    tokens: Groups<Kind>,
    missed: BTreeMap<deadlines::Kind, u32>,
    /// How many steps went ahead against each check.
    overrides: BTreeMap<Text, u32>,
    /// The totals, and the balances that some work does not know.
    sums: BTreeMap<Currency, (Totals, BTreeSet<Field>)>,
    left_out: Vec<String>,
    contracts: Vec<(Status, Contract)>,
}

/// No group is empty.
type Groups<K> = BTreeMap<K, Vec<f64>>;

impl Figures {
    pub fn add(&mut self, portfolio: &Portfolio, work: &Work, lapses: &[Lapse]) {
        let state = work.state();
        *self.places.entry((state.stage, state.status)).or_default() += 1;
        stays(work)
            .into_iter()
            .for_each(|(stage, days)| self.stays.entry(stage).or_default().push(days));
        lapses.iter().for_each(|it| *self.missed.entry(it.kind).or_default() += 1);
        if let Some(since) =
            work.steps.iter().filter_map(|it| it.date).max().filter(|_| work.is_live())
        {
            let days = portfolio.day(portfolio.now).day_number() - since.day_number();
            self.idle.push(Bar::measure(work.name(), days as f64, 0));
            self.idle.sort_by(|a, b| b.size.total_cmp(&a.size));
            self.idle.truncate(LONGEST_LIST);
        }
        work.steps.iter().for_each(|decision| self.add_step(portfolio, decision));

        for (currency, totals) in work.posted.accounts.totals() {
            let (sum, unknown) = self.sums.entry(currency).or_default();
            *sum += &totals;
            unknown.extend(work.posted.accounts.unknown(currency));
        }
        self.left_out.extend(work.left_out().map(|steps| format!("{} ({steps})", state.id)));
        let contracts = Contract::each(&work.history, &work.posted);
        self.contracts.extend(contracts.into_iter().map(|it| (state.status, it)));
    }

    fn add_step(&mut self, portfolio: &Portfolio, decision: &Decision) {
        let Decision { step, proven: Some(proven), .. } = decision else { return };
        let waited = step
            .time
            .zip(proven.sealed)
            .map(|(entered, sealed)| entered.0.duration_since(sealed.0));
        for (groups, size) in [
            (&mut self.hours, waited.map(|it| it.as_secs_f64().max(0.0) / 3_600.0)),
            (&mut self.fees, Some(step.fee as f64 / 1e6)),
            (&mut self.tokens, Some(proven.model_tokens)),
        ] {
            if let Some(size) = size {
                groups.entry(step.state.kind.clone()).or_default().push(size);
            }
        }
        for check in portfolio.warnings(decision) {
            *self.overrides.entry(check).or_default() += 1;
        }
    }

    pub fn charts(&self, portfolio: &Portfolio, operations: Option<&Operations>) -> Vec<Chart> {
        let places = self.places.iter().map(|((stage, status), works)| {
            Bar::count(Text::join([stage.label(), tables::status(*status)], ", "), *works)
        });
        let stays =
            self.stays.iter().map(|(stage, days)| Bar::measure(stage.label(), median(days), 0));
        let overrides = (self.overrides.iter())
            .map(|(check, steps)| Bar::count(say!("chart-not-held", check = check), *steps));
        let by_kind = |groups: &Groups<Kind>, average: fn(&[f64]) -> f64, decimals| {
            let bar = |(kind, sizes): (&Kind, &Vec<f64>)| {
                Bar::measure(portfolio.kind(kind), average(sizes), decimals)
            };
            Vec::from_iter(groups.iter().map(bar))
        };
        let (hours, fees) = (by_kind(&self.hours, median, 1), by_kind(&self.fees, mean, 3));
        let tokens = by_kind(&self.tokens, mean, 0).into_iter().filter(|bar| bar.size > 0.0);
        vec![
            Chart::new(say!("chart-stages"), say!("chart-stages-method"), places),
            Chart::new(say!("chart-time"), say!("chart-time-method"), stays),
            Chart::new(say!("chart-idle"), say!("chart-idle-method"), self.idle.clone()),
            Chart::new(say!("chart-signing"), say!("chart-signing-method"), hours).longest_first(),
            deadlines::missed(portfolio, &self.missed),
            Chart::new(say!("chart-overrides"), say!("chart-overrides-method"), overrides)
                .longest_first(),
            refusals(portfolio, operations),
            handoffs(operations),
            Chart::new(say!("chart-fees"), say!("chart-fees-method"), fees).longest_first(),
            Chart::new(say!("chart-tokens"), say!("chart-tokens-method"), tokens).longest_first(),
        ]
    }

    pub fn money(&self, portfolio: &Portfolio) -> impl Iterator<Item = Chart> {
        let mut method = say!("chart-money-method");
        if !self.left_out.is_empty() {
            let left_out = say!("chart-money-left-out", steps = self.left_out.join("; "));
            method = Text::join([method, left_out], " ");
        }
        let parts = Sum::of(self.contracts.iter().map(|(status, contract)| (*status, contract)));
        self.sums.iter().map(move |(&currency, (totals, unknown))| {
            let is_whole = portfolio.balances.iter().all(|it| !unknown.contains(&it.name));
            let bars = portfolio.balances.iter().filter_map(|it| {
                let (amount, is_unknown) = (totals[it.name.as_str()], unknown.contains(&it.name));
                let is_standard = accounts::Chart::standard().balance(it.name.as_str()).is_some();
                (is_standard || amount.cents() != 0).then(|| Bar {
                    label: it.label.clone(),
                    size: amount.cents() as f64,
                    figure: accounts::figure(Money { amount, currency }, is_unknown),
                })
            });
            let caveats = parts.get(&currency).into_iter().flat_map(|it| it.caveats(currency));
            let method = [method.clone()]
                .into_iter()
                .chain(caveats)
                .chain((!is_whole).then(|| say!("chart-money-unknown")));
            Chart::new(
                say!("chart-money", currency = currency.to_string()),
                Text::join(method, " "),
                bars,
            )
        })
    }
}

impl Chart {
    pub fn new(title: Text, method: Text, bars: impl IntoIterator<Item = Bar>) -> Self {
        Self { title, method, bars: Some(bars.into_iter().collect()) }
    }

    fn longest_first(mut self) -> Self {
        self.bars.iter_mut().for_each(|bars| bars.sort_by(|a, b| b.size.total_cmp(&a.size)));
        self
    }

    fn known_if(self, known: bool) -> Self {
        Self { bars: self.bars.filter(|_| known), ..self }
    }
}

impl Bar {
    pub fn count(label: Text, count: u32) -> Self {
        Self::measure(label, count.into(), 0)
    }

    fn measure(label: Text, size: f64, decimals: usize) -> Self {
        let shown = format!("{size:.decimals$}");
        // A bar is as long as the figure that is shown, so that a zero has none.
        let size = shown.parse().unwrap_or(size);
        Self { label, size, figure: Text::decimal(shown) }
    }
}

/// Each stay that has ended, and whose dates are known and in order.
fn stays(work: &Work) -> Vec<(Stage, f64)> {
    let entries: Vec<_> =
        work.steps.chunk_by(|a, b| a.step.state.stage == b.step.state.stage).collect();
    let stay = |pair: &[&[Decision]]| {
        let (entered, left) = (&pair[0][0], &pair[1][0]);
        let days = left.date?.day_number() - entered.date?.day_number();
        (days >= 0).then_some((entered.step.state.stage, days as f64))
    };
    entries.windows(2).filter_map(stay).collect()
}

fn refusals(portfolio: &Portfolio, operations: Option<&Operations>) -> Chart {
    let bars = |counts: &BTreeMap<Kind, u32>, outcome| {
        let label = |kind| say!(outcome, kind = portfolio.kind(kind));
        Vec::from_iter(counts.iter().map(|(kind, count)| Bar::count(label(kind), *count)))
    };
    let both =
        |it: &Operations| [bars(&it.refused, "chart-refused"), bars(&it.expired, "chart-expired")];
    Chart::new(
        say!("chart-refusals"),
        say!("chart-refusals-method"),
        operations.into_iter().flat_map(both).flatten(),
    )
    .longest_first()
    .known_if(operations.is_some())
}

fn handoffs(operations: Option<&Operations>) -> Chart {
    let label = |cause: &str| match cause {
        "out_of_time" => say!("chart-out-of-time"),
        "too_many_calls" => say!("chart-too-many-calls"),
        "too_many_tokens" => say!("chart-too-many-tokens"),
        "out_of_fuel" => say!("chart-out-of-fuel"),
        _ => say!("chart-crashed"),
    };
    let causes = operations.into_iter().flat_map(|it| &it.handed_off);
    Chart::new(
        say!("chart-handoffs"),
        say!("chart-handoffs-method"),
        causes.map(|(cause, count)| Bar::count(label(cause), *count)),
    )
    .known_if(operations.is_some())
}

fn median(sizes: &[f64]) -> f64 {
    let mut sizes = sizes.to_vec();
    sizes.sort_by(f64::total_cmp);
    f64::midpoint(sizes[(sizes.len() - 1) / 2], sizes[sizes.len() / 2])
}

fn mean(sizes: &[f64]) -> f64 {
    sizes.iter().sum::<f64>() / sizes.len() as f64
}
