//! The Watcher: advisory flags for whoever gets the alerts.
//!
//! It looks once the signers have their card or their receipt, and nothing that befalls it stops
//! the session: the journal has the failure. A flag whose figure the tables lack is not raised.

mod awards;
mod contracts;

use govexe_config::Tables;
use govexe_core::{
    Date, KeyHash, Text,
    catalogue::AgentRole,
    record::{Effect, Light},
};
use govexe_tools::{
    chat::{Block, Card},
    watch::{Flag, LocalTime, Raise, ReadClock, figure},
};

use super::{courier::Drafted, dossier::Dossier};
use crate::{conversation::Conversation, halt::Halt};

const ROLE: AgentRole = AgentRole::Watcher;
/// The first Monday after day 0, which was a Thursday.
const A_MONDAY: i64 = 4;

/// The name of a flag in the locales, and what was seen.
struct Finding(&'static str, Text);

/// Looks at a draft that has just gone out for signature.
pub async fn review(talk: &Conversation, dossier: &Dossier, drafted: &Drafted) {
    let unsigned = dossier.signatures.iter().filter(|(light, _)| *light != Light::Green);
    let mut findings: Vec<_> =
        unsigned.map(|(_, verdict)| Finding("signature", verdict.clone())).collect();
    findings.extend(contracts::review(talk, dossier));
    if dossier.rules.step.effect == Effect::Award {
        findings.extend(awards::review(talk, dossier, drafted.project()).await);
    }
    let flags = findings.into_iter().map(|finding| {
        let subject = format!("{} {} {}", drafted.project(), finding.0, finding.1.en);
        flag(talk, drafted, subject, finding, say!("flag-of-draft"))
    });
    let _ = raise(talk, flags.collect()).await;
}

/// Looks at when a step that is now on chain was signed. A signer is flagged once a day.
pub async fn review_signatures(
    talk: &Conversation,
    drafted: &Drafted,
    tables: &Tables,
    signatures: &[(KeyHash, i64)],
) {
    let instants = signatures.iter().map(|(_, instant)| *instant).collect();
    let times = talk.call(ROLE, ReadClock { instants }).await.unwrap_or_default();
    let flags = signatures.iter().zip(times).filter_map(|((key, _), time)| {
        let who = drafted.official(*key).map_or_else(|| key.to_string(), |it| it.name.clone());
        let finding = off_hours(&who, &time, tables)?;
        let stage = say!("flag-on-chain", tx = drafted.draft.tx.to_string());
        Some(flag(talk, drafted, format!("{key} {}", time.date), finding, stage))
    });
    let _ = raise(talk, flags.collect()).await;
}

fn off_hours(who: &str, time: &LocalTime, tables: &Tables) -> Option<Finding> {
    let LocalTime { date, hour, minute } = *time;
    let (opens, closes) =
        (number(tables, "office_opens", date)?, number(tables, "office_closes", date)?);
    let days = number(tables, "office_days", date)?;
    let is_workday = (date.day_number() - A_MONDAY).rem_euclid(7) < i64::from(days);
    let time = format!("{hour:02}:{minute:02}");
    let seen = match (is_workday, (opens..closes).contains(&i32::from(hour))) {
        (true, true) => return None,
        (true, false) => {
            say!(
                "seen-off-hours",
                who = who,
                date = date,
                time = time,
                opens = opens,
                closes = closes
            )
        }
        (false, _) => say!("seen-day-off", who = who, date = date, time = time),
    };
    Some(Finding("off-hours", seen))
}

fn number(tables: &Tables, name: &str, day: Date) -> Option<i32> {
    figure(tables, name, day)?.as_number()
}

fn flag(
    talk: &Conversation,
    drafted: &Drafted,
    subject: String,
    Finding(name, seen): Finding,
    stage: Text,
) -> Flag {
    let (project, step) = (drafted.project(), talk.kind(&drafted.draft.transition.kind));
    let blocks = vec![
        Block::Title(say!("flag", name = say!(&format!("flag-{name}")))),
        Block::Line(say!(
            "flag-about",
            project = project,
            title = drafted.title,
            step = step,
            stage = stage
        )),
        Block::Line(seen),
        Block::Line(say!("flag-advisory", why = say!(&format!("why-{name}")))),
    ];
    Flag { subject, card: Card { blocks, ..Card::default() } }
}

async fn raise(talk: &Conversation, flags: Vec<Flag>) -> Result<(), Halt> {
    if flags.is_empty() { Ok(()) } else { talk.call(ROLE, Raise { flags }).await }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nights_and_weekends_are_off_hours_where_the_tables_give_the_hours() {
        let row = |value| serde_json::json!([{ "from": "2020-01-01", "value": value }]);
        let tables = serde_json::json!({
            "office_opens": row(7), "office_closes": row(21), "office_days": row(5),
        });
        let tables = serde_json::from_value(tables).unwrap();
        let seen = |date: &str, hour| {
            let time = LocalTime { date: date.parse().unwrap(), hour, minute: 5 };
            off_hours("Ana", &time, &tables).map(|finding| finding.1.en)
        };
        let [monday, friday, saturday, sunday] =
            ["02", "06", "07", "08"].map(|day| format!("2026-03-{day}"));
        assert_eq!(
            [seen(&monday, 7), seen(&friday, 20), seen("2019-12-31", 3)],
            [None, None, None]
        );
        assert!(
            seen(&monday, 6).unwrap().starts_with("Ana signed on 2026-03-02 at 06:05, outside")
        );
        assert!(seen(&friday, 21).is_some());
        for day in [saturday, sunday] {
            assert!(seen(&day, 12).unwrap().contains("not a working day"));
        }
    }
}
