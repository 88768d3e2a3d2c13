//! A field's type: the [`Shape`] on which the library's interpreter reads it, and what it means.

use bumpalo::Bump;
use mobwire::modern::{Discriminator, MAX_PACKET_SIZE, Protocol};
use mobwire::wire::Utf8;
use mobwire::wire::shape::{Condition, Field, Link, Range, Shape, Width};

/// How deep types may lie in one another.
pub(super) const MAX_DEPTH: usize = 32;
/// How many fields a type may have, with each struct counted wherever it is used.
const MAX_PARTS: usize = 1024;
/// The limit of a list or of bytes that the file does not bound. Only a packet's size does.
pub(super) const UNLIMITED: usize = usize::MAX;

#[derive(Clone, Copy)]
pub(super) struct Type<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) shape: Shape<'a>,
    pub(super) needs_protocol: bool,
    pub(super) runs_to_end: bool,
    may_be_empty: bool,
    parts: usize,
    depth: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    Nothing,
    Bool,
    Integer(Width, i64, i64),
    EntityId(Width),
    Enum(Width, &'a [&'a str]),
    /// The names of its bits, from the lowest.
    Flags(Width, &'a [&'a str]),
    F32,
    F64,
    String(Encoding, usize),
    Bytes(Width, usize),
    Rest,
    Identifier,
    Uuid,
    BlockPos,
    Text,
    /// One of the game's values whose JSON is its bytes.
    Span(Span),
    Optional(&'a Type<'a>),
    /// Without a count, it has as many elements as its limit. Those of a map are pairs.
    List(Option<Width>, usize, &'a Type<'a>),
    Pair(&'a [Member<'a>]),
    Struct(&'a [Member<'a>]),
    /// Without a width, the tag is Forge's discriminator. The ids ascend.
    Union(Option<Width>, &'a [(i32, Member<'a>)]),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Utf8,
    Utf16,
    Modified,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Span {
    Nbt,
    NullableNbt,
    ItemStack,
    Particle,
}

#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub(super) name: &'a str,
    pub(super) of: Type<'a>,
    pub(super) condition: Option<Condition>,
}

impl<'a> Member<'a> {
    pub(super) fn new(name: &'a str, of: Type<'a>) -> Self {
        Self {
            name,
            of,
            condition: None,
        }
    }

    pub(super) fn field(&self) -> Field<'a> {
        Field::new(self.name, self.of.shape)
    }
}

impl<'a> Type<'a> {
    /// Refuses a type that could not be read, or not in time that follows from the size of a message.
    pub(super) fn new(kind: Kind<'a>, arena: &'a Bump) -> Result<Self, String> {
        let inner: Vec<&Self> = match kind {
            Kind::Optional(inner) | Kind::List(.., inner) => vec![inner],
            Kind::Pair(members) | Kind::Struct(members) => {
                members.iter().map(|it| &it.of).collect()
            }
            Kind::Union(_, cases) => cases.iter().map(|(_, case)| &case.of).collect(),
            _ => Vec::new(),
        };
        let copies = if let Kind::List(None, count, _) = kind {
            count
        } else {
            1
        };
        let made = Self {
            kind,
            shape: kind.shape(arena),
            needs_protocol: matches!(kind, Kind::Text | Kind::Span(_) | Kind::Union(None, _))
                || inner.iter().any(|it| it.needs_protocol),
            runs_to_end: matches!(kind, Kind::Rest) || inner.iter().any(|it| it.runs_to_end),
            may_be_empty: match kind {
                Kind::Pair(members) | Kind::Struct(members) => {
                    (members.iter()).all(|it| it.of.may_be_empty || it.condition.is_some())
                }
                _ => matches!(kind, Kind::Nothing | Kind::Rest | Kind::List(None, 0, _)),
            },
            parts: copies
                .saturating_mul(inner.iter().map(|it| it.parts).sum())
                .saturating_add(1),
            depth: inner.iter().map(|it| it.depth + 1).max().unwrap_or(0),
        };
        Err(match kind {
            Kind::List(.., element) if element.runs_to_end => "`rest` takes all that is left, so a list cannot hold it".into(),
            Kind::List(.., element) if element.may_be_empty => {
                "a list's elements must take a byte or more, or a few bytes could stand for billions".into()
            }
            Kind::Pair(members) | Kind::Struct(members) if members.iter().rev().skip(1).any(|it| it.of.runs_to_end) => {
                "`rest` takes all that is left, so no field can follow it".into()
            }
            Kind::Optional(Self { kind: Kind::Optional(_) | Kind::Nothing, .. }) => {
                "null would stand for two values here; put the inner type in a struct".into()
            }
            _ if made.depth > MAX_DEPTH => format!("a type is nested more than {MAX_DEPTH} deep"),
            _ if made.parts > MAX_PARTS => format!("a type has more than {MAX_PARTS} parts, with its structs and arrays written out"),
            _ => return Ok(made),
        })
    }
}

