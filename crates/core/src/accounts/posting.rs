//! What one item of a record does to its contract's account.

use super::{Account, Accounts, Certificate, Invoice, Totals};
use crate::{
    Amount, Currency, Date,
    record::{ByName, Effect, Facts},
};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PostingError {
    #[error("the item lacks its {0}")]
    Missing(&'static str),
    #[error("contract {contract} is in {expected}, and the item has an amount in {found}")]
    Currency { contract: String, expected: Currency, found: Currency },
    #[error("contract {0} has not been awarded")]
    UnknownContract(String),
}

/// The digits that identify an invoice or an order, however it is typed: `A 0001-00000123` and
/// `1-123` are the same.
pub fn serial_key(number: &str) -> String {
    let groups = number.split(|c: char| !c.is_ascii_digit()).filter(|group| !group.is_empty());
    let key = groups.map(|group| group.trim_start_matches('0')).collect::<Vec<_>>().join("-");
    if key.is_empty() { number.to_uppercase() } else { key }
}

impl Effect {
    /// The facts without which an item cannot be posted.
    pub const fn needs(self) -> &'static [&'static str] {
        match self {
            Self::None => &[],
            Self::Correction => &["date"],
            Self::Award
            | Self::Advance
            | Self::Amendment
            | Self::Redetermination
            | Self::Release => &["date", "contract", "amount"],
            Self::Certificate | Self::Payment => &["date", "contract", "certificate", "amount"],
            Self::Extension => &["date", "contract", "days"],
            Self::Termination | Self::ProvisionalReception | Self::FinalReception => {
                &["date", "contract"]
            }
            Self::Opening => &["date", "contract", "amount", "certificate", "certified", "paid"],
        }
    }
}

impl Accounts {
    /// Posts one item. A correction posts nothing itself: it changes the item that it names.
    pub fn post(&mut self, effect: Effect, item: &Facts) -> Result<(), PostingError> {
        if matches!(effect, Effect::None | Effect::Correction) {
            return Ok(());
        }
        if let Some(name) = effect.needs().iter().find(|name| !item.contains_key(**name)) {
            return Err(PostingError::Missing(name));
        }
        let contract = item.text("contract").ok_or(PostingError::Missing("contract"))?;
        let date = item.date("date").ok_or(PostingError::Missing("date"))?;
        let expected = match (self.0.get(contract), currencies(item).next()) {
            (Some(account), _) => account.currency,
            (None, Some(currency)) if matches!(effect, Effect::Award | Effect::Opening) => currency,
            (None, _) => return Err(PostingError::UnknownContract(contract.to_owned())),
        };
        if let Some(found) = currencies(item).find(|currency| *currency != expected) {
            return Err(PostingError::Currency { contract: contract.to_owned(), expected, found });
        }
        let account = self.0.entry(contract.to_owned()).or_insert_with(|| Account::new(expected));
        account.post(effect, item, date);
        Ok(())
    }
}

impl Account {
    fn post(&mut self, effect: Effect, item: &Facts, date: Date) {
        let amount = amount_of(item, "amount");
        match effect {
            Effect::None | Effect::Correction => {}
            Effect::Award => self.totals.contracted += amount,
            Effect::Amendment => self.totals.amended += amount,
            Effect::Redetermination => self.totals.redetermined += amount,
            Effect::Advance => {
                self.totals.advance_outstanding += amount;
                self.pay(item);
            }
            Effect::Certificate => self.certify(item, date),
            Effect::Payment => {
                let number = self.balance_holder(number_of(item, "certificate"));
                self.certificates.entry(number).or_default().balance -= amount;
                self.totals.owed -= amount;
                self.pay(item);
            }
            Effect::Release => {
                self.totals.retained -= amount;
                self.pay(item);
            }
            Effect::Extension => self.extra_days += i64::from(number_of(item, "days")),
            Effect::Termination => self.terminated = Some(date),
            Effect::ProvisionalReception => self.provisional_reception = Some(date),
            Effect::FinalReception => self.final_reception = Some(date),
            Effect::Opening => self.open(item, date),
        }
    }

    fn certify(&mut self, item: &Facts, date: Date) {
        let [gross, retention, recovery, deductions] =
            ["amount", "retention", "advance_recovery", "deductions"]
                .map(|name| amount_of(item, name));
        let net = gross - retention - recovery - deductions;
        self.totals.certified += gross;
        self.totals.retained += retention;
        self.totals.advance_outstanding -= recovery;
        self.totals.deducted += deductions;
        self.totals.owed += net;
        let certificate = self.certificates.entry(number_of(item, "certificate")).or_default();
        certificate.date = Some(date);
        certificate.balance += net;
    }

    fn pay(&mut self, item: &Facts) {
        let paid = amount_of(item, "amount");
        self.totals.paid += paid;
        self.orders.extend(item.text("order").map(serial_key));
        if let Some(number) = item.text("invoice") {
            let amount = item.money("invoice_amount").map_or(paid, |invoice| invoice.amount);
            let unpaid = Invoice { amount, paid: Amount::ZERO };
            self.invoices.entry(serial_key(number)).or_insert(unpaid).paid += paid;
        }
    }

    fn open(&mut self, item: &Facts, date: Date) {
        let mut opening = Totals {
            contracted: amount_of(item, "amount"),
            amended: amount_of(item, "amended"),
            redetermined: amount_of(item, "redetermined"),
            certified: amount_of(item, "certified"),
            paid: amount_of(item, "paid"),
            owed: Amount::ZERO,
            retained: amount_of(item, "retained"),
            advance_outstanding: amount_of(item, "advance_outstanding"),
            deducted: amount_of(item, "deductions"),
        };
        opening.owed = opening.certified + opening.advance_outstanding
            - opening.paid
            - opening.retained
            - opening.deducted;
        self.totals += opening;
        let last = number_of(item, "certificate");
        self.imported_through = Some(last);
        self.certificates.insert(last, Certificate { date: Some(date), balance: opening.owed });
    }
}

/// An amount that an item may leave out, such as a fine, is nothing.
fn amount_of(item: &Facts, name: &str) -> Amount {
    item.money(name).map_or(Amount::ZERO, |money| money.amount)
}

fn number_of(item: &Facts, name: &str) -> i32 {
    item.number(name).unwrap_or_default()
}

/// The currency of each amount that is posted. A budget may be in another.
fn currencies(item: &Facts) -> impl Iterator<Item = Currency> {
    let posted = item.iter().filter(|(name, _)| name.as_str() != "budget");
    posted.filter_map(|(_, fact)| fact.value.as_money()).map(|money| money.currency)
}
