//! Writing the files that commands make.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Creates the file at `path` and has `fill` write it. Any error names the file.
pub fn write_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let write = || {
        let mut out = BufWriter::new(File::create(path)?);
        fill(&mut out)?;
        anyhow::Ok(out.flush()?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses an output that would replace an input.
pub fn ensure_distinct(output: &Path, input: &Path) -> Result<()> {
    let real = |path| fs::canonicalize(path).ok();
    ensure!(
        real(output).is_none_or(|output| Some(output) != real(input)),
        "{} is an input, so it cannot be the output too",
        output.display()
    );
    Ok(())
}

/// Whether the name ends in one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}
