//! How a map's pixels lie on its cells, and on the screen.

use super::document::{Map, Point};
use super::shapes::Linear;
use crate::formats::error::{FormatErrorKind, malformed};

#[derive(Clone, Copy)]
pub(super) struct Projection {
    /// A cell's width and height in the pixels that place objects.
    pub cell: Point,
    /// From those pixels to the screen, where Tiled turns objects and moves layers.
    pub to_screen: Linear,
    pub is_isometric: bool,
}

impl Projection {
    pub fn of(map: &Map) -> Result<Self, FormatErrorKind> {
        let (width, height) = (map.tilewidth, map.tileheight);
        if ![width, height].iter().all(|side| side.is_finite() && *side > 0.0) {
            return Err(malformed!(
                "objects and offsets need the map's `tilewidth` and `tileheight`"
            ));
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
        Ok(Self { cell, to_screen, is_isometric: map.orientation == "isometric" })
    }

    /// A move on the screen, in the map's pixels.
    pub fn on_ground(&self, offset: Point) -> Point {
        self.to_screen.inverse().apply(offset)
    }

    /// By how many cells such a move takes a tile from its own cell's centre.
    pub fn shift(&self, offset: Point) -> [i64; 2] {
        let Point { x, y } = self.on_ground(offset);
        [x / self.cell.x, y / self.cell.y].map(|cells| (cells - 0.5).ceil() as i64)
    }
}
