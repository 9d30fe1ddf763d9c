//! The demo's deployment, served by replicas that each have a data folder and share all the rest.

use std::{
    fs,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    process::{Child, Command},
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use govexe_api::Client;
use govexe_home::Home;
use govexe_store::Database;
use sqlx::{ConnectOptions, FromRow, PgPool, postgres::PgRow};
use tokio::runtime::Runtime;

use super::{parts::Chain, stranger};
use crate::site::{Site, eventually, govexe, json};

pub const TAKEOVER: Duration = Duration::from_secs(2);

pub struct Fleet {
    pub members: Vec<Member>,
    pub chain: Chain,
    database: Option<Database>,
    pub runtime: Runtime,
    /// The demo's data folder, with its keys and the database's files.
    pub home: Home,
    _site: Mutex<Site>,
    has_failed: AtomicBool,
}

pub struct Member {
    pub home: Home,
    process: Mutex<Option<Child>>,
}

impl Fleet {
    /// The site must be stopped. `more` is added to each replica's settings.
    pub fn start(site: Site, size: usize, final_depth: u16, more: &str) -> Self {
        // Our dependencies link two providers, so rustls cannot choose one by itself.
        let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
        let runtime = Runtime::new().unwrap();
        let database = runtime.block_on(Database::private(&site.path("postgres"))).unwrap();
        let chain = Chain::start(&site.path("devnet"), &stranger::address());

        let text = fs::read_to_string(site.path("govexe.toml")).unwrap();
        let mut settings: toml::Table = format!("{text}\n{more}").parse().unwrap();
        settings.remove("adapters");
        settings.insert("database_url_file".into(), "database.url".into());
        settings.insert("takeover_seconds".into(), (TAKEOVER.as_secs() as u32).into());
        // A test that leaves this out may look at any journal's rows.
        settings.entry("recent_journals").or_insert(u32::MAX.into());
        let shared = site.path("store").display().to_string();
        settings.entry("store").or_insert(toml::toml! { folder = shared }.into());
        let table = settings["chain"].as_table_mut().unwrap();
        table.insert("node".into(), chain.node.clone().into());
        table.insert("final_depth".into(), u32::from(final_depth).into());

        let entries = fs::read_dir(site.path("")).unwrap().map(|entry| entry.unwrap().path());
        let files: Vec<_> = entries.filter(|path| path.is_file()).collect();
        let member = |number: usize| {
            let home = Home::new(site.path(&format!("replica-{number}")));
            home.create().unwrap();
            let mut copy = Command::new("cp");
            copy.arg("-a").arg(site.path(Home::CONFIG)).args(&files).arg(home.root());
            assert!(copy.status().unwrap().success());
            let mut url = database.pool().connect_options().to_url_lossy();
            url.query_pairs_mut().append_pair("application_name", &number.to_string());
            fs::write(home.path("database.url"), url.as_str()).unwrap();
            fs::write(home.path(Home::SETTINGS), settings.to_string()).unwrap();
            Member { home, process: Mutex::default() }
        };
        let members = (0..size).map(member).collect();
        let has_failed = AtomicBool::new(false);
        let (home, _site) = (Home::new(site.path("")), Mutex::new(site));
        let fleet =
            Self { members, chain, database: Some(database), runtime, home, _site, has_failed };
        fleet.members.iter().for_each(Member::launch);
        fleet.await_all();
        fleet
    }

    /// Starts again any replica that could not start, as in an outage, until all of them serve.
    pub fn await_all(&self) {
        for member in &self.members {
            self.until("a replica to serve", || {
                if member.has_exited() {
                    assert!(member.client().is_none(), "a replica exited while it served");
                    member.launch();
                }
                member.client()
            });
        }
    }

    pub fn pool(&self) -> &PgPool {
        self.database.as_ref().unwrap().pool()
    }

    /// A look at the database, which may be down for a moment.
    #[track_caller]
    pub fn rows<T>(&self, query: &'static str, argument: &str) -> Vec<T>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        self.until(query, || {
            match self.runtime.block_on(sqlx::query_as(query).bind(argument).fetch_all(self.pool()))
            {
                Err(sqlx::Error::Database(error)) if error.code().unwrap().starts_with("42") => {
                    panic!("{query}: {error}")
                }
                Err(error @ sqlx::Error::ColumnDecode { .. }) => panic!("{query}: {error}"),
                outcome => outcome.ok(),
            }
        })
    }

    #[track_caller]
    pub fn number(&self, query: &'static str) -> i64 {
        self.rows::<(i64,)>(query, "")[0].0
    }

    /// The members that are present, and whether each leads.
    pub fn present(&self) -> Vec<(usize, bool)> {
        let query = "SELECT application_name, replica IN (SELECT replica FROM leader)
                     FROM replica_connections JOIN pg_stat_activity USING (pid) WHERE is_lifeline";
        let rows: Vec<(String, bool)> = self.rows(query, "");
        rows.into_iter().filter_map(|(name, leads)| Some((name.parse().ok()?, leads))).collect()
    }

    /// Runs `verify` or `replay`, which must find nothing wrong, and gives its report.
    #[track_caller]
    pub fn audit(&self, command: &str) -> serde_json::Value {
        let arguments = [command, "--json", "--blockfrost", &self.chain.blockfrost, "--data"];
        json(&govexe(&arguments).arg(self.members[0].home.root()).output().unwrap())
    }

    #[track_caller]
    pub fn until<T>(&self, what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
        eventually(what, || {
            assert!(!self.has_failed.load(Ordering::Relaxed), "another thread has failed");
            attempt().or_else(|| {
                thread::sleep(Duration::from_millis(50));
                None
            })
        })
    }

    /// Keeps the other threads from waiting for one that has failed.
    pub fn abort_on_panic<T>(&self, work: impl FnOnce() -> T) -> T {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            self.has_failed.store(true, Ordering::Relaxed);
            resume_unwind(panic)
        })
    }
}

impl Member {
    pub fn launch(&self) {
        let log = fs::File::options().create(true).append(true).open(self.home.path("log"));
        let mut serve = govexe(&["serve", "--data"]);
        serve.env("GOVEXE_LOG", "off,govexe=warn,govexe_indexer=info");
        let process = serve.arg(self.home.root()).stderr(log.unwrap()).spawn().unwrap();
        *self.process.lock().unwrap() = Some(process);
    }

    pub fn kill(&self) {
        if let Some(mut process) = self.process.lock().unwrap().take() {
            process.kill().unwrap();
            process.wait().unwrap();
        }
        let _ = fs::remove_file(self.home.path("daemon.json"));
    }

    pub fn pid(&self) -> u32 {
        self.process.lock().unwrap().as_ref().unwrap().id()
    }

    pub fn client(&self) -> Option<Client> {
        Client::of(&self.home).ok()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.home.path("log")).unwrap_or_default()
    }

    fn has_exited(&self) -> bool {
        self.process.lock().unwrap().as_mut().is_none_or(|it| it.try_wait().unwrap().is_some())
    }
}

impl Drop for Fleet {
    fn drop(&mut self) {
        self.members.iter().for_each(Member::kill);
        self.runtime.block_on(self.database.take().unwrap().close());
        if thread::panicking() {
            let kept = format!("{}/failed-{}", env!("CARGO_TARGET_TMPDIR"), rand::random::<u32>());
            let _ = Command::new("cp").arg("-a").arg(self.home.root()).arg(&kept).status();
            eprintln!("the database, the chain and each replica's log are kept in {kept}");
        }
    }
}
