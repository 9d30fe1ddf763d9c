//! Whether a model's words state only what it was given.

use std::collections::BTreeSet;

use govexe_core::{Language, text::fold};
use govexe_tools::query::{Mention, Word};

use super::terms::Term;

/// Whether a text has no link, and no figure that its source lacks, in digits or spelt out.
pub fn adds_no_figure(text: &str, source: &str, language: Language) -> bool {
    figures(text).is_subset(&figures(source))
        && spelt_numbers(text, language).is_subset(&spelt_numbers(source, language))
        && !["://", "www.", "@"].iter().any(|address| text.contains(address))
}

/// Whether every name among some words is in their source. A name is one that the records have, or
/// else a word that no list knows and that has a capital or comes first.
pub fn adds_no_name(words: &[Word], names: &[Mention], source: &str) -> bool {
    let source = plain_words(source);
    let is_name = |(at, word): &(usize, &Word)| {
        names.iter().any(|it| (it.at..it.at + it.length).contains(at))
            || !word.is_known && (*at == 0 || word.text.starts_with(char::is_uppercase))
    };
    words.iter().enumerate().filter(is_name).all(|(_, it)| plain_words(&it.text).is_subset(&source))
}

fn plain_words(text: &str) -> BTreeSet<String> {
    fold(text).split(|c: char| !c.is_alphabetic()).map(str::to_owned).collect()
}

/// Each word that holds a digit, whole: `ER-2026-0142` does not supply `2026`, nor `5` make `5%`.
fn figures(text: &str) -> BTreeSet<&str> {
    let words = text.split_whitespace().filter(|word| word.contains(char::is_numeric));
    words
        .map(|word| word.trim_matches(|c| ".,;:()$\"«»“”".contains(c)))
        .map(|word| word.strip_suffix(",00").or(word.strip_suffix(".00")).unwrap_or(word))
        .collect()
}

/// The numbers that a text spells out in a language.
fn spelt_numbers(text: &str, language: Language) -> BTreeSet<String> {
    let (mut words, known) = (plain_words(text), Term::SpeltNumbers.phrases());
    words.retain(|word| known.iter().any(|it| it.0 == language && it.1 == *word));
    words
}
