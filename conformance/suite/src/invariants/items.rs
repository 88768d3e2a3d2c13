//! An item stack says the same however it is read, and stays with its protocol.

use mobwire::modern::item::Data;
use mobwire::modern::{ItemStack, Opaque, Protocol, Sizing};
use mobwire::wire::shape::Value;
use mobwire::{Decode, Encode};

/// A mod's component is a length and that many bytes.
fn size_modded(opaque: Opaque, input: &[u8]) -> Option<usize> {
    matches!(opaque, Opaque::Component(125..)).then_some(1 + usize::from(*input.first()? & 3))
}

pub(super) fn read_every_way(bytes: &[u8], protocol: Protocol) {
    let sizing = Sizing::new(protocol).with_sizer(&size_modded);
    let Ok(stack) = ItemStack::decode_with(bytes, sizing) else {
        return;
    };
    assert_eq!(stack.to_vec_with(protocol).as_deref(), Ok(bytes));
    for &other in Protocol::ALL.iter().filter(|&&other| other != protocol) {
        assert_eq!(stack.to_vec_with(other).is_ok(), bytes == [0], "{other}");
    }

    let owned = stack.clone().into_owned();
    assert_eq!(owned, stack);
    assert_eq!(summary(&owned), summary(&stack));
    for (id, data) in stack.added() {
        assert_eq!(data.name(), protocol.component_name(id).unwrap_or(""));
        visit(data, sizing);
    }
}

fn summary(stack: &ItemStack<'_>) -> String {
    let added: Vec<_> = stack.added().map(|(id, data)| (id, data.bytes())).collect();
    let lists = (
        stack.removed().collect::<Vec<_>>(),
        stack.lore().collect::<Vec<_>>(),
        stack.enchantments().collect::<Vec<_>>(),
        stack.contents().collect::<Vec<_>>(),
    );
    let names = (stack.custom_name(), stack.item_name());
    let head = (stack.item(), stack.count(), stack.damage());
    format!("{:?}", (head, added, lists, names, stack.custom_data()))
}

/// Parts lie end to end up to the end of their whole, and a stack inside can be sent on its own.
fn visit(data: Data<'_>, sizing: Sizing<'_>) {
    let parts: Vec<_> = data.parts().collect();
    let joined: Vec<u8> = parts.iter().flat_map(Data::bytes).copied().collect();
    assert!(data.bytes().ends_with(&joined));
    if let Value::List(count) = data.value() {
        assert_eq!(parts.len(), count);
    }
    if let Some(inner) = ItemStack::from_data(data) {
        let bytes = inner.to_vec_with(sizing).expect("it has been checked");
        let alone = ItemStack::decode_with(&bytes, sizing).expect("it has been written");
        assert_eq!((alone.item(), alone.count()), (inner.item(), inner.count()));
        assert_eq!(alone, inner);
    }
    parts.into_iter().for_each(|part| visit(part, sizing));
}
