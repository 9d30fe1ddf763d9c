//! The facts that an official states in a message: `certificado 7, monto $ 48.312.907,55`.

use std::collections::BTreeMap;

use govexe_config::FieldSpec;
use govexe_core::{
    Field, Text,
    record::{Value, ValueType},
};
use govexe_reading::Notation;

use super::{
    Utterance, amounts,
    tokens::{self, Pause, Token},
};

/// `5 de marzo de 2026` is the longest value.
const MAX_VALUE_WORDS: usize = 5;
const BEFORE_A_VALUE: &str = "de del a por of to es son is are n n° no nro numero number #";
/// Any other word after an amount may be a part of it, as in "5 grand" or "5000 plus tax".
const AFTER_AN_AMOUNT: &str = "a al de del el en la los las para por que segun sobre ya gracias \
    as at by for from in of on per please thanks that the to under which";
const JOINING: &str = "y and con with";
const QUALIFYING: &str = "menos mas less plus minus";
const DOCUMENT: &str = "acto documento act document";

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Statements {
    /// One set for each part of the message, as semicolons and new lines divide it.
    pub sheets: Vec<BTreeMap<Field, Value>>,
    /// The numbers of official documents to fetch.
    pub documents: Vec<String>,
}

/// A figure that belongs to no fact is an error, since dropping it could change the step.
pub fn statements(
    utterance: &Utterance,
    fields: &[FieldSpec],
    notation: &Notation,
) -> Result<Statements, Text> {
    let mut found = Statements::default();
    for part in utterance.rest.split_inclusive(|token| token.followed_by == Pause::Item) {
        let mut scanner = Scanner { rest: part, fields, notation, facts: BTreeMap::new() };
        while !scanner.rest.is_empty() {
            scanner.advance(&mut found.documents)?;
        }
        found.sheets.extend(Some(scanner.facts).filter(|facts| !facts.is_empty()));
    }
    Ok(found)
}

/// Whether a message begins with the name of a fact, as an answer does.
pub fn begins_with_a_fact(utterance: &Utterance, fields: &[FieldSpec]) -> bool {
    let articles = utterance.rest.iter().take_while(|it| it.is_among("el la los las the")).count();
    let mut words = fields.iter().flat_map(|field| field.words.iter());
    words.any(|(_, word)| tokens::starts_with(&utterance.rest[articles..], word).is_some())
}

struct Scanner<'a> {
    rest: &'a [Token],
    fields: &'a [FieldSpec],
    notation: &'a Notation,
    facts: BTreeMap<Field, Value>,
}

impl<'a> Scanner<'a> {
    fn advance(&mut self, documents: &mut Vec<String>) -> Result<(), Text> {
        let [token, after @ ..] = self.rest else { return Ok(()) };
        if let Some((field, length)) = self.field_at(self.rest) {
            self.rest = skip_fillers(&self.rest[length..]);
            return self.read(field);
        }
        if let (true, Some((number, length))) =
            (token.is_among(DOCUMENT), code(skip_fillers(after)))
        {
            documents.push(number);
            self.rest = &skip_fillers(after)[length..];
            return Ok(());
        }
        // A value may also come alone, or before its word: `"Ruta 20"`, `$ 100`, `45 días`.
        let sign = token.plain.trim_end_matches(|c: char| c.is_ascii_digit() || ".,-".contains(c));
        let named =
            |names: &[&str]| self.fields.iter().find(|it| names.contains(&it.name.as_str()));
        let field = if token.is_quoted() {
            named(&["title", "corrected_title"])
        } else if self.notation.currency_signs.contains_key(sign) {
            named(&["amount", "corrected_amount"]).or_else(|| named(&["budget"]))
        } else {
            let word = self.field_at(after).map(|(field, _)| field);
            word.filter(|it| token.has_digit() && it.name.as_str().ends_with("days"))
        };
        let left = self.rest.len();
        field.map_or(Ok(()), |field| self.read(field))?;
        if self.rest.len() == left {
            if token.has_digit() {
                return Err(say!("stray-figure", figure = token.raw));
            }
            self.rest = after;
        }
        Ok(())
    }

    /// Takes the field's value, if one comes next.
    fn read(&mut self, field: &FieldSpec) -> Result<(), Text> {
        let Some((value, length)) = self.value(field)? else { return Ok(()) };
        self.rest = &self.rest[length..];
        match self.facts.insert(field.name.clone(), value.clone()) {
            Some(other) if other != value => Err(say!("stated-twice", field = field.label)),
            _ => Ok(()),
        }
    }

