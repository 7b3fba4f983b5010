//! Maps from the Tiled editor, in XML or JSON: one tile a cell, solid where the options say.
//!
//! They are parsed here, and not by the `tiled` crate, which reads no JSON, inflates data without
//! a limit, and opens every tileset and template that a map names.

mod choice;
mod data;
mod document;
mod files;
mod mask;
mod objects;
mod projection;
mod shapes;
mod sheets;
mod tile;
mod walls;
mod xml;

use std::collections::HashSet;
use std::path::Path;

use super::MapOptions;
use super::error::{FormatError, FormatErrorKind, malformed, quoted, unsupported};
use super::header::checked_bounds;
use crate::{Error, Grid, MAX_LAYERS, Raster, Rect, Tile};
use choice::Choice;
use document::Map;
use files::Files;
use mask::Mask;
use sheets::Sheet;
use walls::Walls;

const MAX_GROUP_DEPTH: usize = 32;

pub(super) fn load(path: &Path, options: &MapOptions) -> Result<Grid, FormatError> {
    let map = Files::new(options).map(path)?;
    let stated = stated_bounds(&map).map_err(|kind| kind.at_line(map.line))?;
    let sheets = sheets::of(&map)?;
    let choice = Choice::new(&sheets, options)?;
    let bounds = stated.map_or_else(|| sheets::hull(&sheets), Ok)?;

    // Every tile layer is a layer of the grid, and an object layer is one if it is solid.
    let (layers, others): (Vec<_>, Vec<_>) =
        sheets.iter().partition(|sheet| sheet.has_tiles() || choice.takes_sheet(sheet));
    let mut seen = HashSet::new();
    let names: Vec<_> =
        layers.iter().map(|sheet| &sheet.layer.name).filter(|&name| seen.insert(name)).collect();
    if names.len() > MAX_LAYERS {
        return Err(Error::TOO_MANY_LAYERS.into());
    }
    let (mut grid, mut walls) =
        (Grid::with_bounds(bounds)?, Walls::new(&map, path, options, choice, bounds));
    for name in names {
        let namesakes = layers.iter().filter(|sheet| sheet.layer.name == *name);
        let (tiles, objects): (Vec<&Sheet>, Vec<_>) =
            namesakes.partition(|sheet| sheet.has_tiles());
        let (mut cells, mut areas) = (Mask::new(bounds), Vec::new());
        if !objects.is_empty() {
            objects.iter().try_for_each(|sheet| walls.add_objects(sheet, Some(&mut cells)))?;
            walls.add_cells(&cells);
            areas.push(bounds);
        }
        for sheet in tiles {
            walls.add_tiles(sheet, &mut cells)?;
            areas.extend(sheet.chunks.iter().map(Raster::bounds));
        }
        let layer = grid.add_layer(name)?;
        for area in areas {
            grid.paste_layer(layer, area, |cell| cells.contains(cell))?;
        }
    }
    others.iter().try_for_each(|sheet| walls.add_objects(sheet, None))?;
    let walls = walls.finish()?;
    for band in walls.occupied_bands() {
        grid.paste(band, |cell| if walls.contains(cell) { Tile::SOLID } else { Tile::OPEN })?;
    }
    Ok(grid)
}

/// The size of a finite map, if its cells form a square grid.
fn stated_bounds(map: &Map) -> Result<Option<Rect>, FormatErrorKind> {
    match map.orientation.as_str() {
        "orthogonal" | "isometric" | "oblique" => {
            (!map.infinite).then(|| checked_bounds(map.width, map.height)).transpose()
        }
        "" => Err(malformed!("this is no Tiled map: it has no `orientation`")),
        other => Err(unsupported!(
            "the map is {}; only orthogonal, isometric and oblique maps are grids",
            quoted(other)
        )),
    }
}
