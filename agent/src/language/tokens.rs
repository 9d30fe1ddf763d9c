//! A message as words, and finding phrases among them.

use govexe_core::{Language, text::fold};

use super::terms::Term;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub raw: String,
    /// In lower case and without accents. Empty for a quotation, which is never a keyword.
    pub plain: String,
    /// Where it stands in the message.
    pub start: usize,
    pub end: usize,
    pub followed_by: Pause,
    pub names_a_step: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pause {
    None,
    /// Punctuation, which no value runs across.
    Short,
    /// A semicolon or a new line, which begins another item.
    Item,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// The same word, ignoring accents, case and pronouns that are joined to a verb.
    Same,
    /// Also with a typing mistake, or with another ending.
    Near,
}

pub const ARROW: &str = "→";
/// Marks where a project was named.
pub const PROJECT: &str = "§";
/// Stands, as a quotation, for a value that nobody knows.
pub const UNKNOWN: &str = "?";
/// In a phrase, stands for a few words of any kind.
const GAP: &str = "...";
const LONGEST_GAP: usize = 7;
/// Further into a message, a misspelt word is not looked for.
const NEAR_WORDS: usize = 40;

impl Token {
    /// Replaces a word that has been understood with a placeholder, which keeps its position.
    pub fn mark(&mut self, mark: &str) {
        (self.raw, self.plain) = (String::new(), mark.to_owned());
    }

    pub fn is_mark(&self) -> bool {
        self.raw.is_empty()
    }

    pub fn is_quoted(&self) -> bool {
        self.plain.is_empty()
    }

    pub fn has_digit(&self) -> bool {
        self.raw.contains(|c: char| c.is_ascii_digit())
    }

    pub fn is_among(&self, words: Term) -> bool {
        words.has(&self.plain)
    }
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
                fold(&word.replace("nº", "n°").replace("Nº", "N°"))
                    .replace('’', "'")
                    .replace(['–', '‑'], "-"),
                if word.is_empty() { after } else { &rest[word.len()..] },
            )
        };
        let start = text.len() - rest.len();
        rest = tail;
        if !raw.is_empty() {
            let end = text.len() - rest.len();
            let (raw, followed_by) = (raw.to_owned(), Pause::None);
            tokens.push(Token { raw, plain, start, end, followed_by, names_a_step: false });
        } else if let Some(last) = tokens.last_mut() {
            last.followed_by = last.followed_by.max(match first {
                ';' | '\n' => Pause::Item,
                ',' | '.' | ':' | '¿' | '?' | '!' | '(' | ')' => Pause::Short,
                _ => Pause::None,
            });
        }
    }
    // In Spanish "yes" is "if" with an accent, which people omit. No pause follows "if".
    let is_yes = |it: &&mut Token| {
        it.is_among(Term::YesOrIf) && (!it.raw.is_ascii() || it.followed_by != Pause::None)
    };
    tokens.iter_mut().filter(is_yes).for_each(|yes| yes.plain.push('!'));
    tokens
}

pub fn clauses(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split_inclusive(|token| token.followed_by != Pause::None)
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

    /// Where it stands among all the tokens, if it was found among those from `start` on.
    pub fn moved(self, start: usize) -> Self {
        Self { at: start + self.at, ..self }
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
    begins(tokens, &words, None, Likeness::Same).then_some(words.len())
}

fn begins(
    tokens: &[Token],
    words: &[&str],
    language: Option<Language>,
    likeness: Likeness,
) -> bool {
    let fits = |(at, (word, token)): (usize, (&&str, &Token))| {
        let takes_pronouns = at == 0 && word.len() + words.len() > 3;
        let is_pronoun = |end: &str| {
            Term::JoinedPronouns.phrases().iter().any(|it| Some(it.0) == language && it.1 == end)
        };
        match token.plain.strip_prefix(word.trim_end_matches('*')) {
            Some(end) if end.is_empty() || word.ends_with('*') => true,
            Some(end) if takes_pronouns && is_pronoun(end) => true,
            _ => likeness == Likeness::Near && is_near(&token.plain, word),
        }
    };
    (1..=tokens.len()).contains(&words.len()) && words.iter().zip(tokens).enumerate().all(fits)
}

/// Allows one typing mistake in a word of six letters or more, two in a long one, or another ending.
fn is_near(typed: &str, word: &str) -> bool {
    let slips = word.len().saturating_sub(2) / 4;
    let stem = word.get(..word.len().saturating_sub(1)).filter(|stem| stem.len() > 5);
    let ending = typed.strip_prefix(word.trim_end_matches('e'));
    ending.is_some_and(|ending| Term::VerbEndings.has(ending))
        || stem.is_some_and(|stem| typed.starts_with(stem) && typed.len() <= word.len() + 3)
        || typed.len().abs_diff(word.len()) <= slips
            && typed.as_bytes().first() == word.as_bytes().first()
            && strsim::osa_distance(typed, word) <= slips.min(2)
}

pub fn find<'a>(
    tokens: &[Token],
    phrases: impl IntoIterator<Item = (Language, &'a str)>,
    likeness: Likeness,
) -> Option<Match> {
    let places =
        if likeness == Likeness::Near { tokens.len().min(NEAR_WORDS) } else { tokens.len() };
    let first = |(language, phrase): (Language, &str)| {
        // Most phrases are passed over here, before the work of folding them.
        let initial = match phrase.bytes().next()? {
            letter @ ..0x80 => letter.to_ascii_lowercase(),
            _ => fold(phrase).bytes().next()?,
        };
        let has_initial = |at: &usize| tokens[*at].plain.as_bytes().first() == Some(&initial);
        let mut places = (0..places).filter(has_initial).peekable();
        places.peek()?;
        let phrase = fold(phrase);
        let words: Vec<_> = phrase.split_whitespace().collect();
        let (head, tail) = match words.iter().position(|word| *word == GAP) {
            Some(gap) => (&words[..gap], &words[gap + 1..]),
            None => (&words[..], &[][..]),
        };
        let starts =
            |at: usize, words: &[&str]| begins(&tokens[at..], words, Some(language), likeness);
        places.find_map(|at| {
            let mut end = starts(at, head).then_some(at + head.len())?;
            if !tail.is_empty() {
                let mut within = end..tokens.len().min(end + LONGEST_GAP);
                end = within.find(|at| starts(*at, tail))? + tail.len();
            }
            Some(Match { at, length: end - at, language })
        })
    };
    phrases.into_iter().filter_map(first).min_by_key(|found| found.rank())
}

impl Term {
    /// The earliest and longest of its phrases among some tokens.
    pub fn find(self, tokens: &[Token]) -> Option<Match> {
        self.find_as(tokens, Likeness::Same)
    }

    pub fn find_as(self, tokens: &[Token], likeness: Likeness) -> Option<Match> {
        find(tokens, self.phrases().iter().map(|(language, it)| (*language, it.as_str())), likeness)
    }
}
