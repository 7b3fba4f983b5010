//! The cells that objects cover, and the collision shapes of tiles.

use super::document::{Map, Object, Point};
use super::mask::Mask;
use super::projection::Projection;
use super::shapes::{Affine, Linear, Shape, centres_in, snapped};
use super::tile::TileRef;
use crate::Cell;
use crate::formats::error::{FormatErrorKind, malformed, unsupported};

/// For all objects together: an edge met by a row counts 1, and so do 64 cells that are filled.
const MAX_WORK: u64 = 1 << 28;

/// Each method adds cells to a mask, and says whether there were any.
pub(super) struct Painter<'a> {
    map: &'a Map,
    work: u64,
}

type Painted = Result<bool, FormatErrorKind>;

impl<'a> Painter<'a> {
    pub fn new(map: &'a Map) -> Self {
        Self { map, work: 0 }
    }

    /// An object of a layer that is moved by `offset`. That of a tile is its rectangle.
    pub fn object(
        &mut self,
        object: &Object,
        tile: Option<&TileRef>,
        offset: Point,
        mask: &mut Mask,
    ) -> Painted {
        let (size, to_map) = self.placed(object, tile, offset)?;
        self.outline(object, size, to_map, mask)
    }

    /// The collision shapes of such an object's tile.
    pub fn shapes_of_object(
        &mut self,
        object: &Object,
        tile: &TileRef,
        offset: Point,
        mask: &mut Mask,
    ) -> Painted {
        let (size, to_map) = self.placed(object, Some(tile), offset)?;
        self.collision_shapes(tile, size, to_map, mask)
    }

    /// Those of a tile that a layer has at `cell`, before it is moved by `offset`.
    pub fn shapes_of_tile(
        &mut self,
        cell: [i64; 2],
        tile: &TileRef,
        offset: Point,
        mask: &mut Mask,
    ) -> Painted {
        let projection = Projection::of(self.map)?;
        let (width, height) = (self.map.tilewidth, self.map.tileheight);
        let size = if tile.set.tilerendersize == "grid" {
            Point { x: width, y: height }
        } else {
            tile.size()
        };
        // A tile stands on the bottom left of the box round its cell.
        let (left, linear) = match projection.is_isometric {
            true => (-width / 2.0, projection.to_screen.inverse()),
            false => (0.0, Linear::scaling(1.0, 1.0)),
        };
        let (moved, Point { x, y }) = (tile.offset(size), projection.on_ground(offset));
        let [column, row] = cell.map(|at| at as f64);
        let origin = Point { x: x + column * projection.cell.x, y: y + row * projection.cell.y };
        let in_cell = Affine::moving(left + moved.x, height - size.y + moved.y);
        self.collision_shapes(tile, size, in_cell.then(Affine(linear, origin)), mask)
    }

    /// An object's size, and the way from its rectangle to the map's pixels.
    fn placed(
        &self,
        object: &Object,
        tile: Option<&TileRef>,
        offset: Point,
    ) -> Result<(Point, Affine), FormatErrorKind> {
        let projection = Projection::of(self.map)?;
        let size = size_of(object, tile.map(TileRef::size).unwrap_or_default());
        let anchored = tile.map_or(Affine::moving(0.0, 0.0), |tile| {
            let (anchor, moved) = (anchor(tile, &projection), tile.offset(size));
            Affine::moving(moved.x - anchor.x * size.x, moved.y - anchor.y * size.y)
        });
        // On an isometric map a tile stands upright on the screen, while shapes lie on the ground.
        let is_upright = tile.is_some() && projection.is_isometric;
        let turn = Linear::rotation(object.rotation.unwrap_or(0.0));
        let on_screen = if is_upright { turn } else { projection.to_screen.then(turn) };
        let Point { x, y } = projection.on_ground(offset);
        let origin = Point { x: object.x + x, y: object.y + y };
        Ok((size, anchored.then(Affine(on_screen.then(projection.to_screen.inverse()), origin))))
    }

    fn collision_shapes(
        &mut self,
        tile: &TileRef,
        size: Point,
        to_map: Affine,
        mask: &mut Mask,
    ) -> Painted {
        let (to_map, mut has_cells) = (tile.fitted(size).then(to_map), false);
        for shape in tile.collision_shapes() {
            if tile.set.grid.orientation == "isometric" {
                return Err(unsupported!(
                    "collision shapes that are drawn on a tileset's isometric grid cannot be read"
                ));
            }
            let turn = Linear::rotation(shape.rotation.unwrap_or(0.0));
            let to_map = Affine(turn, Point { x: shape.x, y: shape.y }).then(to_map);
            has_cells |= self.outline(shape, size_of(shape, Point::default()), to_map, mask)?;
        }
        Ok(has_cells)
    }

