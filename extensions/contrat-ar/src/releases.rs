//! The procedures as OCDS releases with their bids, for the red flags.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use govexe_core::{
    Date, Money,
    adapter::{Tender, TenderState},
};
use govexe_sources::{
    Adapter, Context, Faults, Fetcher, Key, LoadReport, Location, Outcome, Problem, SourceError,
    table::{Column, Format, Layout, Row},
    text::fold,
};
use serde_json::{Value, json};

use crate::{Settings, contracts::with_dashes, files::Files, procedures::NUMBER};

const OPENED: Column = Column::date("fecha_creacion").optional();
const LINE: Column = Column::text("renglon_numero");
const TENDERER: Column = Column::text("oferente_cuit");
const AMOUNT: Column = Column::number("oferta_monto");
const DISMISSED: Column = Column::text("desestimada_si_no");

const OPENINGS: Layout = Layout { name: "opening days", key: NUMBER, columns: &[NUMBER, OPENED] };
const OFFERS: Layout =
    Layout { name: "offers", key: NUMBER, columns: &[NUMBER, LINE, TENDERER, AMOUNT, DISMISSED] };

#[derive(Default)]
struct Bidding {
    /// The first opening, by which bids were due.
    opened: Option<Date>,
    offers: Vec<Offer>,
}

struct Offer {
    line: Option<String>,
    tenderer: Option<String>,
    price: Option<Money>,
    status: &'static str,
}

/// A procedure with a faulty row is left out, and the report names the row.
pub async fn releases(
    folder: &Path,
    context: &Context,
) -> Result<(Vec<Value>, LoadReport), SourceError> {
    let settings = Settings {
        source: Some(Location::Path(folder.to_owned())),
        procedures: None,
        contracts: None,
        openings: None,
        table: Default::default(),
        http: Default::default(),
    };
    let adapter = crate::adapter(&settings, context)?;
    let (tenders, mut report) = (adapter.tenders().await?, adapter.report().await?);

    let (files, fetcher) = (Files::new(&settings, context)?, Fetcher::new(&settings.http, context));
    let format = Format::new(&settings.table, &[], context)?;
    let (mut all, mut faults) = (BTreeMap::<Key, Bidding>::new(), Faults::default());
    if let Some(file) = files.fetch(&fetcher).await?.openings {
        format.read(&file, &OPENINGS, &mut report, &mut faults, |key, row| {
            all.entry(key).or_default().add_opening(row)
        })?;
    }
    if let Some(location) = files.offers()? {
        let file = fetcher.file(&location).await?;
        format.read(&file, &OFFERS, &mut report, &mut faults, |key, row| {
            all.entry(key).or_default().add_offer(row)
        })?;
    }
    let whole = tenders.iter().filter_map(|tender| {
        let key = Key::of(&tender.number);
        faults.check(&key).ok().map(|()| release(tender, &all.remove(&key).unwrap_or_default()))
    });
    Ok((whole.collect(), report))
}

impl Bidding {
    fn add_opening(&mut self, row: &Row) -> Result<Outcome, Problem> {
        self.opened = self.opened.into_iter().chain(row.date(OPENED)?).min();
        Ok(Outcome::Used)
    }

    fn add_offer(&mut self, row: &Row) -> Result<Outcome, Problem> {
        self.offers.push(Offer {
            line: row.text(LINE),
            tenderer: row.text(TENDERER).map(with_dashes),
            // The file names no currency. Offers are only compared within their procedure.
            price: row.money(AMOUNT, "ARS".parse().map_err(|error| row.remark(error))?)?,
            status: match fold(&row.text(DISMISSED).unwrap_or_default()).as_str() {
                "aceptada" => "valid",
                "descartada" => "disqualified",
                _ => "pending",
            },
        });
        Ok(Outcome::Used)
    }

    /// The file omits some offers, and splits others by line or by alternative. Offers compete
    /// only if all that the minutes count are there, one for each tenderer and for the same line.
    fn comparable(&self, counted: Option<u32>) -> &[Offer] {
        let tenderers: BTreeSet<_> = self.offers.iter().flat_map(|it| &it.tenderer).collect();
        let is_whole = counted.is_some_and(|count| count as usize == self.offers.len())
            && tenderers.len() == self.offers.len()
            && self.offers.windows(2).all(|pair| pair[0].line == pair[1].line);
        if is_whole { &self.offers } else { &[] }
    }
}

fn release(tender: &Tender, bidding: &Bidding) -> Value {
    let method = match fold(tender.method.as_deref().unwrap_or_default()).as_str() {
        "licitacionpublica" => Some("open"),
        "licitacionprivada" => Some("selective"),
        "contrataciondirecta" => Some("direct"),
        _ => None,
    };
    let midnight = |day: Option<Date>| day.map(|day| format!("{day}T00:00:00Z"));
    let bid = |offer: &Offer| {
        let value = offer.price.map(|Money { amount, currency }| {
            json!({ "amount": amount.cents() as f64 / 100.0, "currency": currency })
        });
        json!({ "status": offer.status, "tenderers": [{ "id": offer.tenderer }], "value": value })
    };
    // One award for each contractor, so that a re-issued contract is no second winner.
    let winners: BTreeSet<_> = tender.contracts.iter().map(|it| &it.supplier_tax_id).collect();
    let award = |id| json!({ "status": "active", "suppliers": [{ "id": id }] });
    json!({
        "ocid": tender.number,
        "buyer": { "id": tender.buyer },
        "tender": {
            "status": (tender.state == TenderState::Failed).then_some("cancelled"),
            "procurementMethod": method,
            "procurementMethodDetails": tender.method,
            "numberOfTenderers": tender.bidders,
            "tenderPeriod": {
                "startDate": midnight(tender.published),
                "endDate": midnight(bidding.opened),
            },
        },
        "bids": { "details": Value::from_iter(bidding.comparable(tender.bidders).iter().map(bid)) },
        "awards": Value::from_iter(winners.into_iter().map(award)),
    })
}
