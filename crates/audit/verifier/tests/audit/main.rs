//! Honest histories verify, and each way of cheating is caught and named.

#![cfg(test)]

mod chain;
mod checkpoint;
mod erasure;
mod evidence;
mod members;
mod moving;
mod pack;
mod provider;
mod script;
mod world;

use govexe_audit::{Finding, Report};

/// Asserts that some finding has all these words, and that the report is not sound.
#[track_caller]
fn names(report: &Report, findings: &[Finding], words: &[&str]) {
    let has_all = |finding: &Finding| words.iter().all(|word| finding.to_string().contains(word));
    assert!(findings.iter().any(has_all) && !report.is_sound(), "no {words:?} in:\n{report}");
}

#[track_caller]
fn fault(report: &Report, words: &[&str]) {
    names(report, &report.faults, words);
}

#[track_caller]
fn unattested(report: &Report, words: &[&str]) {
    names(report, &report.unattested, words);
    assert_eq!(report.faults, []);
}

#[track_caller]
fn sound(report: &Report, steps: usize) {
    assert!(report.is_sound() && report.verified == steps, "{report}");
}
