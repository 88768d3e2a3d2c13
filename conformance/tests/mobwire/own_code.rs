//! The suite and the invariants on a user's own code: each passes what is sound and catches a fault.

use std::panic::{UnwindSafe, catch_unwind};

use mobwire::wire::{Parsed, Sink, Trace, Verdict};
use mobwire::{Decode, Layout};
use mobwire_suite::registry::Context;
use mobwire_suite::{Conformance, check_layout, check_replica, check_value};
use serde_json::{Value, json};

fn complaint<T>(run: impl FnOnce() -> T + UnwindSafe) -> String {
    *catch_unwind(run)
        .err()
        .expect("it passes")
        .downcast()
        .unwrap()
}

fn jump<const IS_SOUND: bool>(subject: &str) -> Conformance {
    let decode = |bytes: &[u8], _: Context| match bytes {
        [byte] => Ok(json!({"jumping": if IS_SOUND { *byte != 0 } else { *byte == 1 }})),
        _ => Err("a jump is one byte"),
    };
    let aether = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/mods/aether.toml");
    let encode = |jump: &Value, _: Context| Ok(vec![(jump["jumping"] == true).into()]);
    Conformance::new()
        .with_mod(aether)
        .codec(subject, decode, encode)
}

#[test]
fn the_suite_judges_functions_as_it_does_an_adapter() {
    jump::<true>("aether/aerbunny_jump")
        .differential(50)
        .assert_passes();
    assert!(
        complaint(|| jump::<false>("aerbunny/jump").assert_passes())
            .contains("FAIL aerbunny/jump/boolean-two")
    );
    assert!(
        complaint(|| jump::<true>("aerbunny/jmup").assert_passes())
            .contains("the nearest is `aerbunny/jump`")
    );
    assert!(complaint(|| jump::<true>("aerbunny").assert_passes()).contains("unknown codec"));
    assert!(complaint(|| Conformance::new().assert_passes()).contains("no subject"));
}

#[derive(Debug, PartialEq, Layout)]
struct Pet<'a, T> {
    name: &'a str,
    pitches: Vec<Option<f32>>,
    last: T,
}

/// Writes only the low byte of what it reads.
#[derive(Debug, PartialEq)]
struct Narrowed(u16);

impl<'a> Layout<'a> for Narrowed {
    fn parse(input: &'a [u8], (): (), trace: &mut impl Trace) -> Parsed<'a, Self> {
        u16::parse(input, (), trace).map(|(rest, number)| (rest, Self(number)))
    }

    fn write(&self, out: &mut impl Sink, (): ()) -> Verdict {
        (self.0 & 0xff).write(out, ())
    }
}

fn noise() -> impl Iterator<Item = Vec<u8>> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..200).map(move |size| Vec::from_iter((0..size).map(|_| rng.u8(..))))
}

#[test]
fn noise_reaches_the_last_field_of_a_layout() {
    let accepted: usize = noise()
        .map(|input| check_layout!(Pet<u16>, input).accepted)
        .sum();
    assert!(accepted > 150, "{accepted}");
    let caught = complaint(|| {
        noise()
            .map(|input| check_layout!(Pet<Narrowed>, input).accepted)
            .sum::<usize>()
    });
    assert!(caught.contains("which decodes to"), "{caught}");

    assert!(check_value!(vec![f32::NAN]) && !check_value!("a".repeat(40_000)));
    assert!(complaint(|| check_value!(Narrowed(256))).contains("Narrowed(0)"));
}

#[test]
fn a_replica_that_applies_half_an_update_is_caught() {
    type State = (u8, i32);
    let run = |receive: fn(&mut State, &[u8]) -> Result<(), mobwire::Error>| {
        let good: [&[u8]; 2] = [&[1, 0, 0, 0, 1], &[2, 0, 0, 0, 2]];
        noise()
            .map(|input| check_replica((0, 0), receive, &good, &input).refused)
            .sum::<usize>()
    };
    assert!(run(|state, bytes| Decode::decode(bytes).map(|new| *state = new)) > 100);
    let hasty = |state: &mut State, bytes: &[u8]| {
        state.0 = bytes.first().copied().unwrap_or(state.0);
        Decode::decode(bytes).map(|new| *state = new)
    };
    assert!(complaint(|| run(hasty)).contains("changes the replica"));
}
