//! The Blockfrost routes that a verifier uses.

use std::{collections::BTreeMap, sync::Arc};

use axum::{
    Json, Router,
    extract::{Path, Query, State, rejection::QueryRejection},
    http::{StatusCode, header::ACCESS_CONTROL_ALLOW_ORIGIN},
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::get,
};
use pallas_addresses::Address;
use pallas_codec::minicbor;
use pallas_crypto::hash::Hasher;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use crate::{Utxo, chain::Location, rules::Output};

const MAX_COUNT: usize = 100;

pub(super) fn routes(shared: Arc<Shared>) -> Router {
    Router::new()
        .route("/txs/{hash}/cbor", get(transaction))
        .route("/assets/{asset}/transactions", get(asset_transactions))
        .route("/blocks/{height}", get(block))
        .route("/addresses/{address}/transactions", get(address_transactions))
        .route("/addresses/{address}/utxos/{asset}", get(asset_utxos))
        .route("/metadata/txs/labels/{label}", get(labelled))
        .fallback(async || Failure::BadRequest("Invalid path."))
        // As at Blockfrost, a page of any origin may read the answers.
        .layer(map_response(async |answer: Response| {
            ([(ACCESS_CONTROL_ALLOW_ORIGIN, "*")], answer)
        }))
        .with_state(shared)
}

type Answer = Result<Json<Value>, Failure>;

async fn transaction(State(shared): State<Arc<Shared>>, Path(hash): Path<String>) -> Answer {
    let state = shared.state();
    let location = state.chain.location(&from_hex(&hash)?).ok_or(Failure::NotFound)?;
    Ok(Json(json!({ "cbor": hex::encode(&location.transaction().cbor) })))
}

/// It knows a block by its height or as `latest`, and gives only what names it.
async fn block(State(shared): State<Arc<Shared>>, Path(height): Path<String>) -> Answer {
    let chain = &shared.state().chain;
    let block = match height.parse() {
        Ok(height) => chain.block_at(height).ok_or(Failure::NotFound)?,
        Err(_) if height == "latest" => chain.tip(),
        Err(_) => return Err(Failure::BadRequest("Missing or malformed block number.")),
    };
    Ok(Json(json!({ "height": block.point.height, "hash": hex::encode(block.point.hash) })))
}

async fn asset_transactions(
    State(shared): State<Arc<Shared>>,
    Path(asset): Path<String>,
    page: Result<Query<Page>, QueryRejection>,
) -> Answer {
    let state = shared.state();
    sightings(state.chain.moves_of(&from_hex(&asset)?), page, state.ignores_from)
}

async fn address_transactions(
    State(shared): State<Arc<Shared>>,
    Path(address): Path<String>,
    page: Result<Query<Page>, QueryRejection>,
) -> Answer {
    let state = shared.state();
    sightings(state.chain.uses_of(&from_bech32(&address)?), page, state.ignores_from)
}

fn sightings(
    moves: &[Location],
    page: Result<Query<Page>, QueryRejection>,
    ignores_from: bool,
) -> Answer {
    if moves.is_empty() {
        return Err(Failure::NotFound);
    }
    let Query(page) = page?;
    let from = page.from.as_deref().filter(|_| !ignores_from).map_or(Some((0, 0)), position);
    let from = from.ok_or(Failure::BadRequest("Invalid from."))?;
    let start =
        moves.partition_point(|location| (location.block.point.height, location.index) < from);
    page.of(&moves[start..], |location: &Location| {
        json!({
            "tx_hash": hex::encode(location.transaction().id),
            "tx_index": location.index,
            "block_height": location.block.point.height,
            "block_time": location.block.point.slot / 1000,
        })
    })
}

async fn asset_utxos(
    State(shared): State<Arc<Shared>>,
    Path((address, asset)): Path<(String, String)>,
    page: Result<Query<Page>, QueryRejection>,
) -> Answer {
    let (wanted, asset) = (from_bech32(&address)?, from_hex(&asset)?);
    let chain = &shared.state().chain;
    let held = chain.moves_of(&asset).iter().flat_map(|location| {
        let produced = location.transaction().produced.iter();
        produced
            .filter(|utxo| {
                utxo.address == wanted && chain.ledger.utxo(utxo.tx, utxo.index).is_some()
            })
            .filter_map(move |utxo| Some((location, utxo, Output::decode(&utxo.cbor).ok()?)))
            .filter(|(_, _, output)| output.assets.contains_key(&asset))
    });
    page?.of(&held.collect::<Vec<_>>(), |(location, utxo, output)| {
        describe(&address, location, utxo, output)
    })
}

