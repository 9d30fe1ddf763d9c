//! The report of `govexe verify` on a history of any size. It keeps only what will be printed.

use std::io::{self, Write};

use govexe_audit::{Checkpoint, Objects, Project, Report, Step, Stream};
use govexe_core::Digest;
use govexe_ledger::provider::Provider;

use crate::spool::Spool;

pub struct Verification {
    /// Its projects are condensed, or are in `json`.
    pub report: Report,
    pub checkpoint: Option<Checkpoint>,
    json: Option<Spool>,
}

impl Verification {
    /// `file` is a document to look for among the evidence.
    pub async fn of(
        history: Stream<'_, impl Provider>,
        objects: Option<&dyn Objects>,
        file: Option<Digest>,
        as_json: bool,
    ) -> anyhow::Result<Self> {
        let take = |line: &mut Report| {
            file.into_iter().for_each(|file| line.look_for(file));
            for step in line.steps_mut() {
                *step =
                    Step { record: step.record.take_if(|_| as_json), ..step.without_evidence() };
            }
            std::mem::take(&mut line.projects)
        };
        let (mut json, mut projects) = (as_json.then(Spool::new), Vec::new());
        let then = async |_: &Report, lines: Vec<Vec<Project>>| {
            for mut project in lines.into_iter().flatten() {
                if let Some(json) = &mut json {
                    json.push(project.id.serial(), &serde_json::to_vec(&project)?)?;
                    continue;
                }
                if projects.len() >= Project::MOST_IN_DETAIL {
                    project.condense();
                }
                projects.push(project);
            }
            anyhow::Ok(())
        };
        let (mut report, checkpoint) = history.verify(objects, take, then).await?;
        projects.sort_by_key(|project| project.id.serial());
        report.projects = projects;
        if file.is_some() {
            report.file.get_or_insert_default().sort_by_key(|it| it.project.serial());
        }
        Ok(Self { report, checkpoint, json })
    }

    /// Writes the report as text, or as one line of JSON.
    pub fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(projects) = &self.json else { return write!(out, "{}", self.report) };
        // No text that an outsider chose comes before the empty list.
        let (rest, name) = (serde_json::to_string(&self.report)?, r#""projects":["#);
        let (before, after) = rest.split_once(name).ok_or(io::ErrorKind::InvalidData)?;
        write!(out, "{before}{name}")?;
        for (index, project) in projects.parts().enumerate() {
            out.write_all(if index == 0 { b"" } else { b"," })?;
            out.write_all(&project?)?;
        }
        writeln!(out, "{after}")
    }
}
