//! Reading a value that has been checked against its shape.

use core::fmt;

use super::check::skip;
use super::read::{Pending, contents, open, var_int};
use super::{Field, Scope, Shape};
use crate::wire::nbt::Root;
use crate::wire::trace::Step;
use crate::wire::{Double, Float, Layout, Parsed, Quiet, Sink, Trace, Verdict};

/// A checked value, read in place. [`value`](Self::value) gives a number or a string, and
/// [`get`](Self::get) and [`parts`](Self::parts) go into a struct, a list or a variant.
#[derive(Clone, Copy)]
pub struct Data<'a, S> {
    name: &'a str,
    shape: Shape<'a>,
    /// It starts with the value. Where that ends is worked out only when it is needed.
    input: &'a [u8],
    scope: S,
}

/// What [`Data`] holds. An optional value that is there, and an inline holder, are their contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// An optional value that is not there.
    Absent,
    /// A boolean.
    Bool(bool),
    /// An integer of up to 32 bits, an ordinal or a registry id.
    Int(i32),
    /// A long, or a packed block position.
    Long(i64),
    /// A float.
    Float(Float),
    /// A double.
    Double(Double),
    /// A string or an identifier.
    Str(&'a str),
    /// A UUID, or bytes whose layout is not known.
    Bytes(&'a [u8]),
    /// A tag, and the root to read it with.
    Nbt(&'a [u8], Root),
    /// Named parts.
    Struct,
    /// This many parts with no names.
    List(usize),
    /// The alternative with this id or place, which is the one part.
    Variant(i32),
}

impl<'a> Shape<'a> {
    /// Checks the value at the front of `input`.
    #[inline]
    pub fn parse<S: Scope<'a>>(
        &self,
        input: &'a [u8],
        scope: S,
        trace: &mut impl Trace,
    ) -> Parsed<'a, Data<'a, S>> {
        let (rest, ()) = skip("", self, input, &scope, trace)?;
        Ok((rest, Data::from_checked(*self, input, scope)))
    }

    /// The field of this name in checked `input`, if this is a [`Struct`](Self::Struct) that has it.
    // Inlined, the name is a constant, and only what the caller reads of the field is built.
    #[inline(always)]
    pub(crate) fn field<S: Scope<'a>>(
        &self,
        mut input: &'a [u8],
        scope: &S,
        name: &str,
    ) -> Option<Data<'a, S>> {
        let Self::Struct(fields) = contents(self, &mut input, scope.version(), &mut 0).ok()? else {
            return None;
        };
        for field in fields.iter().filter(|field| field.is_in(scope.version())) {
            if field.name == name {
                return Some(Data {
                    name: field.name,
                    ..Data::from_checked(field.shape, input, *scope)
                });
            }
            (input, ()) = skip("", &field.shape, input, scope, &mut Quiet).ok()?;
        }
        None
    }
}

/// A whole message, which errors call by the field's name. It is written as it came.
impl<'a, S: Scope<'a>> Layout<'a, (&Field<'a>, S)> for Data<'a, S> {
    #[inline]
    fn parse(
        input: &'a [u8],
        (field, scope): (&Field<'a>, S),
        trace: &mut impl Trace,
    ) -> Parsed<'a, Self> {
        let (rest, ()) = skip(field.name, &field.shape, input, &scope, trace)?;
        Ok((rest, Self::from_checked(field.shape, input, scope)))
    }

    fn write(&self, out: &mut impl Sink, form: (&Field<'a>, S)) -> Verdict {
        let bytes = self.bytes();
        Quiet.whole::<Self, _>(bytes, form)?;
        out.put(bytes);
        Ok(())
    }
}

impl<'a, S: Scope<'a>> Data<'a, S> {
    /// For `input` that has passed [`Shape::parse`].
    pub(crate) fn from_checked(shape: Shape<'a>, input: &'a [u8], scope: S) -> Self {
        Self {
            name: "",
            shape,
            input,
            scope,
        }
    }

    /// The name of its field or variant. A list's element, and a mod's type, have the empty one.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// What it was read under.
    pub fn scope(&self) -> S {
        self.scope
    }

    /// Its bytes.
    pub fn bytes(&self) -> &'a [u8] {
        &self.input[..self.input.len() - self.after().len()]
    }

    /// What it holds.
    pub fn value(&self) -> Value<'a> {
        self.open().0
    }

    /// The contents of an optional value, unless it is not there. Any other value is itself.
    pub fn if_present(&self) -> Option<Self> {
        match (self.shape, self.input) {
            (Shape::Optional(&shape), [1..=u8::MAX, input @ ..]) => Some(Self {
                shape,
                input,
                ..*self
            }),
            (Shape::Optional(_) | Shape::Absent, _) => None,
            _ => Some(*self),
        }
    }

    /// The number, if it is a [`Value::Int`].
    #[inline]
    pub fn int(&self) -> Option<i32> {
        if let Shape::VarInt(range) = &self.shape {
            return var_int(&mut { self.input }, range).ok();
        }
        match self.value() {
            Value::Int(number) => Some(number),
            _ => None,
        }
    }

    /// A struct's fields, a list's elements, or a variant's one part.
    pub fn parts(&self) -> Parts<'a, S> {
        self.open().1
    }

    /// The field or the variant of this name.
    pub fn get(&self, name: &str) -> Option<Self> {
        self.parts().find(|part| part.name == name)
    }

    /// The input from this value on.
    pub(crate) fn input(&self) -> &'a [u8] {
        self.input
    }

    #[inline]
    fn after(&self) -> &'a [u8] {
        // It stands for the part before the first, so every look-up comes this way.
        if let Shape::Absent = self.shape {
            return self.input;
        }
        skip("", &self.shape, self.input, &self.scope, &mut Quiet).map_or(&[], |(rest, ())| rest)
    }

    fn open(&self) -> (Value<'a>, Parts<'a, S>) {
        let opened = open(&self.shape, self.input, &self.scope, &mut 0, &mut Quiet);
        // Only a scope that changes its answers can fail here.
        let (input, (value, pending)) = opened.unwrap_or((&[], (Value::Absent, Pending::Nothing)));
        let last = Self::from_checked(Shape::Absent, input, self.scope);
        (value, Parts { pending, last })
    }
}

/// The parts of [`Data`], in wire order.
#[derive(Clone)]
pub struct Parts<'a, S> {
    pending: Pending<'a>,
    /// It is stepped over only once the next is asked for.
    last: Data<'a, S>,
}

impl<'a, S: Scope<'a>> Iterator for Parts<'a, S> {
    type Item = Data<'a, S>;

    fn next(&mut self) -> Option<Self::Item> {
        let (mut input, last) = (None, &self.last);
        let (step, shape) =
            (self.pending).next(last.scope.version(), || input.insert(last.after()))?;
        self.last.input = input.unwrap_or_else(|| last.after());
        self.last.shape = shape;
        self.last.name = match step {
            Step::Name(name) => name,
            Step::Index(_) => "",
        };
        Some(self.last)
    }
}

impl<'a, S: Scope<'a>> fmt::Debug for Parts<'a, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl<'a, S: Scope<'a>> fmt::Debug for Data<'a, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.open() {
            (Value::List(_), parts) => parts.fmt(f),
            (Value::Struct | Value::Variant(_), parts) => {
                let named = parts.map(|part| (part.name, part));
                f.debug_map().entries(named).finish()
            }
            (leaf, _) => leaf.fmt(f),
        }
    }
}
