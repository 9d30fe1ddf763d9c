//! The lists of phrases by which messages are understood, in each language that the service speaks.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use govexe_core::{Language, text::fold};
use govexe_tools::rules::WordLists;

const BUILT_IN: [(Language, &str); 2] = [
    (Language::ES, include_str!("../../locales/es.toml")),
    (Language::EN, include_str!("../../locales/en.toml")),
];

/// The name of a list. `locales/en.toml` says what each is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub enum Term {
    Because, Cause, Negation, Avoidance, Condition, Reservation, SecondThoughts, Asking,
    AskingFirst, Polite, How, Propose, HandingOver, Change, Replace, NeverHappened,
    Qualification, Courtesy, Idioms, LeadIns, Greetings, Links, Copulas, Fillers, Articles, And, Not,
    Month, BeforeSerial, BeforePaddedSerial, BeforeWhether, Option, Confirm, Draft,
    JoinedPronouns, VerbEndings, HearsayEndings, YesOrIf, Yes, Go, Cancel, Signed, Hello,
    ListProjects, Refuse, Sign, Person, Succession, Guided, Direct, Style, Help, Pending,
    History, Accounts, Flags, Status, Proof, Search, MisspeltStatus, MisspeltHistory,
    MisspeltPending, MisspeltAccounts, MisspeltSearch, Administer, Administered, AccountsAsOf,
    Openers, Validity, Evidence, Overrides, Readings, Splitting, SingleBids, Signers,
    Amendments, LeavingOut, Opposite,
    Percent, QuestionWords, Certificate, Step, NumberSign, Room, Many, NotYet, WithThis,
    StageMandate, StagePlanning, StageProcurement, StagePayment, StageClosure, Towards, From,
    NoStage, BeforeValue, AfterAmount, Joining, Qualifying, Document, Thousand, Million,
    Billion, Half, One, Minus, WithCents, Cents, BeforeCurrency, SpeltNumbers,
    Unknown, Unnumbered, Days, Months, OtherUnits, MonthNames,
    Column, Ignore, Every, Batch, Alarm,
}

type Phrases = Rc<Vec<(Language, String)>>;

thread_local! {
    /// An instance of the agent serves one session, and so one jurisdiction.
    static LISTS: RefCell<BTreeMap<Term, Phrases>> = const { RefCell::new(BTreeMap::new()) };
}

/// Loads the built-in lists and those of the languages that the jurisdiction adds, unless that is
/// already done.
pub fn load(added: &BTreeMap<Language, WordLists>) {
    LISTS.with_borrow_mut(|all| {
        if !all.is_empty() {
            return;
        }
        let built_in = BUILT_IN.map(|(tag, file)| (tag, toml::from_str(file).unwrap_or_default()));
        for (language, lists) in built_in.into_iter().chain(added.clone()) {
            for (name, phrases) in lists {
                let Ok(term) = name.parse() else { continue };
                // Only an accent tells these endings from others, so they are not folded.
                let plain = |it: String| if term == Term::HearsayEndings { it } else { fold(&it) };
                let list = Rc::make_mut(all.entry(term).or_default());
                list.extend(phrases.into_iter().map(|it| (language, plain(it))));
            }
        }
    });
}

impl Term {
    /// Its phrases in every language, in lower case and without accents.
    pub fn phrases(self) -> Phrases {
        LISTS.with_borrow(|all| all.get(&self).cloned().unwrap_or_default())
    }

    pub fn has(self, word: &str) -> bool {
        self.phrases().iter().any(|(_, phrase)| phrase == word)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use strum::VariantArray;

    use super::*;

    #[test]
    fn each_built_in_language_has_every_list_and_no_other() {
        for (_, file) in BUILT_IN {
            let lists: WordLists = toml::from_str(file).unwrap();
            let terms: BTreeSet<Term> =
                lists.keys().map(|name| name.parse().expect(name)).collect();
            assert_eq!(Vec::from_iter(terms), Term::VARIANTS);
        }
    }
}
