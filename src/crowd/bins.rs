//! Finding the things near a point: a spatial hash, filled by a counting sort.
//!
//! The bins wrap round like a torus, so their number follows the crowd and not the map.

use std::ops::Range;

use super::{Vector, floor};

/// Squares of one width, in rows and columns that wrap round.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Torus {
    /// The squares along each axis, a power of two.
    side: usize,
    squares_a_cell: f64,
}

impl Torus {
    /// With a few squares for each of `count` things.
    pub fn new(width: f64, count: usize) -> Self {
        Self { side: (2 * count).isqrt().next_power_of_two(), squares_a_cell: 1.0 / width }
    }

    pub fn len(&self) -> usize {
        self.side * self.side
    }

    #[inline(always)]
    pub fn square_of(&self, point: Vector) -> usize {
        let along = |value: f64| self.wrap(floor(value * self.squares_a_cell));
        along(point.y) * self.side + along(point.x)
    }

    /// Visits runs of squares that cover all within `reach` of `point`, each once.
    #[inline(always)]
    pub fn visit(&self, point: Vector, reach: f64, mut visit: impl FnMut(Range<usize>)) {
        let ((mut left, mut columns), (top, rows)) =
            (self.span(point.x, reach), self.span(point.y, reach));
        while columns > 0 {
            let count = columns.min(self.side - left);
            for row in top..top + rows {
                let first = (row & (self.side - 1)) * self.side + left;
                visit(first..first + count);
            }
            (left, columns) = (0, columns - count);
        }
    }

    /// The first square within `reach` of `middle` along one axis, and how many are.
    #[inline(always)]
    fn span(&self, middle: f64, reach: f64) -> (usize, usize) {
        let first = floor((middle - reach) * self.squares_a_cell);
        let more = (floor((middle + reach) * self.squares_a_cell) - first) as u64;
        (self.wrap(first), more.min(self.side as u64 - 1) as usize + 1)
    }

    #[inline(always)]
    fn wrap(&self, square: i64) -> usize {
        (square & (self.side as i64 - 1)) as usize
    }
}

/// An order of some things in which those of one square lie together. Its owner keeps the things.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bins {
    torus: Torus,
    /// Where each bin's things begin, row by row, and then where the last one's end.
    starts: Vec<u32>,
    indices: Vec<u32>,
}

impl Bins {
    /// Sorts things by their `centres` into bins that are `width` wide, and gives the index of each.
    pub fn sort(&mut self, width: f64, centres: impl ExactSizeIterator<Item = Vector>) -> &[u32] {
        let Self { torus, starts, indices } = self;
        *torus = Torus::new(width, centres.len());
        indices.clear();
        indices.extend(centres.map(|centre| torus.square_of(centre) as u32));
        starts.clear();
        starts.resize(torus.len() + 2, 0);
        indices.iter().for_each(|&square| starts[square as usize + 2] += 1);
        let mut total = 0;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        // Each bin's start is one place late, and filling the bin moves it on to the next one's.
        for index in &mut *indices {
            let start = &mut starts[*index as usize + 1];
            (*index, *start) = (*start, *start + 1);
        }
        indices
    }

    /// Visits runs of indices, among which are all the things within `reach` of `point`.
    #[inline(always)]
    pub fn visit(&self, point: Vector, reach: f64, mut visit: impl FnMut(Range<usize>)) {
        if !self.indices.is_empty() {
            self.torus.visit(
                point,
                reach,
                #[inline(always)]
                |bins| visit(self.starts[bins.start] as usize..self.starts[bins.end] as usize),
            );
        }
    }
}
