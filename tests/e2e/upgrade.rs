//! A new release brings a new agent, which works only once the committee approves it.

use std::{fs, os::unix::fs::PermissionsExt};

use govexe_core::Digest;

use crate::{
    operator::{beside, enact},
    papers::act,
    site::{OPEN, Site, assert_says, eventually, printed},
};

pub const AGENT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/agent.wasm"));

/// This binary, with some words of its agent replaced by others of the same length.
pub fn release_with(site: &Site, old: &str, new: &str) -> std::path::PathBuf {
    let search = |bytes: &[u8]| {
        let escaped: String = bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect();
        regex::bytes::Regex::new(&format!("(?-u){escaped}")).unwrap()
    };
    let mut binary = fs::read(crate::site::binary()).unwrap();
    let start = search(&AGENT[..256]).find(&binary).unwrap().start();
    let agent = search(old.as_bytes()).replace_all(AGENT, new.as_bytes());
    assert!(agent != AGENT && binary[start..].starts_with(AGENT));
    binary[start..start + AGENT.len()].copy_from_slice(&agent);
    let path = beside(site, "govexe-next");
    fs::write(&path, binary).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

/// Has the committee approve the agent of the daemon that is running, with these options.
pub fn approve(site: &Site, options: &[&str]) {
    let committee = [&*site.path("keys/committee1.skey"), &site.path("keys/committee2.skey")];
    enact(site, &[&["config", "publish"], options].concat(), committee);
}

pub fn upgraded(site: &mut Site) {
    site.stop();
    site.start_from(&release_with(site, "I am drafting nothing.", "version 2 drafts none."));
}

#[test]
fn a_new_agent_waits_for_the_committee_and_then_adopts_a_half_signed_draft() {
    let (mut site, open) = (Site::running(), &*OPEN);
    let before = site.verified();
    site.say("procurement", &format!("award {open}")).drafted();
    site.sign(open, "procurement");
    upgraded(&mut site);
    site.hears("operator", "The committee has not approved this release's agent");
    site.say("works", "no").without_draft("The committee has not approved this version");

    approve(&site, &[]);
    assert_says(&site.say("works", "no").text, "version 2 drafts none");
    site.hears("executive", "checked it again, and found nothing new");
    site.enter(open, &["executive"]);
    assert_eq!(site.verified(), before + 1);
    assert!(site.run(&["replay"]).status.success());
}

#[test]
fn unsigned_drafts_of_a_withdrawn_agent_are_made_again_and_its_sessions_still_replay() {
    let (mut site, open) = (Site::running(), &*OPEN);
    let before = site.verified();
    site.say("procurement", &format!("award {open}")).drafted();
    site.say_with("procurement", "add this", &[act("08/06/2026")]).drafted();
    let changed = "RESOL-2026-0608-E-GER-FICT";
    site.hears("procurement", changed);
    upgraded(&mut site);

    approve(&site, &["--withdraw", &Digest::of(AGENT).to_string()]);
    site.hears("procurement", "the committee withdrew the agent");
    let shown = || printed(&site.run(&["sign", open, "--as", "executive"]));
    eventually("the new draft", || shown().contains(changed).then_some(()));
    site.enter(open, &["procurement", "executive"]);
    assert_eq!(site.verified(), before + 1);
    assert!(site.run(&["replay"]).status.success());
}
