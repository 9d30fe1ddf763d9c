//! A small deployment on a devnet, with the evidence that a daemon would have stored.

mod paperwork;

use std::collections::BTreeMap;

use govexe_audit::{Checkpoint, History, Objects, Report, Scope, Stream, verify};
use govexe_builder::{Composer, Deployed, Founder, Governing, Predecessor, Sources};
use govexe_core::{
    Action, Digest, KeyHash, ProjectId, Stage, Transition, TxHash,
    rules::{Committee, Edge, Registry, Rulebook, SignerSlot},
};
use govexe_devnet::{Devnet, Options};
use govexe_keys::SigningKey;
use govexe_ledger::{
    Address, Book, Content, Deployment, Network, Params, Release, Transaction, Utxo, token,
};
use govexe_node::{Endpoint, Node, blockfrost::Blockfrost};
pub use paperwork::{
    COMPONENT, CONFIGURATION, Paperwork, Store, contract, document, hidden, journal, supplier,
};

const ADA: u64 = 1_000_000;
pub const OPERATOR: u8 = 0;
pub const COMMITTEE: [u8; 2] = [1, 2];
pub const EXECUTIVE: u8 = 3;
pub const FINANCE: u8 = 4;
pub const NEWCOMER: u8 = 5;
pub const NEW_COMMITTEE: [u8; 2] = [6, 7];

pub fn secret(number: u8) -> SigningKey {
    SigningKey::from_seed([number; 32])
}

pub fn key(number: u8) -> KeyHash {
    secret(number).hash()
}

/// By the operator and by each key that it asks for.
pub fn signed(tx: &Transaction) -> Transaction {
    let signs = |key: &SigningKey| tx.required_signers().contains(&key.hash());
    let keys = (1..=NEW_COMMITTEE[1]).map(secret).filter(signs).chain([secret(OPERATOR)]);
    tx.signed(&keys.map(|key| key.witness(tx.id())).collect::<Vec<_>>()).unwrap()
}

pub fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let text = hex::encode(bytes);
    assert!(text.contains(&hex::encode(old)), "nothing to replace");
    hex::decode(text.replace(&hex::encode(old), &hex::encode(new))).unwrap()
}

pub fn registry(finance: u8) -> Registry {
    let seat = |role: &str, holder| (role.parse().unwrap(), [key(holder)].into());
    Registry {
        roles: [seat("executive", EXECUTIVE), seat("finance", finance)].into(),
        committee: Committee { keys: COMMITTEE.map(key).into(), threshold: 2 },
        appointments: Digest::of(b"appointments"),
    }
}

fn edge(kind: &str) -> Edge {
    use {Action::*, Stage::*};
    let (action, from, to, roles) = match kind {
        "mandate" => (Create, None, Mandate, &["executive"][..]),
        "award" => (Advance, Some(Mandate), Payment, &["executive"][..]),
        "transfer" => (Advance, Some(Payment), Payment, &["executive", "finance"][..]),
        "handover" => (Close, Some(Payment), Payment, &["executive"][..]),
        _ => (Create, None, Payment, &["executive"][..]),
    };
    let quorums = roles.iter().map(|role| (role.parse().unwrap(), 1)).collect();
    Edge { action, from, to, kind: kind.parse().unwrap(), quorums }
}

#[derive(Clone)]
pub struct World {
    pub devnet: Devnet,
    pub deployment: Deployment,
    pub store: Store,
    /// The latest output with each token.
    pub held: BTreeMap<String, Utxo>,
    pub transactions: Vec<Transaction>,
    /// The first project. It has a mandate, an award and two transfers.
    pub project: ProjectId,
    pub steps: Vec<TxHash>,
    params: Params,
    collateral: Utxo,
}

impl World {
    /// Finance's key is rotated between the two transfers.
    pub async fn new() -> Self {
        Self::funded_with(100).await
    }

