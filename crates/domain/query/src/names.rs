//! Finds the names of works, places, agencies and contractors among the words of a message.
//!
//! A match would confirm a fact, so only the names that the asker may see are looked at.

use std::{cmp::Reverse, collections::BTreeMap};

use govexe_tools::query::{FindNames, Mention};

use crate::work::{Name, Readers, Work, key};

/// Where a part of a name fits several columns, the earliest is taken.
const NAMES: [&str; 5] = ["title", "supplier", "place", "agency", "funding_source"];
/// These are found only whole.
const NUMBERS: [&str; 5] = ["contract", "supplier_tax_id", "tender", "file_number", "budget_line"];
/// In a shorter word, a typing mistake cannot be told from another word.
const SHORTEST_MISSPELT: usize = 6;
const MOST_WORDS: usize = 120;

/// A word of the message that is no link.
struct Said {
    at: usize,
    text: String,
    is_known: bool,
}

impl Said {
    /// Whether a run could begin here with this word of a name. It is cheap, and rules out most names.
    fn may_begin(&self, word: &str, column: &str) -> bool {
        self.text.as_bytes().first() == word.as_bytes().first()
            && (self.text.starts_with(word) || slips(self, word, column == "title").is_some())
    }
}

/// A run of the words said that a name has, in the same order.
struct Run<'a> {
    start: usize,
    column: &'static str,
    name: &'a Name,
    /// The name's own words.
    words: Vec<&'a str>,
    is_whole: bool,
    slips: usize,
    is_plural: bool,
}

pub fn mentions(
    message: &FindNames,
    works: &[&Work],
    sees: &dyn Fn(&Readers) -> bool,
) -> Vec<Mention> {
    let is_link = |word: &str| message.links.iter().any(|it| it == word);
    let mut said = Vec::new();
    for (at, word) in message.words.iter().enumerate().take(MOST_WORDS) {
        let parts = key(&word.text);
        let parts = parts.split_whitespace().filter(|it| !is_link(it));
        said.extend(parts.map(|it| Said { at, text: it.to_owned(), is_known: word.is_known }));
    }
    // The works are gone through once, since reaching their facts costs more than comparing them.
    let facts = works
        .iter()
        .flat_map(|work| work.contracts.iter().map(|it| &it.facts).chain([&work.facts]));
    let candidates = facts.flatten().filter_map(|(field, name)| {
        let mut columns = NAMES.into_iter().chain(NUMBERS).enumerate();
        let ((order, column), key) =
            (columns.find(|it| it.1 == field.as_str())?, name.key.as_ref()?);
        let may_be_said =
            key.split_whitespace().any(|word| said.iter().any(|it| it.may_begin(word, column)));
        (may_be_said && name.private_to.as_ref().is_none_or(sees))
            .then_some(((order, key), (column, name)))
    });
    let mut runs = Vec::new();
    for ((_, key), (column, name)) in BTreeMap::from_iter(candidates) {
        let own = Vec::from_iter(key.split_whitespace().filter(|it| !is_link(it)));
        runs.extend((0..said.len()).filter_map(|start| Run::at(start, &said, column, name, &own)));
    }
    choose(runs, &said, message.prefer.as_deref())
}

