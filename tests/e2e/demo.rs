//! `govexe demo`, as its reader and as another ledger see it.

use std::{collections::BTreeSet, fs, path::Path};

use govexe_devnet::{Dump, judge};
use serde_json::{Value, json};

use crate::site::{Site, assert_says, govexe, json, printed};

fn column<'a>(project: &'a Value, name: &str) -> Vec<&'a Value> {
    project["transitions"].as_array().unwrap().iter().map(|step| &step[name]).collect()
}

#[test]
fn a_newcomer_sees_the_conversation_and_a_table_and_scalus_accepts_every_transaction() {
    let folder = tempfile::tempdir().unwrap();
    let output =
        govexe(&["demo", "--dump-chain", "chain.json"]).current_dir(&folder).output().unwrap();
    let text = printed(&output);
    assert!(output.status.success(), "{text}");
    assert_says(&text, "! yellow The award is within the official budget");
    assert_says(&text, "nota-de-credito.txt is about a credit note");
    assert_says(&text, "certificado.xlsx");
    assert_says(&text, "borne out by the document's arithmetic");
    assert_says(&text, "Total 17 1");
    assert_says(&text, "12/12 12/12");
    assert_says(&text, "Contracted: ARS 936,450,000.00 Paid: ARS 936,450,000.00");
    for jargon in ["utxo", "datum", "lovelace", "token"] {
        assert!(!text.to_lowercase().contains(jargon), "{jargon}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "the demo leaves nothing behind");

    let dump: Dump =
        serde_json::from_slice(&fs::read(folder.path().join("chain.json")).unwrap()).unwrap();
    let sent = serde_json::to_value(&dump).unwrap()["transactions"].clone();
    let on_chain = sent.as_array().unwrap();
    for judge in [judge::scalus, judge::cip21] {
        let verdicts = judge(std::slice::from_ref(&dump)).unwrap().remove(0);
        assert!(verdicts.len() > 12 && verdicts.len() == on_chain.len());
        assert!(verdicts.iter().all(|verdict| verdict.accepted), "{verdicts:?}");
    }
    for private in ["Ceibos", "Ficticia", "999-0001", "936450000", "Ministra"] {
        let encoded: String = private.bytes().map(|byte| format!("{byte:02x}")).collect();
        assert!(!sent.to_string().contains(&encoded), "{private} is on chain");
    }
}

#[test]
#[ignore = "reads ../shared"]
fn a_real_road_from_shared_data_goes_through_all_five_stages() {
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/contratar");
    let demo = |number| {
        govexe(&["demo", "--json", "--tender", number, "--contratar"]).arg(&files).output().unwrap()
    };
    let report = json(&demo("46/17-0140-LPU22"));
    let road = &report["projects"][0];
    assert_eq!((&road["stage"], &road["status"]), (&json!("closure"), &json!("closed")));
    assert_eq!(road["contracted"], json!({ "ARS": "334777483.96" }));
    let stages: BTreeSet<_> = column(road, "to").iter().map(ToString::to_string).collect();
    assert_eq!(stages.len(), 5);
    assert_eq!(column(road, "kind").iter().filter(|kind| **kind == "payment").count(), 2);
    let award = &road["transitions"][3];
    assert_eq!(
        (&award["authority_signatures"], &award["warnings"]),
        (&json!(2), &json!({ "within_budget": "yellow" }))
    );
    assert_eq!((&report["verified"], &report["replayed"]), (&json!(12), &json!(12)));

    let unknown = demo("46/17-9999-LPU22");
    assert_eq!(unknown.status.code(), Some(2));
    assert_says(&printed(&unknown), "has no tender \"46/17-9999-LPU22\"");
}

#[test]
fn all_takes_each_procedure_as_far_as_its_state() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        fs::write(folder.path().join(format!("onc-contratar-{name}.csv")), text).unwrap()
    };
    write(
        "procedimientos",
        "procedimiento_numero,procedimiento_nombre,organismo_nombre,expediente_procedimiento_numero,procedimiento_estado,procedimiento_tipo,presupuesto_oficial_monto,publicacion_contratar_fecha\n\
         9-0001-LPU24,Obra ficticia “uno”,Ficticio,EE-1,Adjudicado,Licitación Pública,1000.00,2024-03-04 08:00:00\n\
         9-0002-LPU24,Obra ficticia dos,Ficticio,EE-2,Desierto,Licitación Pública,1000.00,2024-03-04 08:00:00\n\
         9-0003-LPU24,Obra ficticia tres,Ficticio,EE-3,Publicado,Licitación Pública,1000.00,2024-03-04 08:00:00\n",
    );
    write(
        "contratos",
        "contrato_numero,procedimiento_numero,expediente_procedimiento_numero,numero_obra,contrato_perfeccionamiento_fecha,contratista_cuit,contratista_razon_social,contrato_monto,contrato_moneda\n\
         9-0001-CON24,9-0001-LPU24,EX-1,9-1-OBR,2024-06-10T00:00:00,30-71234567-1,Ficticia S.A.,400.10,ARS\n\
         9-0001-CON24,9-0001-LPU24,EX-1,9-2-OBR,2024-06-10T00:00:00,30-71234567-1,Ficticia S.A.,400.10,ARS\n\
         9-0002-CON24,9-0001-LPU24,EX-1,9-3-OBR,2024-06-10T00:00:00,30-71234567-1,Ficticia S.A.,50.25,ARS\n\
         9-0003-CON24,9-0001-LPU24,EX-1,9-3-OBR,,30-71234567-1,Ficticia S.A.,50.25,ARS\n",
    );
    let report = json(
        &govexe(&["demo", "--json", "--all", "--contratar"]).arg(folder.path()).output().unwrap(),
    );
    let mut projects = report["projects"].as_array().unwrap().clone();
    projects.sort_by_key(|project| project["tender"].to_string());
    let ends: Vec<_> = projects
        .iter()
        .map(|it| json!([it["stage"], it["status"], it["contracted"], it["likely_reissues"]]))
        .collect();
    let expected = json!([
        ["payment", "active", { "ARS": "500.60" }, ["9-0003-CON24"]],
        ["procurement", "annulled", {}, []],
        ["procurement", "active", {}, []],
    ]);
    assert_eq!(json!(ends), expected);
    assert_eq!((&report["verified"], &report["replayed"]), (&json!(11), &json!(11)));
}

#[test]
fn the_small_province_has_works_in_every_state_late_ones_and_a_batch_that_waits() {
    let mut site = Site::empty();
    let summary = json(&site.run(&["demo", "--province", "--json"]));
    let projects = summary["projects"].as_array().unwrap();
    let all =
        |name: &str| BTreeSet::from_iter(projects.iter().map(|it| it[name].as_str().unwrap()));
    assert_eq!((projects.len(), all("stage").len(), all("status").len()), (38, 5, 4));
    site.start();
    assert_says(
        &site.say("auditor", "which works are late?").text,
        "Red de agua potable de Villa Ejemplo",
    );
    crate::asking::recorded::check(&mut site);
    let signed = json(&site.run(&["sign", "--pending", "--as", "works", "--yes", "--json"]));
    assert_eq!(signed["drafts"].as_array().unwrap().len(), 8);
}
