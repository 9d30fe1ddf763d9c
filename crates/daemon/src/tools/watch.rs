//! `watch.precedents`, `watch.clock` and `watch.raise`.

use std::collections::BTreeMap;

use govexe_core::{Date, Digest, SessionId};
use govexe_tools::watch::{FindPrecedents, Flag, LocalTime, Precedents, Raise, ReadClock};

use super::Call;
use crate::{Services, chat::OPERATOR};

pub async fn precedents(call: &mut Call<'_>, input: FindPrecedents) -> anyhow::Result<Precedents> {
    call.services.records.precedents(&input).await
}

pub async fn clock(call: &mut Call<'_>, input: ReadClock) -> anyhow::Result<Vec<LocalTime>> {
    let local = |instant| {
        let instant = jiff::Timestamp::from_millisecond(instant)?;
        let time = call.services.rules.time_zone().to_datetime(instant);
        Ok(LocalTime { date: Date(time.date()), hour: time.hour(), minute: time.minute() })
    };
    input.instants.into_iter().map(local).collect()
}

/// While nobody holds those roles, the operator is told, so that no flag is lost.
pub async fn raise(call: &mut Call<'_>, Raise { flags }: Raise) -> anyhow::Result<()> {
    let Services { rules, outbox, .. } = call.services;
    let (published, local, today) = (rules.current().await?, rules.local(), rules.today());
    let roles = &published.configuration.service.alerts;
    let officials = local.folder.mandates.officials.iter();
    let mut to: BTreeMap<_, _> = officials
        .filter(|it| it.in_office(today) && it.roles.iter().any(|role| roles.contains(role)))
        .map(|official| (official.id.clone(), String::new()))
        .collect();
    if to.is_empty() {
        to.insert(OPERATOR.to_owned(), String::new());
    }
    for Flag { subject, card } in flags {
        // The subject stands for the session, and the outbox takes a session's call once.
        let name = Digest::of(format!("flag {subject}").as_bytes());
        let session: SessionId = name.to_string()[..32].parse()?;
        outbox.post(&session, 0, to.clone(), &card, None).await?;
    }
    Ok(())
}
