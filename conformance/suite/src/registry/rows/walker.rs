//! The Creepy Walker.

use mobwire::modern::entity_data::{Entry, FIRST_MOB_INDEX};
use mobwire::modern::{EntityData, Protocol};
use mobwire::sync::Store;
use mobwire::walker::{self, Observer, Publisher, Stance, Transition, Walker};
use mobwire::wire::{Blob, EntityId, Parsed, Sink, Slot, Tick, Trace, Verdict};
use mobwire::{Decode, Encode, ErrorKind, Layout};
use serde::{Deserialize, Serialize};

use crate::registry::{Context, Machine, Refusal, Row, codec};

pub(super) fn rows() -> Vec<Row> {
    vec![
        Row::codec("walker/entity-data", |context| {
            let (place, _) = Place::of(context)?;
            Ok(codec!(FirstList, place))
        }),
        Row::machine::<Observing>("walker/observer"),
        Row::machine::<Publishing>("walker/publisher"),
    ]
}

/// Where a walker's values are.
#[derive(Clone, Copy)]
struct Place {
    protocol: Protocol,
    first: Slot,
}

impl Place {
    /// With a new publisher, which proves that the slots fit.
    fn of(context: Context<'_>) -> Result<(Self, Publisher), Refusal> {
        let protocol = context.required("protocol")?;
        let first = context.optional("first")?.unwrap_or(FIRST_MOB_INDEX);
        let publisher = Publisher::new(first, Store::new())
            .map_err(|refusal| Refusal::Context(format!("context.first: {refusal}")))?;
        Ok((Self { protocol, first }, publisher))
    }

    /// The walker that a new observer makes of `data`.
    fn observe(self, data: &EntityData<'_>) -> Result<Walker, ErrorKind> {
        let mut observer = Observer::new(self.first);
        let reason = match observer.apply(data) {
            Ok(()) => return Ok(*observer.walker()),
            Err(walker::Refusal::ChangeCode(code)) => {
                return Err(ErrorKind::unknown("change code", code));
            }
            Err(walker::Refusal::Entry(_)) => {
                "an entry has the wrong type for its index, or cannot be sized"
            }
            Err(_) => "the stance, or the previous one, has not exactly one flag set",
        };
        Err(ErrorKind::Invalid { reason })
    }
}

/// The Set Entity Data that a new observer gets, read through the schema.
#[derive(Serialize, Deserialize, arbitrary::Arbitrary)]
#[serde(deny_unknown_fields)]
struct FirstList {
    entity_id: EntityId,
    walker: Walker,
}

impl<'a> Layout<'a, Place> for FirstList {
    const NAME: &'static str = "walker";

    fn parse(input: &'a [u8], place: Place, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (rest, data) = EntityData::parse(input, place.protocol, trace)?;
        let entity_id = data.entity_id;
        match place.observe(&data) {
            Ok(walker) => Ok((rest, Self { entity_id, walker })),
            Err(kind) => trace.refuse(input, kind),
        }
    }

    fn write(&self, out: &mut impl Sink, place: Place) -> Verdict {
        let mut store = Store::new();
        let filled = (store.declare_schema_at(place.first, &Walker::default()))
            .and_then(|()| store.update_at(place.first, &self.walker));
        ErrorKind::ensure(filled.is_ok(), "the walker's slots do not fit")?;
        let data = EntityData::new(self.entity_id, Vec::from_iter(store.non_default().cloned()));
        place.observe(&data)?;
        data.write(out, place.protocol)
    }
}

struct Publishing {
    protocol: Protocol,
    entity_id: EntityId,
    publisher: Publisher,
    entries: Vec<Entry<'static>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum PublisherAction {
    Request {
        now: Tick,
        stance: Stance,
    },
    Flags {
        attacking: bool,
        emerging: bool,
        dying: bool,
    },
    Update {},
    Observe {},
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Published {
    stance: Stance,
    sent: Option<Blob<'static>>,
}

impl Machine for Publishing {
    type Action = PublisherAction;
    type State = Published;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        let (place, publisher) = Place::of(context)?;
        Ok(Self {
            protocol: place.protocol,
            entity_id: context.required("entity_id")?,
            publisher,
            entries: Vec::new(),
        })
    }

    fn apply(&mut self, action: PublisherAction) -> bool {
        let Self {
            publisher, entries, ..
        } = self;
        entries.clear();
        match action {
            PublisherAction::Request { now, stance } => {
                return publisher.request(now, stance).is_some();
            }
            PublisherAction::Flags {
                attacking,
                emerging,
                dying,
            } => {
                publisher.set_attacking(attacking);
                publisher.set_emerging(emerging);
                publisher.set_dying(dying);
            }
            PublisherAction::Update {} => {
                let Ok(changed) = publisher
                    .send_changed(|changed| Ok::<_, std::convert::Infallible>(changed.to_vec()));
                entries.extend(changed);
            }
            PublisherAction::Observe {} => entries.extend(publisher.for_new_observer().cloned()),
        }
        true
    }

    fn state(&self) -> Published {
        let body = EntityData::new(self.entity_id, &self.entries[..]).to_vec_with(self.protocol);
        Published {
            stance: self.publisher.stance(),
            sent: body
                .ok()
                .filter(|_| !self.entries.is_empty())
                .map(Blob::from),
        }
    }
}

struct Observing {
    protocol: Protocol,
    observer: Observer,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum ObserverAction {
    Receive(Blob<'static>),
    Tick(u8),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Observed {
    walker: Walker,
    stance: Stance,
    transition: Option<Transition>,
}

impl Machine for Observing {
    type Action = ObserverAction;
    type State = Observed;

    fn new(context: Context<'_>) -> Result<Self, Refusal> {
        let (Place { protocol, first }, _) = Place::of(context)?;
        Ok(Self {
            protocol,
            observer: Observer::new(first),
        })
    }

    fn apply(&mut self, action: ObserverAction) -> bool {
        match action {
            ObserverAction::Receive(body) => EntityData::decode_with(&body, self.protocol)
                .is_ok_and(|data| self.observer.apply(&data).is_ok()),
            ObserverAction::Tick(count) => {
                (0..count).for_each(|_| self.observer.tick());
                true
            }
        }
    }

    fn state(&self) -> Observed {
        Observed {
            walker: *self.observer.walker(),
            stance: self.observer.stance(),
            transition: self.observer.transition(),
        }
    }
}
