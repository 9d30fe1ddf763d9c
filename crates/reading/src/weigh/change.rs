//! By how much an act moves a contract's value, and which way.

use govexe_core::{Amount, Text, borne::BorneBy};

use super::{Candidate, Known, Standing, Weighed, distinct, is_near, minus, slack, unsure};
use crate::{Figure, Quantity::Change, Role, Survey};

const CHANGES: [Role; 3] = [Role::Increase, Role::Reduction, Role::Change];
const VALUES: [Role; 5] = [Role::NewTotal, Role::Price, Role::Former, Role::Balance, Role::Award];
/// These are never the change, nor a value that it leads to.
const APART: [Role; 7] = [
    Role::Bond,
    Role::Advance,
    Role::Refused,
    Role::Fine,
    Role::Interest,
    Role::Retention,
    Role::Budget,
];

struct Act<'a> {
    survey: &'a Survey,
    account: Option<Standing>,
    reprices: bool,
    /// The amounts that are called a change or, failing any, that are vaguely called a sum.
    changes: Vec<&'a Figure>,
    totals: Vec<&'a Figure>,
    slack: Amount,
}

pub fn weigh(survey: &Survey, known: &Known) -> Weighed {
    let account = known.account.filter(|it| {
        survey.figures.iter().any(|figure| figure.money.currency == it.value.currency)
    });
    let is_old = |it: &Figure| {
        account.is_some_and(|Standing { value, contracted, certified }| {
            let is_remaining = it.also.contains(&Role::Balance)
                && it.money.amount == value.amount - certified.amount;
            is_remaining || [value, contracted].contains(&it.money)
        })
    };
    let is_change = |it: &Figure| {
        // "The redetermination of the work awarded to Acme, for $100" is of the change.
        let is_of_one = it.role == Role::Award && CHANGES.iter().any(|role| it.also.contains(role));
        it.is(&CHANGES) || it.role == Role::Deduction || is_of_one
    };
    let mut changes = survey.decisive(|it| is_change(it) && !is_old(it));
    let totals = survey.decisive(|it| {
        it.role == Role::NewTotal && account.is_none_or(|account| account.value != it.money)
    });
    if changes.iter().all(|it| !it.operative) {
        let vague = survey.decisive(|it| it.role == Role::Total && !is_old(it));
        let says_more = |it: &&Figure| {
            changes.is_empty()
                || it.operative && changes.iter().all(|change| change.size() != it.size())
        };
        if vague.iter().any(says_more) {
            changes = vague;
        }
    }
    let act =
        Act { survey, account, reprices: known.reprices, changes, totals, slack: slack(survey, 2) };
    let found = act.by_account().or_else(|| act.without_the_account());
    match found {
        Some((candidate, witness)) => Weighed::of(candidate, witness),
        None => Weighed::default().asking(act.why(), act.candidates(is_old)),
    }
}

