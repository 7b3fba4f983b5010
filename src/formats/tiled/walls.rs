//! Gathering the solid cells of a map, sheet by sheet.

use std::collections::HashMap;
use std::path::Path;

use super::choice::Choice;
use super::document::{Map, Traits};
use super::files::Files;
use super::mask::Mask;
use super::objects::Painter;
use super::sheets::Sheet;
use super::tile::TileRef;
use crate::Rect;
use crate::formats::error::{FormatError, FormatErrorKind};
use crate::formats::{MapOptions, MapWarning};

pub(super) struct Walls<'a> {
    map: &'a Map,
    path: &'a Path,
    options: &'a MapOptions,
    files: Files<'a>,
    choice: Choice<'a>,
    painter: Painter<'a>,
    /// For each global id so far: whether its tile is solid, and the tile if its shapes are.
    tiles: HashMap<u32, (bool, Option<TileRef>)>,
    cells: Mask,
}

impl<'a> Walls<'a> {
    pub fn new(
        map: &'a Map,
        path: &'a Path,
        options: &'a MapOptions,
        choice: Choice<'a>,
        bounds: Rect,
    ) -> Self {
        let (files, painter) = (Files::new(options), Painter::new(map));
        Self {
            map,
            path,
            options,
            files,
            choice,
            painter,
            tiles: HashMap::new(),
            cells: Mask::new(bounds),
        }
    }

    /// Adds the walls of a tile layer, and puts all its tiles in `layer`.
    pub fn add_tiles(&mut self, sheet: &Sheet, layer: &mut Mask) -> Result<(), FormatError> {
        let (is_solid, shift, offset) =
            (self.choice.takes_sheet(sheet), sheet.shift(self.map)?, sheet.offset());
        for (cell, gid) in sheet.tiles() {
            layer.insert(cell);
            if is_solid || self.choice.takes_id(gid) {
                self.cells.insert(cell);
            }
            if !self.choice.needs_details() {
                continue;
            }
            if !self.tiles.contains_key(&gid) {
                let tile = self.files.tile(self.path, &self.map.tilesets, gid)?;
                let is_solid = self.choice.takes(&Traits::default(), tile.as_ref());
                self.tiles
                    .insert(gid, (is_solid, tile.filter(|tile| self.choice.takes_shapes(tile))));
            }
            let (is_solid, with_shapes) = &self.tiles[&gid];
            if *is_solid {
                self.cells.insert(cell);
            }
            if let Some(tile) = with_shapes {
                let unmoved = [i64::from(cell.x) - shift[0], i64::from(cell.y) - shift[1]];
                self.painter.shapes_of_tile(unmoved, tile, offset, &mut self.cells)?;
            }
        }
        Ok(())
    }

    /// Adds the walls of an object layer. If it is solid as a whole, they go in `layer` instead.
    pub fn add_objects(
        &mut self,
        sheet: &Sheet,
        mut layer: Option<&mut Mask>,
    ) -> Result<(), FormatError> {
        let (is_solid, offset, mut count) = (layer.is_some(), sheet.offset(), 0);
        for own in &sheet.layer.objects {
            let has_solid_id = own.gid.is_some_and(|gid| self.choice.takes_id(gid));
            if !(is_solid || has_solid_id || self.choice.needs_details()) {
                continue;
            }
            let (object, tile) = self.files.complete(self.path, self.map, own)?;
            let placed = |kind: FormatErrorKind| kind.at_line(own.line);
            if self.choice.takes(&object.traits, tile.as_ref()) || is_solid || has_solid_id {
                let mask = layer.as_deref_mut().unwrap_or(&mut self.cells);
                let has_cells =
                    self.painter.object(&object, tile.as_ref(), offset, mask).map_err(placed)?;
                count += usize::from(!has_cells);
            }
            if let Some(tile) = tile.filter(|tile| self.choice.takes_shapes(tile)) {
                self.painter
                    .shapes_of_object(&object, &tile, offset, &mut self.cells)
                    .map_err(placed)?;
            }
        }
        if count > 0 {
            let layer = sheet.layer.name.clone();
            self.options.warn(self.path, MapWarning::ObjectsWithoutCells { layer, count });
        }
        Ok(())
    }

    pub fn add_cells(&mut self, cells: &Mask) {
        self.cells.add(cells);
    }

    pub fn finish(self) -> Result<Mask, FormatError> {
        let embedded = self.map.tilesets.iter().map(|set| &**set);
        self.choice.finish(embedded.chain(self.files.tilesets()))?;
        Ok(self.cells)
    }
}
