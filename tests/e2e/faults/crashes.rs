//! A lone daemon is killed at each write of a session's journal. A trigger holds the write back
//! meanwhile, so the binary needs no switch for this.

use std::thread;

use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use serde_json::Value;
use sqlx::{ConnectOptions, Connection};

use super::{
    clerk::{Clerk, Entered, work},
    fleet::Fleet,
    reckoning::{come_to_rest, settle, steps_of},
    seed, setting,
};
use crate::site::Site;

const BARRIER: &str = "
    CREATE FUNCTION barrier() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN PERFORM pg_advisory_xact_lock_shared(1, NEW.position); RETURN NEW; END $$;
    CREATE TRIGGER barrier BEFORE INSERT ON journal FOR EACH ROW EXECUTE FUNCTION barrier()";

#[derive(Debug, Clone, Copy)]
enum Write {
    /// The step is in the journal, and none of its calls has run.
    Lands,
    /// The calls of the step before have run, and nothing says so.
    IsLost,
}

#[test]
fn a_daemon_killed_at_any_journal_write_makes_the_same_draft_and_one_transaction() {
    let fleet = Fleet::start(Site::stopped(), 1, 2, "");
    let before = fleet.audit("verify");
    fleet.runtime.block_on(sqlx::raw_sql(BARRIER).execute(fleet.pool())).unwrap();
    let create = |number: usize| {
        let entered = Clerk::new(&fleet, number as u64).enter(&work(number)[0], None);
        come_to_rest(&fleet);
        entered
    };
    let mut entered = vec![create(0)];
    let undisturbed = outcome(&fleet, &entered[0]);

    let positions = 0..steps_of(&fleet, &entered[0].session).len() as i32;
    let mut kills: Vec<_> =
        positions.flat_map(|at| [(at, Write::Lands), (at, Write::IsLost)]).collect();
    let all = kills.len();
    kills.shuffle(&mut StdRng::seed_from_u64(seed()));
    kills.truncate(setting("FAULT_KILLS", 3));
    for &(position, write) in &kills {
        let number = entered.len();
        let done = killed_at(&fleet, position, write, || create(number));
        assert_eq!(outcome(&fleet, &done), undisturbed, "killed at {position}: {write:?}");
        entered.push(done);
    }
    println!("killed at {} of {all} moments", kills.len());
    settle(&fleet, &entered, before);
}

fn killed_at<T: Send>(
    fleet: &Fleet,
    position: i32,
    write: Write,
    work: impl FnOnce() -> T + Send,
) -> T {
    let mut gate = fleet.runtime.block_on(fleet.pool().connect_options().connect()).unwrap();
    let close = sqlx::query("SELECT pg_advisory_lock(1, $1)").bind(position);
    fleet.runtime.block_on(close.execute(&mut gate)).unwrap();
    let held = || {
        fleet.rows::<(i32,)>("SELECT pid FROM pg_locks WHERE classid = 1 AND NOT granted", "").pop()
    };
    thread::scope(|scope| {
        let worker = scope.spawn(|| fleet.abort_on_panic(work));
        let (writer,) = fleet.until("the write", held);
        fleet.members[0].kill();
        if let Write::IsLost = write {
            let cut = "SELECT pg_terminate_backend($1::integer, 60000)";
            assert_eq!(fleet.rows::<(bool,)>(cut, &writer.to_string()), [(true,)]);
        }
        fleet.runtime.block_on(gate.close()).unwrap();
        fleet.until("the write to end", || held().is_none().then_some(()));
        fleet.await_all();
        worker.join().unwrap()
    })
}

/// The session's calls, and what its draft says but for the numbers that each work has its own of.
fn outcome(fleet: &Fleet, entered: &Entered) -> (Vec<String>, Value) {
    let steps = steps_of(fleet, &entered.session);
    let calls = steps.into_iter().flat_map(|step| step.entry.calls).map(|call| call.tool);
    let query = "SELECT jsonb_build_array(
            places, transition - '{project,spends,evidence,attestation}'::text[],
            (record::jsonb - 'project' - 'asked') #- '{items,0,file_number,value}')
        FROM drafts JOIN records USING (tx) WHERE session = $1";
    // Asking about the project copies its record into the database.
    let status = format!("status {}", entered.project);
    let mut ask = crate::site::govexe(&["chat", "--as", "auditor", "--say", &status, "--data"]);
    assert!(ask.arg(fleet.members[0].home.root()).output().unwrap().status.success());
    come_to_rest(fleet);
    let (draft,) = fleet.rows(query, entered.session.as_str()).remove(0);
    (calls.collect(), draft)
}
