//! What a file declares: its messages and its entities.

use bumpalo::Bump;
use mobwire::modern::{Opaque, Protocol};
use mobwire::wire::shape::Field;
use mobwire::wire::{Direction, IdentifierRules};
use toml::de::DeValue;

use super::document::{Mistake, Node, Result};
use super::entity::{Entity, Slot};
use super::resolve::{Names, Section, find};
use super::types::Type;
use crate::error::nearest;

const FORMAT: i32 = 1;
/// Payloads, entities and the like, in all files together.
const MAX_DECLARATIONS: usize = 1024;
const BETA: &str = "b1.7.3";

/// The game's versions that a mod is for. Beta has no protocol.
pub(super) type Versions<'a> = &'a [Option<Protocol>];

#[derive(Default)]
pub(super) struct Declarations<'a> {
    pub(super) messages: Vec<Message<'a>>,
    pub(super) entities: Vec<Entity<'a>>,
}

/// What a message and an entity have in common.
#[derive(Clone, Copy)]
pub(super) struct Heading<'a> {
    /// Such as `mymod:roar`.
    pub(super) name: &'a str,
    /// Such as `mymod/roar`.
    pub(super) subject: &'a str,
    /// Its file and its line.
    pub(super) place: &'a str,
    /// Empty if the file does not say.
    pub(super) versions: Versions<'a>,
}

pub(super) struct Message<'a> {
    pub(super) heading: Heading<'a>,
    pub(super) role: Role,
    pub(super) of: Type<'a>,
    pub(super) field: Field<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Payload(&'static [Direction]),
    /// The data of a serializer, an item component or a particle.
    Data(Opaque),
    /// The extra data of a spawn frame.
    Extra,
}

impl<'a> Declarations<'a> {
    pub(super) fn read(
        &mut self,
        file: &str,
        text: &str,
        arena: &'a Bump,
    ) -> std::result::Result<(), String> {
        let breaks = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
        let place = |at| {
            format!(
                "{file}: line {}",
                breaks.partition_point(|end| *end < at) + 1
            )
        };
        let root = toml::de::DeTable::parse(text).map_err(|error| {
            format!(
                "{}: {}",
                place(error.span().map_or(0, |span| span.start)),
                error.message()
            )
        })?;
        let root = toml::Spanned::new(0..0, DeValue::Table(root.into_inner()));
        let added = self.add(Node::new(file, &root), arena, &place);
        added.map_err(|Mistake(at, cause)| format!("{}: {cause}", place(at)))
    }

    fn add(&mut self, root: Node, arena: &'a Bump, place: &dyn Fn(usize) -> String) -> Result<()> {
        // First, since a newer format may have other keys.
        let format = root.entries()?.find(|node| node.key == "format");
        let format = format.ok_or_else(|| {
            root.mistake(format_args!("a mod file starts with `format = {FORMAT}`"))
        })?;
        let number = format.number()?;
        format.ensure(
            number <= FORMAT,
            format_args!("format {number} is newer than this mobwire, which reads format {FORMAT}"),
        )?;
        format.ensure(number > 0, "the first format is 1")?;

        let [_, versions, enums, flags, structs, unions, tables @ ..] = root.keys([
            "format",
            "versions",
            "enum",
            "flags",
            "struct",
            "union",
            "serializer",
            "component",
            "particle",
            "payload",
            "entity",
        ])?;
        let versions = &*arena.alloc_slice_copy(&versions.map_or(Ok(Vec::new()), read_versions)?);
        let sections = [
            (Section::Enum, enums),
            (Section::Flags, flags),
            (Section::Struct, structs),
            (Section::Union, unions),
        ];
        let names = &mut Names::new(arena, sections)?;
        for table in tables.into_iter().flatten() {
            for node in table.entries()? {
                let is_name = IdentifierRules::Osl.check(node.key.as_bytes()).is_ok()
                    && node.key.contains(':');
                node.ensure(
                    is_name,
                    format_args!("`{}` is no name like \"mymod:roar\"", node.key),
                )?;
                let count = self.messages.len() + self.entities.len();
                node.ensure(
                    count < MAX_DECLARATIONS,
                    format_args!("there are more than {MAX_DECLARATIONS} declarations"),
                )?;
                let heading = Heading {
                    name: arena.alloc_str(node.key),
                    subject: arena.alloc_str(&node.key.replace(':', "/")),
                    place: arena.alloc_str(&place(node.at)),
                    versions,
                };
                match table.key {
                    "payload" => self.payload(heading, node, names),
                    "serializer" => self.data(heading, Opaque::Serializer, node, names),
                    "component" => self.data(heading, Opaque::Component, node, names),
                    "particle" => self.data(heading, Opaque::Particle, node, names),
                    _ => self.entity(heading, node, names),
                }?;
            }
        }
        Ok(())
    }

