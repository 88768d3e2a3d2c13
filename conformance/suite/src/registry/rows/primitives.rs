//! The types that other libraries offer on their own, so that one can be tested without a packet.

use std::borrow::Cow;

use arbitrary::Arbitrary;
use mobwire::Layout;
use mobwire::modern::BlockPos;
use mobwire::wire::nbt::{Nbt, Root};
use mobwire::wire::{Identifier, IdentifierRules, Utf8, VarInt};
use serde::{Deserialize, Serialize};

use crate::registry::{Row, codec};

pub(super) fn rows() -> Vec<Row> {
    let nbt = |name, root: Root| Row::codec(name, move |_| Ok(codec!(Nbt, root)));
    vec![
        nbt("nbt/any", Root::NAMELESS_ANY),
        nbt("nbt/beta", Root::BETA),
        nbt("nbt/named", Root::NAMED),
        nbt("nbt/nameless", Root::NAMELESS),
        Row::codec("wire/identifier", |_| {
            Ok(codec!(Identifier, IdentifierRules::Game))
        }),
        Row::codec("wire/position", |_| Ok(codec!(BlockPos))),
        Row::codec("wire/string", |_| {
            Ok(codec!(Cow<str>, Utf8::at_most(32_767)))
        }),
        Row::codec("wire/var-int", |_| Ok(codec!(i32, VarInt))),
        Row::codec("wire/var-long", |_| Ok(codec!(VarLong))),
    ]
}

#[derive(Layout, Serialize, Deserialize, Arbitrary)]
struct VarLong(
    #[wire(form = VarInt)]
    #[serde(with = "mobwire::wire::json::long")]
    i64,
);
