//! A journal's hash chain.

use std::collections::BTreeMap;

use govexe_core::{
    Digest, SessionId,
    attestation::Attestation,
    journal::{Entry, Journal},
};
use serde_json::Value;

use crate::lineage::{Problem, require};

/// Gives the hash of the last entry. The first entry's `previous` is the component's hash.
pub(crate) fn head(entries: &[Entry]) -> Result<Digest, Problem> {
    let Some(first) = entries.first() else { return Err("a journal has no entry".into()) };
    let (session, mut head) = (&first.session, first.previous);
    for (position, entry) in (0..).zip(entries) {
        require!(
            (&entry.session, entry.position, entry.previous) == (session, position, head),
            "entry {position} of journal {session} does not follow the one before it"
        );
        head = hash(entry).map_err(|error| error.to_string())?;
    }
    Ok(head)
}

/// [`Entry::hash`]. One that was read from a canonical file needs no canonicalizing, which would
/// be a fifth of the work of verifying.
fn hash(entry: &Entry) -> serde_json::Result<Digest> {
    if !entry.disclosed.iter().all(is_written_canonically) {
        return entry.hash();
    }
    let mut text = Vec::with_capacity(1024);
    serde_json::to_writer(&mut text, entry).map(|()| Digest::of(&text))
}

/// RFC 8785 sorts keys by their UTF-16, and writes every number as a double.
fn is_written_canonically(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(_) | Value::String(_) => true,
        Value::Number(number) => number.as_i64().is_some_and(|it| it.unsigned_abs() < 1 << 53),
        Value::Array(items) => items.iter().all(is_written_canonically),
        Value::Object(fields) => {
            fields.keys().is_sorted()
                && fields.iter().all(|(key, it)| key.is_ascii() && is_written_canonically(it))
        }
    }
}

/// The beginnings of journals, as a project's earlier steps anchored them.
#[derive(Default)]
pub(crate) struct Attested<'a>(BTreeMap<&'a SessionId, &'a [Entry]>);

impl<'a> Attested<'a> {
    pub fn add(&mut self, attestation: Option<&'a Attestation>) {
        if let Some(entries @ [first, ..]) = attestation.map(|it| it.journal.as_slice()) {
            self.0.insert(&first.session, entries);
        }
    }

    pub fn check(&self, Journal { entries }: &Journal) -> Result<(), Problem> {
        if let Some((session, attested)) =
            entries.first().and_then(|it| self.0.get_key_value(&it.session))
        {
            require!(
                entries.starts_with(attested),
                "journal {session} was rewritten after it was attested"
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_short_way_to_a_hash_gives_that_of_the_canonical_form() {
        for (disclosed, is_short) in [
            (r#"{"a":[1,-2,null,true],"b":{"c":"ñ\n\u001f\"\u007f"}}"#, true),
            (r#"[9007199254740991]"#, true),
            (r#"[9007199254740993]"#, false),
            (r#"{"a":[{"b":1.0}]}"#, false),
            (r#"{"\ufb33":1,"\ud83d\ude00":2}"#, false),
        ] {
            let disclosed: Value = serde_json::from_str(disclosed).unwrap();
            assert_eq!(is_written_canonically(&disclosed), is_short, "{disclosed}");
            for disclosed in [json!({ "z": 0, "a": disclosed }), disclosed] {
                let entry = json!({
                    "at": "2026-03-01T12:00:00.25Z",
                    "calls": [],
                    "disclosed": disclosed,
                    "event": "reply",
                    "payload": Digest::of(b"payload"),
                    "position": 0,
                    "previous": Digest::of(b"component"),
                    "session": SessionId::new([7; 16]),
                });
                let entry: Entry = serde_json::from_value(entry).unwrap();
                assert_eq!(hash(&entry).unwrap(), Digest::of_json(&entry).unwrap(), "{disclosed}");
            }
        }
    }
}
