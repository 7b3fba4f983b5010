//! A map's tile and object layers, taken out of their groups.

use super::document::{Layer, LayerKind, Map};
use super::{MAX_GROUP_DEPTH, tiles};
use crate::formats::error::{FormatError, FormatErrorKind, malformed};
use crate::formats::header::checked_side;
use crate::{Cell, Error, MAX_LAYERS, Raster, Rect};

/// A tile layer or an object layer.
pub(super) struct Sheet<'map> {
    pub layer: &'map Layer,
    /// The groups that hold it, outermost first.
    groups: Vec<&'map Layer>,
    /// Global tile ids, for the whole layer or for each chunk.
    pub chunks: Vec<Raster<u32>>,
}

impl Sheet<'_> {
    pub fn has_tiles(&self) -> bool {
        self.layer.kind == LayerKind::Tiles
    }

    /// The names of its groups, and its own.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.lineage().map(|layer| layer.name.as_str())
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    pub fn has_offset(&self) -> bool {
        self.lineage().fold((0.0, 0.0), |(x, y), layer| (x + layer.offsetx, y + layer.offsety))
            != (0.0, 0.0)
    }

    /// Each cell that has a tile, and that tile's global id.
    pub fn tiles(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.chunks.iter().flat_map(Raster::iter).filter(|&(_, id)| id != 0)
    }

    fn lineage(&self) -> impl Iterator<Item = &Layer> {
        self.groups.iter().copied().chain([self.layer])
    }
}

/// Every sheet in the file's order. All sizes are checked before any tile is decoded.
pub(super) fn of(map: &Map) -> Result<Vec<Sheet<'_>>, FormatError> {
    let mut sheets = Vec::new();
    collect(&map.layers, &[], &mut sheets)?;
    if sheets.iter().filter(|sheet| sheet.has_tiles()).count() > MAX_LAYERS {
        return Err(Error::TOO_MANY_LAYERS.into());
    }
    let mut tile_count = 0;
    let chunks = sheets.iter().map(|sheet| tiles::encoded(map, sheet.layer, &mut tile_count));
    let chunks = chunks.collect::<Result<Vec<_>, _>>()?;
    for (sheet, chunks) in sheets.iter_mut().zip(chunks) {
        sheet.chunks = chunks.iter().map(tiles::Encoded::decode).collect::<Result<_, _>>()?;
    }
    Ok(sheets)
}

fn collect<'map>(
    layers: &'map [Layer],
    groups: &[&'map Layer],
    sheets: &mut Vec<Sheet<'map>>,
) -> Result<(), FormatErrorKind> {
    for layer in layers {
        match layer.kind {
            LayerKind::Tiles | LayerKind::Objects => {
                sheets.push(Sheet { layer, groups: groups.to_vec(), chunks: Vec::new() });
            }
            LayerKind::Group if groups.len() == MAX_GROUP_DEPTH => {
                return Err(malformed!("groups are nested more than {MAX_GROUP_DEPTH} deep"));
            }
            LayerKind::Group => collect(&layer.layers, &[groups, &[layer]].concat(), sheets)?,
            LayerKind::Other => {}
        }
    }
    Ok(())
}

/// The smallest rectangle round the tiles of an infinite map.
pub(super) fn hull(sheets: &[Sheet]) -> Result<Rect, FormatErrorKind> {
    let (left, top, right, bottom) = (sheets.iter().flat_map(Sheet::tiles))
        .map(|(Cell { x, y }, _)| (x, y, x, y))
        .reduce(|a, b| (a.0.min(b.0), a.1.min(b.1), a.2.max(b.2), a.3.max(b.3)))
        .ok_or_else(|| malformed!("the map is infinite and has no tiles, so it has no size"))?;
    let side = |name, from: i32, to: i32| checked_side(name, u64::from(from.abs_diff(to)) + 1);
    Ok(Rect::new(left, top, side("width", left, right)?, side("height", top, bottom)?))
}
