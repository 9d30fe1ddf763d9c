//! One live session: it takes an event, journals the step, and only then runs the step's calls.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use futures::{StreamExt, stream::FuturesUnordered};
use govexe_core::{
    Digest, ProjectId, Salt, SessionId, Timestamp,
    catalogue::Failure,
    journal::{Decision, End, Entry, EventKind, GatedCall, Ruling},
};
use serde_json::value::{RawValue, to_raw_value};
use tokio::time::{Instant, timeout_at};
use tracing::Instrument;

use crate::{
    HarnessError, Input, Invocation, Reply,
    dispatcher::Shared,
    filing,
    journal::{Recorded, State},
    writer::{Change, Row, Write},
};
use govexe_runtime::{
    JournalRow, Payload, SessionInfo, gate, restore,
    runtime::{Call, Event, Instance},
};

pub(crate) struct Session<'a> {
    shared: &'a Shared,
    info: SessionInfo,
    /// Absent in a session that is only being ended.
    instance: Option<Instance>,
    steps: Vec<JournalRow>,
    head: Digest,
    deliveries: BTreeSet<String>,
    /// The calls that the journal holds and no event has answered.
    open: BTreeMap<u32, (Invocation, Ruling)>,
    calls: usize,
    tokens: u64,
}

/// An event on its way into the journal.
struct Incoming {
    kind: EventKind,
    answers: Option<u32>,
    delivery: Option<String>,
    body: Box<RawValue>,
    disclosed: Option<serde_json::Value>,
    /// Set when the event ends the session without reaching the component.
    halt: Option<End>,
}

impl<'a> Session<'a> {
    pub async fn open(
        shared: &'a Shared,
        id: SessionId,
        principal: String,
    ) -> Result<Self, HarnessError> {
        let component = shared.host.component();
        let instance = shared.agent(component).await?.instantiate(&shared.limits)?;
        let info = SessionInfo { id, component, principal, project: None, started: now() };
        Ok(Self::new(shared, info, Some(instance), component))
    }

    /// Brings a session back by replaying its journal.
    pub async fn recover(shared: &'a Shared, recorded: Recorded) -> Result<Self, HarnessError> {
        let agent = shared.agent(recorded.component().ok_or(HarnessError::EmptyJournal)?).await?;
        let restored = restore(&agent, &recorded.steps, &shared.limits)?;
        Self::of(shared, recorded, restored)
    }

    /// Ends a session where it is, and files it.
    pub async fn supersede(shared: &'a Shared, recorded: Recorded) -> Result<(), HarnessError> {
        let mut session = Self::of(shared, recorded, None)?;
        if session.end().is_none() {
            let (kind, body) = (EventKind::Notice, to_raw_value(&End::Superseded)?);
            let (answers, delivery, disclosed) = Default::default();
            let halt = Some(End::Superseded);
            session.step(Incoming { kind, answers, delivery, body, disclosed, halt }).await?;
        }
        session.work().await?;
        session.archive().await
    }

    fn of(
        shared: &'a Shared,
        Recorded { principal, project, steps, deliveries, .. }: Recorded,
        instance: Option<Instance>,
    ) -> Result<Self, HarnessError> {
        let (first, last) = steps.first().zip(steps.last()).ok_or(HarnessError::EmptyJournal)?;
        let Entry { session: id, previous: component, at: started, .. } = first.entry.clone();
        let (info, head) =
            (SessionInfo { id, component, principal, project, started }, last.entry.hash()?);
        let mut session = Self { deliveries, ..Self::new(shared, info, instance, head) };
        steps.into_iter().try_for_each(|step| session.remember(step))?;
        Ok(session)
    }

    fn new(
        shared: &'a Shared,
        info: SessionInfo,
        instance: Option<Instance>,
        head: Digest,
    ) -> Self {
        let (steps, deliveries, open) = Default::default();
        Self { shared, info, instance, steps, head, deliveries, open, calls: 0, tokens: 0 }
    }

    pub fn end(&self) -> Option<End> {
        self.steps.last().and_then(|step| step.entry.end)
    }

    pub fn has_taken(&self, key: &str) -> bool {
        self.deliveries.contains(key)
    }

