//! Finding the discs near a point: a spatial hash, filled by a counting sort.
//!
//! The bins wrap round like a torus, so their number follows the crowd and not the map.

use super::{Vector, floor};

/// What a search for neighbours reads of each, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Disc {
    pub centre: Vector,
    pub radius: f64,
    pub stride: f64,
    /// Its direction while it makes progress, and otherwise zero.
    pub flow: Vector,
    /// Its place among those that were given.
    pub index: u32,
    pub team: u32,
    pub group: u32,
    pub walks: bool,
    pub holds: bool,
}

impl Disc {
    /// One that is only to be found.
    pub fn new(centre: Vector, radius: f64) -> Self {
        Self { centre, radius, ..Self::default() }
    }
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
    pub longest_stride: f64,
}

impl Bins {
    /// Sorts `discs` into bins that are `width` wide.
    pub fn fill(&mut self, width: f64, discs: &[Disc]) {
        self.side = (2 * discs.len()).isqrt().next_power_of_two();
        (self.bins_a_unit, self.largest_radius, self.longest_stride) = (1.0 / width, 0.0, 0.0);
        self.starts.clear();
        self.starts.resize(self.side * self.side + 2, 0);
        self.discs.resize(discs.len(), Disc::default());
        for &Disc { centre, radius, stride, .. } in discs {
            let bin = self.bin_of(centre);
            self.starts[bin + 2] += 1;
            self.largest_radius = self.largest_radius.max(radius);
            self.longest_stride = self.longest_stride.max(stride);
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        // Each bin's start is one place late, and filling the bin moves it on to the next one's.
        for (index, &disc) in (0..).zip(discs) {
            let bin = self.bin_of(disc.centre);
            self.discs[self.starts[bin + 1] as usize] = Disc { index, ..disc };
            self.starts[bin + 1] += 1;
        }
    }

    /// Visits each disc whose edge is at most `reach` from `point`.
    pub fn visit_near(&self, point: Vector, reach: f64, mut visit: impl FnMut(&Disc)) {
        let is_near = |disc: &&Disc| disc.centre.distance(point) <= reach + disc.radius;
        self.visit_bins(point, reach, |discs| discs.iter().filter(is_near).for_each(&mut visit));
    }

    /// Visits runs of discs, among which are all those.
    #[inline(always)]
    pub fn visit_bins<'a>(&'a self, point: Vector, reach: f64, mut visit: impl FnMut(&'a [Disc])) {
        let farthest = reach + self.largest_radius;
        let span = |middle: f64| {
            let first = floor((middle - farthest) * self.bins_a_unit);
            let more = floor((middle + farthest) * self.bins_a_unit).abs_diff(first);
            (self.wrap(first), more.min(self.side as u64 - 1) as usize + 1)
        };
        let ((left, columns), (top, rows)) = (span(point.x), span(point.y));
        let unwrapped = columns.min(self.side - left);
        let parts = [(left, unwrapped), (0, columns - unwrapped)];
        for &(first, count) in &parts[..1 + usize::from(unwrapped < columns)] {
            for row in top..top + rows {
                let first = (row & (self.side - 1)) * self.side + first;
                visit(
                    &self.discs[self.starts[first] as usize..self.starts[first + count] as usize],
                );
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
