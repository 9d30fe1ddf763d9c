//! Lists which transactions a whole deployment has, or has had since a checkpoint, and sorts its
//! projects into lines. Only two transactions of each project are read for that.

use std::collections::{BTreeMap, BTreeSet};

use futures::{StreamExt, TryStreamExt, stream};
use govexe_core::{ProjectId, TxHash};
use govexe_ledger::{
    Deployment,
    provider::{Block, Provider, ProviderError, Sighting},
    token,
};

use crate::{
    Checkpoint, CheckpointError, FetchError, Finding, History, Scope,
    checkpoint::Known,
    fetch::{self, DENIED, Held, IN_FLIGHT},
    history::Entry,
};

/// How many transactions are in memory at once, unless one line has more.
pub(crate) const AT_ONCE: usize = 512;

pub(crate) struct Outline {
    /// With all that was found wrong in the lists.
    pub governance: History,
    pub held: Held,
    pub counter: Vec<Sighting>,
    /// The transactions of each project that is to be verified.
    pub projects: BTreeMap<ProjectId, Vec<Sighting>>,
    /// Those of them whose transactions begin at the last that the checkpoint holds.
    pub resumed: BTreeSet<ProjectId>,
    pub lines: Vec<Vec<ProjectId>>,
    /// The block of the latest of those transactions, if a checkpoint is to be kept.
    pub block: Option<Block>,
}

struct Lister<'a, P> {
    provider: &'a P,
    deployment: &'a Deployment,
    earlier: Option<&'a Checkpoint>,
    /// Later blocks are left to the next run, so that a checkpoint is of one moment.
    until: u64,
    held: Held,
    counter: Vec<Sighting>,
    /// The transaction that numbered each new project.
    blanks: BTreeMap<ProjectId, Sighting>,
    projects: BTreeMap<ProjectId, Vec<Sighting>>,
    disowned: BTreeSet<TxHash>,
    faults: Vec<Finding>,
}

/// Projects to be listed, each with its latest transaction if that is known.
type Wanted = BTreeMap<ProjectId, Option<TxHash>>;

impl Outline {
    pub async fn fetch(
        provider: &impl Provider,
        deployment: &Deployment,
        earlier: Option<&Checkpoint>,
        keeps_checkpoint: bool,
    ) -> Result<Self, FetchError> {
        let tip = if keeps_checkpoint { provider.block(None).await? } else { None };
        if keeps_checkpoint && tip.is_none() {
            return Err(FetchError::UnknownDeployment(deployment.network));
        }
        let mut lister = Lister::new(provider, deployment, earlier, tip);
        let mut wanted = Wanted::new();
        if let Some(checkpoint @ Checkpoint { block, .. }) = earlier {
            match provider.block(Some(block.height)).await?.filter(|it| it.height <= lister.until) {
                None => return Err(CheckpointError::NotReached(block.height).into()),
                Some(found) if found != *block => {
                    return Err(CheckpointError::RolledBack(block.height).into());
                }
                Some(_) => wanted = lister.moved_since(checkpoint).await?,
            }
        }
        lister.list_counter().await?;
        for id in lister.blanks.keys() {
            wanted.entry(id.clone()).or_default();
        }
        lister.list_projects(wanted).await?;
        let lines = lister.sort_into_lines().await?;
        let block = match tip {
            Some(tip) => lister.last_block(tip).await?,
            None => None,
        };
        let resumed = lister.resume(&lines);

        // The governance is read last, so that no step lacks its registry or book.
        let Lister { held, counter, projects, disowned, faults, .. } = lister;
        let governance =
            History::fetch_besides(provider, deployment.clone(), Scope::Governance, &held);
        let mut governance = governance.await?;
        governance.faults.splice(..0, faults);
        governance.disowned.extend(disowned);
        Ok(Self { governance, held, counter, projects, resumed, lines, block })
    }
}

impl<'a, P: Provider> Lister<'a, P> {
    fn new(
        provider: &'a P,
        deployment: &'a Deployment,
        earlier: Option<&'a Checkpoint>,
        tip: Option<Block>,
    ) -> Self {
        let kept = earlier.iter().flat_map(|it| &it.transactions);
        let (blanks, projects, faults) = Default::default();
        Self {
            until: tip.map_or(u64::MAX, |tip| tip.height),
            held: kept.map(|tx| (tx.id(), tx.bytes().to_vec())).collect(),
            counter: earlier.iter().map(|it| it.counter).collect(),
            disowned: earlier.map(|it| it.disowned.clone()).unwrap_or_default(),
            provider,
            deployment,
            earlier,
            blanks,
            projects,
            faults,
        }
    }

