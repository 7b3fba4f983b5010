//! The library's errors as Python's exceptions.

use gridswarm::formats::{FormatError, FormatErrorKind};
use gridswarm::{Cell, Error};
use pyo3::exceptions::{PyFileNotFoundError, PyMemoryError, PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;

/// An exception, into which `?` turns any error of the library.
pub struct Failure(PyErr);

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn value(message: impl ToString) -> Self {
        Self(PyValueError::new_err(message.to_string()))
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::OutOfMemory { .. } => Self(PyMemoryError::new_err(error.to_string())),
            Error::UnknownKey { .. } => Self(PyTypeError::new_err(error.to_string())),
            Error::Threads(_) => Self(PyOSError::new_err(error.to_string())),
            Error::SourceBlocked(Cell { x, y }) => {
                Self::value(format!("the unit cannot stand at the source ({y}, {x})"))
            }
            Error::OutOfBounds(Cell { x, y }) => {
                Self::value(format!("the point ({y}, {x}) is outside the grid"))
            }
            _ => Self::value(error),
        }
    }
}

impl From<FormatError> for Failure {
    fn from(error: FormatError) -> Self {
        match error.kind() {
            // From the number, Python makes the right subclass, such as `FileNotFoundError`.
            FormatErrorKind::Io(cause) if let Some(number) = cause.raw_os_error() => {
                let file = error.file().map(|file| file.as_os_str().to_owned());
                Self(PyOSError::new_err((number, cause.to_string(), file)))
            }
            FormatErrorKind::Ambiguous(_) => Self::value(format!(
                "{error}; say what is not 0 with values=\"open\" or values=\"walls\", or give values=\"weights\""
            )),
            FormatErrorKind::Band { given: None, .. } => {
                Self::value(format!("{error}; choose one with `band`"))
            }
            FormatErrorKind::CellSize(_) => Self::value(format!("{error} with `cell_size`")),
            FormatErrorKind::MapNotFound(_) => {
                Self(PyFileNotFoundError::new_err(error.to_string()))
            }
            FormatErrorKind::Grid(Error::OutOfMemory { .. }) => {
                Self(PyMemoryError::new_err(error.to_string()))
            }
            _ => Self::value(error),
        }
    }
}
