//! The registry, the book with its rulebooks, and the counter, each from the first genesis on.

use std::collections::{BTreeMap, BTreeSet};

use govexe_core::{
    Digest, TxHash,
    rules::{Registry, Rulebook},
};
use govexe_ledger::{Book, Content, Deployment, token};

use crate::{
    Finding, Move, Scope,
    erasure::Warrants,
    history::Entry,
    lineage::{Lineage, Link},
    problem::{Problem, require},
    succession,
};

pub(crate) struct Governance<'a> {
    /// The first deployment, and then each successor.
    generations: Vec<&'a Deployment>,
    registry: Lineage<'a>,
    book: Lineage<'a>,
    counter: Lineage<'a>,
    /// Each rulebook and the output that holds it, by version.
    rulebooks: BTreeMap<u32, (Link<'a>, &'a Rulebook)>,
}

/// Checks a token's move from one output to the next.
type Check<'a> = fn(&Governance<'a>, Link<'a>, Link<'a>) -> Result<(), Problem>;

impl<'a> Governance<'a> {
    pub fn take(deployment: &'a Deployment, lineages: &mut BTreeMap<&str, Lineage<'a>>) -> Self {
        let mut take = |name: &str| lineages.remove(name).unwrap_or_default();
        let (registry, book, counter) =
            (take(token::REGISTRY), take(token::BOOK), take(token::COUNTER));
        let mut rulebooks = BTreeMap::new();
        for link in &book.links {
            if let Content::Book(Book { version, .. }) = link.content
                && let [published] = take(&token::rulebook(*version)).links[..]
                && published.entry.id() == link.entry.id()
                && let Content::Rulebook(rulebook) = published.content
                && rulebook.version == *version
            {
                rulebooks.insert(*version, (published, rulebook));
            }
        }
        let mut generations = Vec::from_iter(deployment.generations());
        generations.reverse();
        Self { generations, registry, book, counter, rulebooks }
    }

    /// How many transactions the committees have signed.
    pub fn changes(&self) -> usize {
        (self.registry.links.len() + self.book.links.len())
            .saturating_sub(2 * self.generations.len())
    }

    /// Only a history of the whole deployment holds every move of the counter.
    pub fn faults(&self, scope: &Scope) -> Vec<Finding> {
        let mut faults = self.walk(token::REGISTRY, &self.registry, Self::check_registry);
        faults.extend(self.walk(token::BOOK, &self.book, Self::check_book));
        if *scope == Scope::Deployment {
            faults.extend(self.walk(token::COUNTER, &self.counter, Self::check_counter));
        }
        faults
    }

    fn walk(&self, token: &str, lineage: &Lineage<'a>, check: Check<'a>) -> Vec<Finding> {
        match self.check_starts(token, lineage.starts()) {
            Ok(()) => self.check_moves(token, lineage, 0, check),
            Err(fault) => vec![fault],
        }
    }

    /// Checks a stretch of the counter's history, from the position `from` in it.
    pub fn check_counting(&self, stretch: &Lineage<'a>, from: usize) -> Vec<Finding> {
        self.check_moves(token::COUNTER, stretch, from, Self::check_counter)
    }

    /// Checks that a token's history begins in each deployment where that one's file says.
    pub fn check_starts(&self, token: &str, starts: Vec<(usize, TxHash)>) -> Result<(), Finding> {
        let due = self.generations.iter().map(|it| match &it.succession {
            Some(succession) if token != token::REGISTRY => succession.opening,
            _ => it.genesis,
        });
        let due = Vec::from_iter(due.enumerate());
        let missing = due.iter().find(|it| !starts.contains(it)).map(|(_, tx)| *tx);
        let problem = "its history does not begin with this genesis";
        if starts == due {
            Ok(())
        } else {
            Err(Finding::new(format!("the {token}"), missing, problem))
        }
    }

    fn check_moves(
        &self,
        token: &str,
        lineage: &Lineage<'a>,
        from: usize,
        check: Check<'a>,
    ) -> Vec<Finding> {
        let place = format!("the {token}");
        let fault = |(position, link): (usize, &Link<'a>)| {
            let deployment = self.generations[link.generation];
            let last = position.checked_sub(1).map(|it| lineage.links[it]);
            let outcome = link.check_intact().and_then(|()| match last {
                None => check_genesis(deployment, *link),
                Some(last) if last.generation == link.generation => {
                    check(self, lineage.before(position)?, *link)
                }
                Some(last) => succession::check(deployment, &self.registry, last, *link),
            });
            outcome.err().map(|problem| Finding::new(&place, link.entry.id(), problem))
        };
        lineage.links.iter().enumerate().skip(from).filter_map(fault).collect()
    }

