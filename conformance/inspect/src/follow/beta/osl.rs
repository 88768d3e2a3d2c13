//! Replays each packet 250 through the library's OSL connection, to learn what OSL would drop.

use mobwire::beta::packet::{CustomPayload, HandshakeRequest};
use mobwire::beta::{Dialect, Flow};
use mobwire::osl::{
    Channel, ClientConnection, Connection, ConnectionError, Handshake, Listeners, MARKER, Phase,
    Sent, ServerConnection,
};
use mobwire::retroapi::channels::IdSync;
use mobwire::wire::Direction::{self, Clientbound, Serverbound};

use crate::follow::warnings::Warnings;

/// An end exists once the traffic has shown how far it is, so a capture may start anywhere.
#[derive(Default)]
pub(super) struct OslWatch {
    server: Option<ServerConnection>,
    client: Option<ClientConnection>,
    /// By direction: its login has been seen, and its handshake not yet.
    owes_handshake: [bool; 2],
    dialect: Option<Dialect>,
    /// Takes what the two ends write.
    discarded: Vec<u8>,
}

impl OslWatch {
    pub(super) fn greet(&mut self, greeting: &HandshakeRequest, warnings: &mut Warnings) {
        self.server = Some(Connection::server(&Listeners::new(), Some(greeting)));
        self.compare_layouts(warnings);
    }

    pub(super) fn log_in(&mut self, direction: Direction) {
        self.owes_handshake[direction as usize] = true;
        if direction == Clientbound {
            self.client = Some(Connection::client(&Listeners::new()));
        }
    }

    pub(super) fn learn_dialect(&mut self, dialect: Dialect, warnings: &mut Warnings) {
        self.dialect = Some(dialect);
        self.compare_layouts(warnings);
    }

    /// With `is_peer_behind`, the other direction may have sent more than has been seen.
    pub(super) fn payload(
        &mut self,
        direction: Direction,
        channel: &Channel,
        packet: &CustomPayload,
        is_peer_behind: bool,
        warnings: &mut Warnings,
    ) {
        self.discarded.clear();
        if *channel == Handshake::CHANNEL {
            return self.handshake(direction, packet, is_peer_behind, warnings);
        }
        let sent = match direction {
            Clientbound => try_send(&mut self.server, channel, packet, &mut self.discarded),
            Serverbound => try_send(&mut self.client, channel, packet, &mut self.discarded),
        };
        let (sender, receiver) = match direction {
            Clientbound => ("server", "client"),
            Serverbound => ("client", "server"),
        };
        let early = |whose| format!("payload on {channel} before the {whose}'s handshake");
        warnings.add(match sent {
            Err(ConnectionError::VanillaClient) => {
                format!("payload on {channel} with no handshake: {NO_MARKER}")
            }
            _ if self.owes_handshake[direction as usize] => early(sender),
            Ok(Sent::Queued) if !is_peer_behind => early(receiver),
            Err(ConnectionError::NotListening(_)) if !is_peer_behind => {
                format!(
                    "payload on the unannounced channel {channel}, which the {receiver} ignores"
                )
            }
            Err(ConnectionError::Wire(error)) => format!(
                "payload on {channel} that some OSL versions fail on: {}",
                error.kind()
            ),
            _ => return,
        });
    }

    fn handshake(
        &mut self,
        direction: Direction,
        packet: &CustomPayload,
        is_peer_behind: bool,
        warnings: &mut Warnings,
    ) {
        self.owes_handshake[direction as usize] = false;
        if self.is_client_vanilla() {
            warnings.add(format_args!("an OSL handshake, though {NO_MARKER}"));
        }
        let out = &mut self.discarded;
        // A handshake that does not decode is reported as the payload that it is.
        if direction == Clientbound {
            let client = self
                .client
                .get_or_insert_with(|| Connection::client(&Listeners::new()));
            let _ = client.receive(packet, out);
            return;
        }
        if self.owes_handshake[Clientbound as usize] && !is_peer_behind {
            warnings.add(ConnectionError::OutOfTurn);
        }
        let server = self
            .server
            .get_or_insert_with(|| Connection::server(&Listeners::new(), Some(&MARKER)));
        server.announce(out);
        let _ = server.receive(packet, out);
        self.compare_layouts(warnings);
    }

    fn is_client_vanilla(&self) -> bool {
        self.server
            .as_ref()
            .is_some_and(|server| server.phase() == Phase::Vanilla)
    }

    /// Neither side of RetroAPI can play with vanilla, and neither says so.
    fn compare_layouts(&self, warnings: &mut Warnings) {
        let has_retroapi = self
            .server
            .as_ref()
            .is_some_and(|server| server.peer_listens_on(&IdSync::CHANNEL));
        match self.dialect.map(Dialect::is_retroapi) {
            Some(true) if self.is_client_vanilla() => warnings.add(
                "the server writes RetroAPI's layouts to a client without OSL, which reads \
                 vanilla's and will lose step; --dialect vanilla shows where",
            ),
            Some(false) if has_retroapi => warnings.add(
                "the client announces retroapi:id_sync, so it reads RetroAPI's layouts, but the \
                 server writes vanilla's; --dialect retroapi shows where the client loses step",
            ),
            _ => {}
        }
    }

    /// Whether an OSL client has logged in to a server that shows no sign of OSL.
    pub(super) fn is_marker_unanswered(&self) -> bool {
        let has_marker = self.server.is_some() && !self.is_client_vanilla();
        has_marker
            && self.owes_handshake[Clientbound as usize]
            && self.dialect == Some(Dialect::Vanilla)
    }
}

const NO_MARKER: &str = "the client did not send OSL's marker, so to it 250 is a bad packet id";

/// What the sender's end would do with the payload. An end that is not known lets it pass.
fn try_send<F: Flow>(
    end: &mut Option<Connection<F>>,
    channel: &Channel,
    packet: &CustomPayload,
    out: &mut Vec<u8>,
) -> Result<Sent, ConnectionError> {
    let Some(end) = end else {
        return Ok(Sent::Written);
    };
    let sent = end.send_bytes(channel, &packet.data, out);
    end.take_queued();
    sent
}
