//! A replay on its way through the stages. It is one connection, and says what it speaks.

use std::io::{self, ErrorKind};

use mobwire::modern::{MAX_PACKET_SIZE, Protocol};
use mobwire::wire::Direction;

use crate::capture::Replay;
use crate::events::{Detail, Event, Finding, Origin, Outlet, Severity, Sink};
use crate::identify::Protocols;
use crate::session::Site;
use crate::{follow, packets};

pub(crate) fn read(replay: &Replay, site: &mut Site, sink: &mut dyn Sink) -> io::Result<()> {
    let (protocol, why) = match site.overrides.modern() {
        Some(given) => (Some(given), "as given".into()),
        None => match replay.protocol().map(|it| (Protocol::try_from(it), it))? {
            (Ok(protocol), _) => (Some(protocol), "by its metadata".into()),
            (_, number) => (
                None,
                format!("protocol {number}; its packets are only counted"),
            ),
        },
    };
    site.identified += 1;
    let (detail, connection) = (sink.detail(site.identified), Some(site.identified));
    let origin = Origin {
        connection,
        time: None,
    };
    let description = &format!("a replay of {}, {why}", Protocols::from_iter(protocol));
    let addresses = None;
    sink.take(
        origin,
        Event::Opened {
            addresses,
            description,
        },
    );
    let out = &mut Outlet {
        sink,
        origin,
        detail,
    };

    if detail == Detail::Nothing {
        return Ok(());
    }
    let mut cutter = packets::replay::Cutter::new(protocol);
    let mut follower = follow::Modern::new(site.registry);
    let (mut records, mut record, mut offset) = (replay.records()?, Vec::new(), 0);
    loop {
        let (severity, message) = match records.next(&mut record, MAX_PACKET_SIZE) {
            Ok(None) => break,
            Ok(Some(time)) => {
                out.origin.time = Some(site.seconds(time));
                let take = |cut: &packets::modern::Cut, out: &mut Outlet| follower.packet(cut, out);
                cutter.read(&record, offset, &mut site.commons, take, out);
                let end = offset + record.len() as u64;
                // Once in 128 KiB, as for other input.
                if std::mem::replace(&mut offset, end) >> 17 != end >> 17
                    && out.sink.flush().is_err()
                {
                    return Ok(());
                }
                continue;
            }
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                (Severity::Warning, "the replay is cut short".into())
            }
            Err(error) => (Severity::Error, format!("the replay is damaged: {error}")),
        };
        out.finding(&Finding::new(
            severity,
            (Direction::Clientbound, offset),
            message,
        ));
        break;
    }
    follower.conclude(out);
    Ok(())
}
