//! A column whose idle entries a step does not read.

use std::ops::{Deref, Index, IndexMut};

use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::parallel::{BATCH, for_each_batch};
use super::{Column, SlotId};

/// A [`Column`] that knows which entries may have something to do. Whatever could change an entry
/// makes it active, and it stays so until a [visit](Self::visit_active) finds it idle.
#[derive(Clone, Debug)]
pub(crate) struct ActiveColumn<Id, T> {
    column: Column<Id, T>,
    /// For each batch, a bit for each entry. Visiting an idle entry changes nothing, so these are
    /// not saved.
    active: Vec<u128>,
}

const _: () = assert!(BATCH == u128::BITS as usize);

impl<Id, T> Default for ActiveColumn<Id, T> {
    fn default() -> Self {
        Self {
            column: Column::default(),
            active: Vec::new(),
        }
    }
}

impl<Id: SlotId, T> From<Column<Id, T>> for ActiveColumn<Id, T> {
    fn from(column: Column<Id, T>) -> Self {
        let active = vec![u128::MAX; column.slot_count().div_ceil(BATCH)];
        Self { column, active }
    }
}

impl<Id: SlotId, T> ActiveColumn<Id, T> {
    #[inline]
    pub fn activate(&mut self, id: Id) {
        let (batch, place) = (id.slot() / BATCH, id.slot() % BATCH);
        if batch >= self.active.len() {
            self.active.resize(batch + 1, 0);
        }
        self.active[batch] |= 1 << place;
    }

    /// Activates each entry that is active in `other`.
    pub fn activate_as<U>(&mut self, other: &ActiveColumn<Id, U>) {
        for (own, other) in self.active.iter_mut().zip(&other.active) {
            *own |= other;
        }
    }

    pub fn set(&mut self, id: Id, value: T) {
        self.activate(id);
        self.column.set(id, value);
    }

    pub fn entry(&mut self, id: Id) -> &mut T
    where
        T: Default,
    {
        self.activate(id);
        self.column.entry(id)
    }

    #[inline]
    pub fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        let value = self.column.get_mut(id)?;
        self.active[id.slot() / BATCH] |= 1 << (id.slot() % BATCH);
        Some(value)
    }

    /// For changes that give no idle entry anything to do.
    pub fn without_activating(&mut self) -> &mut Column<Id, T> {
        &mut self.column
    }

    /// Visits the active entries in parallel, each with its value in `other` and the output of its
    /// batch. `visit` says whether the entry stays active.
    pub fn visit_active<U: Send, Output: Default + Send>(
        &mut self,
        other: &mut Column<Id, U>,
        outputs: &mut Vec<Output>,
        visit: impl Fn(Id, &mut T, &mut U, &mut Output) -> bool + Sync,
    ) where
        T: Send,
    {
        other.grow_to(self.column.slot_count());
        outputs.resize_with(self.active.len(), Output::default);
        let entries = self.column.batches().zip(other.batches());
        let batches = entries.zip(&mut self.active).zip(outputs);
        for_each_batch(batches, |(((own, other), active), output)| {
            for place in set_bits(std::mem::take(active)) {
                if let (Some(Some((id, own))), Some(Some((_, other)))) =
                    (own.get_mut(place), other.get_mut(place))
                {
                    *active |= u128::from(visit(*id, own, other, output)) << place;
                }
            }
        });
    }
}

/// The places of the bits that are set, lowest first.
#[inline]
fn set_bits(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(place as usize)
    })
}

impl<Id, T> Deref for ActiveColumn<Id, T> {
    type Target = Column<Id, T>;

    fn deref(&self) -> &Self::Target {
        &self.column
    }
}

impl<Id: SlotId, T> Index<Id> for ActiveColumn<Id, T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        &self.column[id]
    }
}

impl<Id: SlotId, T> IndexMut<Id> for ActiveColumn<Id, T> {
    fn index_mut(&mut self, id: Id) -> &mut T {
        self.activate(id);
        &mut self.column[id]
    }
}

impl<Id: Serialize, T: Serialize> Serialize for ActiveColumn<Id, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.column.serialize(serializer)
    }
}

impl<'de, Id: SlotId + Deserialize<'de>, T: Deserialize<'de>> Deserialize<'de>
    for ActiveColumn<Id, T>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Column::deserialize(deserializer).map(Self::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::ActorId;

    /// Counts each entry down by one, and returns the slots that it visited.
    fn count_down(column: &mut ActiveColumn<ActorId, u32>) -> Vec<usize> {
        let mut other = Column::default();
        column.iter().for_each(|(id, _)| other.set(id, ()));
        let mut visited: Vec<Vec<usize>> = Vec::new();
        column.visit_active(&mut other, &mut visited, |id, left, (), visited| {
            visited.push(id.slot());
            *left = left.saturating_sub(1);
            *left > 0
        });
        visited.concat()
    }

    #[test]
    fn an_idle_entry_is_left_out_until_it_is_changed() {
        let [near, far] = [3, 300].map(|slot| ActorId::new(slot, 0));
        let mut column = ActiveColumn::default();
        column.set(near, 1);
        column.set(far, 2);
        assert_eq!(count_down(&mut column), [3, 300]);
        assert_eq!(count_down(&mut column), [300]);
        assert!(count_down(&mut column).is_empty());
        column[near] = 1;
        assert_eq!(count_down(&mut column), [3]);
        *column.get_mut(far).unwrap() = 1;
        assert_eq!(count_down(&mut column), [300]);
        // Which were active is not saved.
        let mut restored = ActiveColumn::from((*column).clone());
        assert_eq!(count_down(&mut restored), [3, 300]);
    }
}
