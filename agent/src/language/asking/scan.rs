//! Cuts a message into its phrases, names, figures and periods.

mod asides;
mod periods;

use std::{collections::BTreeMap, rc::Rc};

use govexe_core::{Date, Language, ProjectId};
use govexe_query::Vocabulary;
use govexe_tools::{
    query::{FindNames, Holds, Mention, Subject, Word},
    rules::Service,
};

use super::{
    lexicon::{Figure, Lexicon, Mark, Part},
    period::{Span, Unit},
    reading::{self, GROUPS},
    request::{NEVER_NEWS, Request},
};
use crate::language::{
    amounts,
    terms::Term,
    tokens::{self, Pause, Token},
};

/// A message of more words is not taken for a question.
const MOST_WORDS: usize = 80;

#[derive(Debug, Clone)]
pub struct Item {
    pub part: Part,
    /// As the official wrote it.
    pub text: String,
    pub ends_a_clause: bool,
    ends_a_sentence: bool,
    language: Option<Language>,
}

pub struct Sentence<'a> {
    text: String,
    words: Vec<Token>,
    lexicon: Rc<Lexicon>,
    service: &'a Service,
    vocabulary: &'a Vocabulary,
}

impl Item {
    pub fn is(&self, mark: Mark) -> bool {
        self.part == Part::Mark(mark)
    }

    fn is_idle(&self) -> bool {
        self.is(Mark::Filler) || self.is(Mark::Link)
    }
}

impl<'a> Sentence<'a> {
    /// Returns `None` if the message is too long to be a question.
    pub fn of(text: &str, service: &'a Service, vocabulary: &'a Vocabulary) -> Option<Self> {
        let text = text.replace(['"', '“', '”', '«', '»'], " ").replace('%', " % ");
        let mut words = tokens::tokenize(&text);
        words.retain(|it| it.raw.contains(|c: char| c.is_alphanumeric() || "%$<>".contains(c)));
        words
            .iter_mut()
            .for_each(|it| it.plain = it.plain.trim_matches(['!', '#', '*', '_']).into());
        // A capital at the start is no sign of a name.
        words
            .iter_mut()
            .take(1)
            .filter(|it| !it.has_digit())
            .for_each(|it| it.raw = it.raw.to_lowercase());
        let lexicon = || Lexicon::of(service, vocabulary);
        (words.len() <= MOST_WORDS).then(|| Self {
            text,
            words,
            lexicon: lexicon(),
            service,
            vocabulary,
        })
    }

    /// The search for the names that it may have.
    pub fn names(&self, today: Date) -> FindNames {
        let (mut words, mut prefer) = (Vec::new(), None);
        while words.len() < self.words.len() {
            let rest = &self.words[words.len()..];
            let (parts, length, _) = self.next(rest, &[], today);
            let is_code = matches!(&parts[..], [Part::Figure(it)] if it.money.is_none());
            let is_known = parts != [Part::Unknown] && !is_code;
            words.extend(rest[..length].iter().map(|it| Word { text: it.raw.clone(), is_known }));
            if let [Part::Column(name)] = &parts[..]
                && ["supplier", "agency", "place"].contains(&name.as_str())
            {
                prefer = Some(name.clone());
            }
        }
        FindNames { words, links: self.lexicon.links(), prefer }
    }

    /// Each question that it asks, and the language of most of its words.
    pub fn read(mut self, names: Vec<Mention>, today: Date) -> (Vec<Request>, Option<Language>) {
        let (mut items, mut at) = (Vec::<Item>::new(), 0);
        while at < self.words.len() {
            let end = names.iter().map(|it| it.at).find(|it| *it > at).unwrap_or(self.words.len());
            let (parts, length, language) = match names.iter().find(|it| it.at == at) {
                Some(name) => (vec![Part::Name(name.clone())], name.length, None),
                None => {
                    if self.next(&self.words[at..end], &items, today).0 == [Part::Unknown]
                        && let Some(meant) =
                            self.lexicon.respell(&self.words[at].plain, language_of(&items))
                    {
                        self.words[at].plain = meant;
                    }
                    self.next(&self.words[at..end], &items, today)
                }
            };
            let own = &self.words[at..at + length];
            let text = Vec::from_iter(own.iter().map(|it| it.raw.as_str())).join(" ");
            let (last, pauses) = (parts.len() - 1, own[length - 1].followed_by != Pause::None);
            let next = self.words.get(at + length).map_or(self.text.len(), |it| it.start);
            let stops = next == self.text.len()
                || self.text[own[length - 1].end..next].contains(['.', '?', '!']);
            items.extend(parts.into_iter().enumerate().map(|(place, part)| Item {
                part,
                text: text.clone(),
                ends_a_clause: (pauses || stops) && place == last,
                ends_a_sentence: stops && place == last,
                language,
            }));
            at += length;
        }
        let language = language_of(&items);
        let (items, asides) = asides::without(&items);
        let asks = asks(&items);
        let mut requests =
            reading::requests(&periods::joined(items, today), self.service, self.vocabulary);
        (requests[0].asides, requests[0].asks) = (asides, asks);
        (requests, language)
    }

