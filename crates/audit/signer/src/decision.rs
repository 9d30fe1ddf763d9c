//! The one model of a decision, which the portal, the site, the viewer and `govexe sign` all draw.
//!
//! It opens with a sentence. Then come what is unusual, the effect on the accounts, the documents,
//! and last the details, which a page folds away.

use std::collections::{BTreeMap, BTreeSet};

use govexe_config::Configuration;
use govexe_core::{
    Amount, Field, Kind, Language, Money, ProjectState, Status, Text,
    accounts::{Change, Holder},
    attestation::Attestation,
    evidence::Manifest,
    record::{Asker, ByName, Fact, Facts, Light, Private, Record, Settlement, Source},
    say,
};
use govexe_tools::evidence::Witness;
use serde::Deserialize;

use crate::{
    Background,
    documents::Names,
    sheet::{Mark, Part, Row, Sheet},
};

/// What a step's hashes stand for.
pub struct Sealed<'a> {
    pub record: &'a Record,
    /// As much of the private part as the reader may see.
    pub private: &'a Private,
    pub manifest: &'a Manifest,
    pub attestation: &'a Attestation,
    pub rules: &'a Configuration,
}

/// A value that was read with doubts, and who vouched for it.
#[derive(Deserialize)]
pub struct Confirmation {
    /// The item's position in the record, from 0.
    pub item: u32,
    pub field: Field,
    pub read: Source,
    pub by: Witness,
}

/// A step whose private part is open, as far as the reader may see it.
pub(crate) struct Step<'a> {
    pub record: &'a Record,
    pub private: &'a Private,
    pub manifest: &'a Manifest,
    pub attestation: &'a Attestation,
    pub rules: &'a Configuration,
    pub background: &'a Background,
    pub names: Names,
}

impl Sealed<'_> {
    /// The sheet of a step that has been entered.
    pub fn sheet(&self, background: &Background, language: Language) -> Sheet {
        let mut sheet = Sheet::new(self.rules.locale().to(language));
        self.describe(&mut sheet, background, None);
        sheet
    }

    /// With a `draft`, the sheet speaks to someone who is asked to sign it.
    pub(crate) fn describe(
        &self,
        sheet: &mut Sheet,
        background: &Background,
        draft: Option<&ProjectState>,
    ) {
        let Self { private, manifest, attestation, rules, .. } = *self;
        let (record, names) = (&private.open(self.record), Names::new());
        let mut step = Step { record, private, manifest, attestation, rules, background, names };
        step.names = step.name_documents();

        let act = background.act(record, rules);
        sheet.lead(say!(if draft.is_some() { "lead-approve" } else { "lead-approved" }, act = act));
        if let Some(warning) = govexe_sentence::finality(record).filter(|_| draft.is_some()) {
            sheet.warn_of_finality(warning);
        }
        sheet.begin(Part::Unusual);
        step.unusual(sheet);
        sheet.begin(Part::Effect);
        step.items(sheet);
        step.effect(sheet);
        // A step that moves no account, such as a call for tenders, has its facts for an effect.
        let is_only_facts =
            record.accounts.is_empty() && record.correction.is_none() && record.items.len() == 1;
        if is_only_facts {
            step.facts(sheet);
        }
        sheet.begin(Part::Documents);
        step.documents(sheet);
        sheet.begin(Part::Details);
        draft.into_iter().for_each(|state| step.state(sheet, state));
        if !is_only_facts {
            step.facts(sheet);
        }
        if record.accounts.len() > 1 {
            record.accounts.iter().for_each(|change| step.account(sheet, change));
        }
        step.green_checks(sheet);
        step.asker(sheet);
        step.document_hashes(sheet);
    }
}

/// The confirmations in a record whose private part is open. A record of version 1 has none
/// itself, so they are taken from its attestation's journal.
pub fn confirmations(record: &Record, attestation: &Attestation) -> Vec<Confirmation> {
    if record.format.is_first() {
        // A session may have drafted more than once, and the last is the one that was sealed.
        let mut newest_first = attestation.journal.iter().rev();
        let last = newest_first.find_map(|it| it.disclosed.as_ref()?.get("confirmations"));
        return last.and_then(|list| Vec::deserialize(list).ok()).unwrap_or_default();
    }
    let asker = record.asked.as_ref().map(|it| it.official.to_string()).unwrap_or_default();
    let confirmation = |Settlement { item, field, read, by, .. }: &Settlement| Confirmation {
        item: *item,
        field: field.clone(),
        read: read.source.clone(),
        by: match by {
            Source::System { adapter, .. } => Witness::System(adapter.clone()),
            _ => Witness::Official(asker.clone()),
        },
    };
    record.settled.iter().filter(|it| !it.overruled).map(confirmation).collect()
}

