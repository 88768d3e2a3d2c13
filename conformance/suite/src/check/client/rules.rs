//! The rules for a client, in the order of their checking: those that could harm it come last.

use super::{Client, login, osl, retroapi, world};
use crate::check::{Rule, mods};

/// Every rule, in the order in which they are checked.
pub const RULES: &[Rule<Client>] = &[
    Rule {
        id: "client/login/greeting",
        sentence: "A client opens with handshake_request.",
        check: login::greeting,
    },
    Rule {
        id: "client/login/request",
        sentence: "It answers handshake_response with login_request, for protocol 14 and under its own name.",
        check: login::request,
    },
    Rule {
        id: "client/login/position",
        sentence: "It repeats each position that it is given, with the feet before the eyes.",
        check: login::position,
    },
    Rule {
        id: "client/osl/waits",
        sentence: "It sends no packet 250 before the server's handshake.",
        check: osl::waits,
    },
    Rule {
        id: "client/osl/handshake",
        sentence: "If it sent the marker, it answers with a well-formed handshake that lists osl:handshake.",
        check: osl::handshake,
    },
    Rule {
        id: "client/osl/unknown-channel",
        sentence: "It ignores a message on a channel that it does not know.",
        check: osl::unknown_channel,
    },
    Rule {
        id: "client/world/dialect",
        sentence: "It reads the inventory, a chunk and a block change in the dialect that its handshake implies.",
        check: world::dialect,
    },
    Rule {
        id: "client/world/split",
        sentence: "It reads packets that arrive a byte at a time.",
        check: world::split,
    },
    Rule {
        id: "client/world/trackers",
        sentence: "It reads a tracker with every type, and with 0x7f inside the values.",
        check: world::trackers,
    },
    Rule {
        id: "client/world/unknown-entity",
        sentence: "It ignores updates for an entity that it has not seen.",
        check: world::unknown_entity,
    },
    Rule {
        id: "client/osl/second-handshake",
        sentence: "It stays with a server that announces no channel, and takes a second handshake.",
        check: Client::open_channels,
    },
    Rule {
        id: "client/retroapi/unknown-handler",
        sentence: "It drops a spawn frame whose handler it does not know.",
        check: retroapi::unknown_handler,
    },
    Rule {
        id: "client/retroapi/spawn",
        sentence: "It takes id_sync, a spawn frame and the entity's updates.",
        check: retroapi::spawn,
    },
    Rule {
        id: "client/retroapi/rider",
        sentence: "It lets a mod's entity ride on its player.",
        check: retroapi::rider,
    },
    Rule {
        id: "client/retroapi/messages",
        sentence: "Each message on a channel of RetroAPI or the Aerbunny has that channel's layout.",
        check: retroapi::messages,
    },
    Rule {
        id: "client/mod/messages",
        sentence: "Each message on a channel of a mod file has the layout that the file gives.",
        check: |client| {
            let settings = client.settings;
            client.ready()?;
            mods::messages(&client.watched()?.link, settings)
        },
    },
    Rule {
        id: "client/osl/announced",
        sentence: "It sends only on channels that the server has announced.",
        check: osl::announced,
    },
    Rule {
        id: "client/osl/payload-size",
        sentence: "Each of its payloads has 1 to 32,766 bytes.",
        check: |client| client.watched()?.link.has_safe_sizes(),
    },
    Rule {
        id: "client/stream/packets",
        sentence: "All that it sends is whole packets.",
        check: login::whole_packets,
    },
    Rule {
        id: "client/malformed/payload",
        sentence: "After a malformed payload it goes on or closes the connection.",
        check: osl::malformed_payload,
    },
];
