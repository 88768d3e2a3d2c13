//! `mobwire check`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use mobwire::beta::Dialect;

use super::address::{self, GAME_PORT, resolve};
use super::reports::{FilterArgs, conclude, print, write_junit};
use super::values::{DEFAULT_TIMEOUT, one_of, parse_seconds};
use super::{Error, Result};
use crate::check::client::{self, Client};
use crate::check::server::{self, Server};
use crate::check::{self, Peer, Rule, Settings};
use crate::terminal;
use mobwire_suite::runner::{KnownFailures, Record};

const DEFAULT_WATCH: Duration = Duration::from_secs(1);

/// Hold a running Beta 1.7.3 server or client to the rules of the login, OSL and RetroAPI
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mobwire check server localhost:25565
  mobwire check server 25565 --filter 'server/osl/*' --junit report.xml
  mobwire check client --listen 25565
  mobwire check client --list")]
pub(super) struct Args {
    #[command(subcommand)]
    side: Side,
}

#[derive(clap::Subcommand)]
enum Side {
    /// Join a server of your own as clients of several kinds, some of which misbehave
    Server {
        /// HOST:PORT, a host (port 25565), or a port on this machine
        #[arg(required_unless_present = "list")]
        address: Option<String>,

        /// Wait between connections, for a server that throttles them
        #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
        pause: Option<Duration>,

        #[command(flatten)]
        options: Options,
    },
    /// Be the server for one connection of a client
    Client {
        /// Where the client connects: a port on loopback, or HOST:PORT
        #[arg(long, value_name = "ADDRESS", default_value_t = GAME_PORT.to_string())]
        listen: String,

        /// How long to wait for the client to connect
        #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "120")]
        wait: Duration,

        #[command(flatten)]
        options: Options,
    },
}

#[derive(clap::Args)]
struct Options {
    #[command(flatten)]
    filter: FilterArgs,

    /// The dialect of what the server sends [default: from the traffic]
    #[arg(long, value_name = "D", ignore_case = true, value_parser = one_of(Dialect::ALL))]
    dialect: Option<Dialect>,

    /// The time limit for each answer [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,

    /// How long to listen, each time, for what the peer sends unasked [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    watch: Option<Duration>,

    /// Rules that are expected to fail: one id or glob a line, with # before a reason
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,

    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Print the report as JSON
    #[arg(long)]
    json: bool,

    /// Print the rules, and check nothing
    #[arg(long)]
    list: bool,
}

impl Args {
    pub(super) fn run(self) -> Result {
        match self.side {
            Side::Server {
                address,
                pause,
                options,
            } => {
                let address = address.unwrap_or_default();
                let mut words = vec!["server".into(), address.clone()];
                words.extend(seconds("--pause", pause));
                options.check(server::RULES, words, |settings| {
                    let addresses = resolve(&address, GAME_PORT)?;
                    Server::reach(&addresses, settings, pause.unwrap_or_default()).map_err(
                        |error| {
                            Error::usage(format_args!(
                                "cannot connect to {}: {error}",
                                addresses[0]
                            ))
                        },
                    )
                })
            }
            Side::Client {
                listen,
                wait,
                options,
            } => {
                let words = vec!["client".into(), "--listen".into(), listen.clone()];
                options.check(client::RULES, words, |settings| {
                    let (listener, local) = address::listen(&listen, GAME_PORT)?;
                    terminal::diagnose(format_args!("listening on {local}"));
                    Client::accept(listener, wait, settings)
                        .map_err(|error| Error::usage(format_args!("no client: {error}")))
                })
            }
        }
    }
}

impl Options {
    /// `words` follow `mobwire check` in the command that repeats a rule.
    fn check<P: Peer>(
        &self,
        rules: &[Rule<P>],
        mut words: Vec<String>,
        meet: impl FnOnce(Settings) -> Result<P>,
    ) -> Result {
        let filter = self.filter.build();
        let chosen: Vec<_> = rules.iter().filter(|it| filter.admits(it.id)).collect();
        if chosen.is_empty() {
            return Err(Error::failed(
                "no rule matches the filter; --list shows their ids",
            ));
        }
        if self.list {
            return list(&chosen, self.json);
        }
        let known = self.known_failures.as_deref().map(KnownFailures::load);
        let known = known.transpose()?.unwrap_or_default();
        let peer = meet(Settings {
            dialect: self.dialect,
            timeout: self.timeout.unwrap_or(DEFAULT_TIMEOUT),
            watch: self.watch.unwrap_or(DEFAULT_WATCH),
        })?;

        words.extend(flag("--dialect", self.dialect));
        words.extend(seconds("--timeout", self.timeout).chain(seconds("--watch", self.watch)));
        let command = shell_words::join(words);
        let repeat = |record: &Record| format!("mobwire check {command} --filter {}", record.name);
        let report = check::run(rules, peer, &filter, &known, Box::new(repeat))
            .map_err(|why| Error::usage(format_args!("nothing can be checked: {why}")))?;
        let outputs = [
            print(&report, self.json, false),
            write_junit(&report, self.junit.as_deref()),
        ];
        conclude(&report, outputs)
    }
}

fn list<P>(rules: &[&Rule<P>], json: bool) -> Result {
    let mut out = terminal::stdout();
    let width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or(0);
    for Rule { id, sentence, .. } in rules {
        match json {
            true => writeln!(
                out,
                "{}",
                serde_json::json!({ "name": id, "rule": sentence })
            )?,
            false => writeln!(out, "{id:width$}  {sentence}")?,
        }
    }
    Ok(out.flush()?)
}

/// A flag and its value, if it was given.
fn flag(name: &str, value: Option<impl ToString>) -> impl Iterator<Item = String> {
    value
        .map(|value| [name.into(), value.to_string()])
        .into_iter()
        .flatten()
}

fn seconds(name: &str, time: Option<Duration>) -> impl Iterator<Item = String> {
    flag(name, time.map(|time| time.as_secs_f64()))
}
