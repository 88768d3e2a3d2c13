//! The Aerbunny.

use mobwire::aerbunny::Jump;

use crate::table::{Row, codec};

pub(super) fn rows() -> Vec<Row> {
    vec![Row::codec("aerbunny/jump", |_| Ok(codec!(Jump)))]
}
