//! Beta 1.7.3.

use mobwire::beta::tracker::Tracker;
use mobwire::beta::{Angle, Clientbound, Fixed, Serverbound, Speed};
use mobwire::wire::{Direction, Double, Float};

use crate::table::{Codec, Context, Refusal, Row, codec};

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
    ]
}

fn packet(context: Context<'_>) -> Result<Codec, Refusal> {
    let dialect = context.dialect()?;
    Ok(match context.direction()? {
        Direction::Clientbound => codec!(Clientbound, dialect),
        Direction::Serverbound => codec!(Serverbound, dialect),
    })
}
