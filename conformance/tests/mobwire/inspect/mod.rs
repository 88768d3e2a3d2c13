//! `mobwire inspect` and `mobwire proxy`.

mod damage;
mod forms;
mod manual;
mod misread;
mod modern;
mod output;
mod proxy;
pub(crate) mod traffic;
mod versions;
mod warnings;

use serde_json::Value;

use crate::support::{Folder, Output};

/// Runs `mobwire inspect` on a file with these contents.
fn inspect(input: &[u8], flags: &[&str]) -> Output {
    let folder = Folder::new();
    folder
        .write("input", input)
        .run(&[&["inspect", "input"], flags].concat())
}

/// What `--json` printed.
struct Lines {
    status: i32,
    packets: Vec<Value>,
    findings: Vec<Value>,
    notes: String,
}

fn lines(input: &[u8], flags: &[&str]) -> Lines {
    inspect(input, &[&["--json"], flags].concat()).into()
}

impl From<Output> for Lines {
    fn from(output: Output) -> Self {
        let lines = output
            .stdout
            .lines()
            .map(|line| line.parse::<Value>().unwrap());
        let (packets, findings) = lines.partition(|line| line.get("id").is_some());
        Self {
            status: output.status,
            packets,
            findings,
            notes: output.stderr,
        }
    }
}

impl Lines {
    fn going(&self, direction: &str) -> Vec<&Value> {
        self.packets
            .iter()
            .filter(|packet| packet["direction"] == direction)
            .collect()
    }

    #[track_caller]
    fn assert_quiet(&self) -> &Self {
        assert_eq!(
            (self.status, &self.findings[..]),
            (0, &[][..]),
            "{}",
            self.notes
        );
        self
    }

    /// The one finding, which must be of this severity and hold these words.
    #[track_caller]
    fn only(&self, severity: &str, words: &str) -> &Value {
        let [finding] = &self.findings[..] else {
            panic!("{:#?}\n{}", self.findings, self.notes);
        };
        assert_eq!(finding["finding"], severity, "{finding}");
        assert!(
            finding["message"].as_str().unwrap().contains(words),
            "{finding}"
        );
        assert_eq!(self.status, i32::from(severity == "error"));
        finding
    }
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

const DIRECTIONS: [&str; 2] = ["clientbound", "serverbound"];

/// The same as [`lines`], with a mod file.
fn lines_with_mod(file: &str, input: &[u8], flags: &[&str]) -> Lines {
    let folder = Folder::new();
    let path = folder.write("mod.toml", file).0.path().join("mod.toml");
    lines(input, &[&["--mod", path.to_str().unwrap()], flags].concat())
}