    fn outline(
        &mut self,
        object: &Object,
        size: Point,
        to_map: Affine,
        mask: &mut Mask,
    ) -> Painted {
        let cell = Projection::of(self.map)?.cell;
        let length = |x, y| {
            let Point { x, y } = to_map.0.apply(Point { x, y });
            snapped((x * x + y * y).sqrt())
        };
        let may_be_thin = (object.polygon.is_some() || object.polyline.is_some())
            || length(size.x, 0.0).min(length(0.0, size.y)) < cell.x.max(cell.y);
        let mut has_cells = false;
        for shape in shapes(object, size, to_map) {
            has_cells |= self.fill(&shape, cell, may_be_thin, false, mask)?;
            if may_be_thin {
                has_cells |= self.fill(
                    &shape.transposed(),
                    Point { x: cell.y, y: cell.x },
                    true,
                    true,
                    mask,
                )?;
            }
        }
        Ok(has_cells)
    }

    /// Goes along the line through the centres of each row, or of each column of a shape that
    /// `is_transposed`. Where a thin shape passes between two centres, the nearer one stands for it.
    fn fill(
        &mut self,
        shape: &Shape,
        cell: Point,
        is_thin: bool,
        is_transposed: bool,
        mask: &mut Mask,
    ) -> Painted {
        let heights = shape
            .heights()
            .ok_or_else(|| malformed!("an object's place, size or rotation is no number"))?;
        let (rows, columns) = if is_transposed {
            (mask.columns(), mask.rows())
        } else {
            (mask.rows(), mask.columns())
        };
        let (mut crossings, mut has_cells) = (Vec::new(), false);
        self.work += shape.edges();
        for y in centres_in(heights, cell.y, rows) {
            shape.crossings((f64::from(y) + 0.5) * cell.y, &mut crossings);
            for &[left, right] in crossings.as_chunks().0 {
                let covered = centres_in(left..right, cell.x, columns.clone());
                let middle = snapped((left + right) / 2.0) / cell.x;
                let is_on_a_step = middle >= f64::from(columns.start) + 0.5
                    && middle <= f64::from(columns.end) - 0.5;
                if covered.is_empty() && is_thin && is_on_a_step {
                    let x = middle.floor() as i32;
                    mask.insert(if is_transposed { Cell::new(y, x) } else { Cell::new(x, y) });
                    has_cells = true;
                } else if !is_transposed {
                    has_cells |= !covered.is_empty();
                    self.work += covered.len() as u64 / 64;
                    mask.fill(y, covered);
                }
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
}

fn size_of(object: &Object, of_tile: Point) -> Point {
    let side = |own: Option<f64>, of_tile| own.filter(|&side| side != 0.0).unwrap_or(of_tile);
    Point { x: side(object.width, of_tile.x), y: side(object.height, of_tile.y) }
}

fn shapes(object: &Object, Point { x: width, y: height }: Point, to_map: Affine) -> Vec<Shape> {
    let place = |x: f64, y: f64| {
        let Point { x, y } = to_map.apply(Point { x, y });
        Point { x: snapped(x), y: snapped(y) }
    };
    let placed = |corners: &[Point]| corners.iter().map(|at| place(at.x, at.y)).collect();
    let rectangle = |left: f64, top: f64| {
        let (right, bottom) = (width - left, height - top);
        let corners = [(left, top), (right, top), (right, bottom), (left, bottom)];
        Shape::Polygon(corners.map(|(x, y)| place(x, y)).into())
    };
    let ellipse =
        |centre, x, y| Shape::Ellipse { centre, axes: Linear::scaling(x, y).then(to_map.0) };
    match (&object.polygon, &object.polyline) {
        _ if object.point || object.text.is_some() => Vec::new(),
        (Some(corners), _) => vec![Shape::Polygon(placed(corners))],
        (_, Some(corners)) => vec![Shape::Polyline(placed(corners))],
        _ if object.ellipse => {
            vec![ellipse(place(width / 2.0, height / 2.0), width / 2.0, height / 2.0)]
        }
        _ if object.capsule => {
            let radius = width.min(height) / 2.0;
            let middle =
                if width > height { rectangle(radius, 0.0) } else { rectangle(0.0, radius) };
            let end = |x, y| ellipse(place(x, y), radius, radius);
            vec![end(radius, radius), middle, end(width - radius, height - radius)]
        }
        _ => vec![rectangle(0.0, 0.0)],
    }
}

/// Where a tile object's position lies in its rectangle, from (0, 0) to (1, 1).
fn anchor(tile: &TileRef, projection: &Projection) -> Point {
    let alignment = match tile.set.objectalignment.as_str() {
        "" | "unspecified" if projection.is_isometric => "bottom",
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
