//! Between the types of `sdk/wit` and ours. Nothing that a component says is taken unchecked.

use govexe_core::{
    Amount, Date, Digest, Money, Timestamp,
    adapter::{
        Answer, Award, Bid, BidStatus, Bidding, Competition, Contract, MAX_MATCHES, Payment, Query,
        Tender, TenderState,
    },
    text::printable,
};
use govexe_sources::{
    Key, Kind, Problem, Reply, SourceError,
    text::{quoted, tidy},
};
use itertools::Itertools;

pub use self::bindings::{
    AdapterPre,
    govexe::adapter::{http, types as wit},
};

pub mod bindings {
    wasmtime::component::bindgen!({
        path: "../../../sdk/wit",
        world: "adapter",
        imports: { default: trappable },
    });
}

const MAX_TEXT_BYTES: usize = 4000;
const MAX_FAILURE_LETTERS: usize = 500;

/// A value, or how the component broke the contract.
type Checked<T> = Result<T, String>;

pub fn query(query: Query) -> wit::Query {
    match query {
        Query::Tender { number } => wit::Query::Tender(number),
        Query::Search { text } => wit::Query::Search(text),
        Query::Payments { contract } => wit::Query::Payments(contract),
        Query::Document { number } => wit::Query::Document(number),
    }
}

pub fn kinds(queries: wit::Queries) -> Vec<Kind> {
    let flag = |kind: &Kind| match kind {
        Kind::Tender => wit::Queries::TENDER,
        Kind::Search => wit::Queries::SEARCH,
        Kind::Payments => wit::Queries::PAYMENTS,
        Kind::Document => wit::Queries::DOCUMENT,
    };
    Kind::ALL.into_iter().filter(|kind| queries.contains(flag(kind))).collect()
}

pub fn failure(component: &str, failure: wit::Failure) -> SourceError {
    let said = |text: String| line(&text.chars().take(MAX_FAILURE_LETTERS).collect::<String>());
    match failure {
        wit::Failure::Down(text) => SourceError::down(component, said(text)),
        wit::Failure::Changed(text) => SourceError::changed(component, said(text)),
        wit::Failure::Unreadable(text) => {
            SourceError::Unreadable(Problem::new(component, said(text)))
        }
        wit::Failure::Settings(text) => SourceError::Settings(said(text)),
    }
}

pub fn reply(query: &Query, answer: wit::Answer) -> Checked<Reply> {
    let answer = match (query, answer) {
        (_, wit::Answer::NotFound) => Answer::NotFound,
        (Query::Tender { number }, wit::Answer::Tender(found)) => {
            if Key::of(number) != Key::of(&found.number) {
                return Err(format!(
                    "asked for {}, it gave {}.",
                    quoted(number),
                    quoted(&found.number)
                ));
            }
            Answer::Tender(Box::new(tender(found)?))
        }
        (Query::Search { .. }, wit::Answer::Matches(found)) => matches(found)?,
        (Query::Payments { .. }, wit::Answer::Payments(found)) => {
            Answer::Payments(each(found, payment)?)
        }
        (Query::Document { .. }, wit::Answer::Document(found)) => return document(found),
        _ => {
            return Err(format!("it gave another kind of answer than {}.", Kind::of(query).name()));
        }
    };
    Ok(answer.into())
}

fn matches(wit::Matches { tenders, total }: wit::Matches) -> Checked<Answer> {
    let count = tenders.len();
    if !(1..=MAX_MATCHES.min(total as usize)).contains(&count) {
        return Err(format!(
            "it gave {count} matches of {total}. Give from 1 to {MAX_MATCHES}, or not-found."
        ));
    }
    Ok(Answer::Matches { tenders: each(tenders, tender)?, total })
}

fn document(wit::Document { name, content }: wit::Document) -> Checked<Reply> {
    if content.is_empty() {
        return Err("it gave an empty document.".into());
    }
    let name = text(name)?.replace(['/', '\\'], "-");
    let answer = Answer::Document { name, hash: Digest::of(&content) };
    Ok(Reply { document: Some(content), ..answer.into() })
}

