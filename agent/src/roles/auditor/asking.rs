//! Decides what a message asks for: a query, the drafts, a briefing, or some other role's business.

use govexe_config::BriefingPart;
use govexe_core::{Language, accounts, say};
use govexe_query::Vocabulary;
use govexe_tools::{chat::Block, rules::Service};

use super::{
    ROLE,
    answering::Answering,
    briefing,
    conversing::{self, Reply},
    drafts, mentioned, standing,
};
use crate::{
    cards,
    conversation::{Answer, Conversation},
    halt::Halt,
    language::{Intent, Mark, Question, Request, Sentence, Utterance},
    roles::naming,
};

/// How many earlier messages of a thread a model sees.
const MOST_EXCHANGES: usize = 4;

pub enum Outcome {
    /// With the language of the question.
    Answered(Vec<Block>, Option<Language>),
    /// The utterance says whose business it is. These lines go before the reply.
    Other(Vec<Block>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    Query,
    Drafts,
    Remind,
    Briefing,
    FailedChecks,
    Other,
}

/// A message, read with no model.
struct Heard {
    /// Its first question as it was said.
    own: Request,
    /// Each of its questions. The first has what the one before it adds.
    requests: Vec<Request>,

    /// Whether it builds on a question that there was not.
    is_adrift: bool,
}

/// Answers a message if it is a question. Otherwise the utterance is left saying what is wanted,
/// and of which work.
pub async fn consider(talk: &Conversation, said: &mut Answer) -> Result<Outcome, Halt> {
    let (vocabulary, has_files) =
        (&Vocabulary::of(&talk.service), !said.message.attachments.is_empty());
    let may_ask = match &said.utterance.intent {
        Intent::Unclear | Intent::About { .. } if has_files => {
            talk.service.converses && said.utterance.advice.is_empty()
        }
        intent => !has_files && (is_news(intent) || only_reads(intent)),
    };
    let sentence = may_ask.then(|| Sentence::of(&said.message.text, &talk.service, vocabulary));
    let Some(sentence) = sentence.flatten() else { return Ok(Outcome::Other(Vec::new())) };
    let (today, mut memory) = talk.thread.recall().await?;
    let names = talk.call(ROLE, sentence.names(today)).await?;
    let (requests, language) = sentence.read(names, today);
    let language = language.or(said.utterance.language);
    let mut heard = Heard::of(requests, memory.request.take());
    let route =
        if has_files { Route::Other } else { heard.route(said, talk.service.may_propose()) };
    let answering = Answering { talk, vocabulary, today, language };

    let mut reply = None;
    if talk.service.converses && !heard.is_plain(route, &said.utterance, &talk.service) {
        reply = conversing::converse(&answering, said, &memory.exchanges).await?;
    }
    let (outcome, done) = match reply {
        Some(Reply::Told(blocks, done)) => (Ok(Outcome::Answered(blocks, language)), done),
        Some(Reply::Routed(route, preface, done)) => {
            let own = Request::about(said.utterance.project.clone());
            let routed = Heard::of(vec![own], None).follow(route, &answering, said).await;
            let outcome = routed.map(|it| match it {
                Some(blocks) => Outcome::Answered([preface, blocks].concat(), language),
                None => Outcome::Other(preface),
            });
            (outcome, done)
        }
        None => {
            let outcome = heard.follow(route, &answering, said).await.map(|it| {
                it.map_or(Outcome::Other(Vec::new()), |blocks| Outcome::Answered(blocks, language))
            });
            (outcome, String::new())
        }
    };
    memory.request = heard.requests.into_iter().next();
    if talk.service.converses {
        memory.exchanges.push((said.message.text.clone(), done));
        memory.exchanges.drain(..memory.exchanges.len().saturating_sub(MOST_EXCHANGES));
    }
    talk.thread.remember(&memory).await?;
    match outcome {
        Err(Halt::Because(blocks)) => Ok(Outcome::Answered(blocks, language)),
        outcome => outcome,
    }
}

fn is_news(intent: &Intent) -> bool {
    matches!(intent, Intent::Likely(_) | Intent::Negated)
}

fn is_a_command(intent: &Intent) -> bool {
    use Intent::*;
    matches!(intent, Status | History | Accounts { .. } | Flags | Proof)
}

fn only_reads(intent: &Intent) -> bool {
    use Intent::*;
    is_a_command(intent)
        || matches!(
            intent,
            Question(_) | Headroom { .. } | Search | Pending | About { .. } | Unclear
        )
}

impl Heard {
    fn of(mut requests: Vec<Request>, earlier: Option<Request>) -> Self {
        let own = requests[0].clone();
        let is_adrift = earlier.is_none()
            && own.has(Mark::Those)
            && own.scope.is_empty()
            && own.unknown.is_empty();
        if let Some(earlier) = earlier.filter(|it| own.is_a_sequel(it)) {
            requests[0] = own.clone().after(earlier);
        }
        Self { own, requests, is_adrift }
    }

