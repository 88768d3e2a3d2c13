//! The signs of mods that change the protocol in ways that this crate does not read.

/// OSL up to 0.16.3 opens on this channel. Its names are UTF-16, and its rules are others.
pub const OLD_OSL_HANDSHAKE: &str = "OSL|Handshake";

/// The id of StationAPI's own packets, in both directions.
pub const STATION_API_PACKET: u8 = 254;

const LOGIN: u8 = 0x01;
/// StationAPI lists its mods behind this, in the name field of the server's login packet.
const STATION_API_MARK: &str = "stationapi;";

/// Whether `packet`, a server's, is the start of StationAPI's login response. It is `None` while
/// too few bytes have come to tell.
pub fn is_station_api_login(packet: &[u8]) -> Option<bool> {
    // An entity id stands between the packet's id and the name's length.
    let &[id, _, _, _, _, high, low, ref name @ ..] = packet else {
        return packet
            .first()
            .is_some_and(|&id| id != LOGIN)
            .then_some(false);
    };
    let mark = STATION_API_MARK.bytes().flat_map(|letter| [0, letter]);
    let may_be = id == LOGIN
        && usize::from(u16::from_be_bytes([high, low])) >= STATION_API_MARK.len()
        && mark.zip(name).all(|(expected, &found)| expected == found);
    (!may_be || name.len() >= 2 * STATION_API_MARK.len()).then_some(may_be)
}
