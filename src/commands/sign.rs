//! `govexe sign`: shows exactly what a transaction does, asks, and signs it with one key.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use govexe_cardano::{Deployment, InspectError, Inspection, SigningFile, SigningKey};
use govexe_core::{KeyHash, Language, ProjectId, Role, Text, TxHash, text::printable};
use govexe_daemon::{Client, ClientError};
use govexe_signer::Request;
use serde::Serialize;

use crate::{
    data::DataFolder,
    output::{Format, Verdict},
};

#[derive(clap::Args)]
pub struct Args {
    /// A project, whose draft the running daemon holds; or a file, which needs no network.
    #[arg(value_name = "PROJECT|FILE")]
    target: String,
    #[command(flatten)]
    means: Means,
    /// Your own copy of the deployment file that your government published.
    #[arg(long, value_name = "FILE", env = "GOVEXE_DEPLOYMENT")]
    deployment: Option<PathBuf>,
    /// Write the signature to this file instead of sending it [default for a file: beside it].
    #[arg(long, value_name = "FILE", conflicts_with = "envelope")]
    out: Option<PathBuf>,
    /// Do not ask.
    #[arg(long)]
    yes: bool,
    /// es or en [default: the jurisdiction's, or else your system's].
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<Language>,
    #[command(flatten)]
    data: DataFolder,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Means {
    /// Your signing key.
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// In a demo, the key of this role's fictional official.
    #[arg(long = "as", value_name = "ROLE")]
    role: Option<Role>,
    /// Sign nothing: check, show, and write this file for `cardano-cli transaction witness`.
    #[arg(long, value_name = "FILE")]
    envelope: Option<PathBuf>,
}

#[derive(Default, Serialize)]
struct Report {
    signed: bool,
    message: String,
    key: Option<KeyHash>,
    tx: Option<TxHash>,
    /// What was written, if anything.
    file: Option<PathBuf>,
    inspection: Option<Inspection>,
}

/// A reason not to sign, as opposed to a failure to find out.
#[derive(Debug)]
struct Refusal(Text);

struct Session {
    args: Args,
    language: Language,
    report: Report,
}

pub async fn run(args: Args) -> anyhow::Result<Verdict> {
    let speaks_spanish = std::env::var("LANG").is_ok_and(|locale| locale.starts_with("es"));
    let language = args.lang.unwrap_or(if speaks_spanish { Language::Es } else { Language::En });
    let mut session = Session { args, language, report: Report::default() };
    let (verdict, message) = match session.sign().await {
        Ok(done) => (Verdict::Fine, done),
        Err(error) => {
            let nothing = Text::of(("No se firmó nada.", "Nothing was signed."));
            (Verdict::Wrong, Text::join([nothing, refusal(error)?], " "))
        }
    };
    let report = Report { message: printable(message.get(session.language)), ..session.report };
    session.args.format.print(&report, |report| report.message.clone())?;
    Ok(verdict)
}

impl Session {
    async fn sign(&mut self) -> anyhow::Result<Text> {
        let key = self.key()?;
        let daemon = match self.args.target.to_uppercase().parse::<ProjectId>() {
            Ok(project) => Some((Client::of(&self.args.data.home())?, project)),
            Err(_) => None,
        };
        let mut request = self.open(daemon.as_ref()).await?;
        let Some(key) = key else { return self.export(&request) };

        if let Some(objection) = request.objection_to(key.hash()) {
            let Some((client, project)) =
                daemon.as_ref().filter(|_| request.could_seat(key.hash()))
            else {
                bail!(Refusal(objection));
            };
            self.ask((
                "El borrador nombra a otra clave del mismo rol. ¿Tomar su lugar?",
                "The draft names another key of your role. Take its place?",
            ))?;
            client.take_place(project, key.hash()).await?;
            request = self.open(daemon.as_ref()).await?;
        }
        self.show(&request);
        self.ask(("¿Firmar?", "Sign?"))?;

        let witness = key.witness(request.file().transaction.id());
        let done = match (daemon, self.args.out.clone()) {
            (Some((client, project)), None) => {
                let missing =
                    client.add_witness(&project, &witness).await?.unsigned_places().count();
                sent(&project, missing)
            }
            (_, out) => {
                let beside =
                    || format!("{}.{}.witness", self.args.target, key.hash().short()).into();
                let file = self.write(&out.unwrap_or_else(beside), &witness.envelope())?;
                Text {
                    es: format!("Firmado. Falta entregar {file} a quien pidió la firma."),
                    en: format!("Signed. Hand {file} to whoever asked for your signature."),
                }
            }
        };
        self.report.signed = true;
        Ok(done)
    }

