//! Finding the discs near a point: a spatial hash, filled by a counting sort.
//!
//! The bins wrap round like a torus, so their number follows the crowd and not the map.

use super::{Vector, floor};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Disc {
    pub centre: Vector,
    pub radius: f64,
    /// Its place among those that were given.
    pub index: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bins {
    /// The bins along each axis, a power of two.
    side: usize,
    bins_a_unit: f64,
    /// Where each bin's discs begin, row by row, and then where the last one's end.
    starts: Vec<u32>,
    discs: Vec<Disc>,
    largest_radius: f64,
}

impl Bins {
    /// Sorts `discs`, each a centre and a radius, into bins that are `width` wide.
    pub fn fill(
        &mut self,
        width: f64,
        discs: impl ExactSizeIterator<Item = (Vector, f64)> + Clone,
    ) {
        self.side = (2 * discs.len()).isqrt().next_power_of_two();
        (self.bins_a_unit, self.largest_radius) = (1.0 / width, 0.0);
        self.starts.clear();
        self.starts.resize(self.side * self.side + 2, 0);
        self.discs.resize(discs.len(), Disc::default());
        for (centre, radius) in discs.clone() {
            let bin = self.bin_of(centre);
            self.starts[bin + 2] += 1;
            self.largest_radius = self.largest_radius.max(radius);
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        // Each bin's start is one place late, and filling the bin moves it on to the next one's.
        for (index, (centre, radius)) in (0..).zip(discs) {
            let bin = self.bin_of(centre);
            self.discs[self.starts[bin + 1] as usize] = Disc { centre, radius, index };
            self.starts[bin + 1] += 1;
        }
    }

    /// Visits each disc whose edge is at most `reach` from `point`.
    #[inline]
    pub fn visit_near(&self, point: Vector, reach: f64, mut visit: impl FnMut(&Disc)) {
        let farthest = reach + self.largest_radius;
        let span = |middle: f64| {
            let first = floor((middle - farthest) * self.bins_a_unit);
            let more = floor((middle + farthest) * self.bins_a_unit).abs_diff(first);
            (self.wrap(first), more.min(self.side as u64 - 1) as usize + 1)
        };
        let ((left, columns), (top, rows)) = (span(point.x), span(point.y));
        let unwrapped = columns.min(self.side - left);
        for row in top..top + rows {
            let row = (row & (self.side - 1)) * self.side;
            let mut scan = |first: usize, count: usize| {
                let (start, end) = (self.starts[first], self.starts[first + count]);
                for disc in &self.discs[start as usize..end as usize] {
                    let most = reach + disc.radius;
                    if (disc.centre - point).length_squared() <= most * most {
                        visit(disc);
                    }
                }
            };
            scan(row + left, unwrapped);
            if unwrapped < columns {
                scan(row, columns - unwrapped);
            }
        }
    }

    #[inline]
    fn wrap(&self, bin: i64) -> usize {
        (bin & (self.side as i64 - 1)) as usize
    }

    #[inline]
    fn bin_of(&self, point: Vector) -> usize {
        let along = |value: f64| self.wrap(floor(value * self.bins_a_unit));
        along(point.y) * self.side + along(point.x)
    }
}
