//! A request file that can be read many times over, so that it is never held in memory.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use gridswarm::Grid;
use gridswarm::formats::{Scenario, ScenarioStep};
use gridswarm::front_end::decoded;
use gridswarm::vocabulary::Options;

use super::spool::spool;
use super::{Action, Ask, Instruction, csv_rows, json_array, json_lines};
use crate::cli::files::{note_read, note_standard_input};
use crate::cli::map_args::MapArgs;
use crate::cli::units::Units;

pub struct RequestFile {
    /// What messages call it. A scenario's other files are sought beside this.
    path: PathBuf,
    bytes: Box<dyn Rewindable>,
    format: Format,
    map_args: MapArgs,
    /// The names of its map's layers, once that is loaded.
    layers: Vec<String>,
    units: Units,
}

trait Rewindable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Rewindable for T {}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Scenario,
    Csv,
    JsonLines,
    JsonArray,
}

impl RequestFile {
    /// Opens the file at `path`, or standard input for `-`.
    pub fn open(path: &Path, map_args: &MapArgs) -> Result<Self> {
        let name = if path == "-" { Path::new("<stdin>") } else { path };
        let (format, bytes) = if path == "-" {
            note_standard_input();
            from_pipe(io::stdin().lock(), name)?
        } else {
            note_read(path);
            let file = File::open(path).with_context(|| name.display().to_string())?;
            if file.metadata()?.is_file() {
                let opening = opening(&mut decoded(&file), name)?;
                (format_of(name, &opening)?, Box::new(file) as _)
            } else {
                from_pipe(file, name)?
            }
        };
        Ok(Self {
            path: name.to_owned(),
            bytes,
            format,
            map_args: map_args.clone(),
            layers: Vec::new(),
            units: Units::default(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Says what its points, distances and costs are in.
    pub fn set_units(&mut self, units: &Units) -> Result<()> {
        if !units.are_cells() && self.format != Format::Csv {
            bail!("{}: with --units map, requests must be in CSV", self.path.display());
        }
        self.units = units.clone();
        Ok(())
    }

    /// The grid that the file starts from: that of `map`, or else the one that a scenario names.
    pub fn grid(&mut self, map: Option<&Path>) -> Result<Grid> {
        match (self.format, map) {
            (Format::Scenario, Some(map)) => Ok(self.scenario()?.grid_from(map)?),
            (Format::Scenario, None) => Ok(self.scenario()?.grid()?),
            (_, Some(map)) => self.map_args.load(map).inspect(|grid| {
                self.layers = grid.layers().map(|(_, name)| name.to_owned()).collect();
            }),
            (_, None) => {
                bail!("{}: only a scenario names its map; give one with --map", self.path.display())
            }
        }
    }

    /// Reads the file from its start, and stops at the first error, its own or `visit`'s.
    pub fn for_each(
        &mut self,
        defaults: &Arc<Options>,
        visit: &mut dyn FnMut(Instruction) -> Result<()>,
    ) -> Result<()> {
        self.bytes.rewind()?;
        let (path, text) = (&self.path, &mut self.bytes);
        match self.format {
            Format::Csv => {
                csv_rows::read(&mut decoded(text), path, defaults, &self.layers, &self.units, visit)
            }
            Format::JsonLines => json_lines::read(&mut decoded(text), path, defaults, visit),
            Format::JsonArray => json_array::read(&mut decoded(text), path, defaults, visit),
            Format::Scenario => {
                let mut scenario = self.scenario()?;
                while let Some(step) = scenario.next() {
                    visit(Instruction { line: scenario.line(), action: action(step?, defaults)? })?;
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

fn action(step: ScenarioStep, defaults: &Arc<Options>) -> Result<Action> {
    match step {
        ScenarioStep::Query(query) => Ok(Action::Ask(Ask {
            query: Some(query),
            ..Ask::between(query.start(), query.goal(), defaults.clone())
        })),
        ScenarioStep::Patch(patch) => Ok(Action::Patch(patch)),
        other => bail!("the scenario step {other:?} cannot be run"),
    }
}

fn from_pipe(pipe: impl Read, path: &Path) -> Result<(Format, Box<dyn Rewindable>)> {
    let mut text = decoded(pipe);
    let opening = opening(&mut text, path)?;
    let format = format_of(path, &opening)?;
    let (ends, limit): (&[u8], _) = match format {
        Format::Scenario | Format::Csv => (b"\n\r", crate::cli::table::MAX_ROW_BYTES),
        Format::JsonLines => (b"\n", json_lines::MAX_LINE_BYTES),
        // Programs write a whole array on one line.
        Format::JsonArray => (b"}", json_lines::MAX_LINE_BYTES),
    };
    Ok((format, Box::new(spool(opening.chain(text), path, ends, limit)?)))
}

fn opening(text: &mut impl Read, path: &Path) -> Result<Vec<u8>> {
    let mut opening = Vec::new();
    text.take(4096).read_to_end(&mut opening).with_context(|| path.display().to_string())?;
    Ok(opening)
}

/// The format that the extension names, or else the one that the first word suggests.
fn format_of(path: &Path, opening: &[u8]) -> Result<Format> {
    let extension = path.extension().and_then(OsStr::to_str).map(str::to_ascii_lowercase);
    let opening = opening.trim_ascii_start();
    let json = if opening.starts_with(b"[") { Format::JsonArray } else { Format::JsonLines };
    Ok(match (extension.as_deref(), opening) {
        (Some("scen"), _) => Format::Scenario,
        (Some("csv" | "tsv"), _) => Format::Csv,
        (Some("map"), _) => bail!(
            "{}: this is a map; give a scenario or request file, and the map with --map",
            path.display()
        ),
        (Some("jsonl" | "ndjson" | "json"), _) | (_, [] | [b'{' | b'[', ..]) => json,
        _ if opening.to_ascii_lowercase().starts_with(b"version") => Format::Scenario,
        _ => Format::Csv,
    })
}

/// Puts `file:line` before an error.
pub fn at_line<T>(
    result: Result<T, impl Into<anyhow::Error>>,
    path: &Path,
    line: u64,
) -> Result<T> {
    result.map_err(Into::into).with_context(|| format!("{}:{line}", path.display()))
}