    /// Other funds make another seed, and so another deployment.
    pub async fn funded_with(ada: u64) -> Self {
        let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
        let devnet = Devnet::start(Options::default()).await.unwrap();
        let params = Node::new(Endpoint::open(devnet.rpc_url())).unwrap().params().await.unwrap();
        let (funds, collateral) = ([coin(&devnet, ada)], coin(&devnet, 5));
        let (registry, release) = (&registry(FINANCE), Release::NEWEST);
        let founder = Founder {
            params: &params,
            release,
            registry,
            operator: key(OPERATOR),
            funds: &funds,
            collateral: &collateral,
        };
        let founded = founder.first(Network::Devnet, "ER").unwrap();
        let mut world = Self {
            devnet,
            deployment: founded.deployment,
            store: Store::default(),
            held: BTreeMap::new(),
            transactions: vec![],
            project: ProjectId::new("ER", 2026, 1).unwrap(),
            steps: vec![],
            params,
            collateral,
        };
        world.found(&founded.transactions);
        world.publish();

        let project = world.blank();
        world.steps =
            ["mandate", "award", "transfer"].map(|kind| world.step(&project, kind)).into();
        world.land(&world.rotation(NEWCOMER));
        let last = world.step(&project, "transfer");
        world.steps.push(last);
        world
    }

    /// Those that only publish scripts are no part of the history.
    pub fn found(&mut self, transactions: &[Transaction]) {
        for tx in transactions {
            if tx.outputs()[0].script().is_none() {
                self.land(tx);
            } else {
                self.devnet.submit(signed(tx).bytes()).unwrap();
            }
        }
    }

    pub fn content(&self, token: &str) -> Content {
        self.deployment.read(&self.held[token]).unwrap()
    }

    /// The sitting committee publishes the next version of the rules.
    pub fn publish(&mut self) -> TxHash {
        let Content::Book(book) = self.content(token::BOOK) else { panic!() };
        let (version, configuration) = (book.version + 1, Digest::of(CONFIGURATION));
        let edges = ["mandate", "award", "transfer", "handover", "continue"].map(edge).into();
        let rulebook = Rulebook { version, configuration, edges };
        let book = Book { version, components: [Digest::of(COMPONENT)].into(), ..book };
        self.land(
            &self.govern(|composer, from| {
                composer.change_book(&book, Some(&rulebook), from).unwrap()
            }),
        )
    }

    pub fn predecessor(&self) -> Predecessor {
        let (Content::Book(book), Content::Counter { next }) =
            (self.content(token::BOOK), self.content(token::COUNTER))
        else {
            panic!()
        };
        let governs = |tx: &&Transaction| {
            let mut made = self.deployment.observe(tx).into_iter();
            made.any(|it| matches!(it.content, Content::Book(_) | Content::Registry(_)))
        };
        Predecessor {
            deployment: self.deployment.clone(),
            governance: self.transactions.iter().filter(governs).map(Transaction::id).collect(),
            registry: self.held[token::REGISTRY].clone(),
            book,
            next_serial: next,
        }
    }

    /// A successor with other validators and this committee. Nothing of it is on chain yet.
    pub fn successor(&self, earlier: &Predecessor, committee: [u8; 2]) -> Deployed {
        let committee = Committee { keys: committee.map(key).into(), threshold: 2 };
        let founder = Founder {
            params: &self.params,
            release: Release::named("1-traced").unwrap(),
            registry: &Registry { committee, ..registry(FINANCE) },
            operator: key(OPERATOR),
            funds: &[coin(&self.devnet, 200)],
            collateral: &self.collateral,
        };
        founder.successor(earlier).unwrap()
    }

    pub fn move_to(&mut self, Deployed { deployment, transactions }: Deployed) {
        self.deployment = deployment;
        self.found(&transactions);
    }

