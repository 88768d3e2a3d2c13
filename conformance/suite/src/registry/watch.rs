//! What a mod knows about a connection, beyond the layouts of its messages.

use mobwire::beta::tracker::Beta;
use mobwire::modern::{BlockEntityData, Protocol};
use mobwire::retroapi::EntityType;
use mobwire::sync::Replica;
use mobwire::wire::{Direction, EntityId, Identifier};
use serde_json::Value;

/// The two families of protocols, which share no channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Era {
    /// Beta 1.7.3, where OSL carries payloads in packet 250.
    Beta,
    /// 1.20.1 and later.
    Modern,
}

/// Takes a warning about the packet at hand.
pub type Warn<'a> = &'a mut dyn FnMut(String);

/// A mod's view of one connection. A [row](super::Row::watched) carries it to the inspector, which
/// makes a new one for each world that the client enters. It need not warn of a message that does
/// not decode, or of a float that is not finite in one.
#[expect(unused_variables, reason = "the names are documentation")]
pub trait Watch {
    /// A custom payload on a channel that some row has.
    fn payload(
        &mut self,
        era: Era,
        direction: Direction,
        channel: &Identifier,
        data: &[u8],
        warn: Warn,
    ) {
    }

    /// A block entity of 1.20.1 or later. If its tag is a message of this row, gives the context
    /// in which to read it.
    fn block(&mut self, block: &BlockEntityData, protocol: Protocol, warn: Warn) -> Option<Value> {
        None
    }

    /// The mod's entities on Beta.
    fn entity_types(&self) -> Vec<EntityType> {
        Vec::new()
    }

    /// A modded entity on Beta has new values. If it is the mod's, says what they mean.
    fn mob(
        &mut self,
        id: EntityId,
        handler: &str,
        values: &Replica<Beta>,
        warn: Warn,
    ) -> Option<String> {
        None
    }

    /// An entity of 1.20.1 or later is gone, or its id is used anew.
    fn forget(&mut self, entity: EntityId) {}
}
