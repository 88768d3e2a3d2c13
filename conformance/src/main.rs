//! The `mobwire` command.

fn main() -> std::process::ExitCode {
    mobwire_conformance::cli::main()
}
