//! Beta 1.7.3.

use mobwire::beta::tracker::{Beta, Tracker};
use mobwire::beta::{Angle, Clientbound, Fixed, Serverbound, Speed};
use mobwire::wire::{Direction, Double, Float};
use mobwire::{Decode, sync::Replica};

use super::tracked::{Authority, Lists, Observer};
use crate::registry::{Codec, Context, Refusal, Row, codec};

pub(super) fn rows() -> Vec<Row> {
    vec![
        Row::codec("beta/packet", packet),
        Row::codec("beta/tracker", |_| Ok(codec!(Tracker))),
        Row::function("beta/angle", |Float(degrees)| {
            Ok(Angle::from_degrees(degrees)?)
        }),
        Row::function("beta/fixed-position", |Double(blocks)| {
            Ok(Fixed::from_blocks(blocks)?)
        }),
        Row::function("beta/velocity", |Double(speed)| {
            Ok(Speed::from_blocks_per_tick(speed)?)
        }),
        Row::machine::<Observer<Trackers>>("beta/replica"),
        Row::machine::<Authority<Trackers>>("beta/store"),
    ]
}

struct Trackers;

impl Lists for Trackers {
    type Family = Beta;

    fn new(_: Context<'_>) -> Result<Self, Refusal> {
        Ok(Self)
    }

    fn receive(&self, replica: &mut Replica<Beta>, bytes: &[u8]) -> bool {
        Tracker::decode(bytes).is_ok_and(|tracker| replica.apply(&tracker).is_ok())
    }
}

fn packet(context: Context<'_>) -> Result<Codec, Refusal> {
    let dialect = context.dialect()?;
    Ok(match context.direction()? {
        Direction::Clientbound => codec!(Clientbound, dialect),
        Direction::Serverbound => codec!(Serverbound, dialect),
    })
}
