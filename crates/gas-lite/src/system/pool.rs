//! Lists that actors share over time. An effect or a run is large, and most actors have none for
//! most of the time, so each would otherwise keep room for the most that it ever had.

/// Lists of up to this many items are exactly as long as they need to be.
const LONGEST: usize = 4;
/// Enough spare lists of one length for the ups and downs of a large battle.
const MOST_SPARES: usize = 256;

/// Empty lists, by their capacity from 1 up. They hold no state, so a clone has none.
#[derive(Debug)]
pub(super) struct Pool<T>([Vec<Vec<T>>; LONGEST]);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T> Clone for Pool<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> Pool<T> {
    /// Makes room in `list` for one more item.
    pub fn reserve(&mut self, list: &mut Vec<T>) {
        if list.len() == list.capacity() && list.len() < LONGEST {
            self.exchange(list, list.len() + 1);
        }
    }

    /// Takes back the room that `list` does not use.
    pub fn shrink(&mut self, list: &mut Vec<T>) {
        if list.len() < list.capacity() && list.capacity() <= LONGEST {
            self.exchange(list, list.len());
        }
    }

    fn exchange(&mut self, list: &mut Vec<T>, capacity: usize) {
        let spare = self.spares(capacity).and_then(Vec::pop);
        let mut old =
            std::mem::replace(list, spare.unwrap_or_else(|| Vec::with_capacity(capacity)));
        list.append(&mut old);
        if let Some(spares) = self.spares(old.capacity())
            && spares.len() < MOST_SPARES
        {
            spares.push(old);
        }
    }

    fn spares(&mut self, capacity: usize) -> Option<&mut Vec<Vec<T>>> {
        self.0.get_mut(capacity.checked_sub(1)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_that_empties_hands_its_memory_to_the_next() {
        let (mut pool, mut first, mut second) = (Pool::default(), Vec::new(), Vec::new());
        for item in 0..2_u64 {
            pool.reserve(&mut first);
            first.push(item);
        }
        assert_eq!((first.as_slice(), first.capacity()), (&[0, 1][..], 2));
        first.remove(0);
        pool.shrink(&mut first);
        assert_eq!((first.as_slice(), first.capacity()), (&[1][..], 1));
        let memory = first.as_ptr();
        first.clear();
        pool.shrink(&mut first);
        pool.reserve(&mut second);
        assert_eq!((first.capacity(), second.as_ptr()), (0, memory));
    }
}
