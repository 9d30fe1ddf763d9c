//! Implements the harness's `Host`: it runs the tools, and tells the gate about the caller.

use async_trait::async_trait;
use govexe_config::Folder;
use govexe_core::{
    Digest, Role,
    catalogue::{Failure, Tool, ToolSpec},
    journal::End,
};
use govexe_runtime::{
    SessionInfo,
    gate::{Circumstances, Mandate},
};
use govexe_sessions::{Host, Invocation, Reply};
use govexe_tools::rules::{Describe, LegalTransitions, ListPreconditions};

use super::Tools;
use crate::outage;

#[async_trait]
impl Host for Tools {
    fn component(&self) -> Digest {
        self.component
    }

    fn tool(&self, name: &str) -> Option<ToolSpec> {
        govexe_tools::spec(name)
    }

    fn constants(&self, tool: &str) -> &'static [&'static str] {
        match tool {
            Describe::NAME => &[
                "roles",
                "kinds",
                "notation",
                "hints",
                "words",
                "headings",
                "heading_words",
                "operator",
                "complaints",
                "balances",
            ],
            ListPreconditions::NAME => &[
                "step",
                "posting",
                "balances",
                "fields",
                "checks",
                "classes",
                "deadlines",
                "private",
                "configuration",
                "tables",
            ],
            LegalTransitions::NAME => &["edges"],
            _ => &[],
        }
    }

    fn circumstances(&self, session: &SessionInfo, tool: &str) -> Circumstances {
        let Self { rules, index, gate, .. } = self;
        let (local, today) = (rules.local(), rules.today());
        let Folder { mandates, sharing, .. } = &local.folder;
        let signs = |role: &Role| index.registry().is_ok_and(|it| it.roles.contains_key(role));
        Circumstances {
            mandate: match mandates.official(&session.principal).filter(|it| it.in_office(today)) {
                Some(it) if mandates.roles_of(it, today).iter().any(signs) => Mandate::Authority,
                Some(_) => Mandate::Observer,
                None => Mandate::None,
            },
            component_approved: index
                .book()
                .is_ok_and(|it| it.components.contains(&session.component)),
            index_synced: gate.trusts(index),
            sharing_allowed: govexe_tools::system_of(tool)
                .is_none_or(|it| sharing.allows_lookup(it))
                && self.may_share(tool),
        }
    }

    async fn ready(&self) -> anyhow::Result<()> {
        outage::index_is_synced(&self.index).await
    }

    async fn call(&self, invocation: Invocation) -> anyhow::Result<Result<Reply, Failure>> {
        self.run(&invocation).await
    }

    async fn ended(&self, session: &SessionInfo, end: End) -> anyhow::Result<()> {
        let Self { drafts, outbox, .. } = self;
        drafts.release(&session.id).await?;
        outbox.stop_waiting(&session.id).await?;
        if session.project.is_some() {
            drafts.release_claims(&session.id).await?;
        }
        if !matches!(end, End::Finished | End::Superseded) {
            tracing::warn!(session = %session.id, %end, "an agent session was halted");
            self.hand_off(session, end).await?;
        }
        Ok(())
    }
}
