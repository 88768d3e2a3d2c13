//! A small RetroAPI server that can be given one fault.

use std::net::TcpListener;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use mobwire::Decode;
use mobwire::beta::packet::CustomPayload;
use mobwire::beta::{Decoder, Serverbound};
use mobwire::osl::Handshake;

use super::wire::{Quit, Socket, handshake, hex, payload, position, short_string, with_text};
use super::{Case, TIMES_OUT, each_fault_fails_its_rule, each_passes, limits, with_status};
use crate::support::{Output, mobwire};
use Trait::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Trait {
    // These are within the rules.
    Sound,
    WithoutOsl,
    BesideStationApi,
    OldChunks,
    OnlyForMods,
    Online,
    Floods,

    Silent,
    ChatsFirst,
    SpawnPointFirst,
    NoPosition,
    FeetFirst,
    AnyVersion,
    StrayByte,
    HalfPacket,
    HugePacket,
    KicksPlayers,
    NeedsWholePackets,
    OnePacketARead,
    GreetsEveryone,
    CutHandshake,
    UnlistedHandshake,
    NoHandshake,
    EarlyHandshake,
    Impatient,
    IgnoresList,
    InventsChannel,
    FullPayload,
    KicksForUnknownChannel,
    CutMessage,
    VanillaLayouts,
    LateIdSync,
    NoIdSync,
    CutSpawn,
    EmptyTracker,
    BadHandler,
    SpawnsTwice,
    LosesSpawn,
    RetypesSlot,
    HangsOnBadPayload,
    DiesOfBadPayload,
    SkipsUnknownPacket,
    DiesOfUnknownPacket,
}

