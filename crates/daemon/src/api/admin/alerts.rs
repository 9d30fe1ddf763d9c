//! Tells the operator what the wallet needs: in the log, and once a day in the operator's chat.

use std::{sync::Arc, time::Duration};

use govexe_core::{Digest, SessionId, Text};
use govexe_tools::chat::{Block, Card};

use crate::{Services, chat::OPERATOR};

const PAUSE: Duration = Duration::from_secs(600);

pub(crate) async fn watch_wallet(services: Arc<Services>) {
    loop {
        if let Err(error) = post_alerts(&services).await {
            tracing::warn!("the wallet could not be checked: {error:#}");
        }
        tokio::time::sleep(PAUSE).await;
    }
}

async fn post_alerts(services: &Services) -> anyhow::Result<()> {
    for alert in services.desk.statement().await?.alerts {
        tracing::warn!("{alert}");
        // The outbox takes one post for each name.
        let name = format!("wallet {} {}", <&str>::from(&alert), services.rules.today());
        let name: SessionId = Digest::of(name.as_bytes()).to_string()[..32].parse()?;
        let card = Card { blocks: vec![Block::Line(Text::verbatim(&alert))], ..Card::default() };
        let to = [(OPERATOR.to_owned(), String::new())].into();
        services.outbox.post(&name, 0, to, &card, None).await?;
    }
    Ok(())
}
