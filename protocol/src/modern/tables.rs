//! One table for each version. A later one lists what has changed.

use super::entity_data::ValueType as Type;
use super::ids::Ids;
use super::protocol::Table;
use super::shape::{Part::*, Shape};
use super::{Discriminator, Kind};
use crate::wire::nbt::Root;

const NAMED: Root = Root::NAMED.budgeted();

pub(super) const V763: Table = Table {
    number: 763,
    game_version: "1.20.1",
    clientbound_play: &Ids::new(&[
        (0x00, Kind::BundleDelimiter),
        (0x01, Kind::SpawnEntity),
        (0x08, Kind::BlockEntityData),
        (0x17, Kind::CustomPayload),
        (0x24, Kind::ChunkData),
        (0x28, Kind::Join),
        (0x3e, Kind::RemoveEntities),
        (0x41, Kind::Respawn),
        (0x52, Kind::EntityData),
        (0x59, Kind::SetPassengers),
    ]),
    serverbound_play: &Ids::new(&[(0x0d, Kind::CustomPayload)]),
    has_configuration: false,
    client_checks_threshold: false,
    packs_velocity: false,
    discriminator: Discriminator::Byte,
    tag_root: NAMED,
    tag_is_optional: true,
    text_is_nbt: false,
    heightmaps: &[Nbt(NAMED)],
    serializers: serializers![
        CompoundTag Particle VillagerData OptionalUnsignedInt Pose CatVariant FrogVariant
        OptionalGlobalPos PaintingVariant SnifferState Vector3 Quaternion
    ],
    item_stack: &[Optional(&[VarInt, Bytes(1), NbtOrEnd(NAMED)])],
    // No serializer has it yet.
    wolf_variant: &[],
    painting_variant: &[VarInt],
    particle_types: 95,
    particle_data: &[
        (&[2, 3, 25, 93], &[VarInt]), // block, block marker, falling dust, shriek
        (&[14], &[Bytes(16)]),        // dust
        (&[15], &[Bytes(28)]),        // dust transition
        (&[31], &[Bytes(4)]),         // sculk charge
        (&[40], &[ItemStack]),
        (&[41], NAMED_VIBRATION),
    ],
};

pub(super) const V767: Table = Table {
    number: 767,
    game_version: "1.21.1",
    clientbound_play: &Ids::new(&[
        (0x00, Kind::BundleDelimiter),
        (0x01, Kind::SpawnEntity),
        (0x07, Kind::BlockEntityData),
        (0x19, Kind::CustomPayload),
        (0x27, Kind::ChunkData),
        (0x2b, Kind::Join),
        (0x42, Kind::RemoveEntities),
        (0x47, Kind::Respawn),
        (0x58, Kind::EntityData),
        (0x5f, Kind::SetPassengers),
        (0x69, Kind::StartConfiguration),
    ]),
    serverbound_play: &Ids::new(&[
        (0x0c, Kind::AcknowledgeConfiguration),
        (0x12, Kind::CustomPayload),
    ]),
    has_configuration: true,
    client_checks_threshold: true,
    discriminator: Discriminator::VarInt,
    tag_root: Root::NAMELESS,
    tag_is_optional: false,
    text_is_nbt: true,
    heightmaps: &[Nbt(Root::NAMELESS.budgeted())],
    serializers: serializers![
        CompoundTag Particle ParticleList VillagerData OptionalUnsignedInt Pose CatVariant
        WolfVariant FrogVariant OptionalGlobalPos PaintingVariant SnifferState ArmadilloState
        Vector3 Quaternion
    ],
    item_stack: &[IfPositive(&[VarInt, Components])],
    wolf_variant: &[Holder(&[Identifier, Identifier, Identifier, HolderSet])],
    painting_variant: &[Holder(&[VarInt, VarInt, Identifier])],
    particle_types: 109,
    particle_data: &[
        (&[1, 2, 28, 99, 105], &[VarInt]), // the same, and dust pillar
        (&[13], &[Bytes(16)]),             // dust
        (&[14], &[Bytes(28)]),             // dust transition
        (&[20, 35], &[Bytes(4)]),          // entity effect, sculk charge
        (&[44], &[ItemStack]),
        (&[45], VIBRATION),
    ],
    ..V763
};

pub(super) const V769: Table = Table {
    number: 769,
    game_version: "1.21.4",
    clientbound_play: &Ids::new(&[
        (0x00, Kind::BundleDelimiter),
        (0x01, Kind::SpawnEntity),
        (0x07, Kind::BlockEntityData),
        (0x19, Kind::CustomPayload),
        (0x28, Kind::ChunkData),
        (0x2c, Kind::Join),
        (0x47, Kind::RemoveEntities),
        (0x4c, Kind::Respawn),
        (0x5d, Kind::EntityData),
        (0x65, Kind::SetPassengers),
        (0x70, Kind::StartConfiguration),
    ]),
    serverbound_play: &Ids::new(&[
        (0x0e, Kind::AcknowledgeConfiguration),
        (0x14, Kind::CustomPayload),
    ]),
    painting_variant: &[Holder(&[
        VarInt,
        VarInt,
        Identifier,
        Optional(&[Text]),
        Optional(&[Text]),
    ])],
    particle_types: 112,
    particle_data: &[
        (&[1, 2, 28, 101, 107, 111], &[VarInt]), // the same, and block crumble
        (&[13], &[Bytes(8)]),                    // dust
        (&[14], &[Bytes(12)]),                   // dust transition
        (&[20, 36], &[Bytes(4)]),                // entity effect, sculk charge
        (&[45], &[ItemStack]),
        (&[46], VIBRATION),
        (&[47], TRAIL),
    ],
    ..V767
};

