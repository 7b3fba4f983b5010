//! A set of a map's cells, gathered before the grid is built.

use std::ops::Range;

use bitvec::vec::BitVec;

use crate::{Cell, Rect};

pub(super) struct Mask {
    bounds: Rect,
    bits: BitVec,
}

impl Mask {
    pub fn new(bounds: Rect) -> Self {
        Self { bounds, bits: BitVec::repeat(false, bounds.area() as usize) }
    }

    pub fn rows(&self) -> Range<i32> {
        self.bounds.y..self.bounds.y + self.bounds.height as i32
    }

    pub fn columns(&self) -> Range<i32> {
        self.bounds.x..self.bounds.x + self.bounds.width as i32
    }

    /// `cell` must be inside the map.
    pub fn contains(&self, cell: Cell) -> bool {
        self.bits[self.index(cell)]
    }

    /// A cell outside the map is passed over.
    pub fn insert(&mut self, cell: Cell) {
        if self.bounds.contains(cell) {
            let index = self.index(cell);
            self.bits.set(index, true);
        }
    }

    /// Adds part of a row, which must be empty or inside the map.
    pub fn fill(&mut self, y: i32, columns: Range<i32>) {
        if !columns.is_empty() {
            let first = self.index(Cell::new(columns.start, y));
            self.bits[first..][..columns.len()].fill(true);
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.bits |= &other.bits;
    }

    /// Bands of whole rows that hold all its cells, each small enough to paste at once.
    pub fn occupied_bands(&self) -> impl Iterator<Item = Rect> {
        const ROWS: usize = 256;
        let bands =
            self.bits.chunks(ROWS * self.bounds.width as usize).zip(self.rows().step_by(ROWS));
        bands.filter(|(bits, _)| bits.any()).map(|(_, y)| Rect {
            y,
            height: ROWS as u32,
            ..self.bounds
        })
    }

    fn index(&self, cell: Cell) -> usize {
        let Rect { x, y, width, .. } = self.bounds;
        (cell.y - y) as usize * width as usize + (cell.x - x) as usize
    }
}
