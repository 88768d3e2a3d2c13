//! Mistakes in a mod author's types. A line that ends in `//~` gives one error, which holds the words
//! between the bars. No other line gives any.

#![allow(dead_code)]

use mobwire::beta::tracker::Beta;
use mobwire::modern::{Component, ItemStack};
use mobwire::sync::Schema;
use mobwire::wire::nbt::Nbt;
use mobwire::wire::{Text, U8, VarInt};
use mobwire::{IntoOwned, Layout};

struct Collar;

#[derive(Layout)]
struct MissingForms<'a> {
    id: i32,
    name: Text<'a>, //~ Text<'a>` has no layout in the form `()` | #[wire(form = …)] | Utf16
    tag: Nbt<'a>, //~ has no layout in the form `()` | Root
    held: ItemStack<'a>, //~ has no layout in the form `()` | Protocol
    title: Option<Component<'a>>, //~ Component<'a>` has no layout | Protocol
}

#[derive(Layout)]
struct WrongForms {
    #[wire(form = VarInt)]
    speed: f32, //~ f32` has no layout in the form | VarInt` | #[wire(form = …)]
    #[wire(form = U8)]
    name: String, //~ String` has no layout in the form | U8` | Utf8
}

#[derive(Layout)]
enum NoLayouts {
    Own(u8, Collar), //~ Collar` has no layout | #[derive(Layout)]
    Within(Vec<Collar>), //~ Collar>` has no layout | #[derive(Layout)]
    Size(usize), //~ usize` has no layout
}

#[derive(Layout)]
enum OneId {
    #[wire(id = 1)]
    Sit,
    #[wire(id = 0)]
    Stay,
    Come, //~ an earlier variant has this id | #[wire(id = …)]
}

#[derive(Layout)]
struct Misspelt {
    #[wire(from = VarInt)] //~ expected `form`
    id: i32,
}

#[derive(IntoOwned)]
struct Borrowing<'a> {
    name: &'a str, //~ cannot be made owned | use `Cow<str>`
}

#[derive(Schema)]
#[schema(Beta)]
struct NoSlotValue {
    #[slot(16)]
    age: i64, //~ i64` cannot be a tracked value | serializer
}
