//! Reads and checks what the caller passes. `name` is always that of the parameter.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::{Result, Status};

pub(crate) fn check_pointer<T>(pointer: *const T, name: &str) -> Result {
    let fault = match pointer {
        _ if pointer.is_null() => "null",
        _ if !pointer.is_aligned() => "misaligned",
        _ => return Ok(()),
    };
    Err(Status::BadPointer.because(format_args!("`{name}` is {fault}")))
}

/// Passes a number of items that could be in memory. A negative one that was cast is not.
pub(crate) fn check_count(count: usize, item_size: usize, name: &str) -> Result {
    match count.checked_mul(item_size).map(isize::try_from) {
        Some(Ok(_)) => Ok(()),
        _ => Err(Status::Invalid.because(format_args!("`{name}` cannot hold {count} items"))),
    }
}

/// Passes the size that a caller has for `T`. An earlier header gives a smaller one.
pub(crate) fn check_size<T>(size: usize, name: &str) -> Result {
    let own = size_of::<T>();
    if (1..=own).contains(&size) && size.is_multiple_of(size_of::<u32>()) {
        return Ok(());
    }
    Err(Status::Invalid.because(format_args!(
        "`{name}` is {size}, but the struct has {own} bytes in this library; \
         it was not set, or the header is from a later release"
    )))
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    check_pointer(pointer, name)?;
    let text = CStr::from_ptr(pointer).to_str();
    text.map_err(|error| Status::BadText.because(format_args!("`{name}` is not UTF-8: {error}")))
}

pub(crate) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<Option<&'a str>> {
    (!pointer.is_null())
        .then(|| text(pointer, name))
        .transpose()
}

pub(crate) unsafe fn optional<T>(pointer: *const T) -> Option<T> {
    (!pointer.is_null()).then(|| pointer.read_unaligned())
}

pub(crate) unsafe fn slice<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_pointer(items, name)?;
    check_count(count, size_of::<T>(), name)?;
    Ok(std::slice::from_raw_parts(items, count))
}

pub(crate) fn finite(number: f32, name: &str) -> Result<f32> {
    let refusal =
        || Status::Invalid.because(format_args!("`{name}` is {number}, but must be finite"));
    number.is_finite().then_some(number).ok_or_else(refusal)
}

/// A struct of settings that may grow in a later release.
///
/// A new field goes after the last, at an offset no less than the struct's former size.
///
/// # Safety
/// It is `repr(C)`, its first field is `size: u32`, and it holds no pointer or bare enum.
pub(crate) unsafe trait Def: Default {
    /// The caller's fields over the defaults, or for null the defaults alone.
    unsafe fn read(pointer: *const Self) -> Result<Self> {
        let mut def = Self::default();
        if let Some(size) = optional(pointer.cast::<u32>()) {
            check_size::<Self>(size as usize, "size")?;
            let bytes = (&raw mut def).cast::<u8>();
            bytes.copy_from_nonoverlapping(pointer.cast(), size as usize);
        }
        Ok(def)
    }

    /// Writes as much of it as the caller has room for.
    unsafe fn write(mut self, pointer: *mut Self, size: usize) -> Result {
        check_pointer(pointer, "def")?;
        check_size::<Self>(size, "item_size")?;
        let own = &raw mut self;
        own.cast::<u32>().write(size as u32);
        pointer
            .cast::<u8>()
            .copy_from_nonoverlapping(own.cast(), size);
        Ok(())
    }
}

/// An enum that the caller passes. C lets it hold any number, so it comes as a `MaybeUninit`,
/// which the header shows as the enum itself.
///
/// # Safety
/// It is `repr(u32)`, and its variants are numbered from 0 to `LAST`.
pub(crate) unsafe trait Choice: Copy {
    const LAST: u32;
}

pub(crate) unsafe fn choice<E: Choice>(raw: MaybeUninit<E>, name: &str) -> Result<E> {
    let (number, last) = (raw.as_ptr().cast::<u32>().read(), E::LAST);
    if number > last {
        let message = format!("`{name}` is {number}, but must be from 0 to {last}");
        return Err(Status::Invalid.because(message));
    }
    Ok(raw.assume_init())
}
