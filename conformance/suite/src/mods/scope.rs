//! What the interpreter knows beyond the bytes: the protocol, and the mods' own data.

use mobwire::ErrorKind;
use mobwire::modern::{Opaque, Protocol, Sizing};
use mobwire::wire::Quiet;
use mobwire::wire::shape::{self, Catalog, Entry};

use super::declare::Declarations;

/// It gives the interpreter a mod's layouts, where a sizer would give only their sizes. A stack in
/// a mod's component in a stack then counts toward the one limit on depth.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) protocol: Protocol,
    declared: &'a Declarations<'a>,
}

impl<'a> Scope<'a> {
    /// A layout that is read with no protocol is the same in all.
    pub(super) fn new(protocol: Option<Protocol>, declared: &'a Declarations<'a>) -> Self {
        let protocol = protocol.unwrap_or(Protocol::LATEST);
        Self { protocol, declared }
    }

    /// Data that is cut short has a size past the input, so that its reader says so.
    pub(super) fn size(self, opaque: Opaque, input: &'a [u8]) -> Option<usize> {
        let shape = self.declared.data_of(opaque)?.of.shape;
        match shape.parse(input, self, &mut Quiet) {
            Ok((rest, _)) => Some(input.len() - rest.len()),
            Err(error) => error.is_incomplete().then_some(input.len() + 1),
        }
    }
}

impl<'a> shape::Scope<'a> for Scope<'a> {
    #[inline]
    fn version(&self) -> u16 {
        self.protocol.number() as u16
    }

    fn entry(&self, catalog: Catalog, id: i32, input: &[u8]) -> Result<Entry<'a>, ErrorKind> {
        let own = Sizing::new(self.protocol).entry(catalog, id, input);
        let declared = match catalog {
            Catalog::Components => self.declared.data_of(Opaque::Component(id)),
            Catalog::Particles if own.is_err() => self.declared.data_of(Opaque::Particle(id)),
            _ => None,
        };
        declared.map_or(own, |it| Ok(Entry::Known(&it.field)))
    }
}
