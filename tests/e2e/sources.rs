//! `govexe source`, from flags and from a settings file.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

const PORTAL: &str = "crates/adapters/systems/tests/systems/contrat_ar/portal";

/// The exit code, the JSON if any was printed, and the error stream.
fn source(folder: &Path, words: &str) -> (i32, Value, String) {
    let mut command = Command::new(crate::site::binary());
    command.current_dir(folder).args(["source", "--json"]).args(words.split(' '));
    let output = command.output().unwrap();
    let report = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (output.status.code().unwrap(), report, String::from_utf8(output.stderr).unwrap())
}

#[test]
fn the_exit_code_tells_not_found_from_could_not_read() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let ask = |words, at| source(root, &format!("{words} --type contrat-ar --source {at}"));

    let (code, found, _) = ask("get 9/7-0001-lpu26", PORTAL);
    assert_eq!(code, 0);
    assert_eq!(found["contrat-ar"]["answer"]["tender"]["budget"]["amount"], "1806100.00");
    assert_eq!(ask("search puente", PORTAL).1["contrat-ar"]["answer"]["matches"]["total"], 1);
    assert_eq!(ask("get 9-0500-LPU26", PORTAL).0, 1);
    let (code, failed, _) = ask("get 9/7-0001-LPU26", "nowhere");
    assert_eq!((code, &failed["contrat-ar"]["error"]["kind"]), (2, &json!("down")));
}

#[test]
fn a_settings_file_switches_sources_on_and_off() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("home")).unwrap();
    write("home/pagos.csv", "Contrato;paid\nC-1;1.250\nC-2;mucho\n");
    write("home/DTO-2026-1.pdf", "%PDF-1.7 fictional");
    write(
        "home/govexe.toml",
        "[adapters.pagos]\ntype = 'accounting'\nsource = 'pagos.csv'\ncurrency = 'ARS'\n\
         table = { decimal = ',', columns.contract = 'Contrato' }\n\
         [adapters.acts]\ntype = 'registry'\nsource = '.'\nenabled = false\n",
    );
    let ask = |words| source(folder.path(), &format!("{words} --settings home/govexe.toml"));

    let (code, checked, _) = ask("check");
    assert_eq!((code, checked.get("acts")), (1, None));
    assert_eq!(checked["pagos"]["report"]["skipped"][0]["row"], 3);
    assert_eq!(ask("get c-1").1["pagos"]["answer"]["payments"][0]["paid"]["amount"], "1250.00");

    assert_eq!(ask("get dto-2026-1 --name acts --out act.pdf").0, 0);
    assert_eq!(fs::read_to_string(folder.path().join("act.pdf")).unwrap(), "%PDF-1.7 fictional");
    assert_eq!(
        ask("get dto-2026-1 --name acts --out home/pagos.csv").0,
        2,
        "it overwrites nothing"
    );
}

#[test]
fn a_misspelt_key_is_refused() {
    for key in ["enabeld", "http.tokenfile", "table.decimals"] {
        let words = format!("check --type accounting --source a.csv --set {key}=x");
        let (code, _, error) = source(Path::new("."), &words);
        assert!(code == 2 && error.contains("unknown field"), "{error}");
    }
}

#[test]
fn a_system_is_read_through_the_listed_tools_of_its_mcp_server() {
    const TOKEN: &str = "fictional0token0of0the0system";
    let releases =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(PORTAL).join("../../ocds/releases.json");
    let mut judge = govexe_devnet::judge::command("mcp-server.js").unwrap();
    judge.arg(TOKEN).arg(releases).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = judge.spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    let (port, folder) = (lines.next().unwrap(), tempfile::tempdir().unwrap());
    let address = format!("type = 'mcp'\nsource = 'http://127.0.0.1:{port}/mcp'");
    let tool = |kind: &str, name: &str, known: &str| {
        format!(
            "[adapters.{name}]\n{address}\nhttp.token_file = 'token'\n\
             tools.{kind} = {{ name = '{name}', argument = 'id', known = '{known}' }}\n"
        )
    };
    let payments = "currency = 'ARS'\ntable.records = 'filas'\n\
        table.columns = { contract = 'contrato', paid = 'neto', order = 'op' }\n";
    let settings = [
        tool("tender", "procesos", "ocds-fict10-1"),
        tool("document", "actos", "DTO-1"),
        tool("payments", "pagos", "C-1") + payments,
    ];
    fs::write(folder.path().join("govexe.toml"), settings.concat()).unwrap();
    fs::write(folder.path().join("token"), TOKEN).unwrap();
    let ask = |words: &str| source(folder.path(), &format!("{words} --settings govexe.toml"));
    let get = |name: &str, number: &str| {
        let (code, mut report, _) = ask(&format!("get {number} --name {name}"));
        (code, report[name].take())
    };

    assert_eq!(ask("check").0, 0);
    let paid = get("pagos", "C-1").1["answer"]["payments"].take();
    assert_eq!((paid[0]["paid"]["amount"].as_str(), paid.get(1)), (Some("1250.50"), None));
    assert_eq!(get("procesos", "ocds-fict10-1").1["answer"]["tender"]["number"], "ocds-fict10-1");
    assert_eq!(get("actos", "DTO-1").1["answer"]["document"]["name"], "DTO-1.pdf");
    for (name, number) in [("pagos", "C-7"), ("procesos", "ocds-none"), ("actos", "DTO-2")] {
        assert_eq!(get(name, number).0, 1, "{number}");
    }
    for (name, number) in [("pagos", "C-2"), ("pagos", "C-9"), ("actos", "DTO-3")] {
        let (code, failed) = get(name, number);
        assert!(code == 2 && !failed.to_string().contains(TOKEN), "{failed}");
    }
    drop(server.stdin.take());
    server.wait().unwrap();
    let called = std::collections::BTreeSet::from_iter(lines);
    assert_eq!(called, ["actos", "pagos", "procesos"].map(|it| format!("2026-07-28 {it}")).into());
    assert_eq!(get("pagos", "C-1").1["error"]["kind"], "down");
}
