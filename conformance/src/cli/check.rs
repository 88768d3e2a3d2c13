//! `mobwire check`.

use std::time::Duration;

use mobwire::beta::Dialect;
use mobwire_suite::check::client::{self, Client};
use mobwire_suite::check::server::{self, Server};
use mobwire_suite::check::{self, Peer, Rule, Settings};
use mobwire_suite::runner::{Mode, Record};
use mobwire_suite::terminal;

use super::address::{self, GAME_PORT, resolve};
use super::mods::ModArgs;
use super::reports::{ReportArgs, flag};
use super::values::{DEFAULT_TIMEOUT, one_of, parse_seconds};
use super::{Error, Result};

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
    reports: ReportArgs,

    #[command(flatten)]
    mods: ModArgs,

    /// The dialect of what the server sends [default: from the traffic]
    #[arg(long, value_name = "D", ignore_case = true, value_parser = one_of(Dialect::ALL))]
    dialect: Option<Dialect>,

    /// The time limit for each answer [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,

    /// How long to listen, each time, for what the peer sends unasked [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    watch: Option<Duration>,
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
                let words = flag("server", Some(&address)).chain(seconds("--pause", pause));
                options.check(server::RULES, words, |settings| {
                    let addresses = resolve(&address, GAME_PORT)?;
                    match Server::reach(&addresses, settings, pause.unwrap_or_default()) {
                        Ok(server) => Ok((server, format!("the server at {address}"))),
                        Err(error) => Err(Error::usage(format_args!(
                            "cannot connect to {}: {error}",
                            addresses[0]
                        ))),
                    }
                })
            }
            Side::Client {
                listen,
                wait,
                options,
            } => {
                let words = ["client", "--listen", &listen].map(String::from);
                options.check(client::RULES, words.into_iter(), |settings| {
                    let (listener, local) = address::listen(&listen, GAME_PORT)?;
                    terminal::diagnose(format_args!("listening on {local}"));
                    match Client::accept(listener, wait, settings) {
                        Ok(client) => Ok((client, format!("the client that connected to {local}"))),
                        Err(error) => Err(Error::usage(format_args!("no client: {error}"))),
                    }
                })
            }
        }
    }
}

impl Options {
    /// `words` follow `mobwire check` in the command that repeats a rule. `meet` gives the peer,
    /// and its name for the report.
    fn check<P: Peer>(
        &self,
        rules: &[Rule<P>],
        words: impl Iterator<Item = String>,
        meet: impl FnOnce(Settings) -> Result<(P, String)>,
    ) -> Result {
        let (registry, mut filter) = (self.mods.registry(), self.reports.filter());
        if self.mods.files.is_empty() {
            filter
                .exclude
                .push("*/mod/*".parse().map_err(Error::usage)?);
        }
        let chosen = check::choose(rules, &filter);
        if self.reports.list {
            let chosen = registry.and(chosen)?;
            let width = chosen.iter().map(|rule| rule.id.len()).max();
            return self.reports.print_list(
                chosen
                    .iter()
                    .map(|rule| (rule.id.into(), rule.sentence.into())),
                width,
            );
        }
        let words = words
            .chain(self.mods.words())
            .chain(flag("--dialect", self.dialect));
        let command = shell_words::join(
            words
                .chain(seconds("--timeout", self.timeout))
                .chain(seconds("--watch", self.watch)),
        );
        let repeat = |record: &Record| format!("mobwire check {command} --filter {}", record.name);
        self.reports.report(Mode::Live, false, repeat, || {
            chosen?;
            let (peer, tested) = meet(Settings {
                registry: registry?,
                dialect: self.dialect,
                timeout: self.timeout.unwrap_or(DEFAULT_TIMEOUT),
                watch: self.watch.unwrap_or(DEFAULT_WATCH),
            })?;
            Ok((check::run(rules, &filter, peer, tested)?, Vec::new()))
        })
    }
}

fn seconds(name: &str, time: Option<Duration>) -> impl Iterator<Item = String> {
    flag(name, time.map(|time| time.as_secs_f64()))
}
