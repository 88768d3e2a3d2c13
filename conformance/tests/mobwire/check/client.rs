//! A small RetroAPI client that can be given one fault.

use std::net::TcpStream;
use std::thread;

use mobwire::Decode;
use mobwire::beta::packet::CustomPayload;
use mobwire::beta::{Clientbound, Decoder, Dialect};
use mobwire::osl::Handshake;
use mobwire::retroapi::SpawnMob;

use super::wire::{Quit, Socket, handshake, hex, payload, position, text, with_text};
use super::{
    Case, TIMES_OUT, check_client, each_fault_fails_its_rule, each_passes, limits, with_status,
};
use crate::support::Output;
use Trait::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Trait {
    // These are within the rules.
    Sound,
    WithoutOsl,
    BesideStationApi,
    OldChunks,
    QuitsOnBadPayload,

    Silent,
    NoGreeting,
    OldVersion,
    MarkerAsName,
    NoEcho,
    EyesFirst,
    SpeaksFirst,
    NoHandshake,
    CutHandshake,
    UnlistedHandshake,
    QuitsOnUnknownChannel,
    VanillaLayouts,
    NeedsWholePackets,
    HuntsForTerminator,
    QuitsOnUnknownEntity,
    QuitsOnUnknownHandler,
    QuitsOnBunny,
    QuitsOnSecondHandshake,
    QuitsOnRider,
    LongJump,
    IgnoresList,
    FullPayload,
    StrayByte,
    HangsOnBadPayload,
}

