//! The rows of each version of the scenario format.

use std::io::Read;
use std::path::Path;

use super::patch::{PatchesById, read_patch_file};
use super::{Patch, Published, Query, ScenarioStep};
use crate::Cell;
use crate::formats::MapOptions;
use crate::formats::error::{FormatError, FormatErrorKind, malformed, quoted, unsupported};
use crate::formats::header::{Header, side, whole};
use crate::formats::lines::Lines;

/// The map of a version 1 scenario, as each of its rows names it.
pub(super) struct NamedMap {
    pub name: String,
    pub size: (u32, u32),
    /// The first row that names it.
    pub line: u64,
}

impl NamedMap {
    /// That of the next row, which is left to be read.
    pub fn peek(lines: &mut Lines<impl Read>) -> Result<Option<Self>, FormatError> {
        if !lines.advance()? {
            return Ok(None);
        }
        lines.hold();
        let (name, size, _) = read_static_row(lines.text()).map_err(|kind| lines.error(kind))?;
        Ok(Some(Self { name: name.to_owned(), size, line: lines.number() }))
    }

    pub fn step(&self, row: &str) -> Result<ScenarioStep, FormatErrorKind> {
        let (name, (width, height), query) = read_static_row(row)?;
        if name != self.name || (width, height) != self.size {
            let (name, first, Self { line, size: (w, h), .. }) =
                (quoted(name), quoted(&self.name), self);
            return Err(malformed!(
                "the row is for {name} at {width}×{height}, but line {line} is for {first} at {w}×{h}; a scenario covers one map"
            ));
        }
        Ok(ScenarioStep::Query(query))
    }
}

/// The numbers are taken from both ends, so the map's name may hold spaces.
fn read_static_row(row: &str) -> Result<(&str, (u32, u32), Query), FormatErrorKind> {
    let too_short = || {
        let count = row.split_whitespace().count();
        malformed!(
            "the row has {count} fields, not the 9 of `bucket map width height sx sy gx gy length`"
        )
    };
    let (bucket, mut name) = row.split_once(char::is_whitespace).ok_or_else(too_short)?;
    let mut fields = [""; 7];
    for field in fields.iter_mut().rev() {
        (name, *field) = name.trim().rsplit_once(char::is_whitespace).ok_or_else(too_short)?;
    }
    let [width, height, sx, sy, gx, gy, length] = fields;
    let (start, goal) = (cell(sx, sy)?, cell(gx, gy)?);
    let published = Some(Published::read(length, start != goal)?);
    let query = Query { bucket: whole("the bucket", bucket)?, start, goal, published };
    Ok((name.trim(), (side("width", width)?, side("height", height)?), query))
}

fn cell(x: &str, y: &str) -> Result<Cell, FormatErrorKind> {
    Ok(Cell::new(whole("x", x)?, whole("y", y)?))
}

/// What the header of a version 2 scenario says.
pub(super) struct DynamicMap {
    pub size: (u32, u32),
    /// How many lengths a query has, and which of them is `octile`.
    lengths: usize,
    octile: Option<usize>,
    patches: PatchesById,
}

impl DynamicMap {
    pub const KEYS: [&str; 5] = ["version", "height", "width", "cost", "patch"];

    pub fn read(
        lines: &mut Lines<impl Read>,
        folder: &Path,
        options: &MapOptions,
    ) -> Result<Self, FormatError> {
        let header = Header::read_through(lines, &Self::KEYS, "commands")?;
        header.value(lines, "version", |version| match version {
            "2" | "2.0" => Ok(()),
            _ => Err(unknown_version(version)),
        })?;
        let size = header.size(lines)?;
        let (lengths, octile) = header.value(lines, "cost", read_cost_names)?;
        let patch_file = header.value(lines, "patch", |name| match folder.join(name) {
            path if path.is_file() => Ok(path),
            path => Err(malformed!("the patch file {} was not found", path.display())),
        })?;
        Ok(Self { size, lengths, octile, patches: read_patch_file(&patch_file, options)? })
    }

    pub fn step(&self, row: &str) -> Result<ScenarioStep, FormatErrorKind> {
        match row.split_whitespace().collect::<Vec<_>>()[..] {
            ["P" | "p", bucket, id, x, y] => {
                let id = whole("the patch's id", id)?;
                let cells = self.patches.get(&id);
                let cells = cells.ok_or_else(|| malformed!("the patch file has no patch {id}"))?;
                let patch = Patch::new(whole("the bucket", bucket)?, cell(x, y)?, cells.clone());
                Ok(ScenarioStep::Patch(patch))
            }
            ["Q" | "q", bucket, sx, sy, gx, gy, ref lengths @ ..]
                if lengths.len() == self.lengths =>
            {
                let published =
                    self.octile.map(|at| Published::read(lengths[at], false)).transpose()?;
                let (bucket, start, goal) =
                    (whole("the bucket", bucket)?, cell(sx, sy)?, cell(gx, gy)?);
                Ok(ScenarioStep::Query(Query { bucket, start, goal, published }))
            }
            _ => Err(malformed!(
                "expected `P bucket id x y` or `Q bucket sx sy gx gy{}`, found {}",
                " length".repeat(self.lengths),
                quoted(row)
            )),
        }
    }
}

fn read_cost_names(text: &str) -> Result<(usize, Option<usize>), FormatErrorKind> {
    let mut words = text.split_whitespace();
    let count = whole("the number of costs", words.next().unwrap_or(""))?;
    let named = words.clone().count();
    if named != count {
        return Err(malformed!("`cost` announces {count} names, but gives {named}"));
    }
    Ok((count, words.position(|name| name.eq_ignore_ascii_case("octile"))))
}

pub(super) fn unknown_version(version: &str) -> FormatErrorKind {
    unsupported!("the version is {}; only 1 and 2 can be read", quoted(version))
}
