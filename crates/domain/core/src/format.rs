//! The version of a stored format, which is checked whenever one is read.

use std::{borrow::Cow, fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{DeserializeOwned, Error as _},
};

/// The newest version of each format. This release writes it, and reads every earlier one.
const NEWEST: [(&str, u32); 15] = [
    ("annex", 1),
    ("answer", 1),
    ("attestation", 1),
    ("batch", 1),
    ("configuration", 2),
    ("deployment", 2),
    ("erasure", 1),
    ("history", 1),
    ("journal", 1),
    ("manifest", 2),
    ("pack", 1),
    ("record", 2),
    ("secret", 1),
    ("signatures", 1),
    ("signing", 2),
];

/// A type that is stored as a JSON object with a `format`, such as `govexe.record/2`.
pub trait Format {
    const NAME: &'static str;
}

/// The `format` of a `T`. The default is the newest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Version<T>(u32, PhantomData<fn() -> T>);

#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error("its format, {0}, is unknown here: a newer release of govexe may have written it")]
    Newer(String),
    #[error(transparent)]
    Unreadable(#[from] serde_json::Error),
}

/// Reads a stored object, and tells one in an unknown version from one that is malformed.
pub fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, FormatError> {
    // This is quicker than to have the parser check each string.
    let text = str::from_utf8(bytes).map_err(serde_json::Error::custom)?;
    serde_json::from_str(text)
        .map_err(|error| unknown_in(bytes).map_or(error.into(), FormatError::Newer))
}

/// The format that an object declares, if it is one of ours that this release does not know.
pub fn unknown_in(bytes: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Tagged {
        format: String,
    }
    let Tagged { format } = serde_json::from_slice(bytes).ok()?;
    let (name, number) = split(&format)?;
    (number > newest(name)).then_some(format)
}

fn split(tag: &str) -> Option<(&str, u32)> {
    let (name, number) = tag.strip_prefix("govexe.")?.split_once('/')?;
    name.parse::<crate::Field>().ok()?;
    Some((name, number.parse().ok().filter(|it: &u32| it.to_string() == number)?))
}

fn newest(name: &str) -> u32 {
    NEWEST.iter().find(|(known, _)| *known == name).map_or(0, |(_, newest)| *newest)
}

impl<T> Version<T> {
    pub const FIRST: Self = Self(1, PhantomData);

    pub const fn is_first(&self) -> bool {
        self.0 == 1
    }
}

impl<T: Format> Default for Version<T> {
    fn default() -> Self {
        Self(newest(T::NAME), PhantomData)
    }
}

impl<T: Format> fmt::Display for Version<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "govexe.{}/{}", T::NAME, self.0)
    }
}

impl<T: Format> Serialize for Version<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de, T: Format> Deserialize<'de> for Version<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let tag = String::deserialize(deserializer)?;
        match split(&tag).filter(|(name, number)| *name == T::NAME && *number > 0) {
            Some((name, number)) if number <= newest(name) => Ok(Self(number, PhantomData)),
            Some(_) => Err(D::Error::custom(FormatError::Newer(tag))),
            None => Err(D::Error::custom(format_args!("its format is not govexe.{}", T::NAME))),
        }
    }
}

impl<T> schemars::JsonSchema for Version<T> {
    fn schema_name() -> Cow<'static, str> {
        "Format".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "pattern": "^govexe\\.[a-z]+/[0-9]+$" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::journal::Journal;

    #[test]
    fn a_later_version_is_never_read_as_an_earlier_one() {
        let outcome = |text: &str| read::<Journal>(text.as_bytes()).map_err(|it| it.to_string());
        assert!(outcome(r#"{"entries":[],"format":"govexe.journal/1"}"#).is_ok());
        for entries in ["[]", r#""reshaped""#] {
            let newer = outcome(&format!(r#"{{"entries":{entries},"format":"govexe.journal/2"}}"#));
            assert!(newer.unwrap_err().contains("a newer release"));
        }
        for other in ["govexe.record/1", "govexe.journal/0", "govexe.journal/01", "journal"] {
            let error = outcome(&format!(r#"{{"entries":[],"format":"{other}"}}"#)).unwrap_err();
            assert!(error.contains("is not govexe.journal"), "{error}");
        }
        assert!(outcome(r#"{"entries":[]}"#).is_err());
    }
}
