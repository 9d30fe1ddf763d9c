//! The list of the drafts that wait for an official.

use std::fs;

use govexe_core::Digest;
use govexe_web::PAGE;
use serde_json::Value;

use super::{provider::Provider, visitor::Visitor};
use crate::{
    papers::act,
    site::{OPEN, Site, assert_says},
};

#[test]
fn the_tray_is_paged_and_an_unreadable_draft_hides_no_other() {
    let provider = Provider::start();
    let site = Site::behind(&provider);
    site.draft_award();
    let create = |number| {
        site.say_with("executive", &format!("create \"Obra {number}\""), &[act("03/10/2022")])
    };
    let created = Vec::from_iter((0..PAGE).map(|number| create(number).drafted()));
    let mut executive = Visitor::logged_in(&site.page("/"), "executive");
    let first = executive.get("/");
    first.is(200, &format!("expire is first. {}: ", *OPEN)).is(200, "Next page");
    assert_eq!(first.html().matches("href=\"/sign/").count(), PAGE);
    let second = executive.get(&format!("/?skip={PAGE}"));
    assert_eq!(second.link("sign/"), format!("/sign/{}", created[PAGE - 1]));

    // Once signed, it waits only for others, and their own 40 do not crowd it out of chat's answer.
    site.say("procurement", &format!("refuse {} because another will propose it", *OPEN));
    site.say("executive", &format!("award {}", *OPEN)).drafted();
    site.sign(&OPEN, "executive");
    assert!(!executive.get("/").text().contains("Next page"));
    let pending = site.say("executive", "my pending").text;
    assert_says(&pending, &format!("waits for others: {}, award", *OPEN));
    assert_says(&site.say("procurement", "my pending").text, &OPEN);

    let names = |file: &[u8]| {
        let record = serde_json::from_slice::<Value>(file).unwrap_or_default();
        record["format"] == "govexe.record/2" && record["project"] == created[0]
    };
    let folders = fs::read_dir(site.path("store")).unwrap().map(|it| it.unwrap().path());
    let files = folders.filter_map(|it| fs::read_dir(it).ok()).flatten();
    let mut files = files.filter_map(|it| fs::read(it.unwrap().path()).ok());
    let hash = Digest::of(&files.find(|it| names(it)).unwrap()).to_string();
    fs::remove_file(site.path(&format!("store/{}/{hash}", &hash[..2]))).unwrap();
    let damaged = executive.get("/");
    damaged.is(200, &format!("{} This draft cannot be read", created[0])).is(200, "Obra 1 ");
}
