//! Forged, stale and repeated requests have no effect, and no token or fetch leaves the platform.

use serde_json::{Value, json};

use super::{conformance::decree, office::Office, peer::Platform};
use crate::site::OPEN;

fn with(request: &Value, pointer: &str, value: impl Into<Value>) -> Value {
    let mut changed = request.clone();
    *changed.pointer_mut(pointer).unwrap() = value.into();
    changed
}

/// Sends some copies of one proposal, also after a crash.
fn makes_one_draft(office: &mut Office, copies: &[Value]) {
    assert_eq!(office.site.sql("SELECT FROM inbox"), 0);
    let before = office.sessions_of("procurement");
    copies.iter().for_each(|copy| office.send(copy));
    office.site.kill();
    office.site.start();
    office.sees("procurement", "yet to sign");
    copies.iter().for_each(|copy| office.send(copy));
    office.settles();
    assert_eq!(office.sessions_of("procurement"), before + 1);
}

/// A message whose file cannot be had is not read, and nothing goes to the other host.
#[track_caller]
fn is_not_fetched(office: &Office, author: &str, change: impl FnOnce(&Value) -> Value) {
    let before = office.sessions_of(author);
    office.send(&change(&office.write(author, author, "help", &[&decree()]).request));
    office.sees(author, "I could not fetch \"unsigned.pdf\"");
    assert_eq!(office.sessions_of(author), before);
    assert_eq!(office.peer.ask::<u32>("strayed", Value::Null), 0);
}

fn files_stay_with_the_platform(office: &Office, url: &str) {
    let elsewhere: String = office.peer.ask("elsewhere", Value::Null);
    is_not_fetched(office, "works", |request| with(request, url, elsewhere));
    office.peer.fail(json!({ "status": 302, "path": "/files" }));
    is_not_fetched(office, "finance", Value::clone);
}

#[test]
fn slack() {
    let mut office = Office::open(Platform::Slack);
    let award =
        office.write("procurement", "procurement", &format!("award {}", *OPEN), &[]).request;
    let forgeries = [
        json!({ "unsigned": true }),
        json!({ "secret": "another" }),
        json!({ "altered": " " }),
        json!({ "age": 330 }),
        json!({ "age": -900 }),
    ];
    for forgery in forgeries {
        assert_eq!(office.send_forged(&award, forgery.clone()), 401, "{forgery}");
    }
    let challenge = json!({ "type": "url_verification", "challenge": "fictional" });
    assert_eq!(office.send_forged(&challenge, json!({ "unsigned": true })), 401);
    office.send(&challenge);
    office.send(&json!({ "type": "event_callback", "event": { "type": "something_new" } }));

    let copies =
        [with(&award, "/event_id", "Ev2"), with(&award, "/event/type", "app_mention"), award];
    makes_one_draft(&mut office, &copies);

    let command = office.peer.ask("command", json!({ "user": "auditor", "text": "help" }));
    (0..2).for_each(|_| office.send(&command));
    office.settles();
    assert_eq!(office.saying("auditor", "You sign: I cannot").len(), 1);

    let message = office.write("executive", "executive", "help", &[&decree()]).request;
    let scan = with(&message["event"]["files"][0], "/size", 250 << 20);
    office.send(&with(&message, "/event/files", vec![scan; 5]));
    office.sees("executive", "up to 1024 MB in all");

    files_stay_with_the_platform(&office, "/event/files/0/url_private_download");
    office.peer.fail(json!({ "status": 200, "path": "/files", "body": "a login page" }));
    is_not_fetched(&office, "comptroller", Value::clone);
}

#[test]
fn teams() {
    let mut office = Office::open(Platform::Teams);
    let award =
        office.write("procurement", "procurement", &format!("award {}", *OPEN), &[]).request;
    let elsewhere: String = office.peer.ask("elsewhere", Value::Null);
    let forgeries = [
        json!({ "unsigned": true }),
        json!({ "signer": "unpublished" }),
        json!({ "signer": "unpublished", "header": { "kid": "unknown" } }),
        json!({ "signer": "nobody", "header": { "alg": "none" } }),
        json!({ "signer": "hmac", "header": { "alg": "HS256" } }),
        json!({ "header": { "kid": "webchat" } }),
        json!({ "claims": { "aud": "another-bot" } }),
        json!({ "claims": { "aud": null } }),
        json!({ "claims": { "iss": "https://issuer.example" } }),
        json!({ "claims": { "exp": null } }),
        json!({ "claims": { "serviceurl": null } }),
        json!({ "claims": { "serviceurl": elsewhere } }),
        json!({ "age": 3_600 + 330 }),
        json!({ "age": -900 }),
    ];
    for forgery in forgeries {
        assert_eq!(office.send_forged(&award, forgery.clone()), 403, "{forgery}");
    }
    let moved = with(&award, "/serviceUrl", elsewhere.clone());
    assert_eq!(office.send_forged(&moved, json!({ "claims": { "serviceurl": elsewhere } })), 403);
    for other in [
        moved,
        with(&award, "/channelData/tenant/id", "another"),
        with(&award, "/channelId", "webchat"),
    ] {
        assert_eq!(office.send_forged(&other, Value::Null), 403, "{other}");
    }
    office.send(&with(&award, "/type", "conversationUpdate"));
    office.send(&with(&award, "/conversation/conversationType", "channel"));

    makes_one_draft(&mut office, &[award.clone(), award]);
    files_stay_with_the_platform(&office, "/attachments/1/content/downloadUrl");
}
