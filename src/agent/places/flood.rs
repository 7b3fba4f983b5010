//! Walking distances over a small window of the grid, round bodies that stand in the way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::agent::ground::Ground;
use crate::crowd::{Vector, floor};
use crate::geometry::{Cell, Direction, Rect};

/// Lengths are counted in tenths of a cell.
const STRAIGHT: u32 = 10;
const DIAGONAL: u32 = 14;
const UNREACHED: u32 = u32::MAX;
/// A window reaches at most this many cells from its first point.
const FARTHEST: f64 = 250.0;

pub(super) struct Flood<'a> {
    pub window: Rect,
    ground: Ground<'a>,
    /// Whether it keeps to steps that can be taken back, and so never goes down a drop.
    pub is_two_way: bool,
    lengths: Vec<u32>,
    /// At twice the resolution, so for the middles of steps too. A blocked position is reached, but
    /// leads nowhere, and nor does a blocked step between two that are free.
    blocked: Vec<bool>,
}

impl<'a> Flood<'a> {
    /// The cells within `reach` of the box round some points.
    pub fn window(first: Vector, points: impl Iterator<Item = Vector>, reach: f64) -> Rect {
        let (low, high) = points.fold((Vector::ZERO, Vector::ZERO), |(low, high), point| {
            let Vector { x, y } = point - first;
            (Vector::new(low.x.min(x), low.y.min(y)), Vector::new(high.x.max(x), high.y.max(y)))
        });
        let corner = |offset: Vector, more: f64| {
            let along = |at: f64| (at + more).clamp(-FARTHEST, FARTHEST);
            (first + Vector::new(along(offset.x), along(offset.y))).cell()
        };
        let (low, high) = (corner(low, -reach), corner(high, reach));
        Rect::new(low.x, low.y, high.x.abs_diff(low.x) + 1, high.y.abs_diff(low.y) + 1)
    }

    pub fn new(window: Rect, ground: Ground<'a>) -> Self {
        let cells = window.width as usize * window.height as usize;
        let (lengths, blocked) = (vec![UNREACHED; cells], vec![false; 4 * cells]);
        Self { window, ground, is_two_way: false, lengths, blocked }
    }

    #[inline]
    fn index(&self, position: Cell) -> Option<usize> {
        let Rect { x, y, width, height } = self.window;
        let (column, row) = (position.x.wrapping_sub(x) as u32, position.y.wrapping_sub(y) as u32);
        (column < width && row < height).then(|| (row * width + column) as usize)
    }

    /// Blocks the positions and steps whose middle is within `radius` of `centre`.
    pub fn block(&mut self, centre: Vector, radius: f64) {
        let Rect { width, height, .. } = self.window;
        let (centre, radius) =
            ((centre - self.ground.centre(self.window.origin())) * 2.0, radius * 2.0);
        let span = |middle: f64, side: u32| {
            floor(middle - radius).max(0)..(floor(middle + radius) + 1).min(2 * i64::from(side))
        };
        for y in span(centre.y, height) {
            for x in span(centre.x, width) {
                let is_near =
                    (Vector::new(x as f64, y as f64) - centre).length_squared() <= radius * radius;
                self.blocked[(y * 2 * i64::from(width) + x) as usize] |= is_near;
            }
        }
    }

    pub fn is_blocked(&self, position: Cell) -> bool {
        self.index(position).is_some() && self.is_blocked_between(position, position)
    }

    #[inline]
    fn is_blocked_between(&self, one: Cell, other: Cell) -> bool {
        let Rect { x, y, width, .. } = self.window;
        let (column, row) = ((one.x - x) + (other.x - x), (one.y - y) + (other.y - y));
        self.blocked[row as usize * 2 * width as usize + column as usize]
    }

    /// The length of the walk to a position, if it was reached.
    #[inline]
    pub fn length(&self, position: Cell) -> Option<f64> {
        let length = self.lengths[self.index(position)?];
        (length != UNREACHED).then(|| f64::from(length) / f64::from(STRAIGHT))
    }

    /// Visits the positions that can be reached from `starts`, the nearest first, while `visit`
    /// gives true.
    pub fn spread(
        &mut self,
        starts: &mut dyn Iterator<Item = Cell>,
        visit: &mut dyn FnMut(Cell, f64) -> bool,
    ) {
        let mut open = BinaryHeap::new();
        for index in starts.filter_map(|start| self.index(start)).collect::<Vec<_>>() {
            if std::mem::replace(&mut self.lengths[index], 0) != 0 {
                open.push(Reverse((0, index as u32)));
            }
        }
        let Rect { x, y, width, .. } = self.window;
        while let Some(Reverse((length, index))) = open.pop() {
            let from = Cell::new(x + (index % width) as i32, y + (index / width) as i32);
            if length > self.lengths[index as usize] {
                continue;
            } else if !visit(from, f64::from(length) / f64::from(STRAIGHT)) {
                return;
            } else if length > 0 && self.is_blocked_between(from, from) {
                continue;
            }
            let can_step = self.ground.steps_from(from);
            for direction in Direction::ALL.into_iter().filter(|&way| can_step(way)) {
                let Some(to) = from.step(direction) else { continue };
                let Some(next) = self.index(to) else { continue };
                let onward = length + if direction.is_diagonal() { DIAGONAL } else { STRAIGHT };
                let is_squeezed =
                    || self.is_blocked_between(from, to) && !self.is_blocked_between(to, to);
                if onward < self.lengths[next]
                    && !is_squeezed()
                    && (!self.is_two_way || self.ground.steps_from(to)(direction.opposite()))
                {
                    self.lengths[next] = onward;
                    open.push(Reverse((onward, next as u32)));
                }
            }
        }
    }
}
