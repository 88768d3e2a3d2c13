//! The ways of reading a message that its JSON value does not go through.

use std::fmt::Debug;

use mobwire::Decode;
use mobwire::beta::{self, packet::CustomPayload};
use mobwire::enderfall::{Spec, UpdateTag};
use mobwire::modern::{EntityData, Motion, Protocol, SpawnEntity};
use mobwire::osl::Packet250;
use mobwire::retroapi::channels::{self, CommaJoined};
use mobwire::sync::Update;
use mobwire::wire::nbt::Root;

use crate::registry::Context;

/// Reads `bytes`, which need not decode, in each other way that the codec's messages have.
pub(super) fn check(codec: &str, context: Context<'_>, bytes: &[u8]) -> Option<()> {
    let protocol = || context.required::<Protocol>("protocol").ok();
    match codec {
        "beta/packet" => assert_printable(&beta::Clientbound::decode_with(
            bytes,
            context.dialect().ok()?,
        )),
        "enderfall/snapshot" => {
            infer_spec(bytes, &context.required("spec").ok()?, protocol()?.into())
        }
        "modern/entity-data" => lend_entries(&EntityData::decode_with(bytes, protocol()?).ok()?),
        "modern/item-stack" => super::items::read_every_way(bytes, protocol()?),
        "modern/spawn-entity" => convert(
            SpawnEntity::decode_with(bytes, protocol()?).ok()?.velocity,
            protocol()?,
        ),
        "retroapi/packet" => {
            open_payload(bytes, &CustomPayload::decode_with(bytes, Packet250).ok()?)
        }
        "retroapi/players" => split_names(&CommaJoined::decode(bytes).ok()?),
        _ => {}
    }
    Some(())
}

/// Text from the wire cannot reach a terminal or a log as control characters.
fn assert_printable(message: &impl Debug) {
    let shown = format!("{message:?}");
    assert!(!shown.contains(char::is_control), "{shown:?}");
}

/// A tag that decodes under the block's own spec decodes to the same under the inferred one.
fn infer_spec(tag: &[u8], spec: &Spec, root: Root) {
    let inferred = Spec::infer(tag, root);
    if let Ok(known) = UpdateTag::decode_with(tag, (spec, root)) {
        let inferred = inferred.expect("a good tag has a spec").unwrap_or_default();
        assert_eq!(UpdateTag::decode_with(tag, (&inferred, root)), Ok(known));
    }
}

/// Lending the entries gives those that the iterator does, and a tail changes neither.
fn lend_entries(data: &EntityData<'_>) {
    assert_printable(data);
    let mut entries = data.entries.iter();
    data.for_each(|index, value| {
        let entry = entries.next().map(|entry| (entry.index, entry.value));
        assert_eq!(entry, Some((index, value.clone().into_owned())));
    });
    assert_eq!(entries.len(), 0, "{data:?}");
}

/// A velocity that is read and sent on differs by no more than a step of its encoding.
fn convert(velocity: Motion, protocol: Protocol) {
    let read = velocity.to_blocks_per_tick();
    let sent = Motion::from_blocks_per_tick(read, protocol).expect("what was read can be sent");
    let fastest = read.iter().fold(0.0, |most, axis| axis.abs().max(most));
    let (most, step) = match velocity {
        Motion::Shorts(_) => (3.9, 1.0 / 8000.0),
        Motion::Packed(_) => (fastest, fastest.ceil() / 16_383.0),
    };
    for (read, sent) in read.into_iter().zip(sent.to_blocks_per_tick()) {
        assert!(
            (read.clamp(-most, most) - sent).abs() <= step * 1.001,
            "{velocity:?}"
        );
    }
}

/// Opening a payload by its channel agrees with decoding the whole packet.
fn open_payload(bytes: &[u8], packet: &CustomPayload<'_>) {
    let opened = channels::Clientbound::open(packet).ok();
    assert_eq!(
        opened,
        channels::Clientbound::decode_with(bytes, Packet250).ok()
    );
    let channel = opened.as_ref().and_then(channels::Clientbound::channel);
    assert!(
        channel.is_none_or(|channel| channel.is_spelt(&packet.channel)),
        "{opened:?}"
    );
    assert_printable(&opened);
    let opened = channels::Serverbound::open(packet).ok();
    assert_eq!(
        opened,
        channels::Serverbound::decode_with(bytes, Packet250).ok()
    );
}

fn split_names(names: &CommaJoined<'_>) {
    let joined = CommaJoined::join(names.iter()).expect("the names came apart");
    assert!(joined.iter().eq(names.iter()), "{names:?}");
}
