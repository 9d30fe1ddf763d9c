//! `batch.*`: beginning the members of a batch, and reading how they have fared.

use std::collections::BTreeSet;

use anyhow::{Context, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use govexe_core::{SessionId, Text, catalogue::Tool, draft::Progress, rules::SignerSlot, say};
use govexe_drafts::{Ada, BatchProgress};
use govexe_sessions::journal;
use govexe_tools::{
    audit::Summary,
    batch::{
        Assignment, Cost, Estimate, Fund, Funding, ListDropped, ListOutdated, MAX_MEMBERS, Outcome,
        ReadStanding, RefuseBatch, Report, Standing, Start, Task, Terms, TryOut,
    },
    chat::Recipient,
    drafts::{Refuse, RefuseOutcome},
    signal::Signal,
};
use itertools::Itertools;

use super::{Call, Tools, drafts};

/// How many members work at once. More would not finish sooner, and would slow the officials' chat.
const AT_ONCE: usize = 8;
/// How many steps one session tries, which keeps it well within its limit of calls.
const TRIED_TOGETHER: usize = 100;

fn member(batch: &SessionId, place: u32) -> SessionId {
    SessionId::named(&format!("member {place} of {batch}"))
}

fn whole(Ada(lovelace): Ada) -> u64 {
    lovelace.div_ceil(Ada::whole(1).0)
}

pub async fn try_out(call: &mut Call<'_>, input: TryOut) -> anyhow::Result<Vec<Outcome>> {
    let (batch, asked) = (&call.session.id, call.id);
    let tasks = input.works.chunks(TRIED_TOGETHER).enumerate().map(|(part, works)| {
        (SessionId::named(&format!("trial {asked} {part} of {batch}")), Task::Try(works.to_vec()))
    });
    assign(call, &input.terms, tasks.collect()).await
}

pub async fn start(call: &mut Call<'_>, input: Start) -> anyhow::Result<Vec<Outcome>> {
    let places = (input.first..).map(|place| member(&call.session.id, place));
    let tasks = input.works.into_iter().map(|work| Task::Draft(Box::new(work)));
    assign(call, &input.terms, places.zip(tasks).collect()).await
}

/// Gives each task to a session that acts for the same official, and waits until all are at rest.
async fn assign(
    call: &Call<'_>,
    terms: &Terms,
    tasks: Vec<(SessionId, Task)>,
) -> anyhow::Result<Vec<Outcome>> {
    let harness = call.tools.harness.get().context("the daemon is still starting")?;
    let official = &call.session.principal;
    let run = |(id, task): (SessionId, Task)| async move {
        let steps = if let Task::Try(works) = &task { works.len() } else { 1 };
        let assignment =
            Assignment { id: id.clone(), official: official.clone(), terms: terms.clone(), task };
        let (signal, opens_for) =
            (Signal::Assignment(Box::new(assignment)), Some(official.clone()));
        let key = "assignment".to_owned();
        govexe_messaging::signal(harness, &id, key, &signal, opens_for).await?.at_rest().await?;
        call.tools.reported(&id, steps).await
    };
    stream::iter(tasks).map(run).buffered(AT_ONCE).try_concat().await
}

pub async fn report(_: &mut Call<'_>, _: Report) -> anyhow::Result<()> {
    Ok(())
}

pub async fn outdated(call: &mut Call<'_>, _: ListOutdated) -> anyhow::Result<Vec<Summary>> {
    call.tools.records.outdated(call.tools.index.book()?.version).await
}

pub async fn estimate(call: &mut Call<'_>, input: Estimate) -> anyhow::Result<Cost> {
    let cost =
        call.tools.drafts.batch_cost(input.new_projects as usize, input.steps as usize).await?;
    Ok(Cost { fees: whole(cost.fees), set_aside: whole(cost.set_aside) })
}

pub async fn fund(call: &mut Call<'_>, input: Fund) -> anyhow::Result<Funding> {
    let (Tools { drafts, rules, .. }, batch) = (call.tools, &call.session.id);
    ensure!(input.steps as usize <= MAX_MEMBERS, "a batch has at most {MAX_MEMBERS} steps");
    let places = (input.first..).take(input.steps as usize);
    let members = places.map(|place| member(batch, place)).collect_vec();
    let year = rules.today().0.year().unsigned_abs();
    Ok(match drafts.open_batch(batch, &members, input.new_projects as usize, year).await? {
        govexe_drafts::Funding::Ready => Funding::Ready,
        govexe_drafts::Funding::AwaitsOperator(cost) => {
            Funding::AwaitsOperator { ada: whole(cost) }
        }
        govexe_drafts::Funding::LowFunds { missing } => {
            Funding::LowFunds { missing_ada: whole(missing) }
        }
    })
}

pub async fn standing(call: &mut Call<'_>, _: ReadStanding) -> anyhow::Result<Standing> {
    let BatchProgress { open, sent, landed, drafting, unended, edition, awaited, .. } =
        call.tools.drafts.batch_progress(&call.session.id).await?;
    let local = call.tools.rules.local();
    let signer = |(SignerSlot { role, key }, count): (SignerSlot, u32)| match local
        .folder
        .mandates
        .holder_of(key)
    {
        Some(it) => (Recipient::Official(it.id.clone()), Text::verbatim(&it.name), count),
        None => {
            (Recipient::Role(role.clone()), local.folder.configuration.states.role(&role), count)
        }
    };
    let awaited = awaited.into_iter().map(signer).collect();
    Ok(Standing { open, sent, landed, drafting, is_over: unended == 0, edition, awaited })
}

pub async fn dropped(
    call: &mut Call<'_>,
    input: ListDropped,
) -> anyhow::Result<Vec<(u32, Outcome)>> {
    let members = input.among.iter().map(|place| member(&call.session.id, *place)).collect_vec();
    let fruitless = BTreeSet::from_iter(call.tools.drafts.fruitless(&members).await?);
    let mut dropped = Vec::new();
    for (place, member) in
        input.among.into_iter().zip(&members).filter(|it| fruitless.contains(it.1))
    {
        dropped.extend(call.tools.reported(member, 1).await?.pop().map(|it| (place, it)));
    }
    Ok(dropped)
}

/// Returns how many drafts it withdrew, or `None` if no one batch is meant.
pub async fn refuse(call: &mut Call<'_>, input: RefuseBatch) -> anyhow::Result<Option<u32>> {
    let (Tools { drafts, rules, .. }, official) = (call.tools, call.session.principal.as_str());
    let meant = match (&input.of, rules.local().official(official).and_then(|it| it.key)) {
        (Some(project), _) => {
            let mut meant = Vec::new();
            for batch in drafts.open_batches().await? {
                let has_it =
                    drafts.batch_drafts(&batch).await?.iter().any(|it| {
                        it.transition.project == *project && it.progress != Progress::Final
                    });
                meant.extend(has_it.then_some(batch));
            }
            meant
        }
        (None, key) => {
            let mut theirs = drafts.drafts_proposed(Some(official), key, MAX_MEMBERS).await?;
            if let Some(key) = key {
                theirs.extend(drafts.drafts_awaiting(key, MAX_MEMBERS).await?);
            }
            let mut meant = BTreeSet::new();
            for draft in theirs {
                meant.extend(drafts.batch_of(&draft.session).await?);
            }
            Vec::from_iter(meant)
        }
    };
    let [batch] = &meant[..] else { return Ok(None) };
    let mut withdrawn = 0;
    for draft in
        drafts.batch_drafts(batch).await?.into_iter().filter(|it| it.progress == Progress::Open)
    {
        let (project, reason) = (draft.transition.project, input.reason.clone());
        let outcome =
            drafts::withdraw(call, Refuse { project, session: draft.session, reason }).await?;
        withdrawn += u32::from(outcome == RefuseOutcome::Withdrawn);
    }
    call.tools.recovery.mark_at_once().await;
    Ok(Some(withdrawn))
}

impl Tools {
    /// The last report in a session's journal. One that was halted first has each of its steps stopped.
    async fn reported(&self, session: &SessionId, steps: usize) -> anyhow::Result<Vec<Outcome>> {
        let recorded = journal::read_anywhere(&self.pool, &self.store, session).await?;
        let recorded = recorded.map(|it| it.steps).unwrap_or_default();
        let last = recorded.iter().rev().find_map(|step| {
            Some((step, step.entry.calls.iter().position(|call| call.tool == Report::NAME)?))
        });
        let Some((step, at)) = last else {
            return Ok(vec![Outcome::Stopped(say!("member-halted")); steps]);
        };
        let input = step.payload()?.inputs.get(at).context("a call has no input")?.get();
        Ok(serde_json::from_str::<Report>(input)?.outcomes)
    }
}
