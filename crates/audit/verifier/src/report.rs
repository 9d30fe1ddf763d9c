//! What a verification found, with what is proven kept apart from what is not.

mod text;

use std::collections::{BTreeMap, BTreeSet};

use govexe_core::{
    Digest, ProjectId, ProjectState, Stage, Timestamp, TxHash, attestation::Attestation,
    evidence::Manifest, journal::Journal, record::Record, rules::SignerSlot, stored::Key,
};
use govexe_ledger::{Network, provider::Block};
use serde::{Deserialize, Serialize};
pub use text::section;

use crate::erasure::{Citation, ValidOrder};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Report {
    /// The hash of the deployment file. A pack can be too damaged to tell.
    pub deployment: Option<Digest>,
    pub network: Option<Network>,
    /// Each move from one deployment to its successor, oldest first.
    pub moves: Vec<Move>,
    /// Transactions in a replaced deployment that its successor does not recognize.
    pub disowned: BTreeSet<TxHash>,
    /// How many steps are proven.
    pub verified: usize,
    /// How many changes the committee has made.
    pub governance: usize,
    /// The agent components that it has ever approved.
    pub components: BTreeSet<Digest>,
    pub projects: Vec<Project>,
    /// Project numbers that no Create has used.
    pub blanks: Vec<ProjectId>,
    pub faults: Vec<Finding>,
    /// Steps that a quorum signed, and for which no approved agent vouches.
    pub unattested: Vec<Finding>,
    /// Steps with a part in a version that this release does not know.
    pub newer: Vec<Finding>,
    pub withheld: Vec<Withheld>,
    pub erased: Vec<Erased>,
    /// The committee's valid orders to erase, by their hashes.
    pub orders: BTreeMap<Digest, ValidOrder>,
    pub unproven: Vec<Unproven>,
    /// What was taken from a checkpoint, and is in no other field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier: Option<Earlier>,
    /// The answer to [`Report::look_for`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Vec<Citation>>,
    /// Whether it was looked for among documents that are known only by a salted hash.
    #[serde(skip)]
    pub(crate) may_hide_file: bool,
    /// The files that were read.
    #[serde(skip)]
    pub(crate) files: BTreeSet<Key>,
}

