//! OSL networking.

pub(super) mod connection;

use mobwire::beta::packet::CustomPayload;
use mobwire::osl::{Handshake, Packet250};

use super::payload::osl_payload;
use crate::registry::{Row, codec};

pub(super) fn rows() -> Vec<Row> {
    vec![
        Row::codec("osl/custom-payload", |_| {
            Ok(codec!(CustomPayload, Packet250))
        })
        .opaque(),
        osl_payload!("osl/handshake", ToClient: Handshake, ToServer: Handshake),
        Row::machine::<connection::End>("osl/connection"),
    ]
}
