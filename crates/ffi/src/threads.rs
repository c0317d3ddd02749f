//! Which threads do the work. Left to itself, rayon would start one for each core.

use std::mem::transmute;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, PoisonError, RwLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::status::{Status, call};

/// Far more than a step can use, and few enough to refuse a negative number that was cast.
const THREAD_LIMIT: u32 = 1024;

static WORKERS: RwLock<Option<Arc<ThreadPool>>> = RwLock::new(None);

/// Sets how many threads share each step and each bake, for the whole process: up to 1,024, or 0
/// for one for each core. With 1, the default, a call works on the thread that makes it and none
/// is started. Results are the same for any number.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_set_threads(threads: u32) -> Status {
    call(|| {
        if threads > THREAD_LIMIT {
            let message = format!("`threads` is {threads}, but must be at most {THREAD_LIMIT}");
            return Err(Status::Invalid.because(message));
        }
        let builder = ThreadPoolBuilder::new()
            .num_threads(threads as usize)
            .thread_name(|index| format!("skirmish-{index}"));
        let pool = (threads != 1).then(|| builder.build()).transpose();
        let pool = pool.map_err(|error| Status::Invalid.because(error))?;
        *WORKERS.write().unwrap_or_else(PoisonError::into_inner) = pool.map(Arc::new);
        Ok(())
    })
}

/// Does work that may be parallel on the workers, or with none on this thread.
pub(crate) fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let workers = WORKERS
        .read()
        .unwrap_or_else(PoisonError::into_inner)
        .clone();
    match workers {
        Some(pool) => pool.install(work),
        // A physics callback is inside a pool already.
        None if rayon::current_thread_index().is_some() => work(),
        None => {
            let mut outcome = None;
            run_as_pool(Box::new(|| {
                outcome = Some(catch_unwind(AssertUnwindSafe(work)))
            }));
            let outcome = outcome.expect("a pool runs its jobs before it ends");
            outcome.unwrap_or_else(|panic| resume_unwind(panic))
        }
    }
}

/// Makes this thread the one worker of a pool for the length of a job. rayon's own
/// `use_current_thread` does so for good, and leaks the pool when the thread ends.
fn run_as_pool(job: Box<dyn FnOnce() + Send + '_>) {
    let mut worker = None;
    let builder = ThreadPoolBuilder::new()
        .num_threads(1)
        .spawn_handler(|thread| {
            worker = Some(thread);
            Ok(())
        });
    let pool = builder
        .build()
        .expect("no thread is started, so nothing can fail");
    // SAFETY: only `run` below can call the job, and it returns when the job has.
    pool.spawn(unsafe {
        transmute::<Box<dyn FnOnce() + Send + '_>, Box<dyn FnOnce() + Send>>(job)
    });
    drop(pool);
    worker.expect("the pool asked for its thread").run();
}
