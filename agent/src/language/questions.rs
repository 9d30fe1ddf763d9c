//! The questions that auditors ask. Whatever a question says beyond them is kept, to name a project.

use govexe_core::{Digest, Kind, Text};
use govexe_tools::rules::Service;

use super::{
    Utterance,
    terms::Term,
    tokens::{self, Likeness, Match, Token},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Question {
    /// A document is given by its hash, or else attached.
    Validity {
        document: Option<Digest>,
    },
    Evidence {
        document: Option<Digest>,
        kind: Option<Kind>,
    },
    Overrides,
    Readings {
        step: Option<i32>,
        certificate: Option<i32>,
    },
    Splitting,
    SingleBids,
    Signers {
        kind: Option<Kind>,
        step: Option<i32>,
        certificate: Option<i32>,
    },
    Amendments {
        percent: Option<u32>,
    },
}

/// A message of more words is not taken for a question.
const LONGEST_QUESTION: usize = 200;

/// Reads a question, and leaves in the utterance only the words that it made nothing of.
pub fn recognize(utterance: &mut Utterance, service: &Service) -> Option<Question> {
    let opens = Term::Openers.find(&utterance.rest).is_some_and(|it| it.at == 0);
    if !(utterance.is_question || opens) || utterance.rest.len() > LONGEST_QUESTION {
        return None;
    }
    // "Will you draft the release of what is retained?" comes with papers, and asks for no balance.
    let is_about_a_file = utterance.has(Term::Validity) || utterance.has(Term::Evidence);
    let is_a_request = utterance.has_files && utterance.has(Term::Polite) && !is_about_a_file;
    if is_a_request && !utterance.has(Term::Asking) {
        return None;
    }
    let mut reading = Reading { utterance: utterance.clone(), service };
    reading.take(Term::LeavingOut);
    // "Which are not…" asks the opposite, and no query answers that.
    if Term::Opposite.find(&reading.utterance.rest).is_some() {
        return None;
    }
    let question = reading.question()?;
    *utterance = reading.utterance;
    utterance.rest.retain(|word| Term::QuestionWords.find(std::slice::from_ref(word)).is_none());
    Some(question)
}

/// What the configuration has to say of matters that are neither a step nor a query.
pub fn fixed_answers<'a>(
    utterance: &'a Utterance,
    service: &'a Service,
) -> impl Iterator<Item = (Match, Text)> + 'a {
    service.hints.iter().filter(|hint| hint.kind.is_none()).filter_map(|hint| {
        let found = tokens::find(&utterance.rest, hint.words.iter(), Likeness::Same)?;
        Some((found, hint.advice.clone()?))
    })
}

pub fn take_percent(rest: &mut Vec<Token>) -> Option<u32> {
    let (at, sign, percent) = rest.iter().enumerate().find_map(|(at, word)| {
        let percent = word.plain.trim_end_matches('%').parse().ok()?;
        let next = &rest[at + 1..rest.len().min(at + 3)];
        let sign = Term::Percent.find(next).filter(|it| it.at == 0).map(|it| it.length);
        Some((at, sign.or(word.plain.ends_with('%').then_some(0))?, percent))
    })?;
    rest.drain(at..=at + sign);
    Some(percent)
}

struct Reading<'a> {
    utterance: Utterance,
    service: &'a Service,
}