/// Takes whole names first, since a title often has its place in it, and then the longest runs.
fn choose(mut runs: Vec<Run<'_>>, said: &[Said], prefer: Option<&str>) -> Vec<Mention> {
    let rank = |it: &Run<'_>| {
        let precedence = NAMES.iter().position(|name| *name == it.column);
        let is_firm = it.is_whole && it.column != "title";
        (
            !is_firm,
            Reverse(it.words.len()),
            it.slips,
            prefer != Some(it.column),
            precedence,
            it.start,
        )
    };
    let mut found = Vec::new();
    while let Some(best) = runs.iter().min_by_key(|it| rank(it)) {
        let (start, end) = (best.start, best.start + best.words.len());
        let is_only = runs.iter().all(|it| rank(it) != rank(best) || it.name == best.name);
        let is_whole = is_only && best.column != "title";
        found.push(Mention {
            at: said[start].at,
            length: said[end - 1].at - said[start].at + 1,
            column: best.column.to_owned(),
            value: if is_whole { best.name.text.clone() } else { best.words.join(" ") },
            is_whole,
            is_plural: best.is_plural,
        });
        runs.retain_mut(|it| {
            if it.start < start && it.start + it.words.len() > start {
                it.words.truncate(start - it.start);
                it.is_whole = false;
                return it.column == "title";
            }
            !(start..end).contains(&it.start)
        });
    }
    found.sort_by_key(|it| it.at);
    found
}

impl<'a> Run<'a> {
    fn at(
        start: usize,
        said: &[Said],
        column: &'static str,
        name: &'a Name,
        own: &[&'a str],
    ) -> Option<Self> {
        let (said, is_title) = (&said[start..], column == "title");
        if NUMBERS.contains(&column) {
            // A number may be typed without its dashes, and a few digits alone may be anything.
            let joined = own.concat();
            if joined.len() < SHORTEST_MISSPELT && joined.parse::<u32>().is_ok() {
                return None;
            } else if said[0].text == joined {
                let words = vec![*own.first()?];
                return Some(Self {
                    start,
                    column,
                    name,
                    words,
                    is_whole: true,
                    slips: 0,
                    is_plural: false,
                });
            }
        }
        // A word with a meaning of its own begins only a name such as "Public Works".
        let places = if said[0].is_known { usize::from(!is_title) } else { own.len() };
        let from = |first: usize| {
            let (words, slips) = matched(said, own.get(first..)?, column);
            let is_whole = words.len() == own.len();
            let names_something = said[..words.len()].iter().any(|it| !it.is_known);
            let stands = match NUMBERS.contains(&column) {
                true => is_whole,
                false => names_something || is_whole && words.len() > 1,
            };
            let is_plural = words.first().is_some_and(|word| is_plural(&said[0].text, word));
            (stands && !words.is_empty()).then_some(Self {
                start,
                column,
                name,
                words,
                is_whole,
                slips,
                is_plural,
            })
        };
        (0..places).filter_map(from).max_by_key(|it| it.words.len())
    }
}

/// The words of a name that are said in a row, and how many slips they have. People shorten a
/// contractor's name by leaving out words, as in "Constructora del Litoral".
fn matched<'a>(said: &[Said], own: &[&'a str], column: &str) -> (Vec<&'a str>, usize) {
    let (mut rest, mut words, mut all) = (own.iter(), Vec::new(), 0);
    for typed in said {
        let reach = if column == "supplier" && !words.is_empty() { own.len() } else { 1 };
        let fits = |word: &&'a str| Some((*word, slips(typed, word, column == "title")?));
        let Some((word, slips)) = rest.by_ref().take(reach).find_map(fits) else { break };
        words.push(word);
        all += slips;
    }
    (words, all)
}

fn is_plural(typed: &str, word: &str) -> bool {
    word.len() > 2 && typed.strip_prefix(word).is_some_and(|end| ["s", "es"].contains(&end))
}

/// How far a word is from a name's, if it may be that word.
fn slips(Said { text, is_known, .. }: &Said, word: &str, is_title: bool) -> Option<usize> {
    if text.as_bytes().first() != word.as_bytes().first() {
        return None;
    }
    let is_word = !is_known && text.bytes().all(|it| !it.is_ascii_digit());
    match text == word {
        true => Some(0),
        false if !is_word => None,
        false if is_title && is_plural(text, word) => Some(1),
        false => {
            let may_be = word.len() >= SHORTEST_MISSPELT && text.len().abs_diff(word.len()) <= 1;
            (may_be && strsim::osa_distance(text, word) == 1).then_some(2)
        }
    }
}
