//! Which project a message is about: by its id, by words of its title, or by asking.

use govexe_core::{Action, Kind, Text, accounts::Mark, catalogue::AgentRole, say, text::fold};
use govexe_query::Vocabulary;
use govexe_tools::{
    audit::{FindProjects, Found, Summary},
    chat::Block,
    query::{Ask, Cell, Table},
};

use crate::{
    cards,
    conversation::{Answer, Conversation, Sought, Topic},
    halt::Halt,
    language::{Request, Sentence, Utterance},
};

const ROLE: AgentRole = AgentRole::Clerk;
/// Each costs a search or two.
const MOST_NAMES: usize = 12;

pub struct Named {
    pub project: Summary,
    /// Whether it was made out from loose words, which the official must then confirm.
    pub is_guess: bool,
    /// What the official said on being asked for it.
    pub answers: Vec<Answer>,
}

/// The one project that some words name, or else a halt that lists those that they might.
pub async fn project(talk: &Conversation, subject: String) -> Result<Summary, Halt> {
    let found = find(talk, &subject).await?;
    only(found, &subject)
}

/// The project that a question names. Failing that, the one that most of its words fit, with a
/// line that says so.
pub async fn subject(
    talk: &Conversation,
    utterance: &Utterance,
) -> Result<(Summary, Vec<Block>), Halt> {
    let subject = utterance.subject();
    let found = find(talk, &subject).await?;
    if found.total == 0
        && let Some((name, found)) = guess(talk, utterance).await?
    {
        return Ok((only(found, &name)?, vec![Block::Line(say!("closest-project", name = name))]));
    }
    Ok((only(found, &subject)?, Vec::new()))
}

/// Asks until there is one project. `purpose` says what for.
pub async fn settle(
    talk: &Conversation,
    request: &mut Utterance,
    kind: Option<&Kind>,
    purpose: Vec<Block>,
) -> Result<Named, Halt> {
    let mut answers = Vec::new();
    if let Some(id) = request.project.clone() {
        return Ok(Named { project: project(talk, id).await?, is_guess: false, answers });
    }
    // A stop on payments comes with the contractor's name, and any of their works will do.
    let marks = kind.and_then(|it| talk.service.kinds.get(it)?.marks);
    let by_supplier = matches!(marks, Some(Mark::Stop | Mark::Lifting));
    let (name, mut found) = match recognised(talk, request).await? {
        Some(exact) => exact,
        None => closest(talk, request, by_supplier).await?.unwrap_or_default(),
    };
    // Loose words are no reason to think that news is of a work that takes no more steps.
    let action = kind.and_then(|it| Some(talk.service.kinds.get(it)?.action));
    if action == Some(Action::Advance) && found.total as usize == found.projects.len() {
        found.projects.retain(|it| !it.status.has_ended());
        found.total = found.projects.len() as u32;
    }
    request.forget(&name);
    let mut hint = None;
    while found.total != 1 {
        let question =
            [purpose.clone(), cards::which_project(&talk.service, hint, &found)].concat();
        let mut answer =
            talk.ask(question, Topic { sought: Sought::Project, kind, project: None }).await?;
        let subject = answer.utterance.subject();
        let is_serial = subject.parse::<u32>().is_ok();
        if !subject.is_empty() {
            found = find(talk, &if is_serial { format!("{subject:0>4}") } else { subject.clone() })
                .await?;
        }
        hint = (found.total == 0 && !subject.is_empty())
            .then(|| say!("no-such-project", subject = subject));
        answer.utterance.forget(&subject);
        answers.push(answer);
    }
    Ok(Named { project: only(found, &name)?, is_guess: answers.is_empty(), answers })
}

