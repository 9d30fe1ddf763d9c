//! Providers that lie, fail or set limits, each a proxy in front of the devnet.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::SeqCst},
};

use axum::{
    Json, Router,
    extract::Request,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use govexe_audit::{History, Scope, verify};
use govexe_core::TxHash;
use govexe_node::blockfrost::Blockfrost;
use serde_json::{Value, json};

use crate::{fault, sound, world::*};

const KEY: &str = "preprodFictionalKey";

/// Like Dolos, it sends no body with an error. Like Blockfrost, it has a prefix and wants a key.
pub async fn proxy(
    world: &World,
    rewrite: impl Fn(&str, Value) -> Result<Value, StatusCode> + Send + Sync + 'static,
) -> Blockfrost {
    let (upstream, rewrite) = (world.devnet.blockfrost_url(), Arc::new(rewrite));
    let client = reqwest::Client::new();
    let forward = async move |request: Request| -> Response {
        assert_eq!(request.headers()["project_id"], KEY);
        let path = request.uri().to_string().replace("/api/v0/", "");
        let response = client.get(format!("{upstream}/{path}")).send().await.unwrap();
        let answer = match response.status() {
            StatusCode::OK => rewrite(&path, response.json().await.unwrap()),
            status => Err(status),
        };
        answer.map(Json).map_err(|status| (status, [("retry-after", "0")])).into_response()
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/api/v0/", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, Router::new().fallback(forward)).into_future());
    Blockfrost::new(&url, Some(&KEY.into())).unwrap()
}

async fn leaving_out(world: &World, tx: TxHash) -> Blockfrost {
    proxy(world, move |path, mut answer| {
        if let Some(moves) = answer.as_array_mut().filter(|_| path.starts_with("assets")) {
            moves.retain(|sighting| sighting["tx_hash"] != json!(tx));
        }
        Ok(answer)
    })
    .await
}

#[tokio::test]
async fn a_provider_that_leaves_out_a_transaction_is_caught() {
    let world = World::new().await;
    let scope = || Scope::Project(world.project.clone());
    let [middle, last] = [world.steps[1], world.steps[3]];
    let report = world.fetched(&leaving_out(&world, middle).await, scope()).await;
    fault(&report, &["ER-2026-0001", &format!("the transaction before it, {middle}, is missing")]);
    let report = world.fetched(&leaving_out(&world, last).await, scope()).await;
    fault(&report, &["ER-2026-0001", &last.to_string(), "leaves this, the latest, out"]);
    for tx in &world.transactions {
        let report = world.fetched(&leaving_out(&world, tx.id()).await, Scope::Deployment).await;
        assert!(!report.is_sound(), "{tx:?}");
    }
}

#[tokio::test]
async fn a_provider_that_alters_a_transaction_is_caught() {
    let world = World::new().await;
    let target = world.steps[2];
    for (old, new, words) in [
        (b"\x48transfer", b"\x48giveaway", "the provider, transaction"),
        (b"\x68transfer", b"\x68giveaway", "not the metadata that was signed"),
    ] {
        let bytes = replaced(world.transactions[world.position(target)].bytes(), old, new);
        let provider = proxy(&world, move |path, answer| {
            Ok(if path.contains(&target.to_string()) {
                json!({ "cbor": hex::encode(&bytes) })
            } else {
                answer
            })
        });
        fault(
            &world.fetched(&provider.await, Scope::Deployment).await,
            &[&target.to_string(), words],
        );
    }
}

#[tokio::test]
async fn a_step_cannot_be_placed_after_the_registry_that_it_read_was_replaced() {
    let mut world = World::new().await;
    let rotation = world.land(&world.rotation(FINANCE));
    let last = world.steps[3];
    let provider = proxy(&world, move |path, mut answer| {
        let moves = answer.as_array_mut().filter(|_| path.starts_with("assets"));
        for sighting in moves.into_iter().flatten().filter(|it| it["tx_hash"] == json!(last)) {
            sighting["block_height"] = json!(1_000);
        }
        Ok(answer)
    });
    let report = world.fetched(&provider.await, Scope::Deployment).await;
    fault(&report, &["step 4", &format!("a registry that {rotation} had replaced")]);
}

#[tokio::test]
async fn a_long_history_is_read_across_pages_and_through_refusals() {
    let mut world = World::new().await;
    for _ in 0..100 {
        world.step(&world.project.clone(), "transfer");
    }
    let asked = AtomicUsize::new(0);
    let provider = proxy(&world, move |_, answer| match asked.fetch_add(1, SeqCst) {
        3 | 40..44 => Err(StatusCode::TOO_MANY_REQUESTS),
        60 => Err(StatusCode::BAD_GATEWAY),
        _ => Ok(answer),
    });
    let history =
        History::fetch(&provider.await, world.deployment.clone(), Scope::Deployment).await;
    sound(&verify(&history.unwrap(), Some(&world.store)).unwrap(), 104);

    world.devnet.ignore_from(true);
    sound(
        &world.fetched(&proxy(&world, |_, answer| Ok(answer)).await, Scope::Deployment).await,
        104,
    );
}

#[tokio::test]
async fn after_a_quota_a_ban_or_a_bad_key_nothing_more_is_asked() {
    let world = World::new().await;
    for (status, words) in [(402, "quota"), (418, "banned"), (403, "API key")] {
        let asked = Arc::new(AtomicUsize::new(0));
        let count = asked.clone();
        let provider = proxy(&world, move |_, _| {
            count.fetch_add(1, SeqCst);
            Err(StatusCode::from_u16(status).unwrap())
        });
        let provider = provider.await;
        for _ in 0..2 {
            let fetched =
                History::fetch(&provider, world.deployment.clone(), Scope::Deployment).await;
            let error = fetched.unwrap_err().to_string();
            assert!(error.contains(words) && !error.contains(KEY), "{error}");
        }
        assert_eq!(asked.load(SeqCst), 1);
    }
}
