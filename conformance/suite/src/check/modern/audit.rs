//! Holds each packet to the rules as it comes, and keeps only the verdicts.

use std::collections::BTreeMap;
use std::fmt::Display;

use mobwire::ErrorKind;
use mobwire::modern::{Kind, MAX_BUNDLE, Packet, Protocol};

use super::entities::Entities;
use super::values::Values;
use crate::check::{Outcome, failure, skip};
use crate::registry::Registry;
use crate::runner::verdict::{Cause, Verdict};

/// What one rule is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Ids,
    Bundles,
    EntityLayouts,
    OtherLayouts,
    AfterJoin,
    Spawned,
    Removed,
    OwnId,
    Uuids,
    Listed,
    Finite,
    Passengers,
    Living,
    GameValues,
    ValueTypes,
    ModMessages,
    ModEntities,
}

/// For each topic that a packet has borne on, the first failure, or else the first doubt.
#[derive(Default)]
pub(super) struct Findings(BTreeMap<Topic, Outcome>);

impl Findings {
    pub(super) fn get(&self, topic: Topic) -> Option<Outcome> {
        self.0.get(&topic).cloned()
    }

    pub(super) fn record(&mut self, topic: Topic, outcome: Outcome) {
        let held = self.0.entry(topic).or_insert(Ok(()));
        if let (Ok(()), _) | (Err(Verdict::Skip(_)), Err(Verdict::Fail(_))) = (&held, &outcome) {
            *held = outcome;
        }
    }
}

/// One packet before the rules.
pub(super) struct Hearing<'h> {
    pub packet: &'h Packet<'h>,
    pub protocol: Protocol,
    offset: usize,
    findings: &'h mut Findings,
}

impl Hearing<'_> {
    pub(super) fn pass(&mut self, topic: Topic) {
        self.findings.record(topic, Ok(()));
    }

    /// The topic can still fail, but no longer pass.
    pub(super) fn doubt(&mut self, topic: Topic, why: impl Display) {
        self.findings.record(topic, Err(skip(why)));
    }

    pub(super) fn fail(
        &mut self,
        topic: Topic,
        problem: &str,
        expected: impl Display,
        actual: impl Display,
    ) {
        let name = self.packet.name().unwrap_or("an unknown packet");
        let at = format_args!("byte {}, {name}", self.offset);
        let failure = failure(Cause::WrongValue, problem, at, expected, actual);
        self.findings.record(topic, Err(failure));
    }
}

pub(super) struct Audit {
    pub findings: Findings,
    protocol: Protocol,
    /// How many packets the open bundle has.
    bundled: Option<usize>,
    entities: Entities,
    values: Values,
    registry: &'static Registry,
}

impl Audit {
    pub(super) fn new(protocol: Protocol, registry: &'static Registry) -> Self {
        Self {
            findings: Findings::default(),
            protocol,
            bundled: None,
            entities: Entities::default(),
            values: Values::default(),
            registry,
        }
    }

    pub(super) fn is_in_bundle(&self) -> bool {
        self.bundled.is_some()
    }

    pub(super) fn take(&mut self, packet: &Packet<'_>, offset: usize) {
        let (protocol, findings) = (self.protocol, &mut self.findings);
        let hearing = &mut Hearing {
            packet,
            protocol,
            offset,
            findings,
        };
        match packet.name() {
            Some(_) => hearing.pass(Topic::Ids),
            None => {
                let expected =
                    format_args!("an id that protocol {protocol} has in {}", packet.state);
                let actual = format_args!("{:#04x}", packet.id);
                hearing.fail(
                    Topic::Ids,
                    "the client cannot read the packet",
                    expected,
                    actual,
                );
            }
        }
        follow_bundle(&mut self.bundled, hearing);

        let topic = match packet.kind.is_some_and(Kind::is_about_entities) {
            true => Topic::EntityLayouts,
            false => Topic::OtherLayouts,
        };
        match packet.message() {
            Ok(None) => {}
            Ok(Some(message)) => {
                hearing.pass(topic);
                self.values.take(&message, self.entities.mirror(), hearing);
                super::mods::take(self.registry, &message, self.entities.mirror(), hearing);
                self.entities.take(&message, hearing);
            }
            Err(error) if matches!(error.kind(), ErrorKind::Unsized { .. }) => {
                hearing.doubt(topic, format_args!("a mod's data needs --mod: {error}"));
            }
            Err(error) => {
                let expected = format_args!("the layout of protocol {protocol}");
                hearing.fail(topic, "the packet does not decode", expected, error);
                self.entities.miss(packet.kind);
            }
        }
    }
}

fn follow_bundle(bundled: &mut Option<usize>, hearing: &mut Hearing<'_>) {
    const PROBLEM: &str = "the client refuses the bundle";
    match (hearing.packet.kind, *bundled) {
        (Some(Kind::BundleDelimiter), None) => *bundled = Some(0),
        (Some(Kind::BundleDelimiter), Some(_)) => {
            *bundled = None;
            hearing.pass(Topic::Bundles);
        }
        (_, None) => {}
        (Some(Kind::StartConfiguration), Some(_)) => {
            *bundled = None;
            hearing.fail(
                Topic::Bundles,
                PROBLEM,
                "its closing delimiter",
                "a change of state",
            );
        }
        (_, Some(MAX_BUNDLE)) => {
            let expected = format_args!("at most {MAX_BUNDLE} packets");
            hearing.fail(Topic::Bundles, PROBLEM, expected, "one more");
        }
        (_, Some(count)) => *bundled = Some(count + 1),
    }
}
