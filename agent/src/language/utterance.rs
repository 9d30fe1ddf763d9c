//! A message taken apart: its reason, its project, its mood and the words that are left.

use govexe_core::{Language, ProjectId, Text, claims::UNNUMBERED};
use govexe_tools::{chat::Message, rules::Service};

use super::{
    Intent,
    asking::period,
    commands, questions, statements, steps,
    terms::{self, Term},
    tokens::{self, Match, PROJECT, Pause, Token, UNKNOWN},
};

/// A shorter word would match too many titles to name a project.
const SHORTEST_NAME: usize = 4;

#[derive(Debug, Clone)]
pub struct Utterance {
    pub intent: Intent,
    /// A project's id, or its serial alone.
    pub project: Option<String>,
    /// What follows "because".
    pub reason: Option<String>,
    pub language: Option<Language>,
    /// Whether it names other projects too.
    pub names_several: bool,
    pub is_question: bool,
    /// Whether it holds a denial, a condition or second thoughts.
    pub hesitates: bool,
    /// Whether it only hands over a paper or states facts, and so may answer an open question.
    pub is_brief: bool,
    /// Whether it says that a step never took place.
    pub cancels_a_step: bool,
    /// What the configuration has to say to some of its words.
    pub advice: Vec<Text>,
    /// Whether it comes with papers and names one step with no doubt, denial or condition, as in
    /// "we paid the advance". If the papers are that step's, it is as good as an order.
    pub is_news: bool,
    /// Whether it asks only about the last step of those that fit.
    pub wants_the_last: bool,
    /// Whether one of its clauses opens with a verb that asks for a step.
    pub orders: bool,
    /// Whether it has a step's noun, and no word that reports the step or asks for it.
    pub only_names_a_step: bool,
    pub(super) has_files: bool,
    /// Whether it gave a serial without its zeros, which may be another number.
    pub(super) names_loosely: bool,
    /// The words that are left for facts, or for a search.
    pub(super) rest: Vec<Token>,
}

impl Utterance {
    pub fn of(message: &Message, service: &Service) -> Self {
        Self::new(&message.text, !message.attachments.is_empty(), service)
    }

    pub fn new(text: &str, has_files: bool, service: &Service) -> Self {
        terms::load(&service.words);
        let mut rest = tokens::tokenize(text);
        for idle in [Term::Idioms].into_iter().chain(has_files.then_some(Term::Courtesy)) {
            if let Some(found) = idle.find(&rest) {
                rest.drain(found.at..found.end());
            }
        }
        let alarm = Term::Alarm.find(&rest);
        let mut utterance = Self {
            intent: Intent::Unclear,
            project: None,
            reason: None,
            language: None,
            names_several: false,
            is_question: false,
            hesitates: Term::SecondThoughts.find(&rest).is_some(),
            is_brief: false,
            cancels_a_step: false,
            advice: Vec::new(),
            is_news: false,
            wants_the_last: false,
            orders: false,
            only_names_a_step: false,
            has_files,
            names_loosely: false,
            rest,
        };
        let marked = utterance.take_reason(text).contains(['?', '¿']);
        utterance.quote(Term::Unnumbered, UNNUMBERED, false);
        utterance.quote(Term::Unknown, UNKNOWN, true);
        utterance.take_project();
        utterance.drop_denied_figure();
        utterance.is_question = marked
            || utterance.opening(Term::Asking).is_some()
            || utterance.opening(Term::AskingFirst).is_some_and(|it| utterance.is_first(it));
        utterance.cancels_a_step = utterance.take_never_happened();
        utterance.hesitates |= utterance.has(Term::Negation) || utterance.has(Term::Condition);
        utterance.intent = utterance.interpret(text, service);
        let is_covered = !matches!(
            utterance.intent,
            Intent::Unclear | Intent::Negated | Intent::Status | Intent::About { .. }
        );
        if !is_covered && !utterance.is_question && utterance.note(alarm) {
            utterance.intent = Intent::Alarm;
        }
        utterance.rest.retain(|token| !token.is_mark());
        utterance
    }

