//! mobwire's inspector: from captured bytes to packets, findings and counts.
//!
//! An [`Inspector`] reads a capture, a raw stream, a replay or a [proxy]'s traffic, and tells a
//! [`Sink`](events::Sink) what happens in it. The sink that prints is [`views::Report`].
//!
//! ```
//! use mobwire_inspect::views::{Filter, Report, View};
//! use mobwire_inspect::{Inspector, Overrides};
//! use mobwire_suite::{printer::Printer, registry::Registry};
//!
//! let mut lines = Vec::new();
//! let view = View::Json { time: false, timeline: false };
//! let report = Report::new(view, Filter::default(), Printer::plain(&mut lines), |_note| {});
//! let mut inspector = Inspector::new(Registry::built_in(), Overrides::default(), report);
//! inspector.read(&[0x1d, 0, 0, 0, 7][..])?;
//! let (outcome, written) = inspector.finish().finish();
//! written?;
//!
//! assert_eq!(outcome.errors, 0);
//! assert!(str::from_utf8(&lines)?.contains(r#"{"packet":"destroy_entity","entity_id":7}"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Inside it is a pipeline, in which no stage knows a later one:
//!
//! | stage | gives |
//! | --- | --- |
//! | `capture` | the TCP segments in a file, or the records of a replay |
//! | `connections` | each connection's bytes, in order |
//! | `identify` | what a connection speaks, which end is the client, and its bytes decrypted |
//! | `packets` | its packets, or only their counts |
//! | `follow` | their values and payloads, and what a real peer would make of them |
//! | [`events`] | all that, in terms that name no version of the game |
//! | [`views`] | text, JSON and a page |

mod capture;
mod connections;
pub mod events;
mod follow;
mod identify;
mod inspector;
pub mod invariant;
mod packets;
pub mod proxy;
mod replay;
mod session;
pub mod views;

pub use identify::{Overrides, Secret, Version};
pub use inspector::Inspector;
pub use packets::packet_names;