const CASES: &[Case<Trait>] = &[
    (Silent, "login/greeting", TIMES_OUT),
    (NoGreeting, "login/greeting", r#""actual":"login_request""#),
    (OldVersion, "login/request", "protocol 13"),
    (MarkerAsName, "login/request", "OrnitheMC"),
    (NoEcho, "login/position", TIMES_OUT),
    (EyesFirst, "login/position", "65.62, then 64"),
    (SpeaksFirst, "osl/waits", "osl|handshake"),
    (NoHandshake, "osl/handshake", TIMES_OUT),
    (CutHandshake, "osl/handshake", "does not decode"),
    (UnlistedHandshake, "osl/handshake", "a channel is missing"),
    (QuitsOnUnknownChannel, "osl/unknown-channel", "Who"),
    (VanillaLayouts, "world/dialect", "Bad packet"),
    (NeedsWholePackets, "world/split", "Short read"),
    (HuntsForTerminator, "world/trackers", "Bad packet"),
    (QuitsOnUnknownEntity, "world/unknown-entity", "No entity"),
    (
        QuitsOnUnknownHandler,
        "retroapi/unknown-handler",
        "No handler",
    ),
    (QuitsOnBunny, "retroapi/spawn", "No bunny"),
    (QuitsOnSecondHandshake, "osl/second-handshake", "Again"),
    (QuitsOnRider, "retroapi/rider", "Get off"),
    (LongJump, "retroapi/messages", "example_mod|aerbunny_jump"),
    (IgnoresList, "osl/announced", "retroapi|block_entity_sync"),
    (FullPayload, "osl/payload-size", "32767 bytes"),
    (StrayByte, "stream/packets", r#""actual":"ee"#),
    (HangsOnBadPayload, "malformed/payload", TIMES_OUT),
];

struct Client {
    socket: Socket,
    kind: Trait,
}

impl Client {
    fn run(&mut self) -> Result<(), Quit> {
        self.socket.send(&match self.kind {
            Silent => Vec::new(),
            NoGreeting => self.login(),
            WithoutOsl => with_text(2, "Ada"),
            _ => with_text(2, "\0OrnitheMC"),
        })?;
        loop {
            self.socket.read()?;
            self.take_packets()?;
        }
    }

    fn take_packets(&mut self) -> Result<(), Quit> {
        let dialect = match self.kind {
            WithoutOsl | NoGreeting | BesideStationApi | VanillaLayouts => Dialect::Vanilla,
            OldChunks => Dialect::RetroApi035,
            _ => Dialect::RetroApi,
        };
        let input = std::mem::take(&mut self.socket.input);
        let mut rest = &input[..];
        loop {
            if self.kind == HuntsForTerminator && rest.first() == Some(&0x28) {
                rest = &rest[rest.iter().position(|&byte| byte == 0x7f).unwrap() + 1..];
            }
            match Decoder::clientbound(dialect).decode(&mut rest) {
                Ok(Some(packet)) => self.take(packet)?,
                Ok(None) if self.kind == NeedsWholePackets && !rest.is_empty() => {
                    return self.socket.kick("Short read");
                }
                Ok(None) => break,
                Err(_) => return self.socket.kick("Bad packet"),
            }
        }
        self.socket.input = rest.into();
        Ok(())
    }

    fn login(&self) -> Vec<u8> {
        let version = if self.kind == OldVersion { 13 } else { 14 };
        let name = if self.kind == MarkerAsName {
            "\0OrnitheMC"
        } else {
            "Ada"
        };
        [vec![1, 0, 0, 0, version], text(name), vec![0; 9]].concat()
    }

    fn take(&mut self, packet: Clientbound) -> Result<(), Quit> {
        let answer = match (packet, self.kind) {
            (Clientbound::HandshakeResponse(_), _) => self.login(),
            (Clientbound::LoginResponse(_), SpeaksFirst) => self.handshake(),
            (Clientbound::PlayerPositionLook(_), NoEcho) => Vec::new(),
            (Clientbound::PlayerPositionLook(p), EyesFirst) => {
                position([p.x.0, p.stance.0, p.y.0, p.z.0])
            }
            (Clientbound::PlayerPositionLook(p), _) => position([p.x.0, p.y.0, p.stance.0, p.z.0]),
            (Clientbound::ChunkData(_), IgnoresList) => {
                payload("retroapi|block_entity_sync", &[0; 8])
            }
            (Clientbound::ChunkData(_), StrayByte) => hex("ee"),
            (Clientbound::EntityMove(p), QuitsOnUnknownEntity) if p.entity_id.0 == 999 => {
                return self.socket.kick("No entity");
            }
            (Clientbound::AttachEntity(_), QuitsOnRider) => return self.socket.kick("Get off"),
            (Clientbound::AttachEntity(_), FullPayload) => {
                payload("retroapi|suggest", &[0; 32_767])
            }
            (Clientbound::AttachEntity(_), LongJump) => {
                payload("example_mod|aerbunny_jump", &[0, 0, 0, 1])
            }
            (Clientbound::AttachEntity(_), _) => payload("example_mod|aerbunny_jump", &[1]),
            (Clientbound::CustomPayload(packet), _) => return self.take_payload(&packet),
            (Clientbound::Disconnect(_), _) => return Err(Quit),
            _ => Vec::new(),
        };
        self.socket.send(&answer)
    }

    fn handshake(&self) -> Vec<u8> {
        let mut channels = vec!["retroapi:entity_spawn_mob", "retroapi:entity_spawn"];
        channels.extend(match self.kind {
            NoHandshake => return Vec::new(),
            CutHandshake => return payload("osl|handshake", &[1, 0, 0, 0, 9]),
            UnlistedHandshake => &["retroapi:id_sync"][..],
            BesideStationApi => &["osl:handshake"],
            OldChunks => &[
                "osl:handshake",
                "retroapi:id_sync",
                "retroapi:dim_sync",
                "retroapi:state_sync",
            ],
            _ => &["osl:handshake", "retroapi:id_sync"],
        });
        handshake(&channels)
    }

    fn take_payload(&mut self, packet: &CustomPayload) -> Result<(), Quit> {
        let handler = || SpawnMob::decode(&packet.data).map(|mob| mob.handler.into_owned());
        match (&*packet.channel.to_string(), self.kind) {
            ("osl|handshake", QuitsOnSecondHandshake) if packet.data.len() > 100 => {
                self.socket.kick("Again?")
            }
            ("osl|handshake", _) if Handshake::decode(&packet.data).is_ok() => {
                self.socket.send(&self.handshake())
            }
            ("osl|handshake", HangsOnBadPayload) => self.socket.hang(),
            ("mobwire|unheard", QuitsOnUnknownChannel) => self.socket.kick("Who?"),
            ("retroapi|entity_spawn_mob", kind) => match (handler().as_deref(), kind) {
                (Ok("example_mod:aerbunny"), QuitsOnBunny) => self.socket.kick("No bunny"),
                (Ok("mobwire:stranger"), QuitsOnUnknownHandler) => self.socket.kick("No handler"),
                (Err(_), QuitsOnBadPayload) => Err(Quit),
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }
}

fn check(kind: Trait, arguments: &[&str]) -> Output {
    thread::scope(|scope| {
        check_client(arguments, |address| {
            let socket = Socket::new(TcpStream::connect(address).unwrap());
            scope.spawn(move || Client { socket, kind }.run())
        })
    })
}

#[test]
fn each_fault_fails_its_rule_and_no_other() {
    each_fault_fails_its_rule("client", CASES, check);
}

#[test]
fn what_the_rules_allow_passes_or_is_skipped_with_the_reason() {
    let cases = [
        (Sound, 0, ""),
        (OldChunks, 0, ""),
        (BesideStationApi, 0, ""),
        (QuitsOnBadPayload, 0, ""),
        (WithoutOsl, 10, "so it has no OSL"),
    ];
    each_passes(&cases, check);
}

#[test]
fn a_rule_fails_alone_as_it_does_among_the_others() {
    thread::scope(|scope| {
        for &(kind, rule, words) in CASES.iter().filter(|case| case.2 != TIMES_OUT) {
            scope.spawn(move || {
                let rule = format!("client/{rule}");
                let output = check(
                    kind,
                    &[&limits(words)[..], &["--json", "--filter", &rule]].concat(),
                );
                assert_eq!(
                    with_status(&output, "failed"),
                    [rule],
                    "{kind:?}: {output:?}"
                );
            });
        }
    });
}

#[test]
fn a_given_dialect_holds() {
    let arguments = [&limits("")[..], &["--dialect", "vanilla"]].concat();
    assert_eq!(check(VanillaLayouts, &arguments).status, 0);
}

#[test]
fn a_mod_file_adds_its_rule() {
    let verdicts = |jump: &str| {
        let file = format!(
            "format = 1\n[payload.'example_mod:aerbunny_jump']\ndirection = 'serverbound'\nfields = ['a: {jump}']"
        );
        super::with_mod(&file, "client/mod", |arguments| check(LongJump, arguments))
    };
    assert_eq!(verdicts("i32"), (1, vec![]));
    assert_eq!(verdicts("i64"), (0, vec!["client/mod/messages".into()]));
}
