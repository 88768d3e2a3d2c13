//! The generated tables, against figures from other sources.

use mobwire::modern::{Angle, Protocol, State};
use mobwire::wire::Direction::{Clientbound, Serverbound};
use mobwire::wire::Slot;

/// From the game and ViaVersion: components, items, entity types, particles and serializers.
#[test]
fn each_registry_has_its_known_size() {
    let sizes = [
        [0, 1255, 124, 95, 28],
        [0, 1255, 124, 95, 28],
        [0, 1312, 126, 101, 28],
        [56, 1330, 130, 109, 31],
        [57, 1333, 130, 109, 31],
        [67, 1375, 150, 111, 31],
        [67, 1385, 149, 112, 31],
        [96, 1396, 150, 114, 35],
        [96, 1415, 151, 114, 35],
        [96, 1416, 151, 114, 35],
        [96, 1488, 153, 115, 37],
        [104, 1505, 157, 115, 39],
        [110, 1506, 157, 117, 43],
        [111, 1537, 158, 125, 43],
        [122, 1658, 161, 128, 44],
    ];
    assert_eq!(Protocol::ALL.len(), sizes.len());
    for (&protocol, expected) in Protocol::ALL.iter().zip(sizes) {
        let count = |has: &dyn Fn(i32) -> bool| (0..).take_while(|&id| has(id)).count();
        let found = [
            count(&|id| protocol.component_name(id).is_some()),
            count(&|id| protocol.item_name(id).is_some()),
            count(&|id| protocol.entity_type_name(id).is_some()),
            count(&|id| protocol.particle_name(id).is_some()),
            count(&|id| protocol.value_type(id).is_some()),
        ];
        assert_eq!(found, expected, "{protocol}");
    }
}

#[test]
fn packets_have_the_games_names() {
    for (protocol, direction, id, name) in [
        (Protocol::V763, Clientbound, 0x03, "add_player"),
        (Protocol::V765, Clientbound, 0x6d, "teleport_entity"),
        (Protocol::V773, Clientbound, 0x81, "update_attributes"),
        (Protocol::V777, Clientbound, 0x7b, "swing_animation"),
        (Protocol::V777, Serverbound, 0x39, "set_creative_mode_slot"),
    ] {
        assert_eq!(protocol.packet_name(State::Play, direction, id), Some(name));
        assert_eq!(protocol.packet_id(State::Play, direction, name), Some(id));
    }
}

#[test]
fn entity_types_have_the_ids_of_the_recordings_and_name_their_fields() {
    for lifecycle in mobwire_vectors::captures::LIFECYCLES {
        let protocol = Protocol::try_from(lifecycle.protocol).unwrap();
        for entity in lifecycle.record()["entities"].as_array().unwrap() {
            let id = protocol.entity_type_id(entity["type"].as_str().unwrap());
            assert_eq!(id.map(i64::from), entity["type_id"].as_i64());
        }
        let zombie = protocol.entity_type_id("zombie").unwrap();
        assert_eq!(protocol.entity_field_index(zombie, "health"), Some(Slot(9)));
    }
}

#[test]
fn a_modern_angle_rounds_down() {
    let angles = [-100.0, 100.0, -90.0, -0.01, 360.0].map(Angle::from_degrees);
    assert_eq!(angles, [-72, 71, -64, -1, 0].map(|steps| Ok(Angle(steps))));
}
