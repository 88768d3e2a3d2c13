//! From the text of types to types, through the names that a file defines.

use std::collections::{BTreeMap, BTreeSet};

use bumpalo::Bump;
use mobwire::wire::shape::{Condition, Width};

use super::document::{Node, Result};
use super::syntax::{self, Argument, Declaration, Expression, Test};
use super::types::{Encoding, Kind, MAX_DEPTH, Member, Span, Type, UNLIMITED, limit};
use crate::error::nearest;

/// Each value's JSON repeats its names, and encoding searches for a variant's.
const MAX_NAME: usize = 128;
const MAX_VARIANTS: usize = 4096;

const WIDTHS: [(&str, Width); 8] = [
    ("i8", Width::I8),
    ("u8", Width::U8),
    ("i16", Width::I16),
    ("u16", Width::U16),
    ("i32", Width::I32),
    ("i64", Width::I64),
    ("varint", Width::VarInt),
    ("varlong", Width::VarLong),
];

const PLAIN: [(&str, Kind); 17] = [
    ("nothing", Kind::Nothing),
    ("bool", Kind::Bool),
    ("f32", Kind::F32),
    ("f64", Kind::F64),
    ("entity_id", Kind::EntityId(Width::VarInt)),
    ("string", Kind::String(Encoding::Utf8, 32_767)),
    ("string16", Kind::String(Encoding::Utf16, 32_767)),
    ("java_utf", Kind::String(Encoding::Modified, 65_535)),
    ("rest", Kind::Rest),
    ("identifier", Kind::Identifier),
    ("uuid", Kind::Uuid),
    ("block_pos", Kind::BlockPos),
    ("text", Kind::Text),
    ("nbt", Kind::Span(Span::Nbt)),
    ("nullable_nbt", Kind::Span(Span::NullableNbt)),
    ("item_stack", Kind::Span(Span::ItemStack)),
    ("particle", Kind::Span(Span::Particle)),
];

/// The types that take arguments, and how.
const FORMS: [(&str, &str); 7] = [
    ("string", "`string` or `string<N>`"),
    ("string16", "`string16` or `string16<N>`"),
    ("bytes", "`bytes` or `bytes<N>`"),
    ("optional", "`optional<T>`"),
    ("list", "`list<T>` or `list<T, N>`"),
    ("array", "`array<T, N>`"),
    ("map", "`map<K, V>` or `map<K, V, N>`"),
];

#[derive(Clone, Copy)]
pub(super) enum Section {
    Enum,
    Flags,
    Struct,
    Union,
}

/// The named types of one file. Each hides a built-in type of its name, so that a release can add
/// some without changing what a stored file means.
pub(super) struct Names<'a, 'd> {
    pub(super) arena: &'a Bump,
    defined: BTreeMap<&'d str, (Section, Node<'d>)>,
    resolved: BTreeMap<&'d str, Type<'a>>,
    /// Those that are being resolved, outermost first.
    open: Vec<&'d str>,
    depth: usize,
}

