//! Blockfrost's routes, however they are fetched: by the command line, or by a browser.

use govexe_core::TxHash;
use serde::{Deserialize, de::DeserializeOwned};

use super::{Block, Provider, ProviderError, Sighting};
use crate::{Address, Note, OutRef};

const PAGE: usize = 100;
/// No real listing is this long. The limit stops a server whose pages never end.
const MAX_PAGES: usize = 10_000;

pub trait Routes {
    /// The body of a route's answer, or `None` if the provider has no such thing.
    fn get(
        &self,
        path: &str,
        query: &str,
    ) -> impl Future<Output = Result<Option<Vec<u8>>, ProviderError>>;
}

impl<T: Routes> Provider for T {
    async fn transaction(&self, tx: TxHash) -> Result<Option<Vec<u8>>, ProviderError> {
        #[derive(Deserialize)]
        struct Answer {
            #[serde(with = "hex")]
            cbor: Vec<u8>,
        }
        Ok(get::<Answer>(self, &format!("txs/{tx}/cbor"), "").await?.map(|answer| answer.cbor))
    }

    async fn moves(&self, asset: &str, from: u64) -> Result<Vec<Sighting>, ProviderError> {
        sightings(self, &format!("assets/{asset}/transactions"), from).await
    }

    async fn uses(&self, address: &Address, from: u64) -> Result<Vec<Sighting>, ProviderError> {
        sightings(self, &format!("addresses/{address}/transactions"), from).await
    }

    async fn block(&self, height: Option<u64>) -> Result<Option<Block>, ProviderError> {
        get(self, &height.map_or("blocks/latest".into(), |it| format!("blocks/{it}")), "").await
    }

    async fn holder(
        &self,
        address: &Address,
        asset: &str,
    ) -> Result<Option<OutRef>, ProviderError> {
        #[derive(Deserialize)]
        struct Output {
            tx_hash: TxHash,
            output_index: u32,
        }
        let found: Option<Vec<Output>> =
            get(self, &format!("addresses/{address}/utxos/{asset}"), "").await?;
        Ok(found
            .iter()
            .flatten()
            .next()
            .map(|at| OutRef { tx: at.tx_hash, index: at.output_index }))
    }

    /// Reads every note back to the handover's own. A provider may refuse that many pages.
    async fn citing(&self, handover: TxHash) -> Result<Option<Vec<TxHash>>, ProviderError> {
        #[derive(Deserialize)]
        struct Labelled {
            tx_hash: TxHash,
            json_metadata: serde_json::Value,
        }
        let (path, cited) = (format!("metadata/txs/labels/{}", Note::LABEL), handover.to_string());
        let mut citing = Vec::new();
        for page in 1..=MAX_PAGES {
            let query = format!("order=desc&count={PAGE}&page={page}");
            let notes: Vec<Labelled> = match get(self, &path, &query).await {
                Err(ProviderError::Unexpected { .. } | ProviderError::Unreachable(_)) => break,
                notes => notes?.unwrap_or_default(),
            };
            for note in &notes {
                if note.tx_hash == handover {
                    return Ok(Some(citing));
                }
                citing.extend((note.json_metadata[4] == *cited).then_some(note.tx_hash));
            }
            if notes.len() < PAGE {
                break;
            }
        }
        Ok(None)
    }
}

/// Each page starts from the last one's end, because Dolos refuses high page numbers. Some versions
/// of Blockfrost's backend ignore `from`, and those are asked by page number.
async fn sightings(
    routes: &impl Routes,
    path: &str,
    from: u64,
) -> Result<Vec<Sighting>, ProviderError> {
    let (mut found, mut number, mut end) = (Vec::<Sighting>::new(), None, None);
    for _ in 0..MAX_PAGES {
        let last = found.last().copied();
        let start = match (number, last) {
            (Some(number), _) => format!("&page={number}"),
            (None, Some(last)) => format!("&from={}:{}", last.block_height, last.tx_index),
            (None, None) if from > 0 => format!("&from={from}"),
            (None, None) => String::new(),
        };
        let query = format!("order=asc&count={PAGE}{start}");
        let page: Vec<Sighting> = get(routes, path, &query).await?.unwrap_or_default();
        let is_new = |it: &&Sighting| it.block_height >= from && Some(**it) > last;
        found.extend(page.iter().filter(is_new));
        if page.len() < PAGE {
            return Ok(found);
        }
        number = match number {
            Some(_) if page.last() <= end.as_ref() => break,
            Some(number) => Some(number + 1),
            // A full page with nothing new on it is the first page again.
            None => (found.last() == last.as_ref()).then_some(2),
        };
        end = page.last().copied();
    }
    Err(unexpected(path, "the pages never end"))
}

async fn get<T: DeserializeOwned>(
    routes: &impl Routes,
    path: &str,
    query: &str,
) -> Result<Option<T>, ProviderError> {
    let parse = |body: Vec<u8>| serde_json::from_slice(&body).map_err(|it| unexpected(path, it));
    routes.get(path, query).await?.map(parse).transpose()
}

pub fn unexpected(path: &str, detail: impl ToString) -> ProviderError {
    ProviderError::Unexpected { path: format!("/{path}"), detail: detail.to_string() }
}