fn tender(it: wit::Tender) -> Checked<Tender> {
    let contracts = each(it.contracts, contract)?;
    let numbers = contracts.iter().map(|contract| Key::of(&contract.number)).sorted();
    if let Some((twice, _)) = numbers.tuple_windows().find(|(one, next)| one == next) {
        return Err(format!("it lists contract {} twice.", quoted(twice.as_str())));
    }
    Ok(Tender {
        number: text(it.number)?,
        title: text(it.title)?,
        buyer: maybe(it.buyer, text)?,
        file_number: maybe(it.file_number, text)?,
        method: maybe(it.method, text)?,
        state: match it.state {
            wit::TenderState::Planned => TenderState::Planned,
            wit::TenderState::Open => TenderState::Open,
            wit::TenderState::Awarded => TenderState::Awarded,
            wit::TenderState::Failed => TenderState::Failed,
            wit::TenderState::Unknown => TenderState::Unknown,
        },
        state_label: text(it.state_label)?,
        budget: maybe(it.budget, money)?,
        published: maybe(it.published, date)?,
        bidders: it.bidders,
        bidding: bidding(it.bidding)?,
        contracts,
    })
}

fn bidding(it: wit::Bidding) -> Checked<Bidding> {
    Ok(Bidding {
        competition: it.competition.map(|competition| match competition {
            wit::Competition::Open => Competition::Open,
            wit::Competition::Selective => Competition::Selective,
            wit::Competition::Limited => Competition::Limited,
            wit::Competition::Direct => Competition::Direct,
        }),
        opens: maybe(it.opens, instant)?,
        closes: maybe(it.closes, instant)?,
        bids: each(it.bids, bid)?,
        awards: each(it.awards, award)?,
    })
}

fn bid(it: wit::Bid) -> Checked<Bid> {
    Ok(Bid {
        tenderers: each(it.tenderers, text)?,
        status: match it.status {
            wit::BidStatus::Pending => BidStatus::Pending,
            wit::BidStatus::Valid => BidStatus::Valid,
            wit::BidStatus::Disqualified => BidStatus::Disqualified,
        },
        value: maybe(it.value, money)?,
        received: maybe(it.received, instant)?,
    })
}

fn award(it: wit::Award) -> Checked<Award> {
    Ok(Award { suppliers: each(it.suppliers, text)?, classes: each(it.classes, text)? })
}

fn contract(it: wit::Contract) -> Checked<Contract> {
    Ok(Contract {
        number: text(it.number)?,
        file_number: maybe(it.file_number, text)?,
        supplier: maybe(it.supplier, text)?,
        supplier_tax_id: maybe(it.supplier_tax_id, text)?,
        value: maybe(it.value, money)?,
        signed: maybe(it.signed, date)?,
        likely_reissue_of: maybe(it.likely_reissue_of, text)?,
    })
}

fn payment(it: wit::Payment) -> Checked<Payment> {
    Ok(Payment {
        order: maybe(it.order, text)?,
        certificate: it.certificate,
        invoice: maybe(it.invoice, text)?,
        supplier_tax_id: maybe(it.supplier_tax_id, text)?,
        date: maybe(it.date, date)?,
        paid: money(it.paid)?,
        withheld: maybe(it.withheld, amount)?,
    })
}

fn money(wit::Money { cents, currency }: wit::Money) -> Checked<Money> {
    let unknown = |_| format!("{} is not a currency code such as USD.", quoted(&currency));
    Ok(Money { amount: amount(cents)?, currency: currency.parse().map_err(unknown)? })
}

fn amount(cents: i64) -> Checked<Amount> {
    let amount = Some(Amount::from_cents(cents)).filter(|amount| amount.is_within_limit());
    amount.ok_or_else(|| format!("{cents} cents is too much."))
}

fn date(wit::Date { year, month, day }: wit::Date) -> Checked<Date> {
    let date = jiff::civil::Date::new(year, month, day).ok().filter(|_| year >= 1900);
    date.map(Date).ok_or_else(|| format!("there is no day {day} in month {month} of {year}."))
}

fn instant(seconds: i64) -> Checked<Timestamp> {
    let instant = jiff::Timestamp::from_second(seconds).map(Timestamp);
    instant.map_err(|_| format!("{seconds} is no instant. Count seconds, not milliseconds."))
}

fn text(text: String) -> Checked<String> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(format!("{} is over {MAX_TEXT_BYTES} bytes long.", quoted(&text)));
    }
    let text = Some(line(&text)).filter(|text| !text.is_empty());
    text.ok_or_else(|| "it gave an empty text. What is not published is none.".into())
}

fn line(text: &str) -> String {
    tidy(&printable(text))
}

fn maybe<T, U>(value: Option<T>, check: fn(T) -> Checked<U>) -> Checked<Option<U>> {
    value.map(check).transpose()
}

fn each<T, U>(values: Vec<T>, check: fn(T) -> Checked<U>) -> Checked<Vec<U>> {
    values.into_iter().map(check).collect()
}
