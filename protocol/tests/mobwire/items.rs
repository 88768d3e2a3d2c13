//! Item stacks: their values, their limits, and the protocol that they belong to.

use mobwire::modern::entity_data::{Entry, Particle, Value};
use mobwire::modern::{Component, Feature, item::Key};
use mobwire::modern::{
    Connection, EntityData, Follower, ItemStack, Message, Modern, Opaque, Protocol, State,
};
use mobwire::sync::{Schema, Store};
use mobwire::wire::nbt::{Compound, Nbt, Root, Tag};
use mobwire::wire::shape::{self, MAX_DEPTH};
use mobwire::wire::{Direction::Clientbound, EntityId, Slot};
use mobwire::{Decode, Encode, ErrorKind, Layout};
use mobwire_vectors::Test;

const V767: Protocol = Protocol::V767;

fn samples() -> impl Iterator<Item = (Protocol, &'static [u8])> {
    mobwire_vectors::cases("modern/item-stack").filter_map(|case| {
        let Test::Valid { bytes, .. } = &case.test else {
            return None;
        };
        let context = case.context.as_ref()?;
        let protocol = serde_json::from_value(context["protocol"].clone()).unwrap();
        (context.get("sizes").is_none()).then_some((protocol, &bytes[..]))
    })
}

#[test]
fn decoding_and_reading_a_stack_allocates_nothing() {
    let mut components = 0;
    for (protocol, bytes) in samples() {
        let allocations = allocation_counter::measure(|| {
            let stack = ItemStack::decode_with(bytes, protocol).unwrap();
            components += stack.added().count() + stack.contents().count();
        });
        assert_eq!(allocations.count_total, 0, "{protocol} {bytes:02x?}");
    }
    assert!(components > 1000, "{components}");
}

#[test]
fn a_stack_is_sent_on_its_own_protocol_alone() {
    for (own, bytes) in samples().filter(|(_, bytes)| *bytes != [0]) {
        let stack = ItemStack::decode_with(bytes, own).unwrap().into_owned();
        for &other in Protocol::ALL {
            let kind = stack.to_vec_with(other).map_err(|error| error.kind()).err();
            let is_refused = matches!(kind, Some(ErrorKind::OtherProtocol { .. }));
            assert_eq!((kind.is_some(), is_refused), (other != own, other != own));
        }
    }
}

#[test]
fn a_decoded_list_of_entries_keeps_its_stack_from_other_protocols() {
    let stone = [7, 8, 7, 64, 1, 0, 0, 0xff];
    let data = EntityData::decode_with(&stone, V767).unwrap();
    assert_eq!(data.to_vec_with(V767).unwrap(), stone);
    assert!(data.to_vec_with(Protocol::V763).is_err());
}

/// A list remembers where one long value ends, which must not show in what it gives.
#[test]
fn a_list_gives_its_stacks_wherever_they_stand() {
    let samples: Vec<_> = samples().filter(|(own, _)| *own == V767).collect();
    let stack = |bytes| ItemStack::decode_with(bytes, V767).unwrap();
    let vectors = [[0, 29].as_slice(), &[0; 12]].concat().repeat(20);
    for pair in samples.windows(2) {
        let (first, second) = (pair[0].1, pair[1].1);
        for head in [&[8, 7][..], &[8, 0x87, 0]] {
            for end in [&[0xff][..], &[3, 0, 1, 0xff], &[3, 0x80, 2, 0xff]] {
                for between in [&[][..], &vectors] {
                    let bytes = [&[1], head, first, between, head, second, end].concat();
                    let data = EntityData::decode_with(&bytes, V767).unwrap();
                    assert_eq!(data.entries.iter().count(), data.entries.len());
                    let stacks = data.entries.iter().filter_map(|entry| match entry.value {
                        Value::ItemStack(stack) => Some(stack),
                        _ => None,
                    });
                    assert!(stacks.eq([first, second].map(stack)), "{bytes:02x?}");
                }
            }
        }
    }
    assert!(samples.len() > 10);
}

