//! The report for a terminal.

use std::fmt::{Display, Formatter, Result};

use govexe_core::{Digest, ProjectId, Status, text::printable};
use itertools::Itertools;

use super::{Count, Earlier, Finding, Move, Project, Report, Step, Unproven};
use crate::erasure::ValidOrder;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> Result {
        if let Some((hash, network)) = self.deployment.zip(self.network) {
            writeln!(f, "Deployment {hash} on {network}")?;
            let (changes, blanks) = (self.governance, self.blanks.len());
            writeln!(f, "Changes by the committee: {changes}. Unused project numbers: {blanks}.")?;
            section(f, "Moves to a new deployment", &self.moves)?;
            section(f, "Still to be handed over from a replaced deployment", &self.left_behind())?;
            let disowned = Vec::from_iter(&self.disowned);
            section(f, "Transactions in a replaced deployment that do not count", &disowned)?;
            writeln!(f)?;
        }
        for project in &self.projects {
            writeln!(f, "{project}")?;
            if self.projects.len() <= Project::MOST_IN_DETAIL {
                project.steps.iter().try_for_each(|step| writeln!(f, "{step}"))?;
            }
        }
        section(f, "Wrong", &self.faults)?;
        section(
            f,
            "Unattested (signed by a quorum, but no approved agent vouches)",
            &self.unattested,
        )?;
        section(f, "Unproven (in a version that this release does not know)", &self.newer)?;
        let withheld = by_kind(self.withheld.iter().map(|it| (it.what, it.hash)));
        section(f, "Withheld (only the hash is known)", &withheld)?;
        section(f, "Erased by order of the committee", &self.erased_by_order())?;
        section(f, "Not proven here", &self.unproven)?;
        match self.file.as_deref() {
            Some([]) if self.may_hide_file => writeln!(
                f,
                "\nThe file is NOT among the documents that can be checked here. One that names a \
                 person has a salted hash, which only an auditor's pack can check."
            )?,
            Some([]) => writeln!(f, "\nThe file is NOT evidence of any of these steps.")?,
            Some(citations) => section(f, "The file is evidence of", citations)?,
            None => {}
        }
        let verdict = if self.is_sound() { "Verified" } else { "NOT VERIFIED" };
        let steps: usize = self.projects.iter().map(|it| it.count(it.steps.len()).steps).sum();
        writeln!(f, "\n{verdict}: {} of {steps} steps proven.", self.verified)?;
        self.earlier.iter().try_for_each(|earlier| writeln!(f, "{earlier}"))
    }
}

impl Report {
    fn left_behind(&self) -> Vec<&ProjectId> {
        let is_live = |step: &Step| matches!(step.state.status, Status::Active | Status::Suspended);
        let earlier = self.projects.iter().filter(|it| it.generation < self.moves.len());
        earlier.filter(|it| it.steps.last().is_some_and(is_live)).map(|it| &it.id).collect()
    }

    /// Whether some document is known only by a salted hash, so that no file can be matched with it.
    pub fn hides_documents(&self) -> bool {
        self.steps().any(|step| {
            let mut entries = step.manifest.iter().flat_map(|manifest| &manifest.entries);
            entries
                .any(|it| it.is_document() && it.is_secret() && !step.salted.contains_key(&it.hash))
        })
    }

    fn erased_by_order(&self) -> Vec<String> {
        let line = |(name, ValidOrder { date, ground, anchor, signers, committee_sits, .. }): (
            &Digest,
            &ValidOrder,
        )| {
            let erased = self.erased.iter().filter(|it| it.order == *name);
            let erased = by_kind(erased.map(|it| (it.what, it.hash))).join(", ");
            let whose =
                if *committee_sits { "the committee" } else { "a committee since replaced" };
            let (name, signed) = (name.short(), signers.len());
            let place =
                anchor.map_or("and NOT yet anchored".into(), |tx| format!("in {}", tx.short()));
            (!erased.is_empty()).then(|| {
                format!("{erased}: order {name} of {date}, signed by {signed} of {whose} {place}: {ground}")
            })
        };
        self.orders.iter().filter_map(line).collect()
    }
}

