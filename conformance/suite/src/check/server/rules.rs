//! The rules for a server, in the order of their checking: those that could harm it come last.

use super::visit::Step;
use super::{Server, entities, login, osl, probes};
use crate::check::{Rule, mods};

/// Every rule, in the order in which they are checked.
pub const RULES: &[Rule<Server>] = &[
    Rule {
        id: "server/login/greeting",
        sentence: "A server answers handshake_request with handshake_response.",
        check: |server| server.each(|visit| visit.took(Step::Greeting)),
    },
    Rule {
        id: "server/login/response",
        sentence: "Its first answer to login_request is login_response.",
        check: |server| server.each(|visit| visit.took(Step::Login)),
    },
    Rule {
        id: "server/login/position",
        sentence: "It then places the player with player_position_look.",
        check: |server| server.each(|visit| visit.took(Step::Position)),
    },
    Rule {
        id: "server/login/stance",
        sentence: "Its player_position_look has the eyes before the feet.",
        check: login::stance,
    },
    Rule {
        id: "server/login/version",
        sentence: "It answers another protocol version with disconnect.",
        check: probes::version,
    },
    Rule {
        id: "server/stream/packets",
        sentence: "All that it sends is whole packets of one dialect.",
        check: login::whole_packets,
    },
    Rule {
        id: "server/stream/keeps-client",
        sentence: "It keeps a client that follows the rules, and goes on sending.",
        check: |server| server.each(|visit| visit.took(Step::Play)),
    },
    Rule {
        id: "server/stream/split",
        sentence: "It reads packets that arrive a byte at a time.",
        check: probes::split,
    },
    Rule {
        id: "server/stream/merged",
        sentence: "It reads packets that arrive in one piece.",
        check: probes::merged,
    },
    Rule {
        id: "server/osl/vanilla-client",
        sentence: "It sends no packet 250 to a client without OSL's marker.",
        check: osl::vanilla_client,
    },
    Rule {
        id: "server/osl/handshake",
        sentence: "It sends a well-formed handshake that lists osl:handshake.",
        check: osl::handshake,
    },
    Rule {
        id: "server/osl/after-login",
        sentence: "Its handshake follows the login and the player's position.",
        check: osl::after_login,
    },
    Rule {
        id: "server/osl/waits",
        sentence: "It sends no message before the client's handshake.",
        check: osl::waits,
    },
    Rule {
        id: "server/osl/announced",
        sentence: "It sends only on channels that the client has announced.",
        check: osl::announced,
    },
    Rule {
        id: "server/osl/payload-size",
        sentence: "Each of its payloads has 1 to 32,766 bytes.",
        check: |server| server.modded()?.link.has_safe_sizes(),
    },
    Rule {
        id: "server/osl/unknown-channel",
        sentence: "It ignores a message on a channel that it does not know.",
        check: probes::unknown_channel,
    },
    Rule {
        id: "server/retroapi/messages",
        sentence: "Each message on a channel of RetroAPI has that channel's layout.",
        check: osl::messages,
    },
    Rule {
        id: "server/retroapi/dialect",
        sentence: "If it sends id_sync, it uses RetroAPI's packet layouts.",
        check: osl::dialect,
    },
    Rule {
        id: "server/retroapi/id-sync",
        sentence: "It sends id_sync before the first spawn frame.",
        check: entities::id_sync,
    },
    Rule {
        id: "server/retroapi/spawn-frames",
        sentence: "A spawn frame is whole, names a handler, and has a byte in slot 0 of any tracker.",
        check: entities::spawn_frames,
    },
    Rule {
        id: "server/retroapi/spawn-once",
        sentence: "A spawn frame never takes the id of an entity in view.",
        check: entities::spawn_once,
    },
    Rule {
        id: "server/retroapi/held-spawns",
        sentence: "A spawn that had to wait for the client's handshake is sent after it.",
        check: entities::held_spawns,
    },
    Rule {
        id: "server/entities/trackers",
        sentence: "A tracked value keeps its type.",
        check: entities::trackers,
    },
    Rule {
        id: "server/mod/messages",
        sentence: "Each message on a channel of a mod file has the layout that the file gives.",
        check: |server| {
            let settings = server.settings;
            mods::messages(&server.ready()?.0.link, settings)
        },
    },
    Rule {
        id: "server/mod/entities",
        sentence: "Each entity of a mod file has the slots and the extra data that the file gives.",
        check: |server| {
            let settings = server.settings;
            mods::entities(&server.ready()?.0.link, settings)
        },
    },
    Rule {
        id: "server/malformed/payload",
        sentence: "After a malformed payload it goes on or closes that connection, and admits the next client.",
        check: probes::malformed_payload,
    },
    Rule {
        id: "server/malformed/packet",
        sentence: "After an unknown packet id it closes that connection, and admits the next client.",
        check: probes::malformed_packet,
    },
];
