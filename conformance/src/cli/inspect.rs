//! `mobwire inspect`.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use mobwire_inspect::views::{Cut, Page, View};
use mobwire_suite::{files, terminal};

use super::traffic::{TrafficArgs, sum_up};
use super::{Error, Result};

/// Shorter files are done before a bar could be read.
const LONG_FILE: u64 = 16 << 20;

/// Show the packets in a capture, a replay or a raw stream, and what is wrong with them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mobwire inspect session.pcapng
  mobwire inspect session.pcapng --timeline 1234
  mobwire inspect replay.mcpr --entities
  mobwire inspect session.pcapng --html report.html
  mobwire inspect session.pcap.gz --channel retroapi --hex
  mobwire inspect stream.bin --direction clientbound --summary
  tcpdump -i lo -U -w - port 25565 | mobwire inspect -")]
pub(super) struct Args {
    /// A pcap or pcapng file, ReplayMod's .mcpr, or the bytes that one side sent; also gzipped. `-` is standard input
    file: Option<PathBuf>,

    #[command(flatten)]
    traffic: TrafficArgs,

    /// Print only counts of packets and bytes
    #[arg(long, conflicts_with_all = ["hex", "time", "timeline", "channel", "entity"])]
    summary: bool,

    /// Print only the findings, and the entities that each connection's client ends with
    #[arg(long, conflicts_with_all = ["summary", "cut", "hex", "time", "timeline", "packet", "channel"])]
    entities: bool,

    /// Write a report as one page that only you can read, and print only the findings
    #[arg(long, value_name = "FILE", conflicts_with_all = ["summary", "cut", "hex"])]
    html: Option<PathBuf>,

    /// The 16 bytes that an encrypted connection's two ends share
    // A string, since clap would repeat a value that it refuses.
    #[arg(long, value_name = "HEX", allow_hyphen_values = true)]
    secret: Option<String>,

    /// Print the packet at this offset as a vector file
    #[arg(long, value_name = "OFFSET", conflicts_with_all = ["summary", "hex", "time", "timeline"])]
    cut: Option<u64>,

    /// With --cut, take the packet's payload
    #[arg(long, requires = "cut")]
    payload: bool,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let (registry, payload) = (self.traffic.mods.registry()?, self.payload);
        let secret = self.secret.as_deref().map(str::parse).transpose();
        let secret = secret.map_err(|why| Error::usage(format_args!("--secret: {why}")))?;
        let view = match self.cut {
            Some(offset) => View::Cut(Cut { offset, payload }, registry),
            None if self.summary => View::Summary {
                json: self.traffic.json,
            },
            None if self.entities => View::Entities {
                json: self.traffic.json,
            },
            None if self.html.is_some() && !self.traffic.json => View::Findings,
            None => self.traffic.view(),
        };
        let path = self.file.as_deref().filter(|path| *path != "-");
        let name = path.unwrap_or("standard input".as_ref());
        let inputs = Vec::from_iter(
            self.traffic
                .mods
                .files
                .iter()
                .map(PathBuf::as_path)
                .chain([path.unwrap_or("/dev/stdin".as_ref())]),
        );
        files::ensure_apart(&inputs, self.html.as_deref().as_slice())?;
        let mut page = self.html.as_ref().map(|_| Page::default());
        let (reader, size): (Box<dyn Read>, u64) = match path {
            Some(path) => {
                let file = File::open(path).map_err(|error| Error::file(path, error))?;
                let size = file.metadata().map_or(0, |metadata| metadata.len());
                (Box::new(file), size)
            }
            None if io::stdin().is_terminal() => {
                return Err(Error::usage("name a file to inspect, or pipe one in"));
            }
            None => (Box::new(io::stdin().lock()), 0),
        };

        // Packets that scroll by on the terminal show progress by themselves.
        let prints_at_end = matches!(
            view,
            View::Summary { .. } | View::Entities { .. } | View::Findings
        );
        let bar = progress_bar(size, prints_at_end || !io::stdout().is_terminal());
        let mut inspector = self
            .traffic
            .inspector(registry, view, secret, page.as_mut(), |line| {
                bar.suspend(|| terminal::diagnose(line))
            });
        let read = inspector.read(bar.wrap_read(reader));
        bar.finish_and_clear();
        let (outcome, written) = inspector.finish().finish();
        read.map_err(|error| Error::file(name, error))?;
        // A closed pipe ends the reading early.
        if let (Some((path, page)), Ok(())) = (self.html.as_ref().zip(page), &written) {
            files::replace_privately(path, page.into_html())?;
        }
        match written.map_err(Error::from) {
            Err(Error::ClosedPipe) if outcome.errors > 0 => return sum_up(&outcome),
            written => written?,
        }

        match (self.cut, outcome.missed_target) {
            (Some(_), false) => Ok(()),
            (Some(offset), true) => {
                let what = if self.payload {
                    "payload that has a codec"
                } else {
                    "packet"
                };
                Err(Error::usage(format_args!(
                    "no {what} is at offset {offset}"
                )))
            }
            (None, true) if outcome.errors == 0 => {
                Err(Error::usage("the input has no such connection"))
            }
            (None, _) => sum_up(&outcome),
        }
    }
}

/// It draws only on a terminal.
fn progress_bar(size: u64, is_wanted: bool) -> ProgressBar {
    if size < LONG_FILE || !is_wanted {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left")
        .expect("the template is valid");
    ProgressBar::new(size)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}
