//! Verifies a whole deployment a few lines of projects at a time, so that its transactions are
//! never all in memory.

use std::io;

use govexe_core::ProjectId;
use govexe_ledger::{
    Deployment, Transaction,
    provider::{Provider, ProviderError, Sighting},
    token,
};

use crate::{
    Audience, Checkpoint, Earlier, FetchError, Finding, History, Objects, Report, Scope,
    checkpoint::Known,
    governance::Governance,
    handover::Line,
    lineage::lineages,
    outline::{AT_ONCE, Outline},
    verify::{Coverage, Resumed, Run},
    verify_by_line,
};

/// A history that is read as it is verified.
pub struct Stream<'a, P>(Source<'a, P>);

enum Source<'a, P> {
    /// A history of one line, which is verified as a whole anyway.
    Held(Box<History>),
    Listed(Box<Listed<'a, P>>),
}

struct Listed<'a, P> {
    provider: &'a P,
    outline: Outline,
    earlier: Option<Checkpoint>,
    at_once: usize,
}

impl<P> From<History> for Stream<'_, P> {
    fn from(history: History) -> Self {
        Self(Source::Held(history.into()))
    }
}

impl<'a, P: Provider> Stream<'a, P> {
    pub async fn open(
        provider: &'a P,
        deployment: Deployment,
        scope: Scope,
    ) -> Result<Self, FetchError> {
        match scope {
            Scope::Deployment => Self::list(provider, &deployment, None, false).await,
            scope => History::fetch(provider, deployment, scope).await.map(Self::from),
        }
    }

    /// A whole deployment, or what it has had since a checkpoint. Verifying it gives the next one.
    pub async fn after(
        provider: &'a P,
        deployment: &Deployment,
        earlier: Option<Checkpoint>,
        has_evidence: bool,
    ) -> Result<Self, FetchError> {
        earlier.iter().try_for_each(|it| it.fits(deployment.hash(), has_evidence))?;
        Self::list(provider, deployment, earlier, true).await
    }

    async fn list(
        provider: &'a P,
        deployment: &Deployment,
        earlier: Option<Checkpoint>,
        keeps_checkpoint: bool,
    ) -> Result<Self, FetchError> {
        let outline =
            Outline::fetch(provider, deployment, earlier.as_ref(), keeps_checkpoint).await?;
        Ok(Self(Source::Listed(Listed { provider, outline, earlier, at_once: AT_ONCE }.into())))
    }

    /// Sets about how many transactions are read and verified together.
    pub fn at_once(mut self, transactions: usize) -> Self {
        if let Source::Listed(listed) = &mut self.0 {
            listed.at_once = transactions.max(1);
        }
        self
    }

    /// `take` is as in [`verify_by_line`]. `then` gets what it took of each few lines, with a report
    /// that has the governance. There is no next checkpoint if any finding is not one line's own.
    pub async fn verify<T: Send, E: From<io::Error> + From<ProviderError>>(
        self,
        objects: Option<&dyn Objects>,
        take: impl Fn(&mut Report) -> T + Sync,
        mut then: impl AsyncFnMut(&Report, Vec<T>) -> Result<(), E>,
    ) -> Result<(Report, Option<Checkpoint>), E> {
        match self.0 {
            Source::Listed(listed) => listed.verify(objects, take, then).await,
            Source::Held(history) => {
                let (report, taken) = verify_by_line(&history, objects, take)?;
                then(&report, taken).await?;
                Ok((report, None))
            }
        }
    }
}

