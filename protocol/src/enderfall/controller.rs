//! Starting and stopping a block's named animations.

use super::animation::Held;
use super::{Animation, Playing, Spec};
use crate::ErrorKind;
use crate::wire::Tick;

/// The server's side of a block's animation: one at a time, and none at first.
///
/// Each call says whether the state changed, and so whether viewers need an update. An error changes
/// nothing. No call leads back to idle, and nothing here is saved with the block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Controller {
    spec: Spec,
    current: Option<Held>,
    /// The animations for opening and for closing.
    menu: Option<(usize, usize)>,
    viewers: usize,
}

impl Controller {
    /// An idle controller.
    pub fn new(spec: Spec) -> Self {
        Self {
            spec,
            current: None,
            menu: None,
            viewers: 0,
        }
    }

    /// Names what the first viewer of the block's menu plays, and the last one to leave.
    pub fn set_menu_animations(&mut self, opening: &str, closing: &str) -> Result<(), ErrorKind> {
        let index = |name: &str| self.spec.animation_index(name.as_bytes());
        self.menu = Some((index(opening)?, index(closing)?));
        Ok(())
    }

    /// What viewers are told.
    pub fn animation(&self) -> Animation<'_> {
        Held::show(self.current, &self.spec)
    }

    /// Starts `name` at `now`, unless it is running from that very tick.
    pub fn play(&mut self, name: &str, now: Tick) -> Result<bool, ErrorKind> {
        self.start(self.spec.animation_index(name.as_bytes())?, now)
    }

    /// Freezes the pose at `now`. The first stop stands, but a tick before the start is an error
    /// even then.
    pub fn stop(&mut self, now: Tick) -> Result<bool, ErrorKind> {
        Playing::check_tick(now)?;
        let Some(current) = &mut self.current else {
            return Ok(false);
        };
        Playing::check_stop(now, current.start_tick)?;
        let was_running = current.stop_tick.is_none();
        current.stop_tick.get_or_insert(now);
        Ok(was_running)
    }

    /// A player has opened the block's menu.
    pub fn open_menu(&mut self, now: Tick) -> Result<bool, ErrorKind> {
        let opening = self
            .menu
            .filter(|_| self.viewers == 0)
            .map(|(opening, _)| opening);
        self.count_viewers(self.viewers.saturating_add(1), opening, now)
    }

    /// A player has closed the block's menu. It is an error if none had it open.
    pub fn close_menu(&mut self, now: Tick) -> Result<bool, ErrorKind> {
        ErrorKind::ensure(self.viewers > 0, "nobody has the menu open")?;
        let closing = self
            .menu
            .filter(|_| self.viewers == 1)
            .map(|(_, closing)| closing);
        self.count_viewers(self.viewers - 1, closing, now)
    }

    /// How many players have the menu open.
    pub fn viewers(&self) -> usize {
        self.viewers
    }

    pub(super) fn spec(&self) -> &Spec {
        &self.spec
    }

    fn count_viewers(
        &mut self,
        viewers: usize,
        play: Option<usize>,
        now: Tick,
    ) -> Result<bool, ErrorKind> {
        Playing::check_tick(now)?;
        self.viewers = viewers;
        play.map_or(Ok(false), |name| self.start(name, now))
    }

    fn start(&mut self, name: usize, now: Tick) -> Result<bool, ErrorKind> {
        Playing::check_tick(now)?;
        let started = Some(Held {
            name,
            start_tick: now,
            stop_tick: None,
        });
        Ok(core::mem::replace(&mut self.current, started) != started)
    }
}
