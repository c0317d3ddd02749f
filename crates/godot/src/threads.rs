//! Which threads a step or a bake runs on.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread::{Builder, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A pool whose one thread is the first to use it. Parallel work that begins on that thread then
/// stays there, and rayon's global pool never starts.
static MAIN: LazyLock<ThreadPool> = LazyLock::new(|| {
    let builder = ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    builder.build().expect("this starts no thread")
});

static WORKERS: Mutex<Option<(ThreadPool, Vec<JoinHandle<()>>)>> = Mutex::new(None);

#[derive(Clone, Copy)]
pub enum Threads {
    /// Godot's main thread alone, which is the only one that may ask its physics.
    Main,
    /// A worker for each core, while the main thread waits.
    Workers,
}

impl Threads {
    pub fn run<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        match self {
            Self::Main => MAIN.install(work),
            Self::Workers => {
                let mut workers = WORKERS.lock().unwrap_or_else(PoisonError::into_inner);
                workers.get_or_insert_with(start_workers).0.install(work)
            }
        }
    }
}

/// Call this on the main thread, before any work.
pub fn claim_main_thread() {
    LazyLock::force(&MAIN);
}

fn start_workers() -> (ThreadPool, Vec<JoinHandle<()>>) {
    let mut threads = Vec::new();
    let builder = ThreadPoolBuilder::new().spawn_handler(|worker| {
        threads.push(Builder::new().spawn(|| worker.run())?);
        Ok(())
    });
    let pool = builder.build().expect("the system can start threads");
    (pool, threads)
}

/// Waits for the workers to end. One that still ran when the library is unloaded would crash.
pub fn stop_workers() {
    let workers = WORKERS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .take();
    if let Some((pool, threads)) = workers {
        drop(pool);
        for thread in threads {
            // A worker passes its panics to the caller of `run`.
            _ = thread.join();
        }
    }
}
