//! Spares a list's iterator a second walk through one stack or particle.

/// Where a value lies in a checked list, by how many of the list's bytes are left at its start and at
/// its end. It fits a [`Sizing`](crate::modern::Sizing)'s padding.
#[derive(Clone, Copy)]
pub(in crate::modern) struct Checked {
    start: [u8; 2],
    end: u8,
}

impl Checked {
    pub(in crate::modern) const NONE: Self = Self {
        start: [0; 2],
        end: 0,
    };

    #[inline]
    pub(in crate::modern) fn new(start: usize, end: usize) -> Self {
        match (u16::try_from(start), u8::try_from(end)) {
            (Ok(start), Ok(end)) => Self {
                start: start.to_ne_bytes(),
                end,
            },
            _ => Self::NONE,
        }
    }

    /// What follows the value at the front of `input`, if it is that one.
    #[inline]
    pub(super) fn after(self, input: &[u8]) -> Option<&[u8]> {
        let start = usize::from(u16::from_ne_bytes(self.start));
        let is_here = start == input.len() && start > usize::from(self.end);
        is_here.then(|| &input[start - usize::from(self.end)..])
    }
}
