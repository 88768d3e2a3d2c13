//! What a block declares that it shows.

use alloc::{string::String, sync::Arc, vec::Vec};
use core::fmt;

use crate::wire::Slot;

const MAX_SLOTS: usize = 64;
const MAX_TANKS: usize = 16;
const MAX_ANIMATIONS: usize = 32;
pub(super) const MAX_NAME: usize = 64;

/// The slots, tanks and animations that a type of block shows. It is the form of every EnderFall
/// layout, and cheap to clone.
///
/// The order of declaration means nothing. A client whose slots or tanks differ from the server's
/// refuses every update.
///
/// ```
/// use mobwire::enderfall::{Spec, UNITS_PER_BUCKET};
///
/// let spec = Spec::new([0, 2], [("reservoir", UNITS_PER_BUCKET)], ["open", "close"])?;
/// assert_eq!(spec.animations().collect::<Vec<_>>(), ["close", "open"]);
/// # Ok::<(), mobwire::enderfall::SpecError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spec {
    slots: Arc<[Slot]>,
    tanks: Arc<[(String, i64)]>,
    animations: Arc<[String]>,
}

impl Spec {
    /// Up to 64 slots, 16 tanks with their capacities, and 32 animations.
    pub fn new<'n>(
        slots: impl IntoIterator<Item = u8>,
        tanks: impl IntoIterator<Item = (&'n str, i64)>,
        animations: impl IntoIterator<Item = &'n str>,
    ) -> Result<Self, SpecError> {
        let slots = declared(slots.into_iter().map(Slot), MAX_SLOTS, "slots", |slot| slot)?;
        let tanks = tanks
            .into_iter()
            .map(|(name, capacity)| (String::from(name), capacity));
        let tanks = declared(tanks, MAX_TANKS, "tanks", |(name, _)| name)?;
        let animations = animations.into_iter().map(String::from);
        let animations = declared(animations, MAX_ANIMATIONS, "animations", |name| name)?;

        let mut names = tanks.iter().map(|(name, _)| name).chain(animations.iter());
        if let Some(name) = names.find(|name| !is_name(name)) {
            return Err(SpecError::BadName(name.clone()));
        }
        if let Some((name, _)) = tanks.iter().find(|(_, capacity)| *capacity <= 0) {
            return Err(SpecError::NoCapacity(name.clone()));
        }
        Ok(Self {
            slots,
            tanks,
            animations,
        })
    }

    /// The shown slots, ascending.
    #[inline]
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// The shown tanks and their capacities, in byte order of name.
    #[inline]
    pub fn tanks(&self) -> impl ExactSizeIterator<Item = (&str, i64)> {
        self.tanks
            .iter()
            .map(|(name, capacity)| (&**name, *capacity))
    }

    /// The names of the animations, in byte order.
    #[inline]
    pub fn animations(&self) -> impl ExactSizeIterator<Item = &str> {
        self.animations.iter().map(|name| &**name)
    }

    /// Whether the block has no slots, tanks or animations to show.
    pub fn shows_nothing(&self) -> bool {
        self.slots.is_empty() && self.tanks.is_empty() && self.animations.is_empty()
    }

    #[inline]
    pub(super) fn animation_index(&self, name: &[u8]) -> Result<usize, crate::ErrorKind> {
        let index = self
            .animations
            .iter()
            .position(|declared| declared.as_bytes() == name);
        index.ok_or(crate::ErrorKind::Invalid {
            reason: "the spec declares no such animation",
        })
    }

    #[inline]
    pub(super) fn animation_name(&self, index: usize) -> &str {
        &self.animations[index]
    }
}

