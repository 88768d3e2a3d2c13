//! The interpreter. `open` knows what each shape means; checking and reading both drive it.

use core::slice;

use super::integer::Links;
use super::{Entry, Field, MAX_DEPTH, Range, Scope, Shape, Value, Width};
use crate::wire::layout::incomplete;
use crate::wire::nbt::{Nbt, Root};
use crate::wire::trace::Step;
use crate::wire::{
    AtMost, ErrorKind, Identifier, IdentifierRules, Layout, Length, ModifiedUtf8, Parsed, Quiet,
    Text, Trace, Utf16, VarInt, Verdict, take,
};

const ELEMENTS: &str = "elements";

/// The parts of a value that are still to come.
#[derive(Clone, Debug)]
pub(super) enum Pending<'s> {
    Nothing,
    Fields(slice::Iter<'s, Field<'s>>),
    Links(Links<'s>),
    Elements {
        shape: &'s Shape<'s>,
        next: usize,
        count: usize,
    },
    Lists(slice::Iter<'s, Field<'s>>, [usize; 2]),
    Variant(&'s Field<'s>),
    /// A mod's data, of this size.
    Opaque(usize),
}

impl<'s> Pending<'s> {
    fn elements(count: usize, shape: &'s Shape<'s>) -> (Value<'s>, Self) {
        let next = 0;
        (Value::List(count), Self::Elements { shape, next, count })
    }

    fn variant(id: i32, field: &'s Field<'s>) -> (Value<'s>, Self) {
        (Value::Variant(id), Self::Variant(field))
    }

    /// `input` gives the bytes from the next part on.
    #[inline]
    pub(super) fn next(
        &mut self,
        version: u16,
        input: impl FnOnce() -> &'s [u8],
    ) -> Option<(Step<'s>, Shape<'s>)> {
        match self {
            Self::Nothing => None,
            Self::Fields(fields) => {
                let field = fields.find(|field| field.is_in(version))?;
                Some((Step::Name(field.name), field.shape))
            }
            Self::Links(links) => match links.next()? {
                (field, true) => {
                    links.decide(input());
                    Some((Step::Name(field.name), field.shape))
                }
                (field, false) => Some((Step::Name(field.name), Shape::Absent)),
            },
            Self::Elements { shape, next, count } => {
                let index = (*next < *count).then_some(*next)?;
                *next += 1;
                Some((Step::Index(index), **shape))
            }
            Self::Lists(fields, counts) => {
                let (count, field) = (counts[0], fields.next()?);
                counts[0] = counts[1];
                Some((Step::Name(field.name), Shape::Array(count, &field.shape)))
            }
            &mut Self::Variant(field) => {
                *self = Self::Nothing;
                Some((Step::Name(field.name), field.shape))
            }
            &mut Self::Opaque(size) => {
                *self = Self::Nothing;
                Some((Step::Name(""), Shape::Bytes(size)))
            }
        }
    }
}

