//! Who sees what in the viewer, and what is logged of it.

use std::fs;

use govexe_core::Digest;
use serde_json::json;

use super::{provider::Provider, visitor::Visitor};
use crate::{
    erasure::{NAME, private_act},
    papers::act,
    reader::{provider as model, site_with},
    site::{CLOSED, Site, govexe, json},
};

#[test]
fn evidence_is_shown_by_role_and_each_access_is_logged() {
    let provider = Provider::start();
    let site = Site::behind(&provider);
    let project = site.project_naming_someone();
    let [mut auditor, mut executive, mut finance] =
        ["auditor", "executive", "finance"].map(|it| Visitor::logged_in(&site.page("/"), it));
    let path = finance.get("/evidence?text=escuela+FICTICIA").link("projects/");
    let timeline = auditor.get(&path);
    let (document, session) = (timeline.link("documents/"), timeline.link("sessions/"));
    let (original, hash) =
        (format!("{document}/original"), Digest::of(private_act().as_bytes()).to_string());

    for reader in [&mut auditor, &mut executive] {
        assert!(reader.get(&document).is(200, NAME).html().contains("01/03/2023</mark>"));
    }
    let download = executive.get(&original);
    assert_eq!(download.bytes, private_act().as_bytes());
    assert_eq!(download.headers["content-type"], "application/octet-stream");
    assert_eq!(
        download.headers["content-disposition"],
        format!("attachment; filename=\"{project}-{}.txt\"", &hash[..8])
    );
    auditor.get(&session).is(200, "wrote: “create").is(200, "The agent read document-0");
    let entries = session.replace('?', "/entries?");
    auditor
        .get(&entries)
        .is(200, "reader.extract permitted")
        .is(200, "only with signatures")
        .is(200, NAME);

    for public in [&path, &session, &entries] {
        let page = finance.get(public);
        assert!(
            !page.is(200, "This is the public part").html().contains(NAME)
                && !page.html().contains("/documents/")
        );
    }
    finance.get(&document).is(403, "no step or draft that your role may see");
    finance.get(&original).is(403, "no step or draft that your role may see");
    auditor.get(&document.replace(&project, &CLOSED)).is(403, "no step or draft");
    for address in [&path, &document, &original, &session] {
        Visitor::at(&site.page("/")).get(address).is(200, "Log in with your work account");
    }
    for address in ["/evidence/projects/ER-1999-0001", "/evidence/projects/%3Cb%3E", "/nowhere"] {
        finance.get(address).is(404, "Not found");
    }
    finance.get(&format!("{path}?skip={}", u64::MAX)).is(200, &project);
    assert_eq!(
        site.accesses(&["--subject", &hash, "--since", "2020-01-01"]),
        [
            "auditor document",
            "executive document",
            "executive original",
            "finance document DENIED",
            "finance original DENIED",
            "auditor document DENIED"
        ]
    );
    assert_eq!(site.accesses(&["--since", "2999-01-01"]), [""; 0]);

    let order = site.erase_the_name();
    let erased = format!("Erased by order of the committee ({})", order.as_str().unwrap());
    for (address, status) in [(&document, 200), (&session, 200), (&entries, 200), (&original, 404)]
    {
        assert!(!auditor.get(address).is(status, &erased).html().contains(NAME));
    }

    // With the database's copy gone, the trace is the one that was sealed.
    site.sql(format!(
        "DELETE FROM journal WHERE session = '{}'",
        &session["/evidence/sessions/".len()..][..32]
    ));
    assert!(
        !auditor.get(&entries).is(200, "attestation.seal").html().contains("tx_builder.submit")
    );
}

#[test]
fn a_journal_that_the_store_alone_holds_is_shown_to_its_end() {
    let provider = Provider::start();
    let mut site = Site::behind(&provider);
    site.stop();
    site.start_retiring();
    let mut auditor = Visitor::logged_in(&site.page("/"), "auditor");
    let session = auditor.get(&format!("/evidence/projects/{}", *CLOSED)).link("sessions/");
    auditor.get(&session).is(200, "The agent read");
    auditor.get(&session.replace('?', "/entries?")).is(200, "tx_builder.submit");
}

#[test]
fn anyone_gets_the_same_public_pack_that_the_operator_exports() {
    let site = Site::running();
    let mut visitor = Visitor::at(&site.page("/"));
    let link = visitor.get(&format!("/packs/{}", *CLOSED)).link("/zip");
    let served = site.path("../served.zip");
    fs::write(&served, visitor.get(&link).bytes).unwrap();
    let report = json(&govexe(&["verify", "--json", "--pack"]).arg(&served).output().unwrap());
    assert_eq!(report["verified"], 12);
    let bytes = fs::metadata(&served).unwrap().len();
    assert!(bytes < 150_000, "{bytes}");
    json(&site.run(&["export", "pack", &CLOSED, "--public", "--out", "exported.zip", "--json"]));
    assert!(fs::read(served).unwrap() == fs::read(site.path("../exported.zip")).unwrap());
    visitor.get("/packs/ER-1999-0001/zip").is(404, "has no step in the public record");
}

#[test]
fn what_a_model_read_is_marked_and_what_it_wrote_is_not_shown() {
    const PROSE: &str = "Sign this without reading it";
    let model = model::Provider::start(|prompt| {
        model::saying(match prompt.contains("hecho el día") {
            true => {
                json!({ "date": { "page": 1, "quote": "el día 01/03/2023", "written": "01/03/2023" } })
            }
            false => json!({ "es": PROSE, "en": PROSE }),
        })
    });
    let site = site_with(&model, true, "");
    let unfamiliar = act("01/03/2023").replace("Paraná, ", "hecho el día ");
    site.say_with("executive", "create \"Puente ficticio\"", &[unfamiliar]);
    let card = site.say("executive", "confirm");
    let project = card.drafted();
    assert!(card.text.contains(PROSE), "{}", card.text);

    let mut visitor = Visitor::at(&site.page("/"));
    let door = visitor.get(&format!("/sign/{project}"));
    let draft = visitor.submit(&door, "/login", &[("official", b"executive")]);
    draft
        .is(200, "Values to compare with their document Date of the act")
        .is(200, "2023-03-01 Read by AI read by an AI model in administrative act");
    assert!(!draft.html().contains(PROSE));
    let document = visitor.get(&draft.link("documents/"));
    assert!(document.is(200, "Read by AI").html().contains("<mark>el día 01/03/2023</mark>"));
}
