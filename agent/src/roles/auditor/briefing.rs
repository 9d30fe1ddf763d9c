//! A short digest of what needs attention. Each part is a saved query.

use govexe_config::BriefingPart as Part;
use govexe_core::{Date, Text, say};
use govexe_query::Vocabulary;
use govexe_tools::{
    audit::{ListDrafts, MAX_ROWS},
    chat::Block,
    query::{Ask, Subject},
};

use super::ROLE;
use crate::{
    cards::{self, tables},
    conversation::Conversation,
    halt::Halt,
};

/// How many rows each part names.
const FEW: u32 = 3;
/// How far ahead a lapsing guarantee is announced.
const NOTICE_DAYS: i32 = 30;

/// Leaves out the parts that have nothing to say, and returns `None` if all are such.
pub async fn briefing(
    talk: &Conversation,
    parts: &[Part],
    today: Date,
) -> Result<Option<Vec<Block>>, Halt> {
    let (vocabulary, mut blocks) = (Vocabulary::of(&talk.service), Vec::new());
    for part in parts {
        let Some(query) = query(*part, today) else {
            blocks.extend(drafts(talk).await?);
            continue;
        };
        let table = talk.call(ROLE, query.clone()).await?;
        if table.total > 0 {
            let heading = say!(&format!("briefing-{part}"), count = table.total);
            blocks.push(Block::Line(heading));
            blocks.extend(tables::sums(&vocabulary, &query, &table));
            blocks.extend(tables::first_rows(&vocabulary, &query, &table));
        }
    }
    let title = Block::Title(say!("briefing", date = today));
    Ok((!blocks.is_empty()).then(|| [vec![title], blocks].concat()))
}

/// Drafts are no subject of a query.
fn query(part: Part, today: Date) -> Option<Ask> {
    let (running, soon) = ("state=running|stopped|suspended", today.plus_days(NOTICE_DAYS));
    let month = Date(today.0.first_of_month()).plus_months(-1);
    let (subject, columns, filters, order) = match part {
        Part::Payable => (Subject::Certificates, "certificate owed due", "owed>0".into(), "date"),
        Part::Overdue => {
            (Subject::Certificates, "certificate owed days_late", "overdue=true".into(), "date")
        }
        Part::Uncertified => (
            Subject::Contracts,
            "supplier",
            format!("state=running start<{month} certified=0"),
            "start",
        ),
        Part::Late => (Subject::Works, "days_late progress", "late=true".into(), "-days_late"),
        Part::Lapsing => {
            (Subject::Guarantees, "policy amount due", format!("{running} due<={soon}"), "due")
        }
        Part::Drafts => return None,
    };
    Some(Ask {
        subject,
        columns: ["work", "title"]
            .into_iter()
            .chain(columns.split(' '))
            .map(String::from)
            .collect(),
        filters: filters.split(' ').filter_map(|it| it.parse().ok()).collect(),
        from: (part == Part::Uncertified).then_some(month),
        order: Some(order.to_owned()),
        limit: Some(FEW),
        ..Ask::default()
    })
}

/// How many drafts wait for each role.
async fn drafts(talk: &Conversation) -> Result<Vec<Block>, Halt> {
    let drafts = talk.call(ROLE, ListDrafts::All).await?;
    let each = talk.service.roles.iter().filter_map(|(role, label)| {
        let waiting = drafts.iter().filter(|it| it.awaiting.iter().any(|(own, _)| own == role));
        let count = Some(waiting.count()).filter(|it| *it > 0)?;
        Some(cards::fact(label.clone(), Text::verbatim(count)))
    });
    let heading = match drafts.len() {
        0 => return Ok(Vec::new()),
        MAX_ROWS => say!("briefing-many-drafts", count = MAX_ROWS),
        count => say!("briefing-drafts", count = count),
    };
    Ok([Block::Line(heading)].into_iter().chain(each).collect())
}
