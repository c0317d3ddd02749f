//! The objects that a caller owns. A handle is a number that is never reused, and not a pointer,
//! so that a stale one is an error and no crash.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock, TryLockError};

use crate::status::{Failure, Result, Status, call};

/// Files in memory, in place of the disk.
pub type Files = u64;
/// Checked archetypes, trees, queries and abilities, from data files.
pub type Definitions = u64;
/// Definitions together with a level and a cast.
pub type Scenario = u64;
/// The triangles of a level.
pub type Scenery = u64;
/// Scenery with its navmeshes, on which any number of simulations can stand.
pub type Ground = u64;
/// A world of actors that sense, think, walk and fight.
pub type Sim = u64;
/// A navmesh alone, for paths or a crowd with no simulation.
pub type Navmesh = u64;
/// Agents that walk and avoid each other, with no simulation.
pub type Crowd = u64;
/// A recording for the debugger's page.
pub type Recorder = u64;
/// A server on this computer, by which the debugger's page follows the game as it runs.
pub type Live = u64;

static OBJECTS: RwLock<BTreeMap<u64, Arc<dyn Any + Send + Sync>>> = RwLock::new(BTreeMap::new());

/// Above every small number, so that a count or an actor's id is not taken for a handle.
static NEXT_HANDLE: AtomicU64 = AtomicU64::new(0x534b << 48);

/// What a handle stands for.
pub(crate) trait Object: Any + Send + Sync + Sized {
    /// The kind of handle, for messages.
    const KIND: &str;

    fn into_handle(self) -> u64 {
        let handle = NEXT_HANDLE.fetch_add(1, Ordering::Relaxed);
        let mut objects = OBJECTS.write().unwrap_or_else(PoisonError::into_inner);
        objects.insert(handle, Arc::new(RwLock::new(self)));
        handle
    }

    fn read<T>(handle: u64, reader: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let object = find::<Self>(handle)?;
        reader(&*object.try_read().map_err(unavailable::<Self, _>)?)
    }

    fn change<T>(handle: u64, changer: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let object = find::<Self>(handle)?;
        changer(&mut *object.try_write().map_err(unavailable::<Self, _>)?)
    }
}

fn find<T: Object>(handle: u64) -> Result<Arc<RwLock<T>>> {
    let objects = OBJECTS.read().unwrap_or_else(PoisonError::into_inner);
    let object = objects.get(&handle).cloned();
    let fault = match object.map(Arc::downcast) {
        Some(Ok(object)) => return Ok(object),
        Some(Err(_)) => "is of another kind",
        None if handle == 0 => "is 0",
        None => "was destroyed, or never made",
    };
    Err(Status::Stale.because(format_args!("the {} handle {fault}", T::KIND)))
}

/// Waiting for the lock would never end in a callback of the call that holds it.
fn unavailable<T: Object, Guard>(error: TryLockError<Guard>) -> Failure {
    let (status, why) = match error {
        TryLockError::WouldBlock => (Status::Busy, "is in use by another call"),
        TryLockError::Poisoned(_) => (Status::Panic, "was left broken by an earlier fault"),
    };
    status.because(format_args!("the {} handle {why}", T::KIND))
}

/// Frees a handle of any kind. What was made from it stays valid, and a call that is using it
/// runs to its end.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_destroy(handle: u64) -> Status {
    call(|| {
        let mut objects = OBJECTS.write().unwrap_or_else(PoisonError::into_inner);
        let object = objects.remove(&handle);
        // Freeing a large world must not hold up other threads' calls.
        drop(objects);
        let stale = || Status::Stale.because("the handle was destroyed, or never made");
        object.map(drop).ok_or_else(stale)
    })
}
