//! Reading a pack that anyone may have made.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

use govexe_cardano::{
    Deployment, Transaction,
    blockfrost::{Blockfrost, ProviderError},
};
use govexe_core::{Digest, ProjectId, TxHash, canonical_json};
use itertools::Itertools;
use zip::{ZipArchive, result::ZipError};

use super::{DEPLOYMENT, INDEX, Index, PackError, Tally, object_name, transaction_name};
use crate::{Finding, History, Objects, Report, Scope, Unproven, verify};

#[derive(Debug, Default)]
pub struct Pack {
    members: BTreeMap<String, Vec<u8>>,
    /// Absent if the index or the deployment file is past reading.
    contents: Option<(ProjectId, History)>,
    /// By member.
    faults: BTreeMap<String, Finding>,
}

impl Pack {
    /// Fails only on what is no zip, or too large. All else is for [`Pack::verify`] to report.
    pub fn open(path: &Path) -> Result<Self, PackError> {
        let unreadable = |cause: ZipError| PackError::Unreadable { path: path.into(), cause };
        let file = File::open(path).map_err(|cause| unreadable(cause.into()))?;
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
        let (mut listed, mut tally) = (Vec::new(), Tally::default());
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(unreadable)?;
            tally.add(entry.size())?;
            listed.push((String::from_utf8_lossy(entry.name_raw()).into_owned(), entry.size()));
        }

        let mut pack = Self::default();
        if zip.has_duplicate_names() {
            pack.fault("the pack", "two of its members have the same name");
        }
        for (index, (name, size)) in listed.into_iter().enumerate() {
            let mut bytes = Vec::new();
            let member = zip.by_index(index).map_err(io::Error::from);
            match member.and_then(|member| member.take(size + 1).read_to_end(&mut bytes)) {
                // Archivers add an entry for each folder.
                Ok(0) if name.ends_with('/') => {}
                Ok(read) if read as u64 == size => drop(pack.members.insert(name, bytes)),
                Ok(_) => pack.fault(&name, "it is not of the size that the zip states"),
                Err(error) => pack.fault(&name, format!("it is damaged: {error}")),
            }
        }
        pack.contents = pack.read_contents();
        Ok(pack)
    }

    /// Asks a provider whether the transactions are on the chain, and whether any follows.
    pub async fn confirm(&mut self, provider: &Blockfrost) -> Result<(), ProviderError> {
        match &mut self.contents {
            Some((_, history)) => history.confirm(provider).await,
            None => Ok(()),
        }
    }

    /// `trusted` is the deployment file from a source other than the pack.
    pub fn verify(&self, trusted: Option<&Deployment>) -> io::Result<Report> {
        let Some((project, history)) = &self.contents else {
            return Ok(Report {
                faults: self.faults.values().cloned().collect(),
                ..Report::default()
            });
        };
        if let Some(trusted) = trusted.filter(|trusted| **trusted != history.deployment) {
            let problem =
                format!("it is not the deployment file that you gave, {}", trusted.hash());
            return Ok(Report::of_fault(Finding::new(DEPLOYMENT, None, problem)));
        }
        let mut report = verify(history, Some(self))?;
        report.unproven.extend(trusted.is_none().then_some(Unproven::Deployment));
        if report.projects.iter().all(|found| found.id != *project) {
            report.faults.push(Finding::new(
                INDEX,
                None,
                format!("the pack has no step of {project}"),
            ));
        }
        report.faults.splice(..0, self.faults.values().cloned());
        // After a fault, what it kept from being read would look like an addition.
        if report.faults.is_empty() {
            report.faults = self.additions(history, project, &report.objects);
        }
        Ok(report)
    }

    fn additions(
        &self,
        history: &History,
        project: &ProjectId,
        read: &BTreeSet<Digest>,
    ) -> Vec<Finding> {
        let needed: BTreeSet<_> = (history.of_project(project).transactions())
            .map(|tx| transaction_name(tx.id()))
            .chain(read.iter().copied().map(object_name))
            .chain([INDEX, DEPLOYMENT].map(String::from))
            .collect();
        let added = self.members.keys().filter(|name| !needed.contains(*name));
        added
            .map(|name| Finding::new(name, None, "nothing in the project's history names it"))
            .collect()
    }

    fn read_contents(&mut self) -> Option<(ProjectId, History)> {
        let index: Index = self.parse(INDEX)?;
        if canonical_json(&index).ok().as_ref() != self.members.get(INDEX) {
            self.fault(INDEX, "it has been altered: it is not canonical JSON");
        }
        if !index.transactions.iter().all_unique() {
            self.fault(INDEX, "it lists a transaction twice");
            return None;
        }
        self.compare_with(&index);
        let deployment = self.parse(DEPLOYMENT)?;
        let transactions: Vec<_> =
            index.transactions.iter().filter_map(|id| self.transaction(*id)).collect();
        let scope = Scope::Project(index.project.clone());
        Some((index.project, History::new(deployment, scope, transactions)))
    }

    fn compare_with(&mut self, index: &Index) {
        let names: BTreeSet<_> = self.members.keys().chain(index.members.keys()).cloned().collect();
        for name in names.into_iter().filter(|name| name != INDEX) {
            match (index.members.get(&name), self.members.get(&name)) {
                (None, _) => self.fault(&name, "it has been added: pack.json does not list it"),
                (_, None) => self.fault(&name, "it has been removed"),
                (Some(hash), Some(bytes)) if *hash != Digest::of(bytes) => {
                    self.fault(&name, "it has been altered: pack.json lists another hash");
                }
                _ => {}
            }
        }
    }

    fn transaction(&mut self, id: TxHash) -> Option<Transaction> {
        let name = transaction_name(id);
        let found =
            self.members.get(&name).and_then(|bytes| Transaction::from_bytes(bytes.clone()).ok());
        let found = found.filter(|tx| tx.id() == id && tx.is_valid());
        if found.is_none() {
            self.fault(&name, "the transaction of this id is not in the pack");
        }
        found
    }

    fn parse<T: serde::de::DeserializeOwned>(&mut self, name: &str) -> Option<T> {
        let problem = match self.members.get(name).map(|bytes| serde_json::from_slice(bytes)) {
            Some(Ok(value)) => return Some(value),
            Some(Err(error)) => format!("it is unreadable: {error}"),
            None => "it has been removed".into(),
        };
        self.fault(name, problem);
        None
    }

    /// The first thing wrong with a member is enough.
    fn fault(&mut self, name: &str, problem: impl ToString) {
        self.faults.entry(name.into()).or_insert_with(|| Finding::new(name, None, problem));
    }
}

impl Objects for Pack {
    fn get(&self, hash: Digest) -> io::Result<Option<Vec<u8>>> {
        Ok(self.members.get(&object_name(hash)).cloned())
    }

    fn path(&self, hash: Digest) -> String {
        object_name(hash)
    }
}
