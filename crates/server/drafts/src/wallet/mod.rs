//! The operator's wallet: which coins are free, and spending them within the hourly limit.

mod handover;
mod statement;

use std::collections::{BTreeMap, BTreeSet};
use {
    govexe_core::TxHash,
    serde::{Deserialize, Serialize},
};

use govexe_builder::pay;
use govexe_core::{ProjectId, SessionId};
use govexe_ledger::{OutRef, Params, Transaction, Utxo};
use govexe_node::NodeError;
use sqlx::{
    PgConnection, Postgres,
    types::{Json, Text},
};
use tokio::sync::MutexGuard;

pub use statement::{Alert, Pending, Reserves, Statement, WaitingBatch};

use crate::{
    Ada, DraftError, Drafts, Result, dependencies::Dependencies, dependencies::fingerprint,
};

/// Covers a fee and the smallest change that an output may hold.
pub(crate) const MARGIN: Ada = Ada::whole(3);
/// The most coins that one transaction spends, well within the limit on its size.
const MAX_INPUTS: usize = 100;
/// The wallet tries to keep at most this many coins, since it is read whole for each new project.
/// Each project that ends returns a small coin, so a mint merges some of the smallest.
const TIDY: usize = 8;

pub(crate) type Guard<'a> = MutexGuard<'a, ()>;

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Purpose<'a> {
    Mint(&'a ProjectId),
    Payment,
    Governance,
}

/// What the wallet remembers of the proposal before the committee. The operator's key signs no other
/// change of governance.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PendingChange {
    pub transaction: Transaction,
    pub coin: Utxo,
    /// Release 1 stored this field under the other name.
    #[serde(alias = "footing")]
    pub dependencies: Dependencies,
    pub book: TxHash,
}

/// The wallet, locked for one database transaction. What it signs is sent only when [`Self::close`]
/// has committed.
pub(crate) struct OpenWallet<'a> {
    drafts: &'a Drafts,
    params: &'a Params,
    db: sqlx::Transaction<'static, Postgres>,
    pub collateral: Option<Utxo>,
    pub pending_change: Option<PendingChange>,
    /// Every coin that the wallet will own once its pending transactions land.
    coins: BTreeMap<OutRef, Utxo>,
    /// The collateral, and the coins that wait with a draft or a proposal.
    held: BTreeSet<OutRef>,
    /// Whether some change of an unsettled transaction is not on chain. After a rollback it returns.
    /// If something else spent it, this lasts until that transaction is final or is given up.
    pub awaits_change: bool,
    spent_this_hour: Ada,
    /// The batch that is being served, and what it may still spend outside the hourly limit.
    batch: Option<(SessionId, Ada)>,
    outgoing: Vec<Transaction>,
}

/// The row of `in_flight.sql`.
type InFlight = (Vec<Vec<u8>>, Vec<Vec<u8>>, Vec<String>, Json<Vec<Utxo>>, i64);

