//! The counts of `--summary`.

use std::collections::BTreeMap;
use std::io;

use flate2::Decompress;
use mobwire::modern::{Protocol, State};
use mobwire::wire::Direction;
use serde::Serialize;

use super::Filter;
use crate::inspect::{beta, modern};
use crate::printer::Printer;
use crate::terminal::STRONG;

#[derive(Clone, Copy, Default, Serialize)]
struct Count {
    packets: u64,
    bytes: u64,
}

/// By packet id.
pub(in crate::inspect) struct Counts([Count; 256]);

impl Default for Counts {
    fn default() -> Self {
        Self([Count::default(); 256])
    }
}

impl Counts {
    #[inline(always)]
    pub(in crate::inspect) fn add(&mut self, id: u8, length: usize) {
        let count = &mut self.0[usize::from(id)];
        count.packets += 1;
        count.bytes += length as u64;
    }
}

/// All that decides what a modern packet's id means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::inspect) struct Phase {
    pub(in crate::inspect) direction: Direction,
    pub(in crate::inspect) state: State,
    pub(in crate::inspect) protocol: Option<Protocol>,
}

/// Over all connections.
#[derive(Default)]
pub(super) struct Summary {
    /// By [`Direction`].
    beta: Box<[Counts; 2]>,
    /// In the order of first use.
    modern: Vec<(Phase, Counts)>,
    /// Finds the ids of compressed frames. It is large, and keeps nothing from one to the next.
    inflater: Option<Decompress>,
}

#[derive(Serialize)]
struct Row {
    #[serde(skip_serializing_if = "Option::is_none")]
    protocol: Option<Protocol>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<State>,
    id: u8,
    packet: Option<&'static str>,
    #[serde(flatten)]
    count: Count,
}

#[derive(Serialize)]
struct Total {
    #[serde(flatten)]
    count: Count,
    by_packet: Vec<Row>,
}

impl Summary {
    #[inline]
    pub(super) fn beta(&mut self, direction: Direction) -> &mut Counts {
        &mut self.beta[direction as usize]
    }

    #[inline]
    pub(super) fn modern(&mut self, phase: Phase) -> (&mut Counts, &mut Option<Decompress>) {
        let index = self
            .modern
            .iter()
            .rposition(|(known, _)| *known == phase)
            .unwrap_or_else(|| {
                self.modern.push((phase, Counts::default()));
                self.modern.len() - 1
            });
        (&mut self.modern[index].1, &mut self.inflater)
    }

    pub(super) fn write(
        &self,
        out: &mut Printer,
        as_json: bool,
        filter: &Filter,
    ) -> io::Result<()> {
        let totals: BTreeMap<Direction, Total> = [Direction::Clientbound, Direction::Serverbound]
            .into_iter()
            .filter(|&direction| filter.shows(direction))
            .map(|direction| (direction, self.total(direction, filter)))
            .collect();
        if as_json {
            serde_json::to_writer(&mut out.buffer, &totals)?;
            out.end_line();
            return Ok(());
        }
        for (direction, total) in totals.iter().filter(|(_, total)| total.count.packets > 0) {
            let Count { packets, bytes } = total.count;
            out.styled(STRONG, |out| write!(out, "{direction}"));
            write!(out, ": {packets} packets, {bytes} bytes").end_line();
            for row in &total.by_packet {
                let (id, name, Count { packets, bytes }) =
                    (row.id, row.packet.unwrap_or_default(), row.count);
                write!(
                    out,
                    "  {id:#04x} {name:<25} {packets:>9} packets {bytes:>11} bytes"
                );
                if let Some(state) = row.state {
                    write!(out, "  {state}");
                }
                if let Some(protocol) = row.protocol {
                    write!(out, ", protocol {protocol}");
                }
                out.end_line();
            }
        }
        Ok(())
    }

    fn total(&self, direction: Direction, filter: &Filter) -> Total {
        let modern = self
            .modern
            .iter()
            .filter(|(phase, _)| phase.direction == direction);
        let tables = [(None, &self.beta[direction as usize])]
            .into_iter()
            .chain(modern.map(|(phase, counts)| (Some(*phase), counts)));
        let rows = tables.flat_map(|(phase, counts)| {
            let seen = (0..=u8::MAX)
                .zip(counts.0)
                .filter(|(_, count)| count.packets > 0);
            seen.map(move |(id, count)| Row {
                protocol: phase.and_then(|phase| phase.protocol),
                state: phase.map(|phase| phase.state),
                id,
                packet: match phase {
                    Some(phase) => modern::packet_name(phase, id.into()),
                    None => beta::packet_name(direction, id),
                },
                count,
            })
        });
        let by_packet: Vec<Row> = rows
            .filter(|row| filter.shows_kind(row.id.into(), row.packet))
            .collect();
        let count = Count {
            packets: by_packet.iter().map(|row| row.count.packets).sum(),
            bytes: by_packet.iter().map(|row| row.count.bytes).sum(),
        };
        Total { count, by_packet }
    }
}
