//! Storage by id. Ids are never reused, and a restored store hands out the same ones.

use std::convert::Infallible;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use rayon::prelude::*;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::parallel::{BATCH, for_each_batch};

/// An id made of a slot, which is reused, and a number, which is not.
pub(crate) trait SlotId: Copy + Eq + Send + Sync {
    fn new(slot: u32, number: u32) -> Self;
    fn slot(self) -> usize;
}

macro_rules! slot_id {
    ($name:ident) => {
        impl $name {
            /// The id as one integer, to keep in a physics body's user data or send over a network.
            #[inline]
            pub fn to_bits(self) -> u64 {
                u64::from(self.slot) << 32 | u64::from(self.number)
            }

            /// The id that [`to_bits`](Self::to_bits) was called on.
            pub fn from_bits(bits: u64) -> Self {
                Self {
                    slot: (bits >> 32) as u32,
                    number: bits as u32,
                }
            }
        }

        impl $crate::base::SlotId for $name {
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
        $crate::base::slot_id!($name);
    };
}
pub(crate) use slot_id;

/// A value for some or all of the ids of a [`Slots`]. Features keep their state in these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Column<Id, T>(Vec<Option<(Id, T)>>);

impl<Id, T> Default for Column<Id, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Id: SlotId, T> Column<Id, T> {
    fn slot_mut(&mut self, id: Id) -> &mut Option<(Id, T)> {
        self.grow_to(id.slot() + 1);
        &mut self.0[id.slot()]
    }

    /// Replaces whatever is in the id's slot.
    pub fn set(&mut self, id: Id, value: T) {
        *self.slot_mut(id) = Some((id, value));
    }

    /// The value of an id, which starts as the default.
    pub fn entry(&mut self, id: Id) -> &mut T
    where
        T: Default,
    {
        let slot = self.slot_mut(id);
        slot.take_if(|(held, _)| *held != id);
        &mut slot.get_or_insert_with(|| (id, T::default())).1
    }

    pub fn take(&mut self, id: Id) -> Option<T> {
        let slot = self.0.get_mut(id.slot())?;
        Some(slot.take_if(|(held, _)| *held == id)?.1)
    }

    #[inline]
    pub fn get(&self, id: Id) -> Option<&T> {
        let (held, value) = self.0.get(id.slot())?.as_ref()?;
        (*held == id).then_some(value)
    }

    pub fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        let (held, value) = self.0.get_mut(id.slot())?.as_mut()?;
        (*held == id).then_some(value)
    }

    /// In order of id.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &T)> {
        self.0.iter().flatten().map(|(id, value)| (*id, value))
    }

    /// In order of id.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Id, &mut T)> {
        self.0.iter_mut().flatten().map(|(id, value)| (*id, value))
    }

    /// Visits every entry in parallel, with its value in `other`.
    pub fn visit_in_parallel<U: Send>(
        &mut self,
        other: &mut Column<Id, U>,
        visit: impl Fn(Id, &mut T, Option<&mut U>) + Sync,
    ) where
        T: Send,
    {
        other.grow_to(self.0.len());
        let batches = self.batches().zip(other.batches());
        for_each_batch(batches, |(own, other)| {
            for (own, other) in own.iter_mut().zip(other) {
                if let Some((id, value)) = own {
                    visit(*id, value, other.as_mut().map(|other| &mut other.1));
                }
            }
        });
    }

    /// Visits every entry in parallel, with the output of its batch.
    pub fn for_each_in_parallel<Output: Default + Send>(
        &mut self,
        outputs: &mut Vec<Output>,
        visit: impl Fn(Id, &mut T, &mut Output) + Sync,
    ) where
        T: Send,
    {
        outputs.resize_with(self.0.len().div_ceil(BATCH), Output::default);
        for_each_batch(self.batches().zip(outputs), |(own, output)| {
            (own.iter_mut().flatten()).for_each(|(id, value)| visit(*id, value, output));
        });
    }

    /// Gives this column an entry for each of `source`, and no other. `convert` is passed the entry
    /// that was in the slot, whoever's it was, and the output of its batch.
    pub fn mirror<U: Send, Output: Default + Send>(
        &mut self,
        source: &mut Column<Id, U>,
        outputs: &mut Vec<Output>,
        convert: impl Fn(Id, &mut U, Option<&T>, &mut Output) -> T + Sync,
    ) where
        T: Send,
    {
        self.0.resize_with(source.0.len(), || None);
        outputs.resize_with(self.0.len().div_ceil(BATCH), Output::default);
        let batches = self.batches().zip(source.batches()).zip(outputs);
        for_each_batch(batches, |((own, source), output)| {
            for (own, source) in own.iter_mut().zip(source) {
                let before = own.as_ref().map(|(_, value)| value);
                *own = (source.as_mut()).map(|(id, it)| (*id, convert(*id, it, before, output)));
            }
        });
    }

    pub(super) fn slot_count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn grow_to(&mut self, slots: usize) {
        self.0.resize_with(slots.max(self.0.len()), || None);
    }

    pub(super) fn batches(&mut self) -> rayon::slice::ChunksMut<'_, Option<(Id, T)>>
    where
        T: Send,
    {
        self.0.par_chunks_mut(BATCH)
    }
}

