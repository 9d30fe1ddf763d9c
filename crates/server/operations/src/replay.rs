//! Replays a deployment from its chain and its store, with the database's journals if it is at hand.

use std::io;

use govexe_core::{ProjectId, SessionId};
use govexe_home::Live;
use govexe_replay::{Listed, Listing, Replay, Replayer};
use govexe_sessions::{HarnessError, journal, lookup};

pub async fn replay(
    live: &Live,
    project: Option<ProjectId>,
    session: Option<SessionId>,
) -> anyhow::Result<Replay> {
    let (evidence, history) = (live.evidence()?, live.stream(project.clone()).await?);
    let limits = live.settings.as_ref().map(|settings| settings.limits).unwrap_or_default();
    let replayer = Replayer::new(evidence, govexe_tools::spec, limits, session)?;
    let Some(access) = &live.access else {
        return Ok(replayer.history(history, Listing::new(), async |_| Ok(Ok(vec![]))).await?);
    };
    let (pool, store) = (access.database().await?, evidence.store());
    let listed = |(project, file, is_retired)| Listed { project, file, is_retired };
    let listing = lookup::whereabouts(pool, project.as_ref(), listed).await?;
    let read = async |session: &SessionId| match journal::read_anywhere(pool, store, session).await
    {
        Ok(recorded) => Ok(Ok(recorded.map(|it| it.steps).unwrap_or_default())),
        Err(HarnessError::Diverged(divergence)) => Ok(Err(divergence)),
        Err(error) => Err(io::Error::other(error.to_string())),
    };
    Ok(replayer.history(history, listing, read).await?)
}
