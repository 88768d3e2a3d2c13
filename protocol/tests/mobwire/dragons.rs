//! The dragon machines, joined in memory.

use std::collections::VecDeque;

use arbitrary::{Arbitrary, Unstructured};
use mobwire::dragons::*;
use mobwire::modern::CustomPayload;
use mobwire::wire::{EntityId, Float, Identifier, Tick};
use mobwire::{Decode, Encode};
use quickcheck::Gen;

use crate::support::{below, corruptions, for_seeds, one_in};

const HOST: EntityId = EntityId(300);
const MORPH: Morph = Morph::dragon(Revision(3), FormType(120));
const NAMES: [&str; 4] = ["", "beam", "bite", "roar"];

fn any<T: for<'a> Arbitrary<'a>>(random: &mut Gen) -> T {
    let entropy: [u8; 96] = quickcheck::Arbitrary::arbitrary(random);
    T::arbitrary(&mut Unstructured::new(&entropy)).unwrap()
}

/// Abilities that never end by themselves, whatever they say they have left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Game([Option<Running<'static>>; 2]);

impl Game {
    fn start(&mut self, layer: Layer, name: &'static str, ticks_left: Option<u32>) {
        self.0[layer as usize] = (!name.is_empty()).then_some(Running {
            name,
            is_registered: true,
            ticks_left,
        });
    }
}

