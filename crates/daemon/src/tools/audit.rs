//! `audit.query`: read-only questions about anchored records.

use std::sync::Arc;

use govexe_core::{
    ProjectId,
    record::{ByName, Effect},
    rules::HANDOVER,
};
use govexe_tools::audit::{
    Books, FindInvoice, FindItems, FindProjects, Found, FoundItem, MAX_ROWS, ReadBooks,
};

use super::Call;
use crate::{
    queries::{Inquiry, Query},
    records::Anchored,
};

pub async fn projects(call: &mut Call<'_>, input: FindProjects) -> anyhow::Result<Found> {
    call.services.records.find(&input.text).await
}

pub async fn books(call: &mut Call<'_>, input: ReadBooks) -> anyhow::Result<Books> {
    let records = &call.services.records;
    let Anchored { steps, history } = &*whole(call, &input.project).await?;
    let mut books = Books::of(history, &input)?;
    books.unattested =
        steps.iter().filter(|step| step.record.is_none()).map(|step| step.tx).collect();
    if let Some(handover) = steps.last().filter(|step| step.state.kind.as_str() == HANDOVER) {
        books.continued_by = records.successor(handover.tx).await?;
    }
    Ok(books)
}

pub async fn items(call: &mut Call<'_>, input: FindItems) -> anyhow::Result<Vec<FoundItem>> {
    let Anchored { steps, history } = &*whole(call, &input.project).await?;
    let found = history.items().iter().filter_map(|item| {
        let (step, _) = (1..).zip(steps).find(|(_, step)| step.tx == item.at.tx)?;
        let fits = item.effect != Effect::Correction
            && input.step.is_none_or(|wanted| wanted == step)
            && (input.step.is_some() || item.effect == Effect::Certificate)
            && input.item.is_none_or(|wanted| wanted == item.at.item)
            && input.contract.as_deref().is_none_or(|it| item.facts.text("contract") == Some(it))
            && input.certificate.is_none_or(|it| item.facts.number("certificate") == Some(it));
        fits.then(|| FoundItem { step, item: item.clone() })
    });
    Ok(found.take(MAX_ROWS).collect())
}

/// Any of the queries that chat shares with the HTTP API, as the session's official.
pub async fn ask<Q: Query>(call: &mut Call<'_>, query: Q) -> anyhow::Result<Q::Output> {
    let official = call.services.rules.local().official(&call.session.principal).cloned();
    query.answer(&Inquiry { services: call.services, official }).await
}

pub async fn invoice(call: &mut Call<'_>, input: FindInvoice) -> anyhow::Result<Option<String>> {
    call.services.records.invoice_elsewhere(&input).await
}

/// A project's steps, unless a rollback has taken some away for the moment.
async fn whole(call: &Call<'_>, project: &ProjectId) -> anyhow::Result<Arc<Anchored>> {
    let anchored = call.services.records.read_by(&call.session.id, project).await?;
    let steps: Vec<_> = anchored.steps.iter().map(|step| step.tx).collect();
    call.services.desk.ensure_whole(project, &steps).await?;
    Ok(anchored)
}
