//! Starting the examples. The tests of `mobwire proxy` use this file too.

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

/// `cargo test --test` builds no examples, so they may be missing or stale.
static EXECUTABLES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let build = Command::new(env!("CARGO"))
        .args([
            "build",
            "--quiet",
            "--workspace",
            "--examples",
            "--message-format=json",
        ])
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    assert!(build.status.success());
    serde_json::Deserializer::from_slice(&build.stdout)
        .into_iter::<Value>()
        .filter_map(|message| Some(message.unwrap()["executable"].as_str()?.into()))
        .collect()
});

/// An example that is ended when the test is.
pub(crate) struct Running(Child, BufReader<ChildStdout>);

impl Running {
    pub(crate) fn start(name: &str, arguments: &[&str]) -> Self {
        let path = EXECUTABLES
            .iter()
            .find(|path| path.file_stem().unwrap() == name);
        let mut command = Command::new(path.unwrap());
        command
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self(child, output)
    }

    /// What follows `text` in the next line that holds it.
    pub(crate) fn wait_for(&mut self, text: &str) -> String {
        let mut lines = self.1.by_ref().lines().map(Result::unwrap);
        let rest = lines.find_map(|line| Some(line.split_once(text)?.1.to_owned()));
        rest.unwrap_or_else(|| panic!("the example ended without saying {text:?}"))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

pub(crate) fn server() -> (Running, String) {
    listen("server")
}

pub(crate) fn modern_server() -> (Running, String) {
    listen("modern-server")
}

fn listen(name: &str) -> (Running, String) {
    let mut server = Running::start(name, &["127.0.0.1:0"]);
    let address = server.wait_for("listening on ");
    (server, address)
}
