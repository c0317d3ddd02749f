//! The one place that knows whether there are threads.

/// Calls `work` on every item, on the caller's rayon pool if there is one.
#[cfg(feature = "rayon")]
pub(crate) fn for_each<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync) {
    use rayon::prelude::*;
    if items.len() > 1 && rayon::current_num_threads() > 1 {
        items.par_iter_mut().for_each(&work);
    } else {
        items.iter_mut().for_each(work);
    }
}

#[cfg(not(feature = "rayon"))]
pub(crate) fn for_each<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync) {
    items.iter_mut().for_each(work);
}

/// Enough agents to repay handing them to another thread.
pub(crate) const BATCH: usize = 128;

/// Calls `work` with the first index of each batch of two slices of one length, the batch of
/// each, and that batch's own output.
pub(crate) fn for_each_batch<A: Send, B: Send, O: Send>(
    first: &mut [A],
    second: &mut [B],
    outputs: &mut [O],
    work: impl Fn(u32, &mut [A], &mut [B], &mut O) + Sync,
) {
    #[cfg(feature = "rayon")]
    if outputs.len() > 1 && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        let batches = first
            .par_chunks_mut(BATCH)
            .zip(second.par_chunks_mut(BATCH));
        // Left to itself, rayon makes a few long pieces, and a thread waits out the last.
        return batches.zip(outputs).with_max_len(1).enumerate().for_each(
            |(index, ((first, second), output))| {
                work((index * BATCH) as u32, first, second, output)
            },
        );
    }
    let batches = first.chunks_mut(BATCH).zip(second.chunks_mut(BATCH));
    for (index, ((first, second), output)) in batches.zip(outputs).enumerate() {
        work((index * BATCH) as u32, first, second, output);
    }
}