impl<'a> Kind<'a> {
    pub(super) fn integer(width: Width) -> Self {
        Self::Integer(width, width.bounds().0, width.bounds().1)
    }

    /// How it is read, if it is one number.
    pub(super) fn width(self) -> Option<Width> {
        match self {
            Self::Bool => Some(Width::U8),
            Self::Integer(width, ..)
            | Self::EntityId(width)
            | Self::Enum(width, _)
            | Self::Flags(width, _) => Some(width),
            _ => None,
        }
    }

    fn shape(self, arena: &'a Bump) -> Shape<'a> {
        match self {
            Self::Nothing => Shape::Absent,
            Self::Bool => Shape::Bool,
            Self::Integer(Width::VarInt, min, max) => {
                Shape::VarInt(Range::new(min as i32, max as i32))
            }
            Self::Integer(Width::I32, min, max) if (min, max) == Width::I32.bounds() => Shape::I32,
            Self::Integer(Width::I64, i64::MIN, i64::MAX) => Shape::I64,
            Self::Integer(width, min, max) => Shape::Integer(width, min, max),
            Self::EntityId(width) | Self::Flags(width, _) => Self::integer(width).shape(arena),
            Self::Enum(width, names) => {
                Self::Integer(width, 0, names.len() as i64 - 1).shape(arena)
            }
            Self::F32 => Shape::Float,
            Self::F64 => Shape::Double,
            Self::String(Encoding::Utf8, limit) => Shape::String(Utf8::at_most(limit)),
            Self::String(Encoding::Utf16, limit) => Shape::Utf16(limit),
            Self::String(Encoding::Modified, _) => Shape::ModifiedUtf8,
            Self::Bytes(width, limit) => Shape::Blob(width, limit),
            Self::Rest => Shape::Rest,
            Self::Identifier => Shape::Identifier,
            Self::Uuid => Shape::Bytes(16),
            Self::BlockPos => Shape::I64,
            Self::Text => Shape::TEXT,
            Self::Span(Span::Nbt) => Shape::COMPOUND_TAG,
            Self::Span(Span::NullableNbt) => Shape::NULLABLE_TAG,
            Self::Span(Span::ItemStack) => Shape::ITEM_STACK,
            Self::Span(Span::Particle) => Shape::PARTICLE,
            Self::Optional(inner) => Shape::Optional(&inner.shape),
            Self::List(None, count, element) => Shape::Array(count, &element.shape),
            Self::List(Some(Width::VarInt), limit, element) => Shape::List(limit, &element.shape),
            Self::List(Some(width), limit, element) => Shape::Counted(width, limit, &element.shape),
            Self::Struct(members) if members.iter().any(|it| it.condition.is_some()) => {
                let link = |it: &Member<'a>| Link {
                    field: it.field(),
                    condition: it.condition,
                };
                Shape::Linked(arena.alloc_slice_fill_iter(members.iter().map(link)))
            }
            Self::Pair(members) | Self::Struct(members) => {
                Shape::Struct(arena.alloc_slice_fill_iter(members.iter().map(Member::field)))
            }
            Self::Union(width, cases) => {
                let cases = &*arena
                    .alloc_slice_fill_iter(cases.iter().map(|(id, case)| (*id, case.field())));
                let tagged =
                    |protocol| &*arena.alloc(Shape::Tagged(tag_width(width, protocol), cases));
                match width {
                    Some(width) => Shape::Tagged(width, cases),
                    // Only the first protocol has the byte.
                    None => Shape::Since(
                        Protocol::ALL[1].number() as u16,
                        tagged(Protocol::ALL[1]),
                        tagged(Protocol::ALL[0]),
                    ),
                }
            }
        }
    }
}

pub(super) fn tag_width(width: Option<Width>, protocol: Protocol) -> Width {
    width.unwrap_or(match protocol.into() {
        Discriminator::Byte => Width::U8,
        Discriminator::VarInt => Width::VarInt,
    })
}

/// A limit as a file gives it. No packet could reach a larger one.
pub(super) fn limit(number: i64, most: i64) -> Result<usize, String> {
    let most = most.min(MAX_PACKET_SIZE as i64);
    match (0..=most).contains(&number) {
        true => Ok(number as usize),
        false => Err(format!("a limit here is from 0 to {most}, not {number}")),
    }
}
