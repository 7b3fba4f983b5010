//! Bit planes laid out so that a straight scan is one load and a count of trailing ones.
//!
//! Each straight direction has its own copy of the grid in which that direction runs from low
//! bits to high: transposed for south and north, mirrored for west and north. A line of a copy is
//! its `open` bits (the mover can stand here) and then its `pass` bits (a scan need not stop
//! here). Clear padding surrounds every line, so the grid's edge is a wall like any other.

use super::movement::Corners;
use super::moves::Neighbourhood;
use super::plane::{BitPlane, transpose};
use super::pos::{BLOCK, Block, Frame, Pos, Span, bit_range};
use crate::geometry::Direction;

/// The cells beyond its own that one load at a cursor is sure to cover.
pub(crate) const WINDOW: u32 = 56;

/// A cell's place in one direction's copy, as the address of its `open` bit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor(u32);

impl Cursor {
    #[inline]
    pub fn moved(self, by: Stride) -> Self {
        Self(self.0.wrapping_add(by.0))
    }

    #[inline]
    pub fn next_window(self) -> Self {
        Self(self.0 + WINDOW)
    }
}

/// What a step adds to a cursor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride(u32);

/// Where one direction's copy lies. Negative strides are held wrapped.
#[derive(Clone, Copy, Debug, Default)]
struct Copy {
    origin: u32,
    per_x: u32,
    per_y: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Rays {
    bytes: Vec<u8>,
    copies: [Copy; 4],
    /// The bytes from an `open` bit to its `pass` bit, for rows and for columns.
    pass_offsets: [usize; 2],
}

impl Rays {
    /// Planes on which nothing is open.
    pub fn new(frame: Frame) -> Self {
        let words = [frame.blocks_across(), frame.blocks_down()];
        let lines = [frame.0.height, frame.0.width];
        let (mut copies, mut end) = ([Copy::default(); 4], BLOCK);
        for (direction, copy) in copies.iter_mut().enumerate() {
            let (axis, mirrored) = (direction % 2, direction >= 2);
            let line = 2 * (words[axis] + 1) * BLOCK;
            let (first, along) =
                if mirrored { ((words[axis] * BLOCK).wrapping_sub(1), u32::MAX) } else { (0, 1) };
            let (per_x, per_y) = if axis == 0 { (along, line) } else { (line, along) };
            *copy = Copy { origin: (end + line).wrapping_add(first), per_x, per_y };
            end += (lines[axis] + 2) * line;
        }
        let pass_offsets = words.map(|words| (words as usize + 1) * 8);
        Self { bytes: vec![0; end as usize / 8 + 8], copies, pass_offsets }
    }

    pub fn memory(&self) -> usize {
        self.bytes.len()
    }

    /// The cursor of `pos` for scans in `direction`, which is straight.
    #[inline]
    pub fn cursor(&self, direction: Direction, pos: Pos) -> Cursor {
        let Copy { origin, per_x, per_y } = self.copies[direction as usize % 4];
        Cursor(
            origin
                .wrapping_add(per_x.wrapping_mul(pos.x()))
                .wrapping_add(per_y.wrapping_mul(pos.y())),
        )
    }

    /// What a `step` adds to a cursor for scans in `direction`.
    #[inline]
    pub fn stride(&self, direction: Direction, step: Direction) -> Stride {
        let (Copy { per_x, per_y, .. }, (dx, dy)) =
            (self.copies[direction as usize % 4], step.offset());
        Stride(per_x.wrapping_mul(dx as u32).wrapping_add(per_y.wrapping_mul(dy as u32)))
    }

    /// The `open` bits from a cursor on, its own lowest.
    #[inline]
    pub fn open(&self, at: Cursor) -> u64 {
        self.load(at.0 as usize / 8) >> (at.0 % 8)
    }

    /// The `pass` bits from a cursor on, its own lowest.
    #[inline]
    pub fn pass(&self, direction: Direction, at: Cursor) -> u64 {
        self.load(at.0 as usize / 8 + self.pass_offsets[direction as usize % 2]) >> (at.0 % 8)
    }

    #[inline]
    pub fn neighbourhood(&self, pos: Pos) -> Neighbourhood {
        let (west, row) = (self.cursor(Direction::East, pos).0 - 1, self.copies[0].per_y);
        let three = |at| self.open(Cursor(at)) as u16 & 7;
        Neighbourhood(three(west - row) | three(west) << 3 | three(west + row) << 6)
    }

