//! Whether two official numbers are the same one, however each was typed.

use super::Likeness;
use crate::text::fold;

/// An official number, taken apart: `RESOL-2026-0077-E` has a year, a serial and letters.
#[derive(Debug)]
pub struct Number {
    /// Its last two digits.
    year: Option<String>,
    /// The other runs of digits, without their leading zeros.
    groups: Vec<String>,
    /// All the digits as they were typed, without the leading zeros.
    digits: String,
    letters: String,
}

impl Number {
    pub fn of(text: &str) -> Self {
        let text = fold(text);
        let mut groups: Vec<_> =
            text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
        let digits = unpadded(&groups.concat());
        let is_year = |it: &&str| it.len() == 4 && (it.starts_with("19") || it.starts_with("20"));
        let after_a_slash = text.rsplit_once('/').map(|(_, end)| end.trim_start());
        let ends_in_a_year = groups.last().is_some_and(|last| {
            (last.len() == 2 || is_year(last))
                && after_a_slash.is_some_and(|it| it.starts_with(last))
        });
        let year =
            if ends_in_a_year { Some(groups.len() - 1) } else { groups.iter().position(is_year) };
        let year = year.filter(|_| groups.len() > 1).map(|at| groups.remove(at));
        Self {
            year: year.map(|year| year[year.len() - 2..].to_owned()),
            groups: groups.into_iter().map(unpadded).collect(),
            digits,
            letters: text.chars().filter(|c| c.is_alphabetic()).collect(),
        }
    }

    /// Whether two texts are surely one number, however each was padded or punctuated.
    pub fn are_same(one: &str, other: &str) -> bool {
        one == other || Self::of(one).compare(&Self::of(other)) == Some(Likeness::Same)
    }

    /// Whether one text is the other number, whole or shortened, as `45` is of `OP 45/26`.
    pub fn are_alike(one: &str, other: &str) -> bool {
        let (own, its) = (Self::of(one), Self::of(other));
        one == other || own.compare(&its).is_some() && !own.letters_differ(&its)
    }

    /// The keys under which an index holds this number.
    pub fn buckets(&self) -> Vec<String> {
        self.keys("whole", "end")
    }

    /// The keys under which an index holds every number that may be this one, and few others.
    pub fn rival_buckets(&self) -> Vec<String> {
        let alike = self.buckets().into_iter().take(1);
        alike.chain(self.keys("end", "whole")).collect()
    }

    /// One key for all its groups, and one for each other way to write it: by its last groups, or
    /// run together with its year. Zeros are dropped, since they may be padding.
    fn keys(&self, all: &str, other: &str) -> Vec<String> {
        let ends = (0..self.groups.len()).map(|at| self.groups[at..].concat());
        let ways = ends.chain(self.has_year().then(|| self.digits.clone()));
        let key = |(at, digits): (usize, String)| {
            format!("{} {}", if at == 0 { all } else { other }, digits.replace('0', ""))
        };
        ways.enumerate().map(key).collect()
    }

    pub fn has_digits(&self) -> bool {
        !self.groups.is_empty()
    }

    pub fn has_year(&self) -> bool {
        self.year.is_some()
    }

    /// Whether both have letters, and not the same ones.
    pub fn letters_differ(&self, other: &Self) -> bool {
        self.letters != other.letters && !self.letters.is_empty() && !other.letters.is_empty()
    }

    pub fn compare(&self, other: &Self) -> Option<Likeness> {
        if !(self.has_digits() && other.has_digits()) {
            return None;
        }
        if (&self.year, &self.groups) == (&other.year, &other.groups) {
            return Some(if self.letters_differ(other) { Likeness::Maybe } else { Likeness::Same });
        }
        let years_differ = self.year.as_ref().zip(other.year.as_ref()).is_some_and(|(a, b)| a != b);
        let is_part = self.groups.ends_with(&other.groups) || other.groups.ends_with(&self.groups);
        let is_alike = is_part || self.runs_together(other) || other.runs_together(self);
        (is_alike && !years_differ).then_some(Likeness::Maybe)
    }

    /// Whether this number is the other one typed without its dashes, with any number of zeros.
    fn runs_together(&self, other: &Self) -> bool {
        let ([run], None) = (&self.groups[..], &self.year) else { return false };
        let padding = match &other.groups[..] {
            [first, last] => run.strip_prefix(first).and_then(|rest| rest.strip_suffix(last)),
            _ => None,
        };
        *run == other.digits || padding.is_some_and(|it| !it.is_empty() && unpadded(it) == "0")
    }
}

fn unpadded(digits: &str) -> String {
    format!("{:0>1}", digits.trim_start_matches('0'))
}

#[cfg(test)]
mod tests {
    use super::{Likeness::*, *};

    #[test]
    fn a_number_is_known_however_it_is_typed_and_a_near_one_is_only_suspected() {
        for (one, other, expected) in [
            ("A 0001-00000123", "1-123", Some(Same)),
            ("OP 45/26", "2026-000045", Some(Same)),
            ("45/2026", "N° 45 / 26", Some(Same)),
            ("1999/2026", "2026-1999", Some(Same)),
            ("00002-00000123", "0000200000123", Some(Maybe)),
            ("2-123", "0000200000123", Some(Maybe)),
            ("00002-00000123", "123", Some(Maybe)),
            ("2026-000045", "2026000045", Some(Maybe)),
            ("45/26", "4526", Some(Maybe)),
            ("45/26", "45", Some(Maybe)),
            ("A 1-123", "B 1-123", Some(Maybe)),
            ("RESOLUCIÓN201/26", "RESOL-2026-201-E-GER-FICT", Some(Maybe)),
            ("0001-00000123", "0011-00000023", None),
            ("00002-00000001", "00001-00000002", None),
            ("00002-00000123", "00003-00000123", None),
            ("00001-00002025", "00001-00002026", None),
            ("77/25", "77/26", None),
            ("RESOL-2026-26", "RESOL-2026-77", None),
            ("101", "201", None),
            ("S/N", "1", None),
        ] {
            let (a, b) = (Number::of(one), Number::of(other));
            assert_eq!((a.compare(&b), b.compare(&a)), (expected, expected), "{one} and {other}");
            let meet = finds(one, other) && finds(other, one);
            assert!(meet || expected.is_none(), "{one} and {other} are never compared");
        }
    }

    #[test]
    fn numbers_that_share_only_their_year_or_their_suffix_are_never_compared() {
        assert!(!finds("MIOP-B-00078/2024", "MIOP-B-00051/2024"));
        assert!(!finds("46-0012-CON24", "46-0013-CON24"));
    }

    fn finds(new: &str, held: &str) -> bool {
        Number::of(new).rival_buckets().iter().any(|it| Number::of(held).buckets().contains(it))
    }
}
