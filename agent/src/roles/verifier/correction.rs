//! A correction is checked by posting the corrected item to the accounts that lack it.

use govexe_config::Builtin;
use govexe_core::{
    accounts::{Accounts, AnchoredItem},
    record::{ByName, Effect, Fact, Light, Source, Value},
};
use govexe_tools::audit::{FindItems, FoundItem, ReadBooks};

use super::{ROLE, Report, evaluate, misfit, scope};
use crate::{
    conversation::Conversation,
    halt::Halt,
    roles::dossier::{Dossier, Item},
};

/// Names the corrected step in the record, and returns the accounts as they would be.
pub async fn check(
    talk: &Conversation,
    dossier: &mut Dossier,
    report: &mut Report,
) -> Result<Accounts, Halt> {
    let (Some(project), [item]) = (dossier.subject.history.clone(), &mut dossier.items[..]) else {
        return Err(Halt::because(say!("how-to-correct")));
    };
    let (step, certificate) = (item.number("step"), item.number("certificate"));
    let contract = item.text("contract").map(str::to_owned);
    if step.or(certificate).is_none() || replaced(item).next().is_none() {
        return Err(Halt::because(say!("how-to-correct")));
    }
    let query = FindItems {
        project: project.clone(),
        step,
        item: item.number("item"),
        contract,
        certificate,
    };
    let FoundItem { step, item: mut target } =
        match <[_; 1]>::try_from(talk.call(ROLE, query).await?) {
            Ok([only]) => only,
            Err(none) if none.is_empty() => return Err(Halt::because(say!("nothing-to-correct"))),
            Err(several) => return Err(Halt::because(say!("which-item", count = several.len()))),
        };
    if let Some(name) = replaced(item).find(|name| !can_have(&target, name)) {
        return Err(Halt::because(say!(
            "cannot-correct",
            step = step,
            kind = talk.kind(&target.kind),
            field = name
        )));
    }
    for (name, number) in [("step", step), ("item", target.at.item)] {
        let fact = Fact { value: Value::Number(number), source: Source::History };
        item.facts.extend(name.parse().ok().map(|name| (name, fact)));
    }
    target.correct(&item.facts);
    dossier.subject.cites = Some(target.at.tx);

    let contract = target.facts.text("contract").unwrap_or_default();
    let query = ReadBooks {
        project,
        as_of: None,
        detail_of: vec![contract.to_owned()],
        without: Some(target.at),
    };
    let mut accounts = talk.call(ROLE, query).await?.accounts;
    if let Err(error) = accounts.post(target.effect, &target.facts) {
        report.builtin(Builtin::FitsAccounts, Some(0), Light::Red, misfit(&error, &accounts));
        return Ok(accounts);
    }
    let mut scope = scope::of_item(dossier, &dossier.items[0]);
    let effect = serde_json::from_value(serde_json::to_value(target.effect)?)?;
    scope.set("corrected", "effect", Value::Text(effect));
    let mut currency = talk.service.notation.currency;
    if let Some((before, after)) =
        dossier.books.accounts.0.get(contract).zip(accounts.0.get(contract))
    {
        scope::add_account(&mut scope, "before", before);
        scope::add_account(&mut scope, "after", after);
        scope::add_papers(&mut scope, after, &target.facts);
        currency = after.currency;
    }
    evaluate(dossier, Some(0), &scope, currency, |_| true, report);
    Ok(accounts)
}

fn replaced(item: &Item) -> impl Iterator<Item = &str> {
    item.facts.keys().filter_map(|name| name.as_str().strip_prefix("corrected_"))
}

/// A correction changes a fact that the step has, or adds one that it could have had.
fn can_have(target: &AnchoredItem, name: &str) -> bool {
    target.facts.contains_key(name)
        || match target.effect {
            Effect::Certificate => ["retention", "advance_recovery", "deductions"].contains(&name),
            Effect::None => name == "budget",
            _ => false,
        }
}
