//! Sharing out a pass over the actors among threads.

use rayon::iter::plumbing::{Producer, ProducerCallback};
use rayon::prelude::*;

/// Fewer entries than this are not worth handing to another thread.
pub(super) const BATCH: usize = 128;

/// Works through some batches on the current rayon pool. If each writes to its own output, reading
/// those in order gives the same for any number of threads.
pub(super) fn for_each_batch<Batch: Send>(
    batches: impl IndexedParallelIterator<Item = Batch>,
    work: impl Fn(Batch) + Sync,
) {
    // Sharing one copy of `work` between the two branches halves the code.
    let work: &(dyn Fn(Batch) + Sync) = &work;
    // A small game never asks for the pool, and so never starts its threads.
    if batches.len() > 1 && rayon::current_num_threads() > 1 {
        // Left to itself, rayon makes a few long pieces, and one thread waits for the last.
        batches.with_max_len(1).for_each(work);
    } else {
        batches.with_producer(OnThisThread(work));
    }
}

struct OnThisThread<'a, Batch>(&'a dyn Fn(Batch));

impl<Batch> ProducerCallback<Batch> for OnThisThread<'_, Batch> {
    type Output = ();

    fn callback<P: Producer<Item = Batch>>(self, producer: P) {
        producer.into_iter().for_each(self.0);
    }
}
