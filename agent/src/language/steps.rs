//! Whether a message orders a step, suggests one or wonders about one.
//!
//! An order is a verb that opens its clause and has the step, or the project, for its object.
//! Anything less is confirmed first, unless the step's own papers come with it.

use govexe_config::Words;
use govexe_core::{
    Action, Kind, Stage,
    accounts::{AMENDED, Mark},
};
use govexe_tools::rules::{KindWords, Service};

use super::{
    Intent, Utterance, Wish, questions,
    terms::Term,
    tokens::{self, ARROW, Likeness, Match, PROJECT, Pause, Token},
};

const STAGES: [(Term, Stage); 5] = [
    (Term::StageMandate, Stage::Mandate),
    (Term::StagePlanning, Stage::Planning),
    (Term::StageProcurement, Stage::Procurement),
    (Term::StagePayment, Stage::Payment),
    (Term::StageClosure, Stage::Closure),
];
/// How far from its value the name of a fact, or its unit, may stand.
const FACT_WORDS: usize = 4;
const MOST_STEPS: usize = 6;

/// Where a message names a kind of step.
type Mention = (Match, Kind);

struct Order {
    verb: Match,
    /// Absent where only stages are named.
    kind: Option<Kind>,
    /// Up to the end of its object.
    end: usize,
    is_plain: bool,
}

/// The verb of the first order, if a message has one.
pub fn verb_of_order(mut utterance: Utterance, service: &Service) -> Option<Match> {
    take_stages(&mut utterance.rest);
    let verb = order(&mut utterance, service, 0)?.verb;
    // Its position no longer holds if stages were taken out before it.
    utterance.rest[..verb.at].iter().all(|it| it.plain != ARROW).then_some(verb)
}

/// The earliest verb that asks for a step. The "advance" of "advance payment" is none.
fn first_verb(words: &[Token], service: &Service) -> Option<Match> {
    let own = named(words, service, |it| &it.verbs, Likeness::Same).map(|(at, _)| at);
    let verb = own.into_iter().chain(Term::Propose.find(words)).min_by_key(|at| at.rank())?;
    let noun = named(&words[verb.at..], service, |it| &it.nouns, Likeness::Same);
    noun.is_none_or(|(noun, _)| noun.at > 0 || noun.length <= verb.length).then_some(verb)
}

pub fn read(utterance: &mut Utterance, service: &Service) -> Option<Intent> {
    let (from, to) = take_stages(&mut utterance.rest);
    let hinted = hints(utterance, service);
    let mut order = order(utterance, service, 0);
    // In "the transfer bounced, annul that payment" and "there is a lien, do not pay", the news says
    // which step it takes.
    let overrides = |(_, kind): &Mention| {
        let is_urgent = |it: &KindWords| it.cancels || it.marks == Some(Mark::Stop);
        let is_loose = |it: &Order| {
            !it.is_plain
                || it.kind.as_ref().is_some_and(|it| {
                    service.kinds.get(it).is_some_and(|it| it.action == Action::Annul)
                })
        };
        service.kinds.get(kind).is_some_and(is_urgent) && order.as_ref().is_none_or(is_loose)
    };
    let urgent = hinted.clone().filter(overrides);
    order = order.filter(|_| urgent.is_none());
    let (at, kind) = match &order {
        Some(order) => (order.verb, order.kind.clone()),
        None => match urgent.clone().or_else(|| suggested(utterance, service, hinted)) {
            Some((at, kind)) => (at, Some(kind)),
            None => (stage_mark(utterance)?, None),
        },
    };
    utterance.note(Some(at).filter(|_| order.is_some() || kind.is_some()));
    utterance.orders = order.is_some() && utterance.opens_a_clause(at);
    let end = order.as_ref().map_or(at.end(), |order| order.end);
    utterance.rest[at.at..end].iter_mut().for_each(|word| word.names_a_step = true);

    let wonders = utterance.is_question && !utterance.has(Term::Polite);
    let denied = [Term::Negation, Term::Avoidance]
        .iter()
        .any(|it| it.find(utterance.before(at.at)).is_some())
        || order.is_none() && Term::Negation.find(utterance.after(at)).is_some_and(|it| it.at < 2);
    if denied && !wonders {
        return Some(Intent::Negated);
    }
    let only_asks = order.is_none() && !service.may_propose();
    if wonders || only_asks || utterance.has(Term::Condition) || utterance.names_several {
        // "When was it awarded?" and "tell me if it was" suppose nothing.
        let asks =
            |it: Match| it.at == 0 || utterance.rest[it.at - 1].is_among(Term::BeforeWhether);
        let condition = Term::Condition.find(&utterance.rest);
        let supposes = condition.is_some_and(|it| order.is_some() || !(wonders && asks(it)));
        let happened = !(supposes
            || utterance.has(Term::NotYet)
            || utterance.has(Term::How)
            || utterance.names_several);
        return Some(kind.map_or(Intent::Unclear, |kind| Intent::About { kind, happened }));
    }
    let also = other_kinds(utterance, service, at, kind.as_ref());
    let then = match urgent {
        Some(_) => Vec::new(),
        None => later_steps(utterance, service, end, kind.as_ref()),
    };
    let is_firm = then.is_empty()
        && !(utterance.names_loosely || utterance.hesitates || utterance.has(Term::Reservation));
    utterance.is_news = is_firm && utterance.has_files && !avoids_a_step(utterance, service);
    let is_plain = order.is_some_and(|order| order.is_plain)
        && is_firm
        && !goes_on(utterance, at, service)
        && !(utterance.is_question || utterance.has(Term::Qualification));
    let wish = Wish { kind, from, to, then, also };
    Some(if is_plain { Intent::Propose(wish) } else { Intent::Likely(wish) })
}

