//! From TCP segments to the ordered bytes of each connection, which an [`Observer`] is told.

mod forgotten;
mod observer;
mod reassembly;
mod table;

pub(crate) use observer::{Gap, Interest, Observer, Peers, Piece, Side};
pub(crate) use table::{Connections, MAX_CONNECTIONS, USUAL_CONNECTIONS};
