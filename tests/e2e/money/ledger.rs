//! What the accounts should be, worked out apart from the product: a list of steps, and its sums.

use std::collections::BTreeSet;

use super::MILLION;

/// Every invoice is for this many millions.
pub const INVOICE_TOTAL: i64 = 4;
const OPENING_BALANCE: i64 = 10;

/// Amounts are in millions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Certify {
        number: i64,
        gross: i64,
    },
    Redetermine {
        act: i64,
        amount: i64,
    },
    /// Of certificate 1.
    Pay {
        order: i64,
        invoice: i64,
        amount: i64,
    },
    /// Zero says that the step never took place.
    Correct {
        step: usize,
        amount: i64,
    },
}

/// Each work's steps, after its import.
#[derive(Debug, Clone, Default)]
pub struct Ledger(pub [Vec<Move>; 3]);

impl Ledger {
    pub fn with(&self, work: usize, step: Move) -> Self {
        let mut next = self.clone();
        next.0[work].push(step);
        next
    }

    /// A work's steps as corrected, without those that never took place.
    fn standing(&self, work: usize) -> Vec<Move> {
        let mut steps = self.0[work].clone();
        for correction in &self.0[work] {
            let Move::Correct { step, amount: right } = *correction else { continue };
            *steps[step].amount() = right;
        }
        steps.retain_mut(|it| !matches!(it, Move::Correct { .. }) && *it.amount() != 0);
        steps
    }

    /// Whether nothing counts twice, no invoice is overpaid and no more is paid than is owed.
    pub fn is_lawful(&self) -> bool {
        let (mut papers, mut invoiced) = (BTreeSet::new(), [0; 10]);
        let is_sound = |work: usize| {
            let mut paid = 0;
            let is_first = self.standing(work).into_iter().all(|step| match step {
                Move::Certify { number, .. } => number > 1 && papers.insert((work, 'c', number)),
                Move::Redetermine { act, .. } => papers.insert((work, 'a', act)),
                Move::Pay { order, invoice, amount } => {
                    (paid, invoiced[invoice as usize]) =
                        (paid + amount, invoiced[invoice as usize] + amount);
                    papers.insert((work, 'o', order))
                }
                Move::Correct { .. } => true,
            });
            is_first && paid <= OPENING_BALANCE
        };
        (0..self.0.len()).all(is_sound) && invoiced.iter().all(|sum| *sum <= INVOICE_TOTAL)
    }

    /// The number of a work's last certificate.
    pub fn last_certificate(&self, work: usize) -> i64 {
        let number = |step| if let Move::Certify { number, .. } = step { number } else { 1 };
        self.standing(work).into_iter().map(number).max().unwrap_or(1)
    }

    /// Redetermined, certified, paid, owed and retained, in cents. A twentieth of a certificate is retained.
    pub fn balances(&self, work: usize) -> [i64; 5] {
        let (mut redetermined, mut measured, mut paid) = (0, 0, 0);
        for step in self.standing(work) {
            match step {
                Move::Certify { gross, .. } => measured += gross * MILLION,
                Move::Redetermine { amount, .. } => redetermined += amount * MILLION,
                Move::Pay { amount, .. } => paid += amount * MILLION,
                Move::Correct { .. } => {}
            }
        }
        let (certified, retained) = (OPENING_BALANCE * MILLION + measured, measured / 20);
        [redetermined, certified, paid, certified - retained - paid, retained]
    }
}

impl Move {
    fn amount(&mut self) -> &mut i64 {
        match self {
            Self::Certify { gross: amount, .. }
            | Self::Redetermine { amount, .. }
            | Self::Pay { amount, .. }
            | Self::Correct { amount, .. } => amount,
        }
    }
}
