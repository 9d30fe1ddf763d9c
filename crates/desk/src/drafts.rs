//! Drafts as the database holds them, and the questions that are asked of them.

use govexe_cardano::{Transaction, Utxo, Witness};
use govexe_core::{
    KeyHash, ProjectId, SessionId, TxHash,
    draft::{Draft, Notice, StaleCause},
};
use serde_json::json;
use sqlx::{
    FromRow, Row,
    postgres::PgRow,
    types::{Json, Text},
};

use crate::{Desk, DeskError, Result, terms::Footing};

/// A draft, and what only the desk needs to know of it.
#[derive(Clone)]
pub(crate) struct Sheet {
    pub draft: Draft,
    pub cbor: Vec<u8>,
    pub witnesses: Vec<Witness>,
    pub footing: Footing,
    pub top_up: Option<Utxo>,
    pub ending: Option<Notice>,
}

macro_rules! sheets {
    ($condition:literal) => {
        sqlx::query_as::<_, Sheet>(concat!(
            "SELECT session, progress, ending, transition, places, tx, cbor, fee, witnesses,
                    to_jsonb(expires) AS expires, footing, top_up
             FROM drafts WHERE ",
            $condition
        ))
    };
}

impl Desk {
    /// A session's latest draft, however far it has got.
    pub async fn draft(&self, session: &SessionId) -> Result<Option<Draft>> {
        Ok(self.sheet(session).await?.map(|sheet| sheet.draft))
    }

    /// The draft that is out for signature on a project.
    pub async fn open_draft(&self, project: &ProjectId) -> Result<Option<Draft>> {
        Ok(self.open_sheet(project).await?.map(|sheet| sheet.draft))
    }

    /// The same, with the transaction that its signers sign.
    pub async fn unsigned(&self, project: &ProjectId) -> Result<Option<(Draft, Transaction)>> {
        let Some(Sheet { draft, cbor, .. }) = self.open_sheet(project).await? else {
            return Ok(None);
        };
        Ok(Some((draft, Transaction::from_bytes(cbor)?)))
    }

    /// Soonest to expire first.
    pub async fn open_drafts(&self) -> Result<Vec<Draft>> {
        let query = sheets!("progress = 'open' ORDER BY drafts.expires, project");
        Ok(query.fetch_all(self.pool()).await?.into_iter().map(|sheet| sheet.draft).collect())
    }

    /// The open drafts that name a key and lack its signature.
    pub async fn drafts_awaiting(&self, key: KeyHash) -> Result<Vec<Draft>> {
        let query = sheets!("progress = 'open' AND places @> $1 ORDER BY drafts.expires, project");
        let naming = query.bind(json!([{ "key": key }])).fetch_all(self.pool()).await?;
        let drafts = naming.into_iter().map(|sheet| sheet.draft);
        Ok(drafts.filter(|draft| !draft.signed.contains(&key)).collect())
    }

    pub(crate) async fn sheet(&self, session: &SessionId) -> Result<Option<Sheet>> {
        Ok(sheets!("session = $1").bind(session.as_str()).fetch_optional(self.pool()).await?)
    }

    pub(crate) async fn open_sheet(&self, project: &ProjectId) -> Result<Option<Sheet>> {
        let query = sheets!("project = $1 AND progress = 'open'").bind(project.as_str());
        Ok(query.fetch_optional(self.pool()).await?)
    }

    /// Replaces an open draft and tells its session, unless it has changed since `old` was read.
    pub(crate) async fn revise(&self, old: &Sheet, new: &Sheet, notice: &Notice) -> Result<bool> {
        let revised = sqlx::query(
            "WITH revised AS (
                 UPDATE drafts SET places = $4, tx = $5, cbor = $6, fee = $7, witnesses = $8
                 WHERE session = $1 AND progress = 'open' AND tx = $2
                   AND jsonb_array_length(witnesses) = $3
                 RETURNING session)
             INSERT INTO notices (session, notice) SELECT session, $9 FROM revised",
        )
        .bind(old.draft.session.as_str())
        .bind(Text(old.draft.tx))
        .bind(old.witnesses.len() as i32)
        .bind(Json(&new.draft.places))
        .bind(Text(new.draft.tx))
        .bind(&new.cbor)
        .bind(new.draft.fee as i64)
        .bind(Json(&new.witnesses))
        .bind(Json(notice))
        .execute(self.pool())
        .await?;
        self.ring();
        Ok(revised.rows_affected() == 1)
    }

    /// Withdraws those of these transactions that are still open drafts. Their sessions keep
    /// their turns.
    pub(crate) async fn mark_stale(&self, drafts: &[Outdated]) -> Result<()> {
        let notice = |it: &Outdated| Notice::Stale { cause: it.cause };
        let rows: Vec<_> = (drafts.iter())
            .map(|it| json!({ "session": it.session, "tx": it.tx, "notice": notice(it) }))
            .collect();
        sqlx::query(
            "WITH withdrawn AS (
                 UPDATE drafts SET progress = 'withdrawn', ending = stale.notice
                 FROM jsonb_to_recordset($1) AS stale (session text, tx text, notice jsonb)
                 WHERE drafts.session = stale.session AND drafts.tx = stale.tx AND progress = 'open'
                 RETURNING drafts.session, ending)
             INSERT INTO notices (session, notice) SELECT * FROM withdrawn",
        )
        .bind(Json(rows))
        .execute(self.pool())
        .await?;
        self.ring();
        Ok(())
    }
}

pub(crate) struct Outdated {
    pub session: SessionId,
    pub tx: TxHash,
    pub cause: StaleCause,
}

impl Sheet {
    /// What became of a withdrawn draft.
    pub fn fate(self) -> DeskError {
        match self.ending {
            Some(Notice::Refused { by, reason }) => DeskError::Refused { by, reason },
            Some(Notice::Expired) => DeskError::Expired,
            Some(Notice::Stale { cause }) => DeskError::Stale(cause),
            Some(Notice::Overtaken) => DeskError::NotYourTurn,
            _ => DeskError::NoDraft,
        }
    }
}

impl FromRow<'_, PgRow> for Sheet {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let Json::<Vec<Witness>>(witnesses) = row.try_get("witnesses")?;
        let draft = Draft {
            session: row.try_get::<Text<_>, _>("session")?.0,
            transition: row.try_get::<Json<_>, _>("transition")?.0,
            tx: row.try_get::<Text<_>, _>("tx")?.0,
            fee: row.try_get::<i64, _>("fee")? as u64,
            places: row.try_get::<Json<_>, _>("places")?.0,
            signed: witnesses.iter().map(Witness::key).collect(),
            expires: row.try_get::<Json<_>, _>("expires")?.0,
            progress: row.try_get::<Text<_>, _>("progress")?.0,
        };
        Ok(Self {
            draft,
            witnesses,
            cbor: row.try_get("cbor")?,
            footing: row.try_get::<Json<_>, _>("footing")?.0,
            top_up: row.try_get::<Option<Json<_>>, _>("top_up")?.map(|Json(coin)| coin),
            ending: row.try_get::<Option<Json<_>>, _>("ending")?.map(|Json(notice)| notice),
        })
    }
}