impl Abilities for Game {
    fn running(&self, layer: Layer) -> Option<Running<'_>> {
        self.0[layer as usize]
    }

    fn end(&mut self, layer: Layer) {
        self.0[layer as usize]
            .take()
            .expect("only a running ability is ended");
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Client {
    replica: Replica,
    game: Game,
    /// The morph travels apart from the payloads, so either can overtake the other.
    morphs: VecDeque<Morph>,
    payloads: VecDeque<CustomPayload<'static>>,
}

impl Client {
    fn new(role: Role, morph: Morph) -> Self {
        Self {
            replica: Replica::new(HOST, role),
            game: Game::default(),
            morphs: [morph].into(),
            payloads: VecDeque::new(),
        }
    }

    fn send(&mut self, message: &Clientbound<'_>) {
        self.payloads.push_back(message.to_payload().unwrap());
    }

    fn receive(&mut self, channel: &Identifier<'_>, data: &[u8]) -> bool {
        match Clientbound::open(channel, data) {
            Ok(Some(Clientbound::MorphState(state))) => self.replica.receive_state(&state).is_ok(),
            Ok(Some(Clientbound::AbilityState(names))) => self
                .replica
                .receive_abilities(&names, &mut self.game)
                .is_ok(),
            _ => false,
        }
    }

    /// Takes one thing from one of the two queues.
    fn step(&mut self, random: &mut Gen) {
        if one_in(random, 3) {
            if let Some(morph) = self.morphs.pop_front() {
                self.replica.set_morph(morph, &mut self.game);
            }
        } else if let Some(CustomPayload { channel, data }) = self.payloads.pop_front() {
            self.receive(&channel, &data);
        }
    }

    fn catch_up(&mut self, random: &mut Gen) {
        while !self.morphs.is_empty() || !self.payloads.is_empty() {
            self.step(random);
        }
    }
}

#[test]
fn an_owner_an_early_observer_and_a_late_joiner_converge() {
    for_seeds(200, |random| {
        let (mut server, mut morph) = (Publisher::new(HOST), MORPH);
        server.set_morph(morph);
        let mut clients = vec![
            Client::new(Role::Owner, morph),
            Client::new(Role::Observer, morph),
        ];
        let (mut visual, mut effect) = any(random);
        let (start, joins_at) = (any::<i64>(random), below(random, 60));
        for tick in 0..60 {
            if one_in(random, 12) || morph.form_type.is_none() && tick == 59 {
                morph.revision.0 += 1;
                morph.form_type = (tick == 59 || !one_in(random, 4)).then(|| any(random));
                server.set_morph(morph);
                clients
                    .iter_mut()
                    .for_each(|client| client.morphs.push_back(morph));
            }
            if one_in(random, 8) {
                visual = any(random);
            }
            if one_in(random, 8) {
                effect = any(random);
            }
            if let Some(state) =
                server.publish(Tick(start.wrapping_add(tick as i64)), visual, effect)
            {
                clients
                    .iter_mut()
                    .for_each(|client| client.send(&Clientbound::MorphState(state)));
            }
            if tick == joins_at {
                let mut late = Client::new(Role::Observer, morph);
                if let Some(&state) = server.for_new_tracker() {
                    late.send(&Clientbound::MorphState(state));
                }
                clients.push(late);
            }
            clients.iter_mut().for_each(|client| client.step(random));
        }

        // No more ticks pass, so the periodic repeat cannot be what mends a replica.
        for (client, shown) in clients.iter_mut().zip([None, Some(&visual), Some(&visual)]) {
            client.catch_up(random);
            let replica = &client.replica;
            assert_eq!((replica.morph(), replica.waiting()), (Some(morph), None));
            assert_eq!((replica.visual(), replica.effect()), (shown, &effect));
        }
    });
}

#[test]
fn within_fifty_ticks_a_client_runs_only_what_the_server_does() {
    for_seeds(200, |random| {
        let mut server = Publisher::new(HOST);
        server.set_morph(MORPH);
        let mut client = Client::new(Role::Owner, MORPH);
        client.catch_up(random);
        let names = [NAMES[1 + below(random, 3)], NAMES[below(random, 4)]];
        for layer in Layer::ALL {
            let ticks_left = (!one_in(random, 4)).then(|| below(random, 60) as u32);
            client
                .game
                .start(layer, NAMES[below(random, 4)], ticks_left);
        }
        let predicted = client.game;

        let message = server
            .publish_abilities(names[0], names[1])
            .unwrap()
            .unwrap();
        client.send(&Clientbound::AbilityState(message));
        client.catch_up(random);
        (0..50).for_each(|_| client.replica.tick(&mut client.game));
        for (layer, name) in Layer::ALL.into_iter().zip(names) {
            let expected = predicted.running(layer).filter(|local| local.name == name);
            assert_eq!(client.game.running(layer), expected);
        }
    });
}

#[test]
fn the_server_ends_within_one_step_of_the_owners_muzzle() {
    for_seeds(200, |random| {
        let (mut reporter, mut server, mut morph) =
            (MuzzleReporter::default(), Receiver::default(), MORPH);
        let (mut offset, mut last_sent) = ([0.0_f32, 2.0, 4.0], i64::MIN);
        for tick in 0..42 {
            if tick < 40 {
                morph.revision.0 += i32::from(one_in(random, 10));
                offset[below(random, 3)] += (below(random, 21) as f32 - 10.0) / 2000.0;
            }
            server.set_morph(morph);
            if let Some(report) = reporter
                .sample(Tick(tick), morph.revision, Some(offset))
                .unwrap()
            {
                assert!(tick >= last_sent + 2);
                last_sent = tick;
                let message = Serverbound::open(&Muzzle::CHANNEL, &report.to_vec().unwrap());
                server.receive(&message.unwrap().unwrap()).unwrap();
            }
        }
        for (believed, drawn) in server.muzzle().unwrap().into_iter().zip(offset) {
            assert!((believed - drawn).abs() < 1.0 / 256.0);
        }
    });
}

fn state(random: &mut Gen) -> MorphState {
    MorphState {
        host: HOST,
        revision: MORPH.revision,
        form_type: MORPH.form_type.unwrap(),
        visual: any(random),
        effect: any(random),
    }
}

#[test]
fn a_corrupt_state_leaves_a_replica_unchanged_or_wholly_updated() {
    let mut outcomes = [0; 3];
    for_seeds(10, |random| {
        let mut before = Client::new(Role::Observer, MORPH);
        before.send(&Clientbound::MorphState(state(random)));
        before.catch_up(random);
        let old = (before.replica.visual(), before.replica.effect());

        for bytes in corruptions(&state(random).to_vec().unwrap()) {
            let mut client = before.clone();
            if !client.receive(&MorphState::CHANNEL, &bytes) {
                assert_eq!(client, before);
                outcomes[0] += 1;
                continue;
            }
            let (sent, replica) = (MorphState::decode(&bytes).unwrap(), &client.replica);
            let shown = (replica.visual(), replica.effect());
            if sent.morph() == MORPH {
                assert_eq!(
                    (shown, replica.waiting()),
                    ((Some(&sent.visual), &sent.effect), None)
                );
                outcomes[1] += 1;
            } else {
                assert_eq!((shown, replica.waiting()), (old, Some(&sent)));
                outcomes[2] += 1;
            }
        }
    });
    assert!(!outcomes.contains(&0), "{outcomes:?}");
}

#[test]
fn corrupt_names_correct_both_layers_or_neither() {
    let mut before = Client::new(Role::Observer, MORPH);
    before.replica.set_morph(MORPH, &mut before.game);
    before.game.start(Layer::Active, "beam", None);
    before.game.start(Layer::Overlay, "roar", Some(5));
    let message = AbilityState {
        host: HOST,
        revision: MORPH.revision,
        active: "bite".into(),
        overlay: "spin".into(),
    };

    let mut accepted = 0;
    for bytes in corruptions(&message.to_vec().unwrap()) {
        let mut client = before.clone();
        if client.receive(&AbilityState::CHANNEL, &bytes) {
            assert_eq!(client.game.running(Layer::Active), None);
            assert_eq!(client.replica.wait(Layer::Overlay), Some(15));
            accepted += 1;
        } else {
            assert_eq!(client, before);
        }
    }
    assert_eq!(
        accepted,
        8 * 7,
        "each letter stays text under seven of its eight flips"
    );
}

#[test]
fn a_corrupt_report_leaves_the_server_unchanged_or_wholly_updated() {
    let mut before = Receiver::default();
    before.set_morph(MORPH);
    before.set_active(true);
    let [x, y, z] = [1.0, 2.0, 4.0].map(Float);
    let messages = [
        Serverbound::Muzzle(Muzzle {
            revision: MORPH.revision,
            x,
            y,
            z,
        }),
        Serverbound::AbilityUse(AbilityUse {
            slot: AbilitySlot::Primary,
            action: KeyAction::Press,
            target: HOST,
        }),
        Serverbound::InputState(InputState {
            forward: Axis(127),
            jump: true,
            ..InputState::default()
        }),
    ];
    for message in messages {
        before.receive(&message).unwrap();
        let mut data = Vec::new();
        message.encode(&mut data).unwrap();
        for bytes in corruptions(&data) {
            let mut server = before.clone();
            let opened = Serverbound::open(&message.channel(), &bytes).ok().flatten();
            let (mut muzzle, mut controls) = (before.muzzle(), before.controls());
            match opened.filter(|opened| server.receive(opened).is_ok()) {
                None => assert_eq!(server, before),
                Some(Serverbound::Muzzle(report)) => muzzle = Some(report.offset()),
                Some(Serverbound::AbilityUse(key)) => controls.record(&key),
                Some(Serverbound::InputState(input)) => controls.input = input,
            }
            assert_eq!((server.muzzle(), server.controls()), (muzzle, controls));
            assert!(muzzle.unwrap().iter().all(|part| part.abs() <= 32.0));
        }
    }
}

#[test]
fn no_machine_allocates_at_steady_state() {
    let (mut publisher, mut receiver) = (Publisher::new(HOST), Receiver::default());
    let (mut client, mut reporter) = (
        Client::new(Role::Observer, MORPH),
        MuzzleReporter::default(),
    );
    let mut data = Vec::with_capacity(128);
    let mut run = |ticks: std::ops::Range<u8>| {
        for tick in ticks {
            let (now, morph) = (
                Tick(tick.into()),
                Morph::dragon(Revision((tick / 10).into()), FormType(120)),
            );
            publisher.set_morph(morph);
            receiver.set_morph(morph);
            client.replica.set_morph(morph, &mut client.game);
            client.game.start(Layer::Active, "spin", Some(3));

            let visual = VisualState {
                yaw: Float(tick.into()),
                ..VisualState::default()
            };
            let state = publisher
                .publish(now, visual, EffectState::default())
                .unwrap();
            let names = publisher
                .publish_abilities(NAMES[1 + usize::from(tick % 3)], "")
                .unwrap();
            for message in [
                Clientbound::MorphState(state),
                Clientbound::AbilityState(names.unwrap()),
            ] {
                data.clear();
                message.encode(&mut data).unwrap();
                assert!(client.receive(&message.channel(), &data));
            }
            client.replica.tick(&mut client.game);

            let offset = [f32::from(tick) / 64.0; 3];
            if let Some(report) = reporter.sample(now, morph.revision, Some(offset)).unwrap() {
                receiver.receive(&Serverbound::Muzzle(report)).unwrap();
            }
        }
    };
    run(0..1);
    assert_eq!(allocation_counter::measure(|| run(1..100)).count_total, 0);
}

#[test]
fn a_channel_is_foreign_backwards_or_opened() {
    assert_eq!(Clientbound::open(&"minecraft:brand".into(), &[]), Ok(None));
    let error = Serverbound::open(&MorphState::CHANNEL, &[]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "channel at byte 0: this channel runs the other way"
    );
    let error = Serverbound::open(&AbilityUse::CHANNEL, &[0, 3, 0]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "ability_use.action at byte 1: unknown key action 3 (0x03)"
    );
}

#[test]
fn a_bound_that_is_no_length_lets_no_muzzle_through() {
    for bound in [f32::NAN, -8.0] {
        let report =
            MuzzleReporter::new(MuzzleBound(bound)).sample(Tick(0), Revision(0), Some([1.0; 3]));
        assert_eq!(
            report,
            Err(Refusal::MuzzleTooFar {
                bound: Float(bound)
            })
        );
    }
}
