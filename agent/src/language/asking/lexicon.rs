//! The phrases of questions, each with the parts of a query that it stands for.

use std::{cell::OnceCell, collections::BTreeMap, rc::Rc};

use govexe_core::{Kind, Language, Money, text::fold};
use govexe_query::Vocabulary;
use govexe_tools::{
    query::{Filter, Mention, Operator, Subject},
    rules::{Service, WordLists},
};
use serde::{Deserialize, Serialize};

use super::period::{Span, Unit};
use crate::language::tokens::{Pause, Token};

const BUILT_IN: [(Language, &str); 2] = [
    (Language::ES, include_str!("../../../locales/questions/es.toml")),
    (Language::EN, include_str!("../../../locales/questions/en.toml")),
];
/// In a shorter word, a typing mistake cannot be told from another word.
const SHORTEST_MISSPELT: usize = 6;

/// A word that shapes a question and names nothing. `locales/questions/en.toml` explains each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub enum Mark {
    Filler, Link, Aside, Request, HowMuch, HowMany, Which, Per, Not, And, Showing, Only, Those, Its,
    Every, Workbook, Document, Average, Status, Waiting, Mine, Remind, Amount, When, Last, Next,
    First, Since, Until, AsOf, Between, Before, After, Today, Percent, One, Million, Who, Record,
    Check, Briefing, Topic, Vague,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Subject(Subject),
    /// A subject in the singular.
    One(Subject),
    Column(String),
    Where(Filter),
    Kind(Kind),
    By(String),
    /// With whether the largest comes first.
    Order(bool, Option<String>),
    Compare(Operator),
    Unit(Unit),
    /// So many units from the present one.
    Shift(Unit, i32),
    Ordinal(i32),
    Mark(Mark),
    Figure(Figure),
    Period(Span),
    Name(Mention),
    Work(String),
    Unknown,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    pub text: String,
    /// Absent for a number such as an invoice's.
    pub money: Option<Money>,
}

impl Figure {
    pub fn whole(&self) -> Option<i32> {
        self.text.parse().ok()
    }
}

struct Slot {
    /// A final `*` stands for any ending.
    words: Vec<String>,
    is_optional: bool,
}

pub struct Phrase {
    slots: Vec<Slot>,
    pub parts: Rc<[Part]>,
    pub language: Language,
}

#[derive(Default)]
pub struct Lexicon {
    phrases: Vec<Phrase>,
    /// The places of the phrases that may begin with a letter.
    by_initial: BTreeMap<u8, Vec<usize>>,
}

/// Reads a list's name, such as `subject certificates & where owed>0`.
pub fn meaning(name: &str) -> Option<Rc<[Part]>> {
    let subject = |name: &str| serde_json::from_value(name.into()).ok();
    let part = |text: &str| {
        let (sort, rest) = text.split_once(' ')?;
        Some(match sort {
            "subject" => Part::Subject(subject(rest)?),
            "one" => Part::One(subject(rest)?),
            "column" => Part::Column(rest.to_owned()),
            "where" => Part::Where(rest.parse().ok()?),
            "kind" => Part::Kind(rest.parse().ok()?),
            "title" | "titles" => Part::Name(Mention {
                at: 0,
                length: 1,
                column: "title".to_owned(),
                value: rest.to_owned(),
                is_whole: false,
                is_plural: sort == "titles",
            }),
            "by" => Part::By(rest.to_owned()),
            "most" | "least" => Part::Order(sort == "most", (rest != "any").then(|| rest.into())),
            "compare" => Part::Compare(rest.parse::<Filter>().ok()?.operator),
            "unit" => Part::Unit(rest.parse().ok()?),
            "number" => Part::Figure(Figure { text: rest.to_owned(), money: None }),
            "ordinal" => Part::Ordinal(rest.parse().ok()?),
            "mark" => Part::Mark(rest.parse().ok()?),
            unit => Part::Shift(unit.parse().ok()?, rest.parse().ok()?),
        })
    };
    name.split(" & ").map(part).collect()
}

impl Lexicon {
    /// An instance of the agent serves one session, and so one jurisdiction.
    pub fn of(service: &Service, vocabulary: &Vocabulary) -> Rc<Self> {
        thread_local!(static LOADED: OnceCell<Rc<Lexicon>> = const { OnceCell::new() });
        LOADED.with(|it| it.get_or_init(|| Rc::new(Self::load(service, vocabulary))).clone())
    }

    /// Of two phrases that are as long, the earlier is taken: a jurisdiction's, then a built-in
    /// one, then the label of a balance, then a kind's noun.
    fn load(service: &Service, vocabulary: &Vocabulary) -> Self {
        let mut lexicon = Self::default();
        let built_in = BUILT_IN.map(|(tag, file)| (tag, toml::from_str::<WordLists>(file)));
        let built_in = built_in.iter().filter_map(|(tag, lists)| Some((tag, lists.as_ref().ok()?)));
        for (language, lists) in service.words.iter().chain(built_in) {
            for (parts, phrases) in lists.iter().filter_map(|it| Some((meaning(it.0)?, it.1))) {
                phrases.iter().for_each(|it| lexicon.add(it, &parts, *language));
            }
        }
        for column in vocabulary.columns() {
            let parts = [Part::Column(column.name.to_owned())].into();
            let label = vocabulary.label(column.name);
            label.wordings().for_each(|(language, it)| lexicon.add(it, &parts, language));
        }
        for (kind, words) in &service.kinds {
            let parts = [Part::Kind(kind.clone())].into();
            for (language, noun) in words.nouns.iter().chain(words.label.wordings()) {
                let inflected = |word: &str| format!("{word}|{word}s|{word}es");
                let words = Vec::from_iter(noun.split(' ').map(inflected));
                lexicon.add(&words.join(" "), &parts, language);
            }
        }
        lexicon
    }

