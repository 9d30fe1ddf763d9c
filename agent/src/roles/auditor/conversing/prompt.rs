//! What a model is told: its instructions, the columns and kinds of step, and its tools.

use govexe_core::{
    Kind,
    model::{Request, ToolOffer, Turn},
    sharing::Purpose,
};
use govexe_tools::query::Offered;
use serde_json::{Value, json};

use super::Answering;
use crate::conversation::Answer;

pub const ASK: &str = "ask";
pub const LOOK: &str = "look";
pub const OFFER: &str = "offer";
pub const TELL: &str = "tell_a_person";
pub const DECLINE: &str = "decline";

const MAX_TOKENS: u32 = 1_000;
const LOOKS: [(&str, &str); 14] = [
    ("status", "where one work stands, its accounts and who must act"),
    ("history", "every step of one work, with its signers"),
    ("flags", "the alerts about one work"),
    ("pending", "what waits for this official's signature"),
    ("drafts", "the drafts out for signature and whom each waits for, of one work or all"),
    ("briefing", "what needs attention now: debts, late works, lapsing guarantees and drafts"),
    ("failed_checks", "why a check failed"),
    ("how", "how a kind of step is asked for, and who signs it"),
    ("splits", "purchases divided to stay under the threshold for a tender"),
    ("single_bids", "tenders that had one bidder"),
    ("overrides", "steps signed despite a warning, and why"),
    ("readings", "where facts came from, and which an AI read"),
    ("evidence", "whether the attached file was evidence for a step"),
    ("signatures", "whether the attached file's digital signature was valid"),
];

/// The message, after those before it in its thread.
pub fn message(said: &Answer, earlier: &[(String, String)]) -> String {
    let exchange = |(text, done): &(String, String)| match done.as_str() {
        "" => format!("Earlier message: {text}\n\n"),
        _ => format!("Earlier message: {text}\nYou called: {done}\n\n"),
    };
    let files = match said.message.attachments.len() {
        0 => String::new(),
        count => format!("Files attached: {count}\n"),
    };
    let earlier = String::from_iter(earlier.iter().map(exchange));
    format!("{earlier}{files}Message: {}", said.message.text)
}

pub fn request(answering: &Answering<'_>, turns: Vec<Turn>) -> Request {
    let Answering { talk, vocabulary, today, .. } = answering;
    let column = |Offered { name, label, holds, subjects, codes }: Offered| {
        let (holds, subjects) = (json!(holds), json!(subjects).to_string().replace('"', ""));
        let is_listed = !["kind", "had", "covers"].contains(&name.as_str()) && !codes.is_empty();
        let codes = if is_listed { format!(": {}", codes.join(" ")) } else { String::new() };
        format!(
            "- {name}, {}, {} {subjects}{codes}\n",
            label.english(),
            holds.as_str().unwrap_or("")
        )
    };
    let kinds = talk.service.kinds.iter().map(|(name, it)| {
        let labels = Vec::from_iter(it.label.wordings().map(|(_, label)| label));
        format!("- {name}: {}\n", labels.join(" / "))
    });
    let roles = Vec::from_iter(talk.service.official.roles.iter().map(ToString::to_string));
    Request {
        purpose: Purpose::Conversation,
        instructions: format!(
            "{}\nColumns, with what they hold and their subjects:\n{}\nKinds of step:\n{}\n\
             Today is {today}, a {:?}. The official's role: {}.",
            include_str!("prompt.txt"),
            String::from_iter(vocabulary.offered().into_iter().map(column)),
            String::from_iter(kinds),
            today.0.weekday(),
            roles.join(", "),
        ),
        turns,
        schema: None,
        tools: tools(talk.service.kinds.keys().map(Kind::as_str).collect()),
        sought: Vec::new(),
        max_tokens: MAX_TOKENS,
    }
}

/// The schemas are flat, since some providers take no references.
fn tools(kinds: Vec<&str>) -> Vec<ToolOffer> {
    let text = |about: &str| json!({ "type": "string", "description": about });
    let list = |about: &str| json!({ "type": "array", "items": { "type": "string" }, "description": about });
    let one_of = |names: &[&str]| json!({ "type": "string", "enum": names });
    let tool = |name: &str, about: &str, properties: Value, required: &[&str]| ToolOffer {
        name: name.to_owned(),
        description: about.to_owned(),
        schema: json!({ "type": "object", "properties": properties, "required": required }),
    };
    let query = json!({
        "subject": one_of(&["works", "contracts", "certificates", "payments", "guarantees", "steps"]),
        "columns": list("What to show and total. Omit it for the usual ones."),
        "where": list("Conditions that must all hold."),
        "by": list("One row for each value of these columns."),
        "having": list("Conditions on a group's totals."),
        "from": text("A period's first day."),
        "until": text("Its last day."),
        "as_of": text("Counts only the acts up to this day."),
        "order": text("A column, with - before it for the largest first."),
        "average": { "type": "boolean", "description": "Means instead of sums." },
        "limit": { "type": "integer", "description": "Rows to show. Totals count them all." },
        "hidden": { "type": "boolean", "description": "Only you see the result." },
        "attach": one_of(&["workbook", "documents", "signers"]),
    });
    let about_ask = "Lists or sums rows. `attach` adds an Excel workbook of them or, for up to five \
        payments or steps, their documents or who signed them.";
    let looks = String::from_iter(LOOKS.iter().map(|(name, it)| format!("\n- {name}: {it}")));
    let about_look = format!("Ends with a ready answer, which only the official sees:{looks}");
    let (kind, work) = (one_of(&kinds), text("A whole id, from the thread or from a result."));
    let look = json!({ "what": one_of(&LOOKS.map(|it| it.0)), "work": work, "kind": kind });
    let about_offer = "Ends by offering to draft a step or, with files for many works, a batch. \
        Leave `work` out if the message names it.";
    let about_decline = "Ends by saying what the records do not hold, or by asking what was meant.";
    vec![
        tool(ASK, about_ask, query, &["subject"]),
        tool(LOOK, &about_look, look, &["what"]),
        tool(OFFER, about_offer, json!({ "kind": kind, "work": work }), &["kind"]),
        tool(TELL, "Ends by passing the message to a person.", json!({ "work": work }), &[]),
        tool(DECLINE, about_decline, json!({ "text": text("A sentence or two.") }), &["text"]),
    ]
}
