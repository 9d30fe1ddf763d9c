//! Accounts that cannot be broken: nothing counts twice, and nothing wedges.

mod corrections;
mod ledger;
mod privacy;
mod random;
mod twice;
mod unreadable;

use std::{collections::BTreeMap, fs, io::Read, path::Path};

use crate::{
    papers::{act, contract, invoice, order},
    site::{Said, Site, json},
};

pub const IMPORT: &[&str] = &["comptroller", "executive", "procurement", "works"];
const PAY: &[&str] = &["finance", "comptroller"];
const REVIEW: &[&str] = &["works", "comptroller"];
/// In cents.
const MILLION: i64 = 100_000_000;
const OPENING: &str = "import \"Obra ficticia\" to payment, certificate 1, certified 10000000, \
                       paid 0, retained 0, advance outstanding 0";

/// A contract's balances, by the headers of the export.
pub type Row = BTreeMap<String, String>;

fn rows(export: &Path) -> Vec<Row> {
    csv::Reader::from_path(export).unwrap().deserialize().map(Result::unwrap).collect()
}

/// The act and the contract of a work of 100 million.
fn opening(number: &str) -> [String; 2] {
    [act("05/03/2026"), contract(number, "02/03/2026", 100 * MILLION)]
}

/// An invoice for certificate 1, and an order that pays some of it.
fn bill(contract: &str, number: &str, total: i64, serial: i64, paid: i64) -> [String; 2] {
    [invoice(number, contract, 1, "01/04/2026", total), order(serial, contract, "10/04/2026", paid)]
}

impl Site {
    /// A work with one contract of 100 million, whose certificate 1 is owed its 10 million.
    fn owing(&self, contract: &str) -> String {
        self.step(OPENING, &opening(contract), IMPORT)
    }

    fn pay(&self, project: &str, papers: &[String; 2]) -> Said {
        self.say_with("finance", &format!("pay {project}"), papers)
    }

    fn accounts(&self, project: &str) -> String {
        self.say("auditor", &format!("accounts {project}")).text
    }

    /// Every contract, as the binary exports it.
    #[track_caller]
    pub fn balances(&self) -> Vec<Row> {
        let file = self.path("../balances.csv");
        let _ = fs::remove_file(&file);
        json(&self.run(&["export", "csv", "--lang", "en", "--out", "balances.csv", "--json"]));
        rows(&file)
    }

    /// Writes a project's `pack.zip` beside the data folder, and gives all its names and text.
    pub fn packed(&self, project: &str, options: &[&str]) -> String {
        let file = self.path("../pack.zip");
        let _ = fs::remove_file(&file);
        let export = ["export", "pack", project, "--out", "pack.zip", "--json"];
        json(&self.run(&[&export, options].concat()));
        let mut pack = zip::ZipArchive::new(fs::File::open(file).unwrap()).unwrap();
        let mut bytes = Vec::new();
        for index in 0..pack.len() {
            let mut member = pack.by_index(index).unwrap();
            bytes.extend(member.name_raw());
            member.read_to_end(&mut bytes).unwrap();
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
