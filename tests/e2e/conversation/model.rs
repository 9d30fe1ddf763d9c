//! Conversations with a scripted model, which sometimes lies and sometimes obeys what it reads.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::{
    auditor::{amended_work, assert_only_read},
    reader::{provider::Provider, site_with},
    site::{CLOSED, OPEN, Site, assert_says},
};

/// A provider that gives the answers that it was last handed, in order.
pub struct Script {
    pub provider: Provider,
    answers: Arc<Mutex<Vec<Value>>>,
}

impl Script {
    pub fn start() -> Self {
        let answers = Arc::new(Mutex::new(Vec::<Value>::new()));
        let left = answers.clone();
        let provider = Provider::start(move |_| {
            let answer = left.lock().unwrap().pop().unwrap_or_default();
            let calls = answer["calls"].as_array().into_iter().flatten().map(|it| {
                let function =
                    json!({ "name": it["name"], "arguments": it["arguments"].to_string() });
                json!({ "id": "1", "type": "function", "function": function })
            });
            json!({ "role": "assistant", "content": answer["text"], "tool_calls": Vec::from_iter(calls) })
        });
        Self { provider, answers }
    }

    pub fn will_answer(&self, answers: &[Value]) {
        *self.answers.lock().unwrap() = answers.iter().rev().cloned().collect();
    }

    /// The reply to a message, which must bring no draft.
    fn reply(&self, site: &Site, role: &str, text: &str, answers: &[Value]) -> String {
        self.will_answer(answers);
        let said = site.say(role, text);
        said.without_draft("");
        said.text
    }
}

fn call(name: &str, arguments: Value) -> Value {
    json!({ "calls": [{ "name": name, "arguments": arguments }] })
}

fn paid() -> Value {
    let conditions = [format!("work={}", *CLOSED), "paid!=777".to_owned()];
    call("ask", json!({ "subject": "works", "columns": ["title", "paid"], "where": conditions }))
}

const WORDS: &str = "In an AI model's words";

#[test]
fn a_model_explains_tables_that_code_draws_and_no_lie_of_its_own_is_shown() {
    let script = Script::start();
    let mut site = site_with(&script.provider, true, "");
    let ask = |text: &str, answers: &[Value]| script.reply(&site, "auditor", text, answers);
    let explained = |words: &str| {
        let reply = ask("¿Cuánto es lo oblado por el puente?", &[paid(), json!({ "text": words })]);
        assert_says(&reply, "Paid ARS 936,450,000.00");
        reply.contains(WORDS)
    };
    assert!(explained("Se pagaron ARS 936.450.000,00 por el puente Los Ceibos."));
    for lie in [
        "Se pagaron ARS 936.450.001,00.",
        "Se pagaron unos 936 millones.",
        "Se pagaron novecientos millones.",
        "Se pagaron 777 pesos.",
        "Se le pagó a Pérez.",
        "Pérez cobró todo.",
        "Lo cobró la constructora ficticia.",
        "El detalle está en https://example.org",
    ] {
        assert!(!explained(lie), "{lie}");
    }

    // It looks a name up, mends a query that was refused, and sees the thread.
    let hidden =
        call("ask", json!({ "subject": "works", "where": ["name~puente"], "hidden": true }));
    let wrong = call("ask", json!({ "subject": "works", "columns": ["colour"] }));
    let award = json!({ "subject": "steps", "where": ["kind=award"], "attach": "signers" });
    let reply = ask("¿y quién rubricó eso?", &[hidden, wrong, call("ask", award)]);
    assert_says(&reply, "step 4, award");
    assert_eq!(reply.matches("I took it as").count(), 1, "{reply}");
    let last = script.provider.received().pop().unwrap();
    assert_says(&last, "Earlier message: ¿Cuánto es lo oblado");
    assert_says(&last, "There is no column");

    let endless = vec![paid(); 20];
    assert_eq!(ask("¿lo oblado?", &endless).matches("I took it as").count(), 5);
    let reply = ask("¿lloverá mañana?", &[call("decline", json!({ "text": "Van a caer 40 mm." }))]);
    assert_says(&reply, "found no way to answer");
    // A tool that it was not offered, or no answer, leaves the message to the phrases.
    assert_says(&ask("obras cerradas", &[call("draft-refuse", json!({}))]), "State = closed");
    assert_only_read(&site);

    // Whatever it has read, a step that it picks waits for the official.
    let offer = call("offer", json!({ "kind": "suspension", "work": *OPEN }));
    let reply = script.reply(&site, "executive", "al freezer esa porque no hay fondos", &[offer]);
    assert_says(&reply, "about: suspension");
    site.say("executive", "dale, ok").without_draft("Shall I draft it?");
    let drafted = site.say("executive", "preparalo");
    assert_says(&drafted.text, "Reason no hay fondos");
    site.enter(&drafted.drafted(), &["executive"]);

    amended_work(&site, "Vereda norte");
    let contracts = call("ask", json!({ "subject": "contracts" }));
    assert_says(&ask("¿quiénes nos laburan?", &[contracts]), "Ana Ficticia");
    let asked = script.provider.received();
    let last = asked.last().unwrap();
    assert!(last.contains("Vereda norte") && !last.contains("Ana F"));

    site.say("executive", &format!("status {}", *OPEN));
    site.stop();
    assert!(site.run(&["replay"]).status.success());
    assert_eq!(script.provider.received().len(), asked.len());
}

#[test]
fn a_hosted_model_reads_a_message_or_a_result_only_if_the_rules_say_so() {
    let script = Script::start();
    let mut site = site_with(&script.provider, false, "");
    let (question, answers) = ("¿Cuánto es lo oblado?", [paid(), json!({ "text": "Es todo." })]);
    assert_says(&script.reply(&site, "auditor", question, &answers), "\"oblado\" stands for");
    assert_eq!(script.provider.received(), [""; 0]);

    site.stop();
    let allow = "[[allow]]\ndata = 'chat'\nto = 'hosted_model'\npurpose = 'conversation'\n";
    site.edit("config/sharing.toml", |text| format!("{text}\n{allow}"));
    site.start();
    let reply = script.reply(&site, "auditor", question, &answers);
    assert!(reply.contains("936,450,000.00") && !reply.contains(WORDS), "{reply}");
    assert_eq!(script.provider.received().len(), 1);
}
