//! Running the binary, in a folder of the test's own.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const MOBWIRE: &str = env!("CARGO_BIN_EXE_mobwire");

#[derive(Debug)]
pub(crate) struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub(crate) fn json(&self) -> Value {
        self.stdout
            .parse()
            .unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

pub(crate) struct Folder(pub TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Output {
        self.feed(arguments, b"")
    }

    pub(crate) fn feed(&self, arguments: &[&str], input: &[u8]) -> Output {
        self.execute(Command::new(MOBWIRE).args(arguments), input)
    }

    /// Runs a script, in which the binary is `$MOBWIRE`.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Output {
        self.execute(Command::new("sh").args(["-c", script]), b"")
    }

    fn execute(&self, command: &mut Command, input: &[u8]) -> Output {
        command
            .current_dir(self.0.path())
            .env("MOBWIRE", MOBWIRE)
            .env("NO_COLOR", "1");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

pub(crate) fn mobwire(arguments: &[&str]) -> Output {
    Folder::new().run(arguments)
}