pub fn names_a_step(utterance: &Utterance, service: &Service) -> bool {
    let mut utterance = utterance.clone();
    let hinted = hints(&mut utterance, service);
    suggested(&mut utterance, service, hinted).is_some()
}

/// Whether a verb that asks for a step is denied, as in "the invoice, without paying it yet".
fn avoids_a_step(utterance: &Utterance, service: &Service) -> bool {
    let avoided = Term::Avoidance.find(&utterance.rest).map(|it| utterance.after(it));
    avoided.is_some_and(|words| first_verb(words, service).is_some())
}

/// The other kinds of step that a message names. A certificate right after the words at `first` is
/// left out, since "pay certificate 3" only says what is to be paid.
fn other_kinds(
    utterance: &Utterance,
    service: &Service,
    first: Match,
    own: Option<&Kind>,
) -> Vec<Kind> {
    let is_named = |(kind, it): &(&Kind, &KindWords)| {
        let hints = service.hints.iter().filter(|hint| hint.kind.as_ref() == Some(kind));
        let words =
            it.nouns.iter().chain(it.verbs.iter()).chain(hints.flat_map(|it| it.words.iter()));
        tokens::find(&utterance.rest, words, Likeness::Same).is_some_and(|at| {
            it.marks != Some(Mark::Certificate)
                || !(first.end()..first.end() + FACT_WORDS).contains(&at.at)
        })
    };
    let named = service.kinds.iter().filter(is_named).map(|(kind, _)| kind);
    named.filter(|kind| Some(*kind) != own).cloned().collect()
}

/// "Do we have room for an amendment of 18%?"
pub fn headroom(utterance: &mut Utterance, service: &Service) -> Option<Intent> {
    if !utterance.is_question || utterance.has(Term::Many) {
        return None;
    }
    let amendments = service
        .kinds
        .values()
        .filter(|it| it.marks.is_none() && it.moves.iter().any(|name| name.as_str() == AMENDED));
    let nouns = amendments.flat_map(|it| it.nouns.iter());
    let noun = tokens::find(&utterance.rest, nouns, Likeness::Near)?;
    utterance.note(Term::Room.find(&utterance.rest)).then_some(())?;
    utterance.rest[noun.at].names_a_step = true;
    Some(Intent::Headroom { percent: questions::take_percent(&mut utterance.rest) })
}

