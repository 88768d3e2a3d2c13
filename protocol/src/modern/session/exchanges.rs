//! What one end sends to a peer that is in good standing, and the answers that it waits for.

use crate::modern::forms::{Implied, reordered};
use crate::modern::{Feature, Protocol, Relative, Vec3};
use crate::wire::{Float, Parsed, Sink, Trace, VarInt, Verdict, When};
use crate::{ErrorKind, Layout, model};

/// A client that does not send it back within 15 seconds is dropped.
#[model]
#[derive(Copy, Layout)]
pub struct KeepAlive {
    /// Any number.
    #[cfg_attr(feature = "serde", serde(with = "crate::wire::json::long"))]
    pub id: i64,
}

/// The server asks for a [`Pong`], to learn that the client has read this far.
#[model]
#[derive(Copy, Layout)]
pub struct Ping {
    /// Any number.
    pub id: i32,
}

/// The answer to a [`Ping`].
#[model]
#[derive(Copy, Layout)]
pub struct Pong {
    /// That of the ping.
    pub id: i32,
}

/// The client asks for a [`PingResponse`], to measure the delay.
#[model]
#[derive(Copy, Layout)]
pub struct PingRequest {
    /// Usually the client's clock.
    #[cfg_attr(feature = "serde", serde(with = "crate::wire::json::long"))]
    pub time: i64,
}

/// The answer to a [`PingRequest`].
#[model]
#[derive(Copy, Layout)]
pub struct PingResponse {
    /// That of the request.
    #[cfg_attr(feature = "serde", serde(with = "crate::wire::json::long"))]
    pub time: i64,
}

/// The server has sent some chunks, and sends few more until it has an answer. From protocol 764.
#[model]
#[derive(Copy, Layout)]
pub struct ChunkBatchFinished {
    /// How many it sent.
    #[wire(form = VarInt)]
    pub chunks: i32,
}

/// The answer to [`ChunkBatchFinished`].
#[model]
#[derive(Copy, Layout)]
pub struct ChunkBatchReceived {
    /// How fast the client can take them.
    pub chunks_per_tick: Float,
}

/// The client's own player is put somewhere. The server ignores its moves until it accepts.
#[model]
#[derive(Copy, Default)]
pub struct PlayerPosition {
    /// The answer repeats it.
    pub teleport_id: i32,
    /// In blocks.
    pub position: Vec3,
    /// In blocks a tick. From protocol 768, and zero before.
    pub velocity: Vec3,
    /// In degrees.
    pub yaw: Float,
    /// In degrees.
    pub pitch: Float,
    /// What is added to the player's own.
    pub relative: Relative,
}

reordered! {
    "player_position" PlayerPosition, { teleport_id, position, velocity, yaw, pitch, relative };
    if protocol.has(Feature::POSITION_SYNC) {
        teleport_id: VarInt, position: (), velocity: (), yaw: (), pitch: (), relative: (),
    } else {
        position: (), velocity: Implied::unless(false, Vec3::ZERO), yaw: (), pitch: (),
        relative: OneByte, teleport_id: VarInt,
    }
}

#[derive(Clone, Copy)]
struct OneByte;

impl<'a> Layout<'a, OneByte> for Relative {
    fn parse(input: &'a [u8], _: OneByte, trace: &mut impl Trace) -> Parsed<'a, Self> {
        u8::parse(input, (), trace).map(|(rest, bits)| (rest, Self(bits.into())))
    }

    fn write(&self, out: &mut impl Sink, _: OneByte) -> Verdict {
        ErrorKind::ensure_within(self.0, 0, u8::MAX.into())?;
        (self.0 as u8).write(out, ())
    }
}

/// The answer to a [`PlayerPosition`].
#[model]
#[derive(Copy, Layout)]
#[wire(form(protocol: Protocol))]
pub struct AcceptTeleport {
    /// That of the teleport.
    #[wire(form = VarInt)]
    pub teleport_id: i32,
    /// Where the player now is, from protocol 777.
    #[wire(form = When(protocol.has(Feature::ACCEPTED_POSITION), ()))]
    pub position: Option<Vec3>,
    /// Its yaw and pitch in degrees, likewise.
    #[wire(form = When(protocol.has(Feature::ACCEPTED_POSITION), crate::wire::Each(())))]
    pub rotation: Option<[Float; 2]>,
}
