//! The edits of a dynamic scenario, and the file that holds their cells.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::formats::error::{FormatError, malformed, quoted, unsupported};
use crate::formats::header::{Header, whole};
use crate::formats::lines::Lines;
use crate::formats::{MapOptions, SymbolMap};
use crate::{Cell, Error, Grid, Rect, Tile};

/// A small map, pasted over the grid with its open and solid cells alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    pub(super) bucket: u32,
    pub(super) origin: Cell,
    pub(super) cells: Arc<SymbolMap>,
}

impl Patch {
    /// The patch that puts the top-left of `cells` at `origin`.
    pub fn new(bucket: u32, origin: impl Into<Cell>, cells: impl Into<Arc<SymbolMap>>) -> Self {
        Self { bucket, origin: origin.into(), cells: cells.into() }
    }

    /// The cells of the grid that it covers.
    pub fn bounds(&self) -> Rect {
        Rect { x: self.origin.x, y: self.origin.y, ..self.cells.bounds() }
    }

    /// What it makes of `cell`, or `None` if it does not cover it.
    pub fn tile(&self, cell: impl Into<Cell>) -> Option<Tile> {
        let cell = cell.into();
        self.bounds().contains(cell).then(|| self.covering(cell))
    }

    /// Pastes it in one edit. What hangs over the grid's edge is left out.
    pub fn apply(&self, grid: &mut Grid) -> Result<(), Error> {
        grid.paste(self.bounds(), |cell| self.covering(cell))
    }

    #[inline]
    fn covering(&self, cell: Cell) -> Tile {
        self.cells.tile(Cell::new(cell.x - self.origin.x, cell.y - self.origin.y))
    }
}

pub(super) type PatchesById = BTreeMap<u32, Arc<SymbolMap>>;

pub(super) fn read_patch_file(
    path: &Path,
    options: &MapOptions,
) -> Result<PatchesById, FormatError> {
    let mut lines = Lines::open(path, options)?;
    let opening = Header::read(&mut lines, &["type", "patches"], "patch")?;
    opening.value(&lines, "type", |name| match name.eq_ignore_ascii_case("patch") {
        true => Ok(()),
        false => Err(unsupported!("the type is {}, not `patch`", quoted(name))),
    })?;

    let table = Arc::new(options.legend.table());
    let mut patches = PatchesById::new();
    while lines.advance()? {
        lines.hold();
        let header = Header::read_through(&mut lines, &["patch", "height", "width"], "map")?;
        let id = header.value(&lines, "patch", |text| match whole("the patch's id", text)? {
            id if patches.contains_key(&id) => Err(malformed!("patch {id} is given twice")),
            id => Ok(id),
        })?;
        patches.insert(id, Arc::new(SymbolMap::read_rows(&mut lines, &header, table.clone())?));
    }

    opening.value(&lines, "patches", |text| match whole::<usize>("patches", text)? {
        count if count == patches.len() => Ok(()),
        count => {
            Err(malformed!("{count} patches are announced, but the file has {}", patches.len()))
        }
    })?;
    Ok(patches)
}
