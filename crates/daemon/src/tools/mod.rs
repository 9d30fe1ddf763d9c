//! The implementation of each tool in the catalogue.

mod audit;
mod chat;
mod drafts;
mod evidence;
mod model;
mod reader;
mod rules;
mod systems;
mod watch;

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use govexe_core::catalogue::{Failure, Tool, ToolSpec};
use govexe_desk::DeskError;
use govexe_harness::{Invocation, Reply, SessionInfo};
use govexe_sources::SourceError;
use govexe_store::EvidenceError;
use govexe_tools as catalogue;

pub(crate) use self::{model::may_share, reader::signed};
use crate::Services;

/// One call, as a tool sees it.
struct Call<'a> {
    services: &'a Services,
    session: &'a SessionInfo,
    /// The step that made the call, and the call's id.
    position: u32,
    id: u32,
    /// For the journal's public entry. Never a document's text, or anything that a person said.
    disclosed: Option<serde_json::Value>,
}

macro_rules! implemented {
    ($($input:ty => $tool:path,)*) => {
        pub(crate) fn spec(name: &str) -> Option<ToolSpec> {
            let name = generic(name);
            $(if name == <$input>::NAME { return Some(<$input>::SPEC) })*
            None
        }

        async fn dispatch(services: &Services, invocation: &Invocation) -> anyhow::Result<Reply> {
            let Invocation { session, position, id, tool, input } = invocation;
            let mut call = Call { services, session, position: *position, id: *id, disclosed: None };
            $(if generic(tool) == <$input>::NAME {
                let input: $input = serde_json::from_str(input.get())?;
                anyhow::ensure!(input.name() == *tool, "the input is not for {tool}");
                let output: <$input as Tool>::Output = Box::pin($tool(&mut call, input)).await?;
                return Ok(Reply { body: serde_json::value::to_raw_value(&output)?, disclosed: call.disclosed });
            })*
            anyhow::bail!("there is no tool {tool}")
        }
    };
}

implemented! {
    catalogue::rules::Describe => rules::describe,
    catalogue::rules::LegalTransitions => rules::legal_transitions,
    catalogue::rules::ListPreconditions => rules::preconditions,
    catalogue::rules::LookUpSigners => rules::signers,
    catalogue::reader::Extract => reader::extract,
    catalogue::reader::Fetch => systems::fetch,
    catalogue::model::Locate => model::locate,
    catalogue::model::Summarize => model::summarize,
    catalogue::evidence::Bundle => evidence::bundle,
    catalogue::evidence::Seal => evidence::seal,
    catalogue::drafts::Reserve => drafts::reserve,
    catalogue::drafts::TakeTurn => drafts::take_turn,
    catalogue::drafts::Release => drafts::release,
    catalogue::drafts::Compose => drafts::compose,
    catalogue::drafts::Submit => drafts::submit,
    catalogue::drafts::Refuse => drafts::refuse,
    catalogue::audit::FindProjects => audit::projects,
    catalogue::audit::ReadBooks => audit::books,
    catalogue::audit::FindItems => audit::items,
    catalogue::audit::ListProjects => audit::ask,
    catalogue::audit::ListSteps => audit::ask,
    catalogue::audit::SumAccounts => audit::ask,
    catalogue::audit::ListSigners => audit::ask,
    catalogue::audit::FindAmendments => audit::ask,
    catalogue::audit::FindSplits => audit::ask,
    catalogue::audit::FindSingleBids => audit::ask,
    catalogue::audit::ListOverrides => audit::ask,
    catalogue::audit::ListReadings => audit::ask,
    catalogue::audit::FindEvidence => audit::ask,
    catalogue::audit::CheckSignatures => audit::ask,
    catalogue::audit::FindInvoice => audit::invoice,
    catalogue::audit::ListDrafts => audit::drafts,
    catalogue::chat::Post => chat::post,
    catalogue::chat::PassOn => chat::pass_on,
    catalogue::chat::SetTimer => chat::set_timer,
    catalogue::watch::FindPrecedents => watch::precedents,
    catalogue::watch::ReadClock => watch::clock,
    catalogue::watch::Raise => watch::raise,
}

/// The system that `adapter.<system>.fetch` names.
pub(crate) fn system_of(tool: &str) -> Option<&str> {
    tool.strip_prefix("adapter.")?.strip_suffix(".fetch")
}

fn generic(tool: &str) -> &str {
    system_of(tool).map_or(tool, |_| catalogue::reader::Fetch::NAME)
}

/// While the database is away a call waits for it, as far as the session's working time allows.
pub(crate) async fn run(services: &Services, invocation: &Invocation) -> Result<Reply, Failure> {
    let backoff = ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(100))
        .with_max_delay(Duration::from_secs(5))
        .without_max_times();
    let attempt = || dispatch(services, invocation);
    attempt.retry(backoff).when(is_database_outage).await.map_err(|error| {
        let detail = format!("{error:#}");
        tracing::warn!(session = %invocation.session.id, tool = invocation.tool, "a tool failed: {detail}");
        if may_pass(&error) { Failure::Unavailable { detail } } else { Failure::Broken { detail } }
    })
}

fn is_database_outage(error: &anyhow::Error) -> bool {
    error.chain().filter_map(|cause| cause.downcast_ref()).any(|cause| match cause {
        sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut => true,
        // Connection lost, transaction rolled back, out of resources, server restarting.
        sqlx::Error::Database(cause) => cause.code().is_some_and(|code| {
            ["08", "40", "53", "57"].iter().any(|class| code.starts_with(class))
        }),
        _ => false,
    })
}

fn may_pass(error: &anyhow::Error) -> bool {
    let desk = |error: &DeskError| {
        error.is_transient()
            || matches!(error, DeskError::LowFunds { .. } | DeskError::SpendingLimit { .. })
    };
    error.downcast_ref().is_some_and(desk)
        || matches!(error.downcast_ref(), Some(SourceError::Down { .. }))
        || matches!(error.downcast_ref(), Some(EvidenceError::Io { .. }))
        || error.is::<drafts::RulesBroken>()
        || error.is::<crate::reconcile::Held>()
}
