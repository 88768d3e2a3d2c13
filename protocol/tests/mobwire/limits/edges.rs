//! Both sides of the limits whose messages are too large for vector files.

use std::borrow::Cow;

use mobwire::beta::packet::{BlockIds, MultiBlockChange, OpenWindow, WindowItems};
use mobwire::beta::{Clientbound, DEFAULT_PACKET_LIMIT, Decoder, Dialect};
use mobwire::modern::entity_data::Tail;
use mobwire::modern::{self, Component, Connection, EntityData, Protocol};
use mobwire::retroapi::channels::OpenGui;
use mobwire::wire::{Blob, Direction, EntityId, Identifier, IdentifierRules, Slot, Utf8, VarInt};
use mobwire::{Decode, Encode, Error, ErrorKind};

/// `attempt` passes at `limit`, and one past it is refused by an error that states the limit.
#[track_caller]
fn assert_edge(limit: usize, attempt: impl Fn(usize) -> Result<(), Error>) {
    assert_eq!(attempt(limit), Ok(()));
    let kind = attempt(limit + 1).unwrap_err().kind();
    assert!(
        matches!(kind, ErrorKind::TooLarge { limit: stated, .. } if stated as usize == limit),
        "{kind}"
    );
}

/// Writes the packet, and checks that it is read back.
fn send<'a>(packet: impl Into<Clientbound<'a>>, dialect: Dialect) -> Result<(), Error> {
    let packet = packet.into();
    let bytes = packet.to_vec_with(dialect)?;
    assert!(Clientbound::decode_with(&bytes, dialect).unwrap() == packet);
    Ok(())
}

fn prefixed(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    Blob::from(&bytes).to_vec_with(VarInt).unwrap()
}

#[test]
fn a_beta_packet_takes_four_mebibytes() {
    assert_edge(DEFAULT_PACKET_LIMIT, |size| {
        let data = size - 18;
        let packet = [
            &[0x33][..],
            &[0; 13],
            &(data as u32).to_be_bytes(),
            &vec![0; data],
        ]
        .concat();
        let found = Decoder::clientbound(Dialect::Vanilla).boundary(&packet)?;
        assert_eq!(found, Some(4 << 20));
        Ok(())
    });
}

#[test]
fn no_beta_count_wraps() {
    assert_edge(65_535, |bytes| {
        let title = ("€".repeat(bytes / 3) + &"a".repeat(bytes % 3)).into();
        send(
            OpenWindow {
                window_id: 1,
                kind: 0,
                title,
                slot_count: 27,
            },
            Dialect::Vanilla,
        )
    });
    assert_edge(32_767, |count| {
        let items = vec![None; count].into();
        send(
            WindowItems {
                window_id: 0,
                items,
                components: None,
            },
            Dialect::Vanilla,
        )
    });
    assert_edge(65_535, |count| {
        let blocks = MultiBlockChange {
            chunk_x: 0,
            chunk_z: 0,
            positions: vec![0; count].into(),
            block_ids: BlockIds::Narrow(vec![0; count].into()),
            block_metadata: vec![0; count].into(),
        };
        send(blocks, Dialect::Vanilla)
    });
    let empty = [&[0x33][..], &[0; 23]].concat();
    let Ok(Clientbound::ChunkData(chunk)) = Clientbound::decode_with(&empty, Dialect::RetroApi)
    else {
        panic!("an empty chunk does not decode");
    };
    for table in 0..3 {
        assert_edge(65_535, |count| {
            let mut chunk = chunk.clone();
            match table {
                0 => chunk.extended_blocks = Some(vec![Decode::decode(&[0; 7])?; count].into()),
                1 => chunk.extended_metadata = Some(vec![Decode::decode(&[0; 5])?; count].into()),
                _ => chunk.block_data = Some(vec![Decode::decode(&[0; 6])?; count].into()),
            }
            send(chunk, Dialect::RetroApi)
        });
    }
}

#[test]
fn an_osl_string_takes_32767_units_of_any_width() {
    for letter in ["a", "€"] {
        assert_edge(32_767, |units| {
            let handler = letter.repeat(units).into();
            OpenGui {
                handler,
                window_id: 1,
            }
            .to_vec()
            .map(drop)
        });
        assert_edge(32_767, |units| {
            Cow::decode_with(&prefixed(letter.repeat(units)), Utf8::OSL).map(drop)
        });
    }
}

#[test]
fn an_identifier_takes_32767_units() {
    let name = |units: usize| format!("a:{}", "b".repeat(units - 2));
    for rules in [IdentifierRules::Game, IdentifierRules::Osl] {
        assert_edge(32_767, |units| {
            Identifier::from(name(units)).to_vec_with(rules).map(drop)
        });
        assert_edge(32_767, |units| {
            Identifier::decode_with(&prefixed(name(units)), rules).map(drop)
        });
    }
}

#[test]
fn json_text_is_read_up_to_262144_units() {
    assert_edge(262_144, |units| {
        Component::decode_with(&prefixed("a".repeat(units)), Protocol::V763).map(drop)
    });
}

#[test]
fn a_chunks_sections_take_two_mebibytes() {
    let chunk = |size| [&[0; 9][..], &prefixed(vec![0; size]), &[0; 7]].concat();
    assert_edge(2 << 20, |size| {
        modern::ChunkData::decode_with(&chunk(size), Protocol::V776).map(drop)
    });
    let empty = chunk(0);
    assert_edge(2 << 20, |size| {
        let mut chunk = modern::ChunkData::decode_with(&empty, Protocol::V776)?;
        chunk.sections = vec![0; size].into();
        chunk.to_vec_with(Protocol::V776).map(drop)
    });
}

#[test]
fn a_chunk_lies_where_its_blocks_have_coordinates() {
    let decodes = |x: i32| {
        let chunk = [&x.to_be_bytes()[..], &[0; 13]].concat();
        modern::ChunkData::decode_with(&chunk, Protocol::V776).is_ok()
    };
    let edges = [-134_217_729, -134_217_728, 134_217_727, 134_217_728];
    assert_eq!(edges.map(decodes), [false, true, true, false]);
}

#[test]
fn a_tail_cannot_smuggle_entries_that_a_reader_would_refuse() {
    let with_tail = |serializer: u8| {
        let tail = Tail {
            index: Slot(9),
            serializer: serializer.into(),
            protocol: Protocol::V767,
            bytes: vec![9, serializer, 0xff].into(),
        };
        let data = EntityData {
            tail: Some(tail),
            ..EntityData::new(EntityId(1), vec![])
        };
        data.to_vec_with(Protocol::V767)
            .map_err(|error| error.to_string())
    };
    assert_eq!(with_tail(100), Ok(vec![1, 9, 100, 0xff]));
    let cut_float = "entity_data.tail at byte 1: a tail starts with an entry that cannot be sized";
    assert_eq!(with_tail(3), Err(cut_float.into()));
}

#[test]
fn a_legacy_ping_behind_an_empty_frame_is_refused_however_it_is_split() {
    let read = |connection: &mut Connection, mut bytes: &[u8]| {
        connection
            .decode(Direction::Serverbound, &mut bytes)
            .map(|packet| packet.is_some())
    };
    let split = &mut Connection::new();
    assert_eq!(read(split, &[0]), Ok(false));
    let refusal = read(split, &[0xfe, 1, 0xfa]);
    assert!(refusal.is_err());
    assert_eq!(read(&mut Connection::new(), &[0, 0xfe, 1, 0xfa]), refusal);
}
