//! Numbered marks on a map.

use gridswarm::Cell;

use super::key::{LINE, text_width};
use super::{Colour, Picture};

impl Picture {
    /// Draws a bar from one cell to another, as across a gate.
    pub fn bar(&mut self, ends: [Cell; 2], colour: Colour) {
        let radius = (self.zoom.pixels_per_cell as f32 * 0.45).max(2.0);
        self.line(ends, radius + 1.2, Colour::WHITE);
        self.line(ends, radius, colour);
    }

    /// Writes `text` on a white plate above and to the right of `cell`, but inside the picture.
    pub fn label(&mut self, cell: Cell, text: &str, frame: Colour) {
        let ((x, y), size) = (self.centre(cell), (text_width(text) + 4, LINE));
        let x = (x as u32 + 4).min(self.frame.width.saturating_sub(size.0));
        let y = (y as u32).saturating_sub(size.1 + 4);
        self.fill(x, y, size, frame);
        self.fill(x + 1, y + 1, (size.0 - 2, size.1 - 2), Colour::WHITE);
        self.text(x + 2, y, text);
    }
}