/// It lists only metadata that is a plain map from labels to lists of texts, as our notes are.
async fn labelled(
    State(shared): State<Arc<Shared>>,
    Path(label): Path<u64>,
    page: Result<Query<Page>, QueryRejection>,
) -> Answer {
    let chain = &shared.state().chain;
    let blocks = (0..).map_while(|height| chain.block_at(height));
    let found = blocks.flat_map(|block| &block.transactions).filter_map(|tx| {
        let metadata: BTreeMap<u64, Vec<&str>> = minicbor::decode(tx.auxiliary.as_ref()?).ok()?;
        Some(json!({ "tx_hash": hex::encode(tx.id), "json_metadata": metadata.get(&label)? }))
    });
    page?.of(&found.collect::<Vec<_>>(), Value::clone)
}

fn describe(address: &str, location: &Location, utxo: &Utxo, output: &Output) -> Value {
    let lovelace = ("lovelace".to_owned(), i128::from(output.lovelace));
    let assets = output.assets.iter().map(|(asset, count)| (hex::encode(asset), *count));
    let amount = [lovelace].into_iter().chain(assets);
    let inline = output.inline_datum.as_deref();
    json!({
        "address": address,
        "tx_hash": hex::encode(utxo.tx),
        "tx_index": utxo.index,
        "output_index": utxo.index,
        "amount": Value::from_iter(
            amount.map(|(unit, count)| json!({ "unit": unit, "quantity": count.to_string() }))
        ),
        "block": hex::encode(location.block.point.hash),
        "data_hash": output.datum_hash.or(inline.map(Hasher::<256>::hash)),
        "inline_datum": inline.map(hex::encode),
        "reference_script_hash": output.script.as_ref().map(|script| script.hash),
    })
}

/// A block's height, then perhaps a colon and a transaction's index in it.
fn position(text: &str) -> Option<(u64, usize)> {
    let (height, index) = text.split_once(':').unwrap_or((text, "0"));
    height.parse().ok().zip(index.parse().ok())
}

fn from_bech32(text: &str) -> Result<Vec<u8>, Failure> {
    let address = Address::from_bech32(text).map_err(|_| Failure::BadRequest("Invalid address."));
    Ok(address?.to_vec())
}

fn from_hex(text: &str) -> Result<Vec<u8>, Failure> {
    hex::decode(text).map_err(|_| Failure::BadRequest("Invalid or malformed hexadecimal."))
}

#[derive(Deserialize)]
struct Page {
    count: Option<usize>,
    page: Option<usize>,
    order: Option<Order>,
    from: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Order {
    Asc,
    Desc,
}

impl Page {
    fn of<T>(&self, items: &[T], describe: impl Fn(&T) -> Value) -> Answer {
        let (count, page) = (self.count.unwrap_or(MAX_COUNT), self.page.unwrap_or(1));
        if !(1..=MAX_COUNT).contains(&count) || page == 0 {
            return Err(Failure::BadRequest("count must be from 1 to 100, and page from 1."));
        }
        let skipped = count.saturating_mul(page - 1);
        Ok(Json(match self.order {
            Some(Order::Desc) => {
                items.iter().rev().skip(skipped).take(count).map(describe).collect()
            }
            Some(Order::Asc) | None => {
                items.iter().skip(skipped).take(count).map(describe).collect()
            }
        }))
    }
}

enum Failure {
    BadRequest(&'static str),
    NotFound,
}

impl From<QueryRejection> for Failure {
    fn from(_: QueryRejection) -> Self {
        Self::BadRequest("Invalid count, page or order.")
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let (status, message) = match self {
            Self::BadRequest(message) => (StatusCode::BAD_REQUEST, message),
            Self::NotFound => {
                (StatusCode::NOT_FOUND, "The requested component has not been found.")
            }
        };
        let error = status.canonical_reason();
        let body = json!({ "status_code": status.as_u16(), "error": error, "message": message });
        (status, Json(body)).into_response()
    }
}
