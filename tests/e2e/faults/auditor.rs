//! An auditor who keeps asking questions in Slack, whose sockets reach whichever replica is there.

use std::{thread::sleep, time::Duration};

use serde_json::json;

use super::fleet::Fleet;
use crate::{
    chat::{office::Written, peer::Peer},
    site::{govexe, json},
};

/// Slack takes one post a second in a conversation.
const PACE: Duration = Duration::from_millis(1_500);

pub fn bind(fleet: &Fleet, slack: &Peer) {
    let mut bind = govexe(&["identity", "bind", "auditor", &slack.identity("auditor"), "--json"]);
    json(&bind.arg("--data").arg(fleet.members[0].home.root()).output().unwrap());
}

/// Gives the word of each question. Like Slack, it sends one again until it is acknowledged.
pub fn ask_until(fleet: &Fleet, slack: &Peer, is_over: impl Fn() -> bool) -> Vec<String> {
    let ask = |number: usize| {
        let word = format!("zq{number}qz");
        let message = json!({ "user": "auditor", "text": format!("search {word}"), "files": [] });
        let Written { request, .. } = slack.ask("write", message);
        let send = || slack.ask::<u16>("send", json!({ "request": request }));
        fleet.until("an acknowledgement", || (send() == 200).then_some(()));
        sleep(PACE);
        word
    };
    (0..).take_while(|_| !is_over()).map(ask).collect()
}

/// A post may be repeated after a crash. The work behind it may not.
pub fn was_answered(fleet: &Fleet, slack: &Peer, words: &[String]) {
    fleet.until("every answer in Slack", || {
        // Reading takes a call for each message, and the stand-in has a rate limit too.
        sleep(PACE);
        let seen: String = slack.read("auditor").into_iter().map(|it| it.words).collect();
        words.iter().all(|word| seen.contains(word)).then_some(())
    });
    let sessions = "SELECT count(*) FROM sessions JOIN journal ON session = id
                    WHERE principal = 'auditor' AND position = 0 AND payload LIKE '%search zq%'";
    assert_eq!(fleet.number(sessions), words.len() as i64);
}
