//! The same packets however the bytes are split.

pub(super) mod beta;
pub(super) mod modern;

/// `bytes` in pieces whose sizes, less one, are the halves of `cuts` in turn.
fn pieces(mut bytes: &[u8], cuts: u8) -> impl Iterator<Item = &[u8]> {
    let mut sizes = [cuts & 15, cuts >> 4].into_iter().cycle();
    std::iter::from_fn(move || {
        let size = bytes.len().min(usize::from(sizes.next()?) + 1);
        bytes.split_off(..size).filter(|piece| !piece.is_empty())
    })
}