#[test]
fn a_component_is_read_by_name_and_its_fields_by_theirs() {
    let bytes = [1, 5, 1, 0, 21, 4, 0x40, 0x20, 0, 0, 1];
    let stack = ItemStack::decode_with(&bytes, Protocol::V769).unwrap();
    let food = stack.component("minecraft:food").unwrap();
    assert_eq!(food.get("nutrition").unwrap().int(), Some(4));
    let values: Vec<_> = food.parts().map(|part| part.value()).collect();
    assert_eq!(values[2], shape::Value::Bool(true));
    assert!(stack.component("damage").is_none());
}

#[test]
fn the_last_of_a_component_counts_and_a_removal_wins() {
    let damage = |bytes| ItemStack::decode_with(bytes, V767).unwrap().damage();
    assert_eq!(damage(&[1, 1, 2, 0, 3, 1, 3, 2]), Some(2));
    assert_eq!(damage(&[1, 1, 1, 1, 3, 1, 3]), None);
}

#[test]
fn a_stack_taken_out_of_another_can_be_sent_alone() {
    for &protocol in &Protocol::ALL[Protocol::V766.index()..] {
        let sword = ItemStack::builder(protocol, 800, 2).damage(3);
        let slots = [ItemStack::EMPTY, sword.build().unwrap()];
        let chest = ItemStack::builder(protocol, 9, 1).container(&slots);
        let bytes = chest.build().unwrap().to_vec_with(protocol).unwrap();
        let chest = ItemStack::decode_with(&bytes, protocol).unwrap();
        let found: Vec<_> = chest.contents().flatten().collect();
        assert_eq!(found, slots, "{protocol}");
        let alone = found[1].to_vec_with(protocol).unwrap();
        assert_eq!(alone, [2, 0xa0, 6, 1, 0, 3, 3], "{protocol}");
    }
}

#[test]
fn a_stack_of_several_protocols_keeps_them_all_when_borrowed() {
    let stone = |protocol| ItemStack::builder(protocol, 1, 2).build();
    let stack = ItemStack::for_protocols(&[Protocol::V763, V767], stone).unwrap();
    let sent = |protocol| stack.reborrow().to_vec_with(protocol).unwrap();
    assert_eq!(
        [sent(Protocol::V763), sent(V767)],
        [[1, 1, 2, 0], [2, 1, 0, 0]]
    );
}

#[test]
fn names_lead_to_the_ids_that_have_them() {
    for &protocol in &Protocol::ALL[Protocol::V766.index()..] {
        let lore = protocol.component_id("minecraft:lore").unwrap();
        assert_eq!(protocol.component_name(lore), Some("lore"));
        let dust = protocol.particle_id("dust").unwrap();
        assert_eq!(protocol.particle_name(dust), Some("dust"));
        assert_eq!(protocol.component_id("dust"), None);
    }
}

#[test]
fn a_holder_gives_its_registry_id_and_is_no_stack() {
    let stack = ItemStack::builder(Protocol::V770, 1, 1).component("break_sound", &[6]);
    let stack = stack.build().unwrap();
    let sound = stack.component("break_sound").unwrap();
    assert_eq!((sound.name(), sound.int()), ("break_sound", Some(5)));
    assert_eq!(ItemStack::from_data(sound), None);
}

#[test]
fn a_particles_stack_is_taken_out_in_the_old_form_too() {
    let protocol = Protocol::V763;
    let id = u8::try_from(protocol.particle_id("item").unwrap()).unwrap();
    let bytes = [id, 1, 5, 2, 0];
    let particle = Particle::decode_with(&bytes, protocol).unwrap();
    let data = particle.data().unwrap().get("item").unwrap();
    let stack = ItemStack::from_data(data.get("item").unwrap()).unwrap();
    assert_eq!((stack.item(), stack.count()), (5, 2));
}

