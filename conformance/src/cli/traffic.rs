//! What `inspect` and `proxy` share: how traffic is read, filtered and shown.

use std::collections::BTreeSet;
use std::io;

use mobwire::beta::Dialect;
use mobwire::wire::{Direction, EntityId};
use mobwire_inspect::views::{Filter, Outcome, Page, Report, Style, View};
use mobwire_inspect::{Inspector, Overrides, Secret, Version, packet_names};
use mobwire_suite::printer::Printer;
use mobwire_suite::registry::Registry;
use mobwire_suite::terminal;

use super::mods::ModArgs;
use super::values::one_of;
use super::{Error, Result};

#[derive(clap::Args)]
pub(super) struct TrafficArgs {
    /// Which way a raw stream went; of connections, show only this direction
    #[arg(long, value_name = "D", ignore_case = true, value_parser = one_of([Direction::Clientbound, Direction::Serverbound]))]
    direction: Option<Direction>,

    /// The Beta dialect [default: from the traffic]
    #[arg(long, value_name = "D", ignore_case = true, value_parser = one_of(Dialect::ALL))]
    dialect: Option<Dialect>,

    /// The protocol number, 14 for Beta [default: from the traffic]
    #[arg(long, value_name = "N", value_parser = one_of(Version::all()))]
    protocol: Option<Version>,

    #[command(flatten)]
    pub(super) mods: ModArgs,

    /// Print a line of JSON for each packet and finding
    #[arg(long)]
    pub(super) json: bool,

    /// Show each field's bytes under its packet
    #[arg(long, conflicts_with = "json")]
    hex: bool,

    /// Show the seconds since the first packet
    #[arg(long)]
    time: bool,

    /// Follow one entity: its packets, their times, and where they leave it
    #[arg(
        long,
        value_name = "ID",
        conflicts_with = "entity",
        allow_negative_numbers = true
    )]
    timeline: Option<i32>,

    /// Only the Nth Minecraft connection, counting from 1
    #[arg(long, value_name = "N", help_heading = "Filters", value_parser = clap::value_parser!(u32).range(1..))]
    connection: Option<u32>,

    /// Only these packets, by name or id: entity_move,0x28
    #[arg(long, value_name = "PACKETS", help_heading = "Filters", value_delimiter = ',', value_parser = parse_packet)]
    packet: Vec<PacketKind>,

    /// Only payloads on these channels, by whole name, namespace or path
    #[arg(
        long,
        value_name = "CHANNELS",
        help_heading = "Filters",
        value_delimiter = ','
    )]
    channel: Vec<String>,

    /// Only packets that name these entities
    #[arg(
        long,
        value_name = "IDS",
        help_heading = "Filters",
        value_delimiter = ',',
        allow_negative_numbers = true
    )]
    entity: Vec<i32>,
}

#[derive(Clone, Copy)]
enum PacketKind {
    Id(i32),
    Name(&'static str),
}

impl TrafficArgs {
    /// The view that these flags ask for.
    pub(super) fn view(&self) -> View<'static> {
        let Self { hex, time, .. } = *self;
        let timeline = self.timeline.is_some();
        if self.json {
            View::Json {
                time: time || timeline,
                timeline,
            }
        } else {
            View::Text(Style {
                hex,
                time,
                timeline,
            })
        }
    }

    /// `diagnose` takes each line for standard error.
    pub(super) fn inspector<'a>(
        &self,
        registry: &'a Registry,
        view: View<'a>,
        secret: Option<Secret>,
        page: Option<&'a mut Page>,
        diagnose: impl FnMut(&str) + 'a,
    ) -> Inspector<'a, Report<'a>> {
        let mut filter = Filter {
            connection: self.connection,
            direction: self.direction,
            channels: self.channel.clone(),
            entities: self
                .entity
                .iter()
                .chain(&self.timeline)
                .copied()
                .map(EntityId)
                .collect(),
            ..Filter::default()
        };
        for kind in &self.packet {
            match *kind {
                PacketKind::Id(id) => filter.ids.push(id),
                PacketKind::Name(name) => filter.names.push(name),
            }
        }
        let out = Printer::on(io::stdout().lock());
        let overrides = Overrides {
            direction: self.direction,
            dialect: self.dialect,
            protocol: self.protocol,
            secret,
        };
        Inspector::new(
            registry,
            overrides,
            Report::new(view, filter, out, diagnose).filling(page),
        )
    }
}

/// Sums up the findings, which may have scrolled away.
pub(super) fn sum_up(outcome: &Outcome) -> Result {
    let count = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let warnings = count(outcome.warnings, "warning");
    match &outcome.first_error {
        Some(first) => {
            let errors = count(outcome.errors, "error");
            Err(Error::failed(format_args!(
                "{errors}, {warnings}; the first error: {first}"
            )))
        }
        None => {
            if outcome.warnings > 0 {
                terminal::diagnose(format_args!("no errors, {warnings}"));
            }
            Ok(())
        }
    }
}

fn parse_packet(text: &str) -> std::result::Result<PacketKind, String> {
    let text = text.trim().to_lowercase().replace(['-', ' '], "_");
    let text = text.trim_start_matches("minecraft:");
    let id = match text.strip_prefix("0x") {
        Some(digits) => i32::from_str_radix(digits, 16),
        None => text.parse(),
    };
    let name = || {
        packet_names()
            .find(|&name| name == text)
            .map(PacketKind::Name)
    };
    id.ok().map(PacketKind::Id).or_else(name).ok_or_else(|| {
        let start = text.split('_').next().unwrap_or(text);
        let similar = BTreeSet::from_iter(packet_names().filter(|name| name.contains(start)));
        match Vec::from_iter(similar).join(", ") {
            none if none.is_empty() => {
                "neither a number nor a packet's name; `inspect --summary` lists those of an input"
                    .into()
            }
            similar => format!("neither a number nor a packet's name; similar ones are {similar}"),
        }
    })
}