pub(super) const V775: Table = Table {
    number: 775,
    game_version: "26.1",
    clientbound_play: &Ids::new(&[
        (0x00, Kind::BundleDelimiter),
        (0x01, Kind::SpawnEntity),
        (0x06, Kind::BlockEntityData),
        (0x18, Kind::CustomPayload),
        (0x2d, Kind::ChunkData),
        (0x31, Kind::Join),
        (0x4d, Kind::RemoveEntities),
        (0x52, Kind::Respawn),
        (0x63, Kind::EntityData),
        (0x6b, Kind::SetPassengers),
        (0x76, Kind::StartConfiguration),
    ]),
    serverbound_play: &Ids::new(&[
        (0x10, Kind::AcknowledgeConfiguration),
        (0x16, Kind::CustomPayload),
    ]),
    packs_velocity: true,
    heightmaps: &[List(&[VarInt, Array(8)])],
    serializers: serializers![
        Particle ParticleList VillagerData OptionalUnsignedInt Pose CatVariant CatSoundVariant
        CowVariant CowSoundVariant WolfVariant WolfSoundVariant FrogVariant PigVariant
        PigSoundVariant ChickenVariant ChickenSoundVariant ZombieNautilusVariant OptionalGlobalPos
        PaintingVariant SnifferState ArmadilloState CopperGolemState WeatheringCopperState Vector3
        Quaternion ResolvableProfile HumanoidArm
    ],
    wolf_variant: &[VarInt],
    particle_types: 117,
    particle_data: &[
        (&[1, 2, 29, 105, 111, 115], &[VarInt]),
        (&[14, 16, 46], &[Bytes(8)]), // dust, effect, instant effect
        (&[15], &[Bytes(12)]),        // dust transition
        // Dragon breath, entity effect, tinted leaves, sculk charge, flash.
        (&[8, 21, 36, 38, 42], &[Bytes(4)]),
        (&[47], ITEM_TEMPLATE),
        (&[48], VIBRATION),
        (&[49], TRAIL),
    ],
    ..V769
};

pub(super) const V776: Table = Table {
    number: 776,
    game_version: "26.2",
    particle_types: 125,
    particle_data: &[
        (&[1, 2, 36, 112, 118, 122], &[VarInt]),
        (&[8, 9, 21, 23, 53], &[Bytes(8)]), // geyser base, geyser poof, and the same
        (&[22], &[Bytes(12)]),              // dust transition
        (&[7, 10, 15, 28, 43, 45, 49], &[Bytes(4)]), // geyser, geyser plume, and the same
        (&[54], ITEM_TEMPLATE),
        (&[55], VIBRATION),
        (&[56], TRAIL),
    ],
    ..V775
};

/// The types from id 16 on, after those that every version has.
macro_rules! serializers {
    ($($later:ident)*) => {
        serializers![@
            Byte Int Long Float String Text OptionalText ItemStack Boolean Rotations BlockPos
            OptionalBlockPos Direction OptionalUuid BlockState OptionalBlockState $($later)*
        ]
    };
    (@ $($name:ident)*) => { &[$(Type::$name),*] };
}
use serializers;

/// The id of a type that has the same one in every version, for use in a constant.
pub(super) const fn shared_id(value_type: Type) -> u8 {
    const SHARED: &[Type] = serializers![];
    let mut id = 0;
    while !SHARED[id].name().eq_ignore_ascii_case(value_type.name()) {
        id += 1;
    }
    id as u8
}

const BLOCK_POS: Shape = &[Bytes(8)];
/// Its id, and a height above its feet.
const ENTITY_POS: Shape = &[VarInt, Bytes(4)];
const VIBRATION: Shape = &[Choice(&[BLOCK_POS, ENTITY_POS]), VarInt];
const NAMED_VIBRATION: Shape = &[
    NamedChoice(&[("block", BLOCK_POS), ("entity", ENTITY_POS)]),
    VarInt,
];
/// A target, a colour and a duration.
const TRAIL: Shape = &[Bytes(24 + 4), VarInt];
/// An item's id before its count.
const ITEM_TEMPLATE: Shape = &[VarInt, VarInt, Components];

pub(super) const OPTIONAL_GLOBAL_POS: Shape = &[Optional(&[Identifier, Bytes(8)])];

const PROPERTIES: super::shape::Part = List(&[String, String, Optional(&[String])]);
/// A partial or a whole profile; then body, cape and elytra textures, and a wide or slim model.
pub(super) const PROFILE: Shape = &[
    Choice(&[
        &[Optional(&[String]), Optional(&[Bytes(16)]), PROPERTIES],
        &[Bytes(16), String, PROPERTIES],
    ]),
    Optional(&[Identifier]),
    Optional(&[Identifier]),
    Optional(&[Identifier]),
    Optional(&[Choice(&[&[], &[]])]),
];

/// Four masks, and the arrays of sky light and of block light.
pub(super) const LIGHT: Shape = &[
    Array(8),
    Array(8),
    Array(8),
    Array(8),
    List(&[Array(1)]),
    List(&[Array(1)]),
];
