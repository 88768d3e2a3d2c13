//! Turns a side's ciphertext into the bytes that the later stages read.

use std::fmt;
use std::str::FromStr;

use mobwire::modern::{Cipher, Connection, Follower, Protocol, State};
use mobwire::wire::Direction::{Clientbound, Serverbound};

use super::signs;

/// A side that has sent this much without turning on encryption is taken never to.
const MAX_LOGIN: usize = 16 << 10;

/// The shared secret of an encrypted connection. Neither it nor its errors show any of it.
#[derive(Clone, Copy)]
pub struct Secret([u8; 16]);

/// Hex, in any case, perhaps with `0x`, spaces or colons.
impl FromStr for Secret {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut digits = text.to_lowercase().replace("0x", "");
        digits.retain(|it| !it.is_whitespace() && !":,-\u{feff}".contains(it));
        let mut bytes = [0; 16];
        hex::decode_to_slice(digits, &mut bytes).or(Err("a secret is 16 bytes: 32 hex digits"))?;
        Ok(Self(bytes))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Secret").finish_non_exhaustive()
    }
}

/// One side of a connection. The cipher falls back into step 16 bytes behind a gap.
pub(crate) struct Decryptor {
    cipher: Cipher,
    /// The side's bytes, until they turn to ciphertext.
    login: Option<Vec<u8>>,
}

impl Decryptor {
    /// With `is_late`, all that it will see is ciphertext.
    pub(crate) fn new(secret: Secret, is_late: bool) -> Self {
        Self {
            cipher: Cipher::new(secret.0),
            login: (!is_late).then(Vec::new),
        }
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.login.is_none()
    }

    /// Decrypts those of the next bytes that are ciphertext.
    pub(crate) fn reveal(&mut self, mut bytes: &mut [u8]) {
        if let Some(login) = &mut self.login {
            let earlier = login.len();
            login.extend(bytes.iter().take(MAX_LOGIN - earlier));
            let Some(start) = (login.len() > earlier)
                .then(|| cipher_start(login))
                .flatten()
            else {
                return;
            };
            (bytes, self.login) = (&mut bytes[start.saturating_sub(earlier)..], None);
        }
        self.cipher.decrypt(bytes);
    }
}

/// Where Encryption Request or Response ends, whichever side this is.
fn cipher_start(bytes: &[u8]) -> Option<usize> {
    let server = |protocol| (Clientbound, Follower::resume(protocol, State::Login, None));
    let readings = [
        (Serverbound, Follower::new()),
        // The request has gained a field.
        server(Protocol::V763),
        server(Protocol::LATEST),
    ];
    readings.into_iter().find_map(|(direction, follower)| {
        let mut connection = Connection::from(follower);
        let mut rest = &bytes[signs::proxy_header(bytes).unwrap_or(0)..];
        let mut decodes = false;
        while !connection.follower().is_encrypted(direction) {
            let packet = connection.decode(direction, &mut rest).ok()??;
            decodes = (packet.state <= State::Login).then(|| packet.message().is_ok())?;
        }
        decodes.then_some(bytes.len() - rest.len())
    })
}
