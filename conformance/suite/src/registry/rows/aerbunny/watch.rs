//! A bunny's values by name, whichever mod's it is.

use mobwire::aerbunny::Aerbunny;
use mobwire::beta::tracker::Beta;
use mobwire::retroapi::EntityType;
use mobwire::sync::Replica;
use mobwire::wire::EntityId;

use crate::registry::{Warn, Watch};

#[derive(Default)]
pub(super) struct Bunnies;

impl Watch for Bunnies {
    fn entity_types(&self) -> Vec<EntityType> {
        vec![Aerbunny::entity_type(Aerbunny::HANDLER)]
    }

    fn mob(
        &mut self,
        id: EntityId,
        handler: &str,
        values: &Replica<Beta>,
        warn: Warn,
    ) -> Option<String> {
        let bunny: Aerbunny = Aerbunny::is_named_by(handler).then(|| values.read().ok())??;
        let engine = bunny.flags.iter_names().map(|(name, _)| name);
        let flags = Vec::from_iter(engine.chain(bunny.state.iter_names().map(|(name, _)| name)));
        let mut text = format!("aerbunny flags=[{}]", flags.join(" ").to_lowercase());
        for (name, float) in [
            ("puffiness", bunny.puffiness.get()),
            ("vertical_velocity", bunny.vertical_velocity.get()),
        ] {
            text += &format!(" {name}={float:?}");
            if !float.is_finite() {
                warn(format!(
                    "non-finite float in the Aerbunny {id}: {name}={float}"
                ));
            }
        }
        Some(text)
    }
}
