//! The report: one page with no script, and nothing that it must fetch.

mod attention;
mod charts;
mod deadlines;

use std::collections::BTreeMap;

use govexe_core::{Kind, Language, Locale, Text, say, text::printable};
use govexe_ledger::Network;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::{
    attention::{Cases, Concern},
    charts::Figures,
};
use crate::Portfolio;

/// How many cases of a concern are in sight. The rest are folded away, and print.
const FIRST_CASES: usize = 8;

/// What only the operator's database knows, since it never reached the chain.
#[derive(Default)]
pub struct Operations {
    /// Drafts that were sent back, and that expired, by kind.
    pub refused: BTreeMap<Kind, u32>,
    pub expired: BTreeMap<Kind, u32>,
    /// Sessions that were halted and handed to a person, by the journal's name for the cause.
    pub handed_off: BTreeMap<String, u32>,
}

struct Chart {
    title: Text,
    /// How its figures were arrived at.
    method: Text,
    /// Absent where they are unknown.
    bars: Option<Vec<Bar>>,
}

#[derive(Clone)]
struct Bar {
    label: Text,
    size: f64,
    figure: Text,
}

pub fn page(
    portfolio: &Portfolio,
    operations: Option<&Operations>,
    language: Language,
) -> anyhow::Result<String> {
    let locale = portfolio.configuration.locale().to(language);
    let (service, report) = (&portfolio.configuration.service, &portfolio.report);
    let (mut figures, mut cases) = (Figures::default(), Cases::default());
    for work in portfolio.works() {
        let work = work?;
        let lapses = deadlines::lapses(portfolio, &work);
        figures.add(portfolio, &work, &lapses);
        cases.add(portfolio, &work, lapses);
    }
    let unproven = portfolio.steps - report.verified;
    let tiles = [
        (portfolio.projects(), "report-projects", false),
        (report.verified, "report-proven", false),
        (unproven, "report-unproven", true),
        (report.faults.len(), "report-faults", true),
    ];
    let concerns = cases.concerns(portfolio);
    let (charts, empty): (Vec<_>, Vec<_>) = figures
        .charts(portfolio, operations)
        .into_iter()
        .partition(|it| it.bars.as_ref().is_some_and(|bars| !bars.is_empty()));
    let page = html! {
        (DOCTYPE)
        html lang=(language) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (locale.say(&service.name)) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    @if report.network != Some(Network::Mainnet) { p.trial { (locale.say(&say!("report-trial"))) } }
                    h1 { (locale.say(&service.name)) }
                    p { (service.operator) " · " (locale.say(&portfolio.day(portfolio.now).into())) }
                    ul.tiles {
                        @for (count, label, is_alarm) in tiles {
                            li.alarm[is_alarm && count > 0] { b { (count) } " " (locale.say(&say!(label, count = count))) }
                        }
                    }
                }
                main {
                    .charts { @for it in figures.money(portfolio) { (chart(&it, &locale)) } }
                    section {
                        h2 { (locale.say(&say!("report-attention"))) }
                        @if concerns.is_empty() { p.empty { (locale.say(&say!("report-none"))) } }
                        @for it in &concerns { (concern(it, &locale)) }
                    }
                    .charts { @for it in &charts { (chart(it, &locale)) } }
                    @for Chart { title, bars, .. } in &empty {
                        @let why = say!(if bars.is_some() { "report-none" } else { "report-unknown" });
                        p.empty { b { (locale.say(title)) } " · " (locale.say(&why)) }
                    }
                }
                footer {
                    (locale.say(&say!("report-how-to-check", command = "govexe verify")))
                    @if let Some((network, hash)) = report.network.zip(report.deployment) {
                        @let (network, hash) = (format!("{network:?}"), hash.to_string());
                        " " (locale.say(&say!("report-deployment", network = network, deployment = hash)))
                    }
                }
            }
        }
    };
    Ok(page.into_string())
}

/// A table, so that it reads aloud and prints as well as it looks.
fn chart(Chart { title, method, bars }: &Chart, locale: &Locale) -> Markup {
    let longest = bars.iter().flatten().map(|bar| bar.size.abs()).fold(f64::MIN_POSITIVE, f64::max);
    html! {
        section {
            h2 { (locale.say(title)) }
            p.method { (locale.say(method)) }
            table {
                @for Bar { label, size, figure } in bars.iter().flatten() {
                    tr {
                        th scope="row" { (locale.say(label)) }
                        td.track { div style=(format!("width:{:.1}%", size.abs() / longest * 100.0)) {} }
                        td.figure { (locale.say(figure)) }
                    }
                }
            }
        }
    }
}

fn concern(Concern { title, cases }: &Concern, locale: &Locale) -> Markup {
    let (first, rest) = cases.split_at(cases.len().min(FIRST_CASES));
    let list = |cases: &[(Text, Text)]| {
        html! { ul.cases { @for (work, matter) in cases {
            li { bdi { b { (printable(&locale.say(work))) } } " " bdi { (printable(&locale.say(matter))) } }
        } } }
    };
    html! {
        h3 { (locale.say(title)) " (" (cases.len()) ")" }
        (list(first))
        @if !rest.is_empty() {
            details { summary { (locale.say(&say!("report-more", count = rest.len()))) } (list(rest)) }
        }
    }
}
