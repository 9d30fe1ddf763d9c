//! Holds a component to the contract, against its real system and against staged faults of it.

use govexe_core::{Digest, adapter::Answer};
use govexe_sources::{Adapter, Context, Kind, SourceError, text::quoted};
use serde::Serialize;

use crate::{Plugin, Settings, sandbox::Line};

/// Pages that servers send in place of an answer. A component must report each as a failure: taking
/// one for "not found" would block a valid step.
const FAULTS: [(&str, u16, &str); 4] = [
    ("a login page", 200, "<!doctype html><title>Sign in</title><form></form>"),
    ("an empty page", 200, ""),
    ("JSON of another shape", 200, r#"{"notice": "This service has moved."}"#),
    ("404 from every address", 404, "Not Found"),
];

#[derive(Debug, Serialize)]
pub struct Conformance {
    pub component: Digest,
    pub checks: Vec<Check>,
}

#[derive(Debug, Serialize)]
pub struct Check {
    /// What the contract asks.
    pub rule: String,
    /// How the component fell short of it, if it did.
    pub problem: Option<String>,
}

/// The settings' own hash is not looked at, so that a new build can be tried before it is pinned.
///
/// An error means that the component could not be tried, and says nothing about it.
pub async fn check(
    bytes: &[u8],
    settings: &Settings,
    context: &Context,
) -> Result<Conformance, SourceError> {
    let mut report = Conformance { component: Digest::of(bytes), checks: Vec::new() };
    let loads = "it is a component of the contract, and says what it answers";
    match Plugin::new(bytes, settings, context) {
        Err(SourceError::Faulty(problem)) => report.add(loads, Some(problem.reason)),
        Err(error) => return Err(error),
        Ok(plugin) => {
            report.add(loads, None);
            for &kind in &plugin.kinds {
                Trial { plugin: &plugin, kind, report: &mut report }.run().await?;
            }
        }
    }
    Ok(report)
}

impl Conformance {
    pub fn holds(&self) -> bool {
        self.checks.iter().all(|check| check.problem.is_none())
    }

    fn add(&mut self, rule: impl Into<String>, problem: Option<String>) {
        self.checks.push(Check { rule: rule.into(), problem });
    }
}

/// The checks of one kind of question.
struct Trial<'a> {
    plugin: &'a Plugin,
    kind: Kind,
    report: &'a mut Conformance,
}

impl Trial<'_> {
    async fn run(mut self) -> Result<(), SourceError> {
        let Some(known) = self.plugin.known.of(self.kind) else {
            return Err(SourceError::Settings(format!(
                "Set known.{} to something that the system has, to try the adapter with.",
                self.kind.name()
            )));
        };
        let rule = format!("it finds {}", quoted(known));
        let answer = match self.ask(known).await {
            Ok(answer) if answer != Answer::NotFound => answer,
            Err(error @ (SourceError::Down(_) | SourceError::Settings(_))) => return Err(error),
            other => {
                self.add(&rule, Some(described(&other)));
                return Ok(());
            }
        };
        self.add(&rule, None);
        let retyped = [format!(" {} ", known.to_lowercase()), known.to_uppercase()];
        self.expect("case and stray spaces do not change the answer", &retyped, &answer).await;
        let absent = [format!("{known}-0987654321"), String::new()];
        self.expect("what the system lacks is not found", &absent, &Answer::NotFound).await;
        let signs = ["#", "?n=", "&n=", "/%ñ "].map(|sign| format!("{known}{sign}0987654321"));
        self.expect("signs in a question do not steer the request", &signs, &Answer::NotFound)
            .await;
        for (what, status, body) in FAULTS {
            self.stage(what, Line::Staged { status, body }, known).await;
        }
        Ok(())
    }

    async fn expect(&mut self, rule: &str, subjects: &[String], expected: &Answer) {
        for subject in subjects {
            let outcome = self.ask(subject).await;
            if outcome.as_ref() != Ok(expected) {
                let problem = format!("For {subject:?}: {}", described(&outcome));
                return self.add(rule, Some(problem));
            }
        }
        self.add(rule, None);
    }

    async fn stage(&mut self, what: &str, line: Line, known: &str) {
        let problem = match self.plugin.ask_over(line, &self.kind.about(known)).await {
            Err(SourceError::Faulty(problem)) => Some(problem.reason),
            Err(_) => None,
            Ok(reply) => {
                Some(format!("{} Return `down` or `changed`.", described(&Ok(reply.answer))))
            }
        };
        self.add(&format!("{what} is a failure"), problem);
    }

    async fn ask(&self, subject: &str) -> Result<Answer, SourceError> {
        Ok(self.plugin.ask(&self.kind.about(subject)).await?.answer)
    }

    fn add(&mut self, rule: &str, problem: Option<String>) {
        self.report.add(format!("{}: {rule}", self.kind.name()), problem);
    }
}

fn described(outcome: &Result<Answer, SourceError>) -> String {
    match outcome {
        Ok(Answer::NotFound) => "It said not-found.".into(),
        Ok(_) => "It gave an answer that is not the one due.".into(),
        Err(error) => error.to_string(),
    }
}