    fn interpret(&mut self, text: &str, service: &Service) -> Intent {
        if let Some(intent) = commands::whole(self) {
            return intent;
        }
        if let Some(headroom) = steps::headroom(self, service) {
            return headroom;
        }
        let question = (!self.names_several).then(|| questions::recognize(self, service));
        if let Some(question) = question.flatten() {
            return Intent::Question(question);
        }
        let order = steps::verb_of_order(self.clone(), service);
        let only_asks = order.is_none() && (self.is_question || !service.may_propose());
        match commands::read(self, text, order, service) {
            // "Were the rules changed?" asks for no change.
            None | Some(Intent::Administer) if only_asks && self.take_advice(service) => {
                Intent::Unclear
            }
            command => command
                .or_else(|| steps::read(self, service))
                .unwrap_or_else(|| commands::last_resort(self)),
        }
    }

    /// Whether the configuration has a fixed answer to it.
    fn take_advice(&mut self, service: &Service) -> bool {
        let (found, advice): (Vec<_>, _) = questions::fixed_answers(self, service).unzip();
        self.advice = advice;
        self.note(found.first().copied())
    }

    /// Whether it confirms the doubtful values. A plain "go on" does not.
    pub fn confirms(&self) -> bool {
        self.intent == Intent::Go && self.rest.iter().any(|it| it.is_among(Term::Confirm))
    }

    /// The place, from 0, of the option that it names by its number alone: "2", "la opción 2".
    pub fn option(&self) -> Option<usize> {
        let [only] =
            self.rest.iter().filter(|it| !it.is_among(Term::Option)).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        only.plain.parse::<usize>().ok()?.checked_sub(1)
    }

    /// Whether it holds a reason, a project or what may be a fact.
    pub fn adds_anything(&self) -> bool {
        let states = self.rest.iter().any(|token| token.has_digit() || token.is_quoted());
        states || self.reason.is_some() || self.project.is_some()
    }

    /// Whether it speaks of all the works.
    pub fn means_every_work(&self) -> bool {
        self.has(Term::Every)
    }

    pub fn names_a_batch(&self) -> bool {
        self.has(Term::Batch)
    }

    pub fn asks_for_a_change(&self) -> bool {
        self.opening(Term::Change).is_some()
    }

    /// Whether a document that it brings takes the place of an earlier one.
    pub fn replaces(&self) -> bool {
        self.opening(Term::Replace).is_some()
    }

    /// Whether it says that a step never took place. In "step 4 never happened" those words are
    /// taken out like any that are understood, so that their "never" denies nothing else.
    fn take_never_happened(&mut self) -> bool {
        let Some(found) = Term::NeverHappened.find(&self.rest) else { return false };
        if self.rest[..found.at].last().is_some_and(Token::has_digit) {
            self.rest[found.at - 1].followed_by = Pause::Short;
            self.rest.drain(found.at..found.end());
        }
        true
    }

    pub fn names_other_than(&self, project: Option<&ProjectId>) -> bool {
        let is_it =
            |named: &str, id: &ProjectId| named == id.as_str() || named.parse() == Ok(id.serial());
        self.project.as_ref().is_some_and(|named| !project.is_some_and(|id| is_it(named, id)))
    }

    /// The id, or else the words that may name a project.
    pub fn subject(&self) -> String {
        self.project.clone().unwrap_or_else(|| self.unread())
    }

    /// An official number, without the word that says what it is the number of.
    pub fn number(&self) -> Option<String> {
        let start =
            self.rest.iter().position(|it| it.has_digit() && it.raw.len() > SHORTEST_NAME)?;
        statements::code(&self.rest[start..]).map(|(number, _)| number)
    }