const CASES: &[Case<Trait>] = &[
    (Silent, "login/greeting", TIMES_OUT),
    (ChatsFirst, "login/greeting", r#""actual":"chat""#),
    (SpawnPointFirst, "login/response", "spawn_position"),
    (NoPosition, "login/position", TIMES_OUT),
    (FeetFirst, "login/stance", "64, then 65.62"),
    (AnyVersion, "login/version", "it was let in"),
    (StrayByte, "stream/packets", r#""actual":"ee"#),
    (HugePacket, "stream/packets", "4194304"),
    (HalfPacket, "stream/packets", r#""actual":"220000,"#),
    (KicksPlayers, "stream/keeps-client", r"Go\\u{1b}[2J"),
    (NeedsWholePackets, "stream/split", "Short read"),
    (OnePacketARead, "stream/merged", "Long read"),
    (GreetsEveryone, "osl/vanilla-client", "osl|handshake"),
    (CutHandshake, "osl/handshake", "does not decode"),
    (UnlistedHandshake, "osl/handshake", "a channel is missing"),
    (NoHandshake, "osl/handshake", "but no handshake"),
    (EarlyHandshake, "osl/after-login", "is early"),
    (Impatient, "osl/waits", "retroapi|op"),
    (IgnoresList, "osl/announced", "retroapi|id_sync"),
    (InventsChannel, "osl/announced", "my_mod|roar"),
    (FullPayload, "osl/payload-size", "32767 bytes"),
    (KicksForUnknownChannel, "osl/unknown-channel", "Who"),
    (CutMessage, "retroapi/messages", "retroapi|state_sync"),
    (VanillaLayouts, "retroapi/dialect", "the dialect vanilla"),
    (LateIdSync, "retroapi/id-sync", "id_sync only at byte"),
    (NoIdSync, "retroapi/id-sync", r#""actual":"no id_sync""#),
    (CutSpawn, "retroapi/spawn-frames", "a whole spawn frame"),
    (EmptyTracker, "retroapi/spawn-frames", "none in slot 0"),
    (BadHandler, "retroapi/spawn-frames", "My Moa"),
    (SpawnsTwice, "retroapi/spawn-once", "entity 7"),
    (LosesSpawn, "retroapi/held-spawns", TIMES_OUT),
    (RetypesSlot, "entities/trackers", "a slot changes type"),
    (HangsOnBadPayload, "malformed/payload", TIMES_OUT),
    (DiesOfBadPayload, "malformed/payload", "the next client"),
    (SkipsUnknownPacket, "malformed/packet", TIMES_OUT),
    (DiesOfUnknownPacket, "malformed/packet", "the next client"),
];

const TIME: &str = "04 0000000000001770";
const SPAWN_POINT: &str = "06 00000000 00000040 00000000";

struct Session<'a> {
    socket: Socket,
    kind: Trait,
    is_down: &'a AtomicBool,
    has_marker: bool,
    is_playing: bool,
}

impl Session<'_> {
    fn run(&mut self) -> Result<(), Quit> {
        if self.kind == Silent {
            return self.socket.hang();
        }
        let mut last_tick = Instant::now();
        loop {
            self.socket.read()?;
            self.take_packets()?;
            if self.is_playing && last_tick.elapsed() > Duration::from_millis(20) {
                last_tick = Instant::now();
                self.socket.send(&hex(TIME))?;
            }
        }
    }

    fn take_packets(&mut self) -> Result<(), Quit> {
        let input = std::mem::take(&mut self.socket.input);
        let mut rest = &input[..];
        loop {
            match (Decoder::serverbound().decode(&mut rest), self.kind) {
                (Ok(Some(_)), OnePacketARead) if !self.is_playing && !rest.is_empty() => {
                    return self.socket.kick("Long read");
                }
                (Ok(Some(packet)), _) => self.take(packet)?,
                (Ok(None), NeedsWholePackets) if !rest.is_empty() => {
                    return self.socket.kick("Short read");
                }
                (Ok(None), _) => break,
                (Err(_), SkipsUnknownPacket) => rest = &rest[1..],
                (Err(_), DiesOfUnknownPacket) => return self.die(),
                (Err(_), _) => return Err(Quit),
            }
        }
        self.socket.input = rest.into();
        Ok(())
    }

    fn die(&self) -> Result<(), Quit> {
        self.is_down.store(true, Ordering::SeqCst);
        Err(Quit)
    }

    fn take(&mut self, packet: Serverbound) -> Result<(), Quit> {
        match (packet, self.kind) {
            (Serverbound::HandshakeRequest(_), ChatsFirst) => self.socket.send(&with_text(3, "Hi")),
            (Serverbound::HandshakeRequest(_), Online) => self.socket.send(&with_text(2, "7f3a")),
            (Serverbound::HandshakeRequest(greeting), kind) => {
                self.has_marker = greeting.username == "\0OrnitheMC" && kind != WithoutOsl;
                self.socket.send(&with_text(2, "-"))
            }
            (Serverbound::LoginRequest(_), OnlyForMods) if !self.has_marker => {
                self.socket.kick("Install RetroAPI")
            }
            (Serverbound::LoginRequest(login), kind) => {
                if login.protocol_version != 14 && kind != AnyVersion {
                    return self.socket.kick("Outdated client!");
                }
                self.is_playing = true;
                self.socket.send(&self.burst())
            }
            (Serverbound::PlayerPositionLook(_), KicksPlayers) => self.socket.kick("Go\x1b[2J"),
            (Serverbound::PlayerPositionLook(_), StrayByte) => self.socket.send(&[0xee]),
            (Serverbound::PlayerPositionLook(_), HugePacket) => self
                .socket
                .send(&hex("33 00000000 0000 00000000 0f7f0f 7fffffff")),
            (Serverbound::PlayerPositionLook(_), HalfPacket) => {
                self.socket.send(&hex("22 0000"))?;
                Err(Quit)
            }
            (Serverbound::PlayerPositionLook(_), Floods) => loop {
                self.socket.send(&[0; 4096])?;
            },
            (Serverbound::CustomPayload(packet), _) => self.take_payload(&packet),
            (Serverbound::Disconnect(_), _) => Err(Quit),
            _ => Ok(()),
        }
    }

    fn burst(&self) -> Vec<u8> {
        let kind = self.kind;
        let only = |wanted: bool, bytes: Vec<u8>| if wanted { bytes } else { Vec::new() };
        let is_relaid = self.has_marker && !matches!(kind, VanillaLayouts | BesideStationApi);
        let hello = match kind {
            CutHandshake => payload("osl|handshake", &[1, 0, 0, 0, 9]),
            UnlistedHandshake => handshake(&["retroapi:flight"]),
            NoHandshake => payload("retroapi|op", &[0]),
            _ => handshake(&["osl:handshake", "retroapi:block_entity_sync"]),
        };
        let hello = only(self.has_marker || kind == GreetsEveryone, hello);
        let heights = if kind == FeetFirst {
            [64.0, 65.62]
        } else {
            [65.62, 64.0]
        };
        [
            only(kind == EarlyHandshake, hello.clone()),
            only(kind == SpawnPointFirst, hex(SPAWN_POINT)),
            hex("01 00000001 0000 0000000000000000 00"),
            hex(SPAWN_POINT),
            only(
                kind != NoPosition,
                position([0.5, heights[0], heights[1], 0.5]),
            ),
            hex(&format!("68 00 002d {}", "ffff".repeat(45))),
            only(is_relaid, vec![0; 45]),
            hex("67 ff ffff ffff"),
            only(is_relaid, vec![0]),
            // A mod's entity moves before its spawn can be sent.
            only(self.has_marker, hex("1f 00000007 010000")),
            only(kind != EarlyHandshake, hello),
            only(
                kind == Impatient && self.has_marker,
                payload("retroapi|op", &[0]),
            ),
            [
                hex("33 00000000 0000 00000000 000100 00000002 0300"),
                only(is_relaid, vec![0; if kind == OldChunks { 4 } else { 6 }]),
            ]
            .concat()
            .repeat(2),
        ]
        .concat()
    }

    fn take_payload(&mut self, packet: &CustomPayload) -> Result<(), Quit> {
        let channel = packet.channel.to_string();
        match (&*channel, Handshake::decode(&packet.data), self.kind) {
            ("osl|handshake", Ok(list), kind) => {
                let listens = list.channels.len() > 1 || kind == IgnoresList;
                if listens {
                    self.socket.send(&self.welcome())
                } else {
                    Ok(())
                }
            }
            ("mobwire|unheard", _, KicksForUnknownChannel) => self.socket.kick("Who?"),
            ("mobwire|unheard", ..) => Ok(()),
            ("retroapi|block_entity_sync", _, HangsOnBadPayload) => self.socket.hang(),
            (_, _, DiesOfBadPayload) => self.die(),
            ("osl|handshake", ..) => self.socket.kick("Bad handshake"),
            _ => Ok(()),
        }
    }

    /// What follows the client's handshake.
    fn welcome(&self) -> Vec<u8> {
        let ids = payload("retroapi|id_sync", &[0, 0]);
        let handler = if self.kind == BadHandler {
            "My Moa"
        } else {
            "my_mod:moa"
        };
        let tracker = match self.kind {
            CutSpawn => "05 0000",
            EmptyTracker => "01 7f",
            _ => "05 0000 1001 7f",
        };
        let body = hex(&format!("07 00000000 00000800 00000000 0000 {tracker}"));
        let spawn = payload(
            "retroapi|entity_spawn_mob",
            &[short_string(handler), body].concat(),
        );
        let last = match self.kind {
            LateIdSync => return [spawn, ids].concat(),
            NoIdSync | BesideStationApi => return spawn,
            LosesSpawn => return ids,
            SpawnsTwice => spawn.clone(),
            InventsChannel => payload("my_mod|roar", &[7]),
            FullPayload => payload("retroapi|commands", &[0; 32_767]),
            CutMessage => payload("retroapi|state_sync", &[0; 5]),
            RetypesSlot => hex("28 00000007 50 00000001 7f"),
            _ => hex("28 00000007 1002 7f"),
        };
        [ids, spawn, last].concat()
    }
}

/// Runs `check` with the address of a server, which ends when that does.
pub(super) fn serve<T>(kind: Trait, check: impl FnOnce(&str) -> T) -> T {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    listener.set_nonblocking(true).unwrap();
    let (is_down, is_over) = (&AtomicBool::new(false), &AtomicBool::new(false));
    thread::scope(|scope| {
        scope.spawn(move || {
            while !is_over.load(Ordering::SeqCst) {
                let Ok((stream, _)) = listener.accept() else {
                    thread::sleep(Duration::from_millis(10));
                    continue;
                };
                // A server that is down keeps its port, which another test could otherwise get.
                if is_down.load(Ordering::SeqCst) {
                    continue;
                }
                stream.set_nonblocking(false).unwrap();
                let mut session = Session {
                    socket: Socket::new(stream),
                    kind,
                    is_down,
                    has_marker: false,
                    is_playing: false,
                };
                scope.spawn(move || session.run());
            }
        });
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(&address)));
        is_over.store(true, Ordering::SeqCst);
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

pub(super) fn check(kind: Trait, arguments: &[&str]) -> Output {
    serve(kind, |address| {
        mobwire(&[&["check", "server", address], arguments].concat())
    })
}

#[test]
fn each_fault_fails_its_rule_and_no_other() {
    each_fault_fails_its_rule("server", CASES, check);
}

#[test]
fn what_the_rules_allow_passes_or_is_skipped_with_the_reason() {
    let cases = [
        (Sound, 0, ""),
        (OldChunks, 0, ""),
        (WithoutOsl, 14, "so it has no OSL"),
        (BesideStationApi, 3, "as beside StationAPI"),
        (OnlyForMods, 1, "turns vanilla clients away"),
    ];
    each_passes(&cases, check);
}

#[test]
fn an_online_server_cannot_be_checked_and_is_no_success() {
    let output = check(Online, &limits(""));
    assert_eq!((output.status, &*output.stdout), (2, ""), "{output:?}");
    let words = "nothing can be checked: the server checks accounts";
    assert!(output.stderr.contains(words), "{output:?}");
}

#[test]
fn a_flood_ends_the_watch() {
    let output = check(Floods, &["--watch", "3600", "--filter", "*/stream/packets"]);
    assert_eq!(output.status, 0, "{output:?}");
}

#[test]
fn a_given_dialect_holds() {
    let arguments = [
        "--json",
        "--dialect",
        "retroapi",
        "--filter",
        "*/stream/packets",
    ];
    let output = check(BesideStationApi, &[&limits("")[..], &arguments].concat());
    assert_eq!(with_status(&output, "failed"), ["server/stream/packets"]);
    assert!(output.stdout.contains("read as retroapi"), "{output:?}");
}

#[test]
fn a_mod_file_adds_its_channels_and_its_rules() {
    let verdicts = |roar: &str, slot: &str| {
        let file = format!(
            "format = 1\n[payload.'my_mod:roar']\ndirection = 'clientbound'\nfields = ['a: {roar}']\n[entity.'my_mod:moa'.slots]\n16 = 'b: {slot}'"
        );
        super::with_mod(&file, "server/{mod,osl/announced}", |arguments| {
            check(InventsChannel, arguments)
        })
    };
    assert_eq!(verdicts("u8", "byte"), (3, vec![]));
    assert_eq!(
        verdicts("i16", "byte"),
        (2, vec!["server/mod/messages".into()])
    );
    assert_eq!(
        verdicts("u8", "int"),
        (2, vec!["server/mod/entities".into()])
    );
}
