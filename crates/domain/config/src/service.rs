//! `service.toml`: who runs the service, its deadlines and where to complain.

use govexe_core::{Kind, Language, Role, Text};
use jiff::civil::DateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Words;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Service {
    pub name: Text,
    /// The body that runs the daemon.
    pub operator: String,
    /// The capital letters that begin each project's id.
    pub prefix: String,
    /// An IANA name. Dates are compared in this zone.
    pub time_zone: String,
    /// The language of officials whose mandate names none.
    pub language: Language,
    /// Where to complain. It is printed on every receipt.
    pub complaints: Text,
    /// Who gets the Watcher's flags.
    pub alerts: Vec<Role>,
    /// Who gets complaints, halted requests and calls for a person, beside the operator.
    #[serde(default)]
    pub contact: Vec<Role>,
    pub deadlines: Deadlines,
    #[serde(default)]
    pub hints: Vec<Hint>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub briefings: Vec<Briefing>,
}

/// A short digest of what needs attention, which some roles get without asking.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Briefing {
    pub to: Vec<Role>,
    pub on: Vec<Weekday>,
    /// The time of day in the service's zone, such as "07:30".
    #[schemars(with = "String")]
    pub at: jiff::civil::Time,
    pub parts: Vec<BriefingPart>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Weekday {
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
    Sunday,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum BriefingPart {
    /// The certificates that are owed.
    Payable,
    /// Those of them that are past their due date.
    Overdue,
    /// The running contracts with no certificate since last month began.
    Uncertified,
    /// The works that are past their term or behind their plan.
    Late,
    /// The guarantees of unfinished works that have lapsed, or will within 30 days.
    Lapsing,
    /// The drafts that are out, by the role that they wait for.
    Drafts,
}

impl BriefingPart {
    pub const ALL: &[Self] =
        &[Self::Payable, Self::Overdue, Self::Uncertified, Self::Late, Self::Lapsing, Self::Drafts];
}

impl Briefing {
    /// Whether its time has come on the day of `now`, and was not already past at `since`.
    pub fn is_due(&self, since: DateTime, now: DateTime) -> bool {
        let is_today = |day: &Weekday| *day as i8 == now.weekday().to_monday_zero_offset();
        self.on.iter().any(is_today) && (since..=now).contains(&now.date().to_datetime(self.at))
    }
}

/// Phrases that ask for no step, but that should get a suggestion or a fixed answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hint {
    pub words: Words,
    /// The step that the agent then offers to draft.
    pub kind: Option<Kind>,
    /// What the agent then says.
    pub advice: Option<Text>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Deadlines {
    /// From a certificate's date until it is overdue.
    pub payment_days: u16,
    /// From the provisional reception until the final one is due.
    pub warranty_days: u16,
    /// How long before a warranty ends its reminder is sent.
    pub warranty_notice_days: u16,
    /// How long a suspension may last before its reminder.
    pub suspension_days: u16,
    /// How long before a surety policy lapses its reminder is sent. By default, as for a warranty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surety_notice_days: Option<u16>,
    /// Who gets the reminders.
    pub remind: Vec<Role>,
}
