//! Reads any publisher of the Open Contracting Data Standard, versions 1.0 and 1.1.

mod load;
mod merge;
mod process;
mod release;
mod tender;

use govexe_sources::{
    Adapter, Context, HttpSettings, LocalFile, Location, Outcome, Problem, indexed,
};
use serde::Deserialize;

use crate::load::Load;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// A file, a folder or the address of a first page.
    pub source: Location,
    #[serde(default)]
    pub http: HttpSettings,
}

pub fn adapter(settings: &Settings, context: &Context) -> impl Adapter + use<> {
    let (source, zone) = (settings.source.resolve(context), context.time_zone.clone());
    indexed([Some(&settings.source)], &settings.http, context, move |[files], report| {
        let mut load = Load::new(report);
        for file in files {
            if matches!(&source, Location::Path(it) if *it != file.path) && !is_json(file) {
                let reason = Problem::new(&file.name, "it is not named .json, .jsonl or .ndjson.");
                load.report.record("other files", Ok(Outcome::Ignored(reason)));
            } else {
                load.read(file)?;
            }
        }
        load.finish(&zone)
    })
}

fn is_json(file: &LocalFile) -> bool {
    let extension = file.path.extension().unwrap_or_default();
    ["json", "jsonl", "ndjson"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}
