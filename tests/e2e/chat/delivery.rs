//! The outbox through a platform's outages, limits and refusals.

use serde_json::{Value, json};

use super::{conformance::decree, office::Office, peer::Platform};
use crate::site::{CLOSED, OPEN, assert_says, eventually, json, printed};

#[derive(serde::Deserialize)]
struct Call {
    path: String,
    /// In milliseconds.
    at: f64,
    failed: bool,
}

fn calls(office: &Office, path: &str) -> Vec<Call> {
    let calls: Vec<Call> = office.peer.ask("calls", Value::Null);
    calls.into_iter().filter(|call| call.path.contains(path)).collect()
}

fn failures(office: &Office, path: &str) -> usize {
    calls(office, path).iter().filter(|call| call.failed).count()
}

fn survives(platform: Platform, post: &str, refusal: Value, advice: &str) {
    let mut office = Office::open(platform);
    office.peer.fail(json!({ "status": 503 }));
    office.say("works", "works", &format!("status {}", *OPEN), &[&decree()]);
    office.tell("works", &format!("status {}", *CLOSED));
    office.tell("finance", "help");
    eventually("a failed post", || (failures(&office, post) > 0).then_some(()));
    assert!(office.peer.read("works").is_empty());
    office.site.kill();
    office.peer.recover();
    office.site.start();
    office.settles();
    let answers = office.peer.read("works");
    let [first, second] = answers.as_slice() else { panic!("{answers:#?}") };
    assert_says(&first.words, &OPEN);
    assert_says(&second.words, &CLOSED);
    office.sees("finance", "You sign: I cannot");

    let before = calls(&office, post).len();
    let (headers, body) =
        (json!({ "retry-after": "3" }), json!({ "ok": false, "error": "ratelimited" }));
    office
        .peer
        .fail(json!({ "status": 429, "headers": headers, "body": body, "times": 1, "path": post }));
    (0..6).for_each(|_| office.tell("auditor", "help"));
    office.settles();
    let times: Vec<_> = calls(&office, post)[before..].iter().map(|call| call.at).collect();
    let [throttled, first, .., last] = times[..] else { panic!("{times:?}") };
    // Four may go at once, and then one a second.
    assert!(first - throttled >= 2_950.0 && last - first >= 1_500.0, "{times:?}");

    let before = failures(&office, post);
    office.peer.fail(refusal);
    office.tell("comptroller", "help");
    assert_says(&office.site.hears("operator", "A post to comptroller"), advice);
    office.settles();
    assert_eq!(failures(&office, post), before + 1);
    let listed = office.site.run(&["outbox"]);
    assert_eq!(listed.status.code(), Some(1));
    assert_says(&printed(&listed), &format!("1 to comptroller on {}, given up", platform.name()));
    office.peer.recover();
    assert_eq!(json(&office.site.run(&["outbox", "--retry", "--json"]))["retried"], 1);
    office.sees("comptroller", "You sign: I cannot");
}

#[test]
fn slack() {
    let refusal = json!({ "status": 200, "body": { "ok": false, "error": "token_revoked" } });
    survives(Platform::Slack, "chat.postMessage", refusal, "Copy the token again");
}

#[test]
fn a_card_that_was_deleted_is_posted_anew_and_what_was_given_up_can_be_dropped() {
    let office = Office::open(Platform::Teams);
    office.tell("procurement", &format!("award {}", *OPEN));
    office.settles();
    office.peer.fail(json!({ "status": 404, "path": "/activities/" }));
    office.site.sign(&OPEN, "procurement");
    assert!(!office.sees("executive", "Procurement Office: signed").edited);
    office.settles();

    office.peer.fail(json!({ "status": 403 }));
    office.tell("works", "help");
    office.settles();
    assert_eq!(json(&office.site.run(&["outbox", "--discard", "--json"]))["discarded"], 1);
    assert_eq!(json(&office.site.run(&["outbox", "--json"])), json!([]));
}

#[test]
fn teams() {
    let refusal =
        json!({ "status": 403, "body": { "error": { "code": "ConversationBlockedByUser" } } });
    survives(Platform::Teams, "/activities", refusal, "ConversationBlockedByUser");
}
