//! A message as words, and finding phrases among them.

use std::collections::BTreeSet;

use govexe_core::Language;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub raw: String,
    /// In lower case and without accents. Empty for a quotation, which is never a keyword.
    pub plain: String,
    /// Where it ends in the message.
    pub end: usize,
    pub followed_by: Pause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pause {
    None,
    /// Punctuation, which no value runs across.
    Short,
    /// A semicolon or a new line, which begins another item.
    Item,
}

pub const ARROW: &str = "→";

impl Token {
    pub fn is_quoted(&self) -> bool {
        self.plain.is_empty()
    }

    pub fn has_digit(&self) -> bool {
        self.raw.contains(|c: char| c.is_ascii_digit())
    }

    pub fn is_among(&self, words: &str) -> bool {
        words.split(' ').any(|word| word == self.plain)
    }
}

pub fn fold(text: &str) -> String {
    deunicode::deunicode(text).to_lowercase()
}

/// Those of some words, given with spaces between them, that a text has.
pub fn words_among<'a>(text: &str, words: &'a str) -> BTreeSet<&'a str> {
    let text = fold(text);
    let has = |word: &&str| text.split(|c: char| !c.is_alphabetic()).any(|it| it == *word);
    words.split_whitespace().filter(has).collect()
}

pub fn tokenize(text: &str) -> Vec<Token> {
    let mut tokens = Vec::<Token>::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let (raw, plain, tail) = if matches!(first, '"' | '“' | '«') {
            let (quoted, tail) = after.split_once(['"', '”', '»']).unwrap_or((after, ""));
            (quoted, String::new(), tail)
        } else if let Some(tail) = [ARROW, "->", "=>"].iter().find_map(|it| rest.strip_prefix(it)) {
            (ARROW, ARROW.to_owned(), tail)
        } else {
            let word = word_at(rest);
            (
                word,
                fold(word).trim().to_owned(),
                if word.is_empty() { after } else { &rest[word.len()..] },
            )
        };
        rest = tail;
        if !raw.is_empty() {
            let end = text.len() - rest.len();
            tokens.push(Token { raw: raw.to_owned(), plain, end, followed_by: Pause::None });
        } else if let Some(last) = tokens.last_mut() {
            last.followed_by = last.followed_by.max(match first {
                ';' | '\n' => Pause::Item,
                ',' | '.' | '?' | '!' | '(' | ')' => Pause::Short,
                _ => Pause::None,
            });
        }
    }
    tokens
}

fn word_at(text: &str) -> &str {
    let ends = |c: char| c.is_whitespace() || "\"“«→;=¿?¡!()".contains(c);
    let word = text.split(ends).next().unwrap_or_default();
    word.split("->").next().unwrap_or_default().trim_end_matches([',', '.', ':'])
}

/// A phrase where it stands among some tokens.
#[derive(Debug, Clone, Copy)]
pub struct Match {
    pub at: usize,
    pub length: usize,
    pub language: Language,
}

impl Match {
    pub fn end(self) -> usize {
        self.at + self.length
    }

    /// Sorts the earliest first and, of those, the longest.
    pub fn rank(self) -> (usize, std::cmp::Reverse<usize>) {
        (self.at, std::cmp::Reverse(self.length))
    }
}

/// How many of the first tokens are this phrase, if they are.
pub fn starts_with(tokens: &[Token], phrase: &str) -> Option<usize> {
    let phrase = fold(phrase);
    let words: Vec<_> = phrase.split_whitespace().collect();
    let same = |(word, token): (&&str, &Token)| match word.strip_suffix('*') {
        Some(stem) => token.plain.starts_with(stem),
        None => token.plain == *word,
    };
    let fits = (1..=tokens.len()).contains(&words.len());
    (fits && words.iter().zip(tokens).all(same)).then_some(words.len())
}

pub fn find<'a>(
    tokens: &[Token],
    phrases: impl IntoIterator<Item = (Language, &'a str)>,
) -> Option<Match> {
    let first = |(language, phrase): (Language, &str)| {
        let initial = fold(phrase).chars().next()?;
        let mut places = (0..tokens.len()).filter(|at| tokens[*at].plain.starts_with(initial));
        places.find_map(|at| {
            Some(Match { at, length: starts_with(&tokens[at..], phrase)?, language })
        })
    };
    phrases.into_iter().filter_map(first).min_by_key(|found| found.rank())
}

/// The agent's own phrases, in Spanish and in English, each list parted by commas.
#[derive(Clone, Copy)]
pub struct Phrases(pub &'static str, pub &'static str);

impl Phrases {
    pub fn find(self, tokens: &[Token]) -> Option<Match> {
        let each =
            |language, list: &'static str| list.split(',').map(move |it| (language, it.trim()));
        find(tokens, each(Language::Es, self.0).chain(each(Language::En, self.1)))
    }
}
