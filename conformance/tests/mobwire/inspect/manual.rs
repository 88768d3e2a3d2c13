//! The output in docs/inspector.md is the command's own.

use std::fs;
use std::path::Path;

use crate::support::Folder;

#[test]
fn the_manuals_sessions_are_true() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let page = fs::read_to_string(docs.join("inspector.md")).unwrap();
    let folder = Folder::new();
    for name in ["moa.pcap", "zombie.pcap"] {
        folder.write(&format!("docs/{name}"), fs::read(docs.join(name)).unwrap());
    }

    let blocks = page.split("```console\n$ mobwire ").skip(1);
    let sessions: Vec<_> = blocks
        .map(|block| block.split_once("```").unwrap().0.split_once('\n').unwrap())
        .collect();
    assert!(sessions.len() >= 5);
    for (command, shown) in sessions {
        let output = folder.run(&command.split(' ').collect::<Vec<_>>());
        // A terminal mixes the two, and the page leaves lines out at "…".
        let mut printed = [output.stdout.lines(), output.stderr.lines()];
        for line in shown.lines().filter(|line| *line != "…") {
            let stream = printed
                .iter_mut()
                .find(|lines| (**lines).clone().any(|printed| printed == line));
            let stream =
                stream.unwrap_or_else(|| panic!("`{command}` does not print {line:?} there"));
            stream.find(|printed| *printed == line);
        }
    }
}