/// The works that a question names, or the first page of them.
pub async fn works(talk: &Conversation, request: &Request) -> Result<Found, Halt> {
    let columns = ["title", "stage", "status"].map(String::from).into();
    let mut table = Table::default();
    for filters in request.scope.readings() {
        let query = Ask { columns: Vec::clone(&columns), filters, ..Ask::default() };
        table = talk.call(AgentRole::Auditor, query).await?;
        if table.total > 0 {
            break;
        }
    }
    let projects = table.rows.into_iter().filter_map(|row| match &row.cells[..] {
        [title, Cell::Code(stage), Cell::Code(status)] => Some(Summary {
            id: row.source?.project,
            title: if let Cell::Text(title) = title { title.clone() } else { String::new() },
            stage: stage.parse().ok()?,
            status: status.parse().ok()?,
        }),
        _ => None,
    });
    Ok(Found { projects: projects.collect(), total: table.total })
}

/// The one work that a question means, if it speaks of one. If several fit, the official is asked.
pub async fn only_work(talk: &Conversation, request: &Request) -> Result<Option<Summary>, Halt> {
    if let [id] = &request.scope.works[..] {
        return project(talk, id.clone()).await.map(Some);
    }
    if !request.means_one_work() {
        return Ok(None);
    }
    let mut found = works(talk, request).await?;
    if found.total > 1 && !request.picks_among_namesakes() {
        return Err(Halt::Because(cards::projects(say!("which-project"), &found)));
    }
    Ok(found.projects.pop_if(|_| found.total == 1))
}

/// The one work that news names by its contract's number, or by its title and its place.
async fn recognised(
    talk: &Conversation,
    said: &Utterance,
) -> Result<Option<(String, Found)>, Halt> {
    let vocabulary = Vocabulary::of(&talk.service);
    let Some(sentence) = Sentence::of(&said.words(), &talk.service, &vocabulary) else {
        return Ok(None);
    };
    let (today, _) = talk.thread.recall().await?;
    let names = talk.call(AgentRole::Auditor, sentence.names(today)).await?;
    let request = sentence.read(names, today).0.remove(0).naming_a_work();
    if !request.means_one_work() {
        return Ok(None);
    }
    let found = works(talk, &request).await?;
    Ok((found.total == 1).then(|| (request.naming.join(" "), found)))
}

/// The longest run of a message's words that some title has, and the projects that have it.
pub async fn guess(
    talk: &Conversation,
    utterance: &Utterance,
) -> Result<Option<(String, Found)>, Halt> {
    closest(talk, utterance, false).await
}

async fn closest(
    talk: &Conversation,
    utterance: &Utterance,
    by_supplier: bool,
) -> Result<Option<(String, Found)>, Halt> {
    let (mut runs, mut run) = (Vec::new(), String::new());
    let names = utterance.names().into_iter().filter(|_| utterance.project.is_none());
    for name in names.take(MOST_NAMES) {
        let longer = (!run.is_empty()).then(|| format!("{run} {name}"));
        run.clear();
        for words in longer.into_iter().chain([name]) {
            let found = find(talk, &words).await?;
            // A search also finds projects by their suppliers.
            let has =
                |it: &Summary| fold(&words).split(' ').all(|word| fold(&it.title).contains(word));
            if found.projects.iter().any(|it| by_supplier || has(it)) {
                run.clone_from(&words);
                runs.push((words, found));
                break;
            }
        }
    }
    let fit = |(words, found): &(String, Found)| {
        (std::cmp::Reverse(words.split(' ').count()), found.total)
    };
    Ok(runs.into_iter().min_by_key(fit))
}

async fn find(talk: &Conversation, text: &str) -> Result<Found, Halt> {
    talk.call(ROLE, FindProjects { text: text.to_owned() }).await
}

fn only(mut found: Found, subject: &str) -> Result<Summary, Halt> {
    let none = || -> Text {
        if subject.is_empty() {
            say!("no-projects")
        } else {
            say!("no-such-project", subject = subject)
        }
    };
    match found.projects.pop_if(|_| found.total == 1) {
        Some(project) => Ok(project),
        None if found.total == 0 => Err(Halt::because(none())),
        None => Err(Halt::Because(cards::projects(say!("which-project"), &found))),
    }
}
