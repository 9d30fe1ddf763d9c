//! Questions about sessions that need no whole journal.

use std::collections::BTreeMap;

use futures::TryStreamExt;
use govexe_core::{Digest, ProjectId, SessionId};
use sqlx::{PgPool, types::Text};

/// The official for whom a session acts, or `None` if there is no such session.
pub async fn principal(pool: &PgPool, session: &SessionId) -> sqlx::Result<Option<String>> {
    let query = sqlx::query_scalar("SELECT principal FROM sessions WHERE id = $1");
    query.bind(session.as_str()).fetch_optional(pool).await
}

/// The projects that a session has been told of, the latest first. It has one of its own only from
/// when it prepares a step, which is after it has read the documents.
pub async fn projects_seen(
    pool: &PgPool,
    session: &SessionId,
    most: i64,
) -> sqlx::Result<Vec<ProjectId>> {
    let query = sqlx::query_scalar(
        "SELECT id[1] FROM journal, regexp_matches(payload, $2, 'g') AS id WHERE session = $1
         GROUP BY 1 ORDER BY max(position) DESC LIMIT $3",
    );
    let pattern = r#""(?:id|project)":"([^"-]+-[0-9]{4}-[0-9]+)""#;
    let ids: Vec<String> =
        query.bind(session.as_str()).bind(pattern).bind(most).fetch_all(pool).await?;
    Ok(ids.iter().flat_map(|id| id.parse()).collect())
}

/// Every session, including those that a restore cut short.
pub async fn all(pool: &PgPool) -> sqlx::Result<Vec<SessionId>> {
    let ids = sqlx::query_scalar("SELECT id FROM sessions").fetch(pool);
    ids.map_ok(|Text(id)| id).try_collect().await
}

/// The component that each of these sessions began on.
pub async fn components(
    pool: &PgPool,
    sessions: &[&str],
) -> sqlx::Result<BTreeMap<SessionId, Digest>> {
    let query = sqlx::query_as(
        "SELECT session, entry::json ->> 'previous' FROM journal WHERE session = ANY ($1) AND position = 0",
    );
    query.bind(sessions).fetch(pool).map_ok(|(Text(id), Text(hash))| (id, hash)).try_collect().await
}

/// Those of these sessions that are closed, and whose last step the database still has.
pub async fn complete(pool: &PgPool, sessions: &[&str]) -> sqlx::Result<Vec<SessionId>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM sessions WHERE id = ANY ($1)
           AND head = (SELECT hash FROM journal WHERE session = id ORDER BY position DESC LIMIT 1)",
    );
    query.bind(sessions).fetch(pool).map_ok(|Text(id)| id).try_collect().await
}

/// A session's project, the hash of its file in the store, and whether its journal is retired.
pub type Whereabouts = (Option<ProjectId>, Option<Digest>, bool);

/// The sessions of one project or of all, but for those that a restore cut short.
pub async fn whereabouts<T>(
    pool: &PgPool,
    project: Option<&ProjectId>,
    describe: impl Fn(Whereabouts) -> T,
) -> sqlx::Result<BTreeMap<SessionId, T>> {
    type Row = (Text<SessionId>, Option<Text<ProjectId>>, Option<Text<Digest>>, bool);
    let query = sqlx::query_as(
        "SELECT id, project, archive, deliveries IS NOT NULL FROM sessions
         WHERE ($1::text IS NULL OR project = $1) AND (state <> 'archived' OR head IS NOT NULL)",
    );
    let entry = |(Text(id), project, file, is_retired): Row| {
        (id, describe((project.map(|it| it.0), file.map(|it| it.0), is_retired)))
    };
    query.bind(project.map(ProjectId::as_str)).fetch(pool).map_ok(entry).try_collect().await
}

/// How many sessions have a call open.
pub async fn working(pool: &PgPool) -> sqlx::Result<i64> {
    sqlx::query_scalar("SELECT count(*) FROM sessions WHERE state = 'working'")
        .fetch_one(pool)
        .await
}

/// How many sessions were halted, by cause.
pub async fn halted(pool: &PgPool) -> sqlx::Result<BTreeMap<String, u32>> {
    let query = sqlx::query_as(
        "SELECT cause, count(*) FROM sessions, LATERAL (
             SELECT entry::json ->> 'end' AS cause FROM journal WHERE session = id
             ORDER BY position DESC LIMIT 1) AS last
         WHERE cause NOT IN ('finished', 'superseded') GROUP BY cause",
    );
    query.fetch(pool).map_ok(|(cause, count): (_, i64)| (cause, count as u32)).try_collect().await
}
