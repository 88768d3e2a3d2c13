//! The events, and what takes them.

use std::io;
use std::net::SocketAddr;

use mobwire::wire::Direction;

use super::entity::{Change, Entity};
use super::finding::Finding;
use super::gloss::Gloss;
use super::message::{Excerpt, Message};

/// Takes the events of an input, in order.
pub trait Sink {
    /// How much it wants to hear of the connection with this number.
    fn detail(&self, connection: u32) -> Detail;

    /// Takes the next event.
    fn take(&mut self, origin: Origin, event: Event<'_>);

    /// Called before each wait for more input. An error ends the reading.
    fn flush(&mut self) -> io::Result<()>;
}

/// How far a connection is read, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// It is only numbered.
    Nothing,
    /// Its packets are cut apart and counted.
    Counts,
    /// They are decoded and followed.
    Packets,
    /// The same, and the entities that are left are listed.
    Entities,
    /// Each packet has its [glosses](Packet::glosses).
    Words,
    /// Each also has its [changes](Packet::changes), and says where it leaves its entity.
    Timeline,
    /// Glosses, changes, and the entities that are left.
    Page,
}

/// Where and when the bytes behind an event were seen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    /// Counts from 1. `None` for what concerns the input as a whole.
    pub connection: Option<u32>,
    /// The seconds since the first packet that was shown.
    pub time: Option<f64>,
}

/// One thing that happened.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A connection has been identified.
    Opened {
        /// The client's and the server's, unless it is a raw stream.
        addresses: Option<[SocketAddr; 2]>,
        /// What it speaks, and how that is known.
        description: &'a str,
    },
    /// A packet. Its findings follow it.
    Packet(&'a Packet<'a>),
    /// One of those that a connection's client is left with.
    Entity(&'a Entity),
    /// A problem.
    Finding(&'a Finding<'a>),
    /// What was chosen, skipped or forgotten.
    Note(&'a str),
    /// At the end, the packets of all connections that were only counted.
    Counts(&'a [Count]),
}

/// What a packet is called.
#[derive(Clone, Copy, Debug, Default)]
pub struct Name {
    /// By the game, from 1.20.1 on.
    pub game: Option<&'static str>,
    /// By mobwire, if it opens or follows the packet.
    pub own: Option<&'static str>,
}

impl Name {
    /// For people.
    pub fn shown(self) -> Option<&'static str> {
        self.game.or(self.own)
    }

    /// For the key `packet` in JSON.
    pub fn key(self) -> Option<&'static str> {
        self.own.or(self.game)
    }
}

/// One packet, and what is in it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Packet<'a> {
    /// Which way it went.
    pub direction: Direction,
    /// Its place in that direction's stream.
    pub offset: u64,
    /// As sent, with any framing.
    pub length: usize,
    /// Its id.
    pub id: i32,
    /// What that id stands for.
    pub name: Name,
    /// The connection's state, in the versions that have any.
    pub state: Option<&'static str>,
    /// `None` if it is passed over.
    pub message: Option<&'a dyn Message>,
    /// The message's bytes, even if it is passed over.
    pub bytes: &'a [u8],
    /// Gives it in a frame, if the game has those. That has a codec even where the message has none.
    pub framed: Option<&'a dyn Fn() -> Option<Excerpt>>,
    /// Words for the message's fields, in their order.
    pub glosses: &'a [Gloss],
    /// What it does to the entities.
    pub changes: &'a [Change],
    /// Where the message starts in the stream, unless it was compressed.
    pub message_offset: Option<u64>,
    /// That of a custom payload, as it was spelt.
    pub channel: Option<&'a str>,
    /// Each lies within the message's bytes, behind the one before it.
    pub payloads: &'a [&'a dyn Message],
    /// What it means in the light of earlier packets.
    pub remark: &'a str,
    /// The `name` and the named `slots` of an entity that a mod file declares.
    pub mob: Option<&'a serde_json::Value>,
}

/// All the packets of one kind.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Count {
    /// Which way they went.
    pub direction: Direction,
    /// The protocol number, where ids depend on it and it is known.
    pub protocol: Option<i32>,
    /// See [`Packet::state`].
    pub state: Option<&'static str>,
    /// Their id.
    pub id: i32,
    /// What that id stands for.
    pub name: Name,
    /// How many there were.
    pub packets: u64,
    /// Their length, as sent.
    pub bytes: u64,
}