impl Reading<'_> {
    /// The more particular a question, the earlier it is tried.
    fn question(&mut self) -> Option<Question> {
        let document = self.hash();
        Some(if self.take(Term::Validity) {
            Question::Validity { document }
        } else if self.take(Term::Evidence) || document.is_some() {
            Question::Evidence { document, kind: self.kind() }
        } else if self.take(Term::Overrides) {
            Question::Overrides
        } else if self.take(Term::Readings) {
            let step = self.number_after(Term::Step);
            Question::Readings { step, certificate: self.number_after(Term::Certificate) }
        } else if self.take(Term::Splitting) {
            Question::Splitting
        } else if self.take(Term::SingleBids) {
            Question::SingleBids
        } else if fixed_answers(&self.utterance, self.service).next().is_some() {
            // The words of those below also fit "how much interest was paid?".
            return None;
        } else if self.take(Term::Signers) {
            let step = self.number_after(Term::Step);
            let certificate = self.number_after(Term::Certificate);
            Question::Signers { kind: self.kind(), step, certificate }
        } else if self.take(Term::Amendments) {
            Question::Amendments { percent: take_percent(&mut self.utterance.rest) }
        } else {
            return None;
        })
    }

    /// Removes each of these phrases, and takes their language for the message's.
    fn take(&mut self, phrases: Term) -> bool {
        let before = self.utterance.rest.len();
        while let Some(found) = phrases.find(&self.utterance.rest) {
            self.utterance.language = Some(found.language);
            self.utterance.rest.drain(found.at..found.end());
        }
        self.utterance.rest.len() < before
    }

    fn hash(&mut self) -> Option<Digest> {
        let mut words = self.utterance.rest.iter().enumerate();
        let (at, hash) = words.find_map(|(at, word)| Some((at, word.plain.parse().ok()?)))?;
        self.utterance.rest.remove(at);
        Some(hash)
    }

    fn kind(&mut self) -> Option<Kind> {
        let rest = &mut self.utterance.rest;
        let named = self.service.kinds.iter().filter_map(|(kind, words)| {
            Some((
                tokens::find(rest, words.nouns.iter().chain(words.verbs.iter()), Likeness::Same)?,
                kind,
            ))
        });
        let (found, kind) = named.min_by_key(|(found, _)| found.rank())?;
        rest.drain(found.at..found.end());
        Some(kind.clone())
    }

    /// Takes the 7 of "certificado 7" or "certificado N° 7", and leaves the noun.
    fn number_after(&mut self, nouns: Term) -> Option<i32> {
        let rest = &mut self.utterance.rest;
        let after = rest.iter().position(|word| word.is_among(nouns))? + 1;
        let is_sign = |word: &Token| word.is_among(Term::NumberSign);
        let at = after + usize::from(rest.get(after).is_some_and(is_sign));
        let number = rest.get(at)?.plain.trim_start_matches('#').parse().ok()?;
        rest.drain(after..=at);
        Some(number)
    }
}

#[cfg(test)]
mod tests {
    use super::{
        super::{Intent, tests::shipped},
        *,
    };

    #[track_caller]
    fn check(cases: &[(&str, &str)]) {
        let service = shipped().1;
        let read = |text: &str| {
            let utterance = Utterance::new(text, false, &service);
            let Intent::Question(question) = &utterance.intent else { return "other".to_owned() };
            let words = [utterance.project.clone().unwrap_or_default(), utterance.unread()];
            let line = format!("{question:?} {}", words.join(" "));
            let parts = line.split([' ', '{', '}', '(', ')', ',']);
            let parts = parts.filter(|it| !["", "Some", "None"].contains(it) && !it.ends_with(':'));
            parts.collect::<Vec<_>>().join(" ")
        };
        let found = cases.iter().map(|(text, expected)| (text, expected, read(text)));
        let wrong: Vec<_> = found.filter(|(_, expected, found)| *expected != found).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn questions_are_read_with_their_figures_in_both_languages() {
        check(&[
            ("quién firmó el certificado N° 12 de la 0007", "Signers certificate 12 0007"),
            ("¿Quién autorizó el pago del certificado 3?", "Signers payment 3"),
            (
                "who signed step 4 of ER-2026-0007, and were they in office?",
                "Signers 4 ER-2026-0007",
            ),
            ("Who approved the award for the Viale hospital?", "Signers award Viale hospital"),
            ("¿qué contratos tienen adicionales por más del 15%?", "Amendments 15"),
            (
                "Which projects were amended by more than 30 percent, not counting prices?",
                "Amendments 30",
            ),
            ("were there any split purchases just under the threshold", "Splitting"),
            ("Which tenders had only one bidder?", "SingleBids"),
            ("Was this file used as evidence for the payment?", "Evidence payment"),
            ("Was the signature valid when they signed?", "Validity"),
            ("What was signed despite a warning, by whom and for what reason?", "Overrides"),
            ("Which facts did the AI read in step 2 of ER-2026-0007?", "Readings 2 ER-2026-0007"),
            ("¿Quién confirmó el monto del certificado 1?", "Readings 1"),
        ]);
    }

    #[test]
    fn what_a_question_says_beyond_the_query_is_kept() {
        check(&[("¿qué obras superan el 20,5 % de modificaciones?", "Amendments 20 5 %")]);
    }

    #[test]
    fn orders_answers_and_opposites_are_no_questions() {
        check(&[
            ("pagá la 0007 pese a la alerta", "other"),
            ("este documento es el acto", "other"),
            ("¿qué obras no superan el 20 % de modificaciones?", "other"),
            ("¿quién firmó la 0007 y la 0008?", "other"),
            ("¿cómo cargo una modificación?", "other"),
        ]);
    }
}
