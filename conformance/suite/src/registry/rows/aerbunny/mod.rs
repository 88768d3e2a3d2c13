//! The Aerbunny.

mod authority;
mod observer;
mod watch;

use mobwire::aerbunny::{Aerbunny, Carrier, Jump};
use mobwire::osl::Channel;
use mobwire::retroapi::{EntityError, Registry};
use mobwire::wire::{Direction, Double, EntityId, Float};
use serde::{Deserialize, Serialize};

use crate::registry::{Era, Route, Row, codec};

pub(super) fn rows() -> Vec<Row> {
    vec![
        Row::codec("aerbunny/jump", |_| Ok(codec!(Jump))).on(Route::Path(
            Era::Beta,
            Direction::Serverbound,
            JUMP.0.parts().1,
        )),
        Row::machine::<authority::Serving>("aerbunny/authority"),
        Row::machine::<observer::Observing>("aerbunny/observer").watched::<watch::Bunnies>(),
    ]
}

static JUMP: Channel<'static> = Jump::CHANNEL;
const BUNNY: EntityId = EntityId(1);
const PLAYER: EntityId = EntityId(2);

fn registry() -> Result<Registry, EntityError> {
    let mut registry = Registry::new();
    registry.register(Aerbunny::entity_type(Aerbunny::HANDLER))?;
    Ok(registry)
}

/// A [`Carrier`] whose floats keep their bits in JSON.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Glider {
    on_ground: bool,
    in_water: bool,
    vertical_velocity: Double,
    fall_distance: Float,
}

impl Glider {
    /// Lets `rule` change it.
    fn lend<T>(&mut self, rule: impl FnOnce(&mut Carrier) -> T) -> T {
        let mut carrier = Carrier {
            on_ground: self.on_ground,
            in_water: self.in_water,
            vertical_velocity: self.vertical_velocity.0,
            fall_distance: self.fall_distance.0,
        };
        let outcome = rule(&mut carrier);
        self.vertical_velocity = carrier.vertical_velocity.into();
        self.fall_distance = carrier.fall_distance.into();
        outcome
    }
}
