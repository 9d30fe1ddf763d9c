//! What one thread has gathered from its lines. Tallies merge in any order to the same report.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{DefaultHasher, Hash, Hasher},
    ops::AddAssign,
};

use crate::{
    BadLine, Group, Indicator, Settings, process,
    release::{Release, Status},
    report::{Counts, MAX_BAD_LINES},
};

#[derive(Default)]
pub struct Tally {
    pub counts: Counts,
    pub bad_lines: Vec<BadLine>,
    /// The hash of each ocid.
    pub ocids: Vec<u64>,
    pub flags: Vec<Flag>,
    /// With its line.
    pub first_currency: Option<(u64, String)>,
    /// By currency, since the main one may not be known until the end.
    pub prices: BTreeMap<String, Prices>,
    pub buyers: Register<Share>,
    pub procuring_entities: Register<Share>,
    pub tenderers: Register<Tenderer>,
}

pub struct Flag {
    pub group: Group,
    pub id: String,
    pub indicator: Indicator,
    pub score: f64,
}

#[derive(Default)]
pub struct Prices {
    pub gaps: Vec<Gap>,
    /// By ocid.
    pub lowest_disqualified: Vec<String>,
}

/// How far the runner-up's price is above the winner's, as a share of the winner's.
pub struct Gap {
    pub ocid: String,
    pub share: f64,
    pub winner: String,
    pub runner_up: String,
}

#[derive(Default, Clone, Copy)]
pub struct Share {
    pub part: u32,
    pub whole: u32,
}

#[derive(Default)]
pub struct Tenderer {
    /// Of the bids that it submitted.
    pub disqualified: Share,
    /// Of the processes in which it had a valid bid.
    pub won: Share,
    /// The processes in which it was awarded classified items, and their classes.
    pub supplied: u32,
    pub classes: BTreeSet<String>,
}

/// Figures by organization.
#[derive(Default)]
#[expect(clippy::disallowed_types, reason = "hit for every bid; what is read from it is sorted")]
pub struct Register<T>(std::collections::HashMap<Box<str>, T>);

impl Tally {
    pub fn read(&mut self, number: u64, line: &[u8], settings: &Settings) {
        // Checking a whole line at once is quicker than checking each of its strings.
        let parsed = match std::str::from_utf8(line) {
            Ok(line) => serde_json::from_str(line).map_err(|it| BadLine::of_json(number, &it)),
            Err(error) => Err(BadLine::of_encoding(number, error)),
        };
        match parsed {
            Ok(release) => self.add(number, &release, settings),
            Err(bad) => {
                self.counts.bad += 1;
                self.bad_lines.extend((self.bad_lines.len() < MAX_BAD_LINES).then_some(bad));
            }
        }
    }

    fn add(&mut self, line: u64, release: &Release, settings: &Settings) {
        let mut hasher = DefaultHasher::new();
        release.ocid.hash(&mut hasher);
        self.ocids.push(hasher.finish());
        self.counts.read += 1;
        if release.tender.as_ref().is_some_and(|it| it.status == Some(Status::Cancelled))
            || settings.exclusions.procurement_method_details.has(release.method_details())
        {
            self.counts.excluded += 1;
        } else {
            process::examine(release, line, settings, self);
        }
    }

    pub fn flag(&mut self, group: Group, id: &str, indicator: Indicator, score: f64) {
        self.flags.push(Flag { group, id: id.to_owned(), indicator, score });
    }

    pub fn merge(mut self, other: Self) -> Self {
        if self.counts.read + self.counts.bad == 0 {
            return other;
        }
        self.counts += other.counts;
        self.bad_lines.extend(other.bad_lines);
        self.ocids.extend(other.ocids);
        self.flags.extend(other.flags);
        self.first_currency = self.first_currency.into_iter().chain(other.first_currency).min();
        for (currency, prices) in other.prices {
            let own = self.prices.entry(currency).or_default();
            own.gaps.extend(prices.gaps);
            own.lowest_disqualified.extend(prices.lowest_disqualified);
        }
        self.buyers.merge(other.buyers);
        self.procuring_entities.merge(other.procuring_entities);
        self.tenderers.merge(other.tenderers);
        self
    }
}

impl<T: Default + AddAssign> Register<T> {
    pub fn update(&mut self, id: &str, change: impl FnOnce(&mut T)) {
        match self.0.get_mut(id) {
            Some(known) => change(known),
            None => change(self.0.entry(id.into()).or_default()),
        }
    }

    /// Each organization that has a score, with it.
    pub fn scores(&self, score: impl Fn(&T) -> Option<f64>) -> Vec<(&str, f64)> {
        self.0.iter().filter_map(|(id, figures)| Some((&**id, score(figures)?))).collect()
    }

    fn merge(&mut self, other: Self) {
        for (id, figures) in other.0 {
            *self.0.entry(id).or_default() += figures;
        }
    }
}

impl Share {
    pub fn count(&mut self, hit: bool) {
        *self += Self { part: hit.into(), whole: 1 };
    }

    pub fn ratio(self, least_whole: u32) -> Option<f64> {
        (self.whole >= least_whole.max(1)).then(|| f64::from(self.part) / f64::from(self.whole))
    }
}

impl AddAssign for Share {
    fn add_assign(&mut self, other: Self) {
        self.part += other.part;
        self.whole += other.whole;
    }
}

impl AddAssign for Tenderer {
    fn add_assign(&mut self, other: Self) {
        self.disqualified += other.disqualified;
        self.won += other.won;
        self.supplied += other.supplied;
        self.classes.extend(other.classes);
    }
}
