//! A connection over a tokio stream.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};

use futures_core::Stream;
use futures_sink::Sink;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::codec::Framed;

use super::{Codec, Connection, Outgoing, OwnedPacket};

/// One end of a modern connection, over a `TcpStream` or the like.
///
/// It sends anything [`Outgoing`], and encodes it at once, so a reply may borrow from the packet that
/// it answers. It and its [halves](Self::split) are also a `Stream` and a `Sink` of
/// [`OwnedPacket`]s, so a proxy can `forward` one to another.
///
/// ```
/// use mobwire::modern::Socket;
/// use tokio::io::{AsyncRead, AsyncWrite};
///
/// async fn stay_connected(mut socket: Socket<impl AsyncRead + AsyncWrite + Unpin>) -> std::io::Result<()> {
///     while let Some(received) = socket.receive().await? {
///         if let Some(reply) = received.packet().reply()? {
///             socket.send(reply).await?;
///         }
///     }
///     Ok(())
/// }
/// ```
#[derive(Debug)]
pub struct Socket<T>(Framed<T, Codec>);

/// The half of a [`Socket`] that receives.
#[derive(Debug)]
pub struct ReadHalf<T>(Arc<Mutex<Socket<T>>>);

/// The half of a [`Socket`] that sends.
#[derive(Debug)]
pub struct WriteHalf<T>(Arc<Mutex<Socket<T>>>);

impl<T: AsyncRead + AsyncWrite + Unpin> Socket<T> {
    /// The client's end of a new connection.
    pub fn client(stream: T) -> Self {
        Self::new(stream, Codec::client())
    }

    /// The server's end of a new connection.
    pub fn server(stream: T) -> Self {
        Self::new(stream, Codec::server())
    }

    /// With a codec that has a sizer or limits, or whose connection is under way.
    pub fn new(stream: T, codec: Codec) -> Self {
        Self(Framed::new(stream, codec))
    }

    /// The connection.
    pub fn connection(&self) -> &Connection {
        self.0.codec().connection()
    }

    /// The connection, to give it the secret.
    pub fn connection_mut(&mut self) -> &mut Connection {
        self.0.codec_mut().connection_mut()
    }

    /// Two halves for two tasks. They still share the state and the compression.
    pub fn split(self) -> (ReadHalf<T>, WriteHalf<T>) {
        let shared = Arc::new(Mutex::new(self));
        (ReadHalf(shared.clone()), WriteHalf(shared))
    }

    fn whole(&mut self) -> &mut Self {
        self
    }

    fn pinned(&mut self) -> Pin<&mut Framed<T, Codec>> {
        Pin::new(&mut self.0)
    }
}

macro_rules! halves {
    ($($half:ident),*) => {$(
        impl<T> $half<T> {
            /// No lock is held across an `await`.
            fn whole(&mut self) -> MutexGuard<'_, Socket<T>> {
                self.0.lock().unwrap_or_else(PoisonError::into_inner)
            }
        }
    )*};
}

halves!(ReadHalf, WriteHalf);

macro_rules! receivers {
    ($($ty:ident),*) => {$(
        impl<T: AsyncRead + AsyncWrite + Unpin> $ty<T> {
            /// The next packet, or `None` once the peer has closed. It is safe to cancel.
            pub async fn receive(&mut self) -> io::Result<Option<OwnedPacket>> {
                poll_fn(|task| Pin::new(&mut *self).poll_next(task)).await.transpose()
            }
        }

        impl<T: AsyncRead + AsyncWrite + Unpin> Stream for $ty<T> {
            type Item = io::Result<OwnedPacket>;

            #[inline]
            fn poll_next(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Option<Self::Item>> {
                self.whole().pinned().poll_next(task)
            }
        }
    )*};
}

receivers!(Socket, ReadHalf);

macro_rules! senders {
    ($($ty:ident),*) => {$(
        impl<T: AsyncRead + AsyncWrite + Unpin> $ty<T> {
            /// Encodes `item` for the next [`flush`](Self::flush). After an error nothing is queued.
            #[inline]
            pub fn queue(&mut self, item: impl Outgoing) -> io::Result<()> {
                self.whole().pinned().start_send(item)
            }

            /// Writes all that is queued. It is safe to cancel.
            pub async fn flush(&mut self) -> io::Result<()> {
                poll_fn(|task| Pin::new(&mut *self).poll_flush(task)).await
            }

            /// Queues `item` now, and gives a future that flushes.
            pub fn send<'s, I: Outgoing>(&'s mut self, item: I) -> Sending<'s, Self> {
                Sending(self.queue(item).err(), self)
            }
        }

        impl<T: AsyncRead + AsyncWrite + Unpin> Sink<OwnedPacket> for $ty<T> {
            type Error = io::Error;

            fn poll_ready(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
                Sink::<OwnedPacket>::poll_ready(self.whole().pinned(), task)
            }

            fn start_send(mut self: Pin<&mut Self>, packet: OwnedPacket) -> io::Result<()> {
                self.queue(packet)
            }

            fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
                Sink::<OwnedPacket>::poll_flush(self.whole().pinned(), task)
            }

            fn poll_close(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
                Sink::<OwnedPacket>::poll_close(self.whole().pinned(), task)
            }
        }
    )*};
}

senders!(Socket, WriteHalf);

/// The future of [`Socket::send`]. Unlike that of an `async fn`, it does not hold the item.
#[derive(Debug)]
#[must_use = "nothing is written until it is awaited"]
pub struct Sending<'s, S>(Option<io::Error>, &'s mut S);

impl<S: Sink<OwnedPacket, Error = io::Error> + Unpin> Future for Sending<'_, S> {
    type Output = io::Result<()>;

    fn poll(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Self::Output> {
        match self.0.take() {
            Some(error) => Poll::Ready(Err(error)),
            None => Pin::new(&mut *self.1).poll_flush(task),
        }
    }
}
