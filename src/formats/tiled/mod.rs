//! Maps from the Tiled editor, in XML or JSON: one tile a cell, solid where the options say.
//!
//! They are parsed here, and not by the `tiled` crate, which reads no JSON, inflates data without
//! a limit, and opens every tileset and template that a map names.

mod choice;
mod document;
mod files;
mod mask;
mod objects;
mod shapes;
mod sheets;
mod tiles;
mod xml;

use std::collections::HashSet;
use std::path::Path;

use super::error::{FormatError, FormatErrorKind, malformed, quoted, unsupported};
use super::header::checked_bounds;
use super::{MapOptions, MapWarning};
use crate::{Error, Grid, MAX_LAYERS, Raster, Rect, Tile};
use document::Map;
use files::Files;
use mask::Mask;
use objects::Painter;

const MAX_GROUP_DEPTH: usize = 32;

pub(super) fn load(path: &Path, options: &MapOptions) -> Result<Grid, FormatError> {
    let mut files = Files::new(options);
    let map = files.map(path)?;
    let stated = stated_bounds(&map).map_err(|kind| kind.at_line(map.line))?;
    let sheets = sheets::of(&map)?;
    let solid_sheets = choice::solid_sheets(&sheets, path, options)?;
    let solid_ids = choice::solid_ids(&map, &sheets, &mut files, path, options)?;
    let bounds = stated.map_or_else(|| sheets::hull(&sheets), Ok)?;

    // Every tile layer is a layer of the grid, and an object layer is one if it is solid.
    let sheets: Vec<_> = sheets
        .iter()
        .zip(solid_sheets)
        .filter(|(sheet, solid)| *solid || sheet.has_tiles())
        .collect();
    let mut seen = HashSet::new();
    let names: Vec<_> = sheets
        .iter()
        .map(|(sheet, _)| &sheet.layer.name)
        .filter(|&name| seen.insert(name))
        .collect();
    if names.len() > MAX_LAYERS {
        return Err(Error::TOO_MANY_LAYERS.into());
    }
    let (mut grid, mut walls, mut painter) = (Grid::with_bounds(bounds)?, Mask::new(bounds), None);
    for name in names {
        let namesakes = || sheets.iter().filter(|(sheet, _)| sheet.layer.name == *name);
        let (mut cells, mut areas, mut without_cells) = (Mask::new(bounds), Vec::new(), 0);
        for (sheet, _) in namesakes().filter(|(sheet, _)| !sheet.has_tiles()) {
            let painter = match &mut painter {
                Some(painter) => painter,
                None => painter.insert(Painter::new(&map, path)?),
            };
            without_cells += painter.paint(sheet.layer, &mut files, &mut cells)?;
            areas = vec![bounds];
        }
        walls.add(&cells);
        let mut ignores_offset = false;
        for &(sheet, is_solid) in namesakes() {
            let mut gives_walls = is_solid;
            for (cell, id) in sheet.tiles() {
                cells.insert(cell);
                if is_solid || solid_ids.contains(&id) {
                    walls.insert(cell);
                    gives_walls = true;
                }
            }
            ignores_offset |= gives_walls && sheet.has_offset();
            areas.extend(sheet.chunks.iter().map(Raster::bounds));
        }
        let layer = grid.add_layer(name)?;
        for area in areas {
            grid.paste_layer(layer, area, |cell| cells.contains(cell))?;
        }
        if without_cells > 0 {
            let warning =
                MapWarning::ObjectsWithoutCells { layer: name.clone(), count: without_cells };
            options.warn(path, warning);
        }
        if ignores_offset {
            options.warn(path, MapWarning::LayerOffset(name.clone()));
        }
    }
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