    /// The words that nothing was made of.
    pub fn unread(&self) -> String {
        let words = self.rest.iter().filter(|token| !token.is_among(Term::Fillers));
        words.map(|token| token.raw.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// Whether those words speak of a time.
    pub fn names_a_time(&self, service: &Service) -> bool {
        period::is_spoken_of(&self.rest, &service.notation)
    }

    /// Each word that may be part of a title, with its number if it has one, as in "ruta 20".
    pub fn names(&self) -> Vec<String> {
        let name = |(at, word): (usize, &Token)| {
            let is_number = |it: &&Token| it.plain.len() < 5 && it.plain.parse::<u32>().is_ok();
            let number = self.rest.get(at + 1).filter(is_number);
            match number.filter(|_| word.followed_by == Pause::None) {
                _ if word.names_a_step || word.is_among(Term::Fillers) => None,
                _ if word.has_digit() && !word.is_quoted() => None,
                Some(number) => Some(format!("{} {}", word.raw, number.raw)),
                None => (word.raw.len() >= SHORTEST_NAME).then(|| word.raw.clone()),
            }
        };
        self.rest.iter().enumerate().filter_map(name).collect()
    }

    /// Drops the words that turned out to name the project, so that they are not read as facts.
    pub fn forget(&mut self, name: &str) {
        for word in name.split_whitespace() {
            let at = self.rest.iter().position(|token| token.raw == word && !token.names_a_step);
            at.map(|at| self.rest.remove(at));
        }
    }

    /// Takes it to be about a project, which these words or an earlier message named.
    pub fn name_project(&mut self, project: &ProjectId, words: &[String]) {
        self.project = Some(project.to_string());
        words.iter().for_each(|it| self.forget(it));
    }

    /// Drops the words that nothing was made of, once a model has accounted for them.
    pub fn forget_all(&mut self) {
        self.rest.clear();
    }

    /// Those words, for a search.
    pub fn words(&self) -> String {
        Vec::from_iter(self.rest.iter().map(|it| it.raw.as_str())).join(" ")
    }

    pub(super) fn has(&self, phrases: Term) -> bool {
        phrases.find(&self.rest).is_some()
    }

    /// Whether a phrase was found. Its language is taken for the message's.
    pub(super) fn note(&mut self, found: Option<Match>) -> bool {
        self.language = found.map(|it| it.language).or(self.language);
        found.is_some()
    }

    /// The words of a clause that come before a place in it.
    pub(super) fn before(&self, at: usize) -> &[Token] {
        let pause = self.rest[..at].iter().rposition(|token| token.followed_by != Pause::None);
        &self.rest[pause.map_or(0, |pause| pause + 1)..at]
    }

    /// The words of a clause that come after a phrase in it.
    pub(super) fn after(&self, phrase: Match) -> &[Token] {
        let from_its_last = &self.rest[phrase.end() - 1..];
        &tokens::clauses(from_its_last).next().unwrap_or(from_its_last)[1..]
    }

    pub(super) fn opens_a_clause(&self, phrase: Match) -> bool {
        self.before(phrase.at).iter().all(|token| token.is_among(Term::LeadIns))
    }

    pub(super) fn opening(&self, phrases: Term) -> Option<Match> {
        let mut start = 0;
        tokens::clauses(&self.rest).find_map(|clause| {
            let lead = clause.iter().take_while(|token| token.is_among(Term::LeadIns)).count();
            let found = phrases.find(clause).filter(|it| it.at <= lead).map(|it| it.moved(start));
            start += clause.len();
            found
        })
    }

    /// Whether only greetings come before a phrase.
    fn is_first(&self, phrase: Match) -> bool {
        self.rest[..phrase.at].iter().all(|it| it.is_among(Term::Greetings))
    }

    /// Takes the reason out of the message, and returns the text that comes before it.
    fn take_reason<'a>(&mut self, text: &'a str) -> &'a str {
        let because = Term::Because.find(&self.rest).map(|it| (it, self.rest[it.end() - 1].end));
        let cause = Term::Cause.find(&self.rest).map(|it| (it, self.rest[it.at].start));
        let Some((found, start)) = because.into_iter().chain(cause).min_by_key(|it| it.0.at) else {
            return text;
        };
        let reason = text[start..].trim_start_matches([':', '=', ' ']).trim();
        self.hesitates |= reason.ends_with('?') && !reason.contains('¿');
        self.reason = reason.contains(char::is_alphanumeric).then(|| reason.to_owned());
        self.language = Some(found.language);
        self.rest.truncate(found.at);
        &text[..start]
    }

