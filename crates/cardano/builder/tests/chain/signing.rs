//! A signer is shown what the transaction does, or nothing.

use govexe_core::{
    Digest, Salt, Stage,
    attestation::{Attestation, DeploymentRules},
    canonical_json,
    evidence::{Entry, Manifest, Metadata, Nature},
    record::{Hidden, Record, Secret, Value},
    rules::Registry,
};
use govexe_ledger::{
    Book, Documents,
    InspectError::{self, *},
    Inspection, SigningFile, Transaction,
};
use pallas_codec::{
    minicbor,
    utils::{NonEmptySet, Nullable},
};
use pallas_primitives::conway::Tx;

use crate::bench::{Bench, ENTRE_RIOS, key};

fn text(value: &impl serde::Serialize) -> String {
    String::from_utf8(canonical_json(value).unwrap()).unwrap()
}

fn file(bench: &Bench, transaction: Transaction, documents: Option<Documents>) -> SigningFile {
    let is_source = |source: &&Transaction| {
        transaction
            .inputs()
            .iter()
            .chain(transaction.reference_inputs())
            .any(|at| at.tx == source.id())
    };
    let sources = bench.history.iter().filter(is_source).cloned().collect();
    let deployment = bench.deployment.clone();
    let (format, orders) = Default::default();
    SigningFile { format, transaction, sources, documents, orders, deployment }
}

/// A payment whose documents were changed by `lie` before they were hashed.
fn payment(lie: impl Fn(&mut Record, &mut Attestation)) -> SigningFile {
    let mut bench = Bench::entre_rios();
    let project = bench.project_in(Stage::Payment);
    let (mut transition, places) = bench.plan(&project, "payment", Stage::Payment);
    let govexe_core::Transition { action, from, to, kind, .. } = transition.clone();
    let (configuration, salt, none) = (text(&*ENTRE_RIOS), Salt::new([1; 16]), Digest::of(b""));
    let record = serde_json::json!({
        "format": "govexe.record/2", "project": project, "action": action, "from": from, "to": to,
        "kind": kind, "effect": "payment", "items": [], "checks": [],
    });
    let mut record: Record = serde_json::from_value(record).unwrap();
    let mut attestation = Attestation {
        format: Default::default(),
        project,
        component: Digest::of(b"agent"),
        configuration: Digest::of(configuration.as_bytes()),
        deployment: DeploymentRules { mandates: none, sharing: none, tables: none },
        history: None,
        state: transition.spends,
        evidence: none.into(),
        journal: vec![],
        earlier: vec![],
    };
    lie(&mut record, &mut attestation);

    let (record, secret) =
        (text(&record), text(&Secret::new(salt, Hidden::Value(Value::Text("ana".into())))));
    let entries =
        [(&record, Nature::Record), (&secret, Nature::Secret)].map(|(text, nature)| Entry {
            label: nature.to_string(),
            hash: Digest::of(text.as_bytes()),
            metadata: Metadata { nature },
        });
    let manifest = text(&Manifest { format: Default::default(), salt, entries: entries.into() });
    transition.evidence = Digest::of(manifest.as_bytes()).into();
    let attestation = text(&Attestation { evidence: transition.evidence, ..attestation });
    transition.attestation = Digest::of(attestation.as_bytes()).into();
    let documents = Documents {
        past: None,
        record,
        annex: None,
        secrets: vec![secret],
        manifest,
        attestation,
        configuration,
    };
    file(&bench, bench.compose(&transition, &places, None).unwrap(), Some(documents))
}

fn inspect(file: &SigningFile) -> Result<Inspection, InspectError> {
    let travelled: SigningFile =
        serde_json::from_str(&serde_json::to_string(file).unwrap()).unwrap();
    travelled.inspect(&file.deployment)
}

fn reshaped(file: &SigningFile, change: impl FnOnce(&mut Tx)) -> Result<Inspection, InspectError> {
    let mut tx: Tx = minicbor::decode(file.transaction.bytes()).unwrap();
    change(&mut tx);
    let transaction = Transaction::from_bytes(minicbor::to_vec(tx).unwrap()).unwrap();
    inspect(&SigningFile { transaction, ..file.clone() })
}

#[test]
fn a_transition_shows_its_record_and_who_signs_as_what() {
    let Ok(Inspection::Transition(decision)) = inspect(&payment(|_, _| ())) else { panic!() };
    assert_eq!(
        (decision.record.effect.as_str(), decision.component),
        ("payment", Digest::of(b"agent"))
    );
    assert_eq!(
        Vec::from_iter(decision.places.iter().map(|place| place.role.as_str())),
        ["comptroller", "finance"]
    );
}

