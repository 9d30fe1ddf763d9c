//! `audit.query`: read-only questions to the index. They return totals and matches.

mod questions;

use std::collections::BTreeMap;

use govexe_core::{
    Date, Kind, ProjectId, Role, SessionId, Stage, Status, TxHash,
    accounts::{Accounts, AnchoredItem, History, HistoryError, ItemRef},
    draft::Progress,
    record::Facts,
};

pub use self::questions::*;
use crate::chat::Block;

/// The most rows that a query returns.
pub const MAX_ROWS: usize = 30;

wire! {
    /// By id, serial, part of a title, file, tender, contract or tax id. With no text, the latest.
    pub struct FindProjects {
        pub text: String,
    }

    #[derive(Default)]
    pub struct Found {
        pub projects: Vec<Summary>,
        pub total: u32,
    }

    pub struct Summary {
        pub id: ProjectId,
        pub title: String,
        pub stage: Stage,
        pub status: Status,
    }

    pub struct ReadBooks {
        pub project: ProjectId,
        pub as_of: Option<Date>,
        /// The contracts whose certificates, invoices and award are wanted.
        pub detail_of: Vec<String>,
        /// Leaves out an item that is being corrected.
        pub without: Option<ItemRef>,
    }

    #[derive(Default)]
    pub struct Books {
        /// The latest facts about the project as a whole.
        pub facts: Facts,
        pub accounts: Accounts,
        pub awards: BTreeMap<String, Facts>,
        /// Steps whose record the daemon does not have, so that the accounts may be short.
        pub unattested: Vec<TxHash>,
        /// The project that carries on from this one's handover.
        pub continued_by: Option<ProjectId>,
    }

    /// The anchored items that match all that is given.
    pub struct FindItems {
        pub project: ProjectId,
        pub step: Option<i32>,
        pub item: Option<i32>,
        pub contract: Option<String>,
        /// The certificate itself, and not its payments.
        pub certificate: Option<i32>,
    }

    pub struct FoundItem {
        pub step: i32,
        pub item: AnchoredItem,
    }

    /// Another contract under which this supplier's invoice was paid.
    pub struct FindInvoice {
        pub project: ProjectId,
        pub contract: String,
        pub supplier_tax_id: String,
        pub invoice: String,
    }

    /// The drafts that are out for signature.
    #[serde(rename_all = "snake_case")]
    pub enum ListDrafts {
        Of(ProjectId),
        /// Those that wait for the official who asks.
        Awaiting,
        /// Those that they proposed, and that wait only for others.
        Proposed,
        All,
    }

    pub struct PendingDraft {
        pub session: SessionId,
        pub project: ProjectId,
        pub kind: Kind,
        pub progress: Progress,
        /// The places still to be signed, with the name of who is asked.
        pub awaiting: Vec<(Role, String)>,
        pub signed: Vec<(Role, String)>,
        /// The places, signed or not, whose holder is no longer in office.
        pub lapsed: Vec<(Role, String)>,
        /// How many proposals wait behind it.
        pub queued: u32,
    }

    /// The latest flags that the Watcher raised about a project.
    pub struct ListFlags {
        pub project: ProjectId,
    }

    pub struct RaisedFlag {
        pub raised: Date,
        /// As it was posted or, where the asker's role may see no more, its title.
        pub blocks: Vec<Block>,
        pub withheld: bool,
    }
}

impl ReadBooks {
    /// As they stand, with no contract's detail.
    pub fn of(project: ProjectId) -> Self {
        Self { project, as_of: None, detail_of: Vec::new(), without: None }
    }
}

impl Books {
    /// What the records alone give. The daemon answers with this, and a replay checks that it did.
    pub fn of(history: &History, wanted: &ReadBooks) -> Result<Self, HistoryError> {
        let accounts = match wanted.without {
            Some(item) => history.accounts_without(item)?,
            None => history.accounts(wanted.as_of)?,
        };
        let award = |contract: &String| Some((contract.clone(), history.award(contract)?.clone()));
        Ok(Self {
            facts: history.facts(),
            accounts: accounts.with_detail_of(&wanted.detail_of),
            awards: wanted.detail_of.iter().filter_map(award).collect(),
            ..Self::default()
        })
    }
}

tool!(FindProjects => Found, "audit.query.projects", Read, [Clerk, Auditor]);
tool!(ReadBooks => Books, "audit.query.books", Read, [Verifier, Auditor]);
tool!(FindItems => Vec<FoundItem>, "audit.query.items", Read, [Verifier]);
tool!(FindInvoice => Option<String>, "audit.query.invoice", Read, [Verifier]);
tool!(ListDrafts => Vec<PendingDraft>, "audit.query.drafts", Read, [Clerk, Auditor]);
tool!(ListFlags => Page<RaisedFlag>, "audit.query.flags", Read, [Auditor]);
