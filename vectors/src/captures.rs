//! Whole connections, for tests and benchmarks. A program holds only the ones that it names.

use serde_json::Value;

/// One connection, as two raw streams and as a packet capture.
#[derive(Clone, Copy, Debug)]
pub struct Capture {
    /// The stem of its files in `captures/`.
    pub name: &'static str,
    /// What the server sent.
    pub clientbound: &'static [u8],
    /// What the client sent.
    pub serverbound: &'static [u8],
    /// Both directions, as a pcap file.
    pub pcap: &'static [u8],
    record: &'static str,
}

impl Capture {
    /// The capture's `origin`, and under `clientbound` and `serverbound` what an independent
    /// reader counted: `bytes`, `packets`, and `by_id` (Beta) or `play_by_id` (1.20.1 and later).
    pub fn record(&self) -> Value {
        serde_json::from_str(self.record).expect("an embedded record is JSON")
    }
}

macro_rules! capture {
    ($name:literal) => {
        Capture {
            name: $name,
            clientbound: include_bytes!(concat!("../captures/", $name, ".clientbound.bin")),
            serverbound: include_bytes!(concat!("../captures/", $name, ".serverbound.bin")),
            pcap: include_bytes!(concat!("../captures/", $name, ".pcap")),
            record: include_str!(concat!("../captures/", $name, ".json")),
        }
    };
}

/// Beta 1.7.3 in the vanilla dialect.
pub const BETA_VANILLA: Capture = capture!("beta-vanilla");
/// Beta 1.7.3 in RetroAPI's dialect, with an Aerbunny.
pub const BETA_RETROAPI: Capture = capture!("beta-retroapi");
/// 1.20.1.
pub const MODERN_763: Capture = capture!("modern-763");
/// 1.21.1, with one return to configuration.
pub const MODERN_767: Capture = capture!("modern-767");
/// Every capture that has raw streams.
pub const ALL: [Capture; 4] = [BETA_VANILLA, BETA_RETROAPI, MODERN_763, MODERN_767];

/// A scripted connection of one protocol, in which entities spawn, move, ride and go.
/// `captures/lifecycle/README.md` says how it was made and what its record holds.
#[derive(Clone, Copy, Debug)]
pub struct Lifecycle {
    /// The protocol's number.
    pub protocol: i32,
    /// Both directions, as a pcap file.
    pub pcap: &'static [u8],
    record: &'static str,
}

impl Lifecycle {
    /// The counts of its `packets` by direction, state and name, and the `entities` at its end.
    pub fn record(&self) -> Value {
        serde_json::from_str(self.record).expect("an embedded record is JSON")
    }
}

macro_rules! lifecycles {
    ($($protocol:literal)*) => {
        &[$(Lifecycle {
            protocol: $protocol,
            pcap: include_bytes!(concat!("../captures/lifecycle/", $protocol, ".pcap")),
            record: include_str!(concat!("../captures/lifecycle/", $protocol, ".json")),
        }),*]
    };
}

/// One for each protocol.
pub const LIFECYCLES: &[Lifecycle] =
    lifecycles!(763 764 765 766 767 768 769 770 771 772 773 774 775 776 777);
