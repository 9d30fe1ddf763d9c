//! Gathering a history from a provider, keeping only bytes that hash to the id asked for.

use std::collections::{BTreeMap, BTreeSet};

use futures::{StreamExt, TryStreamExt, stream};
use govexe_core::{Action, ProjectId, TxHash, rules::HANDOVER};
use govexe_ledger::{
    Deployment, Network, Transaction,
    provider::{Provider, ProviderError, Sighting},
    token,
};

use crate::{CheckpointError, Finding, History, Scope, history::Entry};

/// How many requests are offered to the provider at once. It applies its own, lower limit.
pub(crate) const IN_FLIGHT: usize = 32;

pub(crate) const DENIED: &str = "the provider denies this token, which this transaction holds";

/// The bytes of the transactions that need not be asked for.
pub(crate) type Held = BTreeMap<TxHash, Vec<u8>>;

#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error(transparent)]
    Provider(#[from] ProviderError),
    #[error(
        "the provider knows nothing of this deployment. Check that it serves {0}, and is in sync"
    )]
    UnknownDeployment(Network),
    #[error("this deployment has no project {0}")]
    UnknownProject(ProjectId),
    #[error("the provider knows no transaction {0}. A new one takes a minute or so to appear")]
    UnknownTransaction(TxHash),
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
}

impl History {
    pub async fn fetch(
        provider: &impl Provider,
        deployment: Deployment,
        scope: Scope,
    ) -> Result<Self, FetchError> {
        Self::fetch_besides(provider, deployment, scope, &Held::new()).await
    }

    pub(crate) async fn fetch_besides(
        provider: &impl Provider,
        deployment: Deployment,
        scope: Scope,
        held: &Held,
    ) -> Result<Self, FetchError> {
        let history = Gatherer::new(provider, &deployment, held).gather(scope).await?;
        let is_there =
            |id: &ProjectId| history.entries.iter().flat_map(Entry::projects).any(|it| it == *id);
        match &history.scope {
            // A forged deployment file is reported as a fault, so this is no error.
            _ if !history.faults.is_empty() || deployment.check().is_err() => Ok(history),
            _ if history.entries.is_empty() => {
                Err(FetchError::UnknownDeployment(deployment.network))
            }
            Scope::Project(id) if !is_there(id) => Err(FetchError::UnknownProject(id.clone())),
            _ => Ok(history),
        }
    }

    /// Some of a whole deployment's transactions.
    pub(crate) async fn fetch_listed(
        provider: &impl Provider,
        deployment: &Deployment,
        listed: impl IntoIterator<Item = Sighting>,
        held: &Held,
    ) -> Result<Self, ProviderError> {
        let mut gatherer = Gatherer::new(provider, deployment, held);
        let wanted = listed.into_iter().filter(|it| gatherer.asked.insert(it.tx_hash)).collect();
        gatherer.read(wanted).await?;
        Ok(gatherer.into_history(Scope::Deployment))
    }

    /// The history that a transaction is part of. It is a fault if it is part of none.
    pub async fn fetch_around(
        provider: &impl Provider,
        deployment: Deployment,
        tx: TxHash,
    ) -> Result<Self, FetchError> {
        let bytes = provider.transaction(tx).await?.ok_or(FetchError::UnknownTransaction(tx))?;
        let entry =
            authentic(tx, bytes).map(|transaction| Entry::new(&deployment, transaction, None));
        let project = entry.as_ref().ok().and_then(|entry| entry.projects().next());
        let scope = project.map_or(Scope::Governance, Scope::Project);
        let mut history = Self::fetch(provider, deployment, scope).await?;
        if history.entries.iter().all(|entry| entry.id() != tx) {
            let foreign =
                || Finding::new("the transaction", tx, "it is no part of this deployment");
            history.faults.push(entry.err().unwrap_or_else(foreign));
        }
        Ok(history)
    }

