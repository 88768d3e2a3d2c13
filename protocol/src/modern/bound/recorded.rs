//! Keeps what a borrowed sizer said of one value, so that an owned copy can still be read.

use alloc::{collections::BTreeSet, sync::Arc, vec::Vec};
use core::cell::RefCell;

use super::View;
use crate::ErrorKind;
use crate::modern::sizing::SharedSizer;
use crate::modern::{Opaque, Sizing};
use crate::wire::Quiet;
use crate::wire::shape::{Catalog, Entry, Scope, Shape};

/// A sizer that knows the mods' data in `view`, if there is any.
pub(super) fn sizer(view: View<'_>, shape: &'static Shape<'static>) -> Option<SharedSizer> {
    let sizing = view.sizing().filter(|sizing| sizing.sizer.is_some())?;
    let seen = RefCell::default();
    (shape.parse(view.bytes, Recorder(sizing, &seen), &mut Quiet)).ok()?;
    let seen: Vec<_> = seen.into_inner().into_iter().collect();
    if seen.is_empty() {
        return None;
    }
    // No value of a type starts with another, so only the last that sorts before the input can fit.
    Some(SharedSizer(Arc::new(move |opaque, input| {
        let end = seen.partition_point(|(known, data)| (*known, &data[..]) <= (opaque, input));
        let (known, data) = seen[..end].last()?;
        (*known == opaque && input.starts_with(data)).then_some(data.len())
    })))
}

#[derive(Clone, Copy)]
struct Recorder<'r, 's>(Sizing<'s>, &'r RefCell<BTreeSet<(Opaque, Vec<u8>)>>);

impl<'s> Scope<'s> for Recorder<'_, 's> {
    fn version(&self) -> u16 {
        self.0.version()
    }

    fn entry(&self, catalog: Catalog, id: i32, input: &[u8]) -> Result<Entry<'s>, ErrorKind> {
        let entry = self.0.entry(catalog, id, input)?;
        if let Entry::Opaque(size) = entry
            && let Some(data) = input.get(..size)
        {
            let opaque = Opaque::in_catalog(catalog, id);
            self.1.borrow_mut().insert((opaque, data.into()));
        }
        Ok(entry)
    }
}
