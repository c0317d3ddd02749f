//! Runs work for each tile, in parallel with feature `rayon`.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Maps in order, in parallel where that is compiled in.
pub(crate) fn map_tiles<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let results: Vec<Mutex<Option<U>>> = items.iter().map(|_| Mutex::new(None)).collect();
    for_each_index(items.len(), &|index| {
        *lock(&results[index]) = Some(work(&items[index]));
    });
    results
        .into_iter()
        .filter_map(|result| lock(&result).take())
        .collect()
}

/// Like [`map_tiles`], with buffers that one tile passes on to the next. Allocating them afresh
/// would make the system map and clear their pages for every tile.
pub(crate) fn map_tiles_with<S: Default + Send, T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&mut S, &T) -> U + Sync,
) -> Vec<U> {
    let idle = Mutex::new(Vec::new());
    map_tiles(items, |item| {
        let mut scratch = lock(&idle).pop().unwrap_or_default();
        let result = work(&mut scratch, item);
        lock(&idle).push(scratch);
        result
    })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It is not generic, so rayon's code is compiled only once.
fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    #[cfg(feature = "rayon")]
    if count > 1 {
        use rayon::prelude::*;
        // Tiles differ widely in cost, so each is a job of its own.
        return (0..count).into_par_iter().with_max_len(1).for_each(work);
    }
    (0..count).for_each(work);
}