    /// Journals a message or a notice, unless it has been taken before.
    pub async fn take(&mut self, input: Input) -> Result<(), HarnessError> {
        if !self.deliveries.insert(input.key.clone()) {
            return Ok(());
        }
        let Input { key, kind, body, .. } = input;
        let delivery = Some(key);
        self.step(Incoming { kind, answers: None, delivery, body, disclosed: None, halt: None })
            .await
    }

    /// Runs open calls, and those that follow from them, until the session waits or ends.
    pub async fn work(&mut self) -> Result<(), HarnessError> {
        let deadline = Instant::now() + Duration::from_secs(self.shared.limits.working_seconds);
        let mut started = BTreeSet::new();
        let mut running = FuturesUnordered::new();
        while let (None, Some(&oldest)) = (self.end(), self.open.keys().next()) {
            for (id, call) in self.open.iter().filter(|(id, _)| started.insert(**id)) {
                running.push(answer(self.shared, *id, call.clone()));
            }
            let incoming = match timeout_at(deadline, running.next()).await {
                Ok(Some(incoming)) => incoming?,
                // A call is open and none is running, which happens only if the component has used
                // a call id twice.
                Ok(None) => Incoming::halting(oldest, End::Crashed)?,
                Err(_) => Incoming::halting(oldest, End::OutOfTime)?,
            };
            self.step(incoming).await?;
        }
        match self.end() {
            Some(end) => self.shared.host.ended(&self.info, end).await.map_err(HarnessError::Host),
            None => Ok(()),
        }
    }

    /// Closes a finished session. If it belongs to a project it is filed in the store, for the
    /// project's next attestation to pin. Any other session stays in the database alone.
    pub async fn archive(self) -> Result<(), HarnessError> {
        let mut change = self.change(State::Archived);
        let Self { shared, info, steps, head, instance, .. } = self;
        drop(instance);
        change.head = Some(head.to_string());
        if info.project.is_some() {
            change.archive =
                Some(filing::finish(&shared.store, &*shared.host, &steps).await?.to_string());
        }
        let write = Write { session: info.id.to_string(), step: None, change: Some(change) };
        Ok(shared.writer.write(write).await?)
    }

    fn change(&self, state: State) -> Change {
        let project = self.info.project.as_ref().map(ProjectId::to_string);
        Change { state, principal: self.info.principal.clone(), project, head: None, archive: None }
    }

    async fn step(&mut self, incoming: Incoming) -> Result<(), HarnessError> {
        let before = (self.state(), self.info.project.clone());
        let at = now();
        let (calls, end) = self.consult(&incoming, at).unwrap_or_else(|halt| (vec![], Some(halt)));
        let inputs = calls.iter().map(|(_, input)| input.as_ref()).collect();
        let payload = Payload { salt: Salt::new(rand::random()), event: &incoming.body, inputs };
        let payload = serde_json::to_string(&payload)?;
        let entry = Entry {
            session: self.info.id.clone(),
            position: self.steps.len() as u32,
            previous: self.head,
            at,
            event: incoming.kind,
            answers: incoming.answers,
            disclosed: incoming.disclosed,
            calls: calls.into_iter().map(|(call, _)| self.gate(call, at)).collect(),
            end,
            payload: Digest::of(payload.as_bytes()),
        };
        let position = entry.position as i32;
        let step = JournalRow { entry, payload: payload.clone() };
        let (entry, hash) = step.sealed()?;
        self.head = hash;
        self.remember(step)?;

        // An input always writes the session's own row, which refuses it if the journal is retired.
        let changed =
            incoming.delivery.is_some() || before != (self.state(), self.info.project.clone());
        let (delivery, hash) = (incoming.delivery, hash.to_string());
        let write = Write {
            session: self.info.id.to_string(),
            step: Some(Row { position, delivery, entry, hash, payload }),
            change: changed.then(|| self.change(self.state())),
        };
        Ok(self.shared.writer.write(write).await?)
    }

