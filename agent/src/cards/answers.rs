//! Answers to questions: lists, a project's status, its accounts and its history.

use govexe_core::{
    Amount, Currency, Date, Money, Text,
    accounts::{Account, Totals},
    adapter::Tender,
    draft::Progress,
};
use govexe_tools::{
    audit::{Books, Found, PendingDraft, StepSummary, Summary},
    chat::{Block, Card, Due, Reminder},
    rules::Position,
};

use super::guidance::next_steps;
use crate::{conversation::Conversation, say::Phrase};

pub fn projects(heading: Text, found: &Found) -> Vec<Block> {
    let row = |it: &Summary| Block::Fact {
        label: it.id.phrase(),
        value: it.title.phrase(),
        note: Some(standing(it)),
    };
    let rows = found.projects.iter().map(row).chain(more(found.total, found.projects.len()));
    [Block::Line(heading)].into_iter().chain(rows).collect()
}

pub fn status(
    talk: &Conversation,
    project: &Summary,
    books: &Books,
    pending: &[PendingDraft],
    position: &Position,
) -> Vec<Block> {
    let mut blocks = vec![title(project), fact(say!("stage"), standing(project))];
    for name in ["expediente", "tender", "budget"] {
        blocks.extend(books.facts.get(name).map(|it| fact(say!(name), Text::from(&it.value))));
    }
    for (currency, totals) in books.accounts.totals() {
        let shown = |name: &str, amount| {
            amount != Amount::ZERO || ["contracted", "certified", "paid"].contains(&name)
        };
        blocks.extend(figures(&totals, currency, shown));
    }
    blocks.extend(incomplete(books));
    blocks.extend(
        books.continued_by.iter().map(|it| Block::Line(say!("continued-by", successor = it))),
    );
    blocks.extend(drafts(talk, pending));
    blocks.extend(next_steps(talk, position).filter(|_| pending.is_empty()).map(Block::Line));
    blocks
}

pub fn accounts(books: &Books, as_of: Option<Date>) -> Vec<Block> {
    let mut blocks = Vec::from_iter(as_of.map(|date| Block::Line(say!("as-of", date = date))));
    blocks.extend(books.accounts.0.is_empty().then(|| Block::Line(say!("no-contracts"))));
    for (contract, account) in &books.accounts.0 {
        blocks.push(Block::Line(say!(
            "contract-heading",
            contract = contract,
            state = contract_state(account)
        )));
        blocks.extend(figures(&account.totals, account.currency, |_, _| true));
    }
    for (currency, totals) in
        books.accounts.totals().into_iter().filter(|_| books.accounts.0.len() > 1)
    {
        blocks.push(Block::Line(say!("all-contracts", currency = currency.to_string())));
        blocks.extend(figures(&totals, currency, |_, _| true));
    }
    blocks.extend(incomplete(books));
    blocks
}

pub fn history(talk: &Conversation, project: &Summary, steps: &[StepSummary]) -> Vec<Block> {
    let mut blocks = vec![title(project)];
    let earlier = steps.first().map(|first| first.cite.step - 1).filter(|count| *count > 0);
    blocks.extend(earlier.map(|count| Block::Line(say!("earlier-steps", count = count))));
    for StepSummary { cite, act, date, amounts, signers, despite_warning, justification, .. } in
        steps
    {
        let what = [talk.kind(&cite.kind)].into_iter().chain(amounts.iter().map(Phrase::phrase));
        let dated = date.map_or_else(|| say!("unattested"), |date| say!("act-of", date = date));
        let note = say!(
            "step-note",
            act = Text::join([dated].into_iter().chain(act.iter().map(Phrase::phrase)), ", "),
            anchored = cite.anchored,
            signers = signers.join(", "),
            tx = cite.tx.to_string()
        );
        let (label, value) = (cite.step.phrase(), Text::join(what, " · "));
        blocks.push(Block::Fact { label, value, note: Some(note) });
        let warned = match justification {
            Some(reason) => Some(say!("despite-warning", reason = reason)),
            None => despite_warning.then(|| say!("despite-withheld")),
        };
        blocks.extend(warned.map(|text| fact(Text::default(), text)));
    }
    blocks
}

