//! Inputs of any size in the shapes that cost most. The benchmark `scaling` times them.

use mobwire::beta::{Decoder, Dialect, packet::CustomPayload};
use mobwire::modern::frame::{self, Encoder};
use mobwire::modern::{EntityData, Modern, Protocol};
use mobwire::osl::{Channel, Connection, Listeners, MARKER};
use mobwire::retroapi::{EntityType, Kind, Mirror, Pose, Publisher, Registry};
use mobwire::wire::nbt::{self, MAX_DEPTH, Root, Tag};
use mobwire::{Decode, sync::Replica, wire::EntityId};

/// About the largest packet that a real server sends: a full chunk.
pub(crate) const USUAL: usize = 100_000;

pub(crate) struct Workload {
    pub(crate) name: &'static str,
    /// An input for about this many bytes of work.
    pub(crate) input: fn(usize) -> Vec<u8>,
    /// Panics unless all of the input is accepted.
    pub(crate) run: fn(&[u8]),
}

macro_rules! workloads {
    ($($name:literal: $input:expr, $run:expr;)*) => {
        pub(crate) const ALL: &[Workload] = &[$(Workload { name: $name, input: $input, run: $run }),*];
    };
}

workloads! {
    "Beta tracker list, whole": tracker, |packet| feed_beta(packet, packet.len());
    "Beta tracker list, a byte at a time": tracker, |packet| feed_beta(packet, 1);
    "Beta chunk with many tables, a byte at a time": tables, |packet| feed_beta(packet, 1);
    "Beta inventory with NBT, a byte at a time": inventory, |packet| feed_beta(packet, 1);
    "NBT list of empty compounds": empty_compounds, |tag| drop(nbt::read(tag, Root::BETA).unwrap());
    "NBT 512 deep, every tag visited": towers, |tag| visit(nbt::read(tag, Root::BETA).unwrap());
    "Entity data into a replica": entity_data, replicate;
    "Compressed frame, a byte at a time": compressed_frame, feed_frame;
    "Spawns into a mirror": spawns, mirror;
    "Viewers of 50 entities who join and leave, one for each 50 bytes": |size| vec![0; size / 50], crowd;
    "Sends queued before a handshake": |size| vec![0; size], queue;
}

fn tracker(size: usize) -> Vec<u8> {
    [
        &[0x28, 0, 0, 0, 1][..],
        &[0x10, 1].repeat(size / 2),
        &[0x7f],
    ]
    .concat()
}

/// Sections with two letters and one entry each.
fn tables(size: usize) -> Vec<u8> {
    let (section, count) = ([&b"\0\x02ab\0\0\0\x01"[..], &[0; 8]].concat(), size / 16);
    [
        &[0x33][..],
        &[0; 21],
        &(count as u16).to_be_bytes(),
        &section.repeat(count),
    ]
    .concat()
}

/// A hundred slots, each with its share of the NBT.
fn inventory(size: usize) -> Vec<u8> {
    let components = [vec![1], empty_compounds(size / 100)].concat();
    [
        &[0x68, 0, 0, 100][..],
        &[0xff; 200],
        &components.repeat(100),
    ]
    .concat()
}

pub(crate) fn empty_compounds(count: usize) -> Vec<u8> {
    [
        &b"\x0a\0\0\x09\0\0\x0a"[..],
        &(count as u32).to_be_bytes(),
        &vec![0; count + 1],
    ]
    .concat()
}

fn towers(size: usize) -> Vec<u8> {
    let tower = [b"\x0a\0\0".repeat(MAX_DEPTH), vec![0; MAX_DEPTH]].concat();
    [&b"\x0a\0\0"[..], &tower.repeat(size / tower.len()), &[0]].concat()
}

fn entity_data(size: usize) -> Vec<u8> {
    let entries = (0..255)
        .rev()
        .cycle()
        .take(size / 4)
        .flat_map(|index| [index, 4, 1, b'a']);
    [1].into_iter().chain(entries).chain([0xff]).collect()
}

fn compressed_frame(size: usize) -> Vec<u8> {
    let body = Vec::from_iter((0..size as u32 / 4).flat_map(u32::to_be_bytes));
    let mut frame = Vec::new();
    Encoder::new()
        .encode(1, &body, Some(256), &mut frame)
        .unwrap();
    frame
}

/// Players, each with a new id.
fn spawns(size: usize) -> Vec<u8> {
    let spawn = |id: u32| [&[0x14][..], &id.to_be_bytes(), &[0, 8], &[0; 32]].concat();
    (0..size as u32 / 39).flat_map(spawn).collect()
}

fn feed_beta(packet: &[u8], step: usize) {
    let mut decoder = Decoder::clientbound(Dialect::RetroApi);
    let mut ends = (step..=packet.len()).step_by(step);
    assert_eq!(
        ends.find_map(|end| decoder.boundary(&packet[..end]).unwrap()),
        Some(packet.len())
    );
}

fn feed_frame(frame: &[u8]) {
    let mut decoder = frame::Decoder::new();
    let is_whole = |&end: &usize| {
        decoder
            .decode(&mut &frame[..end], Some(256))
            .unwrap()
            .is_some()
    };
    assert_eq!((1..=frame.len()).find(is_whole), Some(frame.len()));
}

fn visit(tag: Tag<'_>) {
    if let Tag::Compound(entries) = tag {
        entries.for_each(|(_, tag)| visit(tag));
    }
}

fn replicate(body: &[u8]) {
    let data = EntityData::decode_with(body, Protocol::V767).unwrap();
    Replica::<Modern>::new().apply(&data).unwrap();
}

fn mirror(mut stream: &[u8]) {
    let (mut decoder, mut mirror) = (
        Decoder::clientbound(Dialect::Vanilla),
        Mirror::new(Registry::new()),
    );
    while let Some(packet) = decoder.decode(&mut stream).unwrap() {
        mirror.apply(&packet).unwrap();
    }
    assert!(stream.is_empty());
}

fn crowd(viewers: &[u8]) {
    let mut connection = Connection::server(&Listeners::new(), Some(&MARKER));
    let handshake = CustomPayload {
        channel: "osl|handshake".into(),
        data: b"\x01\0\0\0\x01\x19retroapi:entity_spawn_mob".into(),
    };
    connection.announce(&mut Vec::new());
    let _ready = connection.receive(&handshake, &mut Vec::new()).unwrap();
    let mut registry = Registry::new();
    (registry.register(EntityType::new("a:b", Kind::Mob))).unwrap();
    let (mut publisher, here) = (Publisher::new(registry), Pose::default());
    (1..=50).for_each(|id| _ = publisher.spawn(EntityId(-id), "a:b", here).unwrap());
    let players = || (0..viewers.len() as i32).map(EntityId);
    for player in players() {
        publisher.add_viewer(player, here).unwrap();
        publisher.release_spawns(player, &connection).unwrap();
        publisher.tick(|_, _spawns| {});
    }
    players().for_each(|player| publisher.remove_viewer(player).unwrap());
}

/// The smallest packet takes 12 bytes.
fn queue(bytes: &[u8]) {
    let mut client = Connection::client(&Listeners::new());
    for data in bytes.chunks(12) {
        client
            .send_bytes(&Channel::new("a:b"), &data[..1], &mut Vec::new())
            .unwrap();
    }
}
