//! What a signer reads before signing, in Spanish and English.
//!
//! Every word is either written here or taken from an inspected file. The agent supplies none.

mod decision;
mod governance;
mod sheet;
#[cfg(test)]
mod tests;

use govexe_cardano::{Deployment, InspectError, Inspection, Network, SigningFile};
use govexe_config::Configuration;
use govexe_core::{KeyHash, Language, Text};

use crate::sheet::Sheet;

/// A file that has passed inspection.
pub struct Request {
    file: SigningFile,
    inspection: Inspection,
    /// The project's, for a transition.
    configuration: Option<Configuration>,
    /// Whether the file was checked against the signer's own copy of the deployment.
    is_pinned: bool,
}

impl Request {
    /// With no `trusted` deployment the file's own is used, and the signer is told so.
    pub fn inspect(file: SigningFile, trusted: Option<&Deployment>) -> Result<Self, InspectError> {
        let inspection = file.inspect(trusted.unwrap_or(&file.deployment))?;
        let configuration = match &inspection {
            Inspection::Transition(decision) => Some(
                serde_json::from_str(&decision.configuration)
                    .map_err(|_| InspectError::Unreadable("configuration"))?,
            ),
            Inspection::Registry { .. } | Inspection::Book { .. } => None,
        };
        Ok(Self { file, inspection, configuration, is_pinned: trusted.is_some() })
    }

    pub fn file(&self) -> &SigningFile {
        &self.file
    }

    pub fn inspection(&self) -> &Inspection {
        &self.inspection
    }

    /// The jurisdiction's, where the file says it.
    pub fn language(&self) -> Option<Language> {
        self.configuration.as_ref().map(|configuration| configuration.service.language)
    }

    /// All that the holder of this key would sign.
    pub fn describe(&self, signer: KeyHash, language: Language) -> String {
        let mut sheet = Sheet::new(language);
        match (&self.inspection, &self.configuration) {
            (Inspection::Transition(decision), Some(rules)) => {
                decision::describe(&mut sheet, decision, rules)
            }
            (Inspection::Transition(_), None) => {}
            (Inspection::Registry { before, after }, _) => {
                governance::registry(&mut sheet, before, after)
            }
            (Inspection::Book { before, after, rulebook }, _) => {
                governance::book(&mut sheet, before, after, rulebook.as_ref())
            }
        }
        sheet.heading(("Firman", "Signers"));
        for (seat, key) in self.seats() {
            let you = if key == signer { sheet.pick((" (usted)", " (you)")) } else { "" };
            sheet.item(seat.get(language), format!("{key}{you}"));
        }
        self.footing(&mut sheet);
        sheet.finish()
    }

    /// Why this key cannot sign, if it cannot.
    pub fn objection_to(&self, key: KeyHash) -> Option<Text> {
        let seats = self.seats();
        if seats.iter().any(|(_, named)| *named == key) {
            return None;
        }
        let seats = seats.iter().map(|(seat, key)| {
            Text::new(|language| format!("{} ({})", seat.get(language), key.short()))
        });
        let (Text { es, en }, key) = (Text::join(seats, ", "), key.short());
        Some(Text {
            es: format!(
                "Su clave ({key}) no está entre las que deben firmar este borrador: {es}. No se firmó nada. \
                 Si le corresponde firmar, pida que el borrador lo nombre a usted."
            ),
            en: format!(
                "Your key ({key}) is not among those that must sign this draft: {en}. Nothing was signed. \
                 If it falls to you to sign, ask for the draft to name you."
            ),
        })
    }

    /// Each key that must sign, and as what.
    fn seats(&self) -> Vec<(Text, KeyHash)> {
        match (&self.inspection, &self.configuration) {
            (Inspection::Transition(decision), Some(rules)) => decision
                .places
                .iter()
                .map(|place| (decision::role(rules, &place.role), place.key))
                .collect(),
            _ => {
                let member = |key: &KeyHash| (Text::of(("Comité", "Committee")), *key);
                self.file.transaction.required_signers().iter().map(member).collect()
            }
        }
    }

    fn footing(&self, sheet: &mut Sheet) {
        let SigningFile { transaction, deployment, .. } = &self.file;
        let (fee, point) = (transaction.fee(), sheet.pick((",", ".")));
        let trial = if deployment.network == Network::Mainnet {
            ""
        } else {
            sheet.pick((" (de prueba)", " (for testing)"))
        };
        sheet.heading(("Registro público", "Public record"));
        sheet.entry(("Red", "Network"), format!("{}{trial}", deployment.network));
        sheet.entry(
            ("Costo, que no paga usted", "Cost, which you do not pay"),
            format!("{}{point}{:06} ada", fee / 1_000_000, fee % 1_000_000),
        );
        sheet.entry(("Transacción", "Transaction"), transaction.id());
        sheet.entry(("Instalación", "Deployment"), deployment.hash());
        if !self.is_pinned {
            sheet.heading((
                "ATENCIÓN: la instalación es la que dice el propio archivo. Compare su código con el que publicó su gobierno, o use --deployment.",
                "WARNING: the deployment is the one that the file itself names. Compare its code with the one that your government published, or use --deployment.",
            ));
        }
    }
}