impl<'a, 'd> Names<'a, 'd> {
    pub(super) fn new(arena: &'a Bump, sections: [(Section, Option<Node<'d>>); 4]) -> Result<Self> {
        let mut defined = BTreeMap::new();
        for (section, table) in sections {
            for node in table.map(Node::entries).transpose()?.into_iter().flatten() {
                ensure_name(node, node.key)?;
                let is_new = defined.insert(node.key, (section, node)).is_none();
                node.ensure(is_new, format_args!("`{}` is defined twice", node.key))?;
            }
        }
        let mut nodes = Vec::from_iter(defined.values().map(|(_, node)| *node));
        let mut names = Self {
            arena,
            defined,
            resolved: BTreeMap::new(),
            open: Vec::new(),
            depth: 0,
        };
        nodes.sort_by_key(|node| node.at);
        nodes
            .into_iter()
            .try_for_each(|node| names.named(node.key, node).map(drop))?;
        Ok(names)
    }

    /// The struct of an array of `name: type`.
    pub(super) fn fields(&mut self, array: Node<'d>) -> Result<Type<'a>> {
        let (mut members, mut seen) = (Vec::<Member>::new(), BTreeSet::new());
        for node in array.items()? {
            let Declaration {
                name,
                of,
                condition,
            } = declaration(node, false)?;
            node.ensure(
                seen.insert(name),
                format_args!("the field `{name}` comes twice"),
            )?;
            if let Some(last) = members.last().filter(|last| last.of.runs_to_end) {
                return Err(node.mistake(format_args!(
                    "`{}` takes all that is left with `rest`, so no field can follow it",
                    last.name
                )));
            }
            let condition = condition.map(|(on, test)| resolve_condition(&members, on, test));
            let condition = condition.transpose().map_err(|cause| node.mistake(cause))?;
            members.push(Member {
                condition,
                ..Member::new(self.arena.alloc_str(name), self.resolve(&of, node)?)
            });
        }
        self.make(Kind::Struct(self.arena.alloc_slice_copy(&members)), array)
    }

    /// The type that `text` spells, which is the program's own.
    pub(super) fn spelt(&mut self, text: &str, node: Node<'d>) -> Result<Type<'a>> {
        let expression = syntax::type_of(text).map_err(|cause| node.mistake(cause))?;
        let hidden = std::mem::take(&mut self.defined);
        let resolved = self.resolve(&expression, node);
        self.defined = hidden;
        resolved
    }

    fn make(&self, kind: Kind<'a>, node: Node) -> Result<Type<'a>> {
        Type::new(kind, self.arena).map_err(|cause| node.mistake(cause))
    }

    fn resolve(&mut self, expression: &Expression, node: Node<'d>) -> Result<Type<'a>> {
        self.depth += 1;
        node.ensure(
            self.depth <= MAX_DEPTH,
            format_args!("a type is nested more than {MAX_DEPTH} deep"),
        )?;
        let plain = match self.named(expression.name, node)? {
            Some(named) if expression.arguments.is_empty() => named,
            _ => self
                .built_in(expression, node)
                .and_then(|kind| self.make(kind, node))?,
        };
        let is_counted = matches!(plain.kind, Kind::List(Some(_), ..) | Kind::Bytes(..));
        node.ensure(
            expression.count.is_none() || is_counted,
            "only a list, a map or bytes have a count for `with`",
        )?;
        let refined = self.refine(plain, expression, node);
        self.depth -= 1;
        refined
    }

    /// Applies the `as` and the `in` of `expression`.
    pub(super) fn refine(
        &mut self,
        plain: Type<'a>,
        expression: &Expression,
        node: Node<'d>,
    ) -> Result<Type<'a>> {
        let kind = match (plain.kind, expression.names, expression.range) {
            (_, None, None) => return Ok(plain),
            (Kind::Integer(width, least, most), None, Some((min, max))) => {
                let fits = least <= min && min <= max && max <= most;
                node.ensure(
                    fits,
                    format_args!(
                        "the range {min}..={max} must ascend, and lie within {least}..={most}"
                    ),
                )?;
                Kind::Integer(width, min, max)
            }
            (Kind::Integer(width, _, most), Some(name), None) => {
                match self.named(name, node)?.map(|it| it.kind) {
                    None if name == "entity_id" && width.bits() <= 32 => Kind::EntityId(width),
                    Some(Kind::Enum(_, names)) if names.len() as i64 - 1 <= most => {
                        Kind::Enum(width, names)
                    }
                    Some(Kind::Flags(_, names)) if names.len() <= width.bits() as usize => {
                        Kind::Flags(width, names)
                    }
                    Some(Kind::Enum(..) | Kind::Flags(..)) => {
                        return Err(
                            node.mistake(format_args!("`{name}` does not fit that integer"))
                        );
                    }
                    _ => {
                        let own = self.defined.iter().filter(|(_, (section, _))| {
                            matches!(section, Section::Enum | Section::Flags)
                        });
                        return Err(node.mistake(nearest(
                            "enum or flags",
                            name,
                            own.map(|(name, _)| *name).chain(["entity_id"]),
                        )));
                    }
                }
            }
            _ => return Err(node.mistake("only an integer type takes `as` or `in`, and not both")),
        };
        self.make(kind, node)
    }

    fn built_in(&mut self, expression: &Expression, node: Node<'d>) -> Result<Kind<'a>> {
        use Argument::{Number, Type as Of};
        let (name, arena) = (expression.name, self.arena);
        let count = expression
            .count
            .map_or(Ok(Width::VarInt), |name| width(name, node))?;
        let bound = |number, most| limit(number, most).map_err(|cause| node.mistake(cause));
        let (arguments, most) = match &expression.arguments[..] {
            [types @ .., Number(most)] => (types, Some(*most)),
            types => (types, None),
        };
        let counted = most.map_or(Ok(UNLIMITED), |most| bound(most, count.bounds().1));
        Ok(match (name, arguments, most) {
            (_, [], None) if let Some(width) = find(WIDTHS, name) => Kind::integer(width),
            (_, [], None) if let Some(kind) = find(PLAIN, name) => kind,
            ("string", [], Some(_)) => Kind::String(Encoding::Utf8, counted?),
            ("string16", [], Some(most)) => {
                Kind::String(Encoding::Utf16, bound(most, i16::MAX.into())?)
            }
            ("bytes", [], _) => Kind::Bytes(count, counted?),
            ("optional", [Of(inner)], None) => {
                Kind::Optional(arena.alloc(self.resolve(inner, node)?))
            }
            ("list", [Of(element)], _) => Kind::List(
                Some(count),
                counted?,
                arena.alloc(self.resolve(element, node)?),
            ),
            ("array", [Of(element)], Some(_)) => {
                Kind::List(None, counted?, arena.alloc(self.resolve(element, node)?))
            }
            ("map", [Of(key), Of(value)], _) => {
                let pair = [
                    Member::new("key", self.resolve(key, node)?),
                    Member::new("value", self.resolve(value, node)?),
                ];
                Kind::List(
                    Some(count),
                    counted?,
                    arena.alloc(self.make(Kind::Pair(arena.alloc(pair)), node)?),
                )
            }
            _ => {
                let plain = WIDTHS
                    .map(|it| it.0)
                    .into_iter()
                    .chain(PLAIN.map(|it| it.0));
                let known = Vec::from_iter(
                    self.defined
                        .keys()
                        .copied()
                        .chain(plain)
                        .chain(FORMS.map(|it| it.0)),
                );
                return Err(node.mistake(match find(FORMS, name) {
                    Some(forms) => format!("the form of this type is {forms}"),
                    None if known.contains(&name) => format!("`{name}` takes nothing in < >"),
                    None => nearest("type", name, known),
                }));
            }
        })
    }

    /// The file's type of this name, which `user` mentions.
    fn named(&mut self, name: &str, user: Node) -> Result<Option<Type<'a>>> {
        let Some(&(section, node)) = self.defined.get(name) else {
            return Ok(None);
        };
        if let Some(known) = self.resolved.get(name) {
            return Ok(Some(*known));
        }
        if let Some(start) = self.open.iter().position(|open| *open == name) {
            let cycle = self.open[start..].join(" > ");
            return Err(user.mistake(format_args!(
                "`{name}` holds itself ({cycle} > {name}); recursive types are not allowed"
            )));
        }
        self.open.push(node.key);
        let made = match section {
            Section::Struct => self.fields(node)?,
            Section::Union => self.union(node)?,
            Section::Enum => self.make(Kind::Enum(Width::VarInt, self.variants(node)?), node)?,
            Section::Flags => {
                let names = self.variants(node)?;
                let widths = [Width::U8, Width::U16, Width::I32, Width::I64];
                let width = widths
                    .into_iter()
                    .find(|it| names.len() <= it.bits() as usize);
                self.make(
                    Kind::Flags(
                        width.ok_or_else(|| node.mistake("there are at most 64 flags"))?,
                        names,
                    ),
                    node,
                )?
            }
        };
        self.open.pop();
        self.resolved.insert(node.key, made);
        Ok(Some(made))
    }

    fn variants(&self, array: Node<'d>) -> Result<&'a [&'a str]> {
        let (mut names, mut seen) = (Vec::new(), BTreeSet::new());
        for node in array.items()? {
            let name = node.text()?;
            node.ensure(
                name.len() <= MAX_NAME,
                format_args!("a name has at most {MAX_NAME} bytes"),
            )?;
            node.ensure(
                names.len() < MAX_VARIANTS,
                format_args!("an enum has at most {MAX_VARIANTS} variants"),
            )?;
            node.ensure(seen.insert(name), format_args!("`{name}` comes twice"))?;
            names.push(&*self.arena.alloc_str(name));
        }
        array.ensure(
            !names.is_empty(),
            format_args!("`{}` has no names", array.key),
        )?;
        Ok(self.arena.alloc_slice_copy(&names))
    }

    fn union(&mut self, table: Node<'d>) -> Result<Type<'a>> {
        let [tag, cases] = table.keys(["tag", "cases"])?;
        let tag = match tag {
            None => Some(Width::VarInt),
            Some(tag) if tag.text()? == "forge" => None,
            Some(tag) => Some(width(tag.text()?, tag)?),
        };
        let (min, max) = tag.unwrap_or(Width::VarInt).bounds();
        let mut members = Vec::new();
        for (id, node, Declaration { name, of, .. }) in
            numbered(table.needs(cases, "cases")?, (min, max), true)?
        {
            members.push((
                id,
                Member::new(self.arena.alloc_str(name), self.resolve(&of, node)?),
            ));
        }
        table.ensure(!members.is_empty(), "a union needs a case")?;
        self.make(
            Kind::Union(tag, self.arena.alloc_slice_copy(&members)),
            table,
        )
    }
}

/// A table of `NUMBER = "name: type"`, by ascending number.
pub(super) fn numbered(
    table: Node<'_>,
    (min, max): (i64, i64),
    is_type_optional: bool,
) -> Result<Vec<(i32, Node<'_>, Declaration<'_>)>> {
    let (mut entries, mut names, mut numbers) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for node in table.entries()? {
        let number = node
            .key
            .parse()
            .ok()
            .filter(|number| (min..=max).contains(&i64::from(*number)));
        let number: i32 = number.ok_or_else(|| {
            node.mistake(format_args!(
                "`{}` is no number from {min} to {max}",
                node.key
            ))
        })?;
        let declared = declaration(node, is_type_optional)?;
        node.ensure(
            declared.condition.is_none(),
            "only the field of a struct takes `if`",
        )?;
        node.ensure(numbers.insert(number), format_args!("{number} comes twice"))?;
        node.ensure(
            names.insert(declared.name),
            format_args!("`{}` comes twice", declared.name),
        )?;
        entries.push((number, node, declared));
    }
    entries.sort_by_key(|(number, ..)| *number);
    Ok(entries)
}

fn declaration(node: Node<'_>, is_type_optional: bool) -> Result<Declaration<'_>> {
    let read = syntax::declaration(node.text()?, is_type_optional);
    let declared = read.map_err(|cause| node.mistake(cause))?;
    node.ensure(
        declared.name.len() <= MAX_NAME,
        format_args!("a name has at most {MAX_NAME} bytes"),
    )?;
    Ok(declared)
}

fn ensure_name(node: Node, name: &str) -> Result<()> {
    node.ensure(
        syntax::is_name(name),
        format_args!("`{name}` is no name: use letters, digits, _ and -"),
    )
}

pub(super) fn find<T>(table: impl IntoIterator<Item = (&'static str, T)>, name: &str) -> Option<T> {
    table
        .into_iter()
        .find_map(|(known, found)| (known == name).then_some(found))
}

fn width(name: &str, node: Node) -> Result<Width> {
    find(WIDTHS, name)
        .ok_or_else(|| node.mistake(nearest("integer type", name, WIDTHS.map(|it| it.0))))
}

fn resolve_condition(
    earlier: &[Member],
    field: &str,
    test: Test,
) -> std::result::Result<Condition, String> {
    if earlier.len() >= Condition::MAX_FIELDS {
        return Err(format!(
            "only the first {} fields of a struct take `if`",
            Condition::MAX_FIELDS
        ));
    }
    let place = |what, name: &str, names: &[&str]| {
        let place = names.iter().position(|known| *known == name);
        place.ok_or_else(|| nearest(what, name, names.iter().copied()))
    };
    let on = place(
        "earlier field",
        field,
        &Vec::from_iter(earlier.iter().map(|it| it.name)),
    )?;
    let kind = earlier[on].of.kind;
    let (mask, sign, number) = match (test, kind) {
        (Test::IsSet(is_set, None), Kind::Bool | Kind::Integer(..)) => (-1, if is_set { "!=" } else { "==" }, 0),
        (Test::IsSet(is_set, Some(flag)), Kind::Flags(_, names)) => (1 << place("flag", flag, names)?, if is_set { "!=" } else { "==" }, 0),
        (Test::Compare(sign, name), Kind::Enum(_, names)) => (-1, sign, place("variant", name, names)? as i64),
        (Test::Compare(sign, number), Kind::Integer(..) | Kind::EntityId(_)) => {
            (-1, sign, number.parse().map_err(|_| format!("`{number}` is no number"))?)
        }
        _ => return Err("a condition is `if a_bool`, `if flags.name`, `if an_enum == name` or `if a_number > 0`".into()),
    };
    let bounds = match sign {
        "==" | "!=" => (number, number),
        "<=" | ">" => (i64::MIN, number),
        _ => (number, i64::MAX),
    };
    let (width, is_negated) = (
        kind.width().unwrap_or(Width::U8),
        matches!(sign, "!=" | ">" | "<"),
    );
    Ok(Condition {
        on,
        width,
        mask,
        bounds,
        is_negated,
    })
}
