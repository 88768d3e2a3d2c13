//! The dragon morph bridge.

use mobwire::dragons::EffectState;

use crate::table::{Row, codec};

pub(super) fn rows() -> Vec<Row> {
    vec![Row::codec("dragons/effect-state", |_| {
        Ok(codec!(EffectState))
    })]
}
