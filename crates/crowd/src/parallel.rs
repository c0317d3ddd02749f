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

/// Calls `work` with the first index of each batch of three slices of one length, the batch of
/// each, and that batch's own output.
pub(crate) fn for_each_batch<A: Send, B: Send, C: Send, O: Send>(
    (first, second, third): (&mut [A], &mut [B], &mut [C]),
    outputs: &mut [O],
    work: impl Fn(u32, &mut [A], &mut [B], &mut [C], &mut O) + Sync,
) {
    let run = |(index, (((first, second), third), output))| {
        work((index * BATCH) as u32, first, second, third, output)
    };
    #[cfg(feature = "rayon")]
    if outputs.len() > 1 && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        let batches = (first.par_chunks_mut(BATCH))
            .zip(second.par_chunks_mut(BATCH))
            .zip(third.par_chunks_mut(BATCH));
        // Left to itself, rayon makes a few long pieces, and a thread waits out the last.
        let batches = batches.zip(outputs).with_max_len(1);
        return batches.enumerate().for_each(run);
    }
    let batches = (first.chunks_mut(BATCH))
        .zip(second.chunks_mut(BATCH))
        .zip(third.chunks_mut(BATCH));
    batches.zip(outputs).enumerate().for_each(run);
}