    /// Turns each of some phrases into a quotation, which is a value and no keyword: the "not" of
    /// "paid not known" denies nothing.
    fn quote(&mut self, phrases: Term, value: &str, ends_a_clause: bool) {
        let mut from = 0;
        while let Some(found) = phrases.find(&self.rest[from..]).map(|it| it.moved(from)) {
            let Token { end, followed_by, .. } = self.rest[found.end() - 1];
            from = found.at + 1;
            if !ends_a_clause || followed_by != Pause::None || found.end() == self.rest.len() {
                self.rest.drain(from..found.end());
                let token = &mut self.rest[found.at];
                (token.raw, token.plain) = (value.to_owned(), String::new());
                (token.end, token.followed_by) = (end, followed_by);
            }
        }
    }

    /// Drops the end of "it was 100 and not 1000", which denies a figure and not the request.
    fn drop_denied_figure(&mut self) {
        let denial = (1..self.rest.len()).find_map(|at| {
            let words = &self.rest[at..];
            let and = usize::from(words[0].is_among(Term::And));
            words.get(and).filter(|it| it.is_among(Term::Not) && self.rest[at - 1].has_digit())?;
            let sign = usize::from(words.get(and + 1)?.plain == "$");
            words.get(and + sign + 1).filter(|it| it.has_digit()).map(|_| at..at + and + sign + 2)
        });
        self.rest.drain(denial.unwrap_or_default());
    }

    /// Puts a mark where a project's id stood or, after a word that leads to one, its serial.
    fn take_project(&mut self) {
        let mut found = Vec::new();
        for at in 0..self.rest.len() {
            let word = self.rest[at].plain.to_uppercase();
            let is_number = (3..=9).contains(&word.len()) && word.parse::<u32>().is_ok();
            let follows = |words| at > 0 && self.rest[at - 1].is_among(words);
            let is_unit = |it: &Token| it.is_among(Term::Days) || it.is_among(Term::Months);
            let is_a_term = !word.starts_with('0') && self.rest.get(at + 1).is_some_and(is_unit);
            let is_serial = is_number
                && !is_a_term
                && (follows(Term::BeforeSerial)
                    || word.starts_with('0')
                        && (self.rest.len() == 1 || follows(Term::BeforePaddedSerial)));
            if is_serial || word.parse::<ProjectId>().is_ok() {
                found.push((at, word));
            }
        }
        // Beside a project's whole number, a short one is a figure, as in "cost of the work 200".
        let is_short = |word: &str| word.len() < 4;
        self.names_loosely = !found.is_empty() && found.iter().all(|(_, it)| is_short(it));
        found.retain(|(_, it)| self.names_loosely || !is_short(it));
        found.iter().for_each(|(at, _)| self.rest[*at].mark(PROJECT));
        let mut named = Vec::from_iter(found.iter().map(|(_, it)| format!("{it:0>4}")));
        named.dedup();
        self.project = named.first().cloned();
        self.names_several = named.len() > 1;
    }

    /// Takes the serial that follows a verb, as in "suspend 0142".
    pub(super) fn take_serial_after(&mut self, verb: Match) {
        let is_serial = |it: &&mut Token| it.plain.len() >= 4 && it.plain.starts_with('0');
        let next = self.rest.get_mut(verb.end()).filter(is_serial);
        if let Some(token) =
            next.filter(|it| self.project.is_none() && it.raw.parse::<u32>().is_ok())
        {
            self.project = Some(token.raw.clone());
            token.mark(PROJECT);
        }
    }
}
