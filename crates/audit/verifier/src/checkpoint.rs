//! What an auditor keeps of one verification, so that the next need only check what is new.

use std::collections::{BTreeMap, BTreeSet};

use govexe_core::{Digest, ProjectId, SessionId, TxHash};
use govexe_ledger::{
    Transaction,
    provider::{Block, Sighting},
};
use serde::{Deserialize, Serialize};

use crate::{Report, Step, handover::Line};

/// The first line of a checkpoint has this, a space and the SHA-256 of all that follows the line.
const FORMAT: &str = "govexe.checkpoint/1";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    pub(crate) deployment: Digest,
    pub(crate) has_evidence: bool,
    /// It holds every step and blank up to this block, and none after it.
    pub(crate) block: Block,
    /// The last transaction of any project.
    pub(crate) latest: Option<Sighting>,
    /// The counter's last move.
    pub(crate) counter: Sighting,
    /// That move and the governance, which are checked again but need not be asked for.
    pub(crate) transactions: Vec<Transaction>,
    pub(crate) disowned: BTreeSet<TxHash>,
    pub(crate) projects: BTreeMap<ProjectId, Known>,
}

/// Where a project stood.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Known {
    /// Its last step, or its blank.
    pub last: TxHash,
    pub steps: usize,
    pub continues: Option<TxHash>,
    /// A project whose line had a finding is verified anew at every run.
    pub is_sound: bool,
    pub has_withheld: bool,
    /// The hash of the last attested entry of each session, for a later step that pins it.
    pub attested: BTreeMap<SessionId, Digest>,
}

#[derive(Debug, thiserror::Error)]
pub enum CheckpointError {
    #[error("the checkpoint is damaged, or is none. Remove it to verify everything anew")]
    Damaged,
    #[error("the checkpoint is of another release. Remove it to verify everything anew")]
    OtherRelease,
    #[error(
        "the checkpoint is of another deployment, {0}. Each deployment file needs one of its own, \
         and so does a successor's"
    )]
    OtherDeployment(Digest),
    #[error(
        "the checkpoint was made with the evidence. Add --store or --data, or use another file"
    )]
    NeedsEvidence,
    #[error(
        "the checkpoint was made from the chain alone. To check the evidence, use another file"
    )]
    LacksEvidence,
    #[error(
        "the checkpoint's block, {0}, was rolled back: the provider has another at that height. \
         Steps that were verified may be gone. Remove the checkpoint to verify everything anew"
    )]
    RolledBack(u64),
    #[error(
        "the provider's chain ends before the checkpoint's block, {0}. It is behind, or that block \
         was rolled back. Try again later, or remove the checkpoint to verify everything anew"
    )]
    NotReached(u64),
    #[error(
        "the provider does not list {0} among the transactions of its address, so it cannot say \
         what is new. Use another provider, or no checkpoint"
    )]
    Unlisted(TxHash),
    #[error("the chain rolled back while it was being read. Run it again")]
    Unsteady,
}

impl Checkpoint {
    /// The hash guards against accidents only. Whoever can write the file can forge it.
    pub fn read(file: &[u8]) -> Result<Self, CheckpointError> {
        let parts = || {
            let (heading, body) = str::from_utf8(file).ok()?.split_once('\n')?;
            let (format, hash) = heading.split_once(' ')?;
            (hash == Digest::of(body.as_bytes()).to_string()).then_some((format, body))
        };
        match parts().ok_or(CheckpointError::Damaged)? {
            (FORMAT, body) => serde_json::from_str(body).map_err(|_| CheckpointError::Damaged),
            _ => Err(CheckpointError::OtherRelease),
        }
    }

    pub fn write(&self, mut out: impl std::io::Write) -> std::io::Result<()> {
        let body = serde_json::to_vec(self)?;
        writeln!(out, "{FORMAT} {}", Digest::of(&body))?;
        out.write_all(&body)
    }

    pub(crate) fn fits(
        &self,
        deployment: Digest,
        has_evidence: bool,
    ) -> Result<(), CheckpointError> {
        match (self.has_evidence, has_evidence) {
            _ if self.deployment != deployment => {
                Err(CheckpointError::OtherDeployment(self.deployment))
            }
            (true, false) => Err(CheckpointError::NeedsEvidence),
            (false, true) => Err(CheckpointError::LacksEvidence),
            _ => Ok(()),
        }
    }
}

impl Known {
    /// Where each project of a line stands, by what this run has read of it.
    pub fn of_line(line: &Line, report: &Report) -> Vec<(ProjectId, Self)> {
        let head = |step: &Step| {
            let last = step.attestation.as_ref()?.journal.last()?;
            Some((last.session.clone(), last.hash().ok()?))
        };
        let known = line.iter().filter_map(|(name, lineage)| {
            let project = report.projects.iter().find(|it| it.id.as_str() == *name);
            let known = Self {
                last: lineage.links.last()?.entry.id(),
                steps: lineage.links.len() - 1,
                continues: project.and_then(|it| it.continues),
                is_sound: report.findings().next().is_none(),
                has_withheld: !report.withheld.is_empty(),
                attested: project.iter().flat_map(|it| &it.steps).filter_map(head).collect(),
            };
            Some((name.parse().ok()?, known))
        });
        known.collect()
    }

    /// Adds the steps that have followed.
    pub fn extend(&mut self, later: Self) {
        (self.last, self.is_sound) = (later.last, later.is_sound);
        self.steps += later.steps;
        self.has_withheld |= later.has_withheld;
        self.attested.extend(later.attested);
    }
}