impl Act<'_> {
    /// The old value and the change make a total that the act states too.
    fn by_account(&self) -> Option<(Candidate, BorneBy)> {
        let value = self.account?.value;
        let is_total = |it: &Figure| it.money.currency == value.currency && it.money != value;
        let is_origin =
            |it: &Figure| self.account.is_some_and(|account| it.money == account.contracted);
        let totals = match self.totals.as_slice() {
            [] => self.survey.those(|it| {
                !it.is(&APART) && !it.is(&CHANGES) && it.role != Role::Former && !is_origin(it)
            }),
            totals => totals.to_vec(),
        };
        let found = distinct(totals).into_iter().filter(|it| is_total(it)).filter_map(|total| {
            let change = total.money.amount - value.amount;
            let fits =
                |it: &&Figure| !it.is(&APART) && it.money != total.money && self.is_of(it, change);
            let operative = self.survey.figures.iter().filter(fits).max_by_key(|it| it.operative);
            match operative {
                // Among its reasons an act may recall an earlier change, which adds up as well.
                Some(stated)
                    if stated.operative
                        || total.operative
                        || self.changes.iter().all(|it| !it.operative) =>
                {
                    Some(stated.worked(Change, &[signed(stated, change)]))
                }
                _ => self.net().filter(|net| is_near(net.money.amount, change, self.slack)),
            }
        });
        only(found.collect()).map(|it| (it, BorneBy::Account))
    }

    /// An act that names the changes recorded so far may count them in its own.
    fn without_the_account(&self) -> Option<(Candidate, BorneBy)> {
        let so_far = self.account.map(|it| (it.value.amount - it.contracted.amount).abs());
        let recalls =
            self.changes.len() > 1 && self.changes.iter().any(|it| Some(it.size()) == so_far);
        self.by_arithmetic().or_else(|| self.by_wording()).filter(|_| !recalls)
    }

    /// Two values that the act states differ by the change, or its parts add up to it.
    fn by_arithmetic(&self) -> Option<(Candidate, BorneBy)> {
        let values = distinct(
            self.survey.those(|it| it.is(&VALUES) || it.is(&CHANGES) || it.role == Role::Total),
        );
        let mut found = Vec::new();
        for change in self.changes.iter().chain(&self.survey.decisive(|it| it.role == Role::Total))
        {
            // Of three amounts that add up, the largest is a value, whatever it is called.
            let pairs = values.iter().flat_map(|old| values.iter().map(move |new| (*old, *new)));
            let mut pairs = pairs.filter(|(old, new)| {
                let is_pair = (old.is(&VALUES) || old.also.contains(&Role::Balance))
                    && old.role != Role::NewTotal
                    && new.role != Role::Former
                    || new.role == Role::NewTotal && !old.is(&CHANGES);
                is_pair && ![old.money, new.money].contains(&change.money)
            });
            let moves = |(old, new): (&Figure, &Figure)| {
                let by = new.money.amount - old.money.amount;
                let is_told = new.role == Role::NewTotal
                    || old.role == Role::Former
                    || self
                        .direction(change)
                        .is_some_and(|it| (it < Amount::ZERO) == (by < Amount::ZERO));
                (is_told && self.is_of(change, by)).then(|| signed(change, by))
            };
            found.extend(pairs.find_map(moves).map(|amount| change.worked(Change, &[amount])));
        }
        let net = self.net().and_then(|net| {
            let is_net = |it: &&Figure| {
                it.is(&[Role::Change, Role::Total, Role::Net, Role::Balance])
                    && self.is_of(it, net.money.amount)
            };
            let stated = self.survey.figures.iter().find(is_net)?;
            Some(stated.worked(Change, &[signed(stated, net.money.amount)]))
        });
        let found =
            self.former_to_new().or_else(|| only(found)).or(net).or_else(|| self.sum_of_parts())?;
        let agrees = self
            .totals
            .iter()
            .all(|total| self.survey.states(total.money.amount - found.money.amount, self.slack));
        agrees.then_some((found, BorneBy::Arithmetic))
    }

    fn former_to_new(&self) -> Option<Candidate> {
        let ([old], [new]) =
            (&self.survey.decisive(|it| it.role == Role::Former)[..], &self.totals[..])
        else {
            return None;
        };
        let by = new.money.amount - old.money.amount;
        let is_current = self.account.is_none_or(|it| it.value == old.money);
        let stated = self
            .survey
            .figures
            .iter()
            .find(|it| is_current && !it.is(&APART) && self.is_of(it, by))?;
        Some(stated.worked(Change, &[signed(stated, by)]))
    }

    /// The work that remained, where a new total is that work's and not the contract's.
    fn remainder_before(&self, total: &Figure) -> Option<&Figure> {
        let pair = self.survey.figures.windows(2).find(|pair| pair[1].money == total.money)?;
        let is_balance = pair[0].role == Role::Balance
            || pair[0].role == Role::Former && pair[0].also.contains(&Role::Balance);
        (is_balance && pair[0].also.contains(&Role::NewTotal)
            || pair[0].role == Role::Former && is_balance)
            .then_some(&pair[0])
    }

    /// One change that the others add up to, each with its own sign.
    fn sum_of_parts(&self) -> Option<Candidate> {
        let term = |it: &Figure| {
            if it.role == Role::Reduction { minus(it.size()) } else { it.money.amount }
        };
        let all: Amount = self.changes.iter().map(|it| term(it)).sum();
        let sums = self
            .changes
            .iter()
            .filter(|it| self.changes.len() > 2 && self.is_of(it, all - term(it)));
        // Of an increase, a reduction and their balance, the increase is also a sum of the others.
        let sums: Vec<_> =
            sums.map(|it| it.worked(Change, &[signed(it, all - term(it))])).collect();
        let last = sums.iter().rfind(|it| it.figure.role == Role::Change).cloned();
        last.or_else(|| only(sums))
    }

    fn by_wording(&self) -> Option<(Candidate, BorneBy)> {
        let is_explained = |it: &Figure| {
            !it.operative
                || it.role.is_specific()
                || self.changes.iter().chain(&self.totals).any(|known| known.size() == it.size())
        };
        let unexplained = distinct(self.survey.those(|it| !is_explained(it)));
        let former = self.survey.decisive(|it| it.role == Role::Former);
        let decided: Vec<_> = self
            .changes
            .iter()
            .filter(|it| it.operative || self.totals.iter().all(|it| !it.operative))
            .collect();
        let candidate = match (decided.as_slice(), self.totals.as_slice()) {
            ([change], []) => change.worked(Change, &[self.direction(change)?]),
            ([_, _], []) => self.net()?,
            ([], [total])
                if !total.also.contains(&Role::Balance)
                    && self.remainder_before(total).is_none() =>
            {
                let account =
                    self.account.filter(|it| it.value.currency == total.money.currency)?;
                let is_known =
                    |it: &&Figure| [account.value, account.contracted].contains(&it.money);
                let candidate =
                    total.worked(Change, &[total.money.amount, minus(account.value.amount)]);
                let falls = candidate.money.amount < Amount::ZERO;
                let is_expected = falls == self.survey.mentions.contains(&Role::Reduction)
                    || !falls && self.survey.mentions.contains(&Role::Increase);
                // A total that starts from the first price may leave the changes since then out.
                let skips_changes =
                    former.iter().all(|it| it.money != account.value) && !former.is_empty();
                (former.iter().all(is_known)
                    && !skips_changes
                    && is_expected
                    && self.changes.is_empty())
                .then_some(candidate)?
            }
            _ => return None,
        };
        let parts: Amount = unexplained.iter().map(|it| it.size()).sum();
        let is_alone = unexplained.is_empty() || parts == candidate.money.amount.abs();
        let is_stated_before =
            former.iter().any(|it| self.account.is_some_and(|account| account.value == it.money));
        let witness = if is_stated_before && candidate.figure.role == Role::NewTotal {
            BorneBy::Account
        } else {
            BorneBy::Wording
        };
        (is_alone && self.is_plausible(&candidate) && !self.survey.is_partial)
            .then_some((candidate, witness))
    }

    /// A change as large as the contract is more likely a total under words that are not known.
    fn is_plausible(&self, candidate: &Candidate) -> bool {
        let Some(Standing { value, certified, .. }) = self.account else { return true };
        let (amount, figure) = (candidate.money.amount, &candidate.figure);
        let most = match figure.role {
            _ if !self.reprices || amount < Amount::ZERO => value.amount.basis_points(5_000),
            Role::Increase | Role::NewTotal => value.amount,
            _ if figure.also.contains(&Role::Balance) => {
                (value.amount - certified.amount).basis_points(9_999)
            }
            _ => value.amount.basis_points(9_999),
        };
        amount.abs() <= most
    }

    /// The amount with its sign, unless the act's words leave that open.
    fn direction(&self, figure: &Figure) -> Option<Amount> {
        let is_named = |role| {
            figure.also.contains(&role)
                || self
                    .survey
                    .figures
                    .iter()
                    .any(|it| it.role == role && it.size() == figure.size())
        };
        let is_mentioned = |role| self.survey.mentions.contains(&role);
        let falls = match figure.role {
            _ if figure.money.amount < Amount::ZERO => true,
            Role::Reduction | Role::Deduction => true,
            Role::Increase => false,
            _ if is_named(Role::Reduction) != is_named(Role::Increase) => is_named(Role::Reduction),
            _ if is_mentioned(Role::Reduction)
                || is_mentioned(Role::NewTotal) && figure.role == Role::Total =>
            {
                return None;
            }
            _ => false,
        };
        Some(if falls { minus(figure.size()) } else { figure.size() })
    }

    /// Whether a figure could be this change, by its size and by what its words say of its sign.
    fn is_of(&self, figure: &Figure, change: Amount) -> bool {
        let contrary = if change < Amount::ZERO { Role::Increase } else { Role::Reduction };
        let has_both =
            figure.also.contains(&Role::Increase) || figure.also.contains(&Role::Reduction);
        change != Amount::ZERO
            && is_near(figure.size(), change.abs(), self.slack)
            && (figure.role != contrary || has_both)
    }

    /// The increases less the reductions, where the act has both.
    fn net(&self) -> Option<Candidate> {
        let of = |role| self.survey.decisive(|it| it.role == role);
        let (increases, reductions) = (of(Role::Increase), of(Role::Reduction));
        let first = increases
            .first()
            .filter(|it| reductions.first().is_some_and(|other| other.operative == it.operative))?;
        let terms = increases
            .iter()
            .map(|it| it.size())
            .chain(reductions.iter().map(|it| minus(it.size())));
        Some(first.worked(Change, &terms.collect::<Vec<_>>()))
    }

    fn why(&self) -> Text {
        match (self.account, self.totals.as_slice()) {
            (Some(account), [_]) if !self.changes.is_empty() => Text::join(
                [
                    Text::of((
                        "su nuevo total no resulta del valor registrado,",
                        "its new total does not follow from the recorded value,",
                    )),
                    account.value.into(),
                ],
                " ",
            ),
            _ => unsure(),
        }
    }

    fn candidates(&self, is_old: impl Fn(&Figure) -> bool) -> Vec<Candidate> {
        let others =
            self.survey.decisive(|it| !it.is(&APART) && !is_old(it) && it.size() != Amount::ZERO);
        let readings = |it: &&Figure| {
            let value =
                self.account.map(|it| it.value).filter(|value| value.currency == it.money.currency);
            let as_total = value.filter(|value| it.size() > value.amount.basis_points(5_000));
            let as_total =
                as_total.map(|value| it.worked(Change, &[it.size(), minus(value.amount)]));
            let signs = match self.direction(it) {
                _ if it.is(&VALUES) && as_total.is_some() => vec![],
                Some(amount) if it.role != Role::Unknown => vec![amount],
                _ => vec![it.size(), minus(it.size())],
            };
            as_total
                .into_iter()
                .chain(signs.into_iter().map(|amount| it.worked(Change, &[amount])))
                .collect::<Vec<_>>()
        };
        let each = self.changes.iter().chain(&self.totals).chain(&others).flat_map(readings);
        let of_the_rest = self.totals.iter().filter_map(|total| {
            Some(total.worked(Change, &[total.size(), minus(self.remainder_before(total)?.size())]))
        });
        self.net().into_iter().chain(of_the_rest).chain(each).collect()
    }
}

fn signed(figure: &Figure, like: Amount) -> Amount {
    if like < Amount::ZERO { minus(figure.size()) } else { figure.size() }
}

fn only(mut found: Vec<Candidate>) -> Option<Candidate> {
    found.dedup_by_key(|it| it.money);
    found.pop().filter(|_| found.is_empty())
}