/// Reads a value up to its first part: the whole of it, if it has none.
// Unoptimised, its many locals would be on the stack once for every level.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn open<'a>(
    mut shape: &Shape<'a>,
    mut input: &'a [u8],
    scope: &impl Scope<'a>,
    depth: &mut usize,
    trace: &mut impl Trace,
) -> Parsed<'a, (Value<'a>, Pending<'a>)> {
    let leaf = |value| (value, Pending::Nothing);
    let opened = loop {
        let bytes = &mut input;
        break match *shape {
            Shape::Bool => leaf(Value::Bool(read(bytes, ())?)),
            Shape::I8(range) => leaf(Value::Int(range.check(read::<i8, _>(bytes, ())?.into())?)),
            Shape::VarInt(ref range) => leaf(Value::Int(var_int(bytes, range)?)),
            Shape::I32 => leaf(Value::Int(read(bytes, ())?)),
            Shape::I64 => leaf(Value::Long(read(bytes, ())?)),
            Shape::Integer(width, min, max) => {
                let number = advance(width.parse(bytes), bytes)?;
                ErrorKind::ensure_within(number, min, max)?;
                leaf(match width {
                    Width::I64 | Width::VarLong => Value::Long(number),
                    _ => Value::Int(number as i32),
                })
            }
            Shape::Float => leaf(Value::Float(read(bytes, ())?)),
            Shape::Double => leaf(Value::Double(read(bytes, ())?)),
            Shape::Bytes(size) => leaf(Value::Bytes(advance(take(bytes, size), bytes)?)),
            Shape::Units(width) => {
                let size = count(bytes, usize::MAX)?.saturating_mul(width);
                leaf(Value::Bytes(advance(take(bytes, size), bytes)?))
            }
            Shape::Blob(width, limit) => {
                let size = counted(bytes, width, limit, "bytes")?;
                leaf(Value::Bytes(advance(take(bytes, size), bytes)?))
            }
            Shape::Rest => leaf(Value::Bytes(advance(take(bytes, bytes.len()), bytes)?)),
            Shape::Utf16(limit) => leaf(text(bytes, Utf16(limit))?),
            Shape::ModifiedUtf8 => leaf(text(bytes, ModifiedUtf8)?),
            Shape::String(form) => leaf(Value::Str(advance(form.parse_str(bytes), bytes)?)),
            Shape::Identifier => leaf(Value::Str(identifier(bytes)?)),
            Shape::NbtOrEnd(_) if bytes.first() == Some(&0) => {
                *bytes = &bytes[1..];
                leaf(Value::Absent)
            }
            Shape::Nbt(root) | Shape::NbtOrEnd(root) => leaf(tag(bytes, root, trace)?),
            Shape::Struct(fields) => (Value::Struct, Pending::Fields(fields.iter())),
            Shape::Linked(links) => (Value::Struct, Pending::Links(Links::new(links))),
            Shape::Absent => leaf(Value::Absent),
            Shape::List(limit, element) => Pending::elements(count(bytes, limit)?, element),
            Shape::Counted(width, limit, element) => {
                Pending::elements(counted(bytes, width, limit, ELEMENTS)?, element)
            }
            Shape::Array(count, element) => Pending::elements(count, element),
            Shape::TwoLists(fields) => {
                let counts = [count(bytes, usize::MAX)?, count(bytes, usize::MAX)?];
                (Value::Struct, Pending::Lists(fields.iter(), counts))
            }
            Shape::Either([first, second]) => match read(bytes, ())? {
                true => Pending::variant(0, first),
                false => Pending::variant(1, second),
            },
            Shape::Switch(cases) => {
                let place = read(bytes, VarInt)?;
                ErrorKind::ensure_within(place, 0, cases.len() as i32 - 1)?;
                Pending::variant(place, &cases[place as usize])
            }
            Shape::SwitchOrFirst(cases) => {
                let place: i32 = read(bytes, VarInt)?;
                let case = cases.get(place as usize).or(cases.first());
                Pending::variant(place, case.ok_or(ErrorKind::unknown("case", place))?)
            }
            Shape::Tagged(width, cases) => {
                let tag = advance(width.parse(bytes), bytes)?;
                let place = cases.binary_search_by_key(&tag, |(id, _)| (*id).into());
                let (id, case) = &cases[place.map_err(|_| ErrorKind::unknown("case", tag))?];
                Pending::variant(*id, case)
            }
            Shape::NamedSwitch(cases) => {
                let name = Identifier::new(identifier(bytes)?);
                let found = (0..).zip(cases).find(|(_, case)| name == case.name);
                let reason = "the identifier names no known layout";
                let (place, case) = found.ok_or(ErrorKind::Invalid { reason })?;
                Pending::variant(place, case)
            }
            Shape::Registered(catalog) => {
                descend(depth)?;
                let id = read(bytes, VarInt)?;
                match scope.entry(catalog, id, bytes)? {
                    Entry::Known(field) => Pending::variant(id, field),
                    Entry::Opaque(size) => (Value::Variant(id), Pending::Opaque(size)),
                }
            }
            Shape::HolderSet => match advance(VarInt.parse_length(bytes, ELEMENTS), bytes)? {
                0 => leaf(Value::Str(identifier(bytes)?)),
                count => Pending::elements(count - 1, &Shape::REGISTRY_ID),
            },
            Shape::Holder(inline) => match read::<i32, _>(bytes, VarInt)? {
                0 => {
                    shape = inline;
                    continue;
                }
                id => {
                    ErrorKind::ensure_within(id, 0, i32::MAX)?;
                    leaf(Value::Int(id - 1))
                }
            },
            Shape::Optional(_) | Shape::IfPositive(_) | Shape::Since(..) | Shape::Recursive(_) => {
                shape = contents(shape, bytes, scope.version(), depth)?;
                continue;
            }
        };
    };
    Ok((input, opened))
}

