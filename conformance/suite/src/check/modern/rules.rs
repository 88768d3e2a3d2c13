//! The rules for a modern server. All of them read the one visit.

use super::{Server, Topic};
use crate::check::Rule;

const NO_ENTITIES: &str = "no packet about entities came";
const NO_SPAWN: &str = "no entity came into view";

/// Every rule, in the order in which they are reported.
pub const RULES: &[Rule<Server>] = &[
    Rule {
        id: "server/modern/login",
        sentence: "A server takes an offline client through login and configuration into play.",
        check: |server| server.visit().login.clone(),
    },
    Rule {
        id: "server/modern/frames",
        sentence: "All that it sends is whole frames, compressed as it has announced.",
        check: |server| server.visit().frames.clone(),
    },
    Rule {
        id: "server/modern/keeps-client",
        sentence: "It keeps a client that sends every answer.",
        check: |server| server.visit().stay.clone(),
    },
    Rule {
        id: "server/modern/packet-ids",
        sentence: "Each packet has an id that its protocol has in that state.",
        check: |server| server.finding(Topic::Ids, "no packet came"),
    },
    Rule {
        id: "server/modern/bundles",
        sentence: "A bundle has at most 4,096 packets, does not change the state, and is closed.",
        check: |server| server.finding(Topic::Bundles, "no bundle came"),
    },
    Rule {
        id: "server/modern/layouts/entities",
        sentence: "Each packet about entities has its protocol's layout.",
        check: |server| server.finding(Topic::EntityLayouts, NO_ENTITIES),
    },
    Rule {
        id: "server/modern/layouts/others",
        sentence: "Each other packet that mobwire reads, such as a chunk, has its protocol's layout.",
        check: |server| server.finding(Topic::OtherLayouts, "no packet came"),
    },
    Rule {
        id: "server/modern/entities/after-login",
        sentence: "No packet about entities precedes play's login.",
        check: |server| server.finding(Topic::AfterJoin, NO_ENTITIES),
    },
    Rule {
        id: "server/modern/entities/spawned",
        sentence: "It moves and changes only entities that it has spawned.",
        check: |server| server.finding(Topic::Spawned, "no entity moved or changed"),
    },
    Rule {
        id: "server/modern/entities/removed",
        sentence: "It sends at most 8 more updates for an entity that it has removed.",
        check: |server| server.finding(Topic::Removed, "no entity was removed"),
    },
    Rule {
        id: "server/modern/entities/own-id",
        sentence: "It neither spawns nor removes an entity with the id of the client's player.",
        check: |server| server.finding(Topic::OwnId, NO_SPAWN),
    },
    Rule {
        id: "server/modern/entities/uuids",
        sentence: "No two entities in view have one UUID.",
        check: |server| server.finding(Topic::Uuids, NO_SPAWN),
    },
    Rule {
        id: "server/modern/entities/players",
        sentence: "A player is in the client's list before it spawns.",
        check: |server| server.finding(Topic::Listed, "no other player came into view"),
    },
    Rule {
        id: "server/modern/entities/finite",
        sentence: "An entity's position, velocity and angles are finite.",
        check: |server| server.finding(Topic::Finite, NO_SPAWN),
    },
    Rule {
        id: "server/modern/entities/passengers",
        sentence: "No passenger is listed twice, or rides itself, however indirectly.",
        check: |server| server.finding(Topic::Passengers, "no passengers came"),
    },
    Rule {
        id: "server/modern/entities/living",
        sentence: "Only a living entity gets attributes or swings an arm.",
        check: |server| server.finding(Topic::Living, "none of the game's own types got either"),
    },
    Rule {
        id: "server/modern/values/shared",
        sentence: "The values that all entities share, and a living one's flags and health, have the game's types.",
        check: |server| server.finding(Topic::GameValues, "none of those values came"),
    },
    Rule {
        id: "server/modern/values/types",
        sentence: "An index has one type of value, in every update for every entity of a type.",
        check: |server| server.finding(Topic::ValueTypes, "no index came twice"),
    },
    Rule {
        id: "server/modern/mod/messages",
        sentence: "Each message on a channel of a mod file has the layout that the file gives.",
        check: |server| {
            server.finding(Topic::ModMessages, "no message came on the files' channels")
        },
    },
    Rule {
        id: "server/modern/mod/entities",
        sentence: "Each entity of a mod file has the values that the file gives.",
        check: |server| {
            server.finding(Topic::ModEntities, "no values came for the files' entities")
        },
    },
];
