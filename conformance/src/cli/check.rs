//! `mobwire check`.

use std::time::Duration;

use mobwire::beta::Dialect;
use mobwire_inspect::Version;
use mobwire_suite::check::client::{self, Client};
use mobwire_suite::check::{self, Door, Heading, Settings, headings, modern, server};
use mobwire_suite::runner::{Filter, Mode, Record, Results, Verdict};
use mobwire_suite::terminal;

use super::address::{self, GAME_PORT, resolve};
use super::mods::ModArgs;
use super::reports::{ReportArgs, flag};
use super::values::{DEFAULT_TIMEOUT, one_of, parse_seconds};
use super::{Error, Result};

const DEFAULT_WATCH: Duration = Duration::from_secs(1);

const NOT_BETA: &str = "if this server is of 1.20 or later, its rules are under server/modern, and one that gives no status needs --protocol";

/// Hold a running server (Beta 1.7.3, or 1.20 and later) or a Beta client to the rules
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mobwire check server localhost:25565
  mobwire check server 25565 --protocol 767 --watch 30
  mobwire check server 25565 --filter 'server/osl/*' --junit report.xml
  mobwire check client --listen 25565
  mobwire check client --list")]
pub(super) struct Args {
    #[command(subcommand)]
    side: Side,
}

#[derive(clap::Subcommand)]
enum Side {
    /// Join a server of your own, in offline mode. On Beta some of the visits misbehave
    Server {
        /// HOST:PORT, a host (port 25565), or a port on this machine
        #[arg(required_unless_present = "list")]
        address: Option<String>,

        /// The protocol number, 14 for Beta [default: from the server's status]
        #[arg(long, value_name = "N", value_parser = one_of(Version::all()))]
        protocol: Option<Version>,

        /// Wait between connections, for a server that throttles them
        #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
        pause: Option<Duration>,

        #[command(flatten)]
        options: Options,
    },
    /// Be the server for one connection of a Beta client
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

    /// The dialect of what a Beta server sends [default: from the traffic]
    #[arg(long, value_name = "D", ignore_case = true, value_parser = one_of(Dialect::ALL))]
    dialect: Option<Dialect>,

    /// The time limit for each answer [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,

    /// How long to listen, each time, for what the peer sends unasked [default: 3, and 1 on Beta]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    watch: Option<Duration>,
}

impl Args {
    pub(super) fn run(self) -> Result {
        match self.side {
            Side::Server {
                address,
                protocol,
                pause,
                options,
            } => {
                let address = address.unwrap_or_default();
                let words = flag("server", Some(&address))
                    .chain(flag("--protocol", protocol))
                    .chain(seconds("--pause", pause));
                let rules = [headings(modern::RULES), headings(server::RULES)].concat();
                options.check(rules, words, |settings, filter| {
                    let addresses = resolve(&address, GAME_PORT)?;
                    let (host, pause) = (address::host(&address), pause.unwrap_or_default());
                    let door = Door::reach(host, &addresses, settings.timeout, pause).map_err(
                        |error| {
                            Error::usage(format_args!(
                                "cannot connect to {}: {error}",
                                addresses[0]
                            ))
                        },
                    )?;
                    options.check_server(door, &address, protocol, settings, filter)
                })
            }
            Side::Client {
                listen,
                wait,
                options,
            } => {
                let words = ["client", "--listen", &listen].map(String::from);
                options.check(
                    headings(client::RULES),
                    words.into_iter(),
                    |settings, filter| {
                        let (listener, local) = address::listen(&listen, GAME_PORT)?;
                        terminal::diagnose(format_args!("listening on {local}"));
                        match Client::accept(listener, wait, settings) {
                            Ok(client) => check::run(
                                client::RULES,
                                filter,
                                client,
                                format!("the client that connected to {local}"),
                            ),
                            Err(error) => Err(Error::usage(format_args!("no client: {error}"))),
                        }
                    },
                )
            }
        }
    }
}

impl Options {
    fn check_server(
        &self,
        mut door: Door,
        address: &str,
        version: Option<Version>,
        settings: Settings,
        filter: &Filter,
    ) -> Result<Results> {
        let may_be_modern =
            self.dialect.is_none() && modern::RULES.iter().any(|rule| filter.admits(rule.id));
        let protocol = match version {
            Some(Version::Modern(protocol)) => Some(protocol),
            None if may_be_modern => modern::ask_protocol(&mut door)?,
            _ => None,
        };
        if let Some(protocol) = protocol {
            let watch = self.watch.unwrap_or(modern::Server::DEFAULT_WATCH);
            let server = modern::Server::new(door, protocol, Settings { watch, ..settings });
            let tested = format!(
                "the server at {address}, on {} (protocol {protocol})",
                protocol.game_version()
            );
            return check::run(modern::RULES, filter, server, tested);
        }
        if version.is_none() && !server::RULES.iter().any(|rule| filter.admits(rule.id)) {
            return Err(Error::usage(
                "the server gives no status, so its protocol needs --protocol",
            ));
        }
        let (server, tested) = (
            server::Server::new(door, settings),
            format!("the server at {address}"),
        );
        let mut results = check::run(server::RULES, filter, server, tested)?;
        let is_ungreeted = |record: &Record| {
            record.name == server::RULES[0].id && !matches!(record.verdict, Verdict::Pass)
        };
        if version.is_none() && results.records.iter().any(is_ungreeted) {
            results.notes.push(NOT_BETA.into());
        }
        Ok(results)
    }

    /// `words` follow `mobwire check` in the command that repeats a rule.
    fn check(
        &self,
        rules: Vec<Heading>,
        words: impl Iterator<Item = String>,
        run: impl FnOnce(Settings, &Filter) -> Result<Results>,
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
            let width = chosen.iter().map(|(id, _)| id.len()).max();
            return self.reports.print_list(
                chosen
                    .iter()
                    .map(|&(id, sentence)| (id.into(), sentence.into())),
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
            let settings = Settings {
                registry: registry?,
                dialect: self.dialect,
                timeout: self.timeout.unwrap_or(DEFAULT_TIMEOUT),
                watch: self.watch.unwrap_or(DEFAULT_WATCH),
            };
            Ok((run(settings, &filter)?, Vec::new()))
        })
    }
}

fn seconds(name: &str, time: Option<Duration>) -> impl Iterator<Item = String> {
    flag(name, time.map(|time| time.as_secs_f64()))
}
