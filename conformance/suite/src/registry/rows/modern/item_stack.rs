//! One item stack, taken apart.

use arbitrary::{Arbitrary, Unstructured};
use mobwire::modern::{ItemStack, Opaque, Protocol, Sizer, Sizing};
use mobwire::wire::nbt::Nbt;
use mobwire::wire::{Blob, Parsed, Sink, Trace, Verdict};
use mobwire::{Decode, Encode, ErrorKind, Layout};
use serde::{Deserialize, Serialize};

/// `None` if it is empty. Its form is the protocol, and the sizes of the mods' components.
#[derive(Serialize, Deserialize)]
pub(super) struct Stack(Option<Parts>);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Parts {
    item: i32,
    count: i32,
    added: Vec<Added>,
    removed: Vec<i32>,
    nbt: Option<Nbt<'static>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Added {
    r#type: i32,
    data: Blob<'static>,
}

type Form<'s> = (Protocol, &'s Sizer<'s>);

impl From<&ItemStack<'_>> for Stack {
    fn from(stack: &ItemStack<'_>) -> Self {
        let added = stack.added().map(|(r#type, data)| Added {
            r#type,
            data: data.bytes().to_vec().into(),
        });
        Self((stack.count() > 0).then(|| Parts {
            item: stack.item(),
            count: stack.count(),
            added: added.collect(),
            removed: stack.removed().collect(),
            nbt: stack.nbt().map(|tag| Nbt(tag.0.into_owned())),
        }))
    }
}

impl Parts {
    /// The library takes any type for some mod's. Here the context names all that there are.
    fn check_removed(&self, (protocol, sizer): Form<'_>) -> Verdict {
        let is_known = |&id: &i32| {
            protocol.component_name(id).is_some() || sizer(Opaque::Component(id), &[]).is_some()
        };
        let unknown = self.removed.iter().find(|id| !is_known(id));
        unknown.map_or(Ok(()), |&id| Err(ErrorKind::unknown("item component", id)))
    }
}

impl<'a> Layout<'a, Form<'_>> for Stack {
    const NAME: &'static str = "item_stack";

    fn parse(input: &'a [u8], form: Form<'_>, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (rest, stack) = ItemStack::parse(input, Sizing::new(form.0).with_sizer(form.1), trace)?;
        let (rest, stack) = (&input[input.len() - rest.len()..], Self::from(&stack));
        let checked = stack
            .0
            .iter()
            .try_for_each(|parts| parts.check_removed(form));
        checked.map_err(|kind| trace.blame(input, kind))?;
        Ok((rest, stack))
    }

    fn write(&self, out: &mut impl Sink, form: Form<'_>) -> Verdict {
        let sizing = Sizing::new(form.0).with_sizer(form.1);
        let Some(parts) = &self.0 else {
            return ItemStack::EMPTY.write(out, sizing);
        };
        parts.check_removed(form)?;
        let mut builder = ItemStack::builder(sizing, parts.item, parts.count);
        for added in &parts.added {
            builder = builder.component(added.r#type, &added.data);
        }
        for &removed in &parts.removed {
            builder = builder.remove(removed);
        }
        if let Some(tag) = &parts.nbt {
            builder = builder.nbt(tag);
        }
        let stack = builder.build().map_err(|error| error.kind())?;
        stack.write(out, sizing)
    }
}

/// The parts of a stack of some protocol.
impl<'u> Arbitrary<'u> for Stack {
    fn arbitrary(source: &mut Unstructured<'u>) -> arbitrary::Result<Self> {
        let generated = ItemStack::arbitrary(source)?;
        let parts = Protocol::ALL.iter().rev().find_map(|&protocol| {
            let bytes = generated.to_vec_with(protocol).ok()?;
            Some(Self::from(&ItemStack::decode_with(&bytes, protocol).ok()?))
        });
        parts.ok_or(arbitrary::Error::IncorrectFormat)
    }
}
