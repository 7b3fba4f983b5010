//! Scenarios: queries on one map (version 1), or queries between edits (version 2).

mod patch;
mod query;
mod rows;
mod write;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::error::{FormatError, FormatErrorKind, malformed, quoted};
use super::lines::Lines;
use super::{MapFormat, MapOptions, load_map};
use crate::{Grid, Rect};
use rows::{DynamicMap, NamedMap, unknown_version};

pub use patch::Patch;
pub use query::{Published, Query};
pub use write::{write_dynamic_scenario, write_scenario};

/// One row of a scenario.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ScenarioStep {
    /// A question about the map as the rows before it left it.
    Query(Query),
    /// An edit. Only dynamic scenarios have these.
    Patch(Patch),
}

/// A `.scen` file being read: an iterator over its rows, so its length costs no memory.
///
/// It ends after the first error.
///
/// ```no_run
/// use gridswarm::formats::{MapOptions, Scenario, ScenarioStep};
///
/// let scenario = Scenario::open("arena.map.scen", &MapOptions::new())?;
/// let mut grid = scenario.grid()?;
/// for step in scenario {
///     match step? {
///         ScenarioStep::Query(query) => {
///             println!("{:?}", grid.find_path(query.start(), query.goal()).cost());
///         }
///         ScenarioStep::Patch(patch) => patch.apply(&mut grid)?,
///         _ => {}
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Scenario<R = File> {
    lines: Lines<R>,
    folder: PathBuf,
    options: MapOptions,
    map: Map,
    failed: bool,
}

enum Map {
    /// A version 1 file without rows.
    Unnamed,
    Named(NamedMap),
    Dynamic(DynamicMap),
}

impl Scenario {
    /// Opens the file at `path` and reads its header, and its patch file if it has one.
    pub fn open(path: impl AsRef<Path>, options: &MapOptions) -> Result<Self, FormatError> {
        Self::begin(Lines::open(path.as_ref(), options)?, path.as_ref(), options)
    }
}

impl<R: Read> Scenario<R> {
    /// Reads a scenario from `reader`. Errors name `path`, and other files are sought beside it.
    pub fn from_reader(
        reader: R,
        path: impl AsRef<Path>,
        options: &MapOptions,
    ) -> Result<Self, FormatError> {
        Self::begin(Lines::new(reader, Some(path.as_ref())), path.as_ref(), options)
    }

    fn begin(mut lines: Lines<R>, path: &Path, options: &MapOptions) -> Result<Self, FormatError> {
        let folder = path.parent().unwrap_or(path).to_owned();
        if !lines.advance()? {
            return Err(lines.error(malformed!("the file is empty, with no `version` line")));
        }
        let (key, value) = lines.key_and_value();
        let map = match (key.as_str(), value) {
            ("version", "1" | "1.0") => {
                NamedMap::peek(&mut lines)?.map_or(Map::Unnamed, Map::Named)
            }
            ("version", other) if !matches!(other, "2" | "2.0") => {
                return Err(lines.error(unknown_version(other)));
            }
            (key, _) if DynamicMap::KEYS.contains(&key) => {
                lines.hold();
                options.warn_of_unused(path, MapFormat::MovingAi);
                Map::Dynamic(DynamicMap::read(&mut lines, &folder, options)?)
            }
            _ => {
                let found = quoted(lines.text());
                return Err(
                    lines.error(malformed!("expected `version 1` or `version 2`, found {found}"))
                );
            }
        };
        Ok(Self { lines, folder, options: options.clone(), map, failed: false })
    }

    /// Whether it is of version 2, whose map starts all open and is edited by patches.
    pub fn is_dynamic(&self) -> bool {
        matches!(self.map, Map::Dynamic(_))
    }

    /// The line of the row that was read last, counted from 1.
    pub fn line(&self) -> u64 {
        self.lines.number()
    }

    /// The map file that its rows name, or `None` if it is dynamic or has no rows.
    ///
    /// The map is sought by the rows' path from the scenario's folder, by its base name in that
    /// folder, and by the path from the working directory.
    pub fn map_path(&self) -> Result<Option<PathBuf>, FormatError> {
        let Map::Named(map) = &self.map else { return Ok(None) };
        let path = map.name.replace('\\', "/");
        let base_name = path.rsplit('/').next().unwrap_or(&path);
        let mut tried = Vec::new();
        for place in [self.folder.join(&path), self.folder.join(base_name), PathBuf::from(&path)] {
            if place.is_file() {
                return Ok(Some(place));
            } else if !tried.contains(&place) {
                tried.push(place);
            }
        }
        Err(self.lines.error_at(map.line, FormatErrorKind::MapNotFound(tried)))
    }

    /// The grid before the first row. Without rows or a size, that is a single open cell.
    pub fn grid(&self) -> Result<Grid, FormatError> {
        match (self.map_path()?, &self.map) {
            (Some(path), _) => self.grid_from(path),
            (None, Map::Dynamic(map)) => Ok(Grid::new(map.size.0, map.size.1)?),
            (None, _) => Ok(Grid::new(1, 1)?),
        }
    }

    /// The grid in the map file at `path`, which must have the size that the rows state.
    pub fn grid_from(&self, path: impl AsRef<Path>) -> Result<Grid, FormatError> {
        if self.is_dynamic() {
            let cause = "a version 2 scenario starts all open, and takes no map file";
            return Err(self.lines.error_at(0, FormatErrorKind::Unsupported(cause.into())));
        }
        let grid = load_map(&path, &self.options)?;
        let Rect { width, height, .. } = grid.bounds();
        match self.map {
            Map::Named(NamedMap { size: (w, h), line, .. }) if (w, h) != (width, height) => {
                let map = path.as_ref().display();
                let cause =
                    malformed!("the scenario is for a {w}×{h} map, but {map} is {width}×{height}");
                Err(self.lines.error_at(line, cause))
            }
            _ => Ok(grid),
        }
    }

    fn read_step(&mut self) -> Result<Option<ScenarioStep>, FormatError> {
        if self.failed || !self.lines.advance()? {
            return Ok(None);
        }
        let step = match &self.map {
            Map::Unnamed => return Ok(None),
            Map::Named(map) => map.step(self.lines.text()),
            Map::Dynamic(map) => map.step(self.lines.text()),
        };
        step.map(Some).map_err(|kind| self.lines.error(kind))
    }
}

impl<R: Read> Iterator for Scenario<R> {
    type Item = Result<ScenarioStep, FormatError>;

    fn next(&mut self) -> Option<Self::Item> {
        let step = self.read_step();
        self.failed |= step.is_err();
        step.transpose()
    }
}

impl<R: Read> fmt::Debug for Scenario<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario").field("line", &self.line()).finish_non_exhaustive()
    }
}