#[test]
fn one_changed_byte_in_any_document_is_named() {
    let good = payment(|_, _| ());
    type Part = fn(&mut Documents) -> &mut String;
    let parts: [(_, Part); 5] = [
        ("record", |documents| &mut documents.record),
        ("secrets", |documents| &mut documents.secrets[0]),
        ("manifest", |documents| &mut documents.manifest),
        ("attestation", |documents| &mut documents.attestation),
        ("configuration", |documents| &mut documents.configuration),
    ];
    for (name, part) in parts {
        let mut file = good.clone();
        part(file.documents.as_mut().unwrap()).push(' ');
        assert_eq!(inspect(&file), Err(Altered(name)));
    }
    assert_eq!(
        inspect(&SigningFile { documents: None, ..good.clone() }),
        Err(Missing("documents"))
    );
    assert_eq!(inspect(&SigningFile { sources: vec![], ..good }), Err(Missing("sources")));
}

#[test]
fn documents_that_hash_well_but_tell_another_story_are_refused() {
    let harmless = payment(|record, _| record.kind = "certificate".parse().unwrap());
    assert_eq!(inspect(&harmless), Err(Disagrees("record")));
    assert_eq!(
        inspect(&payment(|record, _| record.from = Some(Stage::Mandate))),
        Err(Disagrees("record"))
    );
    let stale = payment(|_, attestation| attestation.state = govexe_core::TxHash::new([0; 32]));
    assert_eq!(inspect(&stale), Err(Disagrees("attestation")));
}

#[test]
fn another_deployment_or_other_validators_are_refused() {
    let mut file = payment(|_, _| ());
    let trusted = file.deployment.clone();
    file.deployment.scripts.project.hash = trusted.scripts.book.hash;
    assert_eq!(file.inspect(&trusted), Err(OtherDeployment));
    assert_eq!(inspect(&file), Err(UnknownValidators));
}

#[test]
fn any_other_shape_of_transaction_is_refused() {
    let file = payment(|_, _| ());
    let shapes: [(_, fn(&mut Tx)); 8] = [
        ("it makes other payments", |tx| {
            let body = &mut tx.transaction_body;
            let again = body.outputs[0].clone();
            body.outputs.push(again);
        }),
        ("it moves no project, registry or book of this deployment", |tx| {
            tx.transaction_body.outputs.clear()
        }),
        ("it has fields that no draft has", |tx| {
            tx.transaction_body.withdrawals = Some([(vec![0xe0; 29].into(), 1)].into())
        }),
        ("it mints other tokens", |tx| {
            let names = [(vec![1].into(), 1.try_into().unwrap())].into();
            tx.transaction_body.mint = Some([([1; 28].into(), names)].into());
        }),
        ("it spends more than a project and a top-up", |tx| {
            let body = &mut tx.transaction_body;
            body.inputs =
                [&body.inputs[..], body.reference_inputs.as_ref().unwrap()].concat().into();
        }),
        ("it asks for other signers than it records", |tx| {
            tx.transaction_body.required_signers =
                NonEmptySet::from_vec(vec![(*key(1).as_bytes()).into()]);
        }),
        ("it seals other metadata than it carries", |tx| tx.auxiliary_data = Nullable::Null),
        ("its note says something else", |tx| {
            (tx.auxiliary_data, tx.transaction_body.auxiliary_data_hash) = (Nullable::Null, None);
        }),
    ];
    for (what, change) in shapes {
        assert_eq!(reshaped(&file, change), Err(Shape(what)));
    }
}

#[test]
fn a_change_of_governance_shows_before_and_after() {
    let mut bench = Bench::entre_rios();
    let (before, after) = (bench.registry(), Registry { roles: [].into(), ..bench.registry() });
    let transaction =
        bench.govern(|composer, from| composer.change_registry(&after, from)).unwrap();
    assert_eq!(
        inspect(&file(&bench, transaction, None)),
        Ok(Inspection::Registry { before, after })
    );

    let (book, rules) = (Book { version: 2, ..bench.book() }, ENTRE_RIOS.rulebook(2).unwrap());
    let transaction =
        bench.govern(|composer, from| composer.change_book(&book, Some(&rules), from)).unwrap();
    let publication = file(&bench, transaction, None);
    let Ok(Inspection::Book { before, after, rulebook }) = inspect(&publication) else { panic!() };
    assert_eq!(
        (before.version, after, rulebook.unwrap().edges.len()),
        (1, book, rules.edges.len())
    );

    let hidden = reshaped(&publication, |tx| tx.transaction_body.outputs.swap(1, 2));
    assert_eq!(hidden, Err(Shape("it makes other payments")));
    let mint = file(
        &bench,
        {
            let mut other = bench.clone();
            other.blank(5_000_000);
            other.history.pop().unwrap()
        },
        None,
    );
    assert!(matches!(inspect(&mint), Err(Shape(_))));
}