    fn add(&mut self, phrase: &str, parts: &Rc<[Part]>, language: Language) {
        let slot = |text: &str| Slot {
            words: text.trim_end_matches('?').split('|').map(str::to_owned).collect(),
            is_optional: text.ends_with('?'),
        };
        let slots = Vec::from_iter(fold(phrase).split_whitespace().map(slot));
        let leading = slots.iter().take_while(|it| it.is_optional).count() + 1;
        for initial in
            slots.iter().take(leading).flat_map(|it| &it.words).flat_map(|it| it.bytes().next())
        {
            let places = self.by_initial.entry(initial).or_default();
            places
                .extend((places.last() != Some(&self.phrases.len())).then_some(self.phrases.len()));
        }
        self.phrases.push(Phrase { slots, parts: parts.clone(), language });
    }

    fn beginning_like(&self, word: &str) -> impl DoubleEndedIterator<Item = &Phrase> {
        let places = word.as_bytes().first().and_then(|it| self.by_initial.get(it));
        places.into_iter().flatten().map(|at| &self.phrases[*at])
    }

    /// The longest phrase that some words begin with, and its length. Of two as long, a whole word
    /// beats a stem, and a longer stem a shorter one.
    pub fn longest(&self, words: &[Token]) -> Option<(&Phrase, usize)> {
        let first = &words.first()?.plain;
        let clause = words.iter().position(|it| it.followed_by != Pause::None);
        let words = &words[..clause.map_or(words.len(), |last| last + 1)];
        let found =
            self.beginning_like(first).rev().filter_map(|it| Some((it, length(&it.slots, words)?)));
        found
            .filter(|it| it.1 > 0)
            .max_by_key(|(it, length)| (*length, it.slots[0].closeness(first)))
    }

    /// The word that was meant, if a known one differs from this by one slip in its middle.
    pub fn respell(&self, typed: &str, language: Option<Language>) -> Option<String> {
        // A word that is passed over must be spelt right, or any word could be lost as one.
        let means = |it: &&Phrase| {
            !matches!(it.parts[..], [Part::Mark(_)])
                && language.is_none_or(|own| own == it.language)
        };
        let known = self.beginning_like(typed).filter(means).flat_map(|it| &it.slots[0].words);
        let known = known.filter(|it| it.bytes().next() == typed.bytes().next());
        let mut known = known.filter(|it| it.len().min(typed.len()) >= SHORTEST_MISSPELT);
        known.find_map(|word| {
            let is_near = |part: &str, word: &str| {
                part.bytes().last() == word.bytes().last() && strsim::osa_distance(part, word) == 1
            };
            let Some(stem) = word.strip_suffix('*') else {
                // With one more letter, a short word is often another word.
                let may_be = typed.len() <= word.len() || word.len() > SHORTEST_MISSPELT;
                return (may_be && is_near(typed, word)).then(|| word.clone());
            };
            let mut cuts =
                (stem.len() - 1..=stem.len() + 1).filter_map(|at| typed.split_at_checked(at));
            cuts.find(|(head, _)| is_near(head, stem)).map(|(_, ending)| format!("{stem}{ending}"))
        })
    }

    pub fn links(&self) -> Vec<String> {
        let links = self.phrases.iter().filter(|it| it.parts.contains(&Part::Mark(Mark::Link)));
        links.flat_map(|it| it.slots[0].words.iter().cloned()).collect()
    }
}

impl Slot {
    /// How many of a word's letters it spells out, and one more if that is all of them.
    fn closeness(&self, typed: &str) -> Option<usize> {
        let letters = |word: &String| match word.strip_suffix('*') {
            Some(stem) => typed.starts_with(stem).then_some(stem.len()),
            None => (typed == word).then_some(word.len() + 1),
        };
        self.words.iter().filter_map(letters).max()
    }
}

/// How many of the first words fill these slots, at the most.
fn length(slots: &[Slot], words: &[Token]) -> Option<usize> {
    let Some((slot, rest)) = slots.split_first() else { return Some(0) };
    let fits = |token: &&Token| slot.closeness(&token.plain).is_some();
    let filled = words.first().filter(fits).and_then(|_| Some(length(rest, &words[1..])? + 1));
    filled.or_else(|| length(rest, words).filter(|_| slot.is_optional))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_list_is_named_for_parts_of_a_query() {
        for (_, file) in BUILT_IN {
            let lists: WordLists = toml::from_str(file).unwrap();
            let unread = Vec::from_iter(lists.keys().filter(|it| meaning(it).is_none()));
            assert!(lists.len() > 100 && unread.is_empty(), "{unread:?}");
        }
    }
}
