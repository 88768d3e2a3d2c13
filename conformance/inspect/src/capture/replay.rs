//! ReplayMod's `.mcpr`: a zip archive with the packets that one client received.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::time::Duration;

use rawzip::{CompressionMethod, FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive};
use sirocco::inflate;

/// A record starts with an i32 of milliseconds and one of its packet's length.
pub(crate) const HEADER: usize = 8;
const MAX_METADATA: u64 = 16 << 20;

pub(crate) struct Replay {
    archive: ZipArchive<FileReader>,
}

impl Replay {
    /// The index of a zip archive is at its end, so the input goes into a file without a name.
    pub(super) fn open(mut input: impl Read) -> io::Result<Self> {
        let mut file: File = tempfile::tempfile()?;
        io::copy(&mut input, &mut file)?;
        let archive = ZipArchive::from_file(file, &mut vec![0; RECOMMENDED_BUFFER_SIZE]);
        let replay = Self {
            archive: archive.map_err(|_| refusal("a zip archive that is damaged or cut short"))?,
        };
        replay.records()?;
        Ok(replay)
    }

    /// The number that its metadata gives.
    pub(crate) fn protocol(&self) -> io::Result<i32> {
        #[derive(serde::Deserialize)]
        struct Metadata {
            protocol: i32,
        }
        let file = self.entry("metaData.json")?;
        let file = file.ok_or_else(|| io::Error::other("the replay has no metaData.json"))?;
        let metadata = serde_json::from_reader(BufReader::new(file.take(MAX_METADATA)));
        (metadata.map(|Metadata { protocol }| protocol))
            .map_err(|error| io::Error::other(format!("the replay's metaData.json: {error}")))
    }

    pub(crate) fn records(&self) -> io::Result<Records<'_>> {
        let file = self.entry("recording.tmcpr")?;
        let file = file.ok_or_else(|| refusal("a zip archive, and no replay: unpack it first"))?;
        Ok(Records(BufReader::with_capacity(64 << 10, file)))
    }

    fn entry(&self, name: &str) -> io::Result<Option<Box<dyn Read + '_>>> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let mut entries = self.archive.entries(&mut buffer);
        while let Some(header) = entries.next_entry().map_err(io::Error::other)? {
            if header.file_path().as_bytes() == name.as_bytes() {
                let entry =
                    (self.archive.get_entry(header.wayfinder())).map_err(io::Error::other)?;
                let stored = BufReader::new(entry.reader());
                let plain: Box<dyn Read> = match header.compression_method() {
                    CompressionMethod::STORE => Box::new(stored),
                    _ => Box::new(inflate::Reader::new(sirocco::Format::Deflate, stored)),
                };
                return Ok(Some(Box::new(entry.verifying_reader(plain))));
            }
        }
        Ok(None)
    }
}

pub(super) fn refusal(what: &str) -> io::Error {
    io::Error::other(format!("neither a capture nor a stream: it is {what}"))
}

pub(crate) struct Records<'a>(BufReader<Box<dyn Read + 'a>>);

impl Records<'_> {
    /// Puts the next one, whose packet is at most `limit` bytes, in `record`, and gives its time.
    pub(crate) fn next(
        &mut self,
        record: &mut Vec<u8>,
        limit: usize,
    ) -> io::Result<Option<Duration>> {
        record.clear();
        (&mut self.0).take(HEADER as u64).read_to_end(record)?;
        let (time, length) = match record.as_chunks() {
            ([], []) => return Ok(None),
            (&[time, length], _) => (u32::from_be_bytes(time), u32::from_be_bytes(length)),
            _ => return Err(ErrorKind::UnexpectedEof.into()),
        };
        if length as usize > limit {
            return Err(io::Error::other(format!("no packet has {length} bytes")));
        }
        record.resize(HEADER + length as usize, 0);
        self.0.read_exact(&mut record[HEADER..])?;
        Ok(Some(Duration::from_millis(time.into())))
    }
}
