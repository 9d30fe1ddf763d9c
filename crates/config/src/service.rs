//! `service.toml`: who runs the service, its deadlines and where to complain.

use govexe_core::{Language, Role, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    /// For officials who have chosen none.
    pub language: Language,
    /// Printed on every receipt.
    pub complaints: Text,
    /// Who gets the Watcher's flags.
    #[serde(default = "auditors")]
    pub alerts: Vec<Role>,
    pub deadlines: Deadlines,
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
    /// Who gets the reminders.
    pub remind: Vec<Role>,
}

fn auditors() -> Vec<Role> {
    "auditor".parse().into_iter().collect()
}
