//! A map while it is being drawn.

use gridswarm::{Cell, Rect};

pub const GROUND: u8 = b'.';
pub const WALL: u8 = b'@';

pub struct Sketch {
    bounds: Rect,
    symbols: Vec<u8>,
}

impl Sketch {
    pub fn of_walls(width: u32, height: u32) -> Self {
        let bounds = Rect::new(0, 0, width, height);
        Self { bounds, symbols: vec![WALL; bounds.area() as usize] }
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    pub fn symbol(&self, cell: Cell) -> u8 {
        self.symbols[self.index(cell)]
    }

    /// Gives each cell of `area` that is on the map the symbol that `paint` makes of its old one.
    pub fn repaint(&mut self, area: Rect, mut paint: impl FnMut(Cell, u8) -> u8) {
        for cell in area.intersection(self.bounds).cells() {
            let index = self.index(cell);
            self.symbols[index] = paint(cell, self.symbols[index]);
        }
    }

    /// Makes the second half of the map the first, turned about the centre.
    pub fn make_symmetric(&mut self) {
        let half = self.symbols.len() / 2;
        let (first, rest) = self.symbols.split_at_mut(half);
        rest.iter_mut().rev().zip(first).for_each(|(twin, symbol)| *twin = *symbol);
    }

    fn index(&self, cell: Cell) -> usize {
        cell.y as usize * self.bounds.width as usize + cell.x as usize
    }
}
