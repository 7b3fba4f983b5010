//! Walking distances over a small window of the grid, round bodies that stand in the way.

use std::collections::VecDeque;

use crate::agent::ground::Ground;
use crate::crowd::{Vector, floor};
use crate::geometry::{Cell, Direction, Rect};
use crate::grid::Directions;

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
    /// Row by row, within a border that counts as reached, so that no step needs a test of bounds.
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
        let (width, height) = (window.width as usize + 2, window.height as usize + 2);
        let mut lengths = vec![0; width * height];
        for row in lengths.chunks_exact_mut(width).take(height - 1).skip(1) {
            row[1..width - 1].fill(UNREACHED);
        }
        let blocked = vec![false; 4 * lengths.len()];
        Self { window, ground, is_two_way: false, lengths, blocked }
    }

    /// The entries in a row of `lengths`.
    #[inline]
    fn stride(&self) -> usize {
        self.window.width as usize + 2
    }

    /// The indices of a position in `lengths` and in `blocked`.
    #[inline]
    fn indices(&self, position: Cell) -> Option<(usize, usize)> {
        let Rect { x, y, width, height } = self.window;
        let (column, row) = (position.x.wrapping_sub(x) as u32, position.y.wrapping_sub(y) as u32);
        (column < width && row < height).then(|| {
            let (column, row) = (column as usize + 1, (row as usize + 1) * self.stride());
            (row + column, 4 * row + 2 * column)
        })
    }

    /// Blocks the positions and steps whose middle is within `radius` of `centre`.
    pub fn block(&mut self, centre: Vector, radius: f64) {
        let (Rect { width, height, .. }, stride) = (self.window, 2 * self.stride());
        let (centre, radius) =
            ((centre - self.ground.centre(self.window.origin())) * 2.0, radius * 2.0);
        let span = |middle: f64, reach: f64, side: u32| {
            (-floor(reach - middle)).max(0)..(floor(middle + reach) + 1).min(2 * i64::from(side))
        };
        for y in span(centre.y, radius, height) {
            let down = y as f64 - centre.y;
            for x in span(centre.x, (radius * radius - down * down).abs().sqrt(), width) {
                self.blocked[(y as usize + 2) * stride + x as usize + 2] = true;
            }
        }
    }

    pub fn is_blocked(&self, position: Cell) -> bool {
        self.indices(position).is_some_and(|(_, fine)| self.blocked[fine])
    }

    /// The length of the walk to a position, if it was reached.
    #[inline]
    pub fn length(&self, position: Cell) -> Option<f64> {
        let length = self.lengths[self.indices(position)?.0];
        (length != UNREACHED).then(|| f64::from(length) / f64::from(STRAIGHT))
    }

    /// Visits the positions that can be reached from `starts`, the nearest first, while `visit`
    /// gives true.
    pub fn spread(
        &mut self,
        starts: &mut dyn Iterator<Item = Cell>,
        visit: &mut dyn FnMut(Cell, f64) -> bool,
    ) {
        // A queue for each length of step, which keeps both in order with no heap.
        let mut queues: [VecDeque<(u32, Cell)>; 2] = Default::default();
        for start in starts {
            if let Some((index, _)) = self.indices(start)
                && std::mem::replace(&mut self.lengths[index], 0) != 0
            {
                queues[0].push_back((0, start));
            }
        }
        // For each direction: how far it goes in `lengths`, half of that in `blocked`, and its length.
        let steps = Direction::ALL.map(|way| {
            let (across, down) =
                (way.offset().0 as isize, way.offset().1 as isize * self.stride() as isize);
            (across + down, across + 2 * down, if way.is_diagonal() { DIAGONAL } else { STRAIGHT })
        });
        loop {
            let first = |queue: &VecDeque<(u32, Cell)>| queue.front().map_or(UNREACHED, |it| it.0);
            let next = queues[usize::from(first(&queues[1]) < first(&queues[0]))].pop_front();
            let Some((length, from)) = next else { return };
            let Some((index, fine)) = self.indices(from).filter(|it| length == self.lengths[it.0])
            else {
                continue;
            };
            if !visit(from, f64::from(length) / f64::from(STRAIGHT)) {
                return;
            } else if length > 0 && self.blocked[fine] {
                continue;
            }
            let mut nearer = Directions(0);
            for (bit, &(offset, _, step)) in steps.iter().enumerate() {
                let known = self.lengths[index.wrapping_add_signed(offset)];
                nearer.0 |= u8::from(length + step < known) << bit;
            }
            if nearer.0 == 0 {
                continue;
            }
            for way in Directions(nearer.0 & self.ground.steps_from(from).0).iter() {
                let (offset, half, step) = steps[way as usize];
                let is_blocked = |halves| self.blocked[fine.wrapping_add_signed(halves * half)];
                if let Some(to) = from.step(way)
                    && (!is_blocked(1) || is_blocked(2))
                    && (!self.is_two_way || self.ground.steps_from(to).contains(way.opposite()))
                {
                    self.lengths[index.wrapping_add_signed(offset)] = length + step;
                    queues[usize::from(way.is_diagonal())].push_back((length + step, to));
                }
            }
        }
    }
}
