//! The clerk's procedure for a proposal: gather, check, take the turn, draft, and see it through.

use govexe_core::{
    Action, Kind, ProjectId, Text, TxHash,
    catalogue::AgentRole,
    draft::Blank,
    record::{Justification, Light},
    rules::{CONTINUE, Edge, HANDOVER},
};
use govexe_tools::{
    audit::Summary,
    chat::{Block, Message},
    rules::{LegalTransitions, Position},
};

use super::{
    clerk, composer,
    courier::{self, Journey},
    dossier::{Dossier, Evidence, Subject},
    verifier::{self, Report},
    watcher,
};
use crate::{
    cards,
    conversation::{Answer, Conversation},
    halt::Halt,
    language::{Utterance, Wish},
};

const ROLE: AgentRole = AgentRole::Clerk;

struct Proposal<'a> {
    talk: &'a Conversation,
    wish: Wish,
    /// The project that the step moves or, for a continuation, the one that it carries on from.
    named: Option<Summary>,
    blank: Option<Blank>,
    evidence: Evidence,
    /// The warnings that the official has seen, and their reason for going ahead.
    justified: Option<(Vec<Block>, Justification)>,
    has_turn: bool,
}

/// Drafts a transition and follows it to the chain, or says what stands in its way.
pub async fn propose(
    talk: &Conversation,
    wish: Wish,
    message: Message,
    utterance: Utterance,
) -> Result<(), Halt> {
    let mut proposal = Proposal::begin(talk, wish, Answer { message, utterance }).await?;
    loop {
        let Some((dossier, report)) = proposal.prepare().await? else { continue };
        let justification = proposal.justified.clone().filter(|_| report.needs_reason());
        let justification = justification.map(|(_, justification)| justification);
        if let Some(drafted) = composer::draft(talk, &dossier, &report, justification).await? {
            watcher::review(talk, &dossier, &drafted).await;
            if courier::follow(talk, drafted, &dossier.rules.tables).await? == Journey::Over {
                return Ok(());
            }
        }
        proposal.has_turn = false;
    }
}

impl<'a> Proposal<'a> {
    async fn begin(talk: &'a Conversation, wish: Wish, request: Answer) -> Result<Self, Halt> {
        let mut subject = request.utterance.project.clone();
        let mut evidence = Evidence::from(request);
        if subject.is_none() && !Self::begins_a_project(talk, &wish).await? {
            while subject.is_none() {
                let answer = talk.ask(vec![Block::Line(say!("name-the-project"))], None).await?;
                subject.clone_from(&answer.utterance.project);
                evidence.hear(answer);
            }
        }
        let named = match subject {
            Some(subject) => Some(clerk::project(talk, subject).await?),
            None => None,
        };
        Ok(Self { talk, wish, named, blank: None, evidence, justified: None, has_turn: false })
    }

    async fn begins_a_project(talk: &Conversation, wish: &Wish) -> Result<bool, Halt> {
        let creates = talk.call(ROLE, LegalTransitions { project: None }).await?.edges;
        let fresh = |edge: &Edge| edge.kind.as_str() != CONTINUE;
        Ok(creates.iter().any(|edge| fresh(edge) && wish.kind.as_ref() == Some(&edge.kind)))
    }

    /// A step that is checked and whose turn it is, or nothing if something has changed and it
    /// must be gone over again.
    async fn prepare(&mut self) -> Result<Option<(Dossier, Report)>, Halt> {
        let (subject, busy) = self.locate().await?;
        let urgent = matches!(subject.edge.action, Action::Suspend | Action::Annul);
        let mut dossier = Dossier::gather(self.talk, subject, &mut self.evidence).await?;
        if let Some(question) = dossier.lacks() {
            // There is no use in fetching documents for a step that will be refused anyway.
            verifier::check_early(self.talk, &dossier).await?.unless_red(self.talk, &dossier)?;
            let answer = self.ask(question, &dossier.subject.edge.kind).await?;
            self.evidence.hear(answer);
            return Ok(None);
        }
        // Behind another draft the project is about to change, so the checks wait for that.
        if busy && !urgent {
            self.take_turn(&dossier.subject, false).await?;
            return Ok(None);
        }
        let report =
            verifier::check(self.talk, &mut dossier).await?.unless_red(self.talk, &dossier)?;
        if report.needs_reason() && !self.justify(&dossier, &report).await? {
            return Ok(None);
        }
        if dossier.subject.edge.action == Action::Create {
            let blank = composer::reserve(self.talk).await?;
            let same_rules = blank.version == dossier.subject.version;
            dossier.subject.page = Some((blank.project.clone(), blank.tx));
            self.blank = Some(blank);
            if !same_rules {
                return Ok(None);
            }
        }
        let waited = self.take_turn(&dossier.subject, urgent).await?;
        Ok((!waited).then_some((dossier, report)))
    }

