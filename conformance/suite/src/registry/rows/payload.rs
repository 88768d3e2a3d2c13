//! Rows for the messages that travel on a channel.

use mobwire::wire::{Direction, Identifier};

use crate::registry::{Codec, Era, Refusal, Route, Row};

/// The row of a message that OSL carries: its name, and its type in each direction that it has.
/// The channel is the type's.
macro_rules! osl_payload {
    ($name:literal, $($flow:ident: $message:ty),+) => {
        $crate::registry::rows::payload::row($name, $crate::registry::Era::Beta, vec![$((
            <mobwire::beta::$flow as mobwire::beta::Flow>::DIRECTION,
            <$message as mobwire::osl::Message<mobwire::beta::$flow>>::CHANNEL.0,
            || $crate::codec!($message),
        )),+])
    };
}
pub(super) use osl_payload;

/// A direction, and the channel and the codec that a message has in it.
type Way = (Direction, Identifier<'static>, fn() -> Codec);

/// A context with no direction gets the first of `ways`.
pub(super) fn row(name: &str, era: Era, ways: Vec<Way>) -> Row {
    let route = |(direction, channel, _): &Way| Route::Channel(era, *direction, channel.clone());
    let routes = Vec::from_iter(ways.iter().map(route));
    let row = Row::codec(name, move |context| {
        let usual = ways[0].0;
        let asked = context.optional("direction")?.unwrap_or(usual);
        match ways.iter().find(|(direction, ..)| *direction == asked) {
            Some((.., codec)) => Ok(codec()),
            None => Err(Refusal::Context(format!(
                "this message is {usual}, not {asked}"
            ))),
        }
    });
    routes.into_iter().fold(row, Row::on)
}
