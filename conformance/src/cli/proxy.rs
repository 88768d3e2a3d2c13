//! `mobwire proxy`.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process;

use mobwire_inspect::proxy::{Failure, Proxy, Recorder};
use mobwire_suite::terminal;

use super::address::{GAME_PORT, listen, resolve};
use super::traffic::{TrafficArgs, sum_up};
use super::{Error, Result};

const PROXY_PORT: u16 = 25566;
/// The status that a shell gives a command which Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// Stand between a client and a server, and show their packets live
#[derive(clap::Args)]
#[command(after_help = "\
Point the game at the address that it prints. Every byte is forwarded unchanged.

Examples:
  mobwire proxy localhost:25565
  mobwire proxy 25565 --listen 4000 --record session.pcap --channel retroapi")]
pub(super) struct Args {
    /// The server: HOST:PORT, a host (port 25565), or a port on this machine
    server: String,

    /// Where clients connect: a port on loopback, or HOST:PORT
    #[arg(long, value_name = "ADDRESS", default_value_t = PROXY_PORT.to_string())]
    listen: String,

    /// Also write all traffic, unfiltered, to a new pcap file that only you can read
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    /// End when the first connection does
    #[arg(long)]
    once: bool,

    #[command(flatten)]
    traffic: TrafficArgs,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let registry = self.traffic.mods.registry()?;
        let server = resolve(&self.server, GAME_PORT)?;
        let (listener, local) = listen(&self.listen, PROXY_PORT)?;
        if server.iter().any(|&server| reaches(server, local)) {
            return Err(Error::usage(format_args!(
                "the server's address, {local}, is the proxy's own"
            )));
        }
        survive_file_size_limit()?;
        let create = |path| Recorder::create(path).map_err(|error| Error::file(path, error));
        let recorder = self.record.as_deref().map(create).transpose()?;
        let banner = format!("listening on {local}, for the server at {}", server[0]);
        let proxy = Proxy::start(listener, server, recorder, self.once)?;
        let stopper = proxy.stopper();
        let stop = move || {
            stopper.stop();
            // Only if the output is blocked has the command not ended by itself.
            process::exit(INTERRUPTED);
        };
        ctrlc::set_handler(stop).map_err(Error::usage)?;
        terminal::diagnose(banner);

        let view = self.traffic.view();
        let mut inspector =
            (self.traffic).inspector(registry, view, None, None, |line| terminal::diagnose(line));
        let (mut has_failed, mut is_recording_cut) = (false, false);
        proxy.run(&mut inspector, |failure| match failure {
            Failure::Client(message) => {
                has_failed = true;
                terminal::diagnose_error(&message);
            }
            Failure::Recording(error) => {
                is_recording_cut = true;
                terminal::diagnose_error(&format!("the recording ends here: {error}"));
            }
            Failure::Output(error) if error.kind() == ErrorKind::BrokenPipe => {}
            Failure::Output(error) => {
                terminal::diagnose_error(&format!(
                    "the output ends here, and the traffic goes on: {error}"
                ));
            }
        });
        let (outcome, written) = inspector.finish().finish();
        match (written.map_err(Error::from), self.record) {
            (Err(error @ Error::Usage(_)), _) => Err(error),
            (_, Some(path)) if is_recording_cut => Err(Error::file(
                &path,
                "the recording lacks the end of the traffic",
            )),
            _ if has_failed => sum_up(&outcome).and(Err(Error::Reported)),
            _ => sum_up(&outcome),
        }
    }
}

/// The signal would end the process within a record, and drop the players. Without it the write fails.
fn survive_file_size_limit() -> Result {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    Ok(())
}

/// Whether connecting to `target` leads to the listener at `local`, and so into a loop.
fn reaches(target: SocketAddr, local: SocketAddr) -> bool {
    // Only this machine's own addresses can be bound.
    let is_own = || std::net::UdpSocket::bind((target.ip(), 0)).is_ok();
    let is_same_host = target.ip() == local.ip()
        || target.ip().is_unspecified()
        || local.ip().is_unspecified() && is_own();
    target.port() == local.port() && is_same_host
}
