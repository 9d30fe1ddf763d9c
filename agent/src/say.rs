//! The agent's own sentences, from `locales`, always in both languages.

use std::cell::RefCell;

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource};
use govexe_core::{Date, Language, Money, ProjectId, Text, text::printable};
use unic_langid::LanguageIdentifier;

/// `say!("queued", project = id, ahead = 2)`
macro_rules! say {
    ($key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::say::sentence($key, &[$((stringify!($name), $crate::say::Phrase::phrase(&$value))),*])
    };
}

const SOURCES: [(&str, &str); 2] =
    [("es", include_str!("../locales/es.ftl")), ("en", include_str!("../locales/en.ftl"))];

thread_local! {
    static BOOKS: RefCell<[Phrasebook; 2]> = RefCell::new(SOURCES.map(Phrasebook::of));
}

/// Each session is a fresh instance and says few of the sentences, so one is parsed when first said.
struct Phrasebook {
    bundle: FluentBundle<FluentResource>,
    /// A sentence is one line.
    lines: Vec<&'static str>,
}

impl Phrasebook {
    fn of((language, source): (&str, &'static str)) -> Self {
        let mut bundle = FluentBundle::new(Vec::from_iter(language.parse::<LanguageIdentifier>()));
        bundle.set_use_isolating(false);
        Self { bundle, lines: source.lines().collect() }
    }

    fn say(&mut self, key: &str, arguments: &FluentArgs) -> Option<String> {
        if !self.bundle.has_message(key) {
            let is_it = |line: &&&str| {
                line.as_bytes().get(key.len()) == Some(&b' ') && line.starts_with(key)
            };
            let line = self.lines.iter().find(is_it)?;
            self.bundle.add_resource_overriding(FluentResource::try_new((*line).to_owned()).ok()?);
        }
        let pattern = self.bundle.get_message(key)?.value()?;
        Some(self.bundle.format_pattern(pattern, Some(arguments), &mut Vec::new()).into_owned())
    }
}

pub fn sentence(key: &str, values: &[(&str, Text)]) -> Text {
    Text::new(|language| {
        let arguments: FluentArgs =
            values.iter().map(|(name, it)| (*name, it.get(language))).collect();
        let said = BOOKS.with_borrow_mut(|[es, en]| {
            if language == Language::Es { es } else { en }.say(key, &arguments)
        });
        said.unwrap_or_else(|| key.to_owned())
    })
}

/// What can stand in a sentence.
pub trait Phrase {
    fn phrase(&self) -> Text;
}

impl<T: Phrase + ?Sized> Phrase for &T {
    fn phrase(&self) -> Text {
        (**self).phrase()
    }
}

macro_rules! phrases {
    ($convert:expr => $($type:ty),*) => {$(
        impl Phrase for $type {
            fn phrase(&self) -> Text {
                $convert(self)
            }
        }
    )*};
}

phrases!(Text::clone => Text);
phrases!(|it: &Self| Text::from(*it) => Money, Date);
phrases!(Text::verbatim => ProjectId, u32, i32, i64, usize);
phrases!(|it: &Self| Text::verbatim(printable(it)) => str, String);

#[cfg(test)]
mod tests {
    use std::{collections::BTreeSet, fs, path::Path};

    use super::SOURCES;

    /// Each message's key, with the variables that it uses.
    fn messages(source: &str) -> Vec<(&str, BTreeSet<&str>)> {
        let lines = source.lines().filter(|line| line.starts_with(char::is_lowercase));
        let entries = lines.map(|line| line.split_once(" =").unwrap());
        let variables = |text: &'_ str| -> Vec<(usize, usize)> {
            text.match_indices("{ $")
                .map(|(at, _)| (at + 3, at + 3 + text[at + 3..].find(' ').unwrap()))
                .collect()
        };
        entries
            .map(|(key, text)| {
                (key, variables(text).into_iter().map(|(a, b)| &text[a..b]).collect())
            })
            .collect()
    }

    fn code(folder: &Path) -> String {
        let read = |path: &Path| {
            if path.is_dir() { code(path) } else { fs::read_to_string(path).unwrap() }
        };
        fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
    }

    #[test]
    fn both_languages_have_every_sentence_with_the_same_variables() {
        let [es, en] = SOURCES.map(|(_, source)| messages(source));
        assert_eq!(es, en);
        for (_, source) in SOURCES {
            for line in source.lines() {
                assert!(fluent_bundle::FluentResource::try_new(line.to_owned()).is_ok(), "{line}");
            }
        }
        let code = code(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        let calls = code.split("say!(").filter_map(|rest| rest.trim_start().strip_prefix('"'));
        for key in calls
            .map(|rest| rest.split('"').next().unwrap())
            .filter(|key| !key.contains('(') && !key.starts_with(')'))
        {
            assert!(en.iter().any(|(known, _)| *known == key), "{key} has no sentence");
        }
    }
}