    pub fn composer(&self) -> Composer<'_> {
        Composer {
            deployment: &self.deployment,
            params: &self.params,
            collateral: &self.collateral,
        }
    }

    pub fn govern(&self, change: impl FnOnce(Composer, Governing) -> Transaction) -> Transaction {
        let (registry, book) = (&self.held[token::REGISTRY], &self.held[token::BOOK]);
        let Content::Registry(sitting) = self.content(token::REGISTRY) else { panic!() };
        let (signers, funds) = (Vec::from_iter(sitting.committee.keys), [coin(&self.devnet, 100)]);
        let (signers, funds) = (&signers[..], &funds[..]);
        change(self.composer(), Governing { registry, book, signers, funds, anchor: None })
    }

    pub fn rotation(&self, finance: u8) -> Transaction {
        self.govern(|composer, from| composer.change_registry(&registry(finance), from).unwrap())
    }

    pub fn blank(&mut self) -> ProjectId {
        let (counter, book) = (&self.held[token::COUNTER], &self.held[token::BOOK]);
        let funds = [coin(&self.devnet, 1_010)];
        let tx = self.composer().mint_blank(counter, book, 2026, 1_000 * ADA, &funds).unwrap();
        self.land(&tx);
        let Some(Content::Blank(blank)) = self.deployment.read(&tx.outputs()[1]) else { panic!() };
        blank.project
    }

    pub fn paperwork(&self, project: &ProjectId, kind: &str) -> Paperwork {
        Paperwork::new(project, &edge(kind), self.held[project.as_str()].at().tx)
    }

    /// Signed by whoever holds the roles in the registry that [`World::held`] has.
    pub fn draft(&self, transition: &Transition) -> Transaction {
        let version = match self.content(transition.project.as_str()) {
            Content::Blank(blank) => blank.version,
            Content::Transition { state, .. } => state.version,
            other => panic!("{other:?}"),
        };
        let frozen = self.deployment.move_after(&transition.project).map(|it| &it.registry);
        let sources = Sources {
            state: &self.held[transition.project.as_str()],
            registry: frozen.unwrap_or(&self.held[token::REGISTRY]),
            rulebook: &self.held[&token::rulebook(version)],
            top_up: None,
        };
        let Some(Content::Registry(registry)) = self.deployment.read(sources.registry) else {
            panic!()
        };
        let places: Vec<_> = (edge(transition.kind.as_str()).places())
            .map(|role| SignerSlot {
                role: role.clone(),
                key: *registry.roles[role].first().unwrap(),
            })
            .collect();
        self.composer().transition(transition, &places, sources).unwrap()
    }

    pub fn anchor(&mut self, paperwork: Paperwork) -> TxHash {
        let transition = paperwork.seal(&mut self.store);
        self.land(&self.draft(&transition))
    }

    pub fn step(&mut self, project: &ProjectId, kind: &str) -> TxHash {
        self.anchor(self.paperwork(project, kind))
    }

    /// A new project that says it carries on from a transaction.
    pub fn continuation(&mut self, handover: TxHash) -> ProjectId {
        let project = self.blank();
        let mut paperwork = self.paperwork(&project, "continue");
        paperwork.record.cites = Some(handover);
        self.anchor(paperwork);
        project
    }

    pub fn land(&mut self, tx: &Transaction) -> TxHash {
        let tx = signed(tx);
        self.devnet.submit(tx.bytes()).unwrap();
        for found in self.deployment.observe(&tx) {
            let name = self
                .deployment
                .generations()
                .find_map(|it| found.utxo.token_of(it.policy()))
                .unwrap();
            self.held.insert(String::from_utf8(name.to_vec()).unwrap(), found.utxo);
        }
        self.transactions.push(tx.clone());
        tx.id()
    }

    pub fn position(&self, tx: TxHash) -> usize {
        self.transactions.iter().position(|it| it.id() == tx).unwrap()
    }

    pub fn history(&self) -> History {
        History::new(self.deployment.clone(), Scope::Deployment, self.transactions.clone())
    }

    pub fn provider(&self) -> Blockfrost {
        Blockfrost::new(&self.devnet.blockfrost_url(), None).unwrap()
    }

    /// From the transactions in hand, with the store.
    pub fn report(&self) -> Report {
        verify(&self.history(), Some(&self.store)).unwrap()
    }

    /// From the chain alone. Streaming the history must give the same report, or if that has a
    /// fault, prove the same steps.
    pub async fn fetched(&self, provider: &Blockfrost, scope: Scope) -> Report {
        let history = History::fetch(provider, self.deployment.clone(), scope.clone()).await;
        let held = verify(&history.unwrap(), None).unwrap();
        let stream = Stream::open(provider, self.deployment.clone(), scope).await;
        let (report, _) = streamed(stream.unwrap(), None).await;
        assert_eq!(
            (report.is_sound(), report.verified),
            (held.is_sound(), held.verified),
            "{report}"
        );
        assert!(
            !held.is_sound() || serde_json::json!(report) == serde_json::json!(held),
            "{report}"
        );
        held
    }
}

/// Verifies so few transactions at a time that every line and every move of the counter is at an edge.
pub async fn streamed(
    stream: Stream<'_, Blockfrost>,
    objects: Option<&dyn Objects>,
) -> (Report, Option<Checkpoint>) {
    let then = async |_: &Report, _| Ok::<_, Box<dyn std::error::Error>>(());
    stream.at_once(1).verify(objects, |_| (), then).await.unwrap()
}

pub fn coin(devnet: &Devnet, ada: u64) -> Utxo {
    devnet.fund(Address::of_key(Network::Devnet, key(OPERATOR)).as_bytes(), ada * ADA).unwrap();
    serde_json::from_value(serde_json::json!(devnet.dump().genesis.last())).unwrap()
}
