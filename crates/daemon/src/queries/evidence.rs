//! What the steps rest on: their documents, and the answers of systems.

use std::collections::BTreeMap;

use govexe_core::{
    Digest, Text,
    adapter::{Answer, Query as Asked},
    evidence::Nature,
};
use govexe_intake::signature::Kind;
use govexe_store::EvidenceError;
use govexe_tools::audit::{
    Bidding, Bids, CheckSignatures, Examination, Exhibit, FindEvidence, FindSingleBids, Page,
    Signatory, Signatures,
};
use serde::Deserialize;

use super::{Inquiry, Pager, Query, items, value};
use crate::{Services, records::AnchoredStep, tools};

impl Query for FindEvidence {
    async fn answer(self, inquiry: &Inquiry<'_>) -> anyhow::Result<Page<Exhibit>> {
        let mut pager = Pager::new(self.skip);
        for project in inquiry.scope(self.project).await? {
            let steps = inquiry.services.records.of(&project).await?.steps;
            pager.looks_at(&steps);
            for (number, step) in (1..).zip(&steps) {
                let entries = inquiry.manifest(step).await?.map(|it| it.entries);
                if let Some(it) = entries.into_iter().flatten().find(|it| it.hash == self.document)
                {
                    pager.push(Exhibit {
                        cite: inquiry.cite(&project, number, step),
                        label: it.label,
                    });
                }
            }
        }
        Ok(pager.page)
    }
}

impl Query for CheckSignatures {
    async fn answer(self, inquiry: &Inquiry<'_>) -> anyhow::Result<Signatures> {
        let Services { store, rules, intake, .. } = inquiry.services;
        let unknown =
            |why| Ok(Signatures { outcome: Examination::Impossible(why), signers: vec![] });
        if inquiry.official.is_none() {
            return unknown(Text::of((
                "los documentos no son públicos",
                "documents are not public",
            )));
        }
        let file = match store.get(self.document).await {
            Err(EvidenceError::Missing { .. }) => {
                return unknown(Text::of(("no tengo ese archivo", "I do not have that file")));
            }
            file => file?,
        };
        let current = rules.current().await?;
        let documents = &current.configuration.documents;
        let roots = Vec::from_iter(documents.roots.values().copied());
        let report = match intake.open(&file, &documents.ocr_language, roots).await {
            Ok(opened) => opened.signatures,
            Err(error) => return unknown(Text::from(&error)),
        };
        let approvals = report.signatures.iter().filter(|it| it.kind == Kind::Signature);
        Ok(Signatures {
            signers: approvals
                .map(|it| Signatory { name: it.signer.clone(), time: it.time })
                .collect(),
            outcome: Examination::Done(tools::signed(&report, None)),
        })
    }
}

impl Query for FindSingleBids {
    async fn answer(self, inquiry: &Inquiry<'_>) -> anyhow::Result<Bids> {
        let (mut single, mut unknown, mut others) =
            (Pager::new(self.skip), Pager::new(self.skip), 0);
        for project in inquiry.scope(self.project).await? {
            let steps = inquiry.services.records.of(&project).await?.steps;
            single.looks_at(&steps);
            // Bids come in after the call, so the latest count is the one that holds.
            let mut tenders = BTreeMap::new();
            for (number, step) in (1..).zip(&steps) {
                let named = items(step).find_map(|it| value(it, "tender")?.as_text());
                let Some(tender) = named else { continue };
                let (count, answer) = bidders(inquiry, step, tender).await?.unzip();
                if count.is_some() || !tenders.contains_key(tender) {
                    let cite = inquiry.cite(&project, number, step);
                    tenders
                        .insert(tender, (count, Bidding { cite, tender: tender.into(), answer }));
                }
            }
            for (count, bidding) in tenders.into_values() {
                match count {
                    Some(1) => single.push(bidding),
                    Some(_) => others += 1,
                    None => unknown.push(bidding),
                }
            }
        }
        Ok(Bids { single: single.page, unknown: unknown.page, others })
    }
}

/// The count in a step's evidence, and the hash of the answer that gave it.
async fn bidders(
    inquiry: &Inquiry<'_>,
    step: &AnchoredStep,
    tender: &str,
) -> anyhow::Result<Option<(u32, Digest)>> {
    #[derive(Deserialize)]
    struct Stored {
        query: Asked,
        answer: Answer,
    }
    let entries = inquiry.manifest(step).await?.map(|it| it.entries).unwrap_or_default();
    for entry in entries {
        if entry.metadata.nature == Nature::SystemAnswer
            && let Some(Stored { query: Asked::Tender { number }, answer: Answer::Tender(found) }) =
                inquiry.attested(step, entry.hash).await?
            && let Some(count) = found.bidders.filter(|_| number.eq_ignore_ascii_case(tender))
        {
            return Ok(Some((count, entry.hash)));
        }
    }
    Ok(None)
}
