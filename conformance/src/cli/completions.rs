//! `mobwire completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Result};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(mobwire completions bash)
  mobwire completions fish > ~/.config/fish/completions/mobwire.fish")]
pub(super) struct Args {
    shell: Shell,
}

impl Args {
    pub(super) fn run(self) -> Result {
        // Gathered first, because the generator panics when a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "mobwire", &mut script);
        Ok(std::io::stdout().write_all(&script)?)
    }
}
