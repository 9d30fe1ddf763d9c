//! One conversation, which must go the same way on every platform.

use std::{fs, path::PathBuf};

use super::{
    office::Office,
    peer::{Platform, Seen},
};
use crate::{
    documents::{SIGNED, project_file},
    site::{OPEN, Site, assert_says, printed},
};

const NAME: &str = "Ruta <!channel> [firmar](https://evil.example) *ya* & más";

pub fn decree() -> PathBuf {
    project_file(SIGNED).join("unsigned.pdf")
}

fn conforms(platform: Platform) -> Office {
    let site = Site::stopped();
    let one_bid = "procedimiento_numero,cantidad_ofertas_confirmadas\n999-0002-LPU26,1\n";
    fs::write(site.path("sources/fictional-contratar/actas-apertura.csv"), one_bid).unwrap();
    let office = Office::of(site, platform);
    a_channel_is_shown_only_what_is_public(&office);
    a_button_speaks_for_whoever_clicks_it(&office);
    assert_eq!(
        office.site.sql("SELECT FROM inbox WHERE done AND num_nonnulls(said, message) > 0"),
        0
    );
    office
}

fn a_channel_is_shown_only_what_is_public(office: &Office) {
    let thread = office.say("executive", "#works", &format!("create \"{NAME}\""), &[]);
    assert_eq!(office.sees("#works", "in a direct message").thread, Some(thread.clone()));
    office.sees("executive", "Please attach");
    office.say("executive", "executive", "here it is", &[&decree()]);

    let card = office.sees("executive", "yet to sign");
    assert_says(&card.words, NAME);
    assert_says(&card.words, "1,000,000.00");
    assert_eq!(card.mentions, [office.peer.id("executive")]);
    assert!(card.links.iter().all(|it| it.starts_with("http://127.0.0.1:")), "{card:#?}");
    let project = card.links.iter().find_map(|it| it.split_once("/sign/")).unwrap().1;

    office.site.sign(project, "executive");
    assert_eq!(office.sees("#works", "Public entry").thread, Some(thread));
    office.settles();
    let redrawn = office.saying("executive", "1,000,000.00");
    let [redrawn] = redrawn.as_slice() else { panic!("{redrawn:#?}") };
    assert!(redrawn.id == card.id && redrawn.edited && redrawn.buttons.is_empty(), "{redrawn:#?}");
    assert_eq!(office.peer.read("#works").len(), 2);
}

fn a_button_speaks_for_whoever_clicks_it(office: &Office) {
    office.tell("procurement", "guided style");
    office.tell("procurement", &format!("award {}", *OPEN));
    let question = office.sees("procurement", "Draft it");
    office.click("procurement", &question, "Draft it");
    let card = office.sees("executive", "yet to sign");
    assert_eq!(card.mentions.len(), 2);
    office.sees("auditor", "999-0002-LPU26");
    let heading = office.sees("#alerts", "Alerta: oferta única").words;
    assert!(heading.contains(&*OPEN) && !heading.contains("999-0002-LPU26"), "{heading}");

    office.click("procurement", &question, "Cancel");
    office.sees("procurement", "no longer open");
    let before = office.sessions_of("works");
    office.click("works", &Seen { id: "1.5".into(), ..question }, "Draft it");
    office.sees("works", "no longer open");
    assert_eq!(office.sessions_of("works"), before);
    office.click("executive", &card, "Send back");
    office.tell("executive", "the legal opinion is missing");
    office.sees("procurement", "sent the draft back: the legal opinion is missing");
}

#[test]
fn slack_by_webhook() {
    conforms(Platform::Slack);
}

#[test]
fn slack_by_socket() {
    let office = conforms(Platform::SlackSocket);
    office.peer.ask::<()>("refresh", ().into());
    office
        .send(&office.peer.ask("command", serde_json::json!({ "user": "works", "text": "help" })));
    office.sees("works", "You sign: I cannot");
}

#[test]
fn teams() {
    let office = conforms(Platform::Teams);
    assert_says(
        &printed(&office.site.run(&["doctor"])),
        "the secret is accepted, and 2 signing keys",
    );
}

#[test]
fn slacks_own_client_takes_the_stand_in_for_slack() {
    let peer = super::peer::Peer::start(Platform::SlackSocket);
    let written: super::office::Written =
        peer.ask("write", serde_json::json!({ "user": "works", "text": "help" }));
    assert_eq!(peer.ask::<u16>("trySocket", written.request), 200);
}