/// Panics for an id that has no value.
impl<Id: SlotId, T> Index<Id> for Column<Id, T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        self.get(id).expect("every actor is in this column")
    }
}

impl<Id: SlotId, T> IndexMut<Id> for Column<Id, T> {
    fn index_mut(&mut self, id: Id) -> &mut T {
        self.get_mut(id).expect("every actor is in this column")
    }
}

/// A column that hands out the ids.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Slots<Id, T> {
    entries: Column<Id, T>,
    free: Vec<u32>,
    issued: u32,
}

impl<Id, T> Deref for Slots<Id, T> {
    type Target = Column<Id, T>;

    fn deref(&self) -> &Self::Target {
        &self.entries
    }
}

impl<Id, T> DerefMut for Slots<Id, T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.entries
    }
}

impl<Id, T> Default for Slots<Id, T> {
    fn default() -> Self {
        Self {
            entries: Column::default(),
            free: Vec::new(),
            issued: 0,
        }
    }
}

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
        let mut entries = Column(slots.iter().map(|_| None).collect());
        for (id, value) in values {
            entries.set(id, value);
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
        Id::new(slot.unwrap_or(self.0.len() as u32), self.issued)
    }

    pub fn insert(&mut self, value: T) -> Id {
        let id = self.next_id();
        self.issued = self.issued.wrapping_add(1);
        self.free.pop();
        self.set(id, value);
        id
    }

    pub fn remove(&mut self, id: Id) -> Option<T> {
        let value = self.take(id)?;
        self.free.push(id.slot() as u32);
        Some(value)
    }

    pub fn len(&self) -> usize {
        self.0.len() - self.free.len()
    }

    /// The same ids, with each value converted or, for `None`, removed.
    pub fn try_filter_map<U, E>(
        &self,
        mut convert: impl FnMut(Id, &T) -> Result<Option<U>, E>,
    ) -> Result<Slots<Id, U>, E> {
        let mut free = self.free.clone();
        let entries = self.0.iter().map(|entry| {
            let Some((id, value)) = entry else {
                return Ok(None);
            };
            let converted = convert(*id, value)?;
            free.extend(converted.is_none().then_some(id.slot() as u32));
            Ok(converted.map(|value| (*id, value)))
        });
        Ok(Slots {
            entries: Column(entries.collect::<Result<_, E>>()?),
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
        let (entries, free, issued): (Column<Id, T>, Vec<u32>, u32) =
            Deserialize::deserialize(deserializer)?;
        let mut sorted = free.clone();
        sorted.sort_unstable();
        let slots = || entries.0.iter().enumerate();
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
