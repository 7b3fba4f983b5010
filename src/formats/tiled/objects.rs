//! The cells that the objects of a layer cover.

use std::path::Path;

use super::document::{Layer, Map, Object, Point, Tileset};
use super::files::Files;
use super::mask::Mask;
use super::shapes::{Linear, Shape, centres_in, snapped};
use super::tiles::ID_BITS;
use crate::formats::error::{FormatError, FormatErrorKind, malformed};

/// For all objects together: an edge met by a row counts 1, and so do 64 cells that are filled.
const MAX_WORK: u64 = 1 << 28;

pub(super) struct Painter<'a> {
    map: &'a Map,
    path: &'a Path,
    /// A cell's width and height in the pixels that place objects.
    cell: Point,
    /// From those pixels to the screen, where Tiled turns objects.
    to_screen: Linear,
    work: u64,
}

impl<'a> Painter<'a> {
    pub fn new(map: &'a Map, path: &'a Path) -> Result<Self, FormatErrorKind> {
        let (width, height) = (map.tilewidth, map.tileheight);
        if ![width, height].iter().all(|side| side.is_finite() && *side > 0.0) {
            return Err(malformed!("objects need the map's `tilewidth` and `tileheight`"));
        }
        let point = |x, y| Point { x, y };
        let (cell, to_screen) = match map.orientation.as_str() {
            "isometric" => {
                let across = width / height / 2.0;
                (point(height, height), Linear(point(across, 0.5), point(-across, 0.5)))
            }
            "oblique" => (
                point(width, height),
                Linear(point(1.0, map.skewy / width), point(map.skewx / height, 1.0)),
            ),
            _ => (point(width, height), Linear::scaling(1.0, 1.0)),
        };
        Ok(Self { map, path, cell, to_screen, work: 0 })
    }

    /// Adds the cells under the objects of `layer` to `mask`, and counts the objects that have none.
    pub fn paint(
        &mut self,
        layer: &Layer,
        files: &mut Files,
        mask: &mut Mask,
    ) -> Result<usize, FormatError> {
        let mut without_cells = 0;
        for object in &layer.objects {
            let mut has_cells = false;
            for shape in self.shapes(object, files)? {
                has_cells |= self.fill(&shape, mask).map_err(|kind| kind.at_line(object.line))?;
            }
            without_cells += usize::from(!has_cells);
        }
        Ok(without_cells)
    }

    /// Says whether the shape holds any cell's centre.
    fn fill(&mut self, shape: &Shape, mask: &mut Mask) -> Result<bool, FormatErrorKind> {
        let heights = shape
            .heights()
            .ok_or_else(|| malformed!("an object's place, size or rotation is no number"))?;
        let (mut crossings, mut has_cells) = (Vec::new(), false);
        self.work += shape.edges();
        for y in centres_in(heights, self.cell.y, mask.rows()) {
            shape.crossings((f64::from(y) + 0.5) * self.cell.y, &mut crossings);
            for &[left, right] in crossings.as_chunks().0 {
                let columns = centres_in(left..right, self.cell.x, mask.columns());
                has_cells |= !columns.is_empty();
                self.work += columns.len() as u64 / 64;
                mask.fill(y, columns);
            }
            self.work += shape.edges();
            if self.work > MAX_WORK {
                break;
            }
        }
        if self.work > MAX_WORK {
            return Err(malformed!("the objects are too many, or overlap too often, to be drawn"));
        }
        Ok(has_cells)
    }

    fn shapes(&self, own: &Object, files: &mut Files) -> Result<Vec<Shape>, FormatError> {
        let template =
            own.template.as_ref().map(|source| files.template(self.path, source)).transpose()?;
        let base = template.as_ref().map_or(own, |(template, _)| &template.object);
        let outline = if own.states_shape() { own } else { base };
        if outline.has_no_area() {
            return Ok(Vec::new());
        }
        let tileset = match (own.gid.filter(|&gid| gid != 0), &template) {
            (Some(gid), _) => {
                let before = self.map.tilesets.iter().filter(|set| set.firstgid <= gid & ID_BITS);
                before.max_by_key(|set| set.firstgid).map(|set| (self.path, set))
            }
            (None, Some((template, path))) => template.tileset.as_ref().map(|set| (&**path, set)),
            (None, None) => None,
        };
        let look = |set: &Tileset| (set.tilewidth, set.tileheight, self.anchor(set));
        let tile = tileset.map(|(owner, set)| files.with_tileset(owner, set, look)).transpose()?;
        let (tile_width, tile_height, anchor) =
            tile.unwrap_or((0.0, 0.0, Point { x: 0.0, y: 0.0 }));
        let side =
            |own: Option<f64>, base, tile| own.or(base).filter(|&side| side != 0.0).unwrap_or(tile);
        let (width, height) =
            (side(own.width, base.width, tile_width), side(own.height, base.height, tile_height));

        // On an isometric map a tile stands upright on the screen, while shapes lie on the ground.
        let is_upright = tile.is_some() && self.map.orientation == "isometric";
        let turn = Linear::rotation(own.rotation.or(base.rotation).unwrap_or(0.0));
        let on_screen = if is_upright { turn } else { self.to_screen.then(turn) };
        let to_map = on_screen.then(self.to_screen.inverse());
        let place = |x: f64, y: f64| {
            let offset = to_map.apply(Point { x: x - anchor.x * width, y: y - anchor.y * height });
            Point { x: snapped(own.x + offset.x), y: snapped(own.y + offset.y) }
        };
        let rectangle = |left: f64, top: f64| {
            let (right, bottom) = (width - left, height - top);
            Shape::Polygon(vec![
                place(left, top),
                place(right, top),
                place(right, bottom),
                place(left, bottom),
            ])
        };
        let ellipse =
            |centre, x, y| Shape::Ellipse { centre, axes: Linear::scaling(x, y).then(to_map) };
        Ok(if let Some(corners) = &outline.polygon {
            vec![Shape::Polygon(corners.iter().map(|corner| place(corner.x, corner.y)).collect())]
        } else if outline.ellipse {
            vec![ellipse(place(width / 2.0, height / 2.0), width / 2.0, height / 2.0)]
        } else if outline.capsule {
            let radius = width.min(height) / 2.0;
            let middle =
                if width > height { rectangle(radius, 0.0) } else { rectangle(0.0, radius) };
            let end = |x, y| ellipse(place(x, y), radius, radius);
            vec![end(radius, radius), middle, end(width - radius, height - radius)]
        } else {
            vec![rectangle(0.0, 0.0)]
        })
    }

    /// Where a tile object's position lies in its rectangle, from (0, 0) to (1, 1).
    fn anchor(&self, tileset: &Tileset) -> Point {
        let alignment = match tileset.objectalignment.as_str() {
            "" | "unspecified" if self.map.orientation == "isometric" => "bottom",
            "" | "unspecified" => "bottomleft",
            stated => stated,
        };
        let along = |low, high| match (alignment.contains(low), alignment.contains(high)) {
            (true, _) => 0.0,
            (_, true) => 1.0,
            _ => 0.5,
        };
        Point { x: along("left", "right"), y: along("top", "bottom") }
    }
}
