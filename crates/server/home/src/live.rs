//! The chain and the evidence as an auditor's commands read them, or hold a pack against them.

use std::{
    fs::{self, File},
    io::{BufReader, ErrorKind},
    path::{Path, PathBuf},
};

use anyhow::Context;
use futures::{StreamExt, stream};
use govexe_audit::{Checkpoint, History, Objects, Pack, Report, Scope, Stream};
use govexe_core::{ProjectId, TxHash};
use govexe_ledger::Deployment;
use govexe_node::blockfrost::Blockfrost;
use rayon::prelude::*;

use crate::{Access, Evidence, Settings};

/// A chain to read, with the evidence store and the data folder if they are at hand.
pub struct Live {
    pub deployment: Deployment,
    pub provider: Blockfrost,
    pub store: Option<Evidence>,
    pub access: Option<Access>,
    /// The operator's, whose limits on the agent may be above the usual.
    pub settings: Option<Settings>,
}

/// What a pack is held against, as far as it was given.
pub struct Outside {
    pub deployment: Option<Deployment>,
    pub provider: Option<Blockfrost>,
    /// Keeps an embedded devnet running.
    pub access: Option<Access>,
}

impl Outside {
    pub async fn verify(&self, path: &Path) -> anyhow::Result<(Pack, Report)> {
        let mut pack = read_pack(path)?;
        if let Some(provider) = &self.provider {
            pack.confirm(provider).await?;
        }
        let report = pack.verify(self.deployment.as_ref())?;
        Ok((pack, report))
    }

    /// What `then` makes of each pack's report, in order.
    pub async fn verify_each<T: Send>(
        &self,
        paths: &[PathBuf],
        then: impl Fn(&Path, Report) -> anyhow::Result<T> + Sync,
    ) -> Vec<anyhow::Result<T>> {
        // A provider sets the pace where there is one, and otherwise the cores do.
        if self.provider.is_some() {
            let check = async |path: &PathBuf| then(path, self.verify(path).await?.1);
            return stream::iter(paths).map(&check).buffered(4).collect().await;
        }
        let check = |path: &PathBuf| then(path, read_pack(path)?.verify(self.deployment.as_ref())?);
        paths.par_iter().with_max_len(1).map(check).collect()
    }
}

impl Live {
    pub async fn history(&self, project: ProjectId) -> anyhow::Result<History> {
        Ok(History::fetch(&self.provider, self.deployment.clone(), Scope::Project(project)).await?)
    }

    /// Of one project, or of all.
    pub async fn stream(
        &self,
        project: Option<ProjectId>,
    ) -> anyhow::Result<Stream<'_, Blockfrost>> {
        let scope = project.map_or(Scope::Deployment, Scope::Project);
        Ok(Stream::open(&self.provider, self.deployment.clone(), scope).await?)
    }

    /// What is new since the checkpoint in a file, or everything if there is no such file yet.
    pub async fn stream_after(&self, path: &Path) -> anyhow::Result<Stream<'_, Blockfrost>> {
        let earlier = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            file => {
                let file = file.with_context(|| format!("cannot read {}", path.display()))?;
                Some(Checkpoint::read(&file).with_context(|| path.display().to_string())?)
            }
        };
        Ok(Stream::after(&self.provider, &self.deployment, earlier, self.store.is_some()).await?)
    }

    pub async fn history_around(&self, tx: TxHash) -> anyhow::Result<History> {
        Ok(History::fetch_around(&self.provider, self.deployment.clone(), tx).await?)
    }

    pub fn objects(&self) -> Option<&dyn Objects> {
        self.store.as_ref().map(|store| store as _)
    }

    pub fn evidence(&self) -> anyhow::Result<&Evidence> {
        self.store.as_ref().context(
            "the chain holds only hashes, and this needs the evidence: add --data or --store",
        )
    }
}

fn read_pack(path: &Path) -> anyhow::Result<Pack> {
    let read = || anyhow::Ok(Pack::read(BufReader::new(File::open(path)?))?);
    read().with_context(|| format!("cannot read {} as a pack", path.display()))
}
