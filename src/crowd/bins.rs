//! Finding the discs near a point: a spatial hash, filled by a counting sort.
//!
//! The bins wrap round like a torus, so their number follows the crowd and not the map.

use super::{Vector, floor};

/// What bins can hold.
pub(crate) trait Circle: Copy + Default {
    fn centre(&self) -> Vector;
    fn radius(&self) -> f64;
}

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

    #[inline]
    pub fn square_of(&self, point: Vector) -> usize {
        let along = |value: f64| self.wrap(floor(value * self.squares_a_cell));
        along(point.y) * self.side + along(point.x)
    }

    /// Visits runs of squares that cover all within `reach` of `point`, each once.
    #[inline(always)]
    pub fn visit(&self, point: Vector, reach: f64, mut visit: impl FnMut(std::ops::Range<usize>)) {
        let span = |middle: f64| {
            let first = floor((middle - reach) * self.squares_a_cell);
            let more = floor((middle + reach) * self.squares_a_cell).abs_diff(first);
            (self.wrap(first), more.min(self.side as u64 - 1) as usize + 1)
        };
        let ((left, columns), (top, rows)) = (span(point.x), span(point.y));
        let unwrapped = columns.min(self.side - left);
        let parts = [(left, unwrapped), (0, columns - unwrapped)];
        for &(first, count) in &parts[..1 + usize::from(unwrapped < columns)] {
            for row in top..top + rows {
                let first = (row & (self.side - 1)) * self.side + first;
                visit(first..first + count);
            }
        }
    }

    #[inline]
    fn wrap(&self, square: i64) -> usize {
        (square & (self.side as i64 - 1)) as usize
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bins<T> {
    torus: Torus,
    /// Where each bin's discs begin, row by row, and then where the last one's end.
    starts: Vec<u32>,
    discs: Vec<T>,
    largest_radius: f64,
}

impl<T: Circle> Bins<T> {
    /// Sorts `discs` into bins that are `width` wide.
    pub fn fill(&mut self, width: f64, discs: &[T]) {
        let torus = Torus::new(width, discs.len());
        (self.torus, self.largest_radius) = (torus, 0.0);
        self.starts.clear();
        self.starts.resize(torus.len() + 2, 0);
        self.discs.resize(discs.len(), T::default());
        for disc in discs {
            self.starts[torus.square_of(disc.centre()) + 2] += 1;
            self.largest_radius = self.largest_radius.max(disc.radius());
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        // Each bin's start is one place late, and filling the bin moves it on to the next one's.
        for disc in discs {
            let start = &mut self.starts[torus.square_of(disc.centre()) + 1];
            self.discs[*start as usize] = *disc;
            *start += 1;
        }
    }

    /// Visits each disc whose edge is at most `reach` from `point`.
    #[inline]
    pub fn visit_near(&self, point: Vector, reach: f64, mut visit: impl FnMut(&T)) {
        let is_near = |disc: &&T| {
            let most = reach + disc.radius();
            (disc.centre() - point).length_squared() <= most * most
        };
        self.visit_bins(point, reach, |discs| discs.iter().filter(is_near).for_each(&mut visit));
    }

    /// Visits runs of discs, among which are all those.
    #[inline(always)]
    pub fn visit_bins<'a>(&'a self, point: Vector, reach: f64, mut visit: impl FnMut(&'a [T])) {
        if !self.discs.is_empty() {
            self.torus.visit(point, reach + self.largest_radius, |bins| {
                visit(&self.discs[self.starts[bins.start] as usize..self.starts[bins.end] as usize])
            });
        }
    }
}