    fn key(&mut self) -> anyhow::Result<Option<SigningKey>> {
        let Means { key, role, .. } = &self.args.means;
        let demo_key = role.as_ref().map(|role| self.args.data.home().key_of(role.as_str()));
        let key =
            key.as_ref().or(demo_key.as_ref()).map(|path| SigningKey::load(path)).transpose()?;
        self.report.key = key.as_ref().map(SigningKey::hash);
        Ok(key)
    }

    async fn open(&mut self, daemon: Option<&(Client, ProjectId)>) -> anyhow::Result<Request> {
        let pinned = self.args.deployment.as_deref().map(Deployment::load).transpose()?;
        let request = match daemon {
            None => {
                Request::inspect(SigningFile::load(Path::new(&self.args.target))?, pinned.as_ref())?
            }
            Some((client, project)) => {
                let home = self.args.data.home();
                self.language = self.args.lang.unwrap_or(
                    home.folder()
                        .map_or(self.language, |folder| folder.configuration.service.language),
                );
                let trusted = pinned.map_or_else(|| home.deployment(), Ok)?;
                let request =
                    Request::inspect(client.signing(project).await?.file, Some(&trusted))?;
                let is_it = matches!(request.inspection(), Inspection::Transition(step) if &step.state.id == project);
                ensure!(is_it, InspectError::Disagrees("transaction"));
                request
            }
        };
        self.language = self.args.lang.or(request.language()).unwrap_or(self.language);
        self.report.tx = Some(request.file().transaction.id());
        self.report.inspection = Some(request.inspection().clone());
        Ok(request)
    }

    fn export(&mut self, request: &Request) -> anyhow::Result<Text> {
        self.show(request);
        let path = self.args.means.envelope.clone().context("give --key, --as or --envelope")?;
        let file = self.write(&path, &request.file().transaction.envelope())?;
        Ok(Text {
            es: format!(
                "La transacción está en {file}, lista para `cardano-cli transaction witness`."
            ),
            en: format!(
                "The transaction is in {file}, ready for `cardano-cli transaction witness`."
            ),
        })
    }

    /// With `--json`, only someone who is about to be asked needs to see it.
    fn show(&self, request: &Request) {
        let description = request.describe(self.report.key, self.language);
        match (self.args.format.json, self.args.yes) {
            (false, _) => println!("{description}"),
            (true, false) => eprintln!("{description}"),
            (true, true) => {}
        }
    }

    fn ask(&self, (es, en): (&str, &str)) -> anyhow::Result<()> {
        if self.args.yes {
            return Ok(());
        }
        eprint!(
            "{} ",
            Text::of((&format!("{es} [sí/no]"), &format!("{en} [yes/no]"))).get(self.language)
        );
        let answer = io::stdin().lines().next().transpose()?.unwrap_or_default().to_lowercase();
        let agrees = ["sí", "si", "s", "yes", "y"].contains(&answer.trim());
        ensure!(
            agrees,
            Refusal(Text::of(("La respuesta no fue «sí».", "The answer was not “yes”.")))
        );
        Ok(())
    }

    /// Never over another file, which could be the key.
    fn write(&mut self, path: &Path, text: &str) -> anyhow::Result<String> {
        let name = path.display().to_string();
        if fs::read_to_string(path).ok().as_deref() != Some(text) {
            let written = fs::File::create_new(path)
                .and_then(|mut file| io::Write::write_all(&mut file, text.as_bytes()));
            written.with_context(|| format!("cannot create {name}"))?;
        }
        self.report.file = Some(path.into());
        Ok(name)
    }
}

fn sent(project: &ProjectId, missing: usize) -> Text {
    match missing {
        0 => Text {
            es: format!("Firmado. {project} ya tiene todas sus firmas."),
            en: format!("Signed. {project} now has all its signatures."),
        },
        _ => Text {
            es: format!("Firmado. Firmas que le faltan a {project}: {missing}."),
            en: format!("Signed. Signatures that {project} still needs: {missing}."),
        },
    }
}

/// The reason not to sign, or else the error as it was.
fn refusal(error: anyhow::Error) -> anyhow::Result<Text> {
    if let Some(fault) = error.downcast_ref::<InspectError>() {
        let Text { es, en } = fault.text();
        return Ok(Text {
            es: format!("No hay que firmar esto: {es}."),
            en: format!("Do not sign this: {en}."),
        });
    }
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(Refusal(text)), _) | (_, Some(ClientError::Refused(text))) => Ok(text.clone()),
        _ => Err(error),
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.en)
    }
}
