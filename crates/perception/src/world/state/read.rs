//! Reads a [`PerceptionState`] of any version. The version comes first, and says how to read the
//! rest.

use super::form::{LastingState, PerceptionState, Setup};
use super::version_1;
use crate::{Attitudes, ListenerSettings, RayBudget, RestoreError, STATE_VERSION, SourceSettings};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::{fmt, marker::PhantomData};

/// The fields of every version, for formats that name them and may put them in any order.
#[derive(Deserialize)]
#[serde(bound = "Id: Deserialize<'de>")]
struct Named<Id> {
    version: u32,
    ray_budget: RayBudget,
    attitudes: Attitudes,
    senses: Vec<ListenerSettings>,
    sources: Vec<SourceSettings>,
    // Up to version 2.
    #[serde(default, deserialize_with = "present")]
    now: Option<f64>,
    #[serde(default, deserialize_with = "present")]
    updates: Option<u64>,
    #[serde(default, deserialize_with = "present")]
    next_phase: Option<u32>,
    #[serde(default, deserialize_with = "present")]
    actors: Option<Vec<version_1::SavedActor<Id>>>,
    #[serde(default, deserialize_with = "present")]
    reports: Option<Vec<version_1::Report<Id>>>,
    latest_noise: Option<version_1::Sound<Id>>,
    // From version 3.
    #[serde(default, deserialize_with = "present")]
    had_attitude_function: Option<bool>,
    #[serde(default, deserialize_with = "present")]
    setups: Option<Vec<Setup>>,
    #[serde(default, deserialize_with = "present")]
    lasting: Option<LastingState<Id>>,
}

/// These fields are written bare, and RON reads an `Option` only from `Some(..)`.
fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

impl<Id> Named<Id> {
    /// `None` if a field of its version is missing.
    fn into_state(self) -> Option<PerceptionState<Id>> {
        let Self {
            version,
            ray_budget,
            attitudes,
            senses,
            sources,
            ..
        } = self;
        Some(if version == STATE_VERSION {
            PerceptionState {
                version,
                had_attitude_function: self.had_attitude_function?,
                ray_budget,
                attitudes,
                senses,
                sources,
                setups: self.setups?,
                lasting: self.lasting?,
            }
        } else {
            PerceptionState::from(version_1::State {
                version,
                now: self.now?,
                updates: self.updates?,
                next_phase: self.next_phase?,
                ray_budget,
                attitudes,
                senses,
                sources,
                actors: self.actors?,
                reports: self.reports?,
                latest_noise: self.latest_noise,
            })
        })
    }
}

/// A format without names reads no more fields than are listed here.
const FIELDS: &[&str] = &[
    "version",
    "ray_budget",
    "attitudes",
    "senses",
    "sources",
    "now",
    "updates",
    "next_phase",
    "actors",
    "reports",
    "latest_noise",
    "had_attitude_function",
    "setups",
    "lasting",
];

impl<'de, Id: Deserialize<'de>> Deserialize<'de> for PerceptionState<Id> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("PerceptionState", FIELDS, ByVersion(PhantomData))
    }
}

fn check_version<E: de::Error>(version: u32) -> Result<u32, E> {
    let is_known = (1..=STATE_VERSION).contains(&version);
    is_known
        .then_some(version)
        .ok_or_else(|| E::custom(RestoreError::Version(version)))
}

fn incomplete<E: de::Error>() -> E {
    E::custom(RestoreError::Damaged("list of fields"))
}

fn next<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(fields: &mut A) -> Result<T, A::Error> {
    fields.next_element()?.ok_or_else(incomplete)
}

fn upgraded<Old: Into<New>, New>(list: Vec<Old>) -> Vec<New> {
    list.into_iter().map(Into::into).collect()
}

struct ByVersion<Id>(PhantomData<Id>);

impl<'de, Id: Deserialize<'de>> Visitor<'de> for ByVersion<Id> {
    type Value = PerceptionState<Id>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a saved perception state")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let fields = &mut fields;
        Ok(match check_version(next(fields)?)? {
            STATE_VERSION => PerceptionState {
                version: STATE_VERSION,
                had_attitude_function: next(fields)?,
                ray_budget: next(fields)?,
                attitudes: next(fields)?,
                senses: next(fields)?,
                sources: next(fields)?,
                setups: next(fields)?,
                lasting: next(fields)?,
            },
            version => PerceptionState::from(version_1::State {
                version,
                now: next(fields)?,
                updates: next(fields)?,
                next_phase: next(fields)?,
                ray_budget: next(fields)?,
                attitudes: next(fields)?,
                senses: upgraded::<version_1::ListenerSettings, _>(next(fields)?),
                sources: upgraded::<version_1::SourceSettings, _>(next(fields)?),
                actors: next(fields)?,
                reports: next(fields)?,
                latest_noise: next(fields)?,
            }),
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        let named = Named::deserialize(de::value::MapAccessDeserializer::new(fields))?;
        check_version(named.version)?;
        named.into_state().ok_or_else(incomplete)
    }
}
