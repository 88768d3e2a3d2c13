//! The EnderFall SDK.

mod machines;
mod watch;

use mobwire::enderfall::{
    Animation, Clip, Easing, Items, Playback, Playing, Spec, Tanks, UpdateTag,
};
use mobwire::modern::Protocol;
use mobwire::wire::nbt::Root;
use mobwire::wire::{Double, Float, Tick};
use serde::Deserialize;

use crate::registry::{Context, Refusal, Row, codec};

pub(super) fn rows() -> Vec<Row> {
    vec![
        Row::codec("enderfall/animation", |context| {
            spec(context).map(|spec| codec!(Animation, &spec))
        }),
        Row::codec("enderfall/items", |context| {
            spec(context).map(|spec| codec!(Items, &spec))
        }),
        Row::codec("enderfall/snapshot", |context| {
            let (spec, root) = (spec(context)?, root(context)?);
            Ok(codec!(UpdateTag, (&spec, root)))
        })
        .watched::<watch::Snapshots>(),
        Row::codec("enderfall/tanks", |context| {
            spec(context).map(|spec| codec!(Tanks, &spec))
        }),
        Row::function("enderfall/progress", progress),
        Row::machine::<machines::Server>("enderfall/publisher"),
        Row::machine::<machines::Client>("enderfall/replica"),
    ]
}

fn spec(context: Context<'_>) -> Result<Spec, Refusal> {
    context.required("spec")
}

/// The snapshot needs no packet table, so any protocol after 1.20.1 will do: the root lost its name
/// in the very next one.
fn root(context: Context<'_>) -> Result<Root, Refusal> {
    if context.required::<u32>("protocol")? > 763 {
        return Ok(Root::NAMELESS);
    }
    context.required::<Protocol>("protocol").map(Root::from)
}

#[derive(Deserialize)]
struct Sample {
    start_tick: Tick,
    stop_tick: Option<Tick>,
    duration: Double,
    easing: Easing,
    playback: Playback,
    game_tick: Tick,
    partial_tick: Float,
}

fn progress(sample: Sample) -> Result<Float, Refusal> {
    let playing = Playing {
        name: "".into(),
        start_tick: sample.start_tick,
        stop_tick: sample.stop_tick,
    };
    let clip = Clip::new(sample.duration.0, sample.playback, sample.easing)?;
    Ok(Float(clip.progress(
        &playing,
        sample.game_tick,
        sample.partial_tick.0,
    )?))
}