    /// Compares a history that came from elsewhere with the chain's.
    pub async fn confirm(&mut self, provider: &impl Provider) -> Result<(), ProviderError> {
        // Bytes that hash to a listed id need not be fetched again. The last are, since no later
        // transaction shows that their scripts passed.
        let held = self.entries.iter().rev().skip(1);
        let held = held.map(|it| (it.id(), it.transaction.bytes().to_vec())).collect();
        let gatherer = Gatherer::new(provider, &self.deployment, &held);
        let chain = gatherer.gather(self.scope.clone()).await?;
        self.faults.extend(chain.faults);
        let sightings: BTreeMap<_, _> =
            chain.entries.iter().map(|it| (it.id(), it.sighting)).collect();
        for entry in &mut self.entries {
            entry.sighting = sightings.get(&entry.id()).copied().flatten();
            if entry.sighting.is_none() {
                self.faults.push(Finding::new("the pack", entry.id(), "this is not on the chain"));
            }
        }
        let held: BTreeSet<_> = self.entries.iter().map(Entry::id).collect();
        let cited: BTreeSet<_> = self.entries.iter().filter_map(Entry::continues).collect();
        for entry in chain.entries.into_iter().filter(|entry| !held.contains(&entry.id())) {
            let project = entry.projects().next();
            if let Some(project) = project {
                let problem = match entry.continues() {
                    Some(handover) if cited.contains(&handover) => {
                        "it continues the same handover as a project in the pack"
                    }
                    _ => {
                        "this step is on the chain and not in the pack: it came later, or was dropped"
                    }
                };
                self.faults.push(Finding::new(project, entry.id(), problem));
            } else {
                self.entries.push(entry);
            }
        }
        (self.is_confirmed, self.searched, self.disowned) = (true, chain.searched, chain.disowned);
        Ok(())
    }
}

struct Gatherer<'a, P> {
    provider: &'a P,
    deployment: &'a Deployment,
    held: &'a Held,
    asked: BTreeSet<TxHash>,
    entries: BTreeMap<TxHash, Entry>,
    searched: BTreeSet<TxHash>,
    disowned: BTreeSet<TxHash>,
    faults: Vec<Finding>,
}

/// A token's name, and the deployment that minted it.
pub(crate) type Token<'a> = (String, &'a Deployment);

impl<'a, P: Provider> Gatherer<'a, P> {
    fn new(provider: &'a P, deployment: &'a Deployment, held: &'a Held) -> Self {
        let (asked, entries, searched, disowned, faults) = Default::default();
        Self { provider, deployment, held, asked, entries, searched, disowned, faults }
    }

    /// Projects are read before the governance that they refer to. So a block that arrives
    /// meanwhile cannot leave a step whose registry or book is missing.
    async fn gather(mut self, scope: Scope) -> Result<History, ProviderError> {
        let deployment = self.deployment;
        let in_each = |name: &str| deployment.generations().map(|it| (name.into(), it)).collect();
        let mut projects = match &scope {
            Scope::Project(id) => vec![id.clone()],
            Scope::Governance => vec![],
            Scope::Deployment => {
                self.follow(in_each(token::COUNTER)).await?;
                self.entries.values().flat_map(Entry::projects).collect()
            }
        };
        let mut handovers = BTreeSet::new();
        while !projects.is_empty() {
            let tokens = projects.drain(..).map(|id| (id.to_string(), deployment.of_project(&id)));
            self.follow(tokens.collect()).await?;
            let cited = self.entries.values().filter_map(Entry::continues);
            for handover in Vec::from_iter(cited.filter(|tx| handovers.insert(*tx))) {
                if !self.asked.contains(&handover) {
                    projects.extend(self.handed_over_by(handover).await?);
                }
                if scope != Scope::Deployment {
                    projects.extend(self.rivals_for(handover).await?);
                }
            }
        }
        self.follow(in_each(token::BOOK)).await?;
        self.follow(in_each(token::REGISTRY)).await?;
        Ok(self.into_history(scope))
    }

    fn into_history(self, scope: Scope) -> History {
        let Self { deployment, entries, searched, disowned, faults, .. } = self;
        let mut entries: Vec<_> = entries.into_values().collect();
        entries.sort_by_key(|entry| entry.sighting);
        let empty = History::empty(deployment.clone(), scope);
        History { entries, is_confirmed: true, searched, disowned, faults, ..empty }
    }

    async fn follow(&mut self, tokens: Vec<Token<'a>>) -> Result<(), ProviderError> {
        let (provider, deployment) = (self.provider, self.deployment);
        let lists = Vec::from_iter(tokens.iter().map(|token| list(provider, deployment, token)));
        let lists: Vec<_> = stream::iter(lists).buffered(IN_FLIGHT).try_collect().await?;
        let (mut wanted, mut denied) = (Vec::new(), BTreeSet::new());
        for ((name, _), (moves, fault)) in tokens.iter().zip(lists) {
            self.faults.extend(fault);
            denied.extend(moves.is_empty().then_some(name.as_str()));
            wanted.extend(moves.into_iter().filter(|sighting| self.asked.insert(sighting.tx_hash)));
        }
        // A provider that denies a token could pass a project off as a blank that was never used.
        for known in self.entries.values() {
            for name in known.tokens().filter(|name| denied.remove(name)) {
                self.faults.push(Finding::new(name, known.id(), DENIED));
            }
        }
        self.read(wanted).await
    }