fn by_kind(objects: impl Iterator<Item = (&'static str, Digest)>) -> Vec<String> {
    let counts = objects.sorted().dedup().map(|(what, _)| what).dedup_with_count();
    counts.map(|(count, what)| format!("{count} × {what}")).collect()
}

/// A titled list, if it is not empty. Control characters are removed, since a pack's author chose the text.
pub fn section(f: &mut Formatter, title: &str, lines: &[impl Display]) -> Result {
    if !lines.is_empty() {
        writeln!(f, "\n{title}:")?;
    }
    lines.iter().try_for_each(|line| writeln!(f, "  {}", printable(&line.to_string())))
}

impl Display for Earlier {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let Self { block, steps, with_withheld } = self;
        write!(
            f,
            "The checkpoint holds {steps} more, which were not checked again. Its block, {}, is \
             still on the chain.",
            block.height
        )?;
        if *with_withheld > 0 {
            write!(f, " Objects were withheld then in {with_withheld} of their projects.")?;
        }
        Ok(())
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let (from, to, serial) = (self.from, self.to.short(), self.next_serial);
        let validators = self.validators.unwrap_or("unknown");
        write!(f, "from {from} to {to}, with validators {validators}, at serial {serial}")?;
        f.write_str(if self.is_endorsed {
            ". The former committee signed its first rules"
        } else {
            ""
        })
    }
}

impl Display for Project {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let Count { steps, proven } = self.count(self.steps.len());
        write!(f, "{}", self.id)?;
        if let Some(Step { state, .. }) = self.steps.last() {
            write!(f, ": {} in {}, under rulebook {}", state.status, state.stage, state.version)?;
        }
        write!(f, ", {proven} of {steps} steps proven")?;
        if self.earlier > 0 {
            write!(f, " after the checkpoint's {}", self.earlier)?;
        }
        if let Some(handover) = self.continues {
            write!(f, ", continues from {}", handover.short())?;
        }
        self.continued_by.iter().try_for_each(|next| write!(f, ", continued by {next}"))
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let Self { position, tx, state, standing, .. } = self;
        let day =
            self.time.map(|time| time.0.strftime("%Y-%m-%d ").to_string()).unwrap_or_default();
        let signers =
            self.signatures.iter().map(|place| format!("{} {}", place.role, place.key.short()));
        write!(f, "{position:>4}  {day}{}  {standing:<10} ", tx.short())?;
        write!(
            f,
            "{:<7} {:<11} {:<22} {}",
            state.action,
            state.stage,
            state.kind,
            signers.format(", ")
        )
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self.tx {
            Some(tx) => write!(f, "{}, transaction {tx}: {}", self.place, self.problem),
            None => write!(f, "{}: {}", self.place, self.problem),
        }
    }
}

impl Display for Unproven {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(match self {
            Self::Chain => "that these transactions are on the chain, and that none follows. Add --blockfrost URL.",
            Self::Provider => {
                "that the provider shows the real chain, up to its end. A second provider should agree."
            }
            Self::Deployment => {
                "that this deployment is the government's. Compare its hash with the published one, \
                 or add --deployment FILE."
            }
            Self::Evidence => "the evidence and the attestations behind the hashes. Ask for a pack.",
            Self::LaterStep => {
                "what the agent did since a project's last draft was sealed. That is not yet \
                 anchored, and only a later step anchors it."
            }
            Self::Rereading => {
                "that the checkpoint's steps still have their evidence: it was not read again, nor \
                 was the rest of the store. A run without --checkpoint reads it all."
            }
            Self::Handover { project, handover } => {
                return write!(
                    f,
                    "that {project} is the only continuation of the handover {handover}. Add \
                     --blockfrost URL, or verify the whole deployment."
                );
            }
            Self::Decree { deployment } => {
                return write!(
                    f,
                    "that the government ordered the move to {deployment}. The former committee has \
                     not signed its first rules, so it rests on the published hash alone."
                );
            }
        })
    }
}
