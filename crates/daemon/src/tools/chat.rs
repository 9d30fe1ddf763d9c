//! `chat.post`, `chat.pass_on` and `timer.set`.

use std::{collections::BTreeMap, time::Duration};

use govexe_tools::chat::{PassOn, Post, Recipient, SetTimer};

use super::Call;
use crate::{
    Services,
    chat::{self, OPERATOR, Wait},
};

/// How long a question waits for its answer.
const PATIENCE: Duration = Duration::from_secs(7 * 24 * 3_600);

pub async fn post(call: &mut Call<'_>, input: Post) -> anyhow::Result<()> {
    let Services { rules, outbox, .. } = call.services;
    let (local, today, principal) = (rules.local(), rules.today(), &call.session.principal);
    let names = |recipient: Recipient| match recipient {
        Recipient::Official(id) => vec![id],
        Recipient::Operator => vec![OPERATOR.to_owned()],
        Recipient::Role(role) => {
            let officials = local.folder.mandates.officials.iter();
            let holders = officials.filter(|it| it.roles.contains(&role) && it.in_office(today));
            holders.map(|official| official.id.clone()).collect()
        }
    };
    let with_thread = |name: String| {
        let thread = if name == *principal { input.thread.clone() } else { String::new() };
        (name, thread)
    };
    let to: BTreeMap<_, _> = input.to.into_iter().flat_map(names).map(with_thread).collect();
    if to.contains_key(OPERATOR) {
        tracing::warn!(session = %call.session.id, "there is a message for the operator: `govexe chat --as operator`");
    }
    let wait = Wait { at_most: PATIENCE, answer: Some((principal, &input.thread)) };
    if !input.listens && to.contains_key(principal) {
        outbox.stop_waiting(&call.session.id).await?;
    }
    outbox.post(&call.session.id, call.id, to, &input.card, input.listens.then_some(wait)).await
}

pub async fn pass_on(call: &mut Call<'_>, PassOn { message }: PassOn) -> anyhow::Result<()> {
    anyhow::ensure!(
        message.official == call.session.principal,
        "the message is another official's"
    );
    anyhow::ensure!(message.id != call.session.id, "the message began this session");
    Ok(chat::deliver(call.services, &message.id, &message).await?.at_rest().await?)
}

pub async fn set_timer(call: &mut Call<'_>, input: SetTimer) -> anyhow::Result<()> {
    let wait = Wait { at_most: Duration::from_secs(input.seconds.into()), answer: None };
    Ok(call.services.outbox.wait(&call.session.id, call.id, wait).await?)
}
