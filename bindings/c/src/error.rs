//! Failures as a code and a message, and the barrier that no panic crosses.

use std::cell::Cell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use gridswarm::Error;
use gridswarm::formats::FormatError;

/// How a call ended.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GsResult {
    /// It did what was asked.
    Ok = 0,
    /// A pointer is NULL, a length or a size is wrong, or a text is not UTF-8.
    Misuse = 1,
    /// A value, an option, an edit or a command makes no sense.
    Refused = 2,
    /// The unit was removed or never added, or the ticket's request is no longer in the queue.
    Stale = 3,
    /// Every slot of the queue is taken.
    QueueFull = 4,
    /// A file cannot be read, or is no map.
    File = 5,
    /// The bytes are no snapshot of this kind, or are damaged.
    Snapshot = 6,
    /// The system would not give the memory or the threads.
    NoResources = 7,
    /// A fault in the library. Free the handles that the call was changing.
    Internal = 8,
}

pub(crate) struct Failure(GsResult, String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) fn misuse(message: impl Into<String>) -> Failure {
    Failure(GsResult::Misuse, message.into())
}

impl Failure {
    pub fn at_line(self, number: usize) -> Self {
        Self(self.0, format!("line {number}: {}", self.1))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::ValueCount { .. } => GsResult::Misuse,
            Error::UnknownAgent(_) | Error::StaleTicket => GsResult::Stale,
            Error::QueueFull { .. } => GsResult::QueueFull,
            Error::Snapshot(_) => GsResult::Snapshot,
            Error::OutOfMemory { .. } | Error::Threads(_) => GsResult::NoResources,
            _ => GsResult::Refused,
        };
        Self(code, error.to_string())
    }
}

impl From<FormatError> for Failure {
    fn from(error: FormatError) -> Self {
        Self(GsResult::File, error.to_string())
    }
}

const MESSAGE_BYTES: usize = 1024;

thread_local! {
    /// It has no destructor, which would keep the library loaded until the thread ends.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; _]) };
}

/// Runs the body of a function.
pub(crate) fn guard(body: impl FnOnce() -> Outcome) -> GsResult {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => GsResult::Ok,
        Ok(Err(failure)) => report(failure),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            report(Failure(GsResult::Internal, format!("a fault in gridswarm: {text}")))
        }
    }
}

#[cold]
fn report(Failure(code, text): Failure) -> GsResult {
    let (text, mut message) = (text.replace('\0', "\\0"), [0; MESSAGE_BYTES]);
    let length = text.floor_char_boundary(MESSAGE_BYTES - 1);
    message[..length].copy_from_slice(&text.as_bytes()[..length]);
    MESSAGE.set(message);
    code
}

/// Why the last call on this thread that failed did so. It is never NULL, and holds until the next
/// one fails.
#[unsafe(no_mangle)]
pub extern "C" fn gs_error_message() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message() -> &'static str {
        unsafe { std::ffi::CStr::from_ptr(gs_error_message()) }.to_str().unwrap()
    }

    #[test]
    fn a_panic_is_a_code_and_a_long_message_is_cut_between_characters() {
        assert_eq!(guard(|| panic!("index {}", 7)), GsResult::Internal);
        assert_eq!(message(), "a fault in gridswarm: index 7");
        assert_eq!(guard(|| Err(misuse("é".repeat(600)))), GsResult::Misuse);
        assert_eq!(message(), "é".repeat(511));
    }
}
