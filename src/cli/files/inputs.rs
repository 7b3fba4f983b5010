//! The record of what this process has read.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use parking_lot::Mutex;
use same_file::Handle;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Input {
    /// Kept by name, since a run may read more files than it can hold open.
    File(PathBuf),
    StandardInput,
}

static INPUTS: Mutex<BTreeSet<Input>> = Mutex::new(BTreeSet::new());

/// Records that the file at `path` is read, so that no output can replace it.
pub fn note_read(path: &Path) {
    INPUTS.lock().insert(Input::File(path.to_owned()));
}

/// The same for the file that standard input comes from, if it comes from one.
pub fn note_standard_input() {
    INPUTS.lock().insert(Input::StandardInput);
}

/// Refuses to print into an input, as `>> FILE` would have it. Call it once the inputs are open.
pub fn check_standard_output() -> Result<()> {
    match regular(Handle::stdout()).and_then(|output| input_that_is(&output)) {
        Some(input) => bail!("standard output leads into {input}, which is an input"),
        None => Ok(()),
    }
}

/// The name of the input that is the same file as `output`, if one is.
pub(super) fn input_that_is(output: &Handle) -> Option<String> {
    INPUTS.lock().iter().find_map(|input| {
        let (handle, name) = match input {
            Input::File(path) => (identity(path), path.display().to_string()),
            Input::StandardInput => (regular(Handle::stdin()), "standard input".into()),
        };
        (handle? == *output).then_some(name)
    })
}

/// What all names of a regular file share. Anything else is left unopened, as a pipe would block.
pub(super) fn identity(path: &Path) -> Option<Handle> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Handle::from_path(path).ok()
}

fn regular(stream: io::Result<Handle>) -> Option<Handle> {
    stream.ok().filter(|stream| stream.as_file().metadata().is_ok_and(|file| file.is_file()))
}
