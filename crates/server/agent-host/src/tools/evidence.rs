//! `evidence.*` and `attestation.seal`. All that they hash is in the store when they return.

use anyhow::Context;
use govexe_core::{
    AttestationHash, Digest, EvidenceHash, Salt,
    attestation::Attestation,
    canonical_json,
    evidence::{Entry, Manifest, Nature},
};
use govexe_sessions::{filing, journal, pins};
use govexe_tools::evidence::{Bundle, Draw, Drawn, Screen, Seal, Sighted};
use serde_json::json;

use super::{Call, Tools};

pub async fn draw(call: &mut Call<'_>, input: Draw) -> anyhow::Result<Drawn> {
    let parties = call.tools.records.parties(&input.parties_of).await?;
    Ok(Drawn { seed: Salt::new(rand::random()), parties })
}

/// Finds personal data in a text. It uses the current rules' patterns, so that a newly added
/// pattern protects older projects too.
pub async fn screen(call: &mut Call<'_>, input: Screen) -> anyhow::Result<Vec<Sighted>> {
    let current = call.tools.rules.current().await?;
    let found = current.redactor()?.personal(&input.text);
    Ok(found.map(|(kind, words)| Sighted { kind: kind.clone(), words: words.to_owned() }).collect())
}

pub async fn bundle(call: &mut Call<'_>, input: Bundle) -> anyhow::Result<EvidenceHash> {
    anyhow::ensure!(input.record.project == input.project, "the record is of another project");
    let record = canonical_json(&input.record)?;
    let first = Entry::new(Nature::Record, Nature::Record, Digest::of(&record));
    let (format, salt) = (Default::default(), Salt::new(rand::random()));
    let entries = [vec![first], input.entries].concat();
    let manifest = canonical_json(&Manifest { format, salt, entries })?;
    let evidence = Digest::of(&manifest).into();
    let secrets: Vec<_> = input.secrets.iter().map(canonical_json).collect::<Result<_, _>>()?;
    call.tools.store.put_all([record, manifest].into_iter().chain(secrets)).await?;
    call.disclosed = Some(json!({ "evidence": evidence }));
    Ok(evidence)
}

pub async fn seal(call: &mut Call<'_>, input: Seal) -> anyhow::Result<AttestationHash> {
    let Tools { pool, store, rules, records, .. } = call.tools;
    let mut steps =
        journal::read(pool, &call.session.id).await?.context("the journal is gone")?.steps;
    steps.truncate(call.position as usize + 1);
    let journal = steps.iter().map(|step| step.entry.clone()).collect();
    let anchored = records.recent(&input.project).await?;
    let anchored = anchored.steps.iter().map(|step| step.state.attestation);
    let earlier = pins::missing(pool, &input.project, anchored).await?;
    let Seal { project, state, evidence, configuration, deployment } = input;
    let component = call.session.component;
    let attestation = Attestation {
        format: Default::default(),
        project,
        component,
        configuration,
        deployment,
        history: rules.history().await?,
        state,
        evidence,
        journal,
        earlier,
    };
    let file = store.put(canonical_json(&attestation)?);
    let (file, ()) = tokio::try_join!(file, filing::seal(store, call.tools, &steps))?;
    let hash = AttestationHash::from(file);
    pins::record(pool, &attestation.earlier, hash).await?;
    call.disclosed = Some(json!({ "attestation": hash }));
    Ok(hash)
}
