//! A connection as a tokio-util codec.

use std::io;

use bytes::{Buf, Bytes, BytesMut};
use tokio_util::codec;

use super::{Connection, Outgoing};
use crate::modern::Packet;
use crate::modern::sizing::SharedSizer;
use crate::wire::Direction;

/// One end of a modern connection, as a tokio-util codec. It yields [`OwnedPacket`]s, and takes
/// anything [`Outgoing`]. A [`Socket`](super::Socket) joins it to a stream.
///
/// Its errors hold an [`Error`](crate::Error), which `io::Error::downcast` gives back.
#[derive(Debug)]
pub struct Codec {
    connection: Connection,
    incoming: Direction,
    /// Inflated and decrypted bodies are cut from this, whose memory comes back once they are dropped.
    inflated: BytesMut,
}

impl Codec {
    /// The client's end of a new connection.
    pub fn client() -> Self {
        Self::new(Connection::new(), Direction::Clientbound)
    }

    /// The server's end of a new connection.
    pub fn server() -> Self {
        Self::new(Connection::new(), Direction::Serverbound)
    }

    /// The end of `connection` that reads the packets of `incoming`.
    pub fn new(connection: Connection, incoming: Direction) -> Self {
        Self {
            connection,
            incoming,
            inflated: BytesMut::new(),
        }
    }

    /// The connection.
    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// The connection, to give it the secret.
    pub fn connection_mut(&mut self) -> &mut Connection {
        &mut self.connection
    }
}

/// A [`Packet`] that can be kept and shared. A body that was neither compressed nor encrypted is not copied.
#[derive(Clone, Debug)]
pub struct OwnedPacket {
    /// With an empty body and no sizer.
    head: Packet<'static>,
    body: Bytes,
    sizer: Option<SharedSizer>,
}

impl PartialEq for OwnedPacket {
    fn eq(&self, other: &Self) -> bool {
        self.packet() == other.packet()
    }
}

impl Eq for OwnedPacket {}

impl OwnedPacket {
    /// The packet, borrowed from this.
    #[inline]
    pub fn packet(&self) -> Packet<'_> {
        Packet {
            body: &self.body,
            sizer: self.sizer.as_ref().map(SharedSizer::get),
            ..self.head
        }
    }

    /// What follows the id.
    #[inline]
    pub fn into_body(self) -> Bytes {
        self.body
    }
}

impl codec::Decoder for Codec {
    type Item = OwnedPacket;
    type Error = io::Error;

    #[inline]
    fn decode(&mut self, buffer: &mut BytesMut) -> io::Result<Option<OwnedPacket>> {
        let is_encrypted = self.connection.is_enciphering(self.incoming);
        let mut rest = &buffer[..];
        let decoded = self.connection.decode_framed(self.incoming, &mut rest)?;
        let consumed = buffer.len() - rest.len();
        let Some((packet, frame)) = decoded else {
            buffer.advance(consumed);
            return Ok(None);
        };
        let (head, size) = (
            Packet {
                body: &[],
                sizer: None,
                ..packet
            },
            packet.body.len(),
        );
        let body = if frame.is_compressed || is_encrypted {
            self.inflated.extend_from_slice(packet.body);
            buffer.advance(consumed);
            self.inflated.split()
        } else {
            buffer.advance(consumed - size);
            buffer.split_to(size)
        };
        let (body, sizer) = (body.freeze(), self.connection.reader.sizer.clone());
        Ok(Some(OwnedPacket { head, body, sizer }))
    }

    fn decode_eof(&mut self, buffer: &mut BytesMut) -> io::Result<Option<OwnedPacket>> {
        let packet = self.decode(buffer)?;
        if packet.is_none() {
            self.connection.finish(buffer)?;
        }
        Ok(packet)
    }
}

impl<T: Outgoing> codec::Encoder<T> for Codec {
    type Error = io::Error;

    #[inline]
    fn encode(&mut self, item: T, out: &mut BytesMut) -> io::Result<()> {
        Ok(item.write_to(&mut self.connection, self.incoming.reversed(), out)?)
    }
}
