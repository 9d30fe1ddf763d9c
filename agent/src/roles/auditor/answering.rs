//! Runs a question's queries, and gives their rows with the files or the signers that it asks for.

use govexe_core::{Date, Language, ProjectId, say};
use govexe_query::Vocabulary;
use govexe_tools::{
    audit::{ListSigners, SumAccounts},
    chat::{Block, Target},
    query::{Ask, Filter, ListDocuments, Operator, Source, Subject, Table, WriteTables},
};

use super::{ROLE, figures_of, standing};
use crate::{
    cards::{self, findings, tables},
    conversation::Conversation,
    halt::Halt,
    language::{Mark, Request},
    roles::naming,
};

/// A question about these alone is also shown the whole account.
const ACCOUNT: [&str; 4] = ["contracted", "certified", "paid", "owed"];
/// The most steps whose documents or signers one answer gives.
const MOST_STEPS: usize = 5;

pub struct Answering<'a> {
    pub talk: &'a Conversation,
    pub vocabulary: &'a Vocabulary,
    pub today: Date,
    pub language: Option<Language>,
}

impl Answering<'_> {
    /// Notes in the request the works that its answer singles out.
    pub async fn answer(&self, request: &mut Request) -> Result<Vec<Block>, Halt> {
        let (talk, work) = (self.talk, naming::only_work(self.talk, request).await?);
        if let Some(work) = work.as_ref().filter(|_| request.asks_only_how_it_stands()) {
            return standing(talk, work).await;
        }
        let (id, wants_file) = (work.as_ref().map(|it| &it.id), request.has(Mark::Workbook));
        let mut queries = request
            .queries(id, &talk.service, self.vocabulary, self.today)
            .map_err(Halt::because)?;
        let mut blocks = Vec::from_iter(work.as_ref().map(cards::title));
        for query in &queries {
            let table = self.table(query).await?;
            request.single_out(query, &table);
            if request.has(Mark::HowMuch) && !wants_file && is_of_the_account(query) {
                blocks.extend(tables::totals(self.vocabulary, query, &table));
                blocks.extend(self.account(id, query.as_of).await?);
            } else {
                blocks.extend(tables::answer(self.vocabulary, query, &table));
            }
            if request.has(Mark::Document) {
                blocks.extend(self.documents(query, &table).await?);
            }
            if request.has(Mark::Who) {
                blocks.extend(self.signers(query, &table).await?);
            }
        }
        if wants_file {
            queries.iter_mut().for_each(|it| it.limit = request.rows_wanted());
            blocks.push(self.workbook(queries).await?);
        }
        Ok(blocks)
    }

    /// Says what was understood, and asks about the rest.
    pub fn doubt(&self, request: &Request, unknown: &[String]) -> Vec<Block> {
        let service = &self.talk.service;
        let queries = request.queries(None, service, self.vocabulary, self.today);
        let first = queries.unwrap_or_default().into_iter().next();
        let so_far =
            first.and_then(|it| self.vocabulary.check(&it, service.notation.currency).ok());
        let so_far = so_far.map(|query| say!("question-so-far", query = query));
        let which = say!("question-unknown", words = unknown.join(", "));
        cards::lines([which].into_iter().chain(so_far).chain([say!("question-what-i-know")]))
    }

    pub async fn table(&self, query: &Ask) -> Result<Table, Halt> {
        let checked = self.vocabulary.check(query, self.talk.service.notation.currency);
        checked.map_err(|it| Halt::Because(cards::lines([it.0, say!("question-what-i-know")])))?;
        self.talk.call(ROLE, query.clone()).await
    }

    pub async fn workbook(&self, queries: Vec<Ask>) -> Result<Block, Halt> {
        let hash = self.talk.call(ROLE, WriteTables { queries, language: self.language }).await?;
        let (session, name) =
            (self.talk.thread.session.clone(), format!("govexe-{}.xlsx", self.today));
        let link = cards::link(say!("question-workbook"), Target::File { session, name, hash });
        Ok(Block::Links(vec![link]))
    }

    async fn account(
        &self,
        work: Option<&ProjectId>,
        as_of: Option<Date>,
    ) -> Result<Vec<Block>, Halt> {
        let Some(work) = work else {
            let sums =
                self.talk.call(ROLE, SumAccounts { as_of, ..SumAccounts::default() }).await?;
            return Ok(findings::balances(&self.talk.service, &sums, as_of));
        };
        figures_of(self.talk, work, as_of).await
    }

    /// Links to the documents of the steps that were found, for whoever may see them.
    pub async fn documents(&self, query: &Ask, table: &Table) -> Result<Vec<Block>, Halt> {
        let Some(steps) = few_steps(query, table) else {
            return Ok(cards::lines([say!("question-which-document")]));
        };
        let mut blocks = Vec::new();
        for Source { project, step, .. } in steps {
            let wanted = ListDocuments { project: project.clone(), step };
            let Some(documents) = self.talk.call(ROLE, wanted).await? else {
                blocks.push(Block::Line(say!("question-documents-withheld", step = step)));
                continue;
            };
            let count = documents.len();
            blocks.push(Block::Line(say!("question-documents", step = step, count = count)));
            let links = documents.into_iter().map(|(label, hash)| {
                cards::link(label, Target::Document { project: project.clone(), hash })
            });
            blocks.push(Block::Links(links.collect()));
        }
        Ok(blocks)
    }

    /// Who signed each of the steps that were found.
    pub async fn signers(&self, query: &Ask, table: &Table) -> Result<Vec<Block>, Halt> {
        let Some(steps) = few_steps(query, table) else {
            return Ok(cards::lines([say!("question-which-work")]));
        };
        let mut blocks = Vec::new();
        for Source { project, step, .. } in steps {
            let wanted =
                ListSigners { project: Some(project), step: Some(step), ..ListSigners::default() };
            blocks.extend(findings::signers(
                &self.talk.service,
                &self.talk.call(ROLE, wanted).await?,
            ));
        }
        Ok(blocks)
    }
}

/// The steps that a table lists, or `None` if its rows are not steps or are too many.
fn few_steps(query: &Ask, table: &Table) -> Option<Vec<Source>> {
    let mut steps = Vec::from_iter(table.rows.iter().filter_map(|it| it.source.clone()));
    steps.dedup();
    let are_steps = [Subject::Payments, Subject::Steps].contains(&query.subject);
    (are_steps && query.by.is_empty() && steps.len() <= MOST_STEPS).then_some(steps)
}

/// Whether it asks only for the main balances, of one work or of all.
fn is_of_the_account(query: &Ask) -> bool {
    let is_plain = |name: &str| {
        ACCOUNT.contains(&name) || ["work", "title", "state", "supplier"].contains(&name)
    };
    let picks_nothing = |it: &Filter| {
        it.column == "work" && it.values.len() == 1
            || ACCOUNT.contains(&it.column.as_str())
                && it.values == ["0"]
                && it.operator == Operator::IsNot
    };
    query.subject == Subject::Works
        && query.by.is_empty()
        && !query.average
        && query.from.or(query.until).is_none()
        && query.columns.iter().all(|it| is_plain(it))
        && query.filters.iter().all(picks_nothing)
}
