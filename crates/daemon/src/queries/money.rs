//! Sums over the contracts of one project or of all.

use std::collections::BTreeMap;

use govexe_core::{
    Money, TxHash,
    accounts::{Account, AnchoredItem, Totals},
    record::Effect,
};
use govexe_tools::{
    audit::{
        Amended, Amendments, Balance, Balances, FindAmendments, FindSplits, SplitGroup, Splits,
        SumAccounts,
    },
    watch::{SplitRule, figure},
};

use super::{Inquiry, Pager, Query, value};
use crate::{Services, records::Anchored};

impl Query for SumAccounts {
    async fn answer(self, inquiry: &Inquiry<'_>) -> anyhow::Result<Balances> {
        let (mut pager, mut sums) = (Pager::new(self.skip), BTreeMap::<_, Totals>::new());
        for project in inquiry.scope(self.project).await? {
            let Anchored { steps, history } = inquiry.services.records.of(&project).await?;
            let Some(through) = steps.last().map(|step| step.tx) else { continue };
            pager.looks_at(&steps);
            for (contract, Account { currency, totals, .. }) in history.accounts(self.as_of)?.0 {
                *sums.entry(currency).or_default() += totals;
                let project = project.clone();
                pager.push(Balance { project, contract, currency, totals, through });
            }
        }
        Ok(Balances { totals: sums, contracts: pager.page })
    }
}

impl Query for FindAmendments {
    async fn answer(self, inquiry: &Inquiry<'_>) -> anyhow::Result<Amendments> {
        let percent = self.percent.or_else(|| cap_today(inquiry.services)).unwrap_or_default();
        let mut pager = Pager::new(self.skip);
        for project in inquiry.scope(self.project).await? {
            let anchored = inquiry.services.records.of(&project).await?;
            pager.looks_at(&anchored.steps);
            for (contract, Account { currency, totals, .. }) in anchored.history.accounts(None)?.0 {
                let (base, change) = (totals.contracted.cents(), totals.amended.cents());
                if base <= 0 || change.abs() * 100 <= base * i128::from(percent) {
                    continue;
                }
                let money = |amount| Money { amount, currency };
                pager.push(Amended {
                    project: project.clone(),
                    contracted: money(totals.contracted),
                    amended: money(totals.amended),
                    redetermined: money(totals.redetermined),
                    basis_points: (change * 10_000 / base).try_into()?,
                    entries: changes_of_scope(&anchored, &contract),
                    contract,
                });
            }
        }
        Ok(Amendments { percent, contracts: pager.page })
    }
}

impl Query for FindSplits {
    async fn answer(self, inquiry: &Inquiry<'_>) -> anyhow::Result<Splits> {
        let Services { rules, records, .. } = inquiry.services;
        let (mut pager, mut seen) = (Pager::new(self.skip), BTreeMap::new());
        for project in inquiry.scope(self.project).await? {
            let steps = records.of(&project).await?.steps;
            pager.looks_at(&steps);
            for step in &steps {
                seen.insert(step.tx, inquiry.sees_private(&step.state)?);
            }
        }
        let local = rules.local();
        for mut split in records.split_purchases(&local.folder.tables).await? {
            let entries: Vec<_> = split.awards.iter().filter_map(|award| award.tx).collect();
            let Some(sees_supplier) = entries.iter().find_map(|tx| seen.get(tx)) else { continue };
            if !sees_supplier {
                split.awards.iter_mut().for_each(|award| award.supplier = "(…)".into());
            }
            pager.push(SplitGroup { explanation: split.explain(), entries });
        }
        let has_threshold = SplitRule::on(&local.folder.tables, rules.today()).is_some();
        Ok(Splits { has_threshold, groups: pager.page })
    }
}

fn cap_today(Services { rules, .. }: &Services) -> Option<u32> {
    let cap = figure(&rules.local().folder.tables, "amendment_percent", rules.today())?;
    cap.as_number()?.try_into().ok()
}

fn changes_of_scope(Anchored { steps, history }: &Anchored, contract: &str) -> Vec<TxHash> {
    let amends = |item: &&AnchoredItem| {
        (item.effect == Effect::Amendment || item.facts.contains_key("amended"))
            && value(&item.facts, "contract").and_then(|it| it.as_text()) == Some(contract)
    };
    let own: Vec<_> = history.items().iter().filter(amends).map(|item| item.at.tx).collect();
    let counts = |tx: Option<TxHash>| tx.is_some_and(|tx| own.contains(&tx));
    let steps = steps.iter().filter(|step| {
        counts(Some(step.tx)) || counts(step.record.as_ref().and_then(|record| record.cites))
    });
    steps.map(|step| step.tx).collect()
}
