//! A store whose ids never come back, and which hands out the same ids after a restore.

use std::convert::Infallible;

use rayon::prelude::*;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::geometry::ActorId;

/// An id made of a slot, which is reused, and a number, which is not.
pub(crate) trait SlotId: Copy + Eq + Send + Sync {
    fn new(slot: u32, number: u32) -> Self;
    fn slot(self) -> usize;
}

macro_rules! slot_id {
    ($name:ident) => {
        impl $crate::state::slots::SlotId for $name {
            fn new(slot: u32, number: u32) -> Self {
                Self { slot, number }
            }

            fn slot(self) -> usize {
                self.slot as usize
            }
        }
    };
    ($(#[$doc:meta])+ $name:ident) => {
        $(#[$doc])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name {
            slot: u32,
            number: u32,
        }
        $crate::state::slots::slot_id!($name);
    };
}
pub(crate) use slot_id;

slot_id!(ActorId);

type Entries<Id, T> = Vec<Option<(Id, T)>>;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Slots<Id, T> {
    entries: Entries<Id, T>,
    free: Vec<u32>,
    issued: u32,
}

impl<Id, T> Default for Slots<Id, T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            free: Vec::new(),
            issued: 0,
        }
    }
}

/// Fewer entries than this are not worth handing to another thread.
const SMALLEST_BATCH: usize = 128;

impl<Id: SlotId, T> Slots<Id, T> {
    /// The store with these entries and [free list](Self::free_list), unless they do not fill its
    /// slots exactly.
    pub fn from_parts(values: Vec<(Id, T)>, free: Vec<u32>, issued: u32) -> Option<Self> {
        let taken = values.iter().map(|(id, _)| id.slot());
        let mut slots: Vec<_> = taken
            .chain(free.iter().map(|&slot| slot as usize))
            .collect();
        slots.sort_unstable();
        if !slots.iter().copied().eq(0..slots.len()) {
            return None;
        }
        let mut entries: Entries<Id, T> = slots.iter().map(|_| None).collect();
        for (id, value) in values {
            entries[id.slot()] = Some((id, value));
        }
        Some(Self {
            entries,
            free,
            issued,
        })
    }

    /// The empty slots, and how many ids have been handed out.
    pub fn free_list(&self) -> (&[u32], u32) {
        (&self.free, self.issued)
    }

    /// The id that the next [`insert`](Self::insert) will return.
    pub fn next_id(&self) -> Id {
        let slot = self.free.last().copied();
        Id::new(slot.unwrap_or(self.entries.len() as u32), self.issued)
    }

    pub fn insert(&mut self, value: T) -> Id {
        let id = self.next_id();
        self.issued = self.issued.wrapping_add(1);
        match self.free.pop() {
            Some(slot) => self.entries[slot as usize] = Some((id, value)),
            None => self.entries.push(Some((id, value))),
        }
        id
    }

    /// Gives an entry another id, which must be of the same slot.
    pub fn rename(&mut self, id: Id, new: Id) {
        if let Some(Some((held, _))) = self.entries.get_mut(id.slot()) {
            *held = new;
        }
    }

    pub fn remove(&mut self, id: Id) -> Option<T> {
        let entry = self.entries.get_mut(id.slot())?;
        let (_, value) = entry.take_if(|(held, _)| *held == id)?;
        self.free.push(id.slot() as u32);
        Some(value)
    }

    pub fn get(&self, id: Id) -> Option<&T> {
        let (held, value) = self.entries.get(id.slot())?.as_ref()?;
        (*held == id).then_some(value)
    }

    pub fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        let (held, value) = self.entries.get_mut(id.slot())?.as_mut()?;
        (*held == id).then_some(value)
    }

    pub fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    /// In order of id.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &T)> {
        self.entries
            .iter()
            .flatten()
            .map(|(id, value)| (*id, value))
    }

    /// In order of id.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Id, &mut T)> {
        let entries = self.entries.iter_mut().flatten();
        entries.map(|(id, value)| (*id, value))
    }

    /// Visits every entry on the current rayon pool. Each run of entries writes to an output of
    /// its own, so reading `outputs` in order gives the same for any number of threads.
    pub fn visit_in_parallel<Output: Default + Send>(
        &mut self,
        outputs: &mut Vec<Output>,
        visit: impl Fn(Id, &mut T, &mut Output) + Sync,
    ) where
        T: Send,
    {
        outputs.resize_with(self.entries.len().div_ceil(SMALLEST_BATCH), Output::default);
        let run = |(batch, output): (&mut [Option<(Id, T)>], &mut Output)| {
            for (id, value) in batch.iter_mut().flatten() {
                visit(*id, value, output);
            }
        };
        if let [only] = &mut outputs[..] {
            run((&mut self.entries, only));
        } else {
            let batches = self.entries.par_chunks_mut(SMALLEST_BATCH);
            // Left to itself, rayon makes a few long pieces, and a thread waits out the last.
            batches.zip(outputs).with_max_len(1).for_each(run);
        }
    }

    /// The same ids, with each value converted or, for `None`, removed.
    pub fn try_filter_map<U, E>(
        &self,
        mut convert: impl FnMut(Id, &T) -> Result<Option<U>, E>,
    ) -> Result<Slots<Id, U>, E> {
        let mut free = self.free.clone();
        let entries = self.entries.iter().map(|entry| {
            let Some((id, value)) = entry else {
                return Ok(None);
            };
            let converted = convert(*id, value)?;
            free.extend(converted.is_none().then_some(id.slot() as u32));
            Ok(converted.map(|value| (*id, value)))
        });
        Ok(Slots {
            entries: entries.collect::<Result<_, E>>()?,
            free,
            issued: self.issued,
        })
    }

    /// The same ids, with each value converted.
    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Slots<Id, U> {
        let Ok(slots) = self.try_filter_map(|_, value| Ok::<_, Infallible>(Some(convert(value))));
        slots
    }
}

/// Refuses a store whose ids are out of place, or whose free list is not its empty slots.
impl<'de, Id: SlotId + Deserialize<'de>, T: Deserialize<'de>> Deserialize<'de> for Slots<Id, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (entries, free, issued): (Entries<Id, T>, Vec<u32>, u32) =
            Deserialize::deserialize(deserializer)?;
        let mut sorted = free.clone();
        sorted.sort_unstable();
        let slots = || entries.iter().enumerate();
        let empty = slots().filter(|(_, entry)| entry.is_none());
        let is_sound = empty.map(|(slot, _)| slot as u32).eq(sorted)
            && slots().all(|(slot, entry)| entry.as_ref().is_none_or(|(id, _)| id.slot() == slot));
        let slots = is_sound.then_some(Self {
            entries,
            free,
            issued,
        });
        slots.ok_or_else(|| D::Error::custom("its ids contradict each other"))
    }
}