    /// Gives the component an event, within the session's limits.
    fn consult(&mut self, incoming: &Incoming, at: Timestamp) -> Result<Consulted, End> {
        let limits = &self.shared.limits;
        incoming.halt.map_or(Ok(()), Err)?;
        if self.tokens + tokens(incoming.disclosed.as_ref()) > limits.tokens {
            return Err(End::TooManyTokens);
        }
        let Incoming { kind, answers, ref body, .. } = *incoming;
        let event = Event { at, kind, answers, body: body.get() };
        let output = self.instance.as_mut().ok_or(End::Superseded)?.handle(event, limits.fuel)?;
        if self.calls + output.calls.len() > limits.calls as usize {
            return Err(End::TooManyCalls);
        }
        let with_json = |call: Call| match RawValue::from_string(call.input.clone()) {
            Ok(input) if input.get() == call.input => Ok((call, input)),
            _ => Err(End::Crashed),
        };
        let calls = output.calls.into_iter().map(with_json).collect::<Result<_, _>>()?;
        Ok((calls, output.finished.then_some(End::Finished)))
    }

    fn gate(&mut self, call: Call, at: Timestamp) -> GatedCall {
        let Shared { host, limits, .. } = self.shared;
        let (tool, circumstances) =
            (host.tool(&call.tool), host.circumstances(&self.info, &call.tool));
        let gate =
            gate::admit(&call.role, tool, &call.input, at, &mut self.info, circumstances, limits);
        GatedCall { id: call.id, role: call.role, tool: call.tool, gate }
    }

    /// Adds a step to the session's open calls, and to its counts of calls and tokens.
    fn remember(&mut self, step: JournalRow) -> serde_json::Result<()> {
        let entry = &step.entry;
        entry.answers.and_then(|id| self.open.remove(&id));
        for (call, input) in entry.calls.iter().zip(step.payload()?.inputs) {
            let invocation = Invocation {
                session: self.info.clone(),
                position: entry.position,
                id: call.id,
                tool: call.tool.clone(),
                input: input.to_owned(),
            };
            self.open.insert(call.id, (invocation, call.gate.clone()));
        }
        self.calls += entry.calls.len();
        self.tokens += tokens(entry.disclosed.as_ref());
        self.steps.push(step);
        Ok(())
    }

    pub fn state(&self) -> State {
        match self.end() {
            Some(_) => State::Ended,
            None if self.open.is_empty() => State::Waiting,
            None => State::Working,
        }
    }
}

/// The calls that the component made, each with its input as JSON, and whether it has finished.
type Consulted = (Vec<(Call, Box<RawValue>)>, Option<End>);

impl Incoming {
    fn answering(id: u32, outcome: Result<Reply, Failure>) -> serde_json::Result<Self> {
        let (kind, body, mut disclosed) = match outcome {
            Ok(reply) => (EventKind::Reply, reply.body, reply.disclosed),
            Err(failure) => (EventKind::Failure, to_raw_value(&failure)?, None),
        };
        // Sorting the keys here makes the entry quicker to write as canonical JSON.
        disclosed.iter_mut().for_each(serde_json::Value::sort_all_objects);
        Ok(Self { kind, answers: Some(id), delivery: None, body, disclosed, halt: None })
    }

    fn halting(id: u32, end: End) -> serde_json::Result<Self> {
        let failure = Failure::Broken { detail: end.to_string() };
        Ok(Self { halt: Some(end), ..Self::answering(id, Err(failure))? })
    }
}

async fn answer(
    shared: &Shared,
    id: u32,
    (invocation, ruling): (Invocation, Ruling),
) -> Result<Incoming, HarnessError> {
    let outcome = match ruling.decision {
        Decision::Deny => Err(Failure::Denied { reasons: ruling.reasons }),
        Decision::Permit | Decision::ConfirmationRequired => {
            let (session, tool) = (&invocation.session.id, invocation.tool.as_str());
            let span = tracing::info_span!("call", %session, tool);
            shared.host.call(invocation).instrument(span).await.map_err(HarnessError::Host)?
        }
    };
    Ok(Incoming::answering(id, outcome)?)
}

fn tokens(disclosed: Option<&serde_json::Value>) -> u64 {
    disclosed.and_then(|facts| facts["tokens"].as_u64()).unwrap_or_default()
}

/// The time to the millisecond, which is the precision that the component is given.
fn now() -> Timestamp {
    let millisecond = jiff::Timestamp::now().as_millisecond();
    Timestamp(jiff::Timestamp::from_millisecond(millisecond).unwrap_or_default())
}
