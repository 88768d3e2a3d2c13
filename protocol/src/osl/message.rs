//! The tie between a message's type, its channel and its direction.

use super::Channel;
use crate::beta::{Flow, packet::CustomPayload};
use crate::{Decode, Error, Layout};

/// A [`Layout`] that travels on a channel in the direction `F`. A type that goes both ways
/// implements it twice.
///
/// ```
/// use mobwire::Layout;
/// use mobwire::beta::{ToClient, packet::CustomPayload};
/// use mobwire::osl::{Channel, Message};
///
/// #[derive(Debug, PartialEq, Layout)]
/// struct Roar {
///     volume: u8,
/// }
///
/// impl Message<ToClient> for Roar {
///     const CHANNEL: Channel<'static> = Channel::new("my_mod:roar");
/// }
///
/// let packet = CustomPayload { channel: "my_mod|roar".into(), data: (&[7]).into() };
/// assert_eq!(Roar::from_packet(&packet)?, Some(Roar { volume: 7 }));
/// # Ok::<(), mobwire::Error>(())
/// ```
pub trait Message<F: Flow> {
    /// Its channel, spelt with a colon.
    const CHANNEL: Channel<'static>;

    /// The message in `packet`, or `None` if that is on another channel.
    #[inline]
    fn from_packet<'a>(packet: &'a CustomPayload<'_>) -> Result<Option<Self>, Error>
    where
        Self: Layout<'a>,
    {
        if !Self::CHANNEL.is_spelt(&packet.channel) {
            return Ok(None);
        }
        Self::decode(&packet.data).map(Some)
    }
}
