//! A run from a checkpoint checks what is new, and passes nothing that a whole run would fault.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::SeqCst},
};

use axum::http::StatusCode;
use govexe_audit::{Checkpoint, FetchError, Report, Scope, Stream, Unproven};
use govexe_core::{Digest, stored::Key};
use govexe_node::blockfrost::Blockfrost;
use serde_json::json;

use crate::{fault, provider::proxy, sound, unattested, world::*};

/// An auditor, and the file that they keep.
#[derive(Clone, Default)]
struct Auditor(Vec<u8>);

impl Auditor {
    async fn through(
        &mut self,
        world: &World,
        provider: &Blockfrost,
    ) -> Result<Report, FetchError> {
        let earlier = (!self.0.is_empty()).then(|| Checkpoint::read(&self.0)).transpose()?;
        let stream = Stream::after(provider, &world.deployment, earlier, true).await?;
        let (report, next) = streamed(stream, Some(&world.store)).await;
        if let Some(next) = next {
            self.0.clear();
            next.write(&mut self.0).unwrap();
        }
        Ok(report)
    }

    async fn verify(&mut self, world: &World) -> Report {
        self.through(world, &world.provider()).await.unwrap()
    }

    async fn is_refused(&self, world: &World, provider: &Blockfrost, words: &str) {
        let error = self.clone().through(world, provider).await.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[track_caller]
fn sound_after(report: &Report, earlier: usize, new: usize) {
    sound(report, new);
    assert_eq!(report.earlier.as_ref().unwrap().steps, earlier, "{report}");
}

#[tokio::test]
async fn only_what_is_new_is_read() {
    let (mut world, mut auditor) = (World::new().await, Auditor::default());
    let (first, second, unused) = (world.project.clone(), world.blank(), world.blank());
    for _ in 0..100 {
        world.step(&first, "transfer");
    }
    sound(&auditor.verify(&world).await, 104);
    let report = auditor.verify(&world).await;
    sound_after(&report, 104, 0);
    assert_eq!(report.blanks, [second.clone(), unused.clone()]);

    world.store.0.remove(&Key::Object(Digest::of(&document(world.steps[1]))));
    world.step(&first, "transfer");
    world.land(&world.rotation(FINANCE));
    world.step(&first, "transfer");
    let third = world.blank();
    for project in [&second, &third] {
        world.step(project, "mandate");
    }
    let (asked, mut other) = (Arc::new(AtomicUsize::new(0)), auditor.clone());
    let count = asked.clone();
    let counting = proxy(&world, move |_, answer| {
        count.fetch_add(1, SeqCst);
        Ok(answer)
    });
    let report = auditor.through(&world, &counting.await).await.unwrap();
    sound_after(&report, 104, 4);
    assert!(asked.load(SeqCst) <= 25, "{asked:?}");
    assert_eq!((&report.blanks, &report.withheld), (&vec![unused], &vec![]));
    assert_eq!(Vec::from_iter(report.steps().map(|it| it.position)), [105, 106, 1, 1]);
    assert!(report.unproven.contains(&Unproven::Rereading));
    sound_after(&auditor.verify(&world).await, 108, 0);

    world.devnet.ignore_from(true);
    sound_after(&other.verify(&world).await, 104, 4);
}

#[tokio::test]
async fn a_handover_is_checked_against_all_its_line_however_old() {
    let (mut world, mut auditor) = (World::new().await, Auditor::default());
    let handover = world.step(&world.project.clone(), "handover");
    sound(&auditor.verify(&world).await, 5);
    let next = world.continuation(handover);
    sound_after(&auditor.verify(&world).await, 0, 6);
    sound(&world.fetched(&world.provider(), Scope::Deployment).await, 6);
    sound_after(&auditor.verify(&world).await, 6, 0);

    world.continuation(handover);
    for _ in 0..2 {
        fault(&auditor.verify(&world).await, &[&format!("already continued by {next}")]);
    }
    assert!(!world.fetched(&world.provider(), Scope::Deployment).await.is_sound());
}

#[tokio::test]
async fn a_finding_is_made_in_a_new_step_and_at_every_run_after() {
    let (mut world, mut auditor) = (World::new().await, Auditor::default());
    let (first, second) = (world.project.clone(), world.blank());
    world.step(&second, "mandate");
    sound(&auditor.verify(&world).await, 5);

    let mut paperwork = world.paperwork(&second, "award");
    paperwork.attestation.state = world.steps[0];
    world.anchor(paperwork);
    for _ in 0..2 {
        unattested(&auditor.verify(&world).await, &[&format!("{second} step 2")]);
    }

    // The session of the fourth step was attested before the checkpoint, and is pinned after it.
    for (said, is_rewritten) in [(["propose", "seal"], false), (["seal", "propose"], true)] {
        let mut paperwork = world.paperwork(&first, "transfer");
        let pin = world.store.pin(journal(world.steps[2], COMPONENT, &said));
        paperwork.attestation.earlier.push(pin);
        world.anchor(paperwork);
        let report = auditor.verify(&world).await;
        assert_eq!(report.faults.len(), usize::from(is_rewritten), "{report}");
    }
    fault(&auditor.verify(&world).await, &["step 6", "rewritten after it was attested"]);
}

#[tokio::test]
async fn a_provider_cannot_hide_part_of_what_is_new() {
    let (mut world, mut auditor) = (World::new().await, Auditor::default());
    sound(&auditor.verify(&world).await, 4);
    let (first, known) = (world.project.clone(), world.transactions.len());
    let second = world.blank();
    for (project, kind) in [(&first, "transfer"), (&first, "transfer"), (&second, "mandate")] {
        world.step(project, kind);
    }
    for tx in world.transactions[known - 1..].iter().map(|tx| json!(tx.id())) {
        let provider = proxy(&world, move |path, mut answer| {
            if let Some(moves) = answer.as_array_mut().filter(|_| path.starts_with("assets")) {
                moves.retain(|sighting| sighting["tx_hash"] != tx);
            }
            Ok(answer)
        });
        let report = auditor.clone().through(&world, &provider.await).await.unwrap();
        assert!(!report.is_sound(), "{report}");
    }
    let lacking = proxy(&world, |path, answer| {
        match path.starts_with("addresses") && !path.contains("utxos") {
            true => Err(StatusCode::NOT_FOUND),
            false => Ok(answer),
        }
    });
    auditor.is_refused(&world, &lacking.await, "cannot say what is new").await;
    sound_after(&auditor.verify(&world).await, 4, 3);
}

#[tokio::test]
async fn a_checkpoint_that_does_not_hold_is_refused() {
    let (mut world, mut auditor) = (World::new().await, Auditor::default());
    sound(&auditor.verify(&world).await, 4);
    let (provider, other) = (world.provider(), World::funded_with(101).await);
    auditor.is_refused(&other, &other.provider(), "of another deployment").await;
    let text = String::from_utf8(auditor.0.clone()).unwrap();
    for damaged in [&text[..text.len() - 1], &text.replace(r#""steps":4"#, r#""steps":5"#), "{}"] {
        Auditor(damaged.into()).is_refused(&world, &provider, "is damaged").await;
    }
    let later = Auditor(text.replacen("checkpoint/1", "checkpoint/2", 1).into());
    later.is_refused(&world, &provider, "another release").await;
    let kept = Checkpoint::read(&auditor.0).ok();
    let blind = Stream::after(&provider, &world.deployment, kept, false).await;
    assert!(blind.err().unwrap().to_string().contains("Add --store"));

    // Blocks after the last step may come and go.
    world.devnet.produce(3).unwrap();
    sound_after(&auditor.verify(&world).await, 4, 0);
    world.devnet.roll_back(3).unwrap();
    sound_after(&auditor.verify(&world).await, 4, 0);

    world.devnet.roll_back(1).unwrap();
    auditor.is_refused(&world, &provider, "ends before the checkpoint's block").await;
    // The same step is at the same height again, in another block.
    let last = world.transactions.pop().unwrap();
    world.devnet.submit(last.bytes()).unwrap();
    auditor.is_refused(&world, &provider, "was rolled back: the provider has another").await;
}
