//! Everyday values of a type, and the variants of one: each changes one part and leaves the rest.

use std::cell::Cell;

use mobwire::wire::shape::{Condition, Width};
use serde_json::{Value, json};

use crate::mods::scope::Scope;
use crate::mods::types::{Kind, Member, Type, UNLIMITED, tag_width};
use crate::mods::write::number;

/// Roughly, the bytes of memory that one value at a limit may take, and that all cases may.
pub(super) const MAX_VALUE: usize = 8 << 20;
const MAX_TOTAL: usize = 512 << 20;

pub(super) type Result<T> = std::result::Result<T, String>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Valid,
    Invalid,
    /// Invalid because the message ends here.
    Cut,
    Either,
    Unencodable,
    /// Invalid and unencodable.
    Forbidden,
}

#[derive(Clone)]
pub(super) struct Variant {
    /// The names of the fields around the change, innermost first.
    pub(super) path: Vec<String>,
    pub(super) change: String,
    pub(super) sentence: String,
    pub(super) verdict: Verdict,
    /// Where the bytes have none, an everyday one.
    pub(super) value: Value,
    pub(super) bytes: Vec<u8>,
}

impl Variant {
    pub(super) fn id(&self) -> String {
        Vec::from_iter(
            self.path
                .iter()
                .rev()
                .chain([&self.change])
                .map(String::as_str),
        )
        .join(".")
    }

    pub(super) fn about(&self) -> String {
        match Vec::from_iter(self.path.iter().rev().map(String::as_str)).join(".") {
            path if path.is_empty() => self.sentence.clone(),
            path => format!("`{path}` {}.", self.sentence),
        }
    }

    pub(super) fn with(&self, change: &str, sentence: &str, verdict: Verdict) -> Self {
        Self {
            change: change.into(),
            sentence: sentence.into(),
            verdict,
            ..self.clone()
        }
    }

    pub(super) fn named(mut self, name: &str) -> Self {
        self.path.push(name.into());
        self
    }

    /// The same change, between the bytes of its neighbours.
    pub(super) fn between(self, before: &[u8], after: &[u8]) -> Self {
        let after = if self.verdict == Verdict::Cut {
            &[]
        } else {
            after
        };
        Self {
            bytes: [before, &self.bytes, after].concat(),
            ..self
        }
    }

    fn within(mut self, wrap: impl FnOnce(Value) -> Value) -> Self {
        self.value = wrap(self.value.take());
        self
    }
}

#[derive(Clone, Copy)]
pub(super) struct Maker<'m> {
    pub(super) scope: Scope<'m>,
    pub(super) spent: &'m Cell<usize>,
}

