//! The counts of `--summary`.

use std::collections::BTreeMap;
use std::io;

use mobwire::wire::Direction;
use mobwire_suite::printer::Printer;
use mobwire_suite::terminal::STRONG;
use serde::Serialize;

use super::filter::Filter;
use crate::events::Count;

#[derive(Serialize)]
struct Row {
    #[serde(skip_serializing_if = "Option::is_none")]
    protocol: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<&'static str>,
    id: i32,
    packet: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'static str>,
    packets: u64,
    bytes: u64,
}

#[derive(Default, Serialize)]
struct Total {
    packets: u64,
    bytes: u64,
    by_packet: Vec<Row>,
}

pub(super) fn write(
    out: &mut Printer,
    counts: &[Count],
    as_json: bool,
    filter: &Filter,
) -> io::Result<()> {
    let mut totals: BTreeMap<_, Total> = [Direction::Clientbound, Direction::Serverbound]
        .into_iter()
        .filter(|&direction| filter.shows(direction))
        .map(|direction| (direction, Total::default()))
        .collect();
    for &Count {
        direction,
        protocol,
        state,
        id,
        name,
        packets,
        bytes,
    } in counts
    {
        if let Some(total) = totals
            .get_mut(&direction)
            .filter(|_| filter.shows_kind(id, name))
        {
            (total.packets, total.bytes) = (total.packets + packets, total.bytes + bytes);
            let (packet, name) = (name.key(), name.game);
            total.by_packet.push(Row {
                protocol,
                state,
                id,
                packet,
                name,
                packets,
                bytes,
            });
        }
    }
    if as_json {
        serde_json::to_writer(&mut out.buffer, &totals)?;
        out.end_line();
        return Ok(());
    }
    for (direction, total) in totals.iter().filter(|(_, total)| total.packets > 0) {
        out.styled(STRONG, |out| write!(out, "{direction}"));
        write!(out, ": {} packets, {} bytes", total.packets, total.bytes).end_line();
        for row @ Row {
            id, packets, bytes, ..
        } in &total.by_packet
        {
            let name = row.name.or(row.packet).unwrap_or_default();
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
