//! Drawing one sector of a goal set as bits.

use super::{BEYOND, GoalSet, Shape};
use crate::raster::{BitPlane, Sector, SectorBits, Span, bit_range};

/// A layer is spread a row at a time if a cell's reach and the unit's size together are below
/// this, so that all of it fits in half a word to either side.
const SHORT_REACH: i64 = 32;

impl GoalSet<'_> {
    /// The positions of `sector` that meet the goal, whether a unit can stand there or not.
    pub fn mask(&self, sector: Sector, scanned: &mut u64) -> SectorBits {
        let mut mask = if self.max < BEYOND {
            self.near(sector, squared_limit(self.max), scanned)
        } else {
            [u64::MAX; _]
        };
        if self.min > 0.0 {
            let too_near = self.near(sector, squared_limit(self.min.next_down()), scanned);
            mask.iter_mut().zip(too_near).for_each(|(row, too_near)| *row &= !too_near);
        }
        mask
    }

    /// The positions of `sector` whose squared distance from the target is at most `limit`.
    fn near(&self, sector: Sector, limit: f64, scanned: &mut u64) -> SectorBits {
        let (area, radius, mut rows) = (sector.span(), limit.sqrt() as i64, [0; _]);
        *scanned += 256;
        if let Shape::Layer(layer) = self.shape
            && radius + i64::from(self.size.0.max(self.size.1)) < SHORT_REACH
        {
            *scanned += 512 * (1 + radius as u64);
            return self.spread(layer.plane(), sector, limit);
        }
        let mut covered = false;
        self.shape.parts_near(self.frame, area.covered_by(self.size).grown(radius), |part| {
            let part = part.overlapped_by(self.size);
            let reached = area.intersection(part.grown(radius));
            if covered || reached.is_empty() {
                return;
            }
            for y in reached.rows() {
                let dy = part.gaps(Span::point(part.left, y.into())).1 as f64;
                let half = if dy == 0.0 { radius } else { (limit - dy * dy).sqrt() as i64 };
                rows[y as usize % 64] |=
                    bit_range(part.left - half - area.left, part.right + half - area.left);
            }
            *scanned += 16 * reached.rows().len() as u64;
            covered = reached == area && rows == [u64::MAX; 64];
        });
        rows
    }

    /// The same for a layer and a short reach, all the cells of a row at once.
    fn spread(&self, layer: &BitPlane, sector: Sector, limit: f64) -> SectorBits {
        let (area, radius, mut rows) = (sector.span(), limit.sqrt() as i64, [0; _]);
        let (wider, taller) = (self.size.0 - 1, i64::from(self.size.1 - 1));
        let halves: [u32; SHORT_REACH as usize] =
            std::array::from_fn(|dy| (limit - (dy * dy) as f64).sqrt() as u32);
        for y in self.frame.clip(area.covered_by(self.size).grown(radius)).rows() {
            let word = |column| u128::from(layer.word(column, y));
            let cells = word(sector.x.wrapping_sub(1)) >> 32
                | word(sector.x) << 32
                | word(sector.x + 1) << 96;
            if cells == 0 {
                continue;
            }
            let overlapped = (0..wider).fold(cells, |bits, _| bits | bits >> 1);
            let (top, bottom) = (i64::from(y) - taller, i64::from(y));
            for row in (top - radius).max(area.top)..(bottom + radius).min(area.bottom) + 1 {
                let half = halves[(top - row).max(row - bottom).max(0) as usize];
                let reached = (0..half).fold(overlapped, |bits, _| bits | bits << 1 | bits >> 1);
                rows[row as usize % 64] |= (reached >> 32) as u64;
            }
        }
        rows
    }
}

/// The greatest whole number whose square root is at most `distance`.
fn squared_limit(distance: f64) -> f64 {
    let near = (distance * distance) as u128 as f64;
    [near + 1.0, near].into_iter().find(|squared| squared.sqrt() <= distance).unwrap_or(near - 1.0)
}
