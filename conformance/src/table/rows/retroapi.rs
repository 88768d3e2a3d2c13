//! RetroAPI.

use mobwire::retroapi::{SpawnEntity, SpawnMob};

use crate::table::{Row, codec};

pub(super) fn rows() -> Vec<Row> {
    vec![
        Row::codec("retroapi/spawn-entity", |_| Ok(codec!(SpawnEntity))),
        Row::codec("retroapi/spawn-mob", |_| Ok(codec!(SpawnMob))),
    ]
}
