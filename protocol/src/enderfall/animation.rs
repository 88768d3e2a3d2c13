//! The array that says which animation is playing.

use alloc::borrow::Cow;

use super::envelope::Version;
use super::spec::{MAX_NAME, Spec};
use super::tanks::text;
use crate::wire::{AtMost, Blob, Parsed, Sink, Tick, Trace, U8, Verdict, When};
use crate::{ErrorKind, IntoOwned, Layout};

const NOT_STOPPED: Tick = Tick(-1);

/// The block's animation, or `None` if it has never played one. At most 83 bytes, with no magic.
#[derive(Clone, Debug, PartialEq, Eq, Default, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Animation<'a>(pub Option<Playing<'a>>);

/// An animation that has been started. It stays after it ends or is stopped, to hold its pose.
#[derive(Clone, Debug, PartialEq, Eq, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Playing<'a> {
    /// One that the spec declares.
    pub name: Cow<'a, str>,
    /// Not negative.
    pub start_tick: Tick,
    /// When it was frozen. Not before the start.
    pub stop_tick: Option<Tick>,
}

impl Playing<'_> {
    pub(super) fn check_tick(start: Tick) -> Verdict {
        ErrorKind::ensure_within(start.0, 0, i64::MAX)
    }

    pub(super) fn check_stop(stop: Tick, start: Tick) -> Verdict {
        ErrorKind::ensure_within(stop.0, start.0, i64::MAX)
    }
}

/// A [`Playing`] as the machines hold it: its name is a place in the spec, so it owns no text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Held {
    pub(super) name: usize,
    pub(super) start_tick: Tick,
    pub(super) stop_tick: Option<Tick>,
}

impl Held {
    pub(super) fn show(held: Option<Self>, spec: &Spec) -> Animation<'_> {
        Animation(held.map(
            |Self {
                 name,
                 start_tick,
                 stop_tick,
             }| Playing {
                name: spec.animation_name(name).into(),
                start_tick,
                stop_tick,
            },
        ))
    }
}

#[derive(Layout)]
#[wire(form(spec: &Spec))]
struct WireAnimation<'a> {
    version: Version,
    /// Stricter than a boolean.
    #[wire(check = ErrorKind::ensure_within(*present, 0, 1))]
    present: u8,
    #[wire(form = When(*present == 1, spec))]
    playing: Option<WirePlaying<'a>>,
}

#[derive(Layout)]
#[wire(form(spec: &Spec))]
struct WirePlaying<'a> {
    #[wire(form = AtMost(MAX_NAME, U8), check = spec.animation_index(name).map(drop))]
    name: Blob<'a>,
    #[wire(check = Playing::check_tick(*start_tick))]
    start_tick: Tick,
    #[wire(check = if *stop_tick == NOT_STOPPED { Ok(()) } else { Playing::check_stop(*stop_tick, *start_tick) })]
    stop_tick: Tick,
}

impl<'a> Layout<'a, &Spec> for Animation<'a> {
    const NAME: &'static str = "animation";

    #[inline]
    fn parse(input: &'a [u8], spec: &Spec, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (rest, WireAnimation { playing, .. }) = WireAnimation::parse(input, spec, trace)?;
        let Some(WirePlaying {
            name,
            start_tick,
            stop_tick,
        }) = playing
        else {
            return Ok((rest, Self(None)));
        };
        let stop_tick = (stop_tick != NOT_STOPPED).then_some(stop_tick);
        Ok((
            rest,
            Self(Some(Playing {
                name: text(&name)?.into(),
                start_tick,
                stop_tick,
            })),
        ))
    }

    fn write(&self, out: &mut impl Sink, spec: &Spec) -> Verdict {
        let stop_tick = self.0.as_ref().and_then(|playing| playing.stop_tick);
        ErrorKind::ensure(
            stop_tick != Some(NOT_STOPPED),
            "a stop tick of -1 would be read as none",
        )?;
        let playing = self.0.as_ref().map(|playing| WirePlaying {
            name: (&*playing.name).into(),
            start_tick: playing.start_tick,
            stop_tick: stop_tick.unwrap_or(NOT_STOPPED),
        });
        let present = playing.is_some().into();
        WireAnimation {
            version: Version::CURRENT,
            present,
            playing,
        }
        .write(out, spec)
    }
}
