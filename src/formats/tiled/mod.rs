//! Tiled maps: one tile a cell, solid where a named layer has a tile.

mod vet;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use tiled::{ChunkData, Layer, LayerType, Loader, Map, Orientation, TileLayer};

use super::error::{FormatError, FormatErrorKind, malformed};
use super::header::checked_side;
use crate::{Cell, Grid, Rect, Tile};

const MAX_FILE_MIB: u64 = 256;

pub(super) fn load(path: &Path, solid_names: &[String]) -> Result<Grid, FormatError> {
    let vetted = vet::tile_layers_of(&read_text(path)?)?;
    let map = Loader::with_reader(|_: &Path| io::Result::Ok(vetted.as_slice()))
        .load_tmx_map(path)
        .map_err(|error| malformed!("{error}"))?;
    if !matches!(map.orientation, Orientation::Orthogonal | Orientation::Isometric) {
        let kind = map.orientation;
        let cause = format!("the map is {kind}; only orthogonal and isometric maps are grids");
        return Err(FormatErrorKind::Unsupported(cause).into());
    }
    let mut sheets = Vec::new();
    collect_sheets(map.layers(), &[], &mut sheets);
    check_names(solid_names, &sheets)?;

    let mut grid = Grid::with_bounds(bounds(&map, &sheets)?)?;
    let walls: Vec<_> = (sheets.iter())
        .filter(|sheet| solid_names.iter().any(|name| sheet.answers_to(name)))
        .collect();
    for &area in walls.iter().flat_map(|sheet| &sheet.areas) {
        grid.paste(area, |cell| if any_has(&walls, cell) { Tile::SOLID } else { Tile::OPEN })?;
    }
    for sheet in &sheets {
        let layer = grid.add_layer(&sheet.name)?;
        let namesakes: Vec<_> = sheets.iter().filter(|other| other.name == sheet.name).collect();
        for &area in &sheet.areas {
            grid.paste_layer(layer, area, |cell| any_has(&namesakes, cell))?;
        }
    }
    Ok(grid)
}

fn read_text(path: &Path) -> Result<String, FormatErrorKind> {
    let (file, limit) = (File::open(path)?, MAX_FILE_MIB << 20);
    if file.metadata()?.len() > limit {
        return Err(malformed!("a Tiled file is at most {MAX_FILE_MIB} MiB"));
    }
    let mut text = String::new();
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file.take(limit))
        .read_to_string(&mut text)?;
    Ok(text)
}

/// One tile layer.
struct Sheet<'map> {
    name: String,
    /// The names of the groups that hold it.
    groups: Vec<String>,
    tiles: TileLayer<'map>,
    /// Rectangles that hold all its tiles.
    areas: Vec<Rect>,
}

impl Sheet<'_> {
    fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.groups.iter().any(|group| group == name)
    }

    fn has(&self, cell: Cell) -> bool {
        self.tiles.get_tile(cell.x, cell.y).is_some()
    }
}

fn any_has(sheets: &[&Sheet], cell: Cell) -> bool {
    sheets.iter().any(|sheet| sheet.has(cell))
}

fn collect_sheets<'map>(
    layers: impl Iterator<Item = Layer<'map>>,
    groups: &[String],
    sheets: &mut Vec<Sheet<'map>>,
) {
    for layer in layers {
        let name = layer.name.clone();
        match layer.layer_type() {
            LayerType::Tiles(tiles) => {
                sheets.push(Sheet { name, groups: groups.to_vec(), areas: areas(&tiles), tiles });
            }
            LayerType::Group(group) => {
                collect_sheets(group.layers(), &[groups, &[name]].concat(), sheets);
            }
            LayerType::Objects(_) | LayerType::Image(_) => {}
        }
    }
}

fn areas(tiles: &TileLayer) -> Vec<Rect> {
    match tiles {
        TileLayer::Finite(tiles) => vec![Rect::new(0, 0, tiles.width(), tiles.height())],
        TileLayer::Infinite(tiles) => {
            let (width, height) = (ChunkData::WIDTH, ChunkData::HEIGHT);
            // They come in hash order, and the grid remembers the order of its edits.
            let mut chunks: Vec<_> = tiles.chunks().map(|(place, _)| place).collect();
            chunks.sort_unstable();
            let area = |(x, y)| Rect::new(x * width as i32, y * height as i32, width, height);
            chunks.into_iter().map(area).collect()
        }
    }
}

fn check_names(names: &[String], sheets: &[Sheet]) -> Result<(), FormatErrorKind> {
    let missing = names.iter().find(|name| !sheets.iter().any(|sheet| sheet.answers_to(name)));
    if missing.is_none() && !names.is_empty() {
        return Ok(());
    }
    let mut layers = Vec::new();
    for name in sheets.iter().flat_map(|sheet| sheet.groups.iter().chain([&sheet.name])) {
        if !layers.contains(name) {
            layers.push(name.clone());
        }
    }
    Err(FormatErrorKind::SolidLayer { given: missing.cloned(), layers })
}

/// A finite map's own size, or the smallest rectangle round an infinite map's tiles.
fn bounds(map: &Map, sheets: &[Sheet]) -> Result<Rect, FormatErrorKind> {
    if !map.infinite() {
        return Ok(Rect::new(0, 0, map.width, map.height));
    }
    let tiles = sheets.iter().flat_map(|sheet| {
        sheet.areas.iter().flat_map(|area| area.cells()).filter(|&cell| sheet.has(cell))
    });
    let (left, top, right, bottom) = tiles
        .map(|Cell { x, y }| (x, y, x, y))
        .reduce(|a, b| (a.0.min(b.0), a.1.min(b.1), a.2.max(b.2), a.3.max(b.3)))
        .ok_or_else(|| malformed!("the map is infinite and has no tiles, so it has no size"))?;
    let side = |name, from: i32, to: i32| checked_side(name, u64::from(from.abs_diff(to)) + 1);
    Ok(Rect::new(left, top, side("width", left, right)?, side("height", top, bottom)?))
}
