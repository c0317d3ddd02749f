//! Runs work for each tile, in parallel with feature `rayon`.

/// Maps in order, in parallel where that is compiled in.
pub(crate) fn map_tiles<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> U + Send + Sync,
) -> Vec<U> {
    #[cfg(feature = "rayon")]
    if items.len() > 1 {
        use rayon::prelude::*;
        // Tiles differ widely in cost, so each is a job of its own.
        return items.par_iter().with_max_len(1).map(work).collect();
    }
    items.iter().map(work).collect()
}