    /// The parts that some words begin with, how many words they take, and their language.
    fn next(
        &self,
        words: &[Token],
        before: &[Item],
        today: Date,
    ) -> (Vec<Part>, usize, Option<Language>) {
        let (first, notation) = (&words[0], &self.service.notation);
        let last = before.iter().rfind(|it| !it.is_idle()).filter(|it| !it.ends_a_clause);
        let is_serial =
            |name: &str| self.vocabulary.column(name).is_some_and(|it| it.holds == Holds::Serial);
        let (is_numbered, is_compared) = match last.map(|it| &it.part) {
            Some(Part::Column(name)) => (is_serial(name), false),
            Some(Part::One(Subject::Guarantees)) => (true, false),
            last => (false, matches!(last, Some(Part::Compare(_)))),
        };
        let is_next = before.last().is_some_and(|it| !it.is(Mark::Link));
        let figure =
            |money| Part::Figure(Figure { text: first.raw.trim_matches('#').into(), money });
        let is_padded = first.plain.len() >= 4 && first.plain.starts_with('0');
        // Nothing but a work is called "the 22".
        let is_short = first.plain.len() < 4
            && before
                .last()
                .is_some_and(|it| it.is(Mark::Link) && Term::BeforeSerial.has(&it.text));
        if first.plain.to_uppercase().parse::<ProjectId>().is_ok() {
            return (vec![Part::Work(first.plain.to_uppercase())], 1, None);
        } else if is_numbered && is_next && first.has_digit() {
            return (vec![figure(None)], 1, None);
        } else if (is_padded || is_short) && first.plain.parse::<u32>().is_ok() {
            return (vec![Part::Work(format!("{:0>4}", first.plain))], 1, None);
        }
        if let Some((span, length)) = Span::at(words, notation, today).filter(|_| !is_compared) {
            return (vec![Part::Period(span)], length, None);
        }
        let phrase = self.lexicon.longest(words);
        let amount = amounts::amount(words, notation).ok().flatten();
        match (amount, phrase) {
            (Some((money, length)), _) if phrase.is_none_or(|it| it.1 < length) => {
                let text = money.amount.to_string();
                let text = text.strip_suffix(".00").unwrap_or(&text).to_owned();
                (vec![Part::Figure(Figure { text, money: Some(money) })], length, None)
            }
            (_, Some((it, length))) => (it.parts.to_vec(), length, Some(it.language)),
            _ if first.has_digit() => (vec![figure(None)], 1, None),
            _ => (vec![Part::Unknown], 1, None),
        }
    }
}

/// Whether it asks for figures or for a list even with no question mark, as in "overdue
/// certificates" or "I need the payments of March".
fn asks(items: &[Item]) -> bool {
    let said = items.iter().filter(|it| !it.is(Mark::And) && !it.is(Mark::Every));
    let parts = Vec::from_iter(said.map(|it| &it.part));
    let opens = match parts.first() {
        Some(Part::Subject(_) | Part::Order(..) | Part::Compare(_) | Part::Ordinal(_)) => true,
        Some(Part::Mark(mark)) => {
            [Mark::Topic, Mark::Last, Mark::Next, Mark::Document].contains(mark)
        }
        Some(Part::Column(name)) => NEVER_NEWS.contains(&name.as_str()),
        _ => false,
    };
    let shapes = |pair: &[&Part]| match pair {
        [Part::Mark(Mark::Per), Part::Column(name)] => GROUPS.contains(&name.as_str()),
        [_, Part::Order(_, Some(_))] | [_, Part::By(_)] => true,
        _ => matches!(pair, [Part::Mark(Mark::Per), Part::One(Subject::Works)]),
    };
    let asking =
        [Mark::Request, Mark::HowMuch, Mark::HowMany, Mark::Workbook, Mark::Only, Mark::Remind];
    opens
        || parts.windows(2).any(shapes)
        || items.iter().any(|it| asking.iter().any(|mark| it.is(*mark)))
}

/// The language of most of the words.
fn language_of(items: &[Item]) -> Option<Language> {
    let mut spoken = BTreeMap::<_, usize>::new();
    for item in items {
        item.language.inspect(|it| *spoken.entry(*it).or_default() += item.text.len());
    }
    spoken.into_iter().max_by_key(|it| it.1).map(|it| it.0)
}