    async fn read(&mut self, wanted: Vec<Sighting>) -> Result<(), ProviderError> {
        let (provider, deployment, held) = (self.provider, self.deployment, self.held);
        let mut answers = stream::iter(wanted)
            .map(|sighting| async move {
                match held.get(&sighting.tx_hash) {
                    Some(known) => (sighting, Ok(Some(known.clone()))),
                    None => (sighting, provider.transaction(sighting.tx_hash).await),
                }
            })
            .buffered(IN_FLIGHT);
        while let Some((sighting, bytes)) = answers.next().await {
            let id = sighting.tx_hash;
            let unsent = || Finding::new("the provider", id, "it lists this, but does not give it");
            match bytes?.ok_or_else(unsent).and_then(|bytes| authentic(id, bytes)) {
                Ok(tx) if tx.is_valid() => {
                    let entry = Entry::new(deployment, tx, Some(sighting));
                    if entry.outputs.is_empty() && deployment.succession.is_some() {
                        self.disowned.insert(id);
                    } else {
                        self.entries.insert(id, entry);
                    }
                }
                // Its scripts failed, so it moved nothing.
                Ok(_) => {}
                Err(fault) => self.faults.push(fault),
            }
        }
        Ok(())
    }

    /// The project that a cited transaction closes, unless it is another deployment's.
    async fn handed_over_by(
        &mut self,
        handover: TxHash,
    ) -> Result<Option<ProjectId>, ProviderError> {
        let wrong = |problem| Finding::new("a cited handover", handover, problem);
        let bytes = self.provider.transaction(handover).await?;
        match bytes
            .ok_or_else(|| wrong("it is not on the chain"))
            .and_then(|it| authentic(handover, it))
        {
            Ok(tx) if is_handover(&tx) => {
                let entry = Entry::new(self.deployment, tx, None);
                return Ok(entry.projects().next());
            }
            Ok(_) => self.faults.push(wrong("it is not a handover")),
            Err(fault) => self.faults.push(fault),
        }
        Ok(None)
    }

    /// The other projects whose notes cite a handover. Anyone can write such a note, so only a
    /// transaction that moves a project's token counts.
    async fn rivals_for(&mut self, handover: TxHash) -> Result<Vec<ProjectId>, ProviderError> {
        let mut rivals = Vec::new();
        let Some(citing) = self.provider.citing(handover).await? else { return Ok(rivals) };
        for id in citing.into_iter().filter(|id| !self.asked.contains(id)) {
            let Some(Ok(tx)) = self.provider.transaction(id).await?.map(|it| authentic(id, it))
            else {
                return Ok(rivals);
            };
            rivals.extend(Entry::new(self.deployment, tx, None).projects());
        }
        self.searched.insert(handover);
        Ok(rivals)
    }
}

/// A token's moves. Its unspent output must come from one of them, or the list is cut short.
pub(crate) async fn list(
    provider: &impl Provider,
    newest: &Deployment,
    (name, deployment): &Token<'_>,
) -> Result<(Vec<Sighting>, Option<Finding>), ProviderError> {
    let (asset, scripts) = (deployment.asset(name), &deployment.scripts);
    let guard = match name.as_str() {
        // Where a replaced deployment's governance ends is in its successor's file. Since then,
        // a bug may have let its tokens go anywhere.
        token::COUNTER | token::BOOK | token::REGISTRY if deployment.seed != newest.seed => {
            return Ok((provider.moves(&asset, 0).await?, None));
        }
        token::COUNTER => &scripts.counter,
        token::BOOK => &scripts.book,
        token::REGISTRY => &scripts.registry,
        _ => &scripts.project,
    };
    let holder = provider.holder(&deployment.address(guard), &asset).await?;
    let moves = provider.moves(&asset, 0).await?;
    let fault = match holder {
        Some(at) => left_out(name, at.tx, &moves),
        None if !moves.is_empty() => Some(Finding::new(
            name,
            None,
            "the provider finds no such token at its validator's address",
        )),
        None => None,
    };
    Ok((moves, fault))
}

pub(crate) fn left_out(token: &str, latest: TxHash, moves: &[Sighting]) -> Option<Finding> {
    let problem = "the provider leaves this, the latest, out of the history";
    moves.iter().all(|it| it.tx_hash != latest).then(|| Finding::new(token, latest, problem))
}

pub(crate) fn authentic(id: TxHash, bytes: Vec<u8>) -> Result<Transaction, Finding> {
    let transaction = Transaction::from_bytes(bytes).ok().filter(|tx| tx.id() == id);
    transaction.ok_or_else(|| Finding::new("the provider", id, "it gives other bytes for this id"))
}

fn is_handover(tx: &Transaction) -> bool {
    let says_so = tx
        .note()
        .is_some_and(|note| (note.action, note.kind.as_str()) == (Action::Close, HANDOVER));
    tx.is_valid() && says_so
}
