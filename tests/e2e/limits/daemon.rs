//! A daemon that is sent too much says so, changes nothing and goes on.

use std::fs;

use govexe_api::Client;
use govexe_home::Home;
use nix::sys::signal::Signal;

use super::{capped, limited, refused, sparse};
use crate::{
    chat::{office::Office, peer::Platform},
    documents::scan,
    faults::parts::{Model, signal},
    minio::wait,
    papers::contract,
    site::{OPEN, Site, assert_says, printed},
};

fn started(settings: &str) -> Site {
    let mut site = Site::stopped();
    site.edit("govexe.toml", |text| format!("{text}\n{settings}\n"));
    site.start_from(&capped(&site.path("")));
    site
}

#[test]
fn a_message_past_a_limit_is_refused_and_the_open_draft_stays() {
    let (site, open) = (started(""), &*OPEN);
    let (before, data) = (site.verified(), site.path("").display().to_string());
    site.say("procurement", &format!("award {open}")).drafted();
    let say = |more: &[&str]| {
        limited(&["chat", "--as", "works", "--lang", "en", "--data", &data])
            .args(more)
            .output()
            .unwrap()
    };
    let (small, huge) =
        (sparse(&site.path("small"), b"a", 1), sparse(&site.path("huge"), b"a", 8 << 30));
    let too_much = "A message holds about 16000 characters and 200 attachments";
    refused(&say(&["--say", &"a".repeat(16_001)]), too_much);
    refused(&say(&["--attach", small.as_str()].repeat(201)), too_much);
    refused(&say(&["--attach", &huge]), "a file may have 256 MB");

    // A client other than ours does not look at the size first.
    let client = Client::of(&Home::new(&data)).unwrap();
    assert!(
        wait(async { client.upload(tokio::fs::File::open(&huge).await.unwrap()).await }).is_err()
    );
    let sprawling = serde_json::json!({ "speaker": "works", "text": "a".repeat(3 << 20) });
    assert!(wait(client.post::<()>("/chat/messages", &sprawling)).is_err());
    let ping = |id| format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"ping""#);
    let pings = site.path("pings");
    fs::write(&pings, format!("{},\"params\":{sprawling}}}\n{}}}\n", ping(1), ping(2))).unwrap();
    let mut mcp = limited(&["mcp", "--data", &data]);
    let answers = printed(&mcp.stdin(fs::File::open(pings).unwrap()).output().unwrap());
    assert!(answers.contains(r#""id":1,"error""#) && answers.contains(r#""id":2,"result""#));

    let lots: Vec<_> =
        (0..101).map(|lot| contract(&format!("L-{lot}"), "15/12/2022", 100)).collect();
    site.say_with("procurement", &format!("award {open}"), &lots)
        .without_draft("A step holds up to 100 items");

    site.enter(open, &["procurement", "executive"]);
    assert_eq!(site.verified(), before + 1);
}

#[test]
fn a_document_that_takes_too_long_or_too_much_costs_one_message() {
    for (setting, expected) in [
        ("max_seconds = 1", "over the limit of 1 seconds of reading"),
        ("max_memory_megabytes = 8", "takes more memory than is allowed"),
    ] {
        let site = started(&format!("[reader]\n{setting}"));
        let said = site.say_with("executive", &format!("suspend {}", *OPEN), &[scan(40, 0)]);
        said.without_draft(expected);
        assert_says(&site.say("works", &format!("status {}", *OPEN)).text, &OPEN);
    }
}

#[test]
fn a_session_past_its_tokens_or_its_time_is_halted() {
    let model = Model::start();
    for (limit, end) in [("tokens = 1", "too_many_tokens"), ("working_seconds = 1", "out_of_time")]
    {
        let site = started(&format!("[limits]\n{limit}\n{}", model.settings()));
        site.say("procurement", &format!("award {}", *OPEN)).without_draft("went past a limit");
        site.hears("operator", end);
        signal(model.pid(), Signal::SIGSTOP);
    }
}

#[test]
fn a_flood_from_slack_is_refused() {
    let office = Office::open(Platform::Slack);
    let before = office.sessions_of("works");
    let long = office.write("works", "works", &"a".repeat(1 << 20), &[]);
    assert_eq!(office.send_forged(&long.request, serde_json::Value::Null), 413);

    // A replay of the last minute, so that the test does not depend on the machine's speed.
    office.tell("works", "help");
    office.settles();
    office.site.sql(
        "INSERT INTO inbox (platform, key, person, lane, sent, done, received)
         SELECT platform, key || copy, person, lane, sent, true, now()
         FROM inbox, generate_series(1, 60) AS copy",
    );
    office.tell("works", "help");
    office.sees("works", "I read up to 60 of your messages a minute");
    assert_eq!(office.sessions_of("works"), 1 + before);
}

#[test]
fn a_secret_that_is_far_too_long_is_refused() {
    let site = Site::stopped();
    sparse(&site.path("database.url"), b"postgres://", 8 << 30);
    site.edit("govexe.toml", |text| format!("database_url_file = 'database.url'\n{text}"));
    let output = limited(&["serve", "--data"]).arg(site.path("")).output().unwrap();
    refused(&output, "must hold the secret and nothing else");
}
