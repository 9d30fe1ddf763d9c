//! What bears out the meaning of a figure, so that it can be drafted without a question.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Text;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum BorneBy {
    /// It is the only amount that the document gives under wording that is known.
    Wording,
    Arithmetic,
    Account,
    Document,
    QrCode,
    System,
    /// A model read the same figure for itself. That alone never drafts one.
    Model,
    /// An official chose or confirmed it.
    Official,
}

impl From<BorneBy> for Text {
    fn from(witness: BorneBy) -> Self {
        Self::of(match witness {
            BorneBy::Wording => {
                ("ser el único importe así llamado", "being the only amount so called")
            }
            BorneBy::Arithmetic => ("las cuentas del documento", "the document's arithmetic"),
            BorneBy::Account => ("la cuenta del contrato", "the contract's account"),
            BorneBy::Document => ("otro documento", "another document"),
            BorneBy::QrCode => ("el código QR", "the QR code"),
            BorneBy::System => ("un sistema oficial", "a government system"),
            BorneBy::Model => ("un modelo de IA", "an AI model"),
            BorneBy::Official => ("la respuesta de un funcionario", "an official's answer"),
        })
    }
}
