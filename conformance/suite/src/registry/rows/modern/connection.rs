//! A connection, followed from the bytes of both directions.

use mobwire::modern::frame::{Decoder, Encoder, Frame};
use mobwire::modern::{Cipher, Connection, Follower, Protocol, State};
use mobwire::wire::{Blob, Direction};
use serde::{Deserialize, Serialize};

use crate::registry::{Context, Machine, Refusal};

/// The first bytes of one direction.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Plaintext {
    #[serde(with = "hex")]
    secret: [u8; 16],
    bytes: Blob<'static>,
}

pub(super) fn encrypt(plain: Plaintext) -> Result<Blob<'static>, Refusal> {
    let mut bytes = plain.bytes.to_vec();
    Cipher::new(plain.secret).encrypt(&mut bytes);
    Ok(bytes.into())
}

pub(super) struct Followed {
    connection: Connection,
    /// By direction, the bytes that are not yet a whole frame.
    pending: [Vec<u8>; 2],
    packets: Vec<Seen>,
    has_secret: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Action {
    Clientbound(Blob<'static>),
    Serverbound(Blob<'static>),
    Send {
        direction: Direction,
        id: i32,
        body: Blob<'static>,
    },
    AssumeDecrypted {},
    Secret(#[serde(with = "hex")] [u8; 16]),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Visible {
    protocol: Option<Protocol>,
    clientbound: State,
    serverbound: State,
    threshold: Option<usize>,
    /// Those that the last action completed.
    packets: Vec<Seen>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Seen {
    id: i32,
    body_length: usize,
    compressed: bool,
}

impl From<Frame<'_>> for Seen {
    fn from(frame: Frame<'_>) -> Self {
        Self {
            id: frame.id,
            body_length: frame.body.len(),
            compressed: frame.is_compressed,
        }
    }
}

impl Followed {
    /// A refusal drops the bytes from the faulty frame on.
    fn receive(&mut self, direction: Direction, bytes: &[u8]) -> bool {
        let pending = &mut self.pending[direction as usize];
        pending.extend(bytes);
        let mut rest = &pending[..];
        let (is_accepted, left) = loop {
            match self.connection.decode_framed(direction, &mut rest) {
                Ok(Some((_, frame))) => self.packets.push(frame.into()),
                Ok(None) => break (true, rest.len()),
                Err(_) => break (false, 0),
            }
        };
        pending.drain(..pending.len() - left);
        is_accepted
    }

    fn send(&mut self, direction: Direction, id: i32, body: &[u8]) -> bool {
        let (threshold, mut bytes) = (self.connection.follower().threshold(), Vec::new());
        let mut outcome = self.connection.encode_raw(direction, id, body, &mut bytes);
        if self.has_secret && outcome.is_ok() {
            // Those may be ciphertext.
            bytes.clear();
            outcome = Encoder::new().encode(id, body, threshold, &mut bytes);
        }
        if let Ok(Some(frame)) = Decoder::new().decode(&mut &bytes[..], threshold) {
            self.packets.push(frame.into());
        }
        outcome.is_ok()
    }
}

impl Machine for Followed {
    type Action = Action;
    type State = Visible;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        let follower = match context.optional("state")? {
            Some(state) => Follower::resume(
                super::protocol(context)?,
                state,
                context.optional("threshold")?,
            ),
            None => Follower::new(),
        };
        Ok(Self {
            connection: follower.into(),
            pending: Default::default(),
            packets: Vec::new(),
            has_secret: false,
        })
    }

    fn apply(&mut self, action: Action) -> bool {
        self.packets.clear();
        match action {
            Action::Clientbound(bytes) => self.receive(Direction::Clientbound, &bytes),
            Action::Serverbound(bytes) => self.receive(Direction::Serverbound, &bytes),
            Action::Send {
                direction,
                id,
                body,
            } => self.send(direction, id, &body),
            Action::Secret(secret) => {
                self.connection.set_secret(secret);
                self.has_secret = true;
                true
            }
            Action::AssumeDecrypted {} => {
                self.connection.assume_decrypted();
                true
            }
        }
    }

    fn state(&self) -> Visible {
        let follower = self.connection.follower();
        Visible {
            protocol: follower.protocol(),
            clientbound: follower.state(Direction::Clientbound),
            serverbound: follower.state(Direction::Serverbound),
            threshold: follower.threshold(),
            packets: self.packets.clone(),
        }
    }
}
