//! ReplayMod's recordings.

use std::io::Write;

use flate2::{Compression, write::DeflateEncoder};
use mobwire::modern::frame::Decoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::*;

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for &(name, contents) in files {
        let file = (archive.new_file(name)).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(contents).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

/// The server's packets, 50 ms apart.
fn records(script: &Script) -> Vec<Vec<u8>> {
    let frames = script.frames.iter().filter(|(way, _)| *way == Clientbound);
    Vec::from_iter(frames.zip(0_u32..).map(|((_, frame), index)| {
        let mut decoder = Decoder::new();
        let frame = decoder.decode(&mut &frame[..], None).unwrap().unwrap();
        let head = [50 * index, frame.body.len() as u32 + 1].map(u32::to_be_bytes);
        [head.as_flattened(), &[frame.id as u8], frame.body].concat()
    }))
}

fn replay(protocol: i32, recording: &[u8]) -> Vec<u8> {
    let metadata = format!(r#"{{"fileFormat":"MCPR","protocol":{protocol}}}"#);
    zip(&[
        ("recording.tmcpr", recording),
        ("metaData.json", metadata.as_bytes()),
    ])
}

#[test]
fn a_replay_gives_the_servers_packets_with_their_times() {
    // A replay spawns the player who recorded it.
    let script = Script::joined(Protocol::V769)
        .spawn(1, "player")
        .spawn(7, "zombie");
    let (records, captured) = (records(&script), script.lines());
    let values = |packets: &[&serde_json::Value]| {
        Vec::from_iter(
            packets
                .iter()
                .map(|it| (it["name"].clone(), it["value"].clone())),
        )
    };
    for first in [0, 1, 3] {
        let found = lines(&replay(769, &records[first..].concat()), &["--time"]);
        let expected = &captured.going("clientbound")[first..];
        assert_eq!(
            values(&found.assert_quiet().going("clientbound")),
            values(expected)
        );
        assert_eq!(found.packets[1]["time"], 0.05);
        assert_eq!(found.packets[1]["offset"], records[first].len());
    }
    let listed = inspect(&replay(769, &records.concat()), &["--entities", "--json"]);
    assert_eq!(listed.json()["type"], "minecraft:zombie");
}

#[test]
fn a_faulty_replay_names_its_fault() {
    let whole = records(&Script::joined(Protocol::V769)).concat();
    lines(&replay(769, &whole[..whole.len() - 1]), &[]).only("warning", "cut short");
    let wild = [&whole[..], &[0xff; 8]].concat();
    lines(&replay(769, &wild), &[]).only("error", "no packet has 4294967295 bytes");
    assert!(
        lines(&replay(340, &whole), &[])
            .notes
            .contains("protocol 340")
    );
    for (file, cause) in [
        (
            zip(&[("notes.txt", b"hello")]),
            "a zip archive, and no replay",
        ),
        (zip(&[("recording.tmcpr", &whole)]), "no metaData.json"),
        (replay(769, &whole)[..100].to_vec(), "cut short"),
    ] {
        let refused = inspect(&file, &[]);
        assert!(
            refused.status == 2 && refused.stderr.contains(cause),
            "{refused:?}"
        );
    }
}
