//! Replicas under faults. `docs/replicas.md` has the variables that give the full runs.

#[path = "../../../crates/server/drafts/tests/drafts/alter.rs"]
#[expect(dead_code, reason = "the desk's tests use the rest")]
mod alter;
mod auditor;
mod chaos;
pub mod clerk;
mod crashes;
pub mod fleet;
mod mandates;
pub mod parts;
pub mod reckoning;
pub mod stranger;

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Instant,
};

use self::{
    chaos::{Chaos, Fault},
    clerk::{Clerk, Entered, work},
    fleet::Fleet,
    parts::Model,
    stranger::Stranger,
};
use crate::{
    chat::peer::{Peer, Platform},
    minio::Minio,
    site::Site,
};

pub fn setting(name: &str, usual: usize) -> usize {
    std::env::var(name).map_or(usual, |text| text.parse().expect(name))
}

pub fn seed() -> u64 {
    setting("FAULT_SEED", 1) as u64
}

#[test]
fn three_replicas_lose_nothing_and_anchor_nothing_twice_through_every_kind_of_fault() {
    let (transitions, blows) = (setting("FAULT_TRANSITIONS", 20), setting("FAULT_KILLS", 5));
    let (site, minio, model) = (Site::stopped(), Minio::start(), Model::start());
    let slack = Peer::start(Platform::SlackSocket);
    minio.adopt(&site);
    slack.configure(&site);
    site.edit("govexe.toml", |text| format!("recent_journals = 0\n{text}"));
    let fleet = Fleet::start(site, 3, chaos::FINAL_DEPTH, &model.settings());
    // The demo's steps were final after two blocks, and no rollback may reach them.
    fleet.chain.drill(&format!("blocks {}", chaos::FINAL_DEPTH));
    auditor::bind(&fleet, &slack);
    let (before, began) = (fleet.audit("verify"), Instant::now());
    let chaos = Chaos::new(&fleet, minio, model, &slack, Stranger::arrive(&fleet));

    // Each of the two plans is spread over the transitions, which go on until both are played out.
    let (anchored, plans_left, works) =
        (AtomicUsize::new(0), AtomicUsize::new(2), AtomicUsize::new(0));
    let play = |plan: Vec<(Fault, u64)>| {
        for (index, (fault, dice)) in plan.iter().enumerate() {
            let due = index * transitions / plan.len();
            fleet.until("more work", || (anchored.load(Ordering::Relaxed) >= due).then_some(()));
            chaos.strike(*fault, *dice);
        }
        plans_left.fetch_sub(1, Ordering::Relaxed);
    };
    let is_over = || {
        anchored.load(Ordering::Relaxed) >= transitions && plans_left.load(Ordering::Relaxed) == 0
    };
    let clerk = |number: u64| {
        let (mut clerk, mut entered) = (Clerk::new(&fleet, seed() << 16 | number), Vec::new());
        while !is_over() {
            let mut project = None;
            for step in
                work(works.fetch_add(1, Ordering::Relaxed)).iter().take_while(|_| !is_over())
            {
                let done = clerk.enter(step, project.as_ref());
                project = Some(done.project.clone());
                entered.push(done);
                anchored.fetch_add(1, Ordering::Relaxed);
            }
        }
        entered
    };
    let (entered, asked): (Vec<Entered>, _) = thread::scope(|scope| {
        for plan in chaos::plans(seed(), blows) {
            scope.spawn(|| fleet.abort_on_panic(|| play(plan)));
        }
        let (fleet, clerk) = (&fleet, &clerk);
        let clerks = (0..(transitions as u64 / 5).clamp(1, 16))
            .map(|number| scope.spawn(move || fleet.abort_on_panic(|| clerk(number))));
        let clerks: Vec<_> = clerks.collect();
        let asked = fleet.abort_on_panic(|| auditor::ask_until(fleet, &slack, is_over));
        (clerks.into_iter().flat_map(|it| it.join().unwrap()).collect(), asked)
    });

    let (lasted, struck) = (began.elapsed(), chaos.struck());
    println!("seed {}: {} transitions in {lasted:.0?} through {struck:?}", seed(), entered.len());
    let idle: Vec<_> = Fault::ALL.iter().filter(|fault| !struck.contains_key(fault)).collect();
    assert!(idle.is_empty(), "these faults never came up: {idle:?}");
    auditor::was_answered(&fleet, &slack, &asked);
    reckoning::settle(&fleet, &entered, before);
    reckoning::faults_were_felt(&fleet, &entered);
    chaos.stranger.left_no_mark();
}
