//! Takes personal data out of a text that is about to leave the jurisdiction's servers.

use std::ops::Range;

use govexe_core::Field;
use regex::Regex;

use super::{BadPattern, compile};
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

    /// Puts `[kind]` in place of each match, or of its group `value`, but for the kinds sought.
    pub fn redact(&self, text: &str, sought: &[Field]) -> String {
        let mut spans: Vec<(Range<usize>, &Field)> = Vec::new();
        for (kind, regex) in self.patterns.iter().filter(|(kind, _)| !sought.contains(kind)) {
            let matches = regex.captures_iter(text);
            spans.extend(
                matches.map(|all| {
                    (all.name("value").unwrap_or_else(|| all.get_match()).range(), kind)
                }),
            );
        }
        spans.sort_by_key(|(span, _)| (span.start, usize::MAX - span.end));
        let (mut redacted, mut done) = (String::new(), 0);
        for (span, kind) in spans {
            if span.start >= done {
                redacted.extend([&text[done..span.start], "[", kind.as_str(), "]"]);
            }
            done = done.max(span.end);
        }
        redacted + &text[done..]
    }
}
