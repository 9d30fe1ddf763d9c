//! Chat as a command among others.

use std::{fs::File, io::Write, process::Stdio};

use crate::site::{Site, assert_says, printed};

#[test]
fn a_closed_pipe_is_no_failure_and_files_have_a_limit_together() {
    let site = Site::running();
    for (arguments, typed) in [
        (&["chat", "--as", "works", "--say", "help"][..], ""),
        (&["chat", "--as", "works"], "help\n"),
        (&["mcp"], "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"ping\"}\n"),
        (&["verify", "--json"], ""),
        (&["identity", "list"], ""),
    ] {
        let mut command = site.command(arguments);
        command.stdin(Stdio::piped()).stdout(std::io::pipe().unwrap().1).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // It stays open, so the command must end by itself.
        let mut keyboard = child.stdin.take().unwrap();
        keyboard.write_all(typed.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(0), "{arguments:?}: {}", printed(&output));
        assert!(!printed(&output).contains("pipe"), "{arguments:?}: {}", printed(&output));
    }

    let scan = site.path("scan.pdf");
    File::create(&scan).unwrap().set_len(250 << 20).unwrap();
    let mut command = site.command(&["chat", "--as", "works"]);
    let refused = command.arg("--attach").args([&scan; 5]).output().unwrap();
    assert_eq!(refused.status.code(), Some(2));
    assert_says(&printed(&refused), "up to 1024 MB in all");
}