impl Drafts {
    pub(crate) async fn open_wallet<'a>(
        &'a self,
        _: &'a Guard<'_>,
        params: &'a Params,
    ) -> Result<OpenWallet<'a>> {
        let mut db = self.pool().begin().await?;
        let (collateral, pending_change): (Option<Json<Utxo>>, Option<Json<PendingChange>>) =
            sqlx::query_as("SELECT collateral, proposal FROM wallet FOR UPDATE")
                .fetch_one(&mut *db)
                .await?;
        let (collateral, pending_change) =
            (collateral.map(|it| it.0), pending_change.map(|it| it.0));

        // The database is read before the node, so that a transaction which settles in between is
        // seen in at least one of them.
        let (pending, landed, spent, top_ups, cost): InFlight =
            sqlx::query_as(include_str!("in_flight.sql")).fetch_one(&mut *db).await?;
        let (address, spent) = (self.address(), BTreeSet::from_iter(spent));
        let unspent = self.node().utxos_at(&address).await?;
        let mut coins = BTreeMap::from_iter(unspent.into_iter().map(|coin| (coin.at(), coin)));
        let is_spent = |at: &OutRef| spent.contains(&at.to_string());
        let mut past: Vec<_> =
            landed.into_iter().map(Transaction::from_bytes).collect::<Result<_, _>>()?;
        for cbor in pending {
            // One whose coins are gone has just landed or never will, as when `redeploy` has spent
            // them. Either way the node alone knows what is left of its outputs.
            let tx = Transaction::from_bytes(cbor)?;
            if tx.inputs().iter().all(|at| coins.contains_key(at) || !is_spent(at)) {
                coins.extend(tx.outputs().iter().map(|coin| (coin.at(), coin.clone())));
            } else {
                past.push(tx);
            }
        }
        let is_left = |coin: &Utxo| *coin.address() == address && !is_spent(&coin.at());
        coins.retain(|_, coin| is_left(coin));
        let is_gone = |coin: &Utxo| is_left(coin) && !coins.contains_key(&coin.at());
        let awaits_change = past.iter().flat_map(Transaction::outputs).any(is_gone);

        let held =
            top_ups.iter().chain(&collateral).chain(pending_change.as_ref().map(|it| &it.coin));
        Ok(OpenWallet {
            drafts: self,
            params,
            db,
            held: held.map(Utxo::at).collect(),
            collateral,
            pending_change,
            coins,
            awaits_change,
            spent_this_hour: Ada(cost as u64),
            batch: None,
            outgoing: Vec::new(),
        })
    }

    /// Makes a first attempt to send transactions, in order. From the first that the node does not
    /// take, they are left to the background work.
    pub(crate) async fn send(&self, transactions: &[Transaction]) {
        for (sent, transaction) in transactions.iter().enumerate() {
            let Err(error) = self.offer(transaction).await else { continue };
            let left = Vec::from_iter(transactions[sent..].iter().map(|it| it.id().to_string()));
            let note = sqlx::query("UPDATE submissions SET trouble = $2 WHERE tx = ANY ($1)");
            // If this note cannot be written they are still sent again, only later.
            let _ = note.bind(left).bind(error.to_string()).execute(self.pool()).await;
            if !matches!(error, NodeError::Full(_)) {
                self.0.chores.notify_one();
            }
            return;
        }
    }

    /// Submits a transaction, unless the node has already said since the last block that it is full.
    pub(crate) async fn offer(&self, transaction: &Transaction) -> Result<(), NodeError> {
        if let Some(refusal) = self.fullness() {
            return Err(refusal);
        }
        let tip = self.0.index.tip();
        let outcome = self.node().submit(transaction).await;
        if let Err(refusal @ NodeError::Full(_)) = &outcome {
            self.0.full_at.send_replace(Some((tip, refusal.clone())));
        }
        outcome
    }

    pub(crate) fn fullness(&self) -> Option<NodeError> {
        let full = self.0.full_at.borrow().clone();
        full.filter(|(tip, _)| *tip == self.0.index.tip()).map(|(_, refusal)| refusal)
    }
}

