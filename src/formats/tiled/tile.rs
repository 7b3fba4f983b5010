//! One tile of a tileset, as a map uses it.

use std::rc::Rc;

use super::document::{Object, Point, TileDetails, Tileset, Traits, properties_in};
use super::shapes::{Affine, Linear};

/// The top four bits of a global id say how the tile is flipped and turned.
pub(super) const ID_BITS: u32 = u32::MAX >> 4;
const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
const TRANSPOSED: u32 = 1 << 29;

pub(super) struct TileRef {
    pub set: Rc<Tileset>,
    id: u32,
    /// Its place in the set's `tiles`, which only has those with something to say.
    details: Option<usize>,
    gid: u32,
}

impl TileRef {
    pub fn new(set: Rc<Tileset>, id: u32, gid: u32) -> Self {
        Self { details: set.tiles.iter().position(|tile| tile.id == id), set, id, gid }
    }

    fn details(&self) -> Option<&TileDetails> {
        self.set.tiles.get(self.details?)
    }

    pub fn traits(&self) -> Traits {
        let properties = properties_in(&self.set.tileproperties[self.id.to_string()]);
        let older = Traits { properties, ..Traits::default() };
        self.details().map_or(&older, |tile| &tile.traits).over(&older)
    }

    pub fn collision_shapes(&self) -> &[Object] {
        self.details().map_or(&[], |tile| &tile.objectgroup.objects)
    }

    /// Its width and height in pixels, once it is turned.
    pub fn size(&self) -> Point {
        let (x, y) = match self.details().filter(|tile| tile.imagewidth > 0.0) {
            Some(tile) => (tile.imagewidth, tile.imageheight),
            None => (self.set.tilewidth, self.set.tileheight),
        };
        if self.gid & TRANSPOSED == 0 { Point { x, y } } else { Point { x: y, y: x } }
    }

    /// From the pixels of its image to those of its rectangle, which is drawn at `size`.
    pub fn fitted(&self, size: Point) -> Affine {
        let turn = match self.gid & TRANSPOSED {
            0 => Linear::scaling(1.0, 1.0),
            _ => Linear(Point { x: 0.0, y: 1.0 }, Point { x: 1.0, y: 0.0 }),
        };
        let along = |flag: u32, drawn: f64, own: f64| match self.gid & flag {
            0 => (drawn / own, 0.0),
            _ => (-drawn / own, drawn),
        };
        let (across, x) = along(FLIPPED_ACROSS, size.x, self.size().x);
        let (down, y) = along(FLIPPED_DOWN, size.y, self.size().y);
        Affine(turn.then(Linear::scaling(across, down)), Point { x, y })
    }

    /// How far its tileset moves it, if it is drawn at `size`.
    pub fn offset(&self, size: Point) -> Point {
        let scaled = |offset: f64, drawn: f64, own: f64| {
            if own > 0.0 { offset * drawn / own } else { offset }
        };
        let (Point { x, y }, own) = (self.set.tileoffset, self.size());
        Point { x: scaled(x, size.x, own.x), y: scaled(y, size.y, own.y) }
    }
}
