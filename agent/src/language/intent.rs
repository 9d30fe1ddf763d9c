//! What a message asks for.

use govexe_core::{Date, Kind, Language, ProjectId, Stage};
use govexe_tools::rules::{KindWords, Service};

use super::{
    questions::{self, Question},
    tokens::{self, ARROW, Match, Phrases, Token},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Intent {
    Help,
    Status,
    History,
    Accounts {
        as_of: Option<Date>,
    },
    Question(Question),
    Search,
    Pending,
    Propose(Wish),
    /// Asks for more than one step. Each needs its own evidence and signatures.
    Several(Vec<Kind>),
    Refuse,
    Cancel,
    /// Asks the agent to sign, which it cannot.
    SignForMe,
    NeedsPerson,
    Acknowledge,
    /// Says what not to do, or what has not happened.
    Negated,
    /// The kind is one that the message names without asking for it.
    Unclear {
        kind: Option<Kind>,
    },
}

/// A step, named by its kind, by its stages or by both.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Wish {
    pub kind: Option<Kind>,
    pub from: Option<Stage>,
    pub to: Option<Stage>,
}

#[derive(Debug, Clone)]
pub struct Utterance {
    pub intent: Intent,
    /// A project's id, or its serial alone.
    pub project: Option<String>,
    /// What follows "because".
    pub reason: Option<String>,
    pub language: Option<Language>,
    /// The words that are left for facts, or for a search.
    pub(super) rest: Vec<Token>,
}

const BECAUSE: Phrases = Phrases("porque, motivo, fundamento", "because, reason");
const NEGATION: Phrases = Phrases(
    "no, nunca, jamas, ni, tampoco, todavia, evita*, sin",
    "not, don't, dont, never, shouldn't, can't, cannot, won't, didn't, isn't, avoid, without",
);
const DOUBT: Phrases = Phrases(
    "si, cuando, quizas, capaz, manana, habria, deberia*, podria*, pensaba*",
    "if, when, maybe, should, could, would, might, tomorrow, whether, how, why, who, what",
);
const PROPOSE: Phrases = Phrases(
    "propone, proponer, propongo, carga, cargar, cargame, registra, registrar, pasa, pasar, pasala, \
     hace, hacer, prepara, preparar, avanza, avanzar, vamos a, dales",
    "propose, record, register, draft, advance, move",
);
const AS_OF: Phrases = Phrases("al", "as of, on");
const COMMANDS: [(Phrases, Intent); 11] = [
    (
        Phrases(
            "firmalo vos, firma vos, firmala vos, firma por mi, firmalo",
            "sign it, sign for me",
        ),
        Intent::SignForMe,
    ),
    (
        Phrases(
            "no firmo, rechaza, rechazar, rechazo, devolvelo, retira, retirar",
            "refuse, reject, withdraw",
        ),
        Intent::Refuse,
    ),
    (
        Phrases("una persona, un humano, reclamo", "a person, a human, complaint"),
        Intent::NeedsPerson,
    ),
    (
        Phrases("cancelar, cancela, olvidalo, dejalo", "cancel, never mind, forget it"),
        Intent::Cancel,
    ),
    (Phrases("ayuda, hola", "help, hello, hi"), Intent::Help),
    (Phrases("pendientes, para firmar, tengo que firmar", "pending, to sign"), Intent::Pending),
    (Phrases("historial, historia", "history"), Intent::History),
    (
        Phrases("cuentas, saldo, saldos, cuanto", "accounts, balance, how much"),
        Intent::Accounts { as_of: None },
    ),
    (
        Phrases("estado, como viene, como va, en que esta, en que anda, obras", "status, projects"),
        Intent::Status,
    ),
    (Phrases("busca, buscar, buscame", "search, find"), Intent::Search),
    (
        Phrases("dale, ok, si, bueno, listo, gracias, perfecto", "yes, okay, thanks, sure"),
        Intent::Acknowledge,
    ),
];
const STAGES: [(&str, Stage); 5] = [
    ("mandate mandato", Stage::Mandate),
    ("planning planificacion", Stage::Planning),
    ("procurement licitacion contratacion", Stage::Procurement),
    ("payment pago", Stage::Payment),
    ("closure cierre", Stage::Closure),
];
const FILLERS: &str = "che el la los las lo de del en un una por favor para me mi mis obra proyecto \
     expediente contrato cuit the of for a an my please project file contract is about";