impl Maker<'_> {
    pub(super) fn spend(self, value: &Value, copies: usize) -> Result<()> {
        self.spent.set(self.spent.get() + copies * weight(value));
        let cause = || {
            format!(
                "the cases up to here would take over {} MiB; split the file, or lower its limits",
                MAX_TOTAL >> 20
            )
        };
        (self.spent.get() <= MAX_TOTAL)
            .then_some(())
            .ok_or_else(cause)
    }

    pub(super) fn bytes(self, of: &Type, value: &Value) -> Result<Vec<u8>> {
        of.bytes(value, self.scope)
            .map_err(|why| format!("no case can be made: {why}"))
    }

    pub(super) fn valid(
        self,
        change: &str,
        sentence: &str,
        of: &Type,
        value: Value,
    ) -> Result<Variant> {
        self.judged(change, sentence, Verdict::Valid, of, value)
    }

    pub(super) fn judged(
        self,
        change: &str,
        sentence: &str,
        verdict: Verdict,
        of: &Type,
        value: Value,
    ) -> Result<Variant> {
        self.spend(&value, 1)?;
        let bytes = if verdict == Verdict::Unencodable {
            Vec::new()
        } else {
            self.bytes(of, &value)?
        };
        Ok(Variant {
            path: Vec::new(),
            change: change.into(),
            sentence: sentence.into(),
            verdict,
            value,
            bytes,
        })
    }

    /// An everyday value. Those of neighbouring seeds differ in every part that can.
    pub(super) fn sample(self, of: &Type, seed: usize) -> Value {
        match of.kind {
            Kind::Optional(inner) => self.sample(inner, seed),
            Kind::List(count, limit, element) => {
                let count = if count.is_some() { limit.min(1) } else { limit };
                (0..count)
                    .map(|index| self.sample(element, seed + index))
                    .collect()
            }
            Kind::Pair(members) | Kind::Struct(members) => {
                self.record(of, self.samples(members, seed))
            }
            Kind::Union(_, cases) => {
                let case = &cases[seed % cases.len()].1;
                json!({"type": case.name, "value": self.sample(&case.of, seed)})
            }
            _ => self.leaf_sample(of, seed),
        }
    }

    pub(super) fn least(self, of: &Type) -> Value {
        match of.kind {
            Kind::Optional(_) => Value::Null,
            Kind::List(Some(_), ..) | Kind::Flags(..) => json!([]),
            Kind::List(None, count, element) => vec![self.least(element); count].into(),
            Kind::String(..) | Kind::Bytes(..) | Kind::Rest => json!(""),
            Kind::Pair(members) | Kind::Struct(members) => {
                self.record(of, members.iter().map(|it| self.least(&it.of)).collect())
            }
            _ => self.sample(of, 0),
        }
    }

    fn samples(self, members: &[Member], seed: usize) -> Vec<Value> {
        (seed..)
            .zip(members)
            .map(|(seed, it)| self.sample(&it.of, seed))
            .collect()
    }

    /// The bytes of each field that is sent.
    fn sent(self, members: &[Member], values: &[Value]) -> Vec<Option<Vec<u8>>> {
        let mut sent = Vec::<Option<Vec<u8>>>::new();
        for (member, value) in members.iter().zip(values) {
            let holds = |test: Condition| {
                sent[test.on]
                    .as_ref()
                    .is_some_and(|bytes| test.holds(bytes))
            };
            sent.push(
                member
                    .condition
                    .is_none_or(holds)
                    .then(|| self.bytes(&member.of, value).unwrap_or_default()),
            );
        }
        sent
    }

    /// A struct or a pair, without the fields whose conditions fail.
    fn record(self, of: &Type, values: Vec<Value>) -> Value {
        let Kind::Struct(members) = of.kind else {
            return values.into();
        };
        let sent = members
            .iter()
            .any(|it| it.condition.is_some())
            .then(|| self.sent(members, &values));
        let is_sent = |place: usize| sent.as_ref().is_none_or(|sent| sent[place].is_some());
        let fields = members.iter().zip(values).enumerate();
        fields
            .map(|(place, (it, value))| (it.name, if is_sent(place) { value } else { Value::Null }))
            .collect()
    }

    pub(super) fn variants(self, of: &Type, seed: usize) -> Result<Vec<Variant>> {
        let usual = || self.valid("", "", of, self.sample(of, seed));
        let mut all = Vec::new();
        match of.kind {
            Kind::Nothing => {}
            Kind::Pair(members) | Kind::Struct(members) => {
                for place in 0..members.len() {
                    all.extend(self.member_variants(of, members, place, seed)?);
                }
            }
            Kind::Optional(inner) => {
                let usual = usual()?;
                all.push(self.valid("absent", "is absent", of, Value::Null)?);
                all.push(Variant {
                    bytes: Vec::new(),
                    ..usual.with("flag-missing", "lacks even its flag", Verdict::Cut)
                });
                let bytes = [&[2], &usual.bytes[1..]].concat();
                all.push(Variant {
                    bytes,
                    ..usual.with("flag-two", "has a flag of 2, which is true", Verdict::Valid)
                });
                all.extend(
                    self.variants(inner, seed)?
                        .into_iter()
                        .map(|it| it.between(&[1], &[])),
                );
            }
            Kind::List(count, limit, element) => {
                // After a good element, where a reader that works in place has changed something.
                let is_map = matches!(element.kind, Kind::Pair(_));
                let length = if count.is_none() {
                    limit
                } else {
                    limit.min(if is_map { 1 } else { 2 })
                };
                let before =
                    Vec::from_iter((1..length).map(|index| self.sample(element, seed + index)));
                let mut bytes = count.map_or(Vec::new(), |width| number(width, length as i64));
                before
                    .iter()
                    .try_for_each(|it| self.bytes(element, it).map(|own| bytes.extend(own)))?;
                for variant in self
                    .variants(element, seed)?
                    .into_iter()
                    .filter(|_| length > 0)
                {
                    let variant = variant
                        .between(&bytes, &[])
                        .within(|last| before.iter().cloned().chain([last]).collect());
                    self.spend(&variant.value, 1)?;
                    all.push(variant.named(&(length - 1).to_string()));
                }
                if let Some(width) = count {
                    all.extend(self.count_variants(&usual()?, width));
                    all.extend(self.length_variants(of, (width, limit), element, seed)?);
                }
            }
            Kind::Union(width, cases) => {
                let width = tag_width(width, self.scope.protocol);
                let (usual, is_known) = (usual()?, |id| {
                    cases.iter().any(|(known, _)| i64::from(*known) == id)
                });
                for (id, case) in cases
                    .iter()
                    .filter(|(id, _)| i64::from(*id) <= width.bounds().1)
                {
                    let own = self.valid(
                        "chosen",
                        "is the case",
                        &case.of,
                        self.sample(&case.of, seed),
                    )?;
                    let tagged = |it: Variant| {
                        it.between(&number(width, (*id).into()), &[])
                            .within(|value| json!({"type": case.name, "value": value}))
                    };
                    all.extend(
                        [own]
                            .into_iter()
                            .chain(self.variants(&case.of, seed)?)
                            .map(|it| tagged(it).named(case.name)),
                    );
                }
                let body = width.parse(&usual.bytes).map_or(&[][..], |(body, _)| body);
                let unknown = (0..=width.bounds().1)
                    .find(|id| !is_known(*id))
                    .map(|id| [&number(width, id), body].concat());
                all.extend(unknown.map(|bytes| Variant {
                    bytes,
                    ..usual.with(
                        "unknown-tag",
                        "has a tag that no case has",
                        Verdict::Invalid,
                    )
                }));
                all.extend(spellings(&usual, "tag-", width));
            }
            _ => all = self.leaf_variants(of, usual()?)?,
        }
        Ok(all)
    }

    fn member_variants(
        self,
        of: &Type,
        members: &[Member],
        place: usize,
        seed: usize,
    ) -> Result<Vec<Variant>> {
        let (member, mut values) = (&members[place], self.samples(members, seed));
        // The fields on which this one depends get values under which it is sent.
        let mut dependent = member;
        while let Some(test) = dependent.condition {
            dependent = &members[test.on];
            let holds = |value: &Value| {
                let bytes = self.bytes(&dependent.of, value).unwrap_or_default();
                test.holds(&bytes) && dependent.of.value(&bytes, self.scope).is_ok()
            };
            let candidates = [test.bounds.0, test.bounds.1]
                .into_iter()
                .flat_map(|at| [at, at.saturating_add(1), at.saturating_sub(1)]);
            let candidates = candidates
                .chain([test.mask])
                .map(|number| super::leaves::of_number(dependent.of.kind, number));
            match [values[test.on].clone()]
                .into_iter()
                .chain(candidates)
                .find(holds)
            {
                Some(value) => values[test.on] = value,
                None => return Err(format!("the condition of `{}` never holds", member.name)),
            }
        }
        let mut all = Vec::new();
        for variant in self.variants(&member.of, seed + place)? {
            values[place] = variant.value.clone();
            let sent = self.sent(members, &values);
            let join = |fields: &[Option<Vec<u8>>]| {
                Vec::from_iter(fields.iter().flatten().flatten().copied())
            };
            let variant = variant.between(&join(&sent[..place]), &join(&sent[place + 1..]));
            let variant = variant
                .within(|_| self.record(of, values.clone()))
                .named(member.name);
            self.spend(&variant.value, 1)?;
            all.push(variant);
        }
        Ok(all)
    }

    fn length_variants(
        self,
        of: &Type,
        (width, limit): (Width, usize),
        element: &Type,
        seed: usize,
    ) -> Result<Vec<Variant>> {
        let (mut all, most) = (Vec::new(), MAX_VALUE / weight(&self.sample(element, seed)));
        for (change, sentence, verdict, length) in lengths(width, limit, most, "elements") {
            let list: Value = (0..length)
                .map(|index| self.sample(element, seed + index))
                .collect();
            let verdict = if verdict == Verdict::Valid && element.repeats_a_key(&list) {
                Verdict::Either
            } else {
                verdict
            };
            all.push(self.judged(change, &sentence, verdict, of, list)?);
        }
        if limit >= 2 && matches!(element.kind, Kind::Pair(_)) {
            let list = vec![self.sample(element, seed); 2].into();
            all.push(self.judged(
                "repeated-key",
                "has a key twice, and a map drops one",
                Verdict::Either,
                of,
                list,
            )?);
        }
        Ok(all)
    }

    /// For a value that starts with a count.
    pub(super) fn count_variants(self, usual: &Variant, width: Width) -> Vec<Variant> {
        let (mut all, (min, max)) = (spellings(usual, "count-", width), width.bounds());
        let body = width.parse(&usual.bytes).map_or(&[][..], |(body, _)| body);
        if min < 0 {
            all.push(Variant {
                bytes: number(width, -1),
                ..usual.with("count-negative", "has a count of -1", Verdict::Invalid)
            });
        }
        let bytes = [&number(width, max), body].concat();
        all.push(Variant {
            bytes,
            ..usual.with(
                "count-wild",
                &format!("has a count of {max}, and the message ends"),
                Verdict::Cut,
            )
        });
        all
    }
}