    fn value(&self, field: &FieldSpec) -> Result<Option<(Value, usize)>, Text> {
        let pause = self.rest.iter().position(|token| token.followed_by != Pause::None);
        let phrase = &self.rest[..pause.map_or(self.rest.len(), |at| at + 1)];
        let Some(first) = phrase.first() else { return Ok(None) };
        let read = |length: usize| {
            let words: Vec<_> = phrase[..length].iter().map(|token| token.raw.as_str()).collect();
            let value = self.notation.read(field.value_type, &words.join(" "));
            value.map(|value| Some((value, length))).map_err(|unreadable| unreadable.0)
        };
        if first.is_quoted() {
            return read(1);
        }
        if field.value_type == ValueType::Text {
            let is_code = field.identifier || first.has_digit();
            let until_a_word = (1..phrase.len()).find(|at| self.field_at(&phrase[*at..]).is_some());
            return match code(phrase) {
                Some((number, length)) if is_code => Ok(Some((Value::Text(number), length))),
                _ if is_code => Ok(None),
                _ => read(until_a_word.unwrap_or(phrase.len())),
            };
        }
        if field.value_type == ValueType::Money {
            return self.money(phrase);
        }
        let Some(figure) = phrase.iter().take(2).position(Token::has_digit) else {
            return Ok(None);
        };
        let longest =
            (figure + 2..=phrase.len().min(MAX_VALUE_WORDS)).rev().map(read).find(Result::is_ok);
        match longest.unwrap_or_else(|| read(figure + 1)) {
            // The figure is another fact's, as in `certificado contrato 7`.
            Err(_) if figure == 1 && field.value_type == ValueType::Number => Ok(None),
            result => result,
        }
    }

    fn money(&self, phrase: &[Token]) -> Result<Option<(Value, usize)>, Text> {
        let Some((money, length)) = amounts::amount(phrase, self.notation)? else {
            return Ok(None);
        };
        let opens_a_fact = |tokens: &[Token]| {
            let tokens =
                &tokens[tokens.iter().take_while(|it| it.is_among(AFTER_AN_AMOUNT)).count()..];
            self.field_at(tokens).is_some() || tokens.first().is_none_or(|it| it.is_among(DOCUMENT))
        };
        let goes_on = match &phrase[length..] {
            [] => false,
            [next, rest @ ..] if next.is_among(JOINING) => !opens_a_fact(rest),
            [next, rest @ ..] if next.is_among(AFTER_AN_AMOUNT) => {
                rest.first().is_some_and(|it| it.is_among(QUALIFYING))
            }
            rest => !opens_a_fact(rest),
        };
        // Past a comma too, a currency with no figure of its own is this amount's.
        let later = self.rest[length..].iter().take_while(|it| !it.has_digit()).count() + length;
        let unclaimed = self.rest[length..later]
            .iter()
            .enumerate()
            .filter(|(at, _)| length + at + 1 < later || later == self.rest.len());
        let mut named = unclaimed.filter_map(|(_, it)| self.notation.currency_signs.get(&it.plain));
        if goes_on || named.any(|currency| *currency != money.currency) {
            let words: Vec<_> =
                self.rest.iter().take(length + 2).map(|it| it.raw.as_str()).collect();
            return Err(say!("amount-not-whole", words = words.join(" ")));
        }
        Ok(Some((Value::Money(money), length)))
    }

    fn field_at(&self, tokens: &[Token]) -> Option<(&'a FieldSpec, usize)> {
        let phrases =
            self.fields.iter().flat_map(|it| it.words.iter().map(move |word| (it, word.1)));
        let found = phrases.filter_map(|(it, word)| Some((it, tokens::starts_with(tokens, word)?)));
        found.max_by_key(|(_, length)| *length)
    }
}

fn skip_fillers(tokens: &[Token]) -> &[Token] {
    let fillers = tokens.iter().take_while(|token| token.is_among(BEFORE_A_VALUE)).count();
    &tokens[fillers..]
}

/// An official number, which may be printed with spaces around its dashes.
pub(super) fn code(tokens: &[Token]) -> Option<(String, usize)> {
    tokens.first().filter(|token| token.has_digit())?;
    let joined = |pair: &&[Token]| pair[0].raw.ends_with('-') || pair[1].raw.starts_with('-');
    let length = 1 + tokens.windows(2).take_while(joined).count();
    let words: Vec<_> = tokens[..length].iter().map(|token| token.raw.as_str()).collect();
    Some((words.join(" "), length))
}
