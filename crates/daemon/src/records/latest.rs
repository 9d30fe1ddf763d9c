//! A proposal asks for its project's steps several times over, so the latest answer is kept.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use govexe_core::{ProjectId, SessionId};

use super::{Anchored, Records};

#[derive(Default)]
pub(super) struct Latest(Mutex<Option<(Occasion, Arc<Anchored>)>>);

#[derive(PartialEq)]
struct Occasion {
    session: SessionId,
    project: ProjectId,
    /// How often the project's records have changed, and the transaction that they end with.
    records: Option<(i64, Option<String>)>,
}

impl Records {
    /// The same as [`Self::of`].
    pub async fn read_by(
        &self,
        session: &SessionId,
        project: &ProjectId,
    ) -> anyhow::Result<Arc<Anchored>> {
        self.catch_up().await?;
        let records = sqlx::query_as(
            "SELECT changes, (SELECT tx FROM records WHERE project = $1 ORDER BY position DESC LIMIT 1)
             FROM outlines WHERE project = $1",
        );
        let records = records.bind(project.as_str()).fetch_optional(&self.pool).await?;
        let now = Occasion { session: session.clone(), project: project.clone(), records };
        if let Some((_, kept)) = self.latest.lock().as_ref().filter(|(then, _)| *then == now) {
            return Ok(kept.clone());
        }
        let anchored = Arc::new(self.of(project).await?);
        *self.latest.lock() = Some((now, anchored.clone()));
        Ok(anchored)
    }
}

impl Latest {
    fn lock(&self) -> MutexGuard<'_, Option<(Occasion, Arc<Anchored>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
