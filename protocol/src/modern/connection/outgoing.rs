//! What a codec can send.

use bytes::{Bytes, BytesMut};

use super::{Connection, OwnedPacket};
use crate::Error;
use crate::modern::{Message, Packet};
use crate::sync::Delivery;
use crate::wire::Direction;

/// What a [`Codec`](super::Codec) or a [`Socket`](super::Socket) sends:
///
/// - a [`Message`], or any type that one holds;
/// - a [`Packet`] or an [`OwnedPacket`] of another connection;
/// - an id and a body;
/// - a [`Publisher`](crate::modern::Publisher)'s [`Delivery`], or the [`Bytes`] that it yields.
pub trait Outgoing {
    /// Appends its frames to `out`.
    fn write_to(
        self,
        connection: &mut Connection,
        direction: Direction,
        out: &mut BytesMut,
    ) -> Result<(), Error>;
}

macro_rules! outgoing {
    ($($ty:ty, |$own:pat_param, $connection:ident, $direction:ident, $out:ident| $write:expr;)*) => {$(
        impl Outgoing for $ty {
            #[inline]
            fn write_to(
                self,
                $connection: &mut Connection,
                $direction: Direction,
                $out: &mut BytesMut,
            ) -> Result<(), Error> {
                let $own = self;
                $write
            }
        }
    )*};
}

outgoing! {
    Message<'_>, |own, connection, direction, out| connection.encode(direction, &own, out);
    &Message<'_>, |own, connection, direction, out| connection.encode(direction, own, out);
    Packet<'_>, |own, connection, direction, out| connection.forward(direction, &own, out);
    OwnedPacket, |own, connection, direction, out| connection.forward(direction, &own.packet(), out);
    &OwnedPacket, |own, connection, direction, out| connection.forward(direction, &own.packet(), out);
    (i32, &[u8]), |(id, body), connection, direction, out| connection.encode_raw(direction, id, body, out);
    Bytes, |own, connection, direction, out| connection.encode_frames(direction, &own, out);
    Delivery<'_>, |own, connection, direction, out| {
        own.runs().try_for_each(|run| connection.encode_frames(direction, run, out))
    };
}