    /// Finds the edge, from where the project stands now, and whether another draft is out.
    async fn locate(&self) -> Result<(Subject, bool), Halt> {
        let named = self.named.as_ref().map(|summary| summary.id.clone());
        let blank = self.blank.as_ref().map(|blank| blank.project.clone());
        let continues = self.wish.kind.as_ref().is_some_and(|kind| kind.as_str() == CONTINUE);
        let mut wish = self.wish.clone();
        let (project, cites) = match &named {
            Some(earlier) if continues => (blank, Some(self.handover(earlier, &mut wish).await?)),
            _ => (named.clone().or(blank), None),
        };
        let position = self.talk.call(ROLE, LegalTransitions { project }).await?;
        let edge = self.choose(&wish, &position)?;
        let page = position.state.map(|(tx, state)| (state.id, tx));
        let resumes = page.as_ref().filter(|_| edge.action == Action::Resume).map(|(_, tx)| *tx);
        let subject = Subject {
            edge,
            version: position.version,
            page,
            history: named,
            cites: cites.or(resumes),
        };
        Ok((subject, position.busy))
    }

    async fn handover(&self, earlier: &ProjectId, wish: &mut Wish) -> Result<TxHash, Halt> {
        let position =
            self.talk.call(ROLE, LegalTransitions { project: Some(earlier.clone()) }).await?;
        let handed = position.state.filter(|(_, state)| state.kind.as_str() == HANDOVER);
        let (tx, state) =
            handed.ok_or_else(|| Halt::because(say!("not-handed-over", project = earlier)))?;
        wish.to = Some(state.stage);
        Ok(tx)
    }

    fn choose(&self, wish: &Wish, position: &Position) -> Result<Edge, Halt> {
        let fits = |edge: &&Edge| {
            wish.kind.as_ref().is_none_or(|kind| *kind == edge.kind)
                && wish.from.is_none_or(|from| Some(from) == edge.from)
                && wish.to.is_none_or(|to| to == edge.to)
                // Stages alone never mean a suspension, an annulment or a step within a stage.
                && (wish.kind.is_some() || edge.from != Some(edge.to))
        };
        match position.edges.iter().filter(fits).collect::<Vec<_>>()[..] {
            [edge] => Ok(edge.clone()),
            [] => Err(Halt::Because(cards::illegal(self.talk, wish, position))),
            ref several => Err(Halt::because(cards::which_edge(self.talk, several))),
        }
    }

    /// Whether the official has already given a reason for every one of these warnings.
    async fn justify(&mut self, dossier: &Dossier, report: &Report) -> Result<bool, Halt> {
        let warnings = report.blocks(|light| light != Light::Green);
        let seen = |(shown, _): &(Vec<Block>, _)| warnings.iter().all(|it| shown.contains(it));
        if self.justified.as_ref().is_some_and(seen) {
            return Ok(true);
        }
        let heading = cards::heading(self.talk, say!("warnings"), dossier);
        let question = [
            heading,
            warnings.clone(),
            dossier.how_to_confirm(),
            vec![Block::Line(say!("give-a-reason"))],
        ]
        .concat();
        let mut answer = self.ask(question, &dossier.subject.edge.kind).await?;
        if let Some(reason) = answer.utterance.reason.take() {
            let official = self.talk.service.official.id.clone();
            self.justified = Some((warnings, Justification { official, reason }));
        }
        self.evidence.hear(answer);
        Ok(false)
    }

    /// A question never holds up the project's queue.
    async fn ask(&mut self, question: Vec<Block>, kind: &Kind) -> Result<Answer, Halt> {
        if std::mem::take(&mut self.has_turn) {
            composer::release(&self.talk.thread.context).await?;
            self.blank = None;
        }
        self.talk.ask(question, Some(kind)).await
    }

    /// Whether it had to wait.
    async fn take_turn(&mut self, subject: &Subject, urgent: bool) -> Result<bool, Halt> {
        let Some((project, _)) = &subject.page else { return Ok(false) };
        let step: Text = self.talk.kind(&subject.edge.kind);
        self.has_turn = true;
        courier::wait_for_turn(self.talk, project, &step, urgent).await
    }
}
