//! The dragon morph bridge of Isekai Expansion (Fabric 1.20.1): a player, the *host*, wears a
//! dragon's form, and five custom payloads keep every client's dragon in step with the server's.
//!
//! | side | type | job |
//! | --- | --- | --- |
//! | server | [`Publisher`] | when a [`MorphState`] or an [`AbilityState`] goes out |
//! | server | [`Receiver`] | which [`Muzzle`], [`AbilityUse`] and [`InputState`] to believe |
//! | every client | [`Replica`] | which states to believe, and when to end a stray ability |
//! | the host's client | [`MuzzleReporter`] | when a [`Muzzle`] goes out |
//!
//! The morph itself travels by other means: tell each side with its `set_morph`.
//!
//! ```
//! use mobwire::dragons::*;
//! use mobwire::wire::{EntityId, Tick};
//! use mobwire::{Decode, Encode};
//!
//! let (host, morph) = (EntityId(7), Morph::dragon(Revision(1), FormType(120)));
//! let mut server = Publisher::new(host);
//! server.set_morph(morph);
//! let effect = EffectState { breathing: true, ..EffectState::default() };
//! let bytes = server.publish(Tick(0), VisualState::default(), effect).unwrap().to_vec()?;
//!
//! // The state overtakes the news of the morph, and waits for it.
//! let mut client = Replica::new(host, Role::Observer);
//! assert_eq!(client.receive_state(&MorphState::decode(&bytes)?)?, Received::Waiting);
//! client.set_morph(morph, &mut NoAbilities);
//! assert!(client.effect().breathing);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # A reconstruction
//!
//! The bridge's source is not public, and no original program has read or written these bytes. Its
//! author lists each message's fields and describes the rules.
//!
//! - **Assumed:** that the listed order is the wire order; the namespace `isekaiexpansion`; that
//!   dive momentum is a flag and not a float.
//! - **Ours:** the integer widths, the positions of the flags, the rounding of the muzzle, the limit
//!   of 256 on a name, and the refusal of muzzles that are not finite or too far out.

mod ability;
mod channels;
mod controls;
mod correction;
mod effect;
mod morph;
mod muzzle;
mod publisher;
mod receiver;
mod refusal;
mod replica;
mod visual;

pub use ability::AbilityState;
pub use channels::{Clientbound, Serverbound};
pub use controls::{AbilitySlot, AbilityUse, Axis, Controls, InputState, KeyAction};
pub use correction::{Abilities, Layer, NoAbilities, Running};
pub use effect::{BreathMode, EffectState};
pub use morph::{FormType, Morph, MorphState, Revision};
pub use muzzle::{Muzzle, MuzzleBound, MuzzleReporter};
pub use publisher::Publisher;
pub use receiver::Receiver;
pub use refusal::Refusal;
pub use replica::{Received, Replica, Role};
pub use visual::{FlightMode, GroundMove, MoveFlags, VisualState};
