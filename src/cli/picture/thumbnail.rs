//! Small pictures of large maps.

use gridswarm::{Cell, Rect};

use super::{Colour, Picture, Zoom};

/// The blur's standard deviation, in pixels of the thumbnail. Without one, the regular walls of
/// rooms and mazes beat against the pixels, and show as stripes that the map does not have.
const BLUR: f32 = 0.6;

impl Picture {
    /// A picture of at most `side` pixels a side, to be shown at exactly its size.
    pub fn thumbnail(bounds: Rect, side: u32, colour: impl Fn(Cell) -> Colour + Sync) -> Self {
        let large = Self::of(bounds, Zoom::between(side, 8 * side, bounds), colour);
        let (width, height) = large.size();
        if width.max(height) <= side {
            return large;
        }
        let shrunk = |length: u32| (length * side / width.max(height)).max(1);
        large.rows_as_columns(shrunk(width)).rows_as_columns(shrunk(height))
    }

    /// Shrinks each row to `length` pixels and makes it a column, so twice over shrinks both ways.
    fn rows_as_columns(&self, length: u32) -> Self {
        let (width, height) = self.size();
        let (mut turned, step) = (Self::blank(height, length), width as f32 / length as f32);
        for (place, turned_row) in turned.pixels.chunks_mut(height as usize).enumerate() {
            let (centre, spread) = ((place as f32 + 0.5) * step, BLUR * step);
            let first = (centre - 3.0 * spread) as usize;
            let weights: Vec<_> = (first..=(centre + 3.0 * spread) as usize)
                .map(|x| (-0.5 * ((x as f32 + 0.5 - centre) / spread).powi(2)).exp())
                .collect();
            for (pixel, row) in turned_row.iter_mut().zip(self.pixels.chunks(width as usize)) {
                *pixel = Colour::mean(row[first..].iter().copied().zip(weights.iter().copied()));
            }
        }
        turned
    }
}