#[test]
fn stacks_nest_to_the_limit_on_a_small_stack() {
    let bundles = |depth| [[1, 1, 1, 0, 30, 1].repeat(depth), vec![1, 1, 0, 0]].concat();
    let check = move || {
        let reads = |depth| ItemStack::decode_with(&bundles(depth), V767).map(drop);
        assert_eq!(reads(MAX_DEPTH - 1), Ok(()));
        for depth in [MAX_DEPTH + 1, 300_000] {
            let refusal = reads(depth).unwrap_err();
            assert!(matches!(refusal.kind(), ErrorKind::TooLarge { .. }));
        }
    };
    // Half of what a thread gets by default, in a build that is not optimised.
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    thread.spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_connection_sizes_a_mods_component() {
    let frame = [12, 0x58, 7, 8, 7, 1, 5, 1, 0, 99, 0xaa, 0xbb, 0xff];
    let in_play = Follower::resume(V767, State::Play, None);
    let sizer = |opaque, _: &[u8]| (opaque == Opaque::Component(99)).then_some(2);
    for (mut connection, entries) in [
        (Connection::from(in_play), 0),
        (Connection::from(in_play).with_sizer(sizer), 1),
    ] {
        let packet = connection.decode(Clientbound, &mut &frame[..]);
        let message = packet.unwrap().unwrap().message();
        let Ok(Some(Message::EntityData(data))) = message else {
            panic!("{message:?}");
        };
        assert_eq!(data.entries.len(), entries);
        assert_eq!(data.tail.is_some(), entries == 0);
    }
}

#[test]
fn a_stack_is_a_field_of_a_schema_and_of_a_layout() {
    #[derive(Debug, Default, PartialEq, Schema)]
    #[schema(Modern)]
    struct Dropped {
        #[slot(8)]
        item: ItemStack<'static>,
    }

    #[derive(Debug, PartialEq, Layout)]
    #[wire(form(protocol: Protocol))]
    struct Gift<'a> {
        #[wire(form = protocol)]
        item: ItemStack<'a>,
        is_wrapped: bool,
    }

    let stone = |protocol| ItemStack::builder(protocol, 1, 64).build().unwrap();
    let item = stone(Protocol::V763).or(stone(V767));
    let mut store = Store::from_schema(&Dropped::default()).unwrap();
    store.update(&Dropped { item }).unwrap();
    for (protocol, bytes) in [(Protocol::V763, [1, 1, 64, 0]), (V767, [64, 1, 0, 0])] {
        let sent = EntityData::new(EntityId(7), store.all()).to_vec_with(protocol);
        let sent = sent.unwrap();
        assert_eq!(sent, [&[7, 8, 7], &bytes[..], &[0xff]].concat());
        let data = EntityData::decode_with(&sent, protocol).unwrap();
        let (index, value) = (Slot(8), Value::ItemStack(stone(protocol)));
        assert_eq!(data.entries.iter().next(), Some(Entry { index, value }));
        let mut seen = Dropped::default();
        seen.apply(&data).unwrap();
        assert_eq!(seen.item.count(), 64);

        let payload = [&bytes[..], &[1]].concat();
        let gift = Gift::decode_with(&payload, protocol).unwrap();
        assert_eq!((gift.item.count(), gift.is_wrapped), (64, true));
    }
}

fn parsed(snbt: &str) -> Nbt<'static> {
    Nbt::from_snbt(snbt, Root::NAMELESS).unwrap()
}

fn snbt(compound: Option<Compound<'_>>) -> String {
    Tag::Compound(compound.unwrap()).to_string()
}

