//! Mod files: their parser, and the layouts and cases that it makes.

use std::sync::LazyLock;

use mobwire_vectors::Kind;
use serde_json::json;

use super::Tally;
use super::codecs::assert_decodes_to;
use crate::mods::Mods;
use crate::registry::{Context, Registry, Row};
use crate::runner::{Filter, Implementation, Plan, Suite};

/// It uses every part of the format, and stays as it is: later releases must read it.
const EVERYTHING: &str = include_str!("../../tests/format-1.toml");
/// The cases of a larger file take too long for a fuzzer.
const MOST_JUDGED: usize = 400;

/// A file is refused with its line, or its codecs and machines pass the cases that are made of it.
pub(super) fn file(input: &[u8]) -> Tally {
    let text = String::from_utf8_lossy(input);
    let loaded = Mods::parse([("fuzz", &*text)]).and_then(Registry::with_mods);
    let judged = loaded.and_then(|registry| {
        let suite = (input.len() <= MOST_JUDGED).then(|| Suite::of_mods(&registry));
        Ok((suite.transpose()?, registry))
    });
    match &judged {
        Ok((Some(suite), registry)) if suite.trials().next().is_some() => {
            let plan = Plan {
                registry,
                suite,
                filter: &Filter::default(),
                differential: None,
            };
            let results = plan
                .run(Implementation::in_process(registry))
                .expect("there are cases");
            for record in &results.records {
                let failure = record.verdict.failure().map(|it| &it.message);
                assert_eq!(failure, None, "{} of\n{text}", record.name);
            }
        }
        Ok(_) => {}
        Err(error) => assert!(error.to_string().starts_with("fuzz: "), "{error}"),
    }
    judged.is_ok().into()
}

/// The whole sample, and small files of one field or slot.
pub(super) fn file_seeds() -> Vec<Vec<u8>> {
    let head = "format = 1\nenum.e = ['a', 'b']\nflags.f = ['a']\nunion.u.cases = { 0 = 'a', 2 = 'b: e' }\n";
    let leaves = [
        "bool",
        "u8 in 1..=9",
        "varlong",
        "e",
        "i8 as f",
        "u",
        "f32",
        "string16<3>",
        "bytes<2> with u8",
        "nbt",
        "text",
        "item_stack",
    ];
    let around = [
        "T",
        "optional<T>",
        "list<T, 2>",
        "map<T, T, 2> with i16",
        "array<T, 2>",
        "T if a",
        "T if b != a",
        "T if c.a",
        "list<list<T, 1>, 0>",
    ];
    let fields = leaves
        .iter()
        .flat_map(|leaf| around.map(|it| it.replace('T', leaf)));
    let payloads = fields.map(|it| format!("{head}[payload.'m:p']\ndirection = 'both'\nfields = ['a: bool', 'b: e', 'c: f', 'd: {it}']"));
    let slots = [
        "byte as f",
        "int in 0..=3",
        "float_bits",
        "item",
        "pose",
        "rotations",
    ];
    let entities = slots
        .map(|it| format!("{head}[entity.'m:e']\nslots = {{ 16 = 'a: {it}', 17 = 'b: float' }}"));
    payloads
        .chain(entities)
        .chain([EVERYTHING.into()])
        .map(String::into_bytes)
        .collect()
}

static SAMPLE: LazyLock<Registry> = LazyLock::new(|| {
    let mods = Mods::parse([("format-1.toml", EVERYTHING)]);
    mods.and_then(Registry::with_mods)
        .expect("the sample is sound")
});

fn codecs() -> Vec<&'static Row> {
    let is_new = |row: &&Row| row.kind() == Kind::Codec && row.name().starts_with("sample/");
    SAMPLE.rows().iter().filter(is_new).collect()
}

/// The first bytes choose a codec of the sample and a protocol. The rest is a message, and also
/// the entropy of one.
pub(super) fn layouts(input: &[u8]) -> Tally {
    let [row, protocol, bytes @ ..] = input else {
        return Tally::default();
    };
    let codecs = codecs();
    let row = codecs[usize::from(*row) % codecs.len()];
    let context = json!({"protocol": 763 + i32::from(protocol % 15)});
    let codec = row
        .bind(Context::new(Some(&context)))
        .expect("the protocol is known");
    let mut tally = Tally::default();
    for bytes in [Ok(bytes.into()), codec.generate(bytes)]
        .into_iter()
        .flatten()
    {
        let case = format_args!(
            "{} in context {context}, hex {}",
            row.name(),
            hex::encode(&bytes)
        );
        assert!(
            codec
                .fields(&bytes)
                .iter()
                .all(|it| it.range.end <= bytes.len()),
            "{case}"
        );
        let decoded = codec.decode(&bytes);
        tally += super::is_accepted(&decoded).into();
        match decoded {
            Ok(value) => {
                let encoded = codec
                    .encode(value.get())
                    .unwrap_or_else(|why| panic!("{case} does not encode: {why}"));
                assert_decodes_to(&codec, &encoded, value.get(), &case);
            }
            Err(why) => assert!(
                why.offset().is_some_and(|at| at <= bytes.len()),
                "{case}: {why}"
            ),
        }
    }
    tally
}

pub(super) fn layout_seeds() -> Vec<Vec<u8>> {
    let (suite, codecs) = (
        Suite::of_mods(&SAMPLE).expect("the sample has cases"),
        codecs(),
    );
    let seeds = suite.trials().filter_map(|trial| {
        let row = codecs.iter().position(|row| row.name() == trial.subject)?;
        let protocol = trial
            .case
            .context
            .as_ref()
            .and_then(|it| it["protocol"].as_u64());
        let choice = [row as u8, protocol.map_or(0, |it| it - 763) as u8];
        Some(
            [
                &choice,
                trial.case.test.bytes().filter(|it| it.len() < 1024)?,
            ]
            .concat(),
        )
    });
    seeds.collect()
}
