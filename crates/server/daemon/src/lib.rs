//! Builds the daemon's parts, starts their background work and serves their routes.
//!
//! This crate is wiring alone. The daemon holds the operator's key and no other.

/// Builds a part with clones of the named fields of `$state`. The fields after the semicolon are
/// written as in any struct.
macro_rules! part {
    ($state:ident => $part:ident { $($shared:ident),* $(; $($own:tt)*)? }) => {
        $part { $($shared: $state.$shared.clone(),)* $($($own)*)? }
    };
}

mod state;
mod tasks;

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::Context;
use futures::future::OptionFuture;
use govexe_agent_host::{MandateFacts, Relay, SigningService, Tools};
use govexe_api::{
    operator::{self, admin::Admin, audit::Audit, chat::TerminalChat},
    pages::{self, PageApi, Web},
};
use govexe_core::Digest;
use govexe_drafts::Drafts;
use govexe_home::{Chain, Contact, Home, Settings, adapters};
use govexe_keys::{Load, SigningKey};
use govexe_llm::Models;
use govexe_messaging::{Inbox, Outbox};
use govexe_operations::monitor::Health;
use govexe_process::secret;
use govexe_records::queries::Inquiry;
use govexe_rules::Rules;
use govexe_runtime::Runtime;
use govexe_sessions::Harness;
use govexe_store::{Database, EvidenceStore, Replica};
use govexe_web::Links;
use sqlx::ConnectOptions;
use tokio::net::TcpListener;

use self::{state::State, tasks::Tasks};

pub use self::state::restore;

/// How long start-up waits for the index. A daemon that is further behind serves, and says so.
const CATCH_UP: Duration = Duration::from_secs(10);

pub struct Daemon {
    pub home: Home,
    pub settings: Arc<Settings>,
    pub store: EvidenceStore,
    pub rules: Arc<Rules>,
    pub drafts: Drafts,
    /// The addresses of the pages, if they are served.
    pub links: Option<Links>,
    pub admin: Arc<Admin>,
    pub health: Arc<Health>,
    harness: Harness,
    tasks: Tasks,
    replica: Replica,
    database: Database,
    /// It is last so that the claim on the data folder outlives the database.
    pub chain: Chain,
}

impl Daemon {
    pub async fn start(
        home: Home,
        settings: Settings,
        chain: Chain,
        agent: &'static [u8],
    ) -> anyhow::Result<Self> {
        let (settings, component) = (Arc::new(settings), Digest::of(agent));
        let admin_token = home.admin_token(&settings)?;
        settings.web.check(home.deployment()?.network)?;
        let listener = bind(settings.listen).await?;
        let web_listener = OptionFuture::from(settings.web.listen.map(bind)).await.transpose()?;
        let audit_listener =
            OptionFuture::from(settings.audit.listen.map(bind)).await.transpose()?;
        let web_address = web_listener.as_ref().map(TcpListener::local_addr).transpose()?;
        let web = Web::new(&home, &settings, web_address)?;
        let (links, own_pages) = (web.links().cloned(), web.own_pages(listener.local_addr()?)?);

        let database = home.database(&settings).await?;
        let state = State::open(&home, &settings, &database, &chain, links.clone()).await?;
        let (State { replica, index, store, outbox, .. }, recovery) = (&state, state.recovery());
        store.put(agent).await?;
        state.rules.in_force().await?;

        let facts = part!(state => MandateFacts { pool, index, store, rules, records });
        let queries = part!(state => Inquiry { records, rules, intake; official: None });
        let sources = home.source_context(state.rules.time_zone().clone());
        let tools = Arc::new(part!(state => Tools {
            pool, index, store, rules, records, drafts, outbox, intake;
            recovery: recovery.clone(),
            mandates: facts.clone(),
            queries: queries.clone(),
            adapters: adapters::build(&settings.adapters, &sources)?,
            models: Models::new(&settings.models, home.root())?,
            operator: SigningKey::load(&home.path(Home::OPERATOR_KEY))?,
            gate: settings.gate,
            populations: Default::default(),
            readings: Default::default(),
            harness: Default::default(),
            component,
        }));
        let (runtime, limits) = (Runtime::new()?, settings.limits);
        let harness = Harness::new(tools.clone(), runtime, replica.clone(), store.clone(), limits);
        let harness = tools.harness.get_or_init(|| harness);
        let inbox = Arc::new(Inbox::new(replica, outbox.clone(), store.clone(), harness.clone()));
        let relay = Arc::new(part!(state => Relay {
            pool, index, rules, records, drafts, outbox; harness: harness.clone(), component
        }));
        let signing = part!(state => SigningService { drafts; facts, harness: harness.clone() });
        let audit = part!(state => Audit { index; queries, settings: settings.clone() });
        let (signing, audit) = (Arc::new(signing), Arc::new(audit));
        let admin = Arc::new(part!(state => Admin {
            pool, index, store, rules, drafts; home: home.clone(), component
        }));
        let health = Arc::new(part!(state => Health {
            pool, index, store, rules, drafts, outbox;
            settings: settings.clone(), outlook: Default::default()
        }));
        let daemon = part!(state => Self {
            replica, store, rules, drafts;
            home, settings, links, admin, health, database, chain,
            harness: harness.clone(), tasks: Tasks::new(replica.clone())
        });

        let stop = daemon.tasks.stopping();
        daemon.tasks.everywhere(index, |it| async move { it.follow(stop).await });
        let synced = tokio::time::timeout(CATCH_UP, index.synced());
        tokio::join!(harness.prepare(component), synced).0?;
        recovery.start().await?;
        relay.hold_claims().await?;
        daemon.work_in_the_background(&tools, &inbox, &relay);

        let contact = daemon.contact(listener.local_addr()?);
        let tokens = Vec::from_iter(admin_token.into_iter().chain([contact.token.as_str().into()]));
        let routes = [
            operator::admin::routes(daemon.admin.clone()),
            operator::audit::routes(audit.clone()),
            operator::chat::routes(part!(state => TerminalChat {
                outbox, store, rules;
                inbox: inbox.clone(), speaks_for_officials: daemon.settings.has_terminal_chat()
            })),
            operator::drafts::routes(signing.clone()),
            operator::erasures::routes(recovery.eraser.clone()),
            operator::motions::routes(daemon.admin.clone(), &daemon.settings.web.sites),
            operator::holds::routes(recovery.reconciler.clone()),
            operator::identities::routes(outbox.clone(), recovery.clone()),
        ];
        let page_routes = pages::routes(Arc::new(part!(state => PageApi {
            pool, index, store, rules, records, drafts, outbox, intake; recovery, signing, web
        })));
        daemon.tasks.serve(listener, operator::guarded(routes, &tokens).merge(page_routes));
        if let Some(listener) = web_listener {
            daemon.tasks.serve(listener, own_pages.merge(inbox.webhooks()));
        }
        if let Some(listener) = audit_listener {
            daemon.tasks.serve(listener, operator::audit::public_routes(audit));
        }
        daemon.home.publish_contact(&contact)?;
        Ok(daemon)
    }

