//! A deployment on the devnet's ledger, and the honest plans that can follow its state.

use std::collections::{BTreeMap, BTreeSet};

use govexe_cardano::{
    Address, Book, Deployment, Network, Params, Script, Transaction, Utxo,
    datum::{Blank, Counter, Data, Datum, in_chain_order},
    deploy, token,
};
use govexe_core::{
    Action, Digest, KeyHash, ProjectId, ProjectState, Stage,
    rules::{Committee, Edge, Registry, Rulebook},
};
use govexe_devnet::Ledger;
use rand::prelude::*;
use strum::VariantArray;

use super::plan::{FEE, Held, Out, Plan, Redeemer, Spend, Supplies};
use crate::bench::{ADA, OPERATOR, key, params, signed, utxo, wallet};

const ROLES: [&str; 3] = ["comptroller", "executive", "finance"];

/// The kinds of transaction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Act {
    Genesis,
    Mint,
    Step,
    Seat,
    Approve,
    Publish,
}

pub struct World {
    pub rng: StdRng,
    pub ledger: Ledger,
    pub params: Params,
    pub deployment: Deployment,
    /// The output that holds each of our tokens.
    pub held: BTreeMap<String, Held>,
    /// Whether every edge needs one comptroller and two of finance, or each its own quorums.
    uniform: bool,
    seed: Held,
    collateral: Utxo,
    scripts: BTreeMap<Address, Utxo>,
}

impl World {
    /// Before the genesis.
    pub fn new(seed: u64, uniform: bool) -> Self {
        let mut ledger = Ledger::default();
        let params = params(&ledger);
        let funds = [utxo(ledger.fund(wallet().as_bytes(), 100 * ADA + seed))];
        let collateral = utxo(ledger.fund(wallet().as_bytes(), 10 * ADA));
        let registry = crate::bench::registry(ROLES, 1);
        let deployed =
            deploy(Network::Devnet, &params, "ER", &registry, key(OPERATOR), &funds, &collateral);
        let deployment = deployed.unwrap().deployment;
        let scripts = deployment.scripts.each().map(|script| {
            (deployment.address(script), utxo(ledger.grant(script.utxo.cbor().to_vec()).unwrap()))
        });
        let seed_output =
            Held { at: funds[0].at(), out: Out::plain(wallet(), funds[0].lovelace()) };
        Self {
            rng: StdRng::seed_from_u64(seed),
            ledger,
            params,
            deployment,
            held: BTreeMap::new(),
            uniform,
            seed: seed_output,
            collateral,
            scripts: scripts.into(),
        }
    }

    pub fn policy(&self) -> [u8; 28] {
        *self.deployment.policy().as_bytes()
    }

    /// Puts an output on the ledger, as anyone could with tokens that are not ours.
    pub fn conjure(&mut self, out: Out) -> Held {
        assert!(out.tokens.keys().all(|(policy, _)| *policy != self.policy()));
        Held { at: utxo(self.ledger.grant(out.cbor()).unwrap()).at(), out }
    }

    /// Signed, and balanced by an input and an output of the wallet's. None if the plan needs a
    /// token of ours that it neither spends nor mints, or reads what it spends.
    pub fn build(&mut self, plan: &Plan) -> Option<Transaction> {
        let spent: BTreeSet<_> = plan.spends.iter().map(|spend| spend.held.at).collect();
        let reads_spent =
            plan.spends.iter().flat_map(|spend| &spend.reads).any(|read| spent.contains(&read.at));
        let mut change = Out::plain(wallet(), 1000 * ADA - FEE);
        change
            .tokens
            .extend(plan.mint.iter().map(|(name, &count)| ((self.policy(), name.clone()), count)));
        let inputs = plan.spends.iter().map(|spend| (&spend.held.out, 1));
        for (out, sign) in inputs.chain(plan.outputs.iter().map(|out| (out, -1))) {
            change.lovelace = change.lovelace.strict_add_signed(sign * out.lovelace as i64);
            for (token, count) in &out.tokens {
                *change.tokens.entry(token.clone()).or_default() += sign * count;
            }
        }
        let mut funds = Out::plain(wallet(), 1000 * ADA);
        funds.tokens.extend(
            change
                .tokens
                .extract_if(.., |_, count| *count < 0)
                .map(|(token, count)| (token, -count)),
        );
        if reads_spent
            || spent.len() < plan.spends.len()
            || funds.tokens.keys().any(|(policy, _)| *policy == self.policy())
        {
            return None;
        }

        let minting = (!plan.mint.is_empty())
            .then(|| self.deployment.address(&self.deployment.scripts.tokens));
        let guards = plan.spends.iter().map(|spend| &spend.held.out.address).chain(&minting);
        let scripts =
            guards.filter_map(|address| self.scripts.get(address)).map(Utxo::at).collect();
        let (policy, collateral) = (self.policy(), self.collateral.at());
        let supplies =
            Supplies { policy, funds: self.conjure(funds).at, change, collateral, scripts };
        Some(signed(&Transaction::from_bytes(plan.encode(&supplies, &self.params)).unwrap()))
    }