    fn unknown(&self) -> Vec<String> {
        self.requests.iter().flat_map(|it| it.unknown.iter().cloned()).collect()
    }

    /// Whether it is a bare command, on which a model could not improve.
    fn is_plain(&self, route: Route, said: &Utterance, service: &Service) -> bool {
        match (route, &said.intent) {
            (Route::Query, _) => self.unknown().is_empty() && !self.requests[0].is_a_query(),
            // No model may talk away a stop on payments.
            (Route::Other, Intent::Likely(wish)) => {
                let kind = wish.kind.as_ref().and_then(|it| service.kinds.get(it));
                kind.is_some_and(|it| it.marks == Some(accounts::Mark::Stop))
            }
            (Route::Other, Intent::Negated | Intent::Unclear | Intent::About { .. }) => false,
            (Route::Other, _) => said.unread().is_empty(),
            _ => self.unknown().is_empty(),
        }
    }

    fn route(&self, Answer { message, utterance: said }: &Answer, may_propose: bool) -> Route {
        let (own, first, is_clear) = (&self.own, &self.requests[0], self.unknown().is_empty());
        let orders =
            own.has(Mark::Record) && !message.text.contains('?') || said.orders && !own.is_a_list();
        let is_a_question = said.is_question || !may_propose || own.asks || own.refers_back();
        let is_query = first.is_a_query() || first.has_a_time() || !first.scope.is_empty();
        let is_for_a_query = match &said.intent {
            _ if own.has(Mark::Remind) && !said.hesitates => return Route::Remind,
            _ if own.has(Mark::Check) => return Route::FailedChecks,
            _ if orders => false,
            intent if is_news(intent) && is_clear => {
                own.asks || said.only_names_a_step && own.says_more_than_a_step()
            }
            intent if is_news(intent) => own.asks && own.is_plainly_a_query(),
            Intent::About { happened: false, .. }
                if first.has(Mark::Waiting) && first.scope.is_empty() && !own.is_a_list() =>
            {
                false
            }
            _ if first.has(Mark::Waiting) && is_a_question | is_clear => return Route::Drafts,
            _ if own.has(Mark::Briefing)
                && is_clear
                && !own.is_a_query()
                && first.scope.is_empty() =>
            {
                return Route::Briefing;
            }
            Intent::Question(Question::Amendments { percent }) if said.unread().is_empty() => {
                percent.is_none() && is_clear
            }
            Intent::Question(Question::Signers { .. }) => {
                is_clear && first.needs_a_query_of_steps()
            }
            Intent::Headroom { .. } => false,
            Intent::About { happened: true, .. }
                if own.is_yes_or_no() && said.project.is_some() =>
            {
                false
            }
            _ if is_clear => is_query || self.is_adrift,
            // A whole command is no sequel to the question before it.
            _ if said.project.is_some()
                && said.unread().is_empty()
                && is_a_command(&said.intent) =>
            {
                false
            }
            Intent::Question(_) => {
                said.project.is_none() && !first.scope.is_empty() && !first.means_one_work()
            }
            Intent::Pending | Intent::About { happened: false, .. } => {
                own.has(Mark::HowMuch) || own.has(Mark::HowMany)
            }
            Intent::History | Intent::Flags | Intent::Proof => {
                own.is_plainly_a_query() && own.is_a_query() && !first.means_one_work()
            }
            Intent::Unclear if !said.advice.is_empty() => false,
            Intent::Search => own.is_a_query(),
            Intent::Status if !first.means_one_work() && own.is_a_list() => true,
            _ => is_a_question && (first.is_a_query() || !first.means_one_work() && is_query),
        };
        if is_for_a_query { Route::Query } else { Route::Other }
    }

