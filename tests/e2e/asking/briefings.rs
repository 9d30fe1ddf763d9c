//! What the agent says without being asked, and what it hands to a person.

use crate::{
    auditor::amended_work,
    governance::govern,
    site::{OPEN, Site, assert_says, printed, squeezed},
};

#[test]
fn a_briefing_comes_at_its_time_and_news_that_no_step_covers_goes_to_a_person() {
    let site = Site::without_systems();
    let id = amended_work(&site, "Vereda norte");
    site.say("executive", &format!("suspend {} because of rain", *OPEN)).drafted();
    let now = jiff::Timestamp::now().in_tz("America/Argentina/Cordoba").unwrap().time();
    let days = "monday tuesday wednesday thursday friday saturday sunday".split(' ');
    let briefing = |role: &str, at: &str, parts: &[&str]| {
        let days = Vec::from_iter(days.clone());
        format!("[[briefings]]\nto = ['{role}']\non = {days:?}\nat = '{at}'\nparts = {parts:?}\n")
    };
    let briefings = [
        briefing("procurement", "00:00", &["overdue"]),
        briefing("auditor", &now.to_string(), &["lapsing"]),
        briefing("finance", &now.to_string(), &["overdue", "lapsing", "drafts"]),
    ];
    site.edit("config/service.toml", |text| format!("{text}\n{}", briefings.concat()));
    govern(&site, &["config", "publish"]);

    let heard = site.hears("finance", "What needs attention");
    for part in ["Overdue certificates: 1.", "ARS 550,000.00", &id, "waiting for signatures: 1."] {
        assert_says(&heard, part);
    }
    // One's time had passed before the daemon started, and the other has nothing to say.
    for role in ["procurement", "auditor"] {
        let inbox = site.run(&["chat", "--inbox", "--as", role, "--lang", "en"]);
        assert!(!printed(&inbox).contains("needs attention"), "{role}");
    }
    site.say("works", "¿qué es lo más urgente?").without_draft("Certificates to pay: 1.");

    let news = "La contratista de la vereda se presentó en concurso, no le paguen";
    site.say("finance", news).without_draft("nothing stops any payment yet");
    site.hears("comptroller", "se presentó en concurso");

    let too_much =
        crate::papers::certificate("V-1", 2, "30/04/2023", [9_900_000_000, 495_000_000, 0]);
    let refused = site.say_with("works", &format!("certify {id}"), &[too_much]);
    let why = site.say("works", "¿por qué falló el control?");
    why.without_draft("No reason overrides a red check");
    let check = why.text.lines().find(|it| it.contains("red ")).unwrap();
    assert_says(&refused.text, &squeezed(check));
    assert!(site.run(&["replay"]).status.success());
}
