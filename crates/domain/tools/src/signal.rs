//! What reaches a session that no person said.

use govexe_config::BriefingPart;
use govexe_core::{Date, Money, ProjectId, Role, SessionId, draft::Notice};

use crate::batch::Assignment;

wire! {
    #[serde(rename_all = "snake_case")]
    pub enum Signal {
        Draft(Box<Notice>),
        /// The time that the session asked for has passed, or its question went unanswered.
        Timer,
        Reminder(Reminder),
        Briefing(Briefing),
        /// Begins a session that is to see an earlier agent's draft through.
        Adoption(Adoption),
        Assignment(Box<Assignment>),
        /// The members of the session's batch have got further.
        BatchMoved,
    }

    pub struct Adoption {
        /// The id of the session that it begins.
        pub id: SessionId,
        pub from: SessionId,
        pub project: ProjectId,
        /// Who proposed the draft, and where.
        pub official: String,
        pub thread: String,
        pub in_channel: bool,
    }

    /// Begins a session that tells an official what needs attention.
    pub struct Briefing {
        pub id: SessionId,
        pub official: String,
        pub parts: Vec<BriefingPart>,
    }

    pub struct Reminder {
        pub project: ProjectId,
        pub title: String,
        pub to: Vec<Role>,
        pub about: Due,
    }

    #[serde(rename_all = "snake_case")]
    pub enum Due {
        Certificate { contract: String, number: i32, owed: Money, due: Date },
        PriceCertificate { contract: String, number: String, owed: Money, due: Date },
        Surety { contract: String, policy: String, amount: Money, expires: Date },
        Warranty { contract: String, ends: Date },
        Suspension { since: Date },
    }
}
