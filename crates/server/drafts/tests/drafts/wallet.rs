//! Blanks, reserves, collateral, the limit, and a change of the operator's key.

use std::time::Duration;

use govexe_builder::pay;
use govexe_core::{
    ProjectId,
    draft::{Notice, StaleCause},
};
use govexe_drafts::{Ada, Alert, Change, DraftError, Settings};
use govexe_ledger::Network;

use crate::{alter::with_a_token, rig::*};

const PAUSE: Duration = Duration::from_millis(20);

#[tokio::test]
async fn a_dropped_blank_is_used_again_within_its_year() {
    let rig = Rig::new().await;
    let dropped = rig.draft_create().await;
    rig.drafts.release(&dropped.session).await.unwrap();
    let reserve = async |year| rig.drafts.reserve_blank(&session(), year).await.unwrap().project;
    assert_eq!(reserve(2027).await.as_str(), "ER-2027-0002");
    assert_eq!(reserve(2026).await, dropped.transition.project);
    assert_eq!(reserve(2026).await.as_str(), "ER-2026-0003");
}

#[tokio::test]
async fn a_low_reserve_is_topped_up_with_a_coin_that_waits_for_its_draft() {
    let rig = Rig::with(Settings { reserve_ada: 3, ..Settings::of(Network::Devnet) }, 1_000).await;
    let project = rig.project().await;
    let inputs = async || rig.drafts.unsigned(&project).await.unwrap().unwrap().1.inputs().len();
    let mut draft = rig.draft(&project, "note").await;
    while inputs().await == 1 {
        rig.land(&draft).await;
        draft = rig.draft(&project, "note").await;
    }
    assert!(rig.drafts.statement().await.unwrap().held >= Ada::whole(3));

    rig.project().await;
    let draft = rig.drafts.substitute(&project, place("executive", DEPUTY), None).await.unwrap();
    rig.notice(&draft.session).await;
    rig.land(&draft).await;
    assert_eq!(rig.drafts.statement().await.unwrap().held, Ada(0));
    rig.draft(&project, "note").await;
    assert_eq!(inputs().await, 1);
}

#[tokio::test]
async fn lost_collateral_is_replaced_and_a_coin_with_a_token_is_never_used() {
    let rig = Rig::new().await;
    let project = rig.project().await;
    let draft = rig.draft(&project, "note").await;
    rig.devnet.produce(3).unwrap();

    // The operator moves everything by hand, and someone sends ada with a token in it.
    let params = rig.index().node().params().await.unwrap();
    let coins = rig.coins(OPERATOR).await;
    let sweep = pay(Network::Devnet, &params, &coins, &[], &address(OPERATOR)).unwrap();
    rig.devnet.submit(signed(&sweep, OPERATOR).bytes()).unwrap();
    rig.devnet.fund(address(STRANGER).as_bytes(), 50_010 * ADA).unwrap();
    let gift = [(address(OPERATOR), 50_000 * ADA)];
    let gift = pay(Network::Devnet, &params, &rig.coins(STRANGER).await, &gift, &address(STRANGER));
    rig.devnet.submit(signed(&with_a_token(&gift.unwrap()), STRANGER).bytes()).unwrap();

    let stale = Notice::Stale { cause: StaleCause::Collateral };
    assert_eq!(rig.news_in_time(&draft.session).await, stale);
    rig.land(&rig.compose(&draft.session, &project, "note").await).await;
    rig.project().await;
    let statement = rig.drafts.statement().await.unwrap();
    assert_eq!((statement.collateral, statement.unusable), (Ada::whole(5), Ada::whole(50_000)));
}

#[tokio::test]
async fn the_hourly_limit_and_an_empty_wallet_stop_new_projects_only() {
    let settings =
        Settings { reserve_ada: 80, hourly_limit_ada: 120, ..Settings::of(Network::Devnet) };
    let rig = Rig::with(settings, 250).await;
    let (drafts, project, session) = (&rig.drafts, rig.project().await, session());
    let an_hour_passes = async || {
        let age = sqlx::query("UPDATE submissions SET signed_at = signed_at - interval '1 hour'");
        age.execute(&rig.follower.pool).await.unwrap();
    };
    assert!(matches!(
        drafts.reserve_blank(&session, 2026).await,
        Err(DraftError::SpendingLimit { .. })
    ));
    assert!(matches!(drafts.statement().await.unwrap().alerts[..], [Alert::LimitReached { .. }]));
    an_hour_passes().await;
    drafts.reserve_blank(&session, 2026).await.unwrap();

    an_hour_passes().await;
    let broke = drafts.reserve_blank(&crate::rig::session(), 2026).await.unwrap_err();
    assert!(broke.to_string().ends_with(&format!("Send it to {}", address(OPERATOR))), "{broke}");
    let statement = drafts.statement().await.unwrap();
    assert!(matches!(statement.alerts[..], [Alert::LowBalance { .. }]));
    assert_eq!(drafts.reserves().await.unwrap().funded_projects, 2);
    rig.land(&rig.draft(&project, "note").await).await;

    rig.devnet.fund(address(OPERATOR).as_bytes(), 100 * ADA).unwrap();
    rig.project().await;
}

impl Rig {
    /// Asks again while it is told to wait, as a session would.
    async fn next_page(&self) -> ProjectId {
        let session = session();
        let ask = async {
            loop {
                match self.drafts.reserve_blank(&session, 2026).await {
                    Err(DraftError::NotLanded) => tokio::time::sleep(PAUSE).await,
                    outcome => break outcome.unwrap().project,
                }
            }
        };
        within("a blank", ask).await
    }

