//! How a call ends: its status, and the message that goes with it.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use skirmish::crowd::CrowdError;
use skirmish::gas_lite::Refusal;
use skirmish::navmesh::{self, ChangeError};
use skirmish::{SimError, TerrainError};

/// How a call ended. For anything but success, `skirmish_last_error` says why.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Status {
    /// It succeeded.
    Ok,
    /// A pointer is null or misaligned.
    BadPointer,
    /// A handle or an id names nothing, or a thing of another kind.
    Stale,
    /// A buffer is too short. The count that it needs has been written.
    ShortBuffer,
    /// Text is not UTF-8.
    BadText,
    /// A name is unknown, or a number is out of range or not finite.
    Invalid,
    /// The two halves of a step did not take turns.
    OutOfOrder,
    /// Another thread, or the call that this one is inside, is using the handle.
    Busy,
    /// The game's rules do not allow it now, as when an ability is on cooldown.
    Refused,
    /// A file cannot be read, or has mistakes.
    BadFile,
    /// A save is damaged, or is for other definitions or ground.
    BadSave,
    /// A fault in Skirmish. If the call was changing a handle, that can now only be destroyed.
    Panic,
}

/// A status other than success, with its message.
pub(crate) struct Failure(Status, String);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Status {
    pub(crate) fn because(self, message: impl Display) -> Failure {
        Failure(self, message.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The message of the last call that failed on this thread, or an empty one. It is valid until
/// another call fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_last_error() -> *const c_char {
    let message = LAST_ERROR.try_with(|message| message.borrow().as_ptr());
    message.unwrap_or(c"".as_ptr())
}

/// Runs the body of an exported function, so that neither an error nor a panic leaves it.
pub(crate) fn call(body: impl FnOnce() -> Result) -> Status {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(failure)) => report(failure),
        Err(panic) => report(Status::Panic.because(panic_message(&*panic))),
    }
}

fn report(Failure(status, message): Failure) -> Status {
    // A destructor of the caller's may run after the thread's own storage has gone.
    _ = LAST_ERROR.try_with(|last| last.replace(c_string(&message)));
    status
}

fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
    format!("a fault in Skirmish: {}", text.unwrap_or("no message"))
}

/// A NUL would cut the text short in C, so it becomes the replacement character.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// The failure for an id that names no `kind`.
pub(crate) fn stale(kind: &str) -> Failure {
    Status::Stale.because(format_args!("there is no such {kind}"))
}

/// Turns the answer of a call that says whether the thing was there into a result.
pub(crate) fn found(was_there: bool, kind: &str) -> Result {
    was_there.then_some(()).ok_or_else(|| stale(kind))
}

/// Applies every item of the array `name`, and fails as the first that failed did.
pub(crate) fn each<T>(items: &[T], name: &str, mut apply: impl FnMut(&T) -> Result) -> Result {
    let mut first = Ok(());
    for (index, item) in items.iter().enumerate() {
        let place = |Failure(status, why)| status.because(format_args!("{name}[{index}]: {why}"));
        first = first.and(apply(item).map_err(place));
    }
    first
}

impl From<SimError> for Failure {
    fn from(error: SimError) -> Self {
        let status = match &error {
            SimError::UnknownActor(_)
            | SimError::UnknownController(_)
            | SimError::Terrain(TerrainError::NoSuchFixture | TerrainError::NoSuchPlatform) => {
                Status::Stale
            }
            SimError::OutOfStep => Status::OutOfOrder,
            SimError::Refused(Refusal::BadNumber | Refusal::MissingSetByCaller(_))
            | SimError::Refused(Refusal::NoSource) => Status::Invalid,
            SimError::Refused(_) | SimError::CannotActivate(_) => Status::Refused,
            _ => Status::Invalid,
        };
        status.because(error)
    }
}

impl From<CrowdError> for Failure {
    fn from(error: CrowdError) -> Self {
        match error {
            CrowdError::StaleAgent(_) => stale("agent"),
            _ => Status::Invalid.because(error),
        }
    }
}

impl From<ChangeError> for Failure {
    fn from(error: ChangeError) -> Self {
        match error {
            ChangeError::Stale => Status::Stale.because(error),
            _ => Status::Invalid.because(error),
        }
    }
}

macro_rules! statuses {
    ($($error:ty => $status:ident,)*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Status::$status.because(error)
            }
        }
    )*};
}

statuses! {
    skirmish::Fault => Invalid,
    TerrainError => Invalid,
    navmesh::BakeError => Invalid,
    navmesh::LinkError => Invalid,
    skirmish::blackboard::KeyError => Invalid,
    skirmish::motion_warp::PlayError => Invalid,
    navmesh::FileError => BadFile,
    skirmish::import::ImportError => BadFile,
    skirmish::load::LoadError => BadFile,
    skirmish::SnapshotError => BadSave,
}
