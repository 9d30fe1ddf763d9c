//! `mandates.toml` and `tables.toml`: rules that change with the calendar, so that they belong to
//! the deployment and not to a version of the configuration.

use std::collections::BTreeMap;

use govexe_core::{Date, Field, KeyHash, Language, Money, Role, record::Value};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mandates {
    #[serde(default)]
    pub officials: Vec<Official>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Official {
    pub id: String,
    pub name: String,
    pub roles: Vec<Role>,
    /// The hash of the key with which they sign.
    pub key: Option<KeyHash>,
    pub language: Option<Language>,
    /// The first day of their term.
    #[serde(default, deserialize_with = "some_day")]
    pub from: Option<Date>,
    /// The last day of their term.
    #[serde(default, deserialize_with = "some_day")]
    pub until: Option<Date>,
    /// The most that a step which they sign may carry.
    pub limit: Option<Money>,
}

impl Official {
    pub fn in_office(&self, today: Date) -> bool {
        self.from.is_none_or(|from| from <= today) && self.until.is_none_or(|until| today <= until)
    }

    /// A limit in one currency allows nothing in another.
    pub fn may_sign_for(&self, amounts: &[Money]) -> bool {
        self.limit.is_none_or(|limit| {
            amounts.iter().all(|it| it.currency == limit.currency && it.amount <= limit.amount)
        })
    }
}

impl Mandates {
    pub fn official(&self, id: &str) -> Option<&Official> {
        self.officials.iter().find(|official| official.id == id)
    }

    pub fn holder_of(&self, key: KeyHash) -> Option<&Official> {
        self.officials.iter().find(|official| official.key == Some(key))
    }
}

/// Figures that the law changes from time to time, by name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tables(pub BTreeMap<Field, Vec<Dated>>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dated {
    #[serde(deserialize_with = "day")]
    pub from: Date,
    pub value: Figure,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = r#"a whole number, or { amount = "1000.00", currency = "USD" }"#)]
pub enum Figure {
    Number(i32),
    Money(Money),
}

impl Tables {
    /// Each figure that was in force on a day.
    pub fn on(&self, day: Date) -> impl Iterator<Item = (&Field, Value)> {
        self.0.iter().filter_map(move |(name, rows)| {
            let row = rows.iter().filter(|row| row.from <= day).max_by_key(|row| row.from)?;
            Some(match row.value {
                Figure::Number(number) => (name, Value::Number(number)),
                Figure::Money(money) => (name, Value::Money(money)),
            })
        })
    }
}

/// TOML has dates of its own, and people write them with quotes or without.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a date such as 2026-12-31")]
enum Written {
    Quoted(String),
    Bare(toml::value::Datetime),
}

fn day<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Date, D::Error> {
    let text = match Written::deserialize(deserializer)? {
        Written::Quoted(text) => text,
        Written::Bare(date) => date.to_string(),
    };
    text.parse().map_err(D::Error::custom)
}

fn some_day<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Date>, D::Error> {
    #[derive(Deserialize)]
    struct Day(#[serde(deserialize_with = "day")] Date);
    Ok(Option::<Day>::deserialize(deserializer)?.map(|day| day.0))
}
