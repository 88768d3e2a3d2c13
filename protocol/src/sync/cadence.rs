//! When a value goes out: on change, not too often, and now and then regardless.

use crate::wire::Tick;

/// Remembers the last value that went out, and when, to say whether the next one should.
///
/// A world time that has run backwards counts as a long wait, so that setting the time cannot stall
/// a sender.
///
/// ```
/// use mobwire::{sync::Cadence, wire::Tick};
///
/// let mut cadence = Cadence::on_change().spaced_by(2).repeated_after(20);
/// assert!(cadence.offer(Tick(0), 'a'));
/// assert!(!cadence.offer(Tick(1), 'b'), "too soon");
/// assert!(cadence.offer(Tick(2), 'b'));
/// assert!(!cadence.offer(Tick(21), 'b'), "unchanged");
/// assert!(cadence.offer(Tick(22), 'b'));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cadence<T> {
    last: Option<T>,
    sent_at: Option<Tick>,
    spacing: u32,
    repeat: Option<u32>,
}

impl<T: PartialEq> Cadence<T> {
    /// Lets the first value through, and then each that differs from the last one let through.
    pub const fn on_change() -> Self {
        Self {
            last: None,
            sent_at: None,
            spacing: 0,
            repeat: None,
        }
    }

    /// Lets nothing through until `ticks` after the last value.
    pub const fn spaced_by(mut self, ticks: u32) -> Self {
        self.spacing = ticks;
        self
    }

    /// Lets an unchanged value through too, `ticks` after the last.
    pub const fn repeated_after(mut self, ticks: u32) -> Self {
        self.repeat = Some(ticks);
        self
    }

    /// Takes `value` as known to the other end already. No wait begins.
    pub fn starting_from(mut self, value: T) -> Self {
        self.last = Some(value);
        self
    }

    /// Whether `value` should go out now. If so, it is remembered as sent.
    #[inline]
    pub fn offer(&mut self, now: Tick, value: T) -> bool {
        let is_stale = self.repeat.is_some_and(|ticks| self.has_waited(now, ticks));
        let is_wanted = is_stale || self.last.as_ref() != Some(&value);
        let is_due = is_wanted && self.has_waited(now, self.spacing);
        if is_due {
            (self.last, self.sent_at) = (Some(value), Some(now));
        }
        is_due
    }

    /// The last value that went out.
    #[inline]
    pub fn last(&self) -> Option<&T> {
        self.last.as_ref()
    }

    /// Forgets the last value and its time, so that the next goes out at once.
    pub fn reset(&mut self) {
        (self.last, self.sent_at) = (None, None);
    }

    #[inline]
    fn has_waited(&self, now: Tick, ticks: u32) -> bool {
        self.sent_at
            .is_none_or(|then| now < then || now.0.abs_diff(then.0) >= ticks.into())
    }
}
