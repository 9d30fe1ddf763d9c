//! The awards file: a row for each procedure, purchase order and kind of order.

use std::collections::{BTreeMap, btree_map::Entry};

use govexe_core::{
    Currency,
    adapter::{Contract, TenderState},
};
use govexe_sources::{
    Key, Outcome, Problem,
    table::{Column, Layout, Row},
    text::fold,
};
use itertools::Itertools;

use crate::{BUYER, METHOD, NUMBER, Tenders, calls, cuit};

const CATEGORIES: Column = Column::text("Rubros").optional();
const CUIT: Column = Column::text("CUIT");
const SUPPLIER: Column = Column::text("Descripcion_Proveedor");
const DOCUMENT: Column = Column::text("Documento_Contractual");
const KIND: Column = Column::text("Tipo");
const AMOUNT: Column = Column::number("Monto");
const CURRENCY: Column = Column::text("Moneda");
const SIGNED: Column = Column::date("Fecha_de_perfeccionamiento_OC").day_first();

pub const LAYOUT: Layout = Layout {
    name: "awards",
    key: NUMBER,
    columns: &[
        NUMBER, BUYER, METHOD, CATEGORIES, CUIT, SUPPLIER, DOCUMENT, KIND, AMOUNT, CURRENCY, SIGNED,
    ],
};

const ORIGINAL: &str = "ORIGINAL";

/// By procedure, document and kind.
#[derive(Default)]
pub struct Orders(BTreeMap<(Key, Key, Key), Box<Contract>>);

impl Orders {
    pub fn add(&mut self, tenders: &mut Tenders, key: Key, row: &Row) -> Result<Outcome, Problem> {
        let (order, outcome) = order(row)?;
        if let Entry::Vacant(place) = tenders.entry(key.clone()) {
            place.insert(Box::new(calls::procedure(row, categories(row))?));
        }
        let kind = Key::of(row.text(KIND).as_deref().unwrap_or(ORIGINAL));
        let first = match self.0.entry((key, Key::of(&order.number), kind)) {
            Entry::Occupied(first) => first.into_mut(),
            Entry::Vacant(place) => {
                place.insert(Box::new(order));
                return Ok(outcome);
            }
        };
        if (first.value, &first.supplier_tax_id) != (order.value, &order.supplier_tax_id) {
            let reason = "an earlier row has it with another amount or supplier. Keep one.";
            return Err(row.problem(DOCUMENT, reason));
        }
        first.signed = first.signed.or(order.signed);
        Ok(Outcome::Ignored(row.remark(format!("{} is on an earlier row too.", order.number))))
    }

    /// Where an extension shares its document's number, its kind is added to tell them apart.
    pub fn hand_to(self, tenders: &mut Tenders) {
        let by_document =
            self.0.into_iter().chunk_by(|((of, number, _), _)| (of.clone(), number.clone()));
        for ((procedure, _), orders) in &by_document {
            let Some(tender) = tenders.get_mut(&procedure) else { continue };
            let orders = orders.collect_vec();
            let is_shared = orders.len() > 1;
            if tender.contracts.is_empty() {
                tender.state = TenderState::Awarded;
                tender.state_label = "Adjudicación".into();
                tender.contracts.reserve_exact(orders.len());
            }
            for ((.., kind), mut order) in orders {
                if is_shared && kind.as_str() != ORIGINAL {
                    order.number = format!("{}-{}", order.number, kind.as_str());
                }
                // An estimate names no currency, so beside a foreign order it may not be in pesos.
                tender
                    .budget
                    .take_if(|it| order.value.is_some_and(|value| value.currency != it.currency));
                tender.contracts.push(*order);
            }
        }
    }
}

fn order(row: &Row) -> Result<(Contract, Outcome), Problem> {
    let mut outcome = Outcome::Used;
    let supplier_tax_id = row.text(CUIT).map(|written| {
        cuit::checked(&written).unwrap_or_else(|| {
            outcome = Outcome::Noted(
                row.problem(CUIT, "it is not a valid CUIT, and is kept as written."),
            );
            written
        })
    });
    let number = match row.text(DOCUMENT) {
        Some(number) => number,
        None => {
            let number = format!("{}-SN{}", row.required(NUMBER, row.text(NUMBER))?, row.number);
            let note = format!("it has no number, and is listed as {number}.");
            outcome = Outcome::Noted(row.problem(DOCUMENT, note));
            number
        }
    };
    let value = match row.text(AMOUNT) {
        Some(_) => row.money(AMOUNT, currency(row)?)?,
        None => None,
    };
    let order = Contract {
        number,
        file_number: None,
        supplier: row.text(SUPPLIER),
        supplier_tax_id,
        value,
        signed: row.date(SIGNED)?,
        likely_reissue_of: None,
    };
    Ok((order, outcome))
}

fn currency(row: &Row) -> Result<Currency, Problem> {
    let name = fold(&row.required(CURRENCY, row.text(CURRENCY))?);
    let code = match name.as_str() {
        "pesoargentino" => "ARS",
        "dolarestadounidense" => "USD",
        "euro" | "euroeuropeanmonetaryunion" => "EUR",
        "libraesterlina" => "GBP",
        "francosuizo" => "CHF",
        "real" => "BRL",
        "yen" | "yenjapones" => "JPY",
        code => code,
    };
    code.to_uppercase().parse().map_err(|_| row.is_not(CURRENCY, "a known currency or an ISO code"))
}

/// An award has no title, and this is the nearest thing to one.
fn categories(row: &Row) -> Option<String> {
    let listed = row.text(CATEGORIES)?;
    Some(listed.split([';', '$']).map(str::trim).filter(|name| !name.is_empty()).join("; "))
}
