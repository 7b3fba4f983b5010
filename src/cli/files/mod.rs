//! The files that a command reads and writes, under one rule: nothing is lost.
//!
//! - A file that was read is never written, under any name. Readers call [`note_read`].
//! - An output that cannot be written is found before the run, by [`OutputFile::reserve`].
//! - A file is replaced only once the new one is whole. Pipes and devices are written in place.
//!
//! [`OutputFile`] is the only way to write: `clippy.toml` forbids the others in this program.

mod inputs;
mod output;

use std::path::Path;

pub use inputs::{check_standard_output, note_read, note_standard_input};
pub use output::OutputFile;

/// Whether the name ends in one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}
