//! Links, as dashed lines between their ends.

use gridswarm::{Cell, Grid};

use super::{Colour, KeyEntry, Picture};

const LINK: Colour = Colour::hex(0x7a3fd1);
/// More lines than this would hide the map, so then only the ends are drawn.
const MOST_LINES: usize = 500;

impl Picture {
    /// Draws every link of `grid`, and gives the entry that explains them if there is one.
    pub fn links(&mut self, grid: &Grid) -> Option<KeyEntry> {
        let (count, radius) = (grid.links().count(), self.line_radius());
        for link in grid.links().filter(|_| count <= MOST_LINES) {
            self.dashes([link.from, link.to], 0.7 * radius, LINK);
            if link.one_way {
                self.arrowhead([link.from, link.to], radius);
            }
        }
        for end in grid.links().flat_map(|link| [link.from, link.to]) {
            self.disc(self.centre(end), radius + 3.0, Colour::WHITE);
            self.disc(self.centre(end), radius + 2.0, LINK);
        }
        let label =
            if count <= MOST_LINES { "a link; with an arrow, one way" } else { "a link's end" };
        (count > 0).then(|| KeyEntry::swatch(LINK, label))
    }

    pub(super) fn dashes(&mut self, ends: [Cell; 2], radius: f32, colour: Colour) {
        let (from, direction, length) = self.ray(ends);
        let period = 6.0 * self.line_radius() + 6.0;
        for start in (0..(length / period).ceil() as u32).map(|dash| dash as f32 * period) {
            let dash = [start, length.min(start + period / 2.0)];
            self.stroke(dash.map(|along| advance(from, direction, along)), radius, colour);
        }
    }

    fn arrowhead(&mut self, ends: [Cell; 2], radius: f32) {
        let (from, (x, y), length) = self.ray(ends);
        let tip = advance(from, (x, y), length - radius - 4.0);
        for barb in [(-x - 0.5 * y, -y + 0.5 * x), (-x + 0.5 * y, -y - 0.5 * x)] {
            self.stroke([tip, advance(tip, barb, 3.0 * radius + 7.0)], 0.7 * radius + 0.3, LINK);
        }
    }

    /// The first end's pixel, the direction to the second, and the distance.
    fn ray(&self, ends: [Cell; 2]) -> ((f32, f32), (f32, f32), f32) {
        let [from, to] = ends.map(|end| self.centre(end));
        let length = (to.0 - from.0).hypot(to.1 - from.1).max(f32::MIN_POSITIVE);
        (from, ((to.0 - from.0) / length, (to.1 - from.1) / length), length)
    }
}

fn advance(from: (f32, f32), direction: (f32, f32), distance: f32) -> (f32, f32) {
    (from.0 + direction.0 * distance, from.1 + direction.1 * distance)
}
