//! A map's tile and object layers, taken out of their groups.

use super::document::{Layer, LayerKind, Map, Point};
use super::projection::Projection;
use super::tile::ID_BITS;
use super::{MAX_GROUP_DEPTH, data};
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

    /// The classes of the same.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.lineage().map(|layer| layer.class.as_str())
    }

    /// How far it is moved on the screen.
    pub fn offset(&self) -> Point {
        let x = self.lineage().map(|layer| layer.offsetx).sum();
        Point { x, y: self.lineage().map(|layer| layer.offsety).sum() }
    }

    /// How many cells its tiles are moved by that.
    pub fn shift(&self, map: &Map) -> Result<[i64; 2], FormatError> {
        match self.offset() {
            Point { x: 0.0, y: 0.0 } => Ok([0; 2]),
            _ if !self.has_tiles() => Ok([0; 2]),
            offset if (offset.x + offset.y).is_finite() => Ok(Projection::of(map)?.shift(offset)),
            _ => Err(malformed!("a layer's offset is no number").at_line(self.layer.line)),
        }
    }

    /// Each cell that has a tile, and that tile's global id with its flips.
    pub fn tiles(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.chunks.iter().flat_map(Raster::iter).filter(|&(_, id)| id & ID_BITS != 0)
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
    let chunks = sheets
        .iter()
        .map(|sheet| data::encoded(map, sheet.layer, sheet.shift(map)?, &mut tile_count));
    let chunks = chunks.collect::<Result<Vec<_>, _>>()?;
    for (sheet, chunks) in sheets.iter_mut().zip(chunks) {
        sheet.chunks = chunks.iter().map(data::Encoded::decode).collect::<Result<_, _>>()?;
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
