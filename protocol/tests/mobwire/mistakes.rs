//! What the compiler says of `tests/mistakes/derives.rs`. Only our own words are held, since the rest
//! changes with the compiler.

use std::{collections::BTreeMap, fs, path::Path, process::Command};

use serde_json::Value;

#[test]
fn each_mistake_gives_one_error_that_names_the_fix() {
    let library = Path::new(env!("CARGO_MANIFEST_DIR"));
    let source = library.join("tests/mistakes/derives.rs");
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mistakes");
    let manifest = format!(
        "package = {{ name = 'mistakes', edition = '2024' }}\nlib.path = {source:?}\n\
         dependencies.mobwire.path = {library:?}\n[workspace]"
    );
    fs::create_dir_all(&project).unwrap();
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::copy(library.join("../Cargo.lock"), project.join("Cargo.lock")).unwrap();
    let check = Command::new(env!("CARGO"))
        .args([
            "check",
            "--offline",
            "--message-format=json",
            "--target-dir=target",
        ])
        .current_dir(project)
        .output()
        .unwrap();

    let mut errors = BTreeMap::<usize, Vec<String>>::new();
    for report in serde_json::Deserializer::from_slice(&check.stdout).into_iter::<Value>() {
        let message = &report.unwrap()["message"];
        let mut spans = message["spans"].as_array().into_iter().flatten();
        if message["level"] == "error"
            && let Some(span) = spans.find(|span| span["is_primary"] == true)
        {
            // The quoted source line holds the expected words too.
            let lines = message["rendered"].as_str().unwrap().lines();
            let said = Vec::from_iter(lines.filter(|line| !line.contains("//~")));
            let line = span["line_start"].as_u64().unwrap() as usize;
            errors.entry(line).or_default().push(said.join("\n"));
        }
    }
    assert!(
        !errors.is_empty(),
        "{}",
        String::from_utf8_lossy(&check.stderr)
    );

    for (number, line) in (1..).zip(fs::read_to_string(source).unwrap().lines()) {
        let words = line.split_once(" //~ ").map(|(_, words)| words);
        let mut said = errors.remove(&number).unwrap_or_default();
        // Cargo prints a report once, however often it comes.
        said.dedup();
        let report = format!("line {number}:\n{}", said.join("\n\n"));
        assert_eq!(said.len(), usize::from(words.is_some()), "{report}");
        for words in words.into_iter().flat_map(|words| words.split(" | ")) {
            assert!(said[0].contains(words), "no {words:?} on {report}");
        }
    }
}