impl OpenWallet<'_> {
    pub fn db(&mut self) -> &mut PgConnection {
        &mut self.db
    }

    pub fn spendable(&self) -> Vec<Utxo> {
        largest(self.free())
    }

    /// Free coins that cover `amount` and a fee, with small change to be merged.
    pub fn funds(&self, amount: Ada) -> Result<Vec<Utxo>> {
        let mut funds = self.cover(amount)?;
        let mut rest = Vec::from_iter(self.free().filter(|coin| !funds.contains(coin)));
        rest.sort_by_key(|coin| coin.lovelace());
        let surplus = rest.len().saturating_sub(TIDY).min(TIDY).min(MAX_INPUTS - funds.len());
        funds.extend(rest.into_iter().take(surplus).cloned());
        Ok(funds)
    }

    /// The fewest coins that cover `amount` and a fee. A signed draft may come to depend on the
    /// result, so it takes no extra coins that a rollback could remove.
    fn cover(&self, amount: Ada) -> Result<Vec<Utxo>> {
        let (mut missing, mut funds) = (amount.0 + MARGIN.0, Vec::new());
        for coin in self.spendable() {
            missing = missing.saturating_sub(coin.lovelace());
            funds.push(coin);
            if missing == 0 {
                return Ok(funds);
            }
        }
        Err(self.short_by(missing))
    }

    pub fn short_by(&self, lovelace: u64) -> DraftError {
        if self.awaits_change {
            return DraftError::NotLanded;
        }
        DraftError::LowFunds { missing: Ada(lovelace), address: self.drafts.address() }
    }

    pub fn free_ada(&self) -> Ada {
        Ada::total(self.free())
    }

    /// From now on a batch's allowance pays, as far as it goes.
    pub async fn charge_to(&mut self, batch: Option<&SessionId>) -> Result<()> {
        let Some(batch) = batch else { return Ok(()) };
        let read =
            sqlx::query_scalar("SELECT coalesce(allowance, 0) FROM batches WHERE session = $1");
        let allowance: i64 = read.bind(batch.as_str()).fetch_one(self.db()).await?;
        self.batch = Some((batch.clone(), Ada(allowance as u64)));
        Ok(())
    }

    /// Whether the batch's allowance or the hourly limit has room for a cost.
    pub fn has_room(&self, cost: Ada) -> bool {
        let limit = Ada::whole(self.drafts.0.settings.hourly_limit_ada);
        self.batch.as_ref().is_some_and(|(_, allowance)| cost <= *allowance)
            || self.spent_this_hour.0 + cost.0 <= limit.0
    }

    pub fn within_limit(&self, cost: Ada) -> Result<()> {
        let limit = Ada::whole(self.drafts.0.settings.hourly_limit_ada);
        if self.has_room(cost) { Ok(()) } else { Err(DraftError::SpendingLimit { limit }) }
    }

    /// Makes a coin of exactly `amount`. `cost` is the part that will leave the wallet, and counts
    /// against the hourly limit. The caller records what the coin is held for.
    pub async fn set_aside(&mut self, amount: Ada, cost: Ada) -> Result<Utxo> {
        let (network, address) = (self.drafts.0.index.deployment().network, self.drafts.address());
        let payments = [(address.clone(), amount.0)];
        let payment = pay(network, self.params, &self.cover(amount)?, &payments, &address)?;
        if cost.0 > 0 {
            self.within_limit(Ada(cost.0 + payment.fee()))?;
        }
        self.sign(&payment, Purpose::Payment, Ada(cost.0 + payment.fee())).await?;
        let coin = payment.outputs()[0].clone();
        self.held.insert(coin.at());
        Ok(coin)
    }

    pub async fn keep_as_collateral(&mut self, coin: &Utxo) -> Result<()> {
        sqlx::query("UPDATE wallet SET collateral = $1")
            .bind(Json(coin))
            .execute(self.db())
            .await?;
        Ok(())
    }

    /// Replaces the change that is before the committee, and frees the coin that was held for the
    /// earlier one.
    pub async fn set_pending_change(&mut self, proposal: Option<&PendingChange>) -> Result<()> {
        if let Some(earlier) = std::mem::replace(&mut self.pending_change, proposal.cloned()) {
            self.held.remove(&earlier.coin.at());
        }
        let update = sqlx::query("UPDATE wallet SET proposal = $1").bind(proposal.map(Json));
        update.execute(self.db()).await?;
        Ok(())
    }

    /// Signs a transaction of the wallet's own, and writes it down.
    pub async fn sign(&mut self, tx: &Transaction, purpose: Purpose<'_>, cost: Ada) -> Result<()> {
        let signed = tx.signed(&[self.drafts.0.operator.witness(tx.id())])?;
        let cost = match &mut self.batch {
            Some((_, allowance)) if cost <= *allowance => {
                allowance.0 -= cost.0;
                Ada(0)
            }
            _ => cost,
        };
        let coins = tx.inputs().iter().filter(|at| self.coins.remove(at).is_some());
        let coins: Vec<_> = coins.map(OutRef::to_string).collect();
        let project =
            if let Purpose::Mint(project) = purpose { Some(project.as_str()) } else { None };
        sqlx::query(
            // The row may exist already: after a fork that the index has not seen yet, the same
            // coins make the same transaction.
            "INSERT INTO submissions (tx, purpose, project, cbor, coins, cost, parameters)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (tx) DO UPDATE SET progress = 'submitted', waiting_since = now()",
        )
        .bind(Text(tx.id()))
        .bind(<&str>::from(purpose))
        .bind(project)
        .bind(signed.bytes())
        .bind(coins)
        .bind(cost.0 as i64)
        .bind(Text(fingerprint(self.params)))
        .execute(self.db())
        .await?;

        let address = self.drafts.address();
        let change = tx.outputs().iter().filter(|coin| *coin.address() == address);
        self.coins.extend(change.map(|coin| (coin.at(), coin.clone())));
        self.spent_this_hour.0 += cost.0;
        self.outgoing.push(signed);
        Ok(())
    }

    /// Commits, and then sends what was signed, in order.
    pub async fn close(mut self) -> Result<()> {
        if let Some((batch, allowance)) = self.batch.take() {
            let spend = sqlx::query(
                "UPDATE batches
                 SET allowance = CASE WHEN allowance IS NOT NULL THEN $2::bigint END,
                     awaits_operator = awaits_operator AND EXISTS (
                         SELECT FROM batch_members WHERE batch = $1 AND NOT is_started)
                 WHERE session = $1",
            );
            spend.bind(batch.as_str()).bind(allowance.0 as i64).execute(self.db()).await?;
        }
        self.db.commit().await?;
        self.drafts.send(&self.outgoing).await;
        Ok(())
    }

    fn free(&self) -> impl Iterator<Item = &Utxo> {
        self.coins.values().filter(|coin| coin.is_plain() && !self.held.contains(&coin.at()))
    }
}

/// The coins from largest to smallest, but no more than one transaction can spend.
pub(crate) fn largest<'a>(coins: impl Iterator<Item = &'a Utxo>) -> Vec<Utxo> {
    let mut coins = Vec::from_iter(coins);
    coins.sort_by_key(|coin| std::cmp::Reverse(coin.lovelace()));
    coins.into_iter().take(MAX_INPUTS).cloned().collect()
}
