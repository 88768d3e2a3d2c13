//! Spacing out attempts.

/// Spaces out attempts on a growing input, so that together they take linear time.
#[derive(Default)]
pub(crate) struct Backoff {
    next_attempt: usize,
}

impl Backoff {
    /// Small inputs get an attempt at every size, so that a live connection is not kept waiting.
    const EAGER: usize = 1024;

    pub(crate) fn is_due(&mut self, available: usize) -> bool {
        let is_due = available >= self.next_attempt;
        if is_due {
            self.next_attempt = available + available.saturating_sub(Self::EAGER) / 2 + 1;
        }
        is_due
    }
}
