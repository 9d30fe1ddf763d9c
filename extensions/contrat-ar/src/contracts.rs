//! The contracts file: a row for each contract and work, each with the contract's whole amount.
//!
//! Its columns with officials' names are never read.

use std::collections::{BTreeMap, BTreeSet};

use govexe_core::adapter::Contract;
use govexe_sources::{
    Key, Outcome, Problem,
    table::{Column, Layout, Row},
};

use crate::procedures::{self, FILE_NUMBER, Procedure};

const NUMBER: Column = Column::text("contrato_numero");
const WORK: Column = Column::text("numero_obra");
const SIGNED: Column = Column::date("contrato_perfeccionamiento_fecha");
const CUIT: Column = Column::text("contratista_cuit");
const SUPPLIER: Column = Column::text("contratista_razon_social");
const AMOUNT: Column = Column::number("contrato_monto");
const CURRENCY: Column = Column::text("contrato_moneda");

pub const LAYOUT: Layout = Layout {
    name: "contracts",
    key: procedures::NUMBER,
    columns: &[
        NUMBER,
        procedures::NUMBER,
        FILE_NUMBER,
        WORK,
        SIGNED,
        CUIT,
        SUPPLIER,
        AMOUNT,
        CURRENCY,
    ],
};

/// The contracts of one procedure.
#[derive(Default)]
pub struct Contracts {
    by_number: BTreeMap<Key, Box<Listed>>,
    unnumbered: u32,
}

struct Listed {
    contract: Contract,
    works: BTreeSet<Key>,
    row: u64,
}

pub fn add(procedure: Option<&mut Procedure>, row: &Row) -> Result<Outcome, Problem> {
    let Procedure { tender, contracts, .. } = procedure.ok_or_else(|| {
        let reason = "no such procedure was read. Download the files again, on the same day.";
        row.problem(procedures::NUMBER, reason)
    })?;
    let (number, outcome) = match row.text(NUMBER) {
        Some(number) => (number, Outcome::Used),
        None => {
            contracts.unnumbered += 1;
            let number = format!("{}-SN{}", tender.number, contracts.unnumbered);
            let note = row.problem(NUMBER, format!("it has no number, and is listed as {number}."));
            (number, Outcome::Noted(note))
        }
    };
    let (contract, work) = (read(number, row)?, row.text(WORK).map(|work| Key::of(&work)));
    let key = Key::of(&contract.number);
    let Some(first) = contracts.by_number.get_mut(&key) else {
        let listed = Listed { contract, works: work.into_iter().collect(), row: row.number };
        contracts.by_number.insert(key, Box::new(listed));
        return Ok(outcome);
    };
    let terms = |it: &Contract| (it.value, it.supplier_tax_id.clone());
    if terms(&first.contract) != terms(&contract) {
        let reason = format!("row {} has it with another amount or supplier. Keep one.", first.row);
        return Err(row.problem(NUMBER, reason));
    }
    first.works.extend(work);
    first.contract.signed = first.contract.signed.or(contract.signed);
    let note = format!("{} is also on row {}, and counts once.", contract.number, first.row);
    Ok(Outcome::Noted(row.remark(note)))
}

fn read(number: String, row: &Row) -> Result<Contract, Problem> {
    let value = match row.text(AMOUNT) {
        Some(_) => row.money(AMOUNT, row.required(CURRENCY, row.currency(CURRENCY)?)?)?,
        None => None,
    };
    Ok(Contract {
        number,
        file_number: row.text(FILE_NUMBER),
        supplier: row.text(SUPPLIER),
        supplier_tax_id: row.text(CUIT).map(with_dashes),
        value,
        signed: row.date(SIGNED)?,
        likely_reissue_of: None,
    })
}

/// Joint ventures' CUITs are published without them.
pub fn with_dashes(cuit: String) -> String {
    if cuit.len() == 11 && cuit.bytes().all(|byte| byte.is_ascii_digit()) {
        return format!("{}-{}-{}", &cuit[..2], &cuit[2..10], &cuit[10..]);
    }
    cuit
}

impl Contracts {
    /// By date of signature, the undated last. Of those with the same works, supplier and amount,
    /// all but the first are flagged.
    pub fn in_order(self) -> Vec<Contract> {
        let mut all: Vec<_> = self.by_number.into_values().collect();
        all.sort_by_key(|it| {
            (it.contract.signed.is_none(), it.contract.signed, year(&it.contract))
        });
        let mut originals = BTreeMap::new();
        let flag = |listed: Box<Listed>| {
            let Listed { mut contract, works, .. } = *listed;
            if let (Some(supplier), Some(value)) =
                (contract.supplier_tax_id.clone(), contract.value)
            {
                let first =
                    originals.entry((works, supplier, value)).or_insert(contract.number.clone());
                contract.likely_reissue_of = (*first != contract.number).then(|| first.clone());
            }
            contract
        };
        all.into_iter().map(flag).collect()
    }
}

/// A number ends in the year of its issue, as in `9-0003-CON26`.
fn year(contract: &Contract) -> u8 {
    contract.number.rsplit_once("CON").and_then(|(_, year)| year.parse().ok()).unwrap_or(u8::MAX)
}