    /// Returns `None` if it is another role's business.
    async fn follow(
        &mut self,
        route: Route,
        answering: &Answering<'_>,
        said: &mut Answer,
    ) -> Result<Option<Vec<Block>>, Halt> {
        let (talk, first) = (answering.talk, &self.requests[0]);
        Ok(Some(match route {
            Route::Query => self.answer(answering).await?,
            Route::Drafts if first.has(Mark::Mine) => drafts::pending(talk).await?,
            Route::Drafts => drafts::waiting(talk, first).await?,
            Route::Remind => {
                let work = naming::only_work(talk, &self.own).await?.map(|it| it.id);
                drafts::remind(talk, work, &self.own.unknown).await?
            }
            Route::Briefing => briefing(talk, BriefingPart::ALL, answering.today)
                .await?
                .unwrap_or_else(|| cards::lines([say!("briefing-empty")])),
            Route::FailedChecks => {
                self.name_work(talk, &mut said.utterance).await?;
                let work = mentioned(talk, &said.utterance).await?.map(|it| it.id);
                drafts::failed_checks(talk, work).await?
            }
            Route::Other => return self.name_work(talk, &mut said.utterance).await.map(|()| None),
        }))
    }

    /// Gives the utterance the one work that it names in words, or that the thread is about.
    async fn name_work(&self, talk: &Conversation, said: &mut Utterance) -> Result<(), Halt> {
        let (own, first) = (&self.own, &self.requests[0]);
        said.wants_the_last = own.wants_the_last();
        let is_exact = !own.has_a_name_unknown() && (!own.scope.is_empty() || own.refers_back());
        let takes_one = !is_news(&said.intent)
            && !matches!(said.intent, Intent::Search | Intent::Pending)
            || own.scope.is_empty() && own.has(Mark::Those);
        if is_exact
            && takes_one
            && said.project.is_none()
            && let [only] = &naming::works(talk, first).await?.projects[..]
            && first.means_one_work()
        {
            said.name_project(&only.id, &own.naming);
        }
        Ok(())
    }

    async fn answer(&mut self, answering: &Answering<'_>) -> Result<Vec<Block>, Halt> {
        let (talk, first, unknown) = (answering.talk, &self.requests[0], self.unknown());
        if self.is_adrift {
            return Ok(cards::lines([say!("question-which-ones")]));
        }
        if !unknown.is_empty() {
            let mut blocks = answering.doubt(first, &unknown);
            if first.means_one_work()
                && !first.has_a_name_unknown()
                && let [only] = &naming::works(talk, first).await?.projects[..]
            {
                blocks.extend(standing(talk, only).await?);
            }
            return Ok(blocks);
        }
        let mut blocks = Vec::new();
        for request in &mut self.requests {
            blocks.extend(answering.answer(request).await?);
        }
        let asides = self.own.asides.iter().map(|it| say!("question-aside", words = it));
        Ok([blocks, cards::lines(asides)].concat())
    }
}