impl Utterance {
    pub fn of(text: &str, service: &Service) -> Self {
        let mut rest = tokens::tokenize(text);
        let because = BECAUSE.find(&rest);
        let reason = because.map(|it| &text[rest[it.end() - 1].end..]);
        let is_question = text[..text.len() - reason.map_or(0, str::len)].contains(['?', '¿']);
        let reason = reason.map(|it| it.trim_start_matches([':', '=', ' ']).trim().to_owned());
        rest.truncate(because.map_or(rest.len(), |it| it.at));

        let mut utterance = Self {
            intent: Intent::Unclear { kind: None },
            project: None,
            reason: reason.filter(|reason| reason.contains(char::is_alphanumeric)),
            language: because.map(|it| it.language),
            rest,
        };
        let one_project = utterance.take_project();
        utterance.drop_denied_figure();
        let question =
            one_project.then(|| questions::recognize(&mut utterance, service, is_question));
        utterance.intent = match question.flatten() {
            Some(question) => Intent::Question(question),
            None => utterance.interpret(service, is_question || !one_project),
        };
        utterance
    }

    /// Only the word itself vouches for a value: "ok" and "yes" are said too lightly.
    pub fn confirms(&self) -> bool {
        matches!(&self.rest[..], [word] if word.is_among("confirmo confirm"))
    }

    /// Whether it holds a reason, a confirmation, a project or what may be a fact.
    pub fn adds_anything(&self) -> bool {
        let states = self.rest.iter().any(|token| token.has_digit() || token.is_quoted());
        states || self.reason.is_some() || self.project.is_some() || self.confirms()
    }

    /// The id, or else the words that may name a project.
    pub fn subject(&self) -> String {
        self.project.clone().unwrap_or_else(|| self.unread())
    }

    /// The words that nothing was made of.
    pub fn unread(&self) -> String {
        let words = self.rest.iter().filter(|token| !token.is_among(FILLERS));
        words.map(|token| token.raw.as_str()).collect::<Vec<_>>().join(" ")
    }

    fn interpret(&mut self, service: &Service, unsure: bool) -> Intent {
        let found =
            COMMANDS.iter().filter_map(|(phrases, it)| Some((phrases.find(&self.rest)?, it)));
        let command = found.min_by_key(|(at, it)| (**it == Intent::Acknowledge, at.rank()));
        let verb = self.kind(service, |kind| &kind.verbs);
        let propose = PROPOSE.find(&self.rest);
        let asks = verb.iter().map(|(at, _)| *at).chain(propose).min_by_key(|at| at.rank());

        let outranks = |at: &Match| asks.is_none_or(|asks| at.rank() <= asks.rank());
        match command {
            Some((at, intent)) if *intent != Intent::Acknowledge && outranks(&at) => {
                return self.command(at, intent, service);
            }
            _ if self.note(NEGATION.find(&self.rest)) => return Intent::Negated,
            _ => {}
        }
        let (from, to) = self.take_stages();
        let noun = self.kind(service, |kind| &kind.nouns);
        let named = verb.into_iter().chain(noun).min_by_key(|(at, _)| at.rank());
        let kind = named.map(|(_, kind)| kind);
        // "sí" and "si" fold to one word: at the start it may be a yes, and it is still no order.
        let unsure = unsure || DOUBT.find(&self.rest).is_some();
        if self.note(asks) && !unsure && (kind.is_some() || to.is_some()) {
            let kinds = self.steps_asked(service, kind.clone());
            if kinds.len() > 1 {
                Intent::Several(kinds)
            } else {
                Intent::Propose(Wish { kind, from, to })
            }
        } else if kind.is_none() && self.note(command.map(|(at, _)| at)) {
            Intent::Acknowledge
        } else {
            Intent::Unclear { kind }
        }
    }