pub fn drafts(talk: &Conversation, drafts: &[PendingDraft]) -> Vec<Block> {
    let blocks = |draft: &PendingDraft| {
        let who =
            |(role, name): &(_, String)| say!("with-note", text = talk.role(role), note = name);
        let is_open = draft.progress == Progress::Open && !draft.awaiting.is_empty();
        let news = if is_open {
            say!("awaiting", signers = Text::join(draft.awaiting.iter().map(who), ", "))
        } else {
            say!("being-entered")
        };
        let mut blocks = vec![Block::Line(say!(
            "news",
            project = draft.project,
            step = talk.kind(&draft.kind),
            news = news
        ))];
        blocks.extend(
            (draft.queued > 0).then(|| Block::Line(say!("queue-behind", count = draft.queued))),
        );
        blocks.extend(is_open.then(|| Block::Sign { project: draft.project.clone() }));
        blocks
    };
    drafts.iter().flat_map(blocks).collect()
}

pub fn tenders(system: &str, tenders: &[Tender], total: u32) -> Vec<Block> {
    let mut blocks =
        Vec::from_iter((total > 0).then(|| Block::Line(say!("found-in-system", system = system))));
    for tender in tenders {
        let note = Some(tender.state_label.phrase());
        blocks.push(Block::Fact {
            label: tender.number.phrase(),
            value: tender.title.phrase(),
            note,
        });
        blocks.extend(tender.contracts.iter().map(|contract| Block::Fact {
            label: say!("contract-number", contract = contract.number),
            value: contract.value.map_or_else(|| say!("not-published"), Text::from),
            note: contract.supplier.as_ref().map(Phrase::phrase),
        }));
    }
    blocks.extend(more(total, tenders.len()));
    blocks
}

pub fn reminder(Reminder { project, title, about, .. }: &Reminder) -> Card {
    let line = match about {
        Due::Certificate { contract, number, owed, due } => {
            say!("remind-certificate", contract = contract, number = number, owed = owed, due = due)
        }
        Due::Warranty { contract, ends } => {
            say!("remind-warranty", contract = contract, ends = ends)
        }
        Due::Suspension { since } => say!("remind-suspension", since = since),
    };
    let heading = Block::Title(say!("reminder", project = project, title = title));
    Card { blocks: vec![heading, Block::Line(line)], ..Card::default() }
}

pub fn title(project: &Summary) -> Block {
    Block::Title(Text::join([project.id.phrase(), project.title.phrase()], " · "))
}

pub(super) fn standing(project: &Summary) -> Text {
    Text::join([project.stage.label(), say!(&format!("status-{}", project.status))], ", ")
}

fn contract_state(account: &Account) -> Text {
    let state = match (account.terminated, account.final_reception, account.provisional_reception) {
        (Some(date), ..) => say!("terminated-on", date = date),
        (_, Some(date), _) => say!("finally-received-on", date = date),
        (.., Some(date)) => say!("provisionally-received-on", date = date),
        _ => say!("running"),
    };
    let extended =
        (account.extra_days != 0).then(|| say!("extended-by", days = account.extra_days));
    Text::join([state].into_iter().chain(extended), ", ")
}

pub(super) fn figures(
    totals: &Totals,
    currency: Currency,
    shown: impl Fn(&str, Amount) -> bool,
) -> Vec<Block> {
    let figures = totals.named().into_iter().filter(|(name, amount)| shown(name, *amount));
    figures.map(|(name, amount)| fact(say!(name), Money { amount, currency }.into())).collect()
}

fn incomplete(books: &Books) -> Option<Block> {
    let count = books.unattested.len();
    (count > 0).then(|| Block::Line(say!("unattested-steps", count = count)))
}

fn more(total: u32, shown: usize) -> Option<Block> {
    let count = (total as usize).saturating_sub(shown);
    (count > 0).then(|| Block::Line(say!("and-more", count = count)))
}

pub(super) fn fact(label: Text, value: Text) -> Block {
    Block::Fact { label, value, note: None }
}
