//! A change goes to the committee as a transaction, and comes back with their signatures.

use std::{collections::BTreeSet, slice};

use govexe_builder::{ComposeError, Governing};
use govexe_core::{
    KeyHash, Role, TxHash,
    draft::Draft,
    rules::{Committee, Registry, Rulebook},
};
use govexe_ledger::{Deployment, SigningFile, Transaction, Utxo, Witness, erasure::Anchor};
use serde::{Deserialize, Serialize};
use sqlx::types::Text;

use crate::{
    Ada, Change, ChangeError, DraftError, Drafts, Result,
    wallet::{PendingChange, Purpose},
};

/// The coin that pays for a change of governance holds this much beyond the cost, so that the
/// transaction has a change output.
const SPARE: Ada = Ada::whole(2);

/// A change that waits for the committee's signatures. There is one at a time.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Proposal {
    pub file: SigningFile,
    pub consequences: Consequences,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Consequences {
    /// The open drafts that will be composed again, and whose signers must sign again.
    pub drafts: Vec<Draft>,
    /// The roles that will have too few holders for some step of the newest rules.
    pub short_roles: BTreeSet<Role>,
}

impl Drafts {
    /// Puts a change before the committee, replacing any earlier proposal. All of `signers` must
    /// sign. The list may be empty if the threshold is the whole committee.
    pub async fn propose(&self, change: Change, signers: &[KeyHash]) -> Result<Proposal> {
        self.await_settled_wallet().await?;
        self.catch_up().await?;
        let head = self.0.index.head();
        let (registry, book) = (head.registry()?, head.book()?);
        let (new_registry, new_book) = change.applied(&registry.value, &book.value)?;
        let signers = quorum(&registry.value.committee, signers)?;
        let rulebook = match &change {
            Change::Publish { rulebook, .. } => rulebook.as_ref(),
            _ => None,
        };
        let anchor = match &change {
            Change::Erasure(orders) => Some(Anchor(orders.clone())),
            _ => (book.value.version == 0 && rulebook.is_some()).then(Anchor::default),
        };

        let terms = self.refresh_terms().await?;
        let compose = |funds: &[Utxo]| {
            let (registry, book, anchor) = (&registry.utxo, &book.utxo, anchor.as_ref());
            let from = Governing { registry, book, signers: &signers, funds, anchor };
            match change {
                Change::Registry { .. } => terms.composer().change_registry(&new_registry, from),
                _ => terms.composer().change_book(&new_book, rulebook, from),
            }
        };
        let guard = self.0.wallet.lock().await;
        let mut wallet = self.open_wallet(&guard, &terms.params).await?;
        wallet.set_pending_change(None).await?;
        // A trial gives the cost, so that only that much is held while the committee signs.
        wallet.funds(SPARE)?;
        let funds = wallet.spendable();
        let trial = compose(&funds).map_err(|error| match error {
            ComposeError::FundsTooLow { missing } => wallet.short_by(missing),
            error => error.into(),
        })?;
        let coin = wallet.set_aside(Ada(cost(&funds, &trial).0 + SPARE.0), Ada(0)).await?;
        let transaction = compose(slice::from_ref(&coin))?;
        let (dependencies, book) = (terms.dependencies(&head)?, book.utxo.at().tx);
        wallet
            .set_pending_change(Some(&PendingChange {
                transaction: transaction.clone(),
                coin,
                dependencies,
                book,
            }))
            .await?;
        wallet.close().await?;

        let newest = head.rulebook(new_book.version).ok().map(|held| &*held.value);
        let consequences = Consequences {
            drafts: match change {
                Change::Registry { .. } | Change::Operator(_) => self.open_drafts().await?,
                Change::Publish { .. } | Change::RollCall | Change::Erasure(_) => Vec::new(),
            },
            short_roles: short_roles(&new_registry, rulebook.or(newest)),
        };
        let sources = self.0.index.sources(&transaction).await?;
        let deployment = Deployment::clone(&terms.deployment);
        let file = SigningFile {
            format: Default::default(),
            transaction,
            sources,
            documents: None,
            orders: Vec::new(),
            deployment,
        };
        Ok(Proposal { file, consequences })
    }

