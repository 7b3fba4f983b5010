//! A target's cells, as a k-d tree of rectangles (Bentley, 1975).
//!
//! A list brings its tree with it. That of a layer is never built: a part is a span, shrunk to the
//! sectors and then to the bits that it holds, and is split by cutting the span in two.

use std::ops::Range;

use crate::geometry::Cell;
use crate::grid::LayerCells;
use crate::raster::{Frame, Span};
use crate::request::{CellList, hull, sorted_cells_in};

/// The effort of making one part, in cells scanned, and of each row or cell read for it.
const PART_EFFORT: u64 = 96;
const ROW_EFFORT: u64 = 4;
/// The effort of looking for skipped cells in a part.
const SKIPPING_EFFORT: u64 = 192;

#[derive(Clone, Copy)]
pub(super) enum Shape<'a> {
    Span(Span),
    List(&'a CellList),
    /// Positions that the planner has picked, sorted row by row.
    Positions(&'a [Cell]),
    Layer(&'a LayerCells),
}

/// The cells of a shape that are not skipped.
#[derive(Clone, Copy)]
pub(super) struct Targets<'a> {
    pub frame: Frame,
    pub shape: Shape<'a>,
    /// Sorted row by row.
    pub skipped: &'a [Cell],
}

/// A node of the tree.
#[derive(Clone, Debug)]
pub(super) struct Part {
    /// Holds all its cells.
    pub hull: Span,
    content: Content,
}

#[derive(Clone, Debug, PartialEq)]
enum Content {
    /// Every cell of the hull.
    Full,
    /// Every cell of the hull but for some that are skipped.
    Holed,
    /// The layer's cells in the hull.
    Bits,
    Branch(usize),
    Positions(Range<usize>),
}

impl Part {
    /// Whether every cell of its hull is a target, which makes it a leaf.
    pub fn is_full(&self) -> bool {
        self.content == Content::Full
    }
}

/// The target cell nearest to a span.
#[derive(Clone, Copy, Debug)]
pub(super) struct Nearest {
    /// The square of its distance, its row and its column. The least is the nearest.
    key: (f64, i64, i64),
    /// A rectangle of target cells that it is in.
    pub part: Span,
}

impl Nearest {
    fn in_span(part: Span, from: Span) -> Self {
        let (x, y) =
            (from.left.clamp(part.left, part.right), from.top.clamp(part.top, part.bottom));
        Self { key: (from.distance_squared(part), y, x), part }
    }

    pub fn distance(&self) -> f64 {
        self.key.0.sqrt()
    }

    pub fn cell(&self, frame: Frame) -> Cell {
        frame.rect(Span::point(self.key.2, self.key.1)).origin()
    }
}

impl Targets<'_> {
    pub fn is_empty(&self) -> bool {
        let at_least = match self.shape {
            Shape::Span(span) => usize::from(!span.is_empty()),
            Shape::List(cells) => cells.len(),
            Shape::Positions(cells) => cells.len(),
            Shape::Layer(layer) => layer.occupied_count(),
        };
        at_least <= self.skipped.len()
            && self.nearest(self.frame.all(), f64::INFINITY, &mut 0).is_none()
    }

    /// A part that holds at least the cells within `near`, unless there are none.
    pub fn root(&self, near: Span, scanned: &mut u64) -> Option<Part> {
        match self.shape {
            Shape::Span(span) => self.filled(span, scanned).filter(|_| !span.is_empty()),
            Shape::List(list) => self.branch(list, 0, scanned),
            Shape::Positions(cells) => self.positions(cells, 0..cells.len(), scanned),
            Shape::Layer(layer) => self.bits(layer, self.frame.clip(near), scanned),
        }
    }

    /// The halves of a part that is not full, as far as they hold anything.
    pub fn split(&self, part: &Part, scanned: &mut u64) -> [Option<Part>; 2] {
        *scanned += 2 * PART_EFFORT;
        match (&part.content, self.shape) {
            (Content::Bits, Shape::Layer(layer)) => {
                part.hull.halves().map(|half| self.bits(layer, half, scanned))
            }
            (&Content::Branch(place), Shape::List(list)) => {
                [place + 1, list.branches()[place].second].map(|at| self.branch(list, at, scanned))
            }
            (&Content::Positions(Range { start, end }), Shape::Positions(cells)) => {
                let middle = start.midpoint(end);
                [start..middle, middle..end].map(|half| self.positions(cells, half, scanned))
            }
            _ => part.hull.halves().map(|half| self.filled(half, scanned)),
        }
    }

    /// The cell nearest to `from`. Ties go to the first row by row. One that is not `within` this
    /// distance may be missed.
    pub fn nearest(&self, from: Span, within: f64, scanned: &mut u64) -> Option<Nearest> {
        *scanned += PART_EFFORT / 2;
        let reach = within.min(2.0 * super::BEYOND) + 1.0;
        let root = self.root(from.grown(reach as i64), scanned)?;
        if root.is_full() {
            return Some(Nearest::in_span(root.hull, from));
        }
        let (mut to_beat, mut best) = ((reach * reach, 0, 0), None);
        self.descend(&root, from, &mut to_beat, &mut best, scanned);
        best
    }

    fn descend(
        &self,
        part: &Part,
        from: Span,
        to_beat: &mut (f64, i64, i64),
        best: &mut Option<Nearest>,
        scanned: &mut u64,
    ) {
        let bound = Nearest::in_span(part.hull, from);
        if bound.key >= *to_beat {
            return;
        }
        if part.is_full() {
            (*to_beat, *best) = (bound.key, Some(bound));
            return;
        }
        for half in self.split_towards(part, from, scanned).iter().flatten() {
            self.descend(half, from, to_beat, best, scanned);
        }
    }

    /// [`Self::split`], with the half that is nearer to `from` first.
    pub fn split_towards(&self, part: &Part, from: Span, scanned: &mut u64) -> [Option<Part>; 2] {
        let mut halves = self.split(part, scanned);
        if let [Some(one), Some(other)] = &halves
            && from.distance_squared(other.hull) < from.distance_squared(one.hull)
        {
            halves.reverse();
        }
        halves
    }

    /// The part for a span whose every cell is in the shape.
    fn filled(&self, hull: Span, scanned: &mut u64) -> Option<Part> {
        if !self.skipped.is_empty() {
            *scanned += SKIPPING_EFFORT;
            if sorted_cells_in(self.skipped, self.frame, hull).next().is_some() {
                return (!hull.is_point()).then_some(Part { hull, content: Content::Holed });
            }
        }
        Some(Part { hull, content: Content::Full })
    }

    fn between(&self, [low, high]: [Cell; 2]) -> Span {
        self.frame.span(low).hull(self.frame.span(high))
    }

    fn branch(&self, list: &CellList, place: usize, scanned: &mut u64) -> Option<Part> {
        let branch = list.branches().get(place)?;
        let hull = self.between(branch.hull);
        match branch.second {
            0 => self.filled(hull, scanned),
            _ => Some(Part { hull, content: Content::Branch(place) }),
        }
    }

    fn positions(&self, cells: &[Cell], range: Range<usize>, scanned: &mut u64) -> Option<Part> {
        *scanned += ROW_EFFORT * range.len() as u64;
        let hull = self.between(hull(&cells[range.clone()])?);
        let content = if range.len() == 1 { Content::Full } else { Content::Positions(range) };
        Some(Part { hull, content })
    }

    fn bits(&self, layer: &LayerCells, mut span: Span, scanned: &mut u64) -> Option<Part> {
        if span.is_empty() {
            return None;
        }
        let sectors = span.in_sectors();
        if !sectors.is_point() {
            *scanned += ROW_EFFORT * sectors.rows().len() as u64;
            let shrunk = |square| sectors.shrunk_to(square, layer.occupied().sector(square));
            let occupied = sectors.sectors().filter_map(shrunk).reduce(Span::hull)?;
            span = span.intersection(occupied.in_cells());
            if !occupied.is_point() {
                return Some(Part { hull: span, content: Content::Bits });
            }
        }
        *scanned += PART_EFFORT + ROW_EFFORT * span.rows().len() as u64;
        let sector = span.first().sector();
        let rows = layer.plane().sector(sector);
        let hull = span.shrunk_to(sector, rows)?;
        let columns = hull.columns_in(sector);
        match hull.rows().all(|y| rows[y as usize % 64] & columns == columns) {
            true => self.filled(hull, scanned),
            false => Some(Part { hull, content: Content::Bits }),
        }
    }
}
