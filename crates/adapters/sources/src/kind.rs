//! The kinds of question that a system may answer.

use govexe_core::adapter::Query;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Tender,
    Search,
    Payments,
    Document,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Tender, Self::Search, Self::Payments, Self::Document];

    pub fn of(query: &Query) -> Self {
        match query {
            Query::Tender { .. } => Self::Tender,
            Query::Search { .. } => Self::Search,
            Query::Payments { .. } => Self::Payments,
            Query::Document { .. } => Self::Document,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Tender => "tender",
            Self::Search => "search",
            Self::Payments => "payments",
            Self::Document => "document",
        }
    }

    pub fn about(self, subject: impl Into<String>) -> Query {
        match self {
            Self::Tender => Query::Tender { number: subject.into() },
            Self::Search => Query::Search { text: subject.into() },
            Self::Payments => Query::Payments { contract: subject.into() },
            Self::Document => Query::Document { number: subject.into() },
        }
    }
}
