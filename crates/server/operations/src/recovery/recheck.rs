//! Reads again the evidence that a backup holds, and mends what has been damaged there.
//!
//! A file is replaced only by one that is shown to be sound, so that damage to the store, or a
//! forgery in it, never spreads to the backup.

use govexe_core::{
    Digest, SessionId, format,
    journal::{Entry, Journal},
    stored::Key,
};
use govexe_ledger::Deployment;
use govexe_sessions::{
    HarnessError,
    journal::{self, Recorded},
};
use govexe_store::{EvidenceError, EvidenceStore, Mirror};
use sqlx::PgPool;

use crate::erasure;

pub(super) struct Recheck<'a> {
    pub mirror: &'a Mirror,
    pub pool: &'a PgPool,
    pub deployment: &'a Deployment,
}

#[derive(Default)]
pub(super) struct Rechecked {
    /// The paths in the backup that were damaged, and have been copied again.
    pub mended: Vec<String>,
    /// The paths in the store that are damaged, while the backup's copy is sound.
    pub altered: Vec<String>,
    /// The files of which neither copy is known to be sound.
    pub doubts: Vec<Key>,
}

impl Recheck<'_> {
    pub async fn run(&self) -> anyhow::Result<Rechecked> {
        let (copy, source) = (self.mirror.copy(), self.mirror.source());
        let mut found = Rechecked::default();
        for key in self.mirror.doubts().await? {
            match (self.is_sound(copy, &key).await?, self.is_sound(source, &key).await?) {
                // Both copies are sound and differ by an erasure. The backup repeats that later,
                // once it has checked the order itself.
                (true, true) => {}
                (true, false) => found.altered.push(source.place(&key)),
                (false, true) => {
                    self.mirror.mend(&key).await?;
                    found.mended.push(copy.place(&key));
                }
                (false, false) => found.doubts.push(key),
            }
        }
        Ok(found)
    }

    /// The paths of those files that still differ once the backup's erasures have been repeated.
    pub async fn still_in_doubt(&self, keys: &[Key]) -> anyhow::Result<Vec<String>> {
        let mut places = Vec::new();
        for key in keys {
            if self.mirror.is_in_doubt(key).await? {
                places.push(self.mirror.copy().place(key));
            }
        }
        Ok(places)
    }

    async fn is_sound(&self, store: &EvidenceStore, key: &Key) -> anyhow::Result<bool> {
        let read = match key {
            Key::Object(hash) => store.get(*hash).await.map(drop),
            Key::Journal(hash) | Key::Dictionary(hash) => {
                return Ok(store.read(key).await?.is_some_and(|it| Digest::of(&it) == *hash));
            }
            Key::Payloads { session, head } => match self.entries(session, *head).await? {
                Some(entries) => store.check_payloads(&entries).await,
                None => return Ok(false),
            },
            Key::Erasure(order) => {
                return erasure::is_valid_in(store, *order, self.pool, self.deployment).await;
            }
        };
        match read {
            Ok(()) | Err(EvidenceError::Erased { .. }) => Ok(true),
            Err(outage) if outage.is_outage() => Err(outage.into()),
            Err(_) => Ok(false),
        }
    }

    /// The journal up to `head`, unless it is lost.
    async fn entries(&self, id: &SessionId, head: Digest) -> anyhow::Result<Option<Vec<Entry>>> {
        let mut entries = match journal::read(self.pool, id).await {
            Ok(Some(Recorded { filed: Some(file), is_retired: true, .. })) => {
                self.filed(file).await?
            }
            Ok(Some(recorded)) => recorded.steps.into_iter().map(|step| step.entry).collect(),
            Ok(None) | Err(HarnessError::Diverged(_)) => return Ok(None),
            Err(error) => return Err(error.into()),
        };
        let last = entries.iter().position(|entry| entry.hash().is_ok_and(|it| it == head));
        Ok(last.map(|last| entries.drain(..=last).collect()))
    }

    /// A finished journal's entries, from whichever store has its file sound.
    async fn filed(&self, file: Digest) -> anyhow::Result<Vec<Entry>> {
        for store in [self.mirror.source(), self.mirror.copy()] {
            match store.get(file).await {
                Ok(bytes) => return Ok(format::read::<Journal>(&bytes)?.entries),
                Err(outage) if outage.is_outage() => return Err(outage.into()),
                Err(_) => {}
            }
        }
        Ok(Vec::new())
    }
}