    #[inline]
    fn load(&self, byte: usize) -> u64 {
        u64::from_le_bytes(self.bytes[byte..byte + 8].try_into().expect("eight bytes"))
    }

    /// Derives the bits of `span`, which is inside the grid, from where the mover can `stand`.
    /// Scans stop at walls, where a wall forces a turn, and on `uneven` ground.
    pub fn refresh(&mut self, span: Span, corners: Corners, stand: &BitPlane, uneven: &BitPlane) {
        for block in span.blocks() {
            let part = span.intersection(block.span());
            let mut columns = [[0; BLOCK as usize]; 3];
            let mut above = Row::of(stand, block.x, (part.top as u32).wrapping_sub(1));
            let mut here = Row::of(stand, block.x, part.top as u32);
            for y in part.rows() {
                let below = Row::of(stand, block.x, y + 1);
                let even = here.centre & !uneven.word(block.x, y);
                let [east, south, west, north] =
                    forced_turns(corners, above, here, below).map(|turns| even & !turns);
                let first = Pos::new(block.x * BLOCK, y);
                self.store(Direction::East, first, u64::MAX, here.centre, east);
                self.store(Direction::West, first, u64::MAX, here.centre, west);
                for (plane, word) in columns.iter_mut().zip([here.centre, south, north]) {
                    plane[(y % BLOCK) as usize] = word;
                }
                (above, here) = (here, below);
            }
            self.store_columns(block, part, columns);
        }
    }

    fn store_columns(&mut self, block: Block, part: Span, mut rows: [[u64; 64]; 3]) {
        rows.iter_mut().for_each(transpose);
        let [open, south, north] = &rows;
        let top = block.span().top;
        let mask = bit_range(part.top - top, part.bottom - top);
        for x in part.columns() {
            let (first, column) = (Pos::new(x, top as u32), (x % BLOCK) as usize);
            self.store(Direction::South, first, mask, open[column], south[column]);
            self.store(Direction::North, first, mask, open[column], north[column]);
        }
    }

    /// Writes the `mask` bits of a block's row or column, given from its `first` cell on.
    #[inline]
    fn store(&mut self, direction: Direction, first: Pos, mask: u64, open: u64, pass: u64) {
        let mirrored = matches!(direction, Direction::West | Direction::North);
        let orient = |word: u64| if mirrored { word.reverse_bits() } else { word };
        let byte = (self.cursor(direction, first).0 / BLOCK * 8) as usize;
        let mask = orient(mask);
        for (byte, bits) in [(byte, open), (byte + self.pass_offsets[direction as usize % 2], pass)]
        {
            let word = self.load(byte) & !mask | orient(bits) & mask;
            self.bytes[byte..byte + 8].copy_from_slice(&word.to_le_bytes());
        }
    }
}

/// For 64 cells of a row: whether each is free, and whether its west and east neighbours are.
#[derive(Clone, Copy)]
struct Row {
    west: u64,
    centre: u64,
    east: u64,
}

impl Row {
    fn of(stand: &BitPlane, column: u32, y: u32) -> Self {
        let centre = stand.word(column, y);
        Self {
            west: centre << 1 | stand.word(column.wrapping_sub(1), y) >> 63,
            centre,
            east: centre >> 1 | stand.word(column + 1, y) << 63,
        }
    }
}

/// The cells at which a path going east, south, west and north may have to turn.
fn forced_turns(corners: Corners, above: Row, here: Row, below: Row) -> [u64; 4] {
    // A side is the three cells along it, from behind to ahead.
    let turn = |ahead: u64, sides: [[u64; 3]; 2]| {
        let [one, other] = sides.map(|[behind, beside, onward]| match corners {
            Corners::Strict | Corners::Never => beside & !behind,
            Corners::Relaxed => onward & !beside & ahead,
            Corners::Always => onward & !beside,
        });
        one | other
    };
    let eastward = [above, below].map(|row| [row.west, row.centre, row.east]);
    let southward = [[above.west, here.west, below.west], [above.east, here.east, below.east]];
    let reversed =
        |sides: [[u64; 3]; 2]| sides.map(|[behind, beside, onward]| [onward, beside, behind]);
    [
        turn(here.east, eastward),
        turn(below.centre, southward),
        turn(here.west, reversed(eastward)),
        turn(above.centre, reversed(southward)),
    ]
}
