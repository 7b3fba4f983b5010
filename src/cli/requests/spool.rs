//! Keeping what comes down a pipe, so that it can be read many times over.

use std::io::{BufRead, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use tempfile::SpooledTempFile;

use super::at_line;

/// How much of a pipe is kept in memory before it moves to a temporary file.
const MEMORY_BYTES: usize = 16 << 20;

/// Copies `text` to its end. It stops at `limit` bytes in a row with none of `ends` among them,
/// so that an endless line is refused, and does not fill the disk.
pub fn spool(
    mut text: impl BufRead,
    path: &Path,
    ends: &[u8],
    limit: u64,
) -> Result<SpooledTempFile> {
    let mut copy = tempfile::spooled_tempfile(MEMORY_BYTES);
    let (mut line, mut unended) = (1, 0);
    loop {
        let bytes = text.fill_buf().with_context(|| path.display().to_string())?;
        let count = bytes.len();
        if count == 0 {
            copy.rewind()?;
            return Ok(copy);
        }
        line += bytes.iter().filter(|&&byte| byte == b'\n').count() as u64;
        unended = match bytes.iter().rposition(|byte| ends.contains(byte)) {
            Some(end) => (count - 1 - end) as u64,
            None => unended + count as u64,
        };
        if unended > limit {
            let too_long = anyhow!("the line is longer than {} MiB", limit >> 20);
            return at_line(Err(too_long), path, line);
        }
        copy.write_all(bytes).context("cannot keep the input in a temporary file")?;
        text.consume(count);
    }
}
