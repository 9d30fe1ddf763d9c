//! A conversation with a model, which fills in queries and explains their results.
//!
//! Code runs every query and draws every table. The model's own words are shown only if they add
//! no figure and no name, and a step that it picks is only offered to the official.

mod prompt;
mod results;

use govexe_core::{
    Kind, Language, Phrase, ProjectId, Text,
    catalogue::AgentRole,
    model::{ToolCall, Turn},
    say,
    sharing::DataClass,
    text::printable,
};
use govexe_tools::{
    chat::Block,
    model::Interpret,
    query::{Ask, Table},
};
use serde::Deserialize;
use serde_json::Value;

use super::{ROLE, answering::Answering, asking::Route};
use crate::{
    cards::{self, tables},
    conversation::Answer,
    halt::Halt,
    language::{self, Intent, Question, Sentence},
};

/// How often the model is asked about one message, and how many queries it may run in all.
const MOST_ROUNDS: usize = 5;
const MOST_QUERIES: usize = 8;

/// Each comes with what was done, which the model is shown beside the thread's next message.
pub enum Reply {
    Told(Vec<Block>, String),
    /// Code takes it from here, after these lines.
    Routed(Route, Vec<Block>, String),
}

/// The arguments of `ask`, besides the query's own.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Showing {
    hidden: bool,
    attach: String,
}

/// The arguments of every other tool.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Choice {
    what: String,
    kind: Option<Kind>,
    work: Option<ProjectId>,
    text: String,
}

struct Converser<'a> {
    answering: &'a Answering<'a>,
    language: Language,
    queries: usize,
    shown: Vec<(Ask, Table, String)>,
    /// All that the model has been given from the records.
    given: String,
    done: Vec<String>,
}

/// Returns `None` if no model made anything of the message, which is then read without one.
pub async fn converse(
    answering: &Answering<'_>,
    said: &mut Answer,
    earlier: &[(String, String)],
) -> Result<Option<Reply>, Halt> {
    let chat = |text: &str| Turn::Data { class: DataClass::Chat, text: text.to_owned() };
    let mut turns = vec![chat(&prompt::message(said, earlier))];
    let language = answering.language.unwrap_or(Language::ES);
    let (queries, shown, given, done) = Default::default();
    let mut converser = Converser { answering, language, queries, shown, given, done };
    let mut words = String::new();
    for _ in 0..MOST_ROUNDS {
        let question = Interpret { request: prompt::request(answering, turns.clone()) };
        let Some(answer) = answering.talk.consult(AgentRole::Clerk, question).await? else { break };
        if answer.calls.is_empty() {
            words = answer.text;
            break;
        }
        turns.push(Turn::Answer(answer.clone()));
        for call in answer.calls {
            if call.name != prompt::ASK {
                return converser.choose(&call, said).await;
            }
            let text = converser.ask(&call.arguments).await?;
            turns.push(Turn::ToolResult { call, text });
        }
    }
    if converser.shown.is_empty() {
        return Ok(None);
    }
    let blocks = [converser.own_words(&words).await?, converser.tables().await?].concat();
    Ok(Some(Reply::Told(blocks, converser.done.join("\n"))))
}

