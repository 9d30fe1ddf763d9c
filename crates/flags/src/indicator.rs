//! The indicators, whom they are about, and what each one means.

use govexe_core::Text;
use serde::Serialize;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display, strum::EnumString,
)]
#[strum(ascii_case_insensitive, parse_err_ty = String, parse_err_fn = unknown)]
pub enum Indicator {
    R003,
    R018,
    R024,
    R025,
    R028,
    R030,
    R035,
    R036,
    R038,
    R048,
    R058,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Group {
    #[serde(rename = "OCID")]
    Process,
    Buyer,
    ProcuringEntity,
    Tenderer,
}

fn unknown(_: &str) -> String {
    "choose among R003, R018, R024, R025, R028, R030, R035, R036, R038, R048 and R058".to_owned()
}

impl Group {
    pub(crate) fn label(self) -> Text {
        Text::of(match self {
            Self::Process => ("Procedimientos", "Processes"),
            Self::Buyer => ("Compradores", "Buyers"),
            Self::ProcuringEntity => ("Entidades contratantes", "Procuring entities"),
            Self::Tenderer => ("Oferentes", "Tenderers"),
        })
    }
}

impl Indicator {
    pub(crate) fn title(self) -> Text {
        Text::of(match self {
            Self::R003 => ("Plazo corto para ofertar", "Short submission period"),
            Self::R018 => ("Oferta única", "Single bid received"),
            Self::R024 => ("Precio pegado al ganador", "Price close to winning bid"),
            Self::R025 => ("Demasiadas ofertas perdedoras", "Excessive unsuccessful bids"),
            Self::R028 => ("Precios idénticos", "Identical bid prices"),
            Self::R030 => ("Ganó una oferta tardía", "Late bid won"),
            Self::R035 => ("Sólo quedó el ganador", "All except winning bid disqualified"),
            Self::R036 => ("Se desestimó la oferta más baja", "Lowest bid disqualified"),
            Self::R038 => ("Demasiadas ofertas desestimadas", "Excessive disqualified bids"),
            Self::R048 => ("Proveedor de muchos rubros", "Heterogeneous supplier"),
            Self::R058 => ("Oferta demasiado baja", "Heavily discounted bid"),
        })
    }

    /// What was seen, and why it deserves a look.
    pub(crate) fn meaning(self) -> Text {
        Text::of(match self {
            Self::R003 => (
                "Hubo pocos días para ofertar, lo que favorece a quien lo supo de antemano.",
                "There were few days to bid, which favours whoever knew beforehand.",
            ),
            Self::R018 => (
                "A un llamado competitivo se presentó uno solo. Pudo haberse apartado al resto.",
                "A competitive call drew one tenderer. Others may have been kept away.",
            ),
            Self::R024 => (
                "La segunda oferta supera a la ganadora por muy poco. Pudieron acordarse.",
                "The second bid is only this much above the winner's. They may have been agreed.",
            ),
            Self::R025 => (
                "Se presenta mucho y gana esta parte de las veces. Puede simular competencia.",
                "It bids often and wins this share. It may bid only to make up the numbers.",
            ),
            Self::R028 => (
                "Oferentes distintos cotizaron lo mismo. Pudo filtrarse o acordarse un precio.",
                "Different tenderers asked the same. A price may have been leaked or agreed.",
            ),
            Self::R030 => (
                "La oferta ganadora llegó después del cierre, cuando podían conocerse las demás.",
                "The winning bid came after the deadline, when the others could be known.",
            ),
            Self::R035 => (
                "Se desestimó a esta cantidad de oferentes, y el único que quedó ganó.",
                "This many tenderers were disqualified, and the only one left won.",
            ),
            Self::R036 => (
                "Se desestimó el mejor precio, lo que puede abrirle paso a un favorito.",
                "The best price was disqualified, which can clear the way for a favourite.",
            ),
            Self::R038 => (
                "Esta parte de las ofertas fue desestimada. Pudo apartarse a rivales, o ser de relleno.",
                "This share of bids was disqualified. Rivals may be shut out, or the bids be for show.",
            ),
            Self::R048 => (
                "Ganó en esta cantidad de rubros, más que los demás. Puede no tener la capacidad.",
                "It won in this many lines of business, more than others do. It may not be up to them.",
            ),
            Self::R058 => (
                "La segunda oferta supera a la ganadora por mucho. El precio puede no sostenerse.",
                "The second bid is this much above the winner's. The price may not hold.",
            ),
        })
    }

    /// A score as people read it, where it says more than that the flag was raised.
    pub(crate) fn measure(self, group: Group, score: f64) -> Option<String> {
        match (self, group) {
            (Self::R024 | Self::R058, Group::Process) | (Self::R025 | Self::R038, _) => {
                Some(format!("{:.1}%", score * 100.0))
            }
            (Self::R035, Group::Process) | (Self::R048, _) => {
                Some(((score * 10.0).round() / 10.0).to_string())
            }
            _ => None,
        }
    }
}
