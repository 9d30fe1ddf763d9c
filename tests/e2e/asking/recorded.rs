//! Messages about the demo's province, and what a capable model answered to the agent's requests.
//!
//! A model wrote both files' messages without sight of the code. The answers are recorded, and no
//! hosted service was called. The expected replies are model-labelled.

use serde::Deserialize;
use serde_json::Value;

use crate::{
    conversation::model::Script,
    site::{Said, Site, json, squeezed},
};

#[derive(Deserialize)]
struct Case {
    role: String,
    /// A message that builds on the one before it has that one's thread.
    thread: u32,
    says: String,
    #[serde(default)]
    answers: Vec<Value>,
    expected: String,
}

/// Says each message with no model, and then those of the other file with the recorded one.
pub fn check(site: &mut Site) {
    let script = Script::start();
    assert_eq!(misread(site, &script, "phrases", include_str!("everyday.jsonl")), [""; 0]);
    site.stop();
    let provider =
        "[[models.providers]]\nname = 'recorded'\nprotocol = 'openai'\nmodel = 'recorded'";
    let url = &script.provider.url;
    site.edit("govexe.toml", |text| format!("{text}\n{provider}\nurl = '{url}'\nlocal = true\n"));
    site.start();
    assert_eq!(misread(site, &script, "model", include_str!("recorded.jsonl")), [""; 0]);
}

fn misread(site: &Site, script: &Script, name: &str, cases: &str) -> Vec<String> {
    let year = jiff::Timestamp::now().in_tz("America/Argentina/Cordoba").unwrap().year();
    let cases = cases.replace("ER-2027-", &format!("ER-{year}-"));
    let misread = cases.lines().filter_map(|line| {
        let Case { role, thread, says, answers, expected } = serde_json::from_str(line).unwrap();
        script.will_answer(&answers);
        let thread = format!("{name} {thread}");
        let chat =
            ["chat", "--json", "--lang", "en", "--as", &role, "--thread", &thread, "--say", &says];
        let said = Said::of(&json(&site.run(&chat)));
        said.without_draft("");
        let reply = squeezed(&said.text);
        (!reply.contains(&expected)).then(|| format!("{says} => {reply:.300}"))
    });
    misread.collect()
}
