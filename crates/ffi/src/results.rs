//! Writes into the caller's memory. Make these before acting, so that a refused call does nothing.

use std::ffi::c_char;
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::arguments::{check_count, check_pointer, check_size};
use crate::status::{Result, Status, c_string};

/// Room for one result.
pub(crate) struct Out<T> {
    pointer: *mut T,
    size: usize,
}

impl<T> Out<T> {
    pub unsafe fn new(pointer: *mut T, name: &str) -> Result<Self> {
        check_pointer(pointer, name)?;
        let size = size_of::<T>();
        Ok(Self { pointer, size })
    }

    /// For a struct that may grow, of which the caller knows the first `size` bytes.
    pub unsafe fn sized(pointer: *mut T, size: usize, name: &str) -> Result<Self> {
        check_pointer(pointer, name)?;
        check_size::<T>(size, "item_size")?;
        Ok(Self { pointer, size })
    }

    /// It cannot fail; the result lets it end a call.
    pub fn set(&self, value: T) -> Result {
        // SAFETY: the caller of the constructor gave room for `size` bytes, which `T` has too.
        unsafe { copy(&value, self.pointer.cast(), self.size) };
        Ok(())
    }
}

/// Room for an array, and for its length.
pub(crate) struct List<T> {
    bytes: *mut u8,
    capacity: usize,
    item_size: usize,
    count: Out<usize>,
    item: PhantomData<T>,
}

impl<T> List<T> {
    pub unsafe fn new(items: *mut T, capacity: usize, count: *mut usize) -> Result<Self> {
        if capacity > 0 {
            check_pointer(items, "the buffer")?;
        }
        check_count(capacity, size_of::<T>(), "the buffer")?;
        Ok(Self {
            bytes: items.cast(),
            capacity,
            item_size: size_of::<T>(),
            count: Out::new(count, "count")?,
            item: PhantomData,
        })
    }

    /// For structs that may grow, of which the caller knows the first `item_size` bytes.
    pub unsafe fn sized(
        items: *mut T,
        capacity: usize,
        item_size: usize,
        count: *mut usize,
    ) -> Result<Self> {
        check_size::<T>(item_size, "item_size")?;
        let list = Self::new(items, capacity, count)?;
        Ok(Self { item_size, ..list })
    }

    pub fn fill(self, items: impl IntoIterator<Item = T>) -> Result {
        self.fill_by(|push| items.into_iter().for_each(push))
    }

    /// For a source that hands its items to a callback.
    pub fn fill_by(self, source: impl FnOnce(&mut dyn FnMut(T))) -> Result {
        let mut count = 0;
        source(&mut |item| {
            if count < self.capacity {
                // SAFETY: the caller of the constructor gave room for `capacity` items.
                unsafe {
                    copy(
                        &item,
                        self.bytes.add(count * self.item_size),
                        self.item_size,
                    )
                };
            }
            count += 1;
        });
        self.finish(count)
    }

    fn finish(self, count: usize) -> Result {
        self.count.set(count)?;
        let (capacity, only_counts) = (self.capacity, self.bytes.is_null());
        if count <= capacity || only_counts {
            return Ok(());
        }
        let message = format!("the buffer holds {capacity}, but {count} are needed");
        Err(Status::ShortBuffer.because(message))
    }

    /// For items of one byte.
    fn copy_bytes(self, bytes: &[u8]) -> Result {
        if (1..=self.capacity).contains(&bytes.len()) {
            // SAFETY: the caller of the constructor gave room for `capacity` bytes.
            unsafe {
                self.bytes
                    .copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
            };
        }
        self.finish(bytes.len())
    }
}

impl List<u8> {
    pub fn fill_bytes(self, bytes: &[u8]) -> Result {
        self.copy_bytes(bytes)
    }
}

impl List<c_char> {
    pub fn fill_text(self, text: &str) -> Result {
        self.copy_bytes(c_string(text).as_bytes_with_nul())
    }

    pub fn fill_lines(self, lines: impl IntoIterator<Item: ToString>) -> Result {
        let lines = lines.into_iter().map(|line| line.to_string() + "\n");
        self.fill_text(&lines.collect::<String>())
    }
}

unsafe fn copy<T>(value: &T, to: *mut u8, size: usize) {
    to.copy_from_nonoverlapping(std::ptr::from_ref(value).cast(), size);
}

/// A name from the definitions, as text that is never freed, so that a caller may keep it. The
/// data files bound how many there are, so this is not for text that a game makes as it runs.
pub(crate) fn intern(name: &str) -> *const c_char {
    static NAMES: Mutex<FxHashMap<Box<str>, std::ffi::CString>> =
        Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    match names.get(name) {
        Some(known) => known.as_ptr(),
        None => names.entry(name.into()).or_insert(c_string(name)).as_ptr(),
    }
}