/// Goes through the shapes that only wrap another.
// Inlined, its loop makes the compiler prepare every arm of `open` before it picks one.
#[inline(never)]
pub(super) fn contents<'s, 'a>(
    mut shape: &'s Shape<'a>,
    input: &mut &[u8],
    version: u16,
    depth: &mut usize,
) -> Outcome<&'s Shape<'a>> {
    loop {
        shape = match *shape {
            Shape::Since(first, new, _) if version >= first => new,
            Shape::Since(_, _, old) => old,
            Shape::Optional(inner) if read(input, ())? => inner,
            Shape::Optional(_) => &Shape::Absent,
            Shape::IfPositive(inner) => match i32::parse(input, VarInt, &mut Quiet)? {
                (_, 1..) => inner,
                (rest, _) => {
                    *input = rest;
                    &Shape::Absent
                }
            },
            Shape::Recursive(inner) => descend(depth).map(|()| inner)?,
            _ => return Ok(shape),
        };
    }
}

#[inline]
fn descend(depth: &mut usize) -> Verdict {
    *depth += 1;
    ErrorKind::ensure_at_most(*depth, MAX_DEPTH, "levels of nesting")
}

type Outcome<T> = Result<T, nom::Err<ErrorKind>>;

#[inline]
fn advance<'a, T>(parsed: Parsed<'a, T>, input: &mut &'a [u8]) -> Outcome<T> {
    let value;
    (*input, value) = parsed?;
    Ok(value)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read<'a, T: Layout<'a, F>, F: Copy>(input: &mut &'a [u8], form: F) -> Outcome<T> {
    advance(T::parse(input, form, &mut Quiet), input)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn var_int(input: &mut &[u8], range: &Range) -> Outcome<i32> {
    Ok(range.check(read(input, VarInt)?)?)
}

/// An element takes a byte at least, so a wild count is caught before any is read.
#[cfg_attr(not(debug_assertions), inline(always))]
fn count(input: &mut &[u8], limit: usize) -> Outcome<usize> {
    let count = advance(AtMost(limit, VarInt).parse_length(input, ELEMENTS), input)?;
    ensure_room(count, input)
}

fn counted(input: &mut &[u8], width: Width, limit: usize, unit: &'static str) -> Outcome<usize> {
    let found = advance(width.parse(input), input)?;
    let negative = |_| ErrorKind::NegativeLength {
        found: found as i32,
    };
    let count = usize::try_from(found).map_err(negative)?;
    ErrorKind::ensure_at_most(count, limit, unit)?;
    ensure_room(count, input)
}

#[inline]
fn ensure_room(count: usize, input: &[u8]) -> Outcome<usize> {
    match count.checked_sub(input.len()) {
        Some(missing @ 1..) => Err(incomplete(missing)),
        _ => Ok(count),
    }
}

fn text<'a, F: Copy>(input: &mut &'a [u8], form: F) -> Outcome<Value<'a>>
where
    Text<'a>: Layout<'a, F>,
{
    let start = *input;
    read::<Text<'_>, _>(input, form)?;
    Ok(Value::Bytes(&start[..start.len() - input.len()]))
}

fn identifier<'a>(input: &mut &'a [u8]) -> Outcome<&'a str> {
    advance(IdentifierRules::Game.parse_str(input), input)
}

/// Kept apart, so that the NBT reader's stack is not part of every level's frame.
#[inline(never)]
fn tag<'a>(input: &mut &'a [u8], root: Root, trace: &mut impl Trace) -> Outcome<Value<'a>> {
    let (rest, _) = Nbt::parse(input, root, trace)?;
    let bytes = &input[..input.len() - rest.len()];
    *input = rest;
    Ok(Value::Nbt(bytes, root))
}
