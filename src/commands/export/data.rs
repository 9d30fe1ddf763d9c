//! `govexe export xlsx|csv|ocds|oc4ids`, and what `govexe report` shares with them.

use std::{io::Write, path::PathBuf};

use govexe_audit::{Audience, Finding};
use govexe_core::{Language, ProjectId, Timestamp, text::printable};
use govexe_home::Live;
use govexe_report::{Portfolio, Publication, Subject};
use serde::Serialize;

use super::NewFile;
use crate::{
    history::{Origin, project_id},
    output::{Format, Verdict},
};

#[derive(clap::Subcommand)]
pub enum Data {
    /// A workbook of projects, steps, contracts and items.
    Xlsx {
        #[command(flatten)]
        sheet: Sheet,
    },
    /// One of those four tables.
    Csv {
        /// `projects`, `steps`, `contracts` or `items`.
        #[arg(long, default_value = "contracts")]
        table: Subject,
        #[command(flatten)]
        sheet: Sheet,
    },
    /// An Open Contracting Data Standard 1.1 release package.
    Ocds(Standard),
    /// An Open Contracting for Infrastructure 0.9 project package.
    Oc4ids(Standard),
}

#[derive(clap::Args)]
pub struct Sheet {
    /// `es`, `en` or a language of the jurisdiction. By default, the jurisdiction's language.
    #[arg(long)]
    lang: Option<Language>,
    #[command(flatten)]
    selection: Selection,
}

#[derive(clap::Args)]
pub struct Standard {
    /// The prefix of ocids that the Open Contracting Partnership gave the publisher: ocds-abc123.
    #[arg(long, default_value = "unregistered", value_parser = unlike("oc4ids-", "--project-prefix"))]
    prefix: String,
    /// For OC4IDS, the prefix of project ids, which is registered apart: oc4ids-abc123.
    #[arg(long, default_value = "unregistered", value_parser = unlike("ocds-", "--prefix"))]
    project_prefix: String,
    /// Where the file will be published.
    #[arg(long)]
    uri: Option<url::Url>,
    #[command(flatten)]
    selection: Selection,
}

#[derive(clap::Args)]
pub struct Selection {
    /// One project. Without it, all.
    #[arg(value_parser = project_id)]
    project: Option<ProjectId>,
    /// Add suppliers, their tax ids and the reasons that officials gave.
    #[arg(long)]
    personal_data: bool,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub struct Output {
    /// The file to write.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    pub origin: Origin,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Written {
    file: PathBuf,
    projects: usize,
    personal_data: bool,
    /// The problems that verification found. The steps that they name are left out of the sums.
    findings: Vec<Finding>,
}

pub async fn run(data: Data) -> anyhow::Result<Verdict> {
    let (Data::Xlsx { sheet: Sheet { selection, .. } }
    | Data::Csv { sheet: Sheet { selection, .. }, .. }
    | Data::Ocds(Standard { selection, .. })
    | Data::Oc4ids(Standard { selection, .. })) = &data;
    let Selection { project, personal_data, output } = selection;
    let audience = if *personal_data { Audience::Auditor } else { Audience::Public };
    let live = output.origin.open().await?;
    output
        .write(&live, project.clone(), audience, |out, portfolio| data.render(out, portfolio))
        .await
}

impl Data {
    fn render(&self, out: impl Write + Send, portfolio: &Portfolio) -> anyhow::Result<()> {
        let language =
            |it: &Sheet| portfolio.configuration.locale().choose(it.lang).map(|it| it.language());
        let publication = |Standard { prefix, project_prefix, uri, .. }: &Standard| Publication {
            prefix: prefix.clone(),
            project_prefix: project_prefix.clone(),
            uri: uri.clone().map(String::from),
        };
        match self {
            Self::Xlsx { sheet } => govexe_report::xlsx(out, portfolio, language(sheet)?),
            Self::Csv { table, sheet } => {
                govexe_report::csv(out, portfolio, *table, language(sheet)?)
            }
            Self::Ocds(it) => govexe_report::ocds(out, portfolio, &publication(it)),
            Self::Oc4ids(it) => govexe_report::oc4ids(out, portfolio, &publication(it)),
        }
    }
}

impl Output {
    pub async fn write(
        &self,
        live: &Live,
        project: Option<ProjectId>,
        audience: Audience,
        render: impl FnOnce(&mut (dyn Write + Send), &Portfolio) -> anyhow::Result<()>,
    ) -> anyhow::Result<Verdict> {
        let (file, store) = (NewFile::at(&self.out)?, live.evidence()?);
        let now = Timestamp(jiff::Timestamp::now());
        let portfolio =
            Portfolio::stream(live.stream(project).await?, store, audience, now).await?;
        file.write(|out| render(out, &portfolio))?;

        let written = Written {
            file: self.out.clone(),
            projects: portfolio.projects(),
            personal_data: audience == Audience::Auditor,
            findings: portfolio.report.findings().cloned().collect(),
        };
        self.format.print(&written, describe)?;
        Ok(Verdict::fine_if(written.findings.is_empty()))
    }
}

/// Refuses an OCDS prefix where an OC4IDS one is wanted, and the reverse.
fn unlike(
    kind: &'static str,
    option: &'static str,
) -> impl Fn(&str) -> Result<String, String> + Clone {
    move |prefix| {
        if prefix.starts_with(kind) {
            return Err(format!("a prefix that begins with {kind} goes in {option}"));
        }
        Ok(prefix.to_owned())
    }
}

fn describe(Written { file, projects, personal_data, findings }: &Written) -> String {
    let holds =
        if *personal_data { "It holds personal data." } else { "It holds no personal data." };
    let findings =
        findings.iter().map(|it| format!("\nNot proven: {}", printable(&it.to_string())));
    format!(
        "Wrote {}. Projects: {projects}. {holds}{}",
        file.display(),
        String::from_iter(findings)
    )
}