    async fn until_mint_is(&self, project: &ProjectId, progress: &str) {
        let query = "SELECT FROM submissions WHERE (purpose, project, progress) = ('mint', $1, $2)";
        let found = || sqlx::query(query).bind(project.as_str()).bind(progress);
        let wait = async {
            while found().fetch_optional(&self.follower.pool).await.unwrap().is_none() {
                tokio::time::sleep(PAUSE).await;
            }
        };
        within(progress, wait).await;
    }

    /// The chain that wins is a block longer.
    fn fork_at(&self, height: u64) {
        let depth = (self.devnet.tip().height - height) as usize;
        self.devnet.roll_back(depth).unwrap();
        self.devnet.produce(depth + 1).unwrap();
    }
}

#[tokio::test]
async fn a_final_mint_that_a_deep_fork_takes_is_sent_again_and_numbering_goes_on() {
    let rig = Rig::new().await;
    rig.project().await;
    let before = rig.devnet.tip().height;
    let lost = [rig.next_page().await, rig.next_page().await];
    rig.devnet.produce(usize::from(rig.settings.final_depth) + 3).unwrap();
    rig.until_mint_is(&lost[1], "final").await;

    rig.fork_at(before);
    rig.follower.synced().await;
    assert_eq!(rig.next_page().await.serial(), 4);
    for project in &lost {
        assert!(rig.index().blank(project).await.unwrap().is_some());
    }
    assert_eq!(rig.project().await.serial(), 5);
}

#[tokio::test]
async fn change_that_a_fork_took_is_waited_for_and_no_ada_is_asked_for() {
    let settings = Settings { final_depth: 10, reserve_ada: 80, ..Settings::of(Network::Devnet) };
    let mut rig = Rig::with(settings, 1_000).await;
    rig.project().await;
    let before = rig.devnet.tip().height;
    rig.until_mint_is(&rig.next_page().await, "on_chain").await;

    // The node has forked, and the index has yet to hear of it.
    rig.stop().await;
    rig.fork_at(before);
    let early = session();
    let refusal = rig.drafts.reserve_blank(&early, 2026).await.unwrap_err();
    assert!(matches!(refusal, DraftError::NotLanded), "{refusal}");
    rig.drafts.release(&early).await.unwrap();

    rig.resume().await;
    assert_eq!(rig.next_page().await.serial(), 3);
}

#[tokio::test]
async fn nothing_rests_on_a_payment_whose_coins_were_spent_while_the_daemon_was_away() {
    let mut rig = Rig::new().await;
    rig.devnet.produce(3).unwrap();
    rig.drafts.propose(Change::RollCall, &[key(COMMITTEE[0]), key(COMMITTEE[1])]).await.unwrap();
    rig.stop().await;
    let params = rig.index().node().params().await.unwrap();
    let unsent = "UPDATE submissions SET progress = 'submitted' WHERE ticket = (SELECT max(ticket) FROM submissions)";
    sqlx::query(unsent).execute(&rig.follower.pool).await.unwrap();
    rig.devnet.roll_back(1).unwrap();
    let sweep = pay(Network::Devnet, &params, &rig.coins(OPERATOR).await, &[], &address(OPERATOR));
    rig.devnet.submit(signed(&sweep.unwrap(), OPERATOR).bytes()).unwrap();
    rig.devnet.produce(3).unwrap();

    let there = Ada(rig.coins(OPERATOR).await[0].lovelace());
    assert_eq!(rig.drafts.statement().await.unwrap().free, there);
    rig.resume().await;
    rig.publish(2).await;
}

#[tokio::test]
async fn small_coins_are_merged_as_projects_are_opened() {
    let rig = Rig::new().await;
    rig.project().await;
    for _ in 0..30 {
        rig.devnet.fund(address(OPERATOR).as_bytes(), 2 * ADA).unwrap();
    }
    let before = rig.drafts.statement().await.unwrap();
    for _ in 0..3 {
        rig.next_page().await;
    }
    assert!(rig.coins(OPERATOR).await.len() <= 10);
    let after = rig.drafts.statement().await.unwrap();
    let cost = after.spent_this_hour.0 - before.spent_this_hour.0;
    assert_eq!((after.free.0 + cost, after.collateral), (before.free.0, before.collateral));
}

#[tokio::test]
async fn a_new_operators_key_takes_over_the_funds_and_the_work() {
    let mut rig = Rig::new().await;
    let project = rig.project().await;
    let draft = rig.draft(&project, "note").await;
    assert!(matches!(rig.drafts.hand_over_funds().await, Err(DraftError::NotRotated)));

    assert_eq!(rig.govern(Change::Operator(key(STRANGER))).await.drafts.len(), 1);
    let mint = rig.drafts.reserve_blank(&session(), 2026).await;
    assert!(matches!(mint, Err(DraftError::NotTheOperator { .. })));
    assert!(rig.drafts.hand_over_funds().await.unwrap() > Ada::whole(9_800));
    assert_eq!(rig.coins(OPERATOR).await, []);

    rig.stop().await;
    rig.operator = STRANGER;
    rig.resume().await;
    assert_eq!(rig.news(&draft.session).await, Notice::Stale { cause: StaleCause::Collateral });
    rig.land(&rig.compose(&draft.session, &project, "note").await).await;
    rig.project().await;
}
