//! `mobwire proxy`.

use std::fs::File;
use std::net::SocketAddr;
use std::path::PathBuf;

use super::address::{GAME_PORT, listen, resolve};
use super::traffic::{TrafficArgs, sum_up};
use super::{Error, Result};
use crate::capture::Recorder;
use crate::proxy::Proxy;
use crate::terminal;

const PROXY_PORT: u16 = 25566;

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

    /// Also write all traffic, unfiltered, to a new pcap file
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
        let server = resolve(&self.server, GAME_PORT)?;
        let (listener, local) = listen(&self.listen, PROXY_PORT)?;
        if server.iter().any(|&server| reaches(server, local)) {
            return Err(Error::usage(format_args!(
                "the server's address, {local}, is the proxy's own"
            )));
        }
        let recorder = self.record.as_deref().map(|path| {
            File::create_new(path)
                .and_then(Recorder::new)
                .map_err(|error| Error::file(path, error))
        });
        let proxy = Proxy {
            listener,
            server: server.as_slice().into(),
            recorder: recorder.transpose()?,
            once: self.once,
        };

        terminal::diagnose(format_args!(
            "listening on {local}, for the server at {}",
            server[0]
        ));
        let mut inspector = self
            .traffic
            .inspector(self.traffic.view(), |line| terminal::diagnose(line));
        let mut has_failed = false;
        let relayed = proxy.run(&mut inspector, |failure| {
            has_failed = true;
            terminal::diagnose_error(failure);
        });
        let outcome = inspector.finish()?;
        relayed?;
        sum_up(&outcome)?;
        if has_failed {
            Err(Error::Reported)
        } else {
            Ok(())
        }
    }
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