/// The lengths to try of something with a count, but none above `most`.
pub(super) fn lengths(
    width: Width,
    limit: usize,
    most: usize,
    unit: &str,
) -> Vec<(&'static str, String, Verdict, usize)> {
    let widest = width.bounds().1 as usize;
    let limit = if limit == UNLIMITED { widest } else { limit };
    let past = if limit < widest {
        Verdict::Forbidden
    } else {
        Verdict::Unencodable
    };
    let within = [("empty", 0), ("two", 2), ("long", 200)]
        .into_iter()
        .filter(|(_, length)| *length < limit);
    let within = within.map(|(change, length)| {
        (
            change,
            format!("has {length} {unit}"),
            Verdict::Valid,
            length,
        )
    });
    let edges = [
        (
            "at-limit",
            format!("has {limit} {unit}, the most that it may"),
            Verdict::Valid,
            limit,
        ),
        (
            "past-limit",
            format!("has {} {unit}, one too many", limit + 1),
            past,
            limit + 1,
        ),
    ];
    within
        .chain(edges)
        .filter(|(.., length)| *length <= most)
        .collect()
}

/// Other spellings of the integer with which `usual` starts, and that integer cut short.
pub(super) fn spellings(usual: &Variant, prefix: &str, width: Width) -> Vec<Variant> {
    let rest = width.parse(&usual.bytes).map_or(&[][..], |(rest, _)| rest);
    let own = &usual.bytes[..usual.bytes.len() - rest.len()];
    let what = if prefix.is_empty() {
        "is"
    } else {
        "starts with a number that is"
    };
    let make = |change: &str, sentence: &str, verdict, bytes| Variant {
        bytes,
        ..usual.with(
            &format!("{prefix}{change}"),
            &format!("{what} {sentence}"),
            verdict,
        )
    };
    let mut all = vec![make(
        "missing",
        "missing: the message ends",
        Verdict::Cut,
        Vec::new(),
    )];
    if !matches!(width, Width::VarInt | Width::VarLong) {
        let cut = own
            .split_last()
            .map(|(_, cut)| cut)
            .filter(|cut| !cut.is_empty());
        all.extend(cut.map(|cut| make("cut", "cut short", Verdict::Cut, cut.into())));
        return all;
    }
    let longest = width.bits().div_ceil(7) as usize;
    let padded = |size: usize, last: u8| {
        let groups = own
            .iter()
            .map(|byte| byte | 0x80)
            .chain(std::iter::repeat(0x80))
            .take(size - 1);
        Vec::from_iter(groups.chain([last]).chain(rest.iter().copied()))
    };
    all.push(make("cut", "cut short", Verdict::Cut, vec![0x80]));
    all.push(make(
        "overlong",
        &format!("{} bytes long, one too many", longest + 1),
        Verdict::Invalid,
        padded(longest + 1, 0),
    ));
    if own.len() < longest {
        all.push(make(
            "padded",
            &format!("padded to {longest} bytes"),
            Verdict::Valid,
            padded(longest, 0),
        ));
        all.push(make(
            "spare-bits",
            "sent with bits past its width, which Java drops",
            Verdict::Either,
            padded(longest, 0x70),
        ));
    }
    all
}

fn weight(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => 2 * text.len(),
            Value::Array(items) => items.iter().map(weight).sum(),
            Value::Object(fields) => fields
                .iter()
                .map(|(key, it)| size_of::<String>() + key.len() + weight(it))
                .sum(),
            _ => 0,
        }
}
