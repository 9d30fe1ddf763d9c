//! A step's stored documents, whether it is on chain or still a draft.

use anyhow::Context;
use govexe_core::{
    EvidenceHash, Text,
    draft::Draft,
    evidence::{Manifest, Nature},
    record::{Annex, Record},
};
use govexe_store::EvidenceError;
use govexe_web::calls::viewer::Gone;

use crate::{Services, records::title_of};

pub(super) struct Bundle {
    pub manifest: Manifest,
    pub record: Record,
    /// Absent once it has been erased.
    pub annex: Option<Annex>,
}

impl Bundle {
    pub async fn open(services: &Services, evidence: EvidenceHash) -> anyhow::Result<Self> {
        let manifest: Manifest = services.stored(evidence.into()).await?;
        let part = |nature| manifest.find(nature).context("the manifest lacks a part");
        let record = services.stored(part(Nature::Record)?).await?;
        let annex = unless_gone(services.stored(part(Nature::Annex)?).await)?.ok();
        Ok(Self { manifest, record, annex })
    }

    /// The title that the project has or, for its first step, would have.
    pub async fn title(&self, services: &Services) -> anyhow::Result<String> {
        let known = services.records.title(&self.record.project).await?;
        Ok(known
            .or_else(|| title_of(&self.record.whole_items(self.annex.as_ref())))
            .unwrap_or_default())
    }
}

/// Tells what is no longer in the store, which a page can say, from a failure to read it.
pub(super) fn unless_gone<T>(outcome: anyhow::Result<T>) -> anyhow::Result<Result<T, Gone>> {
    outcome.map(Ok).or_else(|error| match error.downcast_ref() {
        Some(&EvidenceError::Erased { order, .. }) => Ok(Err(Gone::Erased { order })),
        Some(EvidenceError::Missing { .. } | EvidenceError::Altered { .. }) => {
            Ok(Err(Gone::Damaged))
        }
        _ => Err(error),
    })
}

/// The version of the rules that a draft's project is locked to.
pub(super) async fn version(services: &Services, draft: &Draft) -> anyhow::Result<u32> {
    let blank = services.index.blank(&draft.transition.project).await?;
    Ok(blank.context("the index lacks the draft's project")?.version)
}

pub(super) async fn kind_of(services: &Services, draft: &Draft) -> anyhow::Result<Text> {
    let rules = services.rules.version(version(services, draft).await?).await?;
    Ok(rules.configuration.states.kind(&draft.transition.kind))
}