/// The sums to show beside a step's name. Sums ignore signs, so a step with a negative figure
/// shows none rather than look like an increase.
pub fn headline(record: &Record) -> Vec<Money> {
    let reduces = record.figures().iter().any(|it| it.amount < Amount::ZERO);
    if reduces { Vec::new() } else { record.amounts() }
}

impl Step<'_> {
    fn state(&self, sheet: &mut Sheet, state: &ProjectState) {
        let kind = self.rules.states.kind(&state.kind);
        sheet.title(format!("{}: {}", state.id, sheet.say(&kind)));
        sheet.entry(say!("sheet-service"), sheet.say(&self.rules.service.name));
        let stages = self.record.from.filter(|it| *it != state.stage).into_iter();
        let stages = stages.chain([state.stage]).map(|stage| stage.label());
        sheet.entry(say!("sheet-stage"), sheet.say(&Text::join(stages, " → ")));
        let outcome = match state.status {
            Status::Active => say!("sheet-active"),
            Status::Suspended => say!("sheet-suspended"),
            Status::Closed => say!("sheet-closed"),
            Status::Annulled => say!("sheet-annulled"),
        };
        sheet.entry(say!("sheet-outcome"), sheet.say(&outcome));
        if let Some(cited) = self.record.cites {
            sheet.hash(say!("sheet-cites"), cited);
        }
    }

    /// A line for each item, where the sentence has only their sum.
    fn items(&self, sheet: &mut Sheet) {
        let kind = |kind: &Kind| self.rules.states.kind(kind);
        let names = self.background.names(&kind);
        let row = |(number, item): (u32, &Facts)| {
            let keys = ["contract", "certificate"].into_iter().filter_map(|name| {
                Some(Text::join([self.rules.policy.label(name), item.value(name)?.into()], " "))
            });
            let label = format!("{number}. {}", sheet.say(&Text::join(keys, ", ")));
            let amount = item.money("amount").map(|it| sheet.say(&it.into()));
            let origin = names.party(item).map(|it| sheet.say(&it));
            Row { origin, ..Row::new(label, amount.unwrap_or_default()) }
        };
        if self.record.items.len() > 1 {
            sheet.section(say!("sheet-items"), (1..).zip(&self.record.items).map(row).collect());
        }
    }

    /// The one account that changes, or the sums of several.
    fn effect(&self, sheet: &mut Sheet) {
        if let [only] = &self.record.accounts[..] {
            return self.account(sheet, only);
        }
        let mut sums = BTreeMap::new();
        for change in &self.record.accounts {
            let add = |sum: &mut Change| {
                sum.before += &change.before;
                sum.after += &change.after;
                sum.unknown_before.extend(change.unknown_before.iter().cloned());
                sum.unknown_after.extend(change.unknown_after.iter().cloned());
            };
            sums.entry(change.currency).and_modify(add).or_insert_with(|| change.clone());
        }
        let rows = sums.values().flat_map(|sum| self.balances(sheet, sum));
        let heading = say!("sheet-accounts", count = self.record.accounts.len());
        sheet.section(heading, rows.collect());
    }

    fn account(&self, sheet: &mut Sheet, change: &Change) {
        let heading = match &change.of {
            Holder::Contract(number) => say!("sheet-contract-account", contract = number),
            Holder::BudgetLine(line) => say!("sheet-line-account", line = line),
        };
        sheet.section(heading, self.balances(sheet, change));
    }

    fn balances(&self, sheet: &Sheet, change: &Change) -> Vec<Row> {
        let rows = self.rules.chart().balances.iter().filter_map(|balance| {
            let [was, is] = change.of_balance(balance.name.as_str())?;
            Some(Row {
                origin: Some(sheet.say(&say!("sheet-before", amount = was))),
                ..Row::new(sheet.say(&balance.label), sheet.say(&is))
            })
        });
        rows.collect()
    }

    fn asker(&self, sheet: &mut Sheet) {
        if let Some(Asker { role: Some(role), official }) = &self.record.asked {
            sheet.heading(say!("sheet-asker"));
            sheet.item(sheet.say(&self.rules.states.role(role)), sheet.say(&official.into()));
        }
    }

    fn facts(&self, sheet: &mut Sheet) {
        let Self { record, rules, .. } = self;
        let confirmations = confirmations(record, self.attestation);
        let first_read: BTreeMap<_, _> =
            confirmations.iter().map(|it| ((it.item as usize, &it.field), &it.read)).collect();
        let count = record.items.len();
        for (item, facts) in record.items.iter().enumerate() {
            let mut facts = Vec::from_iter(facts);
            let place = |name: &Field| rules.policy.fields.iter().position(|it| it.name == *name);
            facts.sort_by_key(|(name, _)| place(name).unwrap_or(usize::MAX));
            match (facts.is_empty(), count) {
                (true, _) => continue,
                (false, 1) => sheet.heading(say!("sheet-facts")),
                (false, _) => {
                    sheet.heading(say!("sheet-item-facts", item = item + 1, count = count))
                }
            }
            for (name, Fact { value, source }) in facts {
                let label = sheet.say(&rules.policy.label(name.as_str()));
                let read = first_read.get(&(item, name)).copied().unwrap_or(source);
                let origins = [read].into_iter().chain((read != source).then_some(source));
                let borne =
                    record.borne.iter().find(|it| (it.item as usize, &it.field) == (item, name));
                let origins = origins.map(|it| self.origin(it)).chain(borne.map(Text::from));
                sheet.row(Row {
                    origin: Some(sheet.say(&Text::join(origins, "; "))),
                    mark: matches!(read, Source::Model { .. }).then_some(Mark::ReadByModel),
                    exhibit: match read {
                        Source::System { answer, .. } => Some(*answer),
                        other => other.document(),
                    },
                    ..Row::new(label, sheet.say(&value.into()))
                });
            }
        }
    }

    pub fn origin(&self, source: &Source) -> Text {
        let name = |hash| self.names.get(hash).cloned();
        let name = |hash| name(hash).unwrap_or_else(|| Text::verbatim(hash.short()));
        match source {
            Source::System { adapter, .. } => say!("sheet-from-system", system = adapter),
            Source::Pattern { document, page } => {
                say!("sheet-from-document", document = name(document), page = page)
            }
            Source::Model { document, page } => {
                say!("sheet-from-model", document = name(document), page = page)
            }
            Source::Person { role } => {
                say!("sheet-from-person", who = self.rules.states.role(role))
            }
            Source::History => say!("sheet-from-history"),
            Source::Today => say!("sheet-from-today"),
        }
    }

    /// Each check that holds for every item, once.
    fn green_checks(&self, sheet: &mut Sheet) {
        let checks = &self.record.checks;
        let mut green = BTreeMap::<_, BTreeSet<String>>::new();
        for check in checks.iter().filter(|it| !self.is_shown_as_a_doubt(it.name.as_str())) {
            let details = check.detail.iter().map(|detail| sheet.say(&detail.into()));
            green.entry(&check.name).or_default().extend(details);
        }
        for failed in checks.iter().filter(|it| it.light != Light::Green) {
            green.remove(&failed.name);
        }
        let row = |(name, details): (&Field, BTreeSet<String>)| Row {
            mark: Some(Mark::Check(Light::Green)),
            origin: (!details.is_empty()).then(|| Vec::from_iter(details).join(" ")),
            ..Row::new(
                sheet.say(&verdict(Light::Green)),
                sheet.say(&self.rules.policy.check_label(name)),
            )
        };
        sheet.section(say!("sheet-checks"), green.into_iter().map(row).collect());
    }
}

pub(crate) fn verdict(light: Light) -> Text {
    match light {
        Light::Green => say!("sheet-green"),
        Light::Unknown => say!("sheet-unknown"),
        Light::Yellow => say!("sheet-yellow"),
        Light::Red => say!("sheet-red"),
    }
}
