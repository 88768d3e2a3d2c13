//! The dragon morph bridge.

mod client;
mod server;
mod watch;

use mobwire::dragons::{
    AbilityState, AbilityUse, Axis, EffectState, InputState, MorphState, Muzzle, MuzzleBound,
    VisualState,
};
use mobwire::wire::Direction::{Clientbound, Serverbound};
use mobwire::wire::{Blob, Float};
use mobwire::{Encode, Layout};

use crate::registry::{Context, Era, Refusal, Route, Row, codec};

pub(super) fn rows() -> Vec<Row> {
    vec![
        Row::codec("dragons/ability-state", |_| Ok(codec!(AbilityState))).on(Route::Channel(
            Era::Modern,
            Clientbound,
            AbilityState::CHANNEL,
        )),
        Row::codec("dragons/ability-use", |_| Ok(codec!(AbilityUse))).on(Route::Channel(
            Era::Modern,
            Serverbound,
            AbilityUse::CHANNEL,
        )),
        Row::codec("dragons/effect-state", |_| Ok(codec!(EffectState))),
        Row::codec("dragons/input-state", |_| Ok(codec!(InputState))).on(Route::Channel(
            Era::Modern,
            Serverbound,
            InputState::CHANNEL,
        )),
        Row::codec("dragons/morph-state", |_| Ok(codec!(MorphState))).on(Route::Channel(
            Era::Modern,
            Clientbound,
            MorphState::CHANNEL,
        )),
        Row::codec("dragons/muzzle", |_| Ok(codec!(Muzzle))).on(Route::Channel(
            Era::Modern,
            Serverbound,
            Muzzle::CHANNEL,
        )),
        Row::codec("dragons/visual-state", |_| Ok(codec!(VisualState))),
        Row::function("dragons/axis", |Float(input)| Ok(Axis::from_input(input))),
        Row::function("dragons/axis-input", |axis: Axis| Ok(Float(axis.input()))),
        Row::machine::<client::Reporting>("dragons/muzzle-reporter"),
        Row::machine::<client::Showing>("dragons/replica").watched::<watch::Dragons>(),
        Row::machine::<server::Publishing>("dragons/publisher"),
        Row::machine::<server::Receiving>("dragons/receiver"),
    ]
}

/// The data of the message that a step sent, if it sent one.
fn sent<'a>(message: Option<impl Layout<'a>>) -> Option<Blob<'static>> {
    message?.to_vec().ok().map(Blob::from)
}

fn muzzle_bound(context: Context<'_>) -> Result<MuzzleBound, Refusal> {
    let bound = context.optional("muzzle_bound")?;
    Ok(bound.map_or_else(MuzzleBound::default, |Float(blocks)| MuzzleBound(blocks)))
}
