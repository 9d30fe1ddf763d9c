//! Finds the addresses of the pages that cards point to. The agent never writes a URL.

use govexe_chat::Directory;
use govexe_core::{Digest, SessionId};
use govexe_tools::chat::{Block, Card, Target};

use crate::Outbox;

impl Outbox {
    pub fn directory<'a>(&self, cards: impl IntoIterator<Item = &'a Card>) -> Directory {
        let mut directory = Directory::default();
        let Some(links) = &self.links else { return directory };
        let page = |to: &Target| {
            let url = match to {
                Target::Document { project, hash } => links.document(project, *hash),
                Target::Project(project) => links.project(project),
                Target::Session(session) => links.session(session),
                Target::PublicPack(project) => links.pack(project),
                Target::Batch(batch) => links.batch(batch),
                Target::File { session, hash, .. } => links.file(session, *hash),
            };
            (to.clone(), url)
        };
        for block in cards.into_iter().flat_map(|card| &card.blocks) {
            match block {
                Block::Sign { project } => {
                    drop(directory.signing.insert(project.clone(), links.sign(project)))
                }
                Block::SignBatch { batch } => {
                    directory.pages.push(page(&Target::Batch(batch.clone())))
                }
                Block::Links(links) => directory.pages.extend(links.iter().map(|it| page(&it.to))),
                _ => {}
            }
        }
        directory
    }
}

/// The name under which a session offered a file to an official, if it did.
pub async fn offered_file(
    pool: &sqlx::PgPool,
    session: &SessionId,
    official: &str,
    hash: Digest,
) -> anyhow::Result<Option<String>> {
    let query = sqlx::query_scalar(
        "SELECT card FROM posts WHERE session = $1 AND recipient = $2 AND card <> ''",
    );
    let cards: Vec<String> = query.bind(session.as_str()).bind(official).fetch_all(pool).await?;
    for card in cards {
        let card: Card = serde_json::from_str(&card)?;
        if let Some((name, _)) = card.files().find(|(_, offered)| *offered == hash) {
            return Ok(Some(name.to_owned()));
        }
    }
    Ok(None)
}
