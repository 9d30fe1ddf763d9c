//! That a session which replays is also the one behind the anchored step.

use govexe_audit::Step;
use govexe_config::Configuration;
use govexe_core::{Digest, attestation::Attestation, evidence::Nature};
use govexe_tools::{
    evidence::{Bundle, Seal},
    rules::{ListPreconditions, Preconditions},
};

use crate::{
    exchange::{Exchange, last},
    outcome::Stop,
    source::Source,
};

/// The agent asked for this seal, over this record, annex and list of documents.
pub(crate) fn check_outputs(
    exchanges: &[Exchange],
    step: &Step,
    attestation: &Attestation,
    source: Source,
) -> Result<(), Stop> {
    let Attestation { state, evidence, configuration, deployment, .. } = *attestation;
    let seal = &last::<Seal>(exchanges)?[0];
    let anchored =
        Seal { project: attestation.project.clone(), state, evidence, configuration, deployment };
    seal.require(seal.input::<Seal>()? == anchored, "the agent asked to seal something else")?;

    let call = &last::<Bundle>(exchanges)?[0];
    let bundle: Bundle = call.input()?;
    call.require(
        Some(&bundle.record) == step.record.as_ref(),
        "the anchored record is not the agent's",
    )?;
    let entries = step.manifest.iter().flat_map(|manifest| &manifest.entries);
    let files = entries.filter(|it| !matches!(it.metadata.nature, Nature::Record | Nature::Annex));
    call.require(
        files.eq(&bundle.entries),
        "the anchored documents are not those that the agent read",
    )?;
    let annex = source.annex(step)?.map(|annex| (annex.items, annex.justification));
    call.require(
        annex == Some((bundle.private, bundle.justification)),
        "the anchored annex is not the agent's",
    )
}

/// The agent was told the project's own rules. Gives the calls from then on, since a session checks
/// afresh whenever the project has moved, and only its last round is sealed.
pub(crate) fn check_rules<'a>(
    exchanges: &'a [Exchange<'a>],
    Step { state, .. }: &Step,
    attestation: &Attestation,
    rules: &Configuration,
) -> Result<&'a [Exchange<'a>], Stop> {
    let round = last::<ListPreconditions>(exchanges)?;
    let call = &round[0];
    let due =
        ListPreconditions { version: state.version, kind: state.kind.clone(), to: state.stage };
    call.require(
        call.input::<ListPreconditions>()? == due,
        "these are another step's preconditions",
    )?;
    let told =
        call.answer::<ListPreconditions>()?.ok_or_else(|| call.differs("it was not answered"))?;

    let Attestation { configuration, deployment, .. } = *attestation;
    let tables = Digest::of_json(&told.tables).ok();
    call.require(tables == Some(deployment.tables), "the agent was not given the attested tables")?;
    // No time zone is more than a day from UTC.
    let days = told.today.day_number() - call.entry().at.0.as_second().div_euclid(86_400);
    call.require(days.abs() <= 1, "the agent was told a false date")?;
    let locked =
        Preconditions::of(rules, configuration, &due, told.tables.clone(), told.today, deployment);
    call.require(
        locked == Some(told),
        "the agent was not given the rules that the project is locked to",
    )?;
    Ok(round)
}