#[test]
fn the_common_values_are_built_and_read_alike_on_every_protocol() {
    let [name, line] = ["Edge", "Old"].map(|text| Component::text(text).build().unwrap());
    for &protocol in Protocol::ALL {
        let key = match protocol.has(Feature::ITEM_COMPONENTS) {
            true => Key::Id(13),
            false => Key::from("minecraft:sharpness"),
        };
        let egg = ItemStack::builder(protocol, 900, 16)
            .damage(1)
            .build()
            .unwrap();
        let slots = [ItemStack::EMPTY, egg];
        let stack = ItemStack::builder(protocol, 800, 1)
            .damage(3)
            .custom_name(&name)
            .lore(&[line.clone(), name.clone()])
            .enchant(key.clone(), 5)
            .custom_data(parsed("{owner:7}"));
        for (stack, held) in [
            (stack.clone().container(&slots), &slots[..]),
            (stack.clone().bundle_contents(&slots[1..]), &slots[1..]),
            (stack.charged_projectiles(&slots[1..]), &slots[1..]),
        ] {
            let bytes = stack.build().unwrap().to_vec_with(protocol).unwrap();
            let seen = ItemStack::decode_with(&bytes, protocol).unwrap();
            let texts = seen.custom_name().into_iter().chain(seen.lore());
            assert!(
                texts
                    .map(|text| text.plain_text().unwrap())
                    .eq(["Edge", "Old", "Edge"])
            );
            assert_eq!(seen.damage(), Some(3));
            assert!(
                seen.enchantments()
                    .map(|found| (found.key, found.level))
                    .eq([(key.clone(), 5)])
            );
            let owner = seen.custom_data().unwrap().get("owner").unwrap();
            assert_eq!(owner.integer(), Some(7));
            assert_eq!(
                Vec::from_iter(seen.contents().flatten()),
                held,
                "{protocol}"
            );
        }
    }
}

#[test]
fn before_components_the_values_go_under_the_games_keys() {
    let protocol = Protocol::V765;
    let stone = ItemStack::builder(protocol, 1, 2).build().unwrap();
    let name = Component::text("a").build().unwrap();
    let builder = ItemStack::builder(protocol, 800, 1);
    let stack = (builder.clone().custom_name(&name))
        .custom_data(parsed("{display:{color:9},Damage:1}"))
        .damage(3)
        .enchant("minecraft:mending", 1)
        .container(&[ItemStack::EMPTY, stone]);
    let expected = concat!(
        r#"{display:{Name:'{"text":"a"}',color:9},Damage:3,"#,
        r#"BlockEntityTag:{Items:[{Slot:1b,id:"minecraft:stone",Count:2b}]},"#,
        r#"Enchantments:[{id:"minecraft:mending",lvl:1s}]}"#
    );
    assert_eq!(snbt(stack.build().unwrap().custom_data()), expected);

    let as_nbt = Component::from_nbt(name.nbt().unwrap());
    for refused in [
        builder.clone().custom_name(&as_nbt),
        builder.clone().item_name(&name),
        builder.clone().enchant(13, 1),
        builder.clone().enchant("minecraft:mending", 256),
        builder.clone().bundle_contents(&[ItemStack::EMPTY]),
    ] {
        assert!(refused.build().is_err());
    }

    let modded = parsed("{Items:[{id:'mod:gear',Count:2b,tag:{Damage:4s}}]}");
    let bundle = builder.custom_data(modded).build().unwrap();
    let gear = bundle.contents().next().unwrap().unwrap_err();
    assert_eq!(
        (gear.id.as_str(), gear.count, gear.damage()),
        ("mod:gear", 2, Some(4))
    );
}

#[test]
fn a_tag_that_is_read_builds_the_same_stack() {
    let mut tags = 0;
    for (protocol, bytes) in samples().filter(|(protocol, _)| protocol.number() <= 765) {
        let stack = ItemStack::decode_with(bytes, protocol).unwrap();
        if let Some(tag) = stack.custom_data() {
            let again = ItemStack::builder(protocol, stack.item(), stack.count()).custom_data(tag);
            assert_eq!(
                snbt(again.build().unwrap().custom_data()),
                snbt(stack.custom_data())
            );
            tags += 1;
        }
    }
    assert!(tags >= 3, "{tags}");
}