    /// The projects that have moved since a checkpoint, and those that had a finding in it.
    ///
    /// Each token was at its validator's address then, so its next move is among that address's
    /// transactions. The notes would not do, since a quorum can leave one out.
    async fn moved_since(&mut self, checkpoint: &Checkpoint) -> Result<Wanted, FetchError> {
        let Checkpoint { block, latest, projects, .. } = checkpoint;
        let mut uses = Vec::new();
        for it in self.deployment.generations() {
            let from = latest.map_or(block.height, |it| it.block_height);
            uses.extend(self.provider.uses(&it.address(&it.scripts.project), from).await?);
        }
        // A provider without that route would otherwise seem to say that nothing is new.
        if let Some(latest) = latest.filter(|latest| !uses.contains(latest)) {
            return Err(CheckpointError::Unlisted(latest.tx_hash).into());
        }
        uses.retain(|it| it.block_height > block.height);

        let unsound = projects.iter().filter(|(_, known)| !known.is_sound);
        let mut wanted = Wanted::from_iter(unsound.map(|(id, _)| (id.clone(), None)));
        let ends = BTreeMap::from_iter(projects.iter().map(|(id, known)| (known.last, id)));
        for chunk in self.in_order(uses).chunks(AT_ONCE) {
            let part = self.read(chunk).await?;
            // A move that leaves no token that counts shows only by what it spends.
            let is_lost = |it: &&Sighting| part.disowned.contains(&it.tx_hash);
            let mut lost = Vec::new();
            for it in chunk.iter().filter(is_lost) {
                let bytes = self.provider.transaction(it.tx_hash).await?;
                match fetch::authentic(it.tx_hash, bytes.unwrap_or_default()) {
                    Ok(tx) => lost.push(tx),
                    Err(fault) => self.faults.push(fault),
                }
            }
            let spent = part.transactions().chain(&lost).flat_map(|tx| tx.inputs());
            for id in spent.filter_map(|at| ends.get(&at.tx)) {
                wanted.entry((*id).clone()).or_default();
            }
            for entry in &part.entries {
                wanted.extend(entry.projects().map(|id| (id, Some(entry.id()))));
            }
            self.faults.extend(part.faults);
        }
        Ok(wanted)
    }

    async fn list_counter(&mut self) -> Result<(), ProviderError> {
        let (provider, newest, mut moves) = (self.provider, self.deployment, Vec::new());
        for it in newest.generations() {
            let (found, fault) = match self.earlier {
                Some(Checkpoint { block, .. }) => {
                    (provider.moves(&it.asset(token::COUNTER), block.height + 1).await?, None)
                }
                None => fetch::list(provider, newest, &(token::COUNTER.into(), it)).await?,
            };
            moves.extend(found);
            self.faults.extend(fault);
        }
        for chunk in self.in_order(moves).chunks(AT_ONCE) {
            let part = self.read(chunk).await?;
            for entry in &part.entries {
                self.counter.extend(entry.sighting);
                for (id, sighting) in entry.projects().filter_map(|id| Some(id).zip(entry.sighting))
                {
                    self.blanks.entry(id).or_insert(sighting);
                }
            }
            self.faults.extend(part.faults);
            self.disowned.extend(part.disowned);
        }
        Ok(())
    }

    async fn list_projects(&mut self, wanted: Wanted) -> Result<(), ProviderError> {
        let (provider, newest) = (self.provider, self.deployment);
        let list = async |(id, latest): (ProjectId, Option<TxHash>)| {
            let own = newest.of_project(&id);
            let (moves, fault) = match latest {
                Some(latest) => {
                    let moves = provider.moves(&own.asset(id.as_str()), 0).await?;
                    let fault = fetch::left_out(id.as_str(), latest, &moves);
                    (moves, fault)
                }
                None => fetch::list(provider, newest, &(id.to_string(), own)).await?,
            };
            Ok::<_, ProviderError>((id, moves, fault))
        };
        let mut lists = stream::iter(wanted).map(&list).buffered(IN_FLIGHT);
        while let Some((id, mut moves, fault)) = lists.try_next().await? {
            self.faults.extend(fault);
            let lacks = |tx| moves.iter().all(|it| it.tx_hash != tx);
            let fault = |tx, problem| Finding::new(&id, tx, problem);
            match (self.known(&id), self.blanks.get(&id)) {
                (Some(known), _) if lacks(known.last) => {
                    let problem = "the checkpoint holds this, and the provider no longer lists it";
                    self.faults.push(fault(Some(known.last), problem));
                }
                // A provider that denies a token could pass a project off as an unused blank.
                (None, Some(blank)) if lacks(blank.tx_hash) => {
                    self.faults
                        .extend(moves.is_empty().then(|| fault(Some(blank.tx_hash), DENIED)));
                    moves.push(*blank);
                }
                (None, None) => {
                    let problem = "the provider leaves its number out of the counter's history";
                    self.faults.push(fault(None, problem));
                }
                _ => {}
            }
            self.projects.insert(id, self.in_order(moves));
        }
        Ok(())
    }

