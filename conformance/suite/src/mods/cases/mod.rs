//! Cases made from a file. Each verdict is stated here, and none is asked of the interpreter.

mod entities;
mod leaves;
mod variants;

use mobwire::modern::Protocol;
use mobwire_vectors::{Case, Kind, Outcome, Step, Test, VectorFile};
use serde_json::{Value, json};

use self::variants::{Maker, Result, Variant, Verdict};
use super::Mods;
use super::declare::{Heading, Message, Role};
use crate::error::{self, Error};

/// A longer message is left to the codec's cases.
const MAX_STEP: usize = 4096;

impl Mods {
    /// A vector file for each subject that has cases.
    pub(crate) fn cases(&self) -> error::Result<Vec<VectorFile>> {
        let (mut files, spent) = (Vec::new(), std::cell::Cell::new(0));
        let maker = |protocol| Maker {
            scope: self.scope(protocol),
            spent: &spent,
        };
        let fail = |heading: Heading, why| Error::usage(format_args!("{}: {why}", heading.place));
        let mut add = |kind, subject: String, cases: Vec<Case>| {
            let origin = format!(
                "Made by mobwire {} from a mod file. No original program judged them.",
                env!("CARGO_PKG_VERSION")
            );
            files.extend((!cases.is_empty()).then_some(VectorFile {
                kind,
                subject,
                origin,
                decode_only: false,
                cases,
            }));
        };
        for message in &self.declared().messages {
            let (heading, mut codec, mut replica) = (message.heading, Vec::new(), Vec::new());
            let protocols = match message.of.needs_protocol {
                true => heading.protocols().into_iter().map(Some).collect(),
                false => vec![None],
            };
            for protocol in protocols {
                let [own, steps] = message
                    .cases(maker(protocol), protocol)
                    .map_err(|why| fail(heading, why))?;
                codec.extend(own);
                replica.extend(
                    steps
                        .into_iter()
                        .filter(|_| matches!(message.role, Role::Payload(_))),
                );
            }
            add(Kind::Codec, heading.subject.into(), codec);
            add(
                Kind::Machine,
                format!("{}-replica", heading.subject),
                replica,
            );
        }
        for entity in self
            .declared()
            .entities
            .iter()
            .filter(|it| !it.slots.is_empty())
        {
            let mut cases = Vec::new();
            for protocol in entity.versions() {
                cases.extend(
                    entities::cases(self, entity, maker(protocol), protocol)
                        .map_err(|why| fail(entity.heading, why))?,
                );
            }
            add(Kind::Machine, entity.heading.subject.into(), cases);
        }
        Ok(files)
    }
}

impl Message<'_> {
    /// Those of its codec, and those of its replica.
    fn cases(&self, maker: Maker, protocol: Option<Protocol>) -> Result<[Vec<Case>; 2]> {
        let of = &self.of;
        // Every field of the first differs from the second's, on which the variants are based.
        let first = maker.valid("first", "", of, maker.sample(of, 0))?;
        let usual = maker.valid(
            "usual",
            "Every field has an everyday value.",
            of,
            maker.sample(of, 1),
        )?;
        let least = maker.valid(
            "least",
            "Every field is as short as it can be.",
            of,
            maker.least(of),
        )?;
        let mut variants = vec![usual.clone(), least.clone()];
        if !of.runs_to_end {
            let bytes = [&usual.bytes[..], &[0]].concat();
            variants.push(Variant {
                bytes,
                ..usual.with(
                    "byte-left-over",
                    "A byte follows the last field.",
                    Verdict::Invalid,
                )
            });
        }
        variants.extend(maker.variants(of, 1)?);

        let taken = |it: &Variant| step(&it.bytes, true, it.value.clone());
        let replay =
            |id: &str, about: &str, steps| case(protocol, id, about, Test::Replay { steps });
        let whole = [&first, &usual, &least, &first].map(taken).into();
        let (mut codec, mut replica) = (
            Vec::new(),
            vec![replay(
                "replaces",
                "Each message replaces the whole state.",
                whole,
            )],
        );
        for variant in variants {
            let (id, about) = (variant.id(), variant.about());
            if matches!(
                variant.verdict,
                Verdict::Invalid | Verdict::Cut | Verdict::Forbidden
            ) && variant.bytes.len() <= MAX_STEP
            {
                let refused = |state| step(&variant.bytes, false, state);
                if replica.len() == 1 {
                    let steps = vec![refused(Value::Null), taken(&first)];
                    replica.push(replay(
                        "refused-first",
                        "There is no state until a message is accepted.",
                        steps,
                    ));
                }
                maker.spend(&first.value, 3)?;
                let steps = vec![taken(&first), refused(first.value.clone()), taken(&usual)];
                replica.push(replay(
                    &id,
                    &format!("{about} The state stays as it was."),
                    steps,
                ));
            }
            let Variant {
                bytes,
                value,
                verdict,
                ..
            } = variant;
            let mut add = |id: &str, test| codec.push(case(protocol, id, &about, test));
            match verdict {
                Verdict::Valid => {
                    let canonical =
                        Some(maker.bytes(of, &value)?).filter(|canonical| *canonical != bytes);
                    add(
                        &id,
                        Test::Valid {
                            bytes,
                            value: Some(value),
                            canonical,
                        },
                    );
                }
                Verdict::Invalid | Verdict::Cut => add(&id, Test::Invalid { bytes }),
                Verdict::Either => add(&id, Test::Either { bytes }),
                Verdict::Unencodable => add(&id, Test::Unencodable { value }),
                Verdict::Forbidden => {
                    add(&id, Test::Invalid { bytes });
                    add(&format!("{id}-written"), Test::Unencodable { value });
                }
            }
        }
        Ok([codec, replica])
    }
}

fn case(protocol: Option<Protocol>, id: &str, about: &str, test: Test) -> Case {
    Case {
        id: protocol.map_or(id.into(), |protocol| format!("p{}-{id}", protocol.number())),
        about: Some(about.into()),
        context: protocol.map(|protocol| json!({"protocol": protocol.number()})),
        test,
    }
}

fn step(bytes: &[u8], accepted: bool, state: Value) -> Step {
    let action = json!({"receive": mobwire::wire::Blob::new(bytes)});
    Step {
        action,
        outcome: Outcome { accepted, state },
    }
}