/// The steps that an earlier run proved, and this one did not check again.
#[derive(Debug, Clone, Serialize)]
pub struct Earlier {
    /// The checkpoint's block, which the provider still has. The steps are in it or before it.
    pub block: Block,
    pub steps: usize,
    /// How many of their projects had some object withheld then.
    pub with_withheld: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct Move {
    /// The hashes of the two deployment files.
    pub from: Digest,
    pub to: Digest,
    /// The name of the successor's validators, if this release knows them.
    pub validators: Option<&'static str>,
    /// The serial of the successor's first project.
    pub next_serial: u32,
    /// Whether enough of the former committee signed the successor's first rules.
    pub is_endorsed: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Project {
    pub id: ProjectId,
    /// How many moves there had been when it began.
    pub generation: usize,
    /// The handover that it carries on from.
    pub continues: Option<TxHash>,
    pub continued_by: Option<ProjectId>,
    /// How many steps come before `steps`, and were taken from a checkpoint.
    #[serde(skip_serializing_if = "is_zero")]
    pub earlier: usize,
    pub steps: Vec<Step>,
    #[serde(skip)]
    pub(crate) omitted: Count,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Count {
    steps: usize,
    proven: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Step {
    /// The Create is 1.
    pub position: usize,
    pub tx: TxHash,
    /// The time of its block, as the provider gives it.
    pub time: Option<Timestamp>,
    pub from: Option<Stage>,
    pub state: ProjectState,
    /// In lovelace.
    pub fee: u64,
    pub signatures: Vec<SignerSlot>,
    pub standing: StepStatus,
    #[serde(skip)]
    pub manifest: Option<Manifest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<Record>,
    #[serde(skip)]
    pub attestation: Option<Attestation>,
    /// The journals that its attestation pins. A proven step has one for each pin, in order, unless
    /// they are withheld.
    #[serde(skip)]
    pub pinned: Vec<Journal>,
    /// The hash of the document behind each salted one, where the reader may see it.
    #[serde(skip)]
    pub salted: BTreeMap<Digest, Digest>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum StepStatus {
    Proven,
    Unattested,
    /// A newer release may have written it.
    Unproven,
    /// There is a fault in it, or in the governance that it rests on.
    Failed,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub place: String,
    pub tx: Option<TxHash>,
    pub problem: String,
}

/// An object that is named and not shown. Its hash is anchored, so it can be checked later.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Withheld {
    pub place: String,
    pub what: &'static str,
    pub hash: Digest,
}

/// An object that is gone for good, by an order that the committee signed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Erased {
    pub place: String,
    pub what: &'static str,
    pub hash: Digest,
    pub order: Digest,
}

/// What this verification could not establish, by what it would need.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "needs", rename_all = "snake_case")]
pub enum Unproven {
    Chain,
    Provider,
    Deployment,
    Evidence,
    /// What the agent did after a project's last seal is anchored only by its next step.
    LaterStep,
    /// The evidence of a checkpoint's steps may have been altered or lost since.
    Rereading,
    /// A successor whose first rules the former committee has not signed.
    Decree {
        deployment: Digest,
    },
    /// Another continuation of this handover would not be in the history.
    Handover {
        project: ProjectId,
        handover: TxHash,
    },
}

impl Finding {
    pub fn new(
        place: impl ToString,
        tx: impl Into<Option<TxHash>>,
        problem: impl ToString,
    ) -> Self {
        Self { place: place.to_string(), tx: tx.into(), problem: problem.to_string() }
    }
}

impl Project {
    /// With more projects than this, the text of a report gives each a line and not a table.
    pub const MOST_IN_DETAIL: usize = 3;

    /// Keeps only what its one line of text needs.
    pub fn condense(&mut self) {
        let omitted = self.steps.len().saturating_sub(1);
        self.omitted = self.count(omitted);
        self.steps = self.steps.split_off(omitted);
    }

    /// Counts what is omitted, and the first so many of the steps.
    fn count(&self, steps: usize) -> Count {
        let proven = self.steps[..steps].iter().filter(|it| it.standing == StepStatus::Proven);
        Count { steps: self.omitted.steps + steps, proven: self.omitted.proven + proven.count() }
    }
}

impl Step {
    /// The same step without its manifest, record, attestation and journals.
    pub fn without_evidence(&self) -> Self {
        let (state, signatures) = (self.state.clone(), self.signatures.clone());
        let (manifest, record, attestation, pinned, salted) = Default::default();
        Self { state, signatures, manifest, record, attestation, pinned, salted, ..*self }
    }
}

impl Report {
    /// Nothing is wrong, nothing went around the agent, and a file looked for was found.
    pub fn is_sound(&self) -> bool {
        self.findings().next().is_none() && self.file.as_ref().is_none_or(|it| !it.is_empty())
    }

    /// Whether all that keeps it from being sound is that a newer release is needed.
    pub fn needs_newer_release(&self) -> bool {
        !self.newer.is_empty() && self.faults.is_empty() && self.unattested.is_empty()
    }

    /// What is wrong, what is unattested, and what this release cannot check.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.faults.iter().chain(&self.unattested).chain(&self.newer)
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.projects.iter().flat_map(|project| &project.steps)
    }

    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.projects.iter_mut().flat_map(|project| &mut project.steps)
    }

    /// A project's steps, after those of the projects that were handed over to it.
    pub fn steps_across_handovers(&self, project: &ProjectId) -> Vec<&Step> {
        let earlier = |later: &&Project| {
            later.continues?;
            self.projects.iter().find(|it| it.continued_by.as_ref() == Some(&later.id))
        };
        let last = self.projects.iter().find(|it| it.id == *project);
        let line = Vec::from_iter(std::iter::successors(last, earlier).take(self.projects.len()));
        line.into_iter().rev().flat_map(|project| &project.steps).collect()
    }

    /// Adds which steps had a file as evidence.
    pub fn look_for(&mut self, file: Digest) {
        (self.file, self.may_hide_file) = (Some(self.citations(file)), self.hides_documents());
    }

    pub fn citations(&self, file: Digest) -> Vec<Citation> {
        let citations =
            self.steps().filter(|step| step.standing != StepStatus::Failed).flat_map(|step| {
                let entries = step.manifest.iter().flat_map(|manifest| &manifest.entries);
                let is_it = |hash| hash == file || step.salted.get(&hash) == Some(&file);
                entries.filter(move |entry| is_it(entry.hash)).map(|entry| Citation {
                    project: step.state.id.clone(),
                    step: step.position,
                    tx: step.tx,
                    label: entry.label.clone(),
                })
            });
        citations.collect()
    }

    pub(crate) fn of_fault(fault: Finding) -> Self {
        Self { faults: vec![fault], ..Self::default() }
    }

    pub(crate) fn absorb(&mut self, part: Self) {
        self.verified += part.verified;
        self.projects.extend(part.projects);
        self.blanks.extend(part.blanks);
        self.faults.extend(part.faults);
        self.unattested.extend(part.unattested);
        self.newer.extend(part.newer);
        self.withheld.extend(part.withheld);
        self.erased.extend(part.erased);
        self.unproven.extend(part.unproven);
        self.files.extend(part.files);
        if let Some(citations) = part.file {
            self.file.get_or_insert_default().extend(citations);
        }
        self.may_hide_file |= part.may_hide_file;
    }
}
