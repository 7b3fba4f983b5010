//! Reading what `simulate` is to play.

use std::fs::File;
use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use gridswarm::ScriptLine;
use gridswarm::front_end::decoded;

use super::units;
use crate::cli::files::{has_extension, note_read};
use crate::cli::requests::{MAX_LINE_BYTES, at_line};

const MAX_LINES: usize = 10_000_000;

#[derive(Default)]
pub struct Script {
    pub lines: Vec<ScriptLine>,
    /// Where in the file each comes from.
    pub line_numbers: Vec<u64>,
    /// Whether the file is a table of units, whose trace has no headings.
    pub is_table: bool,
}

impl Script {
    /// A file that opens with a brace, or is named so, is JSON Lines, and any other CSV.
    pub fn read(path: &Path) -> Result<Self> {
        note_read(path);
        let name = || path.display().to_string();
        let (mut text, mut opening) = (decoded(File::open(path).with_context(name)?), Vec::new());
        text.by_ref().take(4096).read_to_end(&mut opening).with_context(name)?;
        let is_json = match opening.trim_ascii_start().first() {
            Some(b'[') => bail!("{}: a script has one JSON object a line, and is no array", name()),
            first => first == Some(&b'{') || has_extension(path, &["jsonl"]),
        };
        let mut text = opening.chain(text);
        if !is_json {
            return units::read(&mut text, path);
        }
        let (mut script, mut buffer) = (Self::default(), String::new());
        for line in 1.. {
            buffer.clear();
            if at_line(text.by_ref().take(MAX_LINE_BYTES).read_line(&mut buffer), path, line)? == 0
            {
                break;
            }
            at_line(script.parse(&buffer, line), path, line)?;
        }
        Ok(script)
    }

    fn parse(&mut self, text: &str, line: u64) -> Result<()> {
        ensure!((text.len() as u64) < MAX_LINE_BYTES, "the line is longer than 64 MiB");
        ensure!(self.lines.len() < MAX_LINES, "a script has at most {MAX_LINES} lines");
        if !text.trim().is_empty() {
            self.push(text.trim_end().parse()?, line);
        }
        Ok(())
    }

    pub fn push(&mut self, line: ScriptLine, number: u64) {
        self.lines.push(line);
        self.line_numbers.push(number);
    }
}
