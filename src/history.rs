//! Where `verify`, `replay` and `export` find a history and the evidence behind it.

use std::path::PathBuf;

use anyhow::bail;
use govexe_core::{ParseError, ProjectId};
use govexe_home::{Access, Evidence, Home, Live, Outside};
use govexe_keys::Load;
use govexe_ledger::Deployment;
use govexe_node::blockfrost::Blockfrost;
use govexe_store::EvidenceStore;
use secrecy::SecretString;

use crate::data::USUAL_FOLDER;

/// Besides one for each core, since some are always waiting for a file of the store.
const WAITING_THREADS: usize = 4;

#[derive(clap::Args)]
pub struct Origin {
    /// An operator's data folder, which has the deployment file and the evidence.
    #[arg(long, value_name = "DIR", env = "GOVEXE_DATA")]
    data: Option<PathBuf>,
    /// The deployment file that the government has published.
    #[arg(long, value_name = "FILE")]
    deployment: Option<PathBuf>,
    /// A Blockfrost API. Its key, if it needs one, is read from BLOCKFROST_PROJECT_ID.
    #[arg(long, value_name = "URL")]
    blockfrost: Option<String>,
    /// A copy of the evidence store.
    #[arg(long, value_name = "DIR")]
    store: Option<PathBuf>,
}

impl Origin {
    pub async fn open(&self) -> anyhow::Result<Live> {
        let usual = self.deployment.is_none().then(|| USUAL_FOLDER.into());
        let home = self.data.clone().or(usual).map(Home::new);
        if self.data.is_none() && home.as_ref().is_some_and(|home| !home.root().exists()) {
            bail!("say where to look: --data DIR, or --deployment FILE with --blockfrost URL");
        }
        let access = match &home {
            Some(home) => Some(Access::open(home).await?),
            None => None,
        };
        let within = |name| home.as_ref().map(|home| home.path(name));
        let deployment = self.deployment.clone().or(within(Home::DEPLOYMENT)).unwrap_or_default();
        let store = match &self.store {
            Some(copy) if copy.is_dir() => Some(EvidenceStore::folder(copy)?),
            Some(missing) => bail!("there is no evidence store at {}", missing.display()),
            None => home.as_ref().map(Home::store).transpose()?,
        };
        let provider = match (self.provider()?, access.as_ref().and_then(Access::blockfrost_url)) {
            (Some(provider), _) => provider,
            (None, Some(devnet)) => Blockfrost::new(&devnet, None)?,
            (None, None) => {
                bail!("add --blockfrost URL: a Blockfrost API, or a Dolos that serves one")
            }
        };
        if store.is_some() {
            add_waiting_threads();
        }
        Ok(Live {
            deployment: Deployment::load(&deployment)?,
            provider,
            store: store.map(Evidence::new),
            access,
            settings: home.as_ref().map(Home::settings).transpose()?,
        })
    }

    pub async fn for_packs(&self) -> anyhow::Result<Outside> {
        if self.data.is_some() {
            let Live { deployment, provider, access, .. } = self.open().await?;
            return Ok(Outside { deployment: Some(deployment), provider: Some(provider), access });
        }
        let deployment = self.deployment.as_deref().map(Deployment::load).transpose()?;
        Ok(Outside { deployment, provider: self.provider()?, access: None })
    }

    fn provider(&self) -> anyhow::Result<Option<Blockfrost>> {
        self.blockfrost.as_deref().map(blockfrost).transpose()
    }
}

/// A client of a Blockfrost API, with the key that the environment has for it.
pub fn blockfrost(url: &str) -> anyhow::Result<Blockfrost> {
    let key = std::env::var("BLOCKFROST_PROJECT_ID").ok().filter(|key| !key.is_empty());
    key.iter().for_each(|key| govexe_process::secret::conceal(key));
    Ok(Blockfrost::new(url, key.map(SecretString::from).as_ref())?)
}

/// Sizes rayon's pool for reading a store. It has no effect once that pool has been used.
fn add_waiting_threads() {
    let threads = std::thread::available_parallelism().map_or(1, usize::from) + WAITING_THREADS;
    let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
}

/// As people type it.
pub fn project_id(text: &str) -> Result<ProjectId, ParseError> {
    text.trim().to_uppercase().parse()
}