    /// Sessions stop where they are, and the next start resumes them from their journals.
    pub async fn stop(self) {
        self.home.withdraw_contact();
        self.tasks.stop().await;
        self.harness.stop().await;
        self.replica.leave().await;
        self.database.close().await;
    }

    fn work_in_the_background(&self, tools: &Arc<Tools>, inbox: &Arc<Inbox>, relay: &Arc<Relay>) {
        let Tools { records, drafts, outbox, recovery, .. } = &**tools;
        let (eraser, reconciler) = (&recovery.eraser, &recovery.reconciler);
        let (tasks, stop) = (&self.tasks, self.tasks.stopping());
        tasks.everywhere(drafts, |it| async move { it.run(stop).await });
        tasks.everywhere(&self.rules, |it| async move { it.keep_in_step().await });
        tasks.everywhere(recovery, |it| async move { it.watch().await });
        tasks.everywhere(relay, |it| async move { it.resume_sessions().await });
        tasks.everywhere(inbox, Inbox::listen);
        tasks.everywhere(records, |it| async move { it.keep_projecting().await });
        tasks.everywhere(&self.health, |it| async move { it.lead_only_with_the_node().await });
        // Each source is read before an official has to wait for it. A failure shows when it is asked.
        tasks.everywhere(tools, |it| async move {
            for adapter in it.adapters.values() {
                let _ = adapter.report().await;
            }
        });
        tasks.on_the_leader(relay, |it| async move { it.notices().await });
        tasks.on_the_leader(relay, |it| async move { it.timers().await });
        tasks.on_the_leader(relay, |it| async move { it.briefings().await });
        tasks.on_the_leader(relay, |it| async move { it.reminders().await });
        tasks.on_the_leader(relay, |it| async move { it.batches().await });
        tasks.on_the_leader(inbox, Inbox::work);
        tasks.on_the_leader(outbox, Outbox::send);
        tasks.on_the_leader(outbox, |it| async move { it.run_upkeep().await });
        tasks.on_the_leader(&self.health, |it| async move { it.keep_watch().await });
        let recent = self.settings.recent_journals;
        tasks.on_the_leader(recovery, move |it| async move {
            govexe_operations::retirement::run(&it.pool, &it.store, recent).await;
        });
        let parts = (reconciler.clone(), drafts.clone(), self.rules.clone());
        tasks.on_the_leader(&parts, |it| async move { it.0.watch_the_chain(&it.1, &it.2).await });
        let (parts, when) = ((reconciler.clone(), eraser.clone()), self.settings.audit);
        tasks.on_the_leader(&parts, move |it| async move { it.0.run(&it.1, when).await });
    }

    /// How the commands on this machine reach the daemon, with a token that is new at each start.
    fn contact(&self, address: SocketAddr) -> Contact {
        let (is_private, devnet) =
            (self.settings.database_url_file.is_none(), self.chain.devnet.as_ref());
        let token = hex::encode(rand::random::<[u8; 32]>());
        secret::conceal(&token);
        Contact {
            url: format!("http://{address}"),
            token,
            database: is_private
                .then(|| self.replica.pool().connect_options().to_url_lossy().into()),
            blockfrost: devnet.map(|devnet| devnet.blockfrost_url()),
            node: devnet.map(|devnet| devnet.rpc_url()),
            web: self.links.as_ref().map(|links| links.root().into()),
        }
    }
}

async fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))
}
