//! Snapshots on their way to the caller.

use crate::arguments::{create, free, output, shared};
use crate::error::{GsResult, guard};

/// Holds the last snapshot that was saved into it.
pub struct GsBytes(pub(crate) Vec<u8>);

/// Makes an empty one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_bytes_new(out: *mut *mut GsBytes) -> GsResult {
    guard(|| unsafe { create(out, || Ok(GsBytes(Vec::new()))) })
}

/// Frees it. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_bytes_free(bytes: *mut GsBytes) {
    unsafe { free(bytes) }
}

/// Lends its bytes, until it is next saved into or freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_bytes_view(
    bytes: *const GsBytes,
    data: *mut *const u8,
    length: *mut usize,
) -> GsResult {
    guard(|| unsafe {
        let GsBytes(bytes) = shared(bytes, "bytes")?;
        output(data, "data")?.write(bytes.as_ptr());
        output(length, "length")?.write(bytes.len());
        Ok(())
    })
}
