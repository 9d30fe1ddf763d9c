//! The path of each token, and what must hold of any transaction on it.

use std::collections::BTreeMap;

use govexe_core::{KeyHash, TxHash};
use govexe_ledger::{Content, OutRef};

use crate::{
    History,
    history::{Entry, Output},
    problem::{Problem, require},
};

/// One output that has held a token.
#[derive(Clone, Copy)]
pub(crate) struct Link<'a> {
    pub entry: &'a Entry,
    pub at: OutRef,
    /// Which deployment the output is of, counting from 0 for the first.
    pub generation: usize,
    pub content: &'a Content,
}

/// The outputs that have held a token, in order. Those of the registry, the book and the counter
/// run on from one deployment into its successor.
#[derive(Default)]
pub(crate) struct Lineage<'a> {
    pub links: Vec<Link<'a>>,
    positions: BTreeMap<OutRef, usize>,
}

/// Each token's lineage, by the token's name.
pub(crate) fn lineages(history: &History) -> BTreeMap<&str, Lineage<'_>> {
    let mut lineages = BTreeMap::<&str, Lineage>::new();
    for entry in &history.entries {
        for Output { token, generation, observed } in &entry.outputs {
            let (lineage, at) = (lineages.entry(token).or_default(), observed.utxo.at());
            lineage.positions.insert(at, lineage.links.len());
            lineage.links.push(Link {
                entry,
                at,
                generation: *generation,
                content: &observed.content,
            });
        }
    }
    lineages
}

impl<'a> Lineage<'a> {
    /// Each deployment that it runs through, with its first transaction there.
    pub fn starts(&self) -> Vec<(usize, TxHash)> {
        let stretches = self.links.chunk_by(|one, next| one.generation == next.generation);
        stretches.map(|links| (links[0].generation, links[0].entry.id())).collect()
    }

    /// The link before a position, provided that the one there spends it.
    pub fn before(&self, position: usize) -> Result<Link<'a>, Problem> {
        let link = self.links[position];
        let spent = self.position_among(link.entry.transaction.inputs(), link);
        match (spent, link.content) {
            (Some(spent), _) if spent + 1 == position => Ok(self.links[spent]),
            (Some(spent), _) => {
                Err(format!("it is out of order: it follows {}", self.links[spent].at.tx))
            }
            (None, Content::Transition { state, .. }) => {
                Err(format!("the transaction before it, {}, is missing", state.previous))
            }
            (None, _) => Err("the transaction before it is missing".into()),
        }
    }

    /// The link that a transaction reads, which must not have been replaced by then.
    pub fn read_by(&self, reader: Link, what: &str) -> Result<(usize, Link<'a>), Problem> {
        let position = self.position_among(reader.entry.transaction.reference_inputs(), reader);
        let position = position.ok_or_else(|| format!("it reads no {what} of this history"))?;
        if let Some(next) =
            self.links.get(position + 1).filter(|it| it.generation == reader.generation)
        {
            let id = next.entry.id();
            require!(
                !reader.entry.is_known_to_follow(next.entry),
                "it reads a {what} that {id} had replaced"
            );
        }
        Ok((position, self.links[position]))
    }

    /// Validators see only their own deployment's tokens, so no other's are looked at.
    fn position_among(&self, outputs: &[OutRef], user: Link) -> Option<usize> {
        let mut positions = outputs.iter().filter_map(|at| self.positions.get(at).copied());
        positions.find(|position| self.links[*position].generation == user.generation)
    }
}

impl Link<'_> {
    pub fn check_intact(&self) -> Result<(), Problem> {
        if let Content::Unreadable { why, .. } = self.content {
            return Err(format!("its token cannot be believed: {why}"));
        }
        self.entry.check_intact()
    }

    pub fn check_spends_seed(&self, seed: OutRef) -> Result<(), Problem> {
        require!(
            self.entry.transaction.inputs().contains(&seed),
            "it does not spend the seed, {seed}"
        );
        Ok(())
    }

    /// A signature counts only if the body lists its key, since the validators see no other.
    pub fn is_signed_by(&self, key: &KeyHash) -> bool {
        let tx = &self.entry.transaction;
        tx.required_signers().contains(key)
            && tx.witnesses().iter().any(|witness| witness.key() == *key)
    }
}
