//! Begins each official's briefing when its time comes.

use govexe_core::SessionId;
use govexe_tools::signal::{Briefing, Signal};
use jiff::{Timestamp, civil::DateTime};

use super::{Relay, SWEEP};

impl Relay {
    /// It runs on the leader, and never returns. A briefing whose time passed earlier is not sent,
    /// so that a restart in the evening brings none.
    pub async fn briefings(&self) {
        let (since, mut sent) = (self.now(), Vec::new());
        loop {
            tokio::time::sleep(SWEEP).await;
            if let Err(error) = self.brief(since, &mut sent).await {
                tracing::debug!("briefings are delayed: {error:#}");
            }
        }
    }

    /// `sent` has the sessions that were begun today.
    async fn brief(&self, since: DateTime, sent: &mut Vec<SessionId>) -> anyhow::Result<()> {
        self.index.recently_synced().await?;
        if !self.index.book()?.components.contains(&self.component) {
            return Ok(());
        }
        let (rules, local, today) =
            (self.rules.current().await?, self.rules.local(), self.rules.today());
        let (now, mut due) = (self.now(), Vec::new());
        for briefing in
            rules.configuration.service.briefings.iter().filter(|it| it.is_due(since, now))
        {
            for official in local.folder.mandates.holders(&briefing.to, today) {
                let (official, parts) = (official.id.clone(), briefing.parts.clone());
                // A session takes each input once, so another replica repeats none.
                let id = SessionId::named(&format!(
                    "briefing {today} {} {parts:?} {official}",
                    briefing.at
                ));
                due.push(id.clone());
                if !sent.contains(&id) {
                    let opens_for = Some(official.clone());
                    let signal = Signal::Briefing(Briefing { id: id.clone(), official, parts });
                    govexe_messaging::signal(
                        &self.harness,
                        &id,
                        "briefing".into(),
                        &signal,
                        opens_for,
                    )
                    .await?;
                }
            }
        }
        *sent = due;
        Ok(())
    }

    fn now(&self) -> DateTime {
        self.rules.time_zone().to_datetime(Timestamp::now())
    }
}
