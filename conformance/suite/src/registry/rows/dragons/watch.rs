//! What the two ends would refuse. The morph itself travels by other means, so the newest
//! revision that a host's messages name is taken for its current one.

use std::collections::BTreeMap;

use mobwire::dragons::{
    Clientbound, FormType, Morph, Muzzle, NoAbilities, Received, Receiver, Refusal, Replica,
    Revision, Role, Serverbound,
};
use mobwire::wire::{Direction, EntityId, Identifier};

use crate::registry::{Era, Warn, Watch};

/// At this many hosts all are forgotten, which can only cost a warning.
const MAX_HOSTS: usize = 1024;

#[derive(Default)]
pub(super) struct Dragons {
    hosts: BTreeMap<EntityId, Replica>,
    /// The newest in the client's own messages. One that merely crosses a change of form is normal.
    own_revision: Option<Revision>,
}

impl Watch for Dragons {
    fn forget(&mut self, host: EntityId) {
        self.hosts.remove(&host);
    }

    fn payload(
        &mut self,
        era: Era,
        direction: Direction,
        channel: &Identifier,
        data: &[u8],
        warn: Warn,
    ) {
        let verdict = match direction {
            _ if era != Era::Modern => return,
            Direction::Clientbound => match Clientbound::open(channel, data) {
                Ok(Some(message)) => self.at_client(&message),
                _ => return,
            },
            Direction::Serverbound => match Serverbound::open(channel, data) {
                Ok(Some(Serverbound::Muzzle(muzzle))) => self.at_server(muzzle),
                _ => return,
            },
        };
        match verdict {
            // Every payload's floats are checked already.
            Ok(()) | Err(Refusal::MuzzleNotFinite) => {}
            Err(refusal @ Refusal::OtherRevision { found, expected }) if found < expected => {
                warn(format!("stale revision on {channel}: {refusal}"));
            }
            Err(Refusal::OtherRevision { .. }) => {}
            Err(refusal) => warn(format!("refused message on {channel}: {refusal}")),
        }
    }
}

impl Dragons {
    fn at_client(&mut self, message: &Clientbound) -> Result<(), Refusal> {
        match message {
            Clientbound::MorphState(state) => {
                if self.hosts.len() == MAX_HOSTS {
                    self.hosts.clear();
                }
                let replica = self
                    .hosts
                    .entry(state.host)
                    .or_insert_with(|| Replica::new(state.host, Role::Observer));
                if replica.receive_state(state)? == Received::Waiting {
                    replica.set_morph(state.morph(), &mut NoAbilities);
                }
                Ok(())
            }
            Clientbound::AbilityState(abilities) => match self.hosts.get_mut(&abilities.host) {
                Some(replica) => replica.receive_abilities(abilities, &mut NoAbilities),
                None => Ok(()),
            },
        }
    }

    fn at_server(&mut self, muzzle: Muzzle) -> Result<(), Refusal> {
        self.own_revision = self.own_revision.max(Some(muzzle.revision));
        let mut receiver = Receiver::default();
        // Any dragon's form will do.
        receiver.set_morph(Morph::dragon(
            self.own_revision.unwrap_or_default(),
            FormType(0),
        ));
        receiver.receive(&Serverbound::Muzzle(muzzle))
    }
}