/// Sorts `declarations` by key, with none repeated and at most `limit` of them.
fn declared<T, K: Ord + fmt::Display>(
    declarations: impl Iterator<Item = T>,
    limit: usize,
    what: &'static str,
    key: fn(&T) -> &K,
) -> Result<Arc<[T]>, SpecError> {
    let mut sorted: Vec<T> = declarations.take(limit + 1).collect();
    if sorted.len() > limit {
        return Err(SpecError::TooMany { what, limit });
    }
    sorted.sort_unstable_by(|one, other| key(one).cmp(key(other)));
    match sorted
        .windows(2)
        .find(|pair| key(&pair[0]) == key(&pair[1]))
    {
        Some(pair) => Err(SpecError::Repeated {
            what,
            which: alloc::format!("{}", key(&pair[0])),
        }),
        None => Ok(sorted.into()),
    }
}

fn is_name(name: &str) -> bool {
    name.len() <= MAX_NAME
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && name
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

/// Why a [`Spec`] was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpecError {
    /// Too many of something are declared.
    TooMany {
        /// `"slots"`, `"tanks"` or `"animations"`.
        what: &'static str,
        /// The most allowed.
        limit: usize,
    },
    /// Something is declared twice.
    Repeated {
        /// `"slots"`, `"tanks"` or `"animations"`.
        what: &'static str,
        /// Its number or name.
        which: String,
    },
    /// This is not a name that a tank or an animation can have.
    BadName(String),
    /// This tank's capacity is not positive.
    NoCapacity(String),
}

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooMany { what, limit } => write!(f, "a block shows at most {limit} {what}"),
            Self::Repeated { what, which } => write!(f, "{which:?} is repeated among the {what}"),
            Self::BadName(name) => write!(
                f,
                "{name:?} is not a name: 1 to {MAX_NAME} of a-z 0-9 _, starting with a letter"
            ),
            Self::NoCapacity(name) => write!(f, "tank {name:?} needs a capacity above zero"),
        }
    }
}

impl core::error::Error for SpecError {}

/// `{"slots": [0, 2], "tanks": {"reservoir": "81000"}, "animations": ["open"]}`. A key that is left
/// out means none.
#[cfg(feature = "serde")]
mod json {
    use alloc::{collections::BTreeMap, string::String, vec::Vec};

    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use super::Spec;

    #[derive(Serialize, Deserialize)]
    struct Capacity(#[serde(with = "crate::wire::json::long")] i64);

    #[derive(Default, Serialize, Deserialize)]
    #[serde(
        default,
        deny_unknown_fields,
        expecting = "a spec: slots, tanks and animations"
    )]
    struct Json {
        slots: Vec<u8>,
        tanks: BTreeMap<String, Capacity>,
        animations: Vec<String>,
    }

    impl Serialize for Spec {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let json = Json {
                slots: self.slots.iter().map(|slot| slot.0).collect(),
                tanks: self
                    .tanks()
                    .map(|(name, capacity)| (name.into(), Capacity(capacity)))
                    .collect(),
                animations: self.animations.to_vec(),
            };
            json.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Spec {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Json {
                slots,
                tanks,
                animations,
            } = Json::deserialize(deserializer)?;
            let tanks = tanks.iter().map(|(name, capacity)| (&**name, capacity.0));
            Self::new(slots, tanks, animations.iter().map(|name| &**name)).map_err(D::Error::custom)
        }
    }
}

#[cfg(feature = "arbitrary")]
impl<'u> arbitrary::Arbitrary<'u> for Spec {
    fn arbitrary(source: &mut arbitrary::Unstructured<'u>) -> arbitrary::Result<Self> {
        const NAMES: [&str; 6] = ["a", "close", "open", "tank", "tank10", "tank_2"];
        let slots = source
            .arbitrary::<alloc::collections::BTreeSet<u8>>()?
            .into_iter()
            .take(MAX_SLOTS);
        let mut pick = || {
            let chosen: u8 = source.arbitrary()?;
            Ok((0..)
                .zip(NAMES)
                .filter(move |(bit, _)| chosen >> bit & 1 == 1)
                .map(|(_, name)| name))
        };
        let (tanks, animations) = (pick()?, pick()?);
        let capacity = source.int_in_range(1..=i64::MAX)?;
        Self::new(slots, tanks.map(|name| (name, capacity)), animations)
            .map_err(|_| arbitrary::Error::IncorrectFormat)
    }
}