    fn command(&mut self, at: Match, intent: &Intent, service: &Service) -> Intent {
        let negated = NEGATION.find(&self.rest[..at.at]).is_some();
        self.note(Some(at));
        self.rest.drain(..at.end());
        match intent {
            Intent::Refuse | Intent::Cancel if negated => Intent::Negated,
            Intent::Accounts { .. } => {
                let Some(on) = AS_OF.find(&self.rest) else { return intent.clone() };
                let written: Vec<_> =
                    self.rest.drain(on.at..).skip(on.length).map(|it| it.raw).collect();
                match service.notation.date(&written.join(" ")) {
                    Ok(date) => Intent::Accounts { as_of: Some(date) },
                    Err(_) => Intent::Unclear { kind: None },
                }
            }
            _ => intent.clone(),
        }
    }

    /// Whether a phrase was found. Its language is taken for the message's.
    fn note(&mut self, found: Option<Match>) -> bool {
        self.language = found.map(|it| it.language).or(self.language);
        found.is_some()
    }

    fn kind(
        &self,
        service: &Service,
        words: impl Fn(&KindWords) -> &govexe_config::Words,
    ) -> Option<(Match, Kind)> {
        let each = service.kinds.iter();
        let found =
            each.filter_map(|(kind, it)| Some((tokens::find(&self.rest, words(it).iter())?, kind)));
        found.min_by_key(|(at, _)| at.rank()).map(|(at, kind)| (at, kind.clone()))
    }

    /// The first step, and any other that has a verb of its own.
    fn steps_asked(&self, service: &Service, first: Option<Kind>) -> Vec<Kind> {
        let mut kinds = Vec::from_iter(first);
        let mut rest = self.clone();
        while let Some((at, kind)) = rest.kind(service, |kind| &kind.verbs) {
            rest.rest.drain(..at.end());
            if !kinds.contains(&kind) {
                kinds.push(kind);
            }
        }
        kinds
    }

    /// In "era 100 y no 1000", the denial is of the figure and not of the request.
    fn drop_denied_figure(&mut self) {
        let denies =
            |it: &[Token]| it[0].is_among("y and") && it[1].is_among("no not") && it[2].has_digit();
        if let Some(at) = self.rest.windows(3).position(denies) {
            self.rest.drain(at..at + 3);
        }
    }

    /// Takes a project's id or, after an article, its serial. False if it names several.
    fn take_project(&mut self) -> bool {
        let mut named = Vec::new();
        let mut after_article = false;
        self.rest.retain(|token| {
            let id = token.plain.to_uppercase();
            let is_serial =
                after_article && id.len() >= 4 && id.bytes().all(|it| it.is_ascii_digit());
            after_article = token.is_among("la obra project status estado historial history");
            let is_project = is_serial || id.parse::<ProjectId>().is_ok();
            named.extend(is_project.then_some(id));
            !is_project
        });
        named.dedup();
        self.project = named.first().cloned();
        named.len() <= 1
    }

    /// Takes `procurement → payment`, `from mandate to planning` or `a licitación`.
    fn take_stages(&mut self) -> (Option<Stage>, Option<Stage>) {
        let stage =
            |token: &Token| STAGES.iter().find(|(words, _)| token.is_among(words)).map(|it| it.1);
        let leads = |token: &Token| token.plain == ARROW || token.is_among("to a");
        // In English "a payment" is a step, and no stage.
        let is_article =
            |pair: &[Token]| pair[0].plain == "a" && pair[1].is_among("payment mandate closure");
        let is_target =
            |pair: &[Token]| leads(&pair[0]) && stage(&pair[1]).is_some() && !is_article(pair);
        let Some(at) = self.rest.windows(2).position(is_target) else { return (None, None) };
        let to = stage(&self.rest[at + 1]);
        let from = at.checked_sub(1).and_then(|before| stage(&self.rest[before]));
        self.rest.drain(at - usize::from(from.is_some())..at + 2);
        (from, to)
    }
}