    /// Each move from one deployment to the next, oldest first.
    pub fn moves(&self) -> Vec<Move> {
        let describe = |(generation, deployment): (usize, &&Deployment)| {
            let succession = deployment.succession.as_ref()?;
            let former = self.registry.links.iter().rfind(|it| it.generation < generation);
            let first_rules = self.rulebooks.values().find(|(it, _)| it.generation == generation);
            let is_endorsed = former.zip(first_rules).is_some_and(|(former, (rules, _))| {
                registry_in(*former).and_then(|it| check_committee(it, *rules)).is_ok()
            });
            Some(Move {
                from: succession.predecessor.hash(),
                to: deployment.hash(),
                validators: deployment.release().map(|release| release.name),
                next_serial: succession.next_serial,
                is_endorsed,
            })
        };
        self.generations.iter().enumerate().filter_map(describe).collect()
    }

    fn check_registry(&self, before: Link<'a>, link: Link<'a>) -> Result<(), Problem> {
        check_committee(registry_in(before)?, link)
    }

    fn check_book(&self, before: Link<'a>, link: Link<'a>) -> Result<(), Problem> {
        check_committee(self.registry_read_by(link)?.1, link)?;
        let (old, new) = (book_in(before)?.version, book_in(link)?.version);
        require!(
            new == old || (old.checked_add(1) == Some(new) && self.rulebooks.contains_key(&new)),
            "it goes from version {old} to {new} without publishing the next rulebook"
        );
        Ok(())
    }

    fn check_counter(&self, before: Link<'a>, link: Link<'a>) -> Result<(), Problem> {
        let Content::Counter { next } = before.content else {
            return Err("the counter before it is unreadable".into());
        };
        let serials = link.entry.projects().map(|id| id.serial());
        require!(serials.eq([*next]), "it does not number project {next}");
        Ok(())
    }

    /// The registry that a transaction reads, and its position in the registry's history.
    pub fn registry_read_by(&self, reader: Link) -> Result<(usize, &'a Registry), Problem> {
        let (position, link) = self.registry.read_by(reader, "registry")?;
        Ok((position, registry_in(link)?))
    }

    pub fn book_read_by(&self, reader: Link) -> Result<&'a Book, Problem> {
        book_in(self.book.read_by(reader, "book")?.1)
    }

    pub fn rulebook_read_by(&self, reader: Link, version: u32) -> Result<&'a Rulebook, Problem> {
        let read = reader.entry.transaction.reference_inputs();
        let found = self
            .rulebooks
            .get(&version)
            .filter(|(link, _)| link.generation == reader.generation && read.contains(&link.at));
        found
            .map(|(_, rulebook)| *rulebook)
            .ok_or_else(|| format!("it does not read rulebook {version}"))
    }

    pub fn warrants(&self, deployment: &Deployment) -> Warrants {
        // A genesis is in both histories.
        let mut seen = BTreeSet::new();
        let changes = self.registry.links.iter().chain(&self.book.links).map(|link| link.entry);
        Warrants::of(
            deployment,
            changes.filter(|it| seen.insert(it.id())).map(|it| &it.transaction),
        )
    }

    pub fn components(&self) -> BTreeSet<Digest> {
        let books = self.book.links.iter().flat_map(|link| book_in(*link));
        books.flat_map(|book| &book.components).copied().collect()
    }

    /// A signed draft may land after its component is withdrawn, so any earlier approval counts.
    /// So does a successor's, since a lost committee cannot approve the agent that hands over.
    pub fn had_approved(&self, component: Digest, entry: &Entry) -> bool {
        let earlier = self.book.links.iter().filter(|link| !link.entry.is_known_to_follow(entry));
        earlier.flat_map(|link| book_in(*link)).any(|book| book.components.contains(&component))
    }
}

fn check_genesis(deployment: &Deployment, link: Link) -> Result<(), Problem> {
    link.check_spends_seed(deployment.seed)?;
    require!(
        matches!(
            link.content,
            Content::Registry(_)
                | Content::Book(Book { version: 0, .. })
                | Content::Counter { next: 1 }
        ),
        "it does not start from nothing"
    );
    Ok(())
}

fn check_committee(Registry { committee, .. }: &Registry, link: Link) -> Result<(), Problem> {
    let signed = committee.keys.iter().filter(|key| link.is_signed_by(key)).count();
    let needed = committee.threshold;
    require!(signed >= needed.into(), "{signed} of the committee signed it, and {needed} must");
    Ok(())
}

fn registry_in(link: Link<'_>) -> Result<&Registry, Problem> {
    match link.content {
        Content::Registry(registry) => Ok(registry),
        _ => Err(format!("the registry in {} is unreadable", link.at)),
    }
}

fn book_in(link: Link<'_>) -> Result<&Book, Problem> {
    match link.content {
        Content::Book(book) => Ok(book),
        _ => Err(format!("the book in {} is unreadable", link.at)),
    }
}