    /// Takes note of a plan that the ledger accepted.
    pub fn record(&mut self, plan: &Plan, transaction: &Transaction) {
        for (out, utxo) in plan.outputs.iter().zip(transaction.outputs()) {
            for (_, name) in out
                .tokens
                .keys()
                .filter(|(policy, _)| policy == self.deployment.policy().as_bytes())
            {
                self.held.insert(name.clone(), Held { at: utxo.at(), out: out.clone() });
            }
        }
    }

    #[track_caller]
    pub fn land(&mut self, plan: &Plan) {
        let transaction = self.build(plan).unwrap();
        self.ledger.submit(transaction.bytes()).unwrap();
        self.record(plan, &transaction);
    }

    pub fn read<T: Datum>(&self, token: &str) -> T {
        self.held[token].out.read().unwrap()
    }

    pub fn projects(&self) -> Vec<ProjectId> {
        self.held.keys().filter_map(|name| name.parse().ok()).collect()
    }

    pub fn guarded(&self, guard: &Script, token: &str, datum: &impl Datum) -> Out {
        Out {
            tokens: [((self.policy(), token.to_owned()), 1)].into(),
            datum: Some(datum.to_data()),
            ..Out::plain(self.deployment.address(guard), 80 * ADA)
        }
    }

    /// A step is one that the project's status allows, unless it has ended.
    pub fn honest(&mut self, act: Act) -> Plan {
        match act {
            Act::Genesis => self.genesis(),
            Act::Mint => self.mint(),
            Act::Seat => {
                let after = self.some_registry();
                self.change(token::REGISTRY, token::BOOK, &after)
            }
            Act::Approve => {
                let components = (0..self.rng.random_range(2..5))
                    .map(|_| Digest::new(self.rng.random()))
                    .collect();
                let operator = key(self.rng.random_range(100..103));
                self.change(
                    token::BOOK,
                    token::REGISTRY,
                    &Book { components, operator, ..self.read(token::BOOK) },
                )
            }
            Act::Publish => self.publish(),
            Act::Step => {
                let project = self.projects().choose(&mut self.rng).unwrap().clone();
                let status = self.held[project.as_str()]
                    .out
                    .read::<ProjectState>()
                    .map(|state| state.status);
                let allowed = Action::VARIANTS.iter().filter(|action| action.may_follow(status));
                let action = *allowed.choose(&mut self.rng).unwrap_or(&Action::Advance);
                self.step(&project, action)
            }
        }
    }

    /// This action along an edge from the project's stage, or along any edge if it has none.
    pub fn step(&mut self, project: &ProjectId, action: Action) -> Plan {
        let held = self.held[project.as_str()].clone();
        let (from, version) = match held.out.read::<ProjectState>() {
            Some(state) => (Some(state.stage), state.version),
            None => (None, held.out.read::<Blank>().unwrap().version),
        };
        let rulebook: Rulebook = self.read(&token::rulebook(version));
        let edges = || rulebook.edges.iter().enumerate().filter(|(_, edge)| edge.action == action);
        let fitting = edges().filter(|(_, edge)| edge.from == from).choose(&mut self.rng);
        let (position, edge) = fitting.or_else(|| edges().next()).unwrap();

        let registry: Registry = self.read(token::REGISTRY);
        let mut signers = Vec::new();
        for role in edge.places() {
            let free = registry
                .roles
                .get(role)
                .into_iter()
                .flatten()
                .filter(|key| !signers.contains(*key));
            let signer = free.choose(&mut self.rng).copied();
            signers.extend(signer);
        }
        let after = ProjectState {
            id: project.clone(),
            version,
            stage: edge.to,
            status: action.outcome(),
            action,
            kind: edge.kind.clone(),
            evidence: Digest::new(self.rng.random()).into(),
            attestation: Digest::new(self.rng.random()).into(),
            signers: signers.clone(),
            previous: held.at.tx,
        };
        let reads =
            vec![self.held[token::REGISTRY].clone(), self.held[&token::rulebook(version)].clone()];
        let outputs = vec![Out { datum: Some(after.to_data()), ..held.out.clone() }];
        let redeemer = Some(Redeemer::Step { action: action.to_data(), edge: position });
        Plan { spends: vec![Spend { held, redeemer, reads }], outputs, signers, ..Plan::default() }
    }

    fn genesis(&mut self) -> Plan {
        let registry = self.some_registry();
        let components = [Digest::of(b"one"), Digest::of(b"two")].into();
        let book = Book { version: 0, components, operator: key(100) };
        let scripts = &self.deployment.scripts;
        Plan {
            spends: vec![Spend { held: self.seed.clone(), redeemer: None, reads: vec![] }],
            outputs: vec![
                self.guarded(&scripts.registry, token::REGISTRY, &registry),
                self.guarded(&scripts.book, token::BOOK, &book),
                self.guarded(&scripts.counter, token::COUNTER, &Counter { next: 1 }),
            ],
            mint: [token::REGISTRY, token::BOOK, token::COUNTER]
                .map(|name| (name.to_owned(), 1))
                .into(),
            is_genesis: true,
            signers: vec![],
        }
    }