/// The first order from some word on.
fn order(utterance: &mut Utterance, service: &Service, start: usize) -> Option<Order> {
    let verb = first_verb(&utterance.rest[start..], service)?.moved(start);
    utterance.take_serial_after(verb);
    let own = named(&utterance.rest[verb.at..], service, |it| &it.verbs, Likeness::Same);
    let own = own.filter(|(at, _)| at.at == 0 && at.length == verb.length).map(|(_, kind)| kind);

    let after = utterance.after(verb);
    let is_link = |it: &&Token| it.is_among(Term::Links) || it.has_digit() || it.plain == PROJECT;
    let links = after.iter().take_while(is_link).count();
    let noun = named(after, service, |it| &it.nouns, Likeness::Same);
    let objects = noun.into_iter().chain(named(after, service, |it| &it.verbs, Likeness::Same));
    let object = objects.filter(|(at, _)| at.at <= links).min_by_key(|it| it.0.rank());
    let end = verb.end() + object.as_ref().map_or(0, |(at, _)| at.end());
    let acts_on_project = links == after.len() || after[..links].iter().any(Token::is_mark);
    // "Award of 0142" begins with a noun, and "lift the embargo of 0142" does not.
    let is_noun = own.is_some()
        && after.first().is_some_and(|it| it.is_among(Term::Copulas))
        && (verb.length == 1 || links == 0);

    let (kind, is_plain) = match (own, object) {
        (Some(kind), object) => match (service.kinds.get(&kind)?.action, object) {
            (Action::Create, Some((_, other))) if other != kind => (Some(other), false),
            (Action::Create | Action::Advance, _) => (Some(kind), true),
            (Action::Annul, Some((_, other))) if is_in_the_accounts(&other, service) => {
                (Some(correction(service).unwrap_or(kind)), false)
            }
            // "Suspend the payment" must not suspend the project.
            _ => (Some(kind), acts_on_project),
        },
        (None, Some((_, kind))) => (Some(kind), true),
        (None, None) => after.get(links).filter(|it| it.is_mark()).map(|_| (None, true))?,
    };
    Some(Order {
        verb,
        kind,
        end,
        is_plain: is_plain && !is_noun && utterance.opens_a_clause(verb),
    })
}

/// Whether a kind of step posts to the accounts. To "annul" such a step is to correct it, since an
/// annulment would end the whole project.
fn is_in_the_accounts(kind: &Kind, service: &Service) -> bool {
    service.kinds.get(kind).is_some_and(|it| match it.marks {
        None => !it.moves.is_empty(),
        Some(mark) => !matches!(mark, Mark::Award | Mark::Void),
    })
}

fn correction(service: &Service) -> Option<Kind> {
    let mut kinds = service.kinds.iter();
    kinds
        .find(|(_, it)| it.marks == Some(Mark::Correction) && !it.cancels)
        .map(|(kind, _)| kind.clone())
}

/// Whether an order is followed by more than facts and papers, as in "award 0142 is impossible"
/// or "close 0142, I wish". Between the verb and the project, words only describe the step.
fn goes_on(utterance: &Utterance, verb: Match, service: &Service) -> bool {
    let own = utterance.after(verb);
    let start = verb.end() + own.iter().position(|it| it.plain == PROJECT).unwrap_or(own.len());
    let months = || service.notation.months.iter().flatten();
    let is_idle = |it: &Token| {
        it.is_mark()
            || [Term::Links, Term::LeadIns, Term::Month].into_iter().any(|words| it.is_among(words))
            || months().any(|month| *month == it.plain)
    };
    // A figure that is no fact's is asked about, so the words around one need no more care.
    let says_more = |clause: &[Token]| {
        clause.iter().enumerate().any(|(at, word)| {
            let mut near =
                clause.iter().skip(at.saturating_sub(FACT_WORDS)).take(2 * FACT_WORDS + 1);
            !is_idle(word) && !near.any(|it| it.has_digit() || it.is_quoted())
        })
    };
    let hands_over = |clause: &[Token]| {
        let clause = &clause[clause.iter().take_while(|it| it.is_mark()).count()..];
        let points =
            clause.len() <= FACT_WORDS && Term::WithThis.find(clause).is_some_and(|it| it.at == 0);
        points || Term::HandingOver.find(clause).is_some_and(|it| it.at == 0)
    };
    // A name has no figure to show that it is a fact, as in "agency Roads".
    let states_a_name = |clause: &[Token]| {
        let mut words = service.heading_words.iter().flat_map(Words::iter);
        words.any(|(_, it)| tokens::starts_with(clause, it).is_some_and(|at| at < clause.len()))
    };
    let mut clauses = tokens::clauses(&utterance.rest[start..]);
    clauses.any(|it| says_more(it) && !hands_over(it) && !states_a_name(it))
}