    fn message<'d>(
        &mut self,
        heading: Heading<'a>,
        role: Role,
        fields: Node<'d>,
        names: &mut Names<'a, 'd>,
    ) -> Result<()> {
        let of = names.fields(fields)?;
        let is_beta = role == Role::Extra || heading.versions.contains(&None);
        fields.ensure(
            !(is_beta && of.needs_protocol),
            "Beta has no `nbt`, `text`, `item_stack` or `particle` of this form, and no Forge",
        )?;
        fields.ensure(
            !(matches!(role, Role::Data(_)) && of.runs_to_end),
            "other data follows this, so it cannot hold `rest`",
        )?;
        let field = Field::new(
            heading.subject.rsplit('/').next().unwrap_or_default(),
            of.shape,
        );
        self.messages.push(Message {
            heading,
            role,
            of,
            field,
        });
        Ok(())
    }

    fn payload<'d>(
        &mut self,
        heading: Heading<'a>,
        node: Node<'d>,
        names: &mut Names<'a, 'd>,
    ) -> Result<()> {
        use Direction::{Clientbound, Serverbound};
        const WAYS: [(&str, &[Direction]); 3] = [
            ("clientbound", &[Clientbound]),
            ("serverbound", &[Serverbound]),
            ("both", &[Clientbound, Serverbound]),
        ];
        let [direction, fields] = node.keys(["direction", "fields"])?;
        let direction = node.needs(direction, "direction")?;
        let way = direction.text()?;
        let ways = find(WAYS, way)
            .ok_or_else(|| direction.mistake(nearest("direction", way, WAYS.map(|it| it.0))))?;
        self.message(
            heading,
            Role::Payload(ways),
            node.needs(fields, "fields")?,
            names,
        )
    }

    fn data<'d>(
        &mut self,
        heading: Heading<'a>,
        opaque: fn(i32) -> Opaque,
        node: Node<'d>,
        names: &mut Names<'a, 'd>,
    ) -> Result<()> {
        let [id, fields] = node.keys(["id", "fields"])?;
        let id = node.needs(id, "id")?;
        let opaque = opaque(id.number()?);
        if let Some(other) = self.data_of(opaque) {
            return Err(id.mistake(format_args!("`{}` has this id already", other.heading.name)));
        }
        // A mod may take the id of one of the game's components, but of nothing else.
        let is_taken = |protocol: Protocol| match opaque {
            Opaque::Serializer(id) => protocol.value_type(id).is_some(),
            Opaque::Particle(id) => protocol.particle_name(id).is_some(),
            _ => false,
        };
        if let Some(protocol) = heading.protocols().into_iter().find(|it| is_taken(*it)) {
            let version = protocol.game_version();
            return Err(id.mistake(format_args!(
                "this id is one of the game's own in {version}; `versions` names the mod's versions"
            )));
        }
        self.message(
            heading,
            Role::Data(opaque),
            node.needs(fields, "fields")?,
            names,
        )
    }

    fn entity<'d>(
        &mut self,
        heading: Heading<'a>,
        node: Node<'d>,
        names: &mut Names<'a, 'd>,
    ) -> Result<()> {
        let [id, living, slots, extra] = node.keys(["id", "living", "slots", "extra"])?;
        let (id, is_living) = (
            id.map(Node::number).transpose()?,
            living.map(Node::boolean).transpose()?,
        );
        if let Some(other) = self
            .entities
            .iter()
            .find(|other| id.is_some() && other.id == id)
        {
            return Err(node.mistake(format_args!("`{}` has this id already", other.heading.name)));
        }
        let slots = slots.map_or(Ok(Vec::new()), |slots| Slot::all(slots, self, names))?;
        let entity = Entity {
            heading,
            id,
            is_living,
            slots,
        };
        entity.ensure_possible(node)?;
        self.entities.push(entity);
        let subject = names.arena.alloc_str(&format!("{}-extra", heading.subject));
        extra.map_or(Ok(()), |extra| {
            self.message(Heading { subject, ..heading }, Role::Extra, extra, names)
        })
    }

    pub(super) fn data_of(&self, opaque: Opaque) -> Option<&Message<'a>> {
        self.messages
            .iter()
            .find(|it| it.role == Role::Data(opaque))
    }
}

impl Heading<'_> {
    /// Those of 1.20.1 and later for which cases are made.
    pub(super) fn protocols(&self) -> Vec<Protocol> {
        match self.versions {
            [] => vec![Protocol::V767],
            versions => versions.iter().flatten().copied().collect(),
        }
    }

    pub(super) fn may_be(&self, is_modern: bool) -> bool {
        self.versions.is_empty() || self.versions.iter().any(|it| it.is_some() == is_modern)
    }
}

fn read_versions(array: Node) -> Result<Vec<Option<Protocol>>> {
    let releases = Protocol::ALL
        .iter()
        .flat_map(|it| it.releases().iter().map(|name| (*name, Some(*it))));
    let known = Vec::from_iter(releases.chain([(BETA, None)]));
    let mut versions = Vec::new();
    for node in array.items()? {
        let name = node.text()?;
        let unknown = || node.mistake(nearest("version", name, known.iter().map(|it| it.0)));
        let version = find(known.iter().copied(), name).ok_or_else(unknown)?;
        if !versions.contains(&version) {
            versions.push(version);
        }
    }
    Ok(versions)
}