impl Converser<'_> {
    /// Runs a query, and gives its result or what is wrong with it.
    async fn ask(&mut self, arguments: &Value) -> Result<String, Halt> {
        let Answering { talk, vocabulary, .. } = self.answering;
        self.queries += 1;
        let mut own = arguments.as_object().cloned().unwrap_or_default();
        own.retain(|name, value| {
            !value.is_null() && !["hidden", "attach"].contains(&name.as_str())
        });
        let query = match serde_json::from_value::<Ask>(own.into()) {
            _ if self.queries > MOST_QUERIES => return Ok("Error: too many queries.".to_owned()),
            Ok(query) => Ask { limit: query.limit.map(|it| it.min(results::MOST_ROWS)), ..query },
            Err(error) => return Ok(format!("Error: {error}")),
        };
        if let Err(refusal) = vocabulary.check(&query, talk.service.notation.currency) {
            return Ok(format!("Error: {refusal}"));
        }
        let table = talk.call(ROLE, query.clone()).await?;
        let text = results::text(vocabulary, &query, &table, self.language);
        self.given.push_str(&text);
        let Showing { hidden, attach } = Showing::deserialize(arguments).unwrap_or_default();
        if !hidden {
            self.done.push(format!("ask {arguments}"));
            self.shown.push((query, table, attach));
        }
        Ok(text)
    }

    /// Ends the conversation with any tool other than `ask`.
    async fn choose(mut self, call: &ToolCall, said: &mut Answer) -> Result<Option<Reply>, Halt> {
        let (service, said) = (&self.answering.talk.service, &mut said.utterance);
        let Ok(Choice { what, kind, work, text }) = Choice::deserialize(&call.arguments) else {
            return Ok(None);
        };
        self.done.push(format!("{} {}", call.name, call.arguments));
        let kind = kind.filter(|it| service.kinds.contains_key(it));
        let is_news = matches!(said.intent, Intent::Likely(_));
        let (route, intent, label) = match (call.name.as_str(), kind) {
            (prompt::DECLINE, _) => {
                let own = self.own_words(&text).await?;
                let stock = cards::lines([say!("model-declined"), say!("question-what-i-know")]);
                let blocks = [if own.is_empty() { stock } else { own }, self.tables().await?];
                // News of a step is offered whatever a model thinks of it.
                return Ok((!is_news).then(|| Reply::Told(blocks.concat(), self.done.join("\n"))));
            }
            (prompt::OFFER, Some(kind)) if service.may_propose() => {
                let label = service.kind(&kind);
                match &said.intent {
                    Intent::Likely(wish) if wish.kind.as_ref() == Some(&kind) => {
                        (Route::Other, said.intent.clone(), label)
                    }
                    _ => (Route::Other, Intent::Likely(kind.into()), label),
                }
            }
            (prompt::OFFER, Some(_)) | (prompt::TELL, _) => {
                (Route::Other, Intent::Alarm, say!("query-person"))
            }
            (prompt::LOOK, kind) => {
                let Some((route, intent)) = look(&what, kind) else { return Ok(None) };
                said.forget_all();
                (route, intent, say!(&format!("query-{what}")))
            }
            _ => return Ok(None),
        };
        if let Some(work) = work.filter(|_| said.project.is_none()) {
            said.name_project(&work, &[]);
        }
        // Only the official's own word, and never the papers, lets a model's choice be drafted.
        (said.intent, said.is_news) = (intent, false);
        let preface = cards::lines([say!("understood-by-model", what = label)]);
        let preface = [self.tables().await?, preface].concat();
        Ok(Some(Reply::Routed(route, preface, self.done.join("\n"))))
    }

    async fn tables(&self) -> Result<Vec<Block>, Halt> {
        let (answering, mut blocks, mut sheets) = (self.answering, Vec::new(), Vec::new());
        for (query, table, attach) in &self.shown {
            blocks.extend(tables::answer(answering.vocabulary, query, table));
            match attach.as_str() {
                "documents" => blocks.extend(answering.documents(query, table).await?),
                "signers" => blocks.extend(answering.signers(query, table).await?),
                "workbook" => sheets.push(query.clone()),
                _ => {}
            }
        }
        if !sheets.is_empty() {
            blocks.push(answering.workbook(sheets).await?);
        }
        Ok(blocks)
    }

    /// The model's words, or nothing if they have a figure or a name that it was not given.
    async fn own_words(&self, words: &str) -> Result<Vec<Block>, Halt> {
        let Answering { talk, vocabulary, today, .. } = self.answering;
        let words = printable(words.trim());
        let has_no_figure = |it| language::adds_no_figure(&words, &self.given, it);
        let sentence = Sentence::of(&words, &talk.service, vocabulary)
            .filter(|_| !words.is_empty() && Language::BUILT_IN.into_iter().all(has_no_figure));
        let Some(search) = sentence.map(|it| it.names(*today)) else { return Ok(Vec::new()) };
        let names = talk.call(ROLE, search.clone()).await?;
        let is_grounded = language::adds_no_name(&search.words, &names, &self.given);
        let words: Text = words.phrase();
        Ok(cards::lines(is_grounded.then(|| say!("model-says", words = words))))
    }
}

/// The answers that are no query's. `prompt.rs` describes each.
fn look(what: &str, kind: Option<Kind>) -> Option<(Route, Intent)> {
    let intent = match what {
        "drafts" => return Some((Route::Drafts, Intent::Pending)),
        "briefing" => return Some((Route::Briefing, Intent::Unclear)),
        "failed_checks" => return Some((Route::FailedChecks, Intent::Unclear)),
        "status" => Intent::Status,
        "history" => Intent::History,
        "pending" => Intent::Pending,
        "flags" => Intent::Flags,
        "how" => Intent::About { kind: kind?, happened: false },
        "splits" => Intent::Question(Question::Splitting),
        "single_bids" => Intent::Question(Question::SingleBids),
        "overrides" => Intent::Question(Question::Overrides),
        "readings" => Intent::Question(Question::Readings { step: None, certificate: None }),
        "evidence" => Intent::Question(Question::Evidence { document: None, kind }),
        "signatures" => Intent::Question(Question::Validity { document: None }),
        _ => return None,
    };
    Some((Route::Other, intent))
}