impl<P: Provider> Listed<'_, P> {
    async fn verify<T: Send, E: From<io::Error> + From<ProviderError>>(
        mut self,
        objects: Option<&dyn Objects>,
        take: impl Fn(&mut Report) -> T + Sync,
        mut then: impl AsyncFnMut(&Report, Vec<T>) -> Result<(), E>,
    ) -> Result<(Report, Option<Checkpoint>), E> {
        let coverage = if self.earlier.is_some() { Coverage::New } else { Coverage::All };
        let mut known =
            self.earlier.as_mut().map(|it| std::mem::take(&mut it.projects)).unwrap_or_default();
        let Outline { governance, projects, resumed, block, .. } = &self.outline;
        known.retain(|id, _| resumed.contains(id) || !projects.contains_key(id));
        let earlier = self.earlier.as_ref().map(|it| Earlier {
            block: it.block,
            steps: known.values().map(|it| it.steps).sum(),
            with_withheld: known.values().filter(|it| it.has_withheld).count(),
        });
        let unused =
            Vec::from_iter(known.iter().filter(|it| it.1.steps == 0).map(|it| it.0.clone()));

        let is_listed =
            |name: &str| name.parse().is_ok_and(|id: ProjectId| projects.contains_key(&id));
        let mut others = lineages(governance);
        let mut run =
            Run::begin(governance, &mut others, objects, (Audience::Auditor, None), coverage)?;
        run.undermine(self.check_counter(&run.governance).await?);
        others.retain(|name, _| !is_listed(name));
        let taken = run.verify_lines(&others, governance, &Resumed::new(), |_, line| take(line));
        then(&run.heading, taken).await?;

        let keeps_checkpoint = block.is_some();
        let take = |line: &Line, report: &mut Report| {
            (keeps_checkpoint.then(|| Known::of_line(line, report)), take(report))
        };
        let mut latest = self.earlier.as_ref().and_then(|it| it.latest);
        for batch in self.batches() {
            let history = self.read(batch.iter().flat_map(|id| &projects[*id]).copied()).await?;
            latest = latest.max(history.entries.last().and_then(|it| it.sighting));
            // A token that no list accounts for stays, and so is reported.
            let mut lineages = lineages(&history);
            lineages.retain(|name, _| {
                let is_elsewhere = is_listed(name)
                    || [token::COUNTER, token::BOOK, token::REGISTRY].contains(name);
                !is_elsewhere || batch.iter().any(|id| id.as_str() == *name)
            });
            let begun =
                batch.iter().filter_map(|id| Some((id.as_str(), known.get(*id)?))).collect();
            let (found, taken): (Vec<_>, _) =
                run.verify_lines(&lineages, &history, &begun, take).into_iter().unzip();
            drop(begun);
            for (id, later) in found.into_iter().flatten().flatten() {
                match known.get_mut(&id) {
                    Some(earlier) => earlier.extend(later),
                    None => drop(known.insert(id, later)),
                }
            }
            then(&run.heading, taken).await?;
        }

        let (mut report, is_sound_apart) = run.finish()?;
        report.blanks.extend(unused);
        report.blanks.sort();
        report.earlier = earlier;
        let checkpoint = block.zip(self.outline.counter.last()).filter(|_| is_sound_apart);
        let checkpoint = checkpoint.map(|(block, counter)| {
            let bytes = self.outline.held.get(&counter.tx_hash).cloned();
            let last_count = bytes.and_then(|it| Transaction::from_bytes(it).ok());
            Checkpoint {
                deployment: governance.deployment.hash(),
                has_evidence: objects.is_some(),
                block,
                latest,
                counter: *counter,
                transactions: governance.transactions().cloned().chain(last_count).collect(),
                disowned: report.disowned.clone(),
                projects: known,
            }
        });
        Ok((report, checkpoint))
    }

    /// Walks the counter's history in stretches, each of which begins with the end of the last.
    async fn check_counter(
        &self,
        governance: &Governance<'_>,
    ) -> Result<Vec<Finding>, ProviderError> {
        let (mut starts, mut faults, mut last) = (Vec::new(), Vec::new(), None);
        for (number, stretch) in self.outline.counter.chunks(self.at_once).enumerate() {
            let history = self.read(last.into_iter().chain(stretch.iter().copied())).await?;
            let lineage = lineages(&history).remove(token::COUNTER).unwrap_or_default();
            // A checkpoint's last move comes first, and has been checked.
            let checked = usize::from(last.is_some() || number == 0 && self.earlier.is_some());
            faults.extend(governance.check_counting(&lineage, checked));
            starts.extend(lineage.starts());
            last = lineage.links.last().and_then(|link| link.entry.sighting).or(last);
        }
        starts.dedup_by_key(|(generation, _)| *generation);
        Ok(match governance.check_starts(token::COUNTER, starts) {
            Err(fault) if self.earlier.is_none() => vec![fault],
            _ => faults,
        })
    }

    /// The projects, in groups of whole lines.
    fn batches(&self) -> Vec<Vec<&ProjectId>> {
        let (mut batches, mut batch, mut size) = (Vec::new(), Vec::new(), 0);
        for line in &self.outline.lines {
            batch.extend(line);
            size += line.iter().map(|id| self.outline.projects[id].len()).sum::<usize>();
            if size >= self.at_once {
                batches.push(std::mem::take(&mut batch));
                size = 0;
            }
        }
        batches.extend(Some(batch).filter(|it| !it.is_empty()));
        batches
    }

    async fn read(&self, listed: impl Iterator<Item = Sighting>) -> Result<History, ProviderError> {
        let Outline { governance, held, .. } = &self.outline;
        History::fetch_listed(self.provider, &governance.deployment, listed, held).await
    }
}
