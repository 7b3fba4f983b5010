//! From a caller's pointers to references. Each is unsafe for the reason that the header gives: a
//! pointer that is not null must be valid for the call.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use gridswarm::Error;

use crate::error::{Failure, Outcome, misuse};

#[cold]
fn null(name: &str) -> Failure {
    misuse(format!("`{name}` is NULL"))
}

pub(crate) unsafe fn shared<'a, T>(pointer: *const T, name: &str) -> Outcome<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

pub(crate) unsafe fn unique<'a, T>(pointer: *mut T, name: &str) -> Outcome<&'a mut T> {
    unsafe { pointer.as_mut() }.ok_or_else(|| null(name))
}

/// Where a result goes. Take it before changing anything, so that a refusal changes nothing.
pub(crate) unsafe fn output<'a, T>(pointer: *mut T, name: &str) -> Outcome<&'a mut MaybeUninit<T>> {
    unsafe { unique(pointer.cast(), name) }
}

fn check_array<T>(pointer: *const T, count: usize, name: &str) -> Outcome {
    if pointer.is_null() {
        Err(null(name))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(misuse(format!("`{name}` cannot have {count} items")))
    } else {
        Ok(())
    }
}

pub(crate) unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(pointer, count, name)?;
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

pub(crate) unsafe fn outputs<'a, T>(
    pointer: *mut T,
    count: usize,
    name: &str,
) -> Outcome<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(pointer, count, name)?;
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer.cast(), count) })
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    let bytes = unsafe { CStr::from_ptr(shared(pointer, name).map(|_| pointer)?) };
    bytes.to_str().map_err(|_| misuse(format!("`{name}` is not UTF-8")))
}

/// A struct that later versions may add to.
///
/// # Safety
/// Its first field is its size as a `usize`, and all zeros are a valid value.
pub(crate) unsafe trait Growable: Copy {}

unsafe fn size_given<T: Growable>(pointer: *const T, name: &str) -> Outcome<usize> {
    const MOST: usize = 4096;
    let size = *unsafe { shared(pointer.cast::<usize>(), name) }?;
    let is_possible = (1..=MOST).contains(&size) && size.is_multiple_of(align_of::<usize>());
    is_possible.then_some(size).ok_or_else(|| misuse(format!("set `{name}->size` to its sizeof")))
}

/// Fields that the caller lacks are zero, and so must those be that this version lacks.
pub(crate) unsafe fn read<T: Growable>(pointer: *const T, name: &str) -> Outcome<T> {
    let (size, mut value) = (unsafe { size_given(pointer, name) }?, MaybeUninit::<T>::zeroed());
    let (known, bytes) = (size.min(size_of::<T>()), pointer.cast::<u8>());
    if unsafe { array(bytes.add(known), size - known, name) }?.iter().any(|&byte| byte != 0) {
        return Err(misuse(format!("`{name}` uses fields that need a later gridswarm")));
    }
    unsafe { bytes.copy_to_nonoverlapping(value.as_mut_ptr().cast(), known) };
    Ok(unsafe { value.assume_init() })
}

/// Fills in the fields that both sides know, and leaves the caller's size.
pub(crate) unsafe fn write<T: Growable>(pointer: *mut T, name: &str, value: T) -> Outcome {
    let size = unsafe { size_given(pointer, name) }?;
    unsafe {
        pointer.cast::<u8>().copy_from((&raw const value).cast(), size.min(size_of::<T>()));
        pointer.cast::<usize>().write(size);
    }
    Ok(())
}

/// Hands the caller a new handle, or null if it cannot be made.
pub(crate) unsafe fn create<T>(handle: *mut *mut T, make: impl FnOnce() -> Outcome<T>) -> Outcome {
    let handle = unsafe { output(handle, "out") }?.write(std::ptr::null_mut());
    *handle = Box::into_raw(Box::new(make()?));
    Ok(())
}

pub(crate) unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        _ = catch_unwind(AssertUnwindSafe(|| drop(unsafe { Box::from_raw(handle) })));
    }
}

/// Empties `list`, and makes room for a `count` that the caller chose.
pub(crate) fn clear_for<T>(list: &mut Vec<T>, count: usize) -> Outcome {
    list.clear();
    let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
    Ok(list.try_reserve(count).map_err(|_| Error::OutOfMemory { bytes })?)
}
