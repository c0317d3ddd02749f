//! What version 2 keeps of queues, crossings and riders: an entry for each agent that has any.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::agent;
use crate::state::Slot;

#[derive(Serialize, Deserialize)]
pub(super) struct Traversal {
    slot: u32,
    passage: Option<Passage>,
    ride: Option<Ride>,
}

/// Declares a saved type, and converts both ways between it and a live one with the same members.
macro_rules! saved {
    (struct $name:ident = $live:path { $($field:ident: $kind:ty $(as $map:ident)?),* }) => {
        #[derive(Clone, Copy, Serialize, Deserialize)]
        struct $name { $($field: $kind),* }
        saved!(@struct $live, $name, $($field $($map)?),*);
        saved!(@struct $name, $live, $($field $($map)?),*);
    };
    (enum $name:ident = $live:path { $($variant:ident),* }) => {
        #[derive(Clone, Copy, Serialize, Deserialize)]
        enum $name { $($variant),* }
        saved!(@enum $live, $name, $($variant),*);
        saved!(@enum $name, $live, $($variant),*);
    };
    (@struct $from:ty, $to:ty, $($field:ident $($map:ident)?),*) => {
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                Self { $($field: saved!(@field value.$field $(, $map)?)),* }
            }
        }
    };
    (@field $value:expr) => { $value.into() };
    (@field $value:expr, optional) => { $value.map(Into::into) };
    (@enum $from:ty, $to:ty, $($variant:ident),*) => {
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                type Source = $from;
                match value { $(Source::$variant => Self::$variant),* }
            }
        }
    };
}

saved!(struct Passage = agent::Passage {
    link: u64, rules: LinkRules, entry: Vec3, exit: Vec3, via: [Vec3; 2], walk_speed: f32,
    stage: Stage, since: u64, wait: f32, delay: f32, is_stalled: bool, is_letting_go: bool
});
saved!(struct LinkRules = crate::LinkRules {
    style: LinkStyle, speed: Option<f32>, rise: Option<f32>, capacity: Option<u16>,
    is_carried_by_game: bool, stop: Option<PlatformStop> as optional
});
saved!(struct PlatformStop = crate::PlatformStop {
    platform: u32, stop: u16, is_boarding: bool, is_open: bool, capacity: u16
});
saved!(struct Ride = agent::Ride {
    body: Option<Anchor> as optional, goal: Option<Anchor> as optional, shift: Vec3, velocity: Vec3
});
saved!(struct Anchor = agent::Anchor { platform: u32, pose: PlatformPose });
saved!(struct PlatformPose = crate::PlatformPose { position: Vec3, yaw: f32 });
saved!(enum Stage = agent::Stage { Approaching, MovingUp, Standing, Admitted, Crossing });
saved!(enum LinkStyle = crate::LinkStyle { Jump, Drop, Ladder, Climb, Walk });

/// The entries, converted while they are written.
pub(super) struct Entries<'a>(pub &'a [Slot]);

impl Serialize for Entries<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let mut entries = (0..).zip(self.0).filter_map(|(slot, held)| {
            let agent = held.agent.as_ref()?;
            (agent.passage.is_some() || agent.ride.is_some()).then(|| Traversal {
                slot,
                passage: agent.passage.as_deref().map(|it| (*it).into()),
                ride: agent.ride.as_deref().map(|it| (*it).into()),
            })
        });
        let mut list = serializer.serialize_seq(Some(entries.clone().count()))?;
        entries.try_for_each(|entry| list.serialize_element(&entry))?;
        list.end()
    }
}

impl Traversal {
    pub fn restore(self, slots: &mut [Slot]) {
        if let Some(agent) = (slots.get_mut(self.slot as usize)).and_then(|it| it.agent.as_mut()) {
            agent.passage = self.passage.map(|it| Box::new(it.into()));
            agent.ride = self.ride.map(|it| Box::new(it.into()));
        }
    }
}
