//! The daemon as the harness sees it: its tools, and the standing of whoever calls them.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use govexe_core::{
    Digest, Text,
    catalogue::{Failure, ToolSpec},
    journal::End,
    sharing::{DataClass, Destination, Purpose},
};
use govexe_harness::{
    Host, Invocation, Reply, SessionInfo,
    gate::{Mandate, Standing},
};
use govexe_tools::chat::{Block, Card};

use crate::{Services, chat::OPERATOR, tools};

/// The gate trusts an index that was level with the node this recently.
pub(crate) const MAX_LAG: Duration = Duration::from_secs(120);

pub(crate) struct Tools(pub Arc<Services>);

#[async_trait]
impl Host for Tools {
    /// After an upgrade, work goes on with an approved agent until the committee approves this one.
    fn component(&self) -> Digest {
        let book = self.0.index.book().ok().filter(|it| !it.components.contains(&self.0.component));
        book.and_then(|book| book.components.first().copied()).unwrap_or(self.0.component)
    }

    fn tool(&self, name: &str) -> Option<ToolSpec> {
        tools::spec(name)
    }

    fn standing(&self, session: &SessionInfo, tool: &str) -> Standing {
        let Services { rules, index, .. } = &*self.0;
        let local = rules.local();
        let official = local.official(&session.principal).filter(|it| it.in_office(rules.today()));
        let signs = |role| index.registry().is_ok_and(|it| it.roles.contains_key(role));
        let may_go = |system| {
            local.folder.sharing.allows(
                DataClass::Identifiers,
                Destination::System,
                system,
                Purpose::Lookup,
            )
        };
        Standing {
            mandate: match official {
                Some(official) if official.roles.iter().any(signs) => Mandate::Authority,
                Some(_) => Mandate::Observer,
                None => Mandate::None,
            },
            component_approved: index
                .book()
                .is_ok_and(|it| it.components.contains(&session.component)),
            index_level: index.lag().is_some_and(|lag| lag <= MAX_LAG),
            sharing_allowed: tools::system_of(tool).is_none_or(may_go)
                && tools::may_share(&self.0, tool),
        }
    }

    async fn call(&self, invocation: Invocation) -> Result<Reply, Failure> {
        tools::run(&self.0, &invocation).await
    }

    async fn ended(&self, session: &SessionInfo, end: End) -> anyhow::Result<()> {
        let Services { desk, outbox, .. } = &*self.0;
        desk.release(&session.id).await?;
        outbox.stop_waiting(&session.id).await?;
        if end != End::Finished {
            tracing::warn!(session = %session.id, %end, "an agent session was halted");
            let to =
                [session.principal.as_str(), OPERATOR].map(|name| (name.to_owned(), String::new()));
            outbox.post(&session.id, u32::MAX, to.into(), &halted(session, end), None).await?;
        }
        Ok(())
    }
}

/// Written here, since the agent of a halted session can no longer speak.
fn halted(session: &SessionInfo, end: End) -> Card {
    let SessionInfo { id, principal, project, .. } = session;
    let about = project.as_ref().map(|project| format!(", {project}")).unwrap_or_default();
    let text = Text {
        es: format!(
            "Detuve un pedido de {principal}{about} porque superó un límite, y lo pasé a quien \
             opera el sistema. Su borrador, si no estaba enviado, quedó retirado. Referencia: {id} ({end})."
        ),
        en: format!(
            "I stopped a request by {principal}{about} because it went past a limit, and handed it \
             to the operator. Its draft, unless already sent, is withdrawn. Reference: {id} ({end})."
        ),
    };
    Card { blocks: vec![Block::Line(text)], ..Card::default() }
}