    fn mint(&mut self) -> Plan {
        let year = self.rng.random_range(2026..2040);
        self.page(year, &format!("ER-{year}-{:04}", self.read::<Counter>(token::COUNTER).next))
    }

    pub fn page(&self, year: i128, name: &str) -> Plan {
        let (Counter { next }, Book { version, operator, .. }) =
            (self.read(token::COUNTER), self.read(token::BOOK));
        let scripts = &self.deployment.scripts;
        let mut blank = self.guarded(&scripts.project, name, &version);
        let id = Data::Bytes(name.into());
        blank.datum = Some(Data::Constr(0, vec![id, version.to_data()]));
        Plan {
            spends: vec![Spend {
                held: self.held[token::COUNTER].clone(),
                redeemer: Some(Redeemer::Page { year }),
                reads: vec![self.held[token::BOOK].clone()],
            }],
            outputs: vec![
                self.guarded(&scripts.counter, token::COUNTER, &Counter { next: next + 1 }),
                blank,
            ],
            mint: [(name.to_owned(), 1)].into(),
            is_genesis: false,
            signers: vec![operator],
        }
    }

    fn change(&mut self, token: &str, reads: &str, after: &impl Datum) -> Plan {
        let Committee { keys, threshold } = self.read::<Registry>(token::REGISTRY).committee;
        let held = self.held[token].clone();
        Plan {
            outputs: vec![Out { datum: Some(after.to_data()), ..held.out.clone() }],
            spends: vec![Spend {
                held,
                redeemer: Some(Redeemer::Change),
                reads: vec![self.held[reads].clone()],
            }],
            signers: keys.into_iter().sample(&mut self.rng, threshold.into()),
            ..Plan::default()
        }
    }

    fn publish(&mut self) -> Plan {
        self.publish_after(1)
    }

    /// Publishes the version that lies so many past the book's.
    pub fn publish_after(&mut self, versions: u32) -> Plan {
        let mut book: Book = self.read(token::BOOK);
        book.version += versions;
        let (name, rulebook) = (token::rulebook(book.version), self.some_rulebook(book.version));
        let mut plan = self.change(token::BOOK, token::REGISTRY, &book);
        plan.outputs.push(self.guarded(&self.deployment.scripts.tokens, &name, &rulebook));
        plan.mint.insert(name, 1);
        plan
    }

    /// Roles draw on the same few keys, so that some keys hold two.
    fn some_registry(&mut self) -> Registry {
        let mut keys = |pool: std::ops::Range<usize>, count| -> BTreeSet<KeyHash> {
            pool.sample(&mut self.rng, count).into_iter().map(key).collect()
        };
        let roles = ROLES.map(|role| (role.parse().unwrap(), keys(20..29, 4))).into();
        let committee = Committee { keys: keys(1..8, 3), threshold: self.rng.random_range(1..=3) };
        Registry { roles, committee, appointments: Digest::new(self.rng.random()) }
    }

    fn some_rulebook(&mut self, version: u32) -> Rulebook {
        use {Action::*, Stage::*};
        let mut routes =
            vec![(Create, None, Mandate, "mandate"), (Create, None, Payment, "import")];
        for (from, to) in [(Mandate, Payment), (Payment, Mandate)] {
            routes.push((Advance, Some(from), to, "move"));
            let stays = [
                (Advance, "fix"),
                (Advance, "correction"),
                (Suspend, "suspend"),
                (Resume, "resume"),
                (Annul, "annul"),
            ];
            routes.extend(stays.map(|(action, kind)| (action, Some(from), from, kind)));
        }
        routes.extend([
            (Close, Some(Payment), Closure, "closure"),
            (Close, Some(Mandate), Mandate, "handover"),
        ]);
        let edges = routes.into_iter().map(|(action, from, to, kind)| {
            let quorums: Vec<_> = match self.uniform {
                true => vec![("comptroller", 1), ("finance", 2)],
                false => {
                    let count = self.rng.random_range(1..=2);
                    let roles = ROLES.into_iter().sample(&mut self.rng, count);
                    roles.into_iter().map(|role| (role, self.rng.random_range(1..=2))).collect()
                }
            };
            let quorums =
                quorums.into_iter().map(|(role, count)| (role.parse().unwrap(), count)).collect();
            Edge { action, from, to, kind: kind.parse().unwrap(), quorums }
        });
        in_chain_order(Rulebook {
            version,
            configuration: Digest::of(&version.to_be_bytes()),
            edges: edges.collect(),
        })
    }
}
