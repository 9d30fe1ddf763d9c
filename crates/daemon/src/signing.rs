//! What a signer is given, and what is checked when a signature comes back.

use govexe_cardano::{Documents, SigningFile, Witness};
use govexe_core::{
    Digest, KeyHash, Language, Money, ProjectId, Text,
    attestation::Attestation,
    draft::Draft,
    evidence::{Manifest, Nature},
    record::Record,
    rules::Place,
};
use govexe_desk::DeskError;
use serde::{Deserialize, Serialize};

use crate::Services;

#[derive(Debug, Serialize, Deserialize)]
pub struct Signing {
    pub draft: Draft,
    pub file: SigningFile,
}

/// Why a signature is not taken. Nothing has changed.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.text().get(Language::En))]
pub enum SigningError {
    NoDraft(ProjectId),
    WrongSigner { project: ProjectId, needed: Text },
    OutOfMandate,
    AlreadySigned,
    OtherDraft,
}

impl SigningError {
    pub fn text(&self) -> Text {
        match self {
            Self::NoDraft(project) => Text {
                es: format!("{project} no tiene ningún borrador a la firma."),
                en: format!("{project} has no draft out for signature."),
            },
            Self::WrongSigner { project, needed: Text { es, en } } => Text {
                es: format!(
                    "Esta clave no puede firmar el borrador de {project}, que espera a: {es}. No cambió nada."
                ),
                en: format!(
                    "This key cannot sign the draft of {project}, which waits for: {en}. Nothing has changed."
                ),
            },
            Self::OutOfMandate => Text::of((
                "El mandato de esta clave no está vigente, o no alcanza para este monto.",
                "This key's mandate is not in force, or does not reach this amount.",
            )),
            Self::AlreadySigned => Text::of((
                "Alguien ya firmó, así que los firmantes no pueden cambiar. Para reemplazar a uno, devolvé el borrador y proponelo de nuevo.",
                "Someone has already signed, so the signers cannot change. To replace one, send the draft back and propose it again.",
            )),
            Self::OtherDraft => Text::of((
                "El borrador cambió desde que lo abriste. Abrilo y firmá de nuevo.",
                "The draft has changed since you opened it. Open it and sign again.",
            )),
        }
    }
}

impl Services {
    /// The open draft of a project, with all that is needed to check it on another machine.
    pub async fn signing(&self, project: &ProjectId) -> anyhow::Result<Signing> {
        let open = self.desk.unsigned(project).await?;
        let (draft, transaction) = open.ok_or_else(|| SigningError::NoDraft(project.clone()))?;
        let manifest = self.text(draft.transition.evidence.into()).await?;
        let attestation = self.text(draft.transition.attestation.into()).await?;
        let listed: Manifest = serde_json::from_str(&manifest)?;
        let part = |nature| {
            listed.find(nature).ok_or_else(|| anyhow::anyhow!("the manifest has no {nature}"))
        };
        let documents = Documents {
            record: self.text(part(Nature::Record)?).await?,
            annex: self.text(part(Nature::Annex)?).await?,
            configuration: self
                .text(serde_json::from_str::<Attestation>(&attestation)?.configuration)
                .await?,
            manifest,
            attestation,
        };
        let file = SigningFile {
            sources: self.index.sources(&transaction).await?,
            deployment: (**self.index.deployment()).clone(),
            documents: Some(documents),
            transaction,
        };
        Ok(Signing { draft, file })
    }

    /// Before the first signature, gives a place to another holder of its role.
    pub async fn take_place(&self, project: &ProjectId, key: KeyHash) -> anyhow::Result<Draft> {
        let draft = self.open_draft(project).await?;
        if draft.places.iter().any(|place| place.key == key) {
            return Ok(draft);
        }
        let registry = self.index.registry()?;
        let role =
            draft.places.iter().map(|place| &place.role).find(|role| registry.holds(role, &key));
        let role = role.ok_or_else(|| self.wrong_signer(&draft))?.clone();
        self.check_mandate(&draft, key).await?;
        self.desk
            .substitute(project, Place { role, key }, None)
            .await
            .map_err(|it| self.explain(it, &draft))
    }

    pub async fn add_witness(
        &self,
        project: &ProjectId,
        witness: Witness,
    ) -> anyhow::Result<Draft> {
        let draft = self.open_draft(project).await?;
        if draft.places.iter().any(|place| place.key == witness.key()) {
            self.check_mandate(&draft, witness.key()).await?;
        }
        self.desk.add_witness(project, witness).await.map_err(|error| self.explain(error, &draft))
    }

    /// Mandates narrow what the registry allows. A seated key that they do not name may sign.
    pub(crate) fn may_sign(&self, key: KeyHash, amounts: &[Money]) -> bool {
        let local = self.rules.local();
        let official = local.folder.mandates.holder_of(key);
        official.is_none_or(|it| it.in_office(self.rules.today()) && it.may_sign_for(amounts))
    }

    async fn check_mandate(&self, draft: &Draft, key: KeyHash) -> anyhow::Result<()> {
        let manifest: Manifest =
            serde_json::from_str(&self.text(draft.transition.evidence.into()).await?)?;
        let record = manifest
            .find(Nature::Record)
            .ok_or_else(|| anyhow::anyhow!("the manifest has no record"))?;
        let record: Record = serde_json::from_str(&self.text(record).await?)?;
        Ok(self.may_sign(key, &record.amounts()).then_some(()).ok_or(SigningError::OutOfMandate)?)
    }

    async fn open_draft(&self, project: &ProjectId) -> anyhow::Result<Draft> {
        Ok(self
            .desk
            .open_draft(project)
            .await?
            .ok_or_else(|| SigningError::NoDraft(project.clone()))?)
    }

    async fn text(&self, hash: Digest) -> anyhow::Result<String> {
        Ok(String::from_utf8(self.store.get(hash).await?.into())?)
    }

    fn explain(&self, error: DeskError, draft: &Draft) -> anyhow::Error {
        match error {
            DeskError::WrongSigner { .. } | DeskError::NotAHolder { .. } => {
                self.wrong_signer(draft).into()
            }
            DeskError::AlreadySigned => SigningError::AlreadySigned.into(),
            DeskError::BadSignature(_) | DeskError::Stale(_) => SigningError::OtherDraft.into(),
            DeskError::NoDraft | DeskError::Expired => {
                SigningError::NoDraft(draft.transition.project.clone()).into()
            }
            other => other.into(),
        }
    }

    fn wrong_signer(&self, draft: &Draft) -> SigningError {
        let local = self.rules.local();
        let roles = &local.folder.configuration.states.roles;
        let label = |place: &Place| {
            roles.get(&place.role).cloned().unwrap_or_else(|| Text::verbatim(&place.role))
        };
        let needed = Text::join(draft.unsigned_places().map(label), ", ");
        SigningError::WrongSigner { project: draft.transition.project.clone(), needed }
    }
}