/// The steps that are ordered after the first. Their words are dropped, with any facts in them.
fn later_steps(
    utterance: &mut Utterance,
    service: &Service,
    mut start: usize,
    first: Option<&Kind>,
) -> Vec<Kind> {
    let (mut kinds, mut cut) = (Vec::new(), None);
    for _ in 0..MOST_STEPS {
        let Some(Order { verb, kind, end, .. }) = order(utterance, service, start) else { break };
        start = end;
        if let Some(kind) = kind.filter(|it| Some(it) != first && !kinds.contains(it)) {
            kinds.push(kind);
            cut = cut.or(Some(verb.at));
        }
    }
    utterance.rest.truncate(cut.unwrap_or(usize::MAX));
    kinds
}

/// A step that is named with no order: by a verb, a hint, a noun, or a word much like one.
fn suggested(
    utterance: &mut Utterance,
    service: &Service,
    hinted: Option<Mention>,
) -> Option<Mention> {
    let words = &utterance.rest;
    let verb = named(words, service, |it| &it.verbs, Likeness::Same);
    if verb.is_some() || hinted.is_some() || !(utterance.advice.is_empty() || utterance.has_files) {
        return verb.or(hinted);
    }
    let noun = named(words, service, |it| &it.nouns, Likeness::Same);
    let near = named(words, service, |it| &it.verbs, Likeness::Near);
    let near = near.filter(|(near, _)| !words[near.at].is_among(Term::Fillers));
    let near = near.filter(|(near, _)| noun.as_ref().is_none_or(|(noun, _)| near.at < noun.at));
    let figures = words.iter().filter(|word| word.has_digit()).count();
    let others =
        words.iter().filter(|it| !(it.has_digit() || it.is_mark() || it.is_among(Term::Fillers)));
    utterance.is_brief = (figures > 0 || Term::HandingOver.find(words).is_some())
        && others.count() <= 3 + 2 * figures;
    utterance.only_names_a_step = true;
    near.or(noun).or_else(|| named(words, service, |it| &it.nouns, Likeness::Near))
}

/// Notes the advice of each hint that a message has, and gives the earliest step that one suggests.
fn hints(utterance: &mut Utterance, service: &Service) -> Option<Mention> {
    let found = service.hints.iter().filter_map(|hint| {
        Some((tokens::find(&utterance.rest, hint.words.iter(), Likeness::Same)?, hint))
    });
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|(at, _)| at.rank());
    utterance.note(found.first().map(|(at, _)| *at));
    utterance.advice = found.iter().filter_map(|(_, hint)| hint.advice.clone()).collect();
    found.into_iter().find_map(|(at, hint)| Some((at, hint.kind.clone()?)))
}

fn named(
    words: &[Token],
    service: &Service,
    list: fn(&KindWords) -> &Words,
    likeness: Likeness,
) -> Option<Mention> {
    let each = service.kinds.iter();
    let found =
        each.filter_map(|(kind, it)| Some((tokens::find(words, list(it).iter(), likeness)?, kind)));
    found.min_by_key(|(at, _)| at.rank()).map(|(at, kind)| (at, kind.clone()))
}

fn stage_mark(utterance: &Utterance) -> Option<Match> {
    let at = utterance.rest.iter().position(|it| it.is_mark() && it.plain == ARROW)?;
    Some(Match { at, length: 1, language: govexe_core::Language::EN })
}

/// Puts a mark in the place of `procurement → payment`, `from mandate to planning` or `a licitación`.
fn take_stages(words: &mut Vec<Token>) -> (Option<Stage>, Option<Stage>) {
    let stage = |it: &Token| STAGES.iter().find(|(names, _)| it.is_among(*names)).map(|it| it.1);
    let leads = |token: &Token| token.plain == ARROW || token.is_among(Term::Towards);
    // In English "a payment" is a step, and no stage.
    let is_article = |pair: &[Token]| Term::NoStage.find(pair).is_some();
    let is_target = |pair: &[Token]| {
        leads(&pair[0])
            && pair[0].followed_by == Pause::None
            && stage(&pair[1]).is_some()
            && !is_article(pair)
    };
    let Some(at) = words.windows(2).position(is_target) else { return (None, None) };
    let (to, from) = (stage(&words[at + 1]), at.checked_sub(1).and_then(|it| stage(&words[it])));
    let start = at - usize::from(from.is_some());
    let start = start - usize::from(start > 0 && words[start - 1].is_among(Term::From));
    words[at + 1].mark(ARROW);
    words.drain(start..=at);
    (from, to)
}
