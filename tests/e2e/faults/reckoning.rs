//! What must hold once the faults are over.

use std::collections::{BTreeMap, BTreeSet};

use govexe_core::{
    SessionId,
    journal::{End, EventKind},
};
use govexe_runtime::JournalRow;
use govexe_sessions::journal;
use serde_json::Value;
use sqlx::types::Text;

use super::{chaos::FINAL_DEPTH, clerk::Entered, fleet::Fleet};

pub fn steps_of(fleet: &Fleet, session: &SessionId) -> Vec<JournalRow> {
    let store = fleet.members[0].home.store().unwrap();
    let read =
        || fleet.runtime.block_on(journal::read_anywhere(fleet.pool(), &store, session)).ok();
    fleet.until("a journal", read).unwrap().steps
}

/// Waits until every transaction is final and its session has ended.
pub fn come_to_rest(fleet: &Fleet) {
    let unfinished = "SELECT (SELECT count(*) FROM submissions WHERE progress <> 'final')
        + (SELECT count(*) FROM notices)
        + (SELECT count(*) FROM sessions LEFT JOIN drafts ON session = id
           WHERE state IN ('working', 'ended') OR (state = 'waiting' AND progress = 'final'))";
    fleet.until("the last sessions to end", || {
        fleet.chain.drill(&format!("blocks {}", FINAL_DEPTH / 4));
        (fleet.number(unfinished) == 0).then_some(())
    });
}

/// `before` is the report of `verify` from before any of `entered`.
pub fn settle(fleet: &Fleet, entered: &[Entered], before: Value) {
    come_to_rest(fleet);
    fleet.await_all();

    // `verify` reads the chain itself, and not the index.
    let (verified, replayed) = (fleet.audit("verify"), fleet.audit("replay"));
    let count = before["verified"].as_u64().unwrap() + entered.len() as u64;
    assert_eq!((&verified["verified"], &replayed["replayed"]), (&count.into(), &count.into()));
    let mut expected = histories(&before);
    for Entered { project, tx, .. } in entered {
        expected.entry(project.to_string()).or_default().push(tx.to_string());
    }
    assert_eq!(histories(&verified), expected);

    let left_behind = "SELECT session FROM (
            SELECT session FROM project_locks UNION ALL SELECT session FROM reservations
            WHERE NOT EXISTS (SELECT FROM transitions WHERE project = reservations.project)) AS held
        JOIN sessions ON session = id WHERE state = 'archived'";
    assert_eq!(fleet.rows::<(String,)>(left_behind, ""), []);
    let unused = "SELECT count(*) FROM latest_outputs WHERE kind = 'blank'
                  AND token NOT IN (SELECT project FROM drafts WHERE progress = 'open')";
    assert_eq!(fleet.number(unused), 0, "a page of the book was drawn twice");

    let told: BTreeSet<(String, String, String)> = BTreeSet::from_iter(fleet.rows(
        "SELECT session, recipient, card::jsonb ->> 'receipt' FROM posts
         WHERE nullif(card, '')::jsonb ->> 'receipt' IS NOT NULL",
        "",
    ));
    for Entered { session, tx, signers, .. } in entered {
        for signer in *signers {
            let receipt = (session.to_string(), (*signer).to_owned(), tx.to_string());
            assert!(told.contains(&receipt), "there is no receipt {receipt:?}");
        }
    }

    // No outage reached the agent, even in the sessions that ended without a draft.
    for (Text(session),) in fleet.rows::<(Text<SessionId>,)>("SELECT id FROM sessions", "") {
        for JournalRow { entry, payload } in steps_of(fleet, &session) {
            assert!(entry.event != EventKind::Failure, "{session}: {payload}");
            assert!(matches!(entry.end, None | Some(End::Finished)), "{session}: {:?}", entry.end);
        }
    }
    assert_eq!(fleet.number("SELECT count(*) FROM mismatches"), 0);
}

/// A fault that no session noticed would have tested nothing.
pub fn faults_were_felt(fleet: &Fleet, entered: &[Entered]) {
    let logs: String = fleet.members.iter().map(|it| it.log()).collect();
    for words in [
        "lost its place in the database",
        "the node did not answer",
        "the chain rolled back",
        "no model answered",
    ] {
        assert!(logs.contains(words), "no replica logged {words:?}");
    }
    let has_a_summary = |it: &Entered| {
        steps_of(fleet, &it.session).iter().any(|step| step.payload.contains("A fictional step."))
    };
    // The outage may have struck the reading of a document, and so no summary.
    assert!(entered.iter().any(has_a_summary));
}

/// Each project's transactions, in order.
fn histories(report: &Value) -> BTreeMap<String, Vec<String>> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let history = |project: &Value| {
        let steps = project["steps"].as_array().unwrap().iter();
        (text(&project["id"]), steps.map(|step| text(&step["tx"])).collect::<Vec<_>>())
    };
    let projects = report["projects"].as_array().unwrap().iter().map(history);
    projects.filter(|(_, steps)| !steps.is_empty()).collect()
}