    /// The committee must not sign what rests on a coin or on collateral that is about to be lost.
    async fn await_settled_wallet(&self) -> Result<()> {
        let params = self.node().params().await?;
        self.wait_for(|| async {
            let guard = self.0.wallet.lock().await;
            let wallet = self.open_wallet(&guard, &params).await?;
            Ok((!wallet.awaits_change).then_some(()))
        })
        .await
    }

    /// Sends a proposal with the committee's signatures, and returns once the index has it.
    pub async fn enact(&self, tx: TxHash, witnesses: &[Witness]) -> Result<()> {
        self.catch_up().await?;
        if !self.is_sent(tx).await? {
            self.send_proposal(tx, witnesses).await?;
        }
        self.wait_for(|| async {
            match self.0.index.transaction(tx).await? {
                Some(_) => Ok(Some(())),
                None if self.is_sent(tx).await? => Ok(None),
                None => Err(DraftError::Superseded(tx)),
            }
        })
        .await?;
        self.catch_up().await
    }

    async fn send_proposal(&self, tx: TxHash, witnesses: &[Witness]) -> Result<()> {
        let (terms, head) = (self.refresh_terms().await?, self.0.index.head());
        let present = (tx, terms.dependencies(&head)?, head.book()?.utxo.at().tx);
        let guard = self.0.wallet.lock().await;
        let mut wallet = self.open_wallet(&guard, &terms.params).await?;
        let current =
            |it: &PendingChange| (it.transaction.id(), it.dependencies, it.book) == present;
        let PendingChange { transaction, coin, .. } =
            wallet.pending_change.clone().filter(current).ok_or(DraftError::Superseded(tx))?;

        let (asked, signed) = (transaction.required_signers(), witnesses.iter().map(Witness::key));
        let signed: Vec<_> = signed.collect();
        if let Some(&key) = signed.iter().find(|key| !asked.contains(key)) {
            return Err(DraftError::WrongSigner { key });
        }
        let missing: Vec<_> = asked.iter().filter(|key| !signed.contains(key)).copied().collect();
        if !missing.is_empty() {
            return Err(DraftError::Unsigned { missing });
        }
        let cost = cost(&[coin], &transaction);
        wallet.sign(&transaction.signed(witnesses)?, Purpose::Governance, cost).await?;
        wallet.set_pending_change(None).await?;
        wallet.close().await
    }

    async fn is_sent(&self, tx: TxHash) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM submissions WHERE tx = $1)");
        Ok(query.bind(Text(tx)).fetch_one(self.pool()).await?)
    }
}

/// What a transaction costs the wallet: its inputs, less its change output.
fn cost(funds: &[Utxo], transaction: &Transaction) -> Ada {
    Ada(Ada::total(funds).0.saturating_sub(Ada::total(transaction.outputs().last()).0))
}

fn quorum(committee: &Committee, named: &[KeyHash]) -> Result<Vec<KeyHash>, ChangeError> {
    let threshold = usize::from(committee.threshold);
    let signers = match named {
        [] if committee.keys.len() == threshold => committee.keys.clone(),
        named => named.iter().copied().collect(),
    };
    match signers.difference(&committee.keys).next() {
        Some(stranger) => Err(ChangeError::NotAMember(*stranger)),
        None if signers.len() < threshold => Err(ChangeError::TooFewSigners(committee.threshold)),
        None => Ok(signers.into_iter().collect()),
    }
}

fn short_roles(registry: &Registry, rulebook: Option<&Rulebook>) -> BTreeSet<Role> {
    let holders = |role| registry.roles.get(role).map_or(0, BTreeSet::len);
    let quorums = rulebook.into_iter().flat_map(|it| &it.edges).flat_map(|edge| &edge.quorums);
    let short = quorums.filter(|(role, needed)| holders(*role) < usize::from(**needed));
    short.map(|(role, _)| role.clone()).collect()
}
