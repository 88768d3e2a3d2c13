//! `--mod`, which every subcommand that knows a codec takes.

use std::path::PathBuf;

use mobwire_suite::mods::Mods;
use mobwire_suite::registry::Registry;

use super::Result;
use super::reports::flag;

#[derive(clap::Args)]
pub(super) struct ModArgs {
    /// A mod file: your own payloads and entities, in TOML. May be repeated
    #[arg(long = "mod", id = "mod", value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
}

impl ModArgs {
    /// The built-in rows and those of the files, for the rest of the process.
    pub(super) fn registry(&self) -> Result<&'static Registry> {
        if self.files.is_empty() {
            return Ok(Registry::built_in());
        }
        let registry = Registry::with_mods(Mods::load(&self.files)?)?;
        Ok(Box::leak(Box::new(registry)))
    }

    /// For a command that repeats a case.
    pub(super) fn words(&self) -> impl Iterator<Item = String> {
        (self.files.iter()).flat_map(|file| flag("--mod", Some(file.display())))
    }
}
