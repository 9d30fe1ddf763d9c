//! `reader.extract`.

use govexe_core::Text;
use govexe_tools::reader::{Extract, Extracted, Extraction};
use serde_json::json;

use super::Call;
use crate::Services;

pub async fn extract(call: &mut Call<'_>, input: Extract) -> anyhow::Result<Extraction> {
    let Services { rules, store, intake, .. } = call.services;
    let published = rules.version(input.version).await?;
    let documents = &published.configuration.documents;
    let file = store.get(input.document).await?;
    call.disclosed = Some(json!({ "document": input.document }));
    let roots = documents.roots.values().copied();
    let mut pages = match intake.open(&file, &documents.ocr_language, roots).await {
        Ok(opened) => opened.contents.pages,
        Err(error) => return Ok(Extraction::Unreadable(Text::from(&error))),
    };
    let reading = published.extractor()?.extract(&pages);
    pages.retain(|page| reading.findings.values().any(|finding| finding.claim.page == page.number));
    let class = reading.class.as_ref().and_then(|class| documents.classes.get(class));
    let mut schema = class.map(|class| class.fields.clone()).unwrap_or_default();
    schema.values_mut().for_each(|field| field.patterns.clear());
    Ok(Extraction::Read(Box::new(Extracted {
        reading,
        schema,
        notation: documents.notation.clone(),
        pages,
    })))
}
