//! How far an animation has got.

use super::Playing;
use crate::wire::Tick;
use crate::{ErrorKind, IntoOwned};

/// What happens at the end of a [`Clip`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Playback {
    /// It stays there.
    Once,
    /// It jumps back to the start.
    Loop,
    /// It runs backwards, and then forwards again.
    #[default]
    PingPong,
}

/// The pace within a [`Clip`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Easing {
    /// Even.
    #[default]
    Linear,
    /// Slow at both ends.
    Smoothstep,
}

/// The timing of an animation, which the client knows by the animation's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clip {
    duration: f64,
    playback: Playback,
    easing: Easing,
}

impl Clip {
    /// `duration` is in ticks, may be fractional, and must be finite and above zero.
    pub fn new(duration: f64, playback: Playback, easing: Easing) -> Result<Self, ErrorKind> {
        ErrorKind::ensure(
            duration.is_finite() && duration > 0.0,
            "a duration is finite and above zero",
        )?;
        Ok(Self {
            duration,
            playback,
            easing,
        })
    }

    /// How far between its two poses `playing` is, from 0 to 1, at `partial_tick` (0 to 1) into the
    /// tick `now`. It depends on nothing else, so a late joiner sees what everyone sees.
    pub fn progress(
        &self,
        playing: &Playing<'_>,
        now: Tick,
        partial_tick: f32,
    ) -> Result<f32, ErrorKind> {
        let elapsed = elapsed(playing, now, partial_tick)?;
        let duration = self.duration;
        let position = match self.playback {
            Playback::Once => elapsed,
            Playback::Loop => elapsed % duration,
            Playback::PingPong => {
                // If the period overflows to infinity, the remainder is `elapsed`, as it should be.
                let phase = elapsed % (2.0 * duration);
                if phase <= duration {
                    phase
                } else {
                    duration - (phase - duration)
                }
            }
        };
        let progress = (position / duration).clamp(0.0, 1.0);
        Ok(match self.easing {
            Easing::Linear => progress,
            Easing::Smoothstep => progress * progress * (3.0 - 2.0 * progress),
        } as f32)
    }
}

/// Ticks are subtracted as integers, so a recent start keeps its fraction in a very old world.
fn elapsed(playing: &Playing<'_>, now: Tick, partial_tick: f32) -> Result<f64, ErrorKind> {
    let Playing {
        start_tick: start,
        stop_tick: stop,
        ..
    } = *playing;
    Playing::check_tick(start)?;
    stop.map_or(Ok(()), |stop| Playing::check_stop(stop, start))?;
    Playing::check_tick(now)?;
    ErrorKind::ensure(
        (0.0..=1.0).contains(&partial_tick),
        "a partial tick lies in 0 to 1",
    )?;
    Ok(match stop {
        _ if now < start => 0.0,
        Some(stop) if now >= stop => (stop.0 - start.0) as f64,
        _ => (now.0 - start.0) as f64 + f64::from(partial_tick),
    })
}
