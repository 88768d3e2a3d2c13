//! The stream decoder as a tokio-util codec.

use std::io;

use bytes::{Bytes, BytesMut};
use tokio_util::codec;

use super::{Clientbound, Decoder, Dialect, Flow, Frame, Serverbound, ToClient, ToServer};
use crate::Encode;

/// One end of a Beta connection, for `Framed`. It yields the [`Frame`]s of the direction `F`, and
/// takes packets of the other one, or [`Bytes`] that are already encoded.
///
/// Its errors hold an [`Error`](crate::Error), which `io::Error::downcast` gives back.
#[derive(Clone, Debug)]
pub struct Codec<F>(Decoder<F>);

impl Codec<ToClient> {
    /// The client's end.
    pub fn client(dialect: Dialect) -> Self {
        Self(Decoder::new(dialect))
    }
}

impl Codec<ToServer> {
    /// The server's end.
    pub fn server(dialect: Dialect) -> Self {
        Self(Decoder::new(dialect))
    }
}

/// For a decoder with a limit of its own. The codec writes in that decoder's dialect.
impl<F> From<Decoder<F>> for Codec<F> {
    fn from(decoder: Decoder<F>) -> Self {
        Self(decoder)
    }
}

impl<F: Flow> codec::Decoder for Codec<F> {
    type Item = Frame<F>;
    type Error = io::Error;

    #[inline]
    fn decode(&mut self, buffer: &mut BytesMut) -> io::Result<Option<Frame<F>>> {
        Ok(self.0.split(buffer)?)
    }

    fn decode_eof(&mut self, buffer: &mut BytesMut) -> io::Result<Option<Frame<F>>> {
        let frame = self.0.split(buffer)?;
        if frame.is_none() {
            self.0.finish(buffer)?;
        }
        Ok(frame)
    }
}

impl codec::Encoder<Serverbound<'_>> for Codec<ToClient> {
    type Error = io::Error;

    #[inline]
    fn encode(&mut self, packet: Serverbound<'_>, out: &mut BytesMut) -> io::Result<()> {
        Ok(packet.encode_with(out, self.0.dialect())?)
    }
}

impl codec::Encoder<Clientbound<'_>> for Codec<ToServer> {
    type Error = io::Error;

    #[inline]
    fn encode(&mut self, packet: Clientbound<'_>, out: &mut BytesMut) -> io::Result<()> {
        Ok(packet.encode_with(out, self.0.dialect())?)
    }
}

impl<F> codec::Encoder<Bytes> for Codec<F> {
    type Error = io::Error;

    #[inline]
    fn encode(&mut self, packets: Bytes, out: &mut BytesMut) -> io::Result<()> {
        out.extend_from_slice(&packets);
        Ok(())
    }
}
