//! Starting and stopping the whole daemon.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use govexe_core::Digest;
use govexe_harness::{Harness, Runtime};
use govexe_store::Database;
use sqlx::ConnectOptions;
use tokio::net::TcpListener;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{Chain, Home, Services, Settings, api, home::Contact, host::Tools, relay, reminders};

/// How long start-up waits for the index. A daemon that is further behind serves, and says so.
const CATCH_UP: Duration = Duration::from_secs(10);

pub struct Daemon {
    services: Arc<Services>,
    stop: CancellationToken,
    tasks: TaskTracker,
    database: Database,
    chain: Chain,
}

impl Daemon {
    pub async fn start(
        home: Home,
        settings: Settings,
        chain: Chain,
        component: &'static [u8],
    ) -> anyhow::Result<Self> {
        let listen = settings.listen;
        let listener = TcpListener::bind(listen)
            .await
            .with_context(|| format!("cannot listen on {listen}"))?;
        let database = home.database(&settings).await?;
        let (pool, limits) = (database.pool().clone(), settings.limits);
        let services =
            Services::open(home, settings, pool.clone(), chain.node.clone(), Digest::of(component));
        let services = Arc::new(services.await?);
        let public = api::audit::public_server(services.clone()).await?;
        services.store.put(component).await?;
        let host = Arc::new(Tools(services.clone()));
        let harness = Harness::new(host, Runtime::new()?, pool, services.store.clone(), limits);
        let harness = services.harness.get_or_init(|| harness).clone();

        let daemon = Self {
            services,
            stop: CancellationToken::new(),
            tasks: TaskTracker::new(),
            database,
            chain,
        };
        daemon.follow_the_chain();
        let level = tokio::time::timeout(CATCH_UP, daemon.services.index.level());
        let (compiled, _) = tokio::join!(harness.prepare(daemon.services.component), level);
        compiled?;
        daemon.spawn(relay::notices);
        daemon.spawn(relay::timers);
        daemon.spawn(load_sources);
        daemon.spawn(reminders::send_hourly);
        daemon.spawn(api::admin::watch_wallet);
        daemon.spawn(crate::reconcile::in_the_background);
        if let Some(server) = public {
            daemon.spawn(|_| server);
        }
        daemon.serve(listener)?;
        Ok(daemon)
    }

    pub fn services(&self) -> &Arc<Services> {
        &self.services
    }

    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    /// Sessions stop where they are, and the next start resumes them from their journals.
    pub async fn stop(self) {
        self.services.home.withdraw_contact();
        self.stop.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        if let Ok(harness) = self.services.harness() {
            harness.stop().await;
        }
        self.database.close().await;
    }

    /// Runs a task until the daemon stops.
    fn spawn<F: Future<Output: Send> + Send + 'static>(
        &self,
        task: impl FnOnce(Arc<Services>) -> F,
    ) {
        self.tasks.spawn(self.stop.clone().run_until_cancelled_owned(task(self.services.clone())));
    }

    fn follow_the_chain(&self) {
        let (index, stop) = (self.services.index.clone(), self.stop.clone());
        self.tasks.spawn(async move { index.follow(stop).await });
        let (desk, stop) = (self.services.desk.clone(), self.stop.clone());
        self.tasks.spawn(async move { desk.run(stop).await });
    }

    fn serve(&self, listener: TcpListener) -> anyhow::Result<()> {
        let is_private = self.services.settings.database_url_file.is_none();
        let contact = Contact {
            url: format!("http://{}", listener.local_addr()?),
            token: hex::encode(rand::random::<[u8; 32]>()),
            database: is_private
                .then(|| self.services.pool.connect_options().to_url_lossy().into()),
            blockfrost: self.chain.devnet.as_ref().map(|devnet| devnet.blockfrost_url()),
        };
        self.spawn(|services| {
            axum::serve(listener, api::router(services, &contact.token)).into_future()
        });
        self.services.home.publish_contact(&contact)
    }
}

/// Reads each source before an official has to wait for it. A failure shows when it is asked.
async fn load_sources(services: Arc<Services>) {
    for adapter in services.adapters.values() {
        let _ = adapter.report().await;
    }
}
