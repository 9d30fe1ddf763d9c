//! Takes personal data out of a text that is about to leave the jurisdiction's servers.

use std::cmp::Reverse;

use govexe_core::Field;
use regex::{Captures, Regex};

use super::{BadPattern, compile, narrowed};
use crate::Documents;

#[derive(Debug)]
pub struct Redactor {
    patterns: Vec<(Field, Regex)>,
}

impl Redactor {
    pub fn new(documents: &Documents) -> Result<Self, BadPattern> {
        let mut patterns = Vec::new();
        for (kind, list) in &documents.personal {
            for pattern in list {
                let regex = compile(&format!("personal.{kind}"), pattern, &documents.terms)?;
                patterns.push((kind.clone(), regex));
            }
        }
        Ok(Self { patterns })
    }

    /// Puts `[kind]` in place of each match, or of its group `value`. A match of a kind that is
    /// sought stays, with whatever lies wholly inside it.
    pub fn redact(&self, text: &str, sought: &[Field]) -> String {
        let text = &narrowed(text);
        let matches = self.patterns.iter().flat_map(|(kind, regex)| {
            let span = |all: Captures| all.name("value").unwrap_or(all.get_match()).range();
            regex.captures_iter(text).map(move |all| (span(all), kind))
        });
        let mut spans: Vec<_> = matches.collect();
        spans.sort_by_key(|(span, kind)| (span.start, Reverse(span.end), !sought.contains(kind)));
        let (mut redacted, mut done, mut spared) = (String::new(), 0, 0);
        for (span, kind) in spans {
            if sought.contains(kind) {
                spared = spared.max(span.end);
            } else if span.end > spared {
                if span.start >= done {
                    redacted.extend([&text[done..span.start], "[", kind.as_str(), "]"]);
                }
                done = done.max(span.end);
            }
        }
        redacted + &text[done..]
    }
}
