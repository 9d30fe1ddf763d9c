//! What a message can ask for.

use govexe_core::{Date, Kind, Stage};
use govexe_tools::chat::Style;

use super::Question;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Intent {
    Help,
    Status,
    History,
    Accounts {
        as_of: Option<Date>,
    },
    Flags,
    Question(Question),
    /// Whether a contract has room for an amendment, of so many percent.
    Headroom {
        percent: Option<u32>,
    },
    Search,
    /// How to check, re-execute or take away the records, which chat does not do.
    Proof,
    Pending,
    /// What becomes of open drafts when an authority leaves.
    Succession,
    /// Chooses a style, or asks about them.
    Style(Option<Style>),
    Administer,
    /// A plain order.
    Propose(Wish),
    /// Suggests a step without plainly ordering it.
    Likely(Wish),
    /// Wonders about a step: whether it has happened, or else how it is done.
    About {
        kind: Kind,
        happened: bool,
    },
    Refuse,
    Cancel,
    /// Says to draft the step. A mere "ok" does not, since it is said too lightly.
    Go,
    /// Signs in words, or asks the agent to. Neither can be done.
    SignForMe,
    NeedsPerson,
    /// News that could stop a payment, or that is to be put on record, and that no step covers.
    Alarm,
    Acknowledge,
    /// Says what not to do, or what has not happened.
    Negated,
    Unclear,
}

/// A step, named by its kind, by its stages or by both.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Wish {
    pub kind: Option<Kind>,
    pub from: Option<Stage>,
    pub to: Option<Stage>,
    /// The steps asked for after it. Each needs its own evidence and signatures.
    pub then: Vec<Kind>,
    /// The other kinds that the message names. The papers may show that one of them was meant.
    pub also: Vec<Kind>,
}

impl From<Kind> for Wish {
    fn from(kind: Kind) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }
}
