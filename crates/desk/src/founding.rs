//! Putting a new deployment on chain.

use std::time::Duration;

use govexe_cardano::{
    Address, Deployed, Deployment, Network, SigningKey, Transaction, Utxo,
    node::{Node, NodeError},
};
use govexe_core::rules::Registry;
use serde::{Deserialize, Serialize};

use crate::{Ada, DeskError, PATIENCE, Result, change, wallet::MAX_INPUTS};

/// A deployment and its signed transactions. Whoever keeps this before sending it can go on after
/// a crash, instead of paying for a second one.
#[derive(Serialize, Deserialize)]
pub struct Founding {
    pub deployment: Deployment,
    transactions: Vec<Transaction>,
}

/// The new book has no rules: the committee publishes them through [`crate::Desk::propose`].
pub async fn deploy(
    node: &Node,
    network: Network,
    operator: &SigningKey,
    prefix: &str,
    registry: &Registry,
) -> Result<Deployment> {
    let founding = Founding::prepare(node, network, operator, prefix, registry).await?;
    founding.send(node).await?;
    Ok(founding.deployment)
}

impl Founding {
    /// Covers the deployment, the first rules, the collateral and a few projects.
    pub const FUNDS: Ada = Ada::whole(250);

    pub async fn prepare(
        node: &Node,
        network: Network,
        operator: &SigningKey,
        prefix: &str,
        registry: &Registry,
    ) -> Result<Self> {
        change::check(registry, operator.hash())?;
        let address = Address::of_key(network, operator.hash());
        let mut funds = node.utxos_at(&address).await?;
        funds.retain(Utxo::is_plain);
        funds.sort_by_key(|coin| std::cmp::Reverse(coin.lovelace()));
        funds.truncate(MAX_INPUTS);
        let missing = Self::FUNDS.0.saturating_sub(Ada::total(&funds).0);
        if missing > 0 {
            return Err(DeskError::LowFunds { missing: Ada(missing), address });
        }

        let (params, key) = (node.params().await?, operator.hash());
        let Deployed { deployment, transactions } =
            govexe_cardano::deploy(network, &params, prefix, registry, key, &funds, &funds[0])?;
        let sign = |tx: &Transaction| tx.signed(&[operator.witness(tx.id())]);
        let transactions = transactions.iter().map(sign).collect::<Result<_, _>>()?;
        let start = Some(node.tip().await?);
        Ok(Self { deployment: Deployment { start, ..deployment }, transactions })
    }

    /// Returns once the scripts are on chain. It can be called again.
    pub async fn send(&self, node: &Node) -> Result<()> {
        let scripts = [self.deployment.scripts.project.utxo.at()];
        let (deadline, mut pause) =
            (tokio::time::Instant::now() + PATIENCE, Duration::from_millis(5));
        let mut refusal: Option<NodeError> = None;
        for transaction in &self.transactions {
            // A node also refuses what it already has, so only the wait can tell.
            match node.submit(transaction).await {
                Err(error @ NodeError::Refused(_)) => refusal = refusal.or(Some(error)),
                sent => sent?,
            }
        }
        while node.utxos(&scripts).await?.is_empty() {
            if tokio::time::Instant::now() > deadline {
                return Err(refusal.map_or(DeskError::NotLanded, DeskError::Node));
            }
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(Duration::from_secs(3));
        }
        Ok(())
    }
}
