//! A request file that can be read many times over, so that it is never held in memory.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use gridswarm::Grid;
use gridswarm::formats::{Scenario, ScenarioStep};

use super::{Action, Ask, Defaults, Edit, Step, csv_rows, json_lines};
use crate::cli::map_args::MapArgs;

/// How much of a pipe is kept in memory before it moves to a temporary file.
const SPOOL_BYTES: usize = 16 << 20;

pub struct RequestFile {
    /// What messages call it. A scenario's other files are sought beside this.
    path: PathBuf,
    bytes: Box<dyn Rewindable>,
    format: Format,
    map_args: MapArgs,
}

trait Rewindable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Rewindable for T {}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Scenario,
    Csv,
    JsonLines,
}

impl RequestFile {
    /// Opens the file at `path`, or standard input for `-`.
    pub fn open(path: &Path, map_args: &MapArgs) -> Result<Self> {
        let name = if path == "-" { Path::new("<stdin>") } else { path };
        let opened =
            rewindable(path).and_then(|mut bytes| Ok((format_of(path, &mut bytes)?, bytes)));
        let (format, bytes) = opened.with_context(|| name.display().to_string())?;
        Ok(Self { path: name.to_owned(), bytes, format, map_args: map_args.clone() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The grid that the file starts from: that of `map`, or else the one that a scenario names.
    pub fn grid(&mut self, map: Option<&Path>) -> Result<Grid> {
        match (self.format, map) {
            (Format::Scenario, Some(map)) => Ok(self.scenario()?.grid_from(map)?),
            (Format::Scenario, None) => Ok(self.scenario()?.grid()?),
            (_, Some(map)) => self.map_args.load(map),
            (_, None) => {
                bail!("{}: only a scenario names its map; give one with --map", self.path.display())
            }
        }
    }

    /// Reads the file from its start, and stops at the first error, its own or `visit`'s.
    pub fn for_each(
        &mut self,
        defaults: &Defaults,
        mut visit: impl FnMut(Step) -> Result<()>,
    ) -> Result<()> {
        self.bytes.rewind()?;
        match self.format {
            Format::Csv => csv_rows::read(text(&mut self.bytes), &self.path, defaults, visit),
            Format::JsonLines => {
                json_lines::read(text(&mut self.bytes), &self.path, defaults, visit)
            }
            Format::Scenario => {
                let mut scenario = self.scenario()?;
                while let Some(step) = scenario.next() {
                    visit(Step { line: scenario.line(), action: action(step?, defaults)? })?;
                }
                Ok(())
            }
        }
    }

    fn scenario(&mut self) -> Result<Scenario<impl Read>> {
        self.bytes.rewind()?;
        Ok(Scenario::from_reader(&mut self.bytes, &self.path, &self.map_args.options())?)
    }
}

fn action(step: ScenarioStep, defaults: &Defaults) -> Result<Action> {
    match step {
        ScenarioStep::Query(query) => Ok(Action::Ask(Ask {
            query: Some(query),
            ..Ask::between(query.start(), query.goal(), defaults)
        })),
        ScenarioStep::Patch(patch) => Ok(Action::Edit(Edit::Patch(patch))),
        other => bail!("the scenario step {other:?} cannot be run"),
    }
}

fn rewindable(path: &Path) -> Result<Box<dyn Rewindable>> {
    if path == "-" {
        return spool(io::stdin().lock());
    }
    let file = File::open(path)?;
    if file.metadata()?.is_file() { Ok(Box::new(file)) } else { spool(file) }
}

fn spool(mut pipe: impl Read) -> Result<Box<dyn Rewindable>> {
    let mut copy = tempfile::spooled_tempfile(SPOOL_BYTES);
    io::copy(&mut pipe, &mut copy)?;
    copy.rewind()?;
    Ok(Box::new(copy))
}

fn text(bytes: impl Read) -> impl BufRead {
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    BufReader::with_capacity(1 << 16, text)
}

/// The format that the extension names, or else the one that the first word suggests.
fn format_of(path: &Path, bytes: impl Read) -> Result<Format> {
    let extension = path.extension().and_then(OsStr::to_str).map(str::to_ascii_lowercase);
    match extension.as_deref() {
        Some("scen") => Ok(Format::Scenario),
        Some("csv" | "tsv") => Ok(Format::Csv),
        Some("jsonl" | "ndjson" | "json") => Ok(Format::JsonLines),
        Some("map") => {
            bail!("this is a map; give a scenario or request file, and the map with --map")
        }
        _ => {
            let mut opening = Vec::new();
            text(bytes).take(4096).read_to_end(&mut opening)?;
            Ok(match opening.to_ascii_lowercase().trim_ascii_start() {
                [] | [b'{' | b'[', ..] => Format::JsonLines,
                opening if opening.starts_with(b"version") => Format::Scenario,
                _ => Format::Csv,
            })
        }
    }
}

/// Puts `file:line` before an error.
pub fn at_line<T>(result: Result<T>, path: &Path, line: u64) -> Result<T> {
    result.with_context(|| format!("{}:{line}", path.display()))
}
