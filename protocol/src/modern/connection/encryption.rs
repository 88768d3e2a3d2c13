//! A connection that has the shared secret.

use alloc::{boxed::Box, vec::Vec};
use core::fmt;

use super::Connection;
use crate::modern::{Cipher, State};
use crate::wire::Direction::{self, Clientbound, Serverbound};

/// One direction.
pub(super) struct Channel {
    cipher: Cipher,
    /// From `start` on, the bytes at the front of the caller's input, decrypted.
    plain: Vec<u8>,
    start: usize,
}

impl Channel {
    /// `input` decrypted, and the count to which the caller adds what it consumes of it.
    pub(super) fn reveal(&mut self, input: &[u8]) -> (&[u8], &mut usize) {
        if let Some(new @ [_, ..]) = input.get(self.plain.len() - self.start..) {
            self.plain.drain(..core::mem::take(&mut self.start));
            let old = self.plain.len();
            self.plain.extend_from_slice(new);
            self.cipher.decrypt(&mut self.plain[old..]);
        }
        (&self.plain[self.start..][..input.len()], &mut self.start)
    }
}

impl Connection {
    /// Gives it the 16-byte shared secret. It then encrypts and decrypts each direction from the
    /// byte after that direction's Encryption Request or Response, or at once if it is past login.
    /// Key exchange and authentication are the caller's.
    ///
    /// It decrypts ahead, so whatever [`decode`](Self::decode) leaves in `input` must be at the front
    /// of the next call's. A secret that comes after the first is ignored.
    pub fn set_secret(&mut self, secret: [u8; 16]) {
        if self.channels.is_some() {
            return;
        }
        let channel = || Channel {
            cipher: Cipher::new(secret),
            plain: Vec::new(),
            start: 0,
        };
        self.channels = Some(Box::new([channel(), channel()]));
        let follower = &mut self.reader.follower;
        follower.assume_decrypted();
        for direction in [Clientbound, Serverbound] {
            follower.encrypted[direction as usize] |= follower.state(direction) > State::Login;
        }
    }

    pub(super) fn encrypt(&mut self, direction: Direction, bytes: &mut [u8]) {
        if let Some(channels) = &mut self.channels {
            channels[direction as usize].cipher.encrypt(bytes);
        }
    }
}

impl fmt::Debug for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cipher.fmt(f)
    }
}
