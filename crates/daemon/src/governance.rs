//! The committee's transactions in the index, for commands that have the database and no daemon.

use govexe_cardano::Transaction;
use govexe_core::Timestamp;
use sqlx::{PgPool, types::Json};

/// The genesis and each change to the registry or the book, in the chain's order.
pub(crate) async fn changes(pool: &PgPool) -> anyhow::Result<Vec<(Timestamp, Transaction)>> {
    let rows: Vec<(Json<Timestamp>, Vec<u8>)> = sqlx::query_as(
        "SELECT to_jsonb(time), cbor
         FROM (SELECT DISTINCT tx FROM outputs WHERE kind = 'governance') AS change,
              LATERAL (SELECT * FROM transactions WHERE tx = change.tx OFFSET 0) AS entered
         ORDER BY ordinal",
    )
    .fetch_all(pool)
    .await?;
    rows.into_iter().map(|(Json(time), cbor)| Ok((time, Transaction::from_bytes(cbor)?))).collect()
}