    /// The handover that each project's Create cites, among those that cite one.
    async fn continuations(&mut self) -> Result<BTreeMap<ProjectId, TxHash>, ProviderError> {
        let known = self.earlier.iter().flat_map(|it| &it.projects);
        let mut cited =
            BTreeMap::from_iter(known.filter_map(|(id, it)| Some((id.clone(), it.continues?))));
        let is_new = |id: &&ProjectId| self.known(id).is_none_or(|it| it.steps == 0);
        let mut unread = BTreeSet::from_iter(self.projects.keys().filter(is_new).cloned());
        // The Create follows the blank, unless some attempt whose scripts failed lies between them.
        for position in 1.. {
            let next = unread.iter().filter_map(|id| self.projects[id].get(position).copied());
            let next = Vec::from_iter(next);
            if next.is_empty() {
                break;
            }
            for chunk in next.chunks(AT_ONCE) {
                for entry in self.read(chunk).await?.entries {
                    let created = entry.projects().filter(|id| unread.remove(id));
                    cited.extend(created.filter_map(|id| Some(id).zip(entry.continues())));
                }
            }
        }
        Ok(cited)
    }

    /// A line is verified whole, so this lists any project that is in one with a listed project.
    async fn sort_into_lines(&mut self) -> Result<Vec<Vec<ProjectId>>, ProviderError> {
        let continuations = self.continuations().await?;
        let cited = BTreeSet::from_iter(continuations.values());
        let known = self.earlier.iter().flat_map(|it| &it.projects).map(|(id, it)| (&it.last, id));
        let listed = self.projects.iter();
        let listed = listed.flat_map(|(id, own)| own.iter().map(move |it| (&it.tx_hash, id)));
        let closed = BTreeMap::from_iter(known.chain(listed).filter(|(tx, _)| cited.contains(tx)));

        let mut lines = BTreeMap::<_, BTreeSet<_>>::new();
        for id in self.projects.keys().chain(continuations.keys()).chain(closed.values().copied()) {
            let earlier = |id: &&ProjectId| closed.get(continuations.get(*id)?).copied();
            // The walk is bounded, because forged notes can cite each other in a circle.
            let first = std::iter::successors(Some(id), earlier).take(cited.len() + 1).last();
            lines.entry(first).or_default().insert(id.clone());
        }
        let is_listed = |id: &ProjectId| self.projects.contains_key(id);
        let lines = lines.into_values().filter(|line| line.iter().any(is_listed));
        let lines = Vec::from_iter(lines.map(Vec::from_iter));
        let unlisted = lines.iter().flatten().filter(|id| !is_listed(id));
        let unlisted = unlisted.map(|id| (id.clone(), None)).collect();
        self.list_projects(unlisted).await?;
        Ok(lines)
    }

    /// Drops the transactions that need no second check. The accounts of a line with a handover
    /// are checked from its first record on, so it keeps all of its own.
    fn resume(&mut self, lines: &[Vec<ProjectId>]) -> BTreeSet<ProjectId> {
        let mut resumed = BTreeSet::new();
        for line in lines {
            if let [id] = &line[..]
                && let Some(known @ Known { steps: 1.., continues: None, is_sound: true, .. }) =
                    self.known(id)
                && let Some(moves) = self.projects.get_mut(id)
                && let Some(last) = moves.iter().position(|it| it.tx_hash == known.last)
            {
                moves.drain(..last);
                resumed.insert(id.clone());
            }
        }
        resumed
    }

    /// The block of the latest transaction that has been listed. It fails unless the lists are all
    /// of one chain, which ends in `tip` or goes on from it.
    async fn last_block(&self, tip: Block) -> Result<Option<Block>, FetchError> {
        let listed =
            self.projects.values().flatten().chain(&self.counter).map(|it| it.block_height);
        let Some(height) = listed.chain(self.earlier.map(|it| it.block.height)).max() else {
            return Ok(None);
        };
        let block = self.provider.block(Some(height)).await?;
        let is_steady = self.provider.block(Some(tip.height)).await? == Some(tip);
        Ok(Some(block.filter(|_| is_steady).ok_or(CheckpointError::Unsteady)?))
    }

    /// Reads some transactions, and keeps their bytes for when they are verified.
    async fn read(&mut self, listed: &[Sighting]) -> Result<History, ProviderError> {
        let listed = listed.iter().copied();
        let part =
            History::fetch_listed(self.provider, self.deployment, listed, &self.held).await?;
        let bytes = |it: &Entry| (it.id(), it.transaction.bytes().to_vec());
        self.held.extend(part.entries.iter().map(bytes));
        Ok(part)
    }

    fn in_order(&self, mut listed: Vec<Sighting>) -> Vec<Sighting> {
        listed.retain(|it| it.block_height <= self.until);
        listed.sort();
        listed.dedup();
        listed.shrink_to_fit();
        listed
    }

    fn known(&self, id: &ProjectId) -> Option<&'a Known> {
        self.earlier?.projects.get(id)
    }
}
