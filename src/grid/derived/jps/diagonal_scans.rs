//! Bit planes laid out so that a diagonal scan reads eight steps at a time.
//!
//! Most rays end at a wall and lead nowhere. A `live` plane for each straight direction marks the
//! positions whose ray does not, so a sweep casts no others. A `pass` plane for each swept
//! direction marks the positions that a sweep goes through.
//!
//! A plane is cut into strips eight columns wide, a byte a row, so one load is an 8×8 square and
//! a mask picks its diagonal. Clear padding surrounds the grid.

use super::neighbour_words::NeighbourWords;
use super::straight_scans::StraightScanTable;
use crate::geometry::Direction;
use crate::grid::Directions;
use crate::movement::Corners;
use crate::raster::{BitPlane, Frame, Pos, SECTOR, Span};

/// The most steps that one [`DiagonalScanTable::look`] covers.
pub(crate) const MAX_SWEEP: u32 = 56;

const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const PLANES: usize = 8;
const PADDING_ROWS: usize = 16;

/// What lies along a sweep. Bit `i` is about its step `i + 1`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    /// The steps that it passes through.
    pub length: u32,
    /// Where the rays to its two sides are live, also past `length`.
    pub live: [u64; 2],
}

impl Sweep {
    /// Its live rays: after how many steps each is cast, and which way.
    #[inline(always)]
    pub fn rays(&self, direction: Direction) -> impl Iterator<Item = (u32, Direction)> {
        let ([one, other], sides) =
            (self.live.map(|live| live & ((1 << self.length) - 1)), sides(direction));
        // One loop over both sides is one mispredicted exit.
        let mut rays = u128::from(one) | u128::from(other) << 64;
        std::iter::from_fn(move || {
            (rays != 0).then(|| {
                let bit = rays.trailing_zeros();
                rays &= rays - 1;
                (bit % 64 + 1, sides[bit as usize / 64])
            })
        })
    }
}

/// How to read the planes in one direction.
#[derive(Clone, Copy, Debug, Default)]
struct Reader {
    /// The bits of a square that are on the sweep, if it is diagonal.
    mask: u64,
    /// Moves the lowest bit of each byte to the top byte, in the order of the steps.
    gather: u64,
    /// From one square to the next.
    stride: i32,
    /// The `pass` plane, and the `live` planes of the two sides.
    planes: [u32; 3],
}

#[derive(Clone, Debug)]
pub(crate) struct DiagonalScanTable {
    /// Strip by strip, and plane by plane within a strip: four `live`, then four `pass`.
    bytes: Vec<u8>,
    /// The bytes of one plane of one strip.
    rows: usize,
    readers: [Reader; 8],
}

/// The directions of the two rays that a sweep casts.
#[inline(always)]
pub(crate) fn sides(sweep: Direction) -> [Direction; 2] {
    use Direction::{East, North, South, West};
    const ACROSS: [Direction; 2] = [East, West];
    [ACROSS, ACROSS, ACROSS, ACROSS, [East, South], [West, South], [West, North], [East, North]]
        [sweep as usize]
}

impl DiagonalScanTable {
    /// Planes on which nothing is open.
    pub fn new(frame: Frame) -> Self {
        let rows = (frame.sectors_down() * SECTOR) as usize + 2 * PADDING_ROWS;
        let readers = Direction::ALL.map(|direction| {
            let ((dx, dy), [one, other]) = (direction.offset(), sides(direction));
            Reader {
                mask: if dx == dy { 0x8040_2010_0804_0201 } else { 0x0102_0408_1020_4080 },
                gather: if dy > 0 { 0x0102_0408_1020_4080 } else { 0x8040_2010_0804_0201 },
                stride: dx * (PLANES * rows) as i32 + dy * 8,
                planes: [4 + direction as usize % 4, one as usize, other as usize]
                    .map(|plane| (plane * rows) as u32),
            }
        });
        let strips = frame.sectors_across() as usize * 8 + 2;
        Self { bytes: vec![0; strips * PLANES * rows], rows, readers }
    }

    pub fn memory(&self) -> usize {
        self.bytes.len()
    }

    /// The byte of the first plane that holds a cell at most one strip outside the grid.
    #[inline(always)]
    fn address(&self, x: i32, y: i32) -> usize {
        (x + 8) as usize / 8 * PLANES * self.rows + (y + PADDING_ROWS as i32) as usize
    }

    #[inline(always)]
    fn load(&self, byte: usize) -> u64 {
        u64::from_le_bytes(self.bytes[byte..byte + 8].try_into().expect("eight bytes"))
    }

    /// The straight directions in which a ray from `pos` is live.
    #[inline(always)]
    pub fn live(&self, pos: Pos) -> Directions {
        Directions((0..4).map(|plane| u8::from(self.bit(plane, pos)) << plane).sum())
    }

    /// Looks along a sweep from `from` for up to `limit` steps, at most [`MAX_SWEEP`].
    #[inline(always)]
    pub fn look(&self, from: Pos, direction: Direction, limit: u32) -> Sweep {
        let (Reader { mask, gather, stride, planes }, (dx, dy)) =
            (self.readers[direction as usize], direction.offset());
        let (x, y) = (from.x() as i32 + dx, from.y() as i32 + dy);
        // A diagonal enters its first square part of the way along.
        let (skipped, mask) =
            if dx == 0 { (0, LOW_BITS << (x & 7)) } else { ((x ^ dx >> 1) & 7, mask) };
        let mut square = self.address(x, y - dy * skipped - (7 & dy >> 1)) as u32;
        let (mut bits, mut read, skipped) = ([(1 << skipped) - 1, 0, 0], 0, skipped as u32);
        loop {
            for (bits, plane) in bits.iter_mut().zip(planes) {
                let any = ((self.load((square + plane) as usize) & mask) + 0x7f * LOW_BITS) >> 7
                    & LOW_BITS;
                *bits |= any.wrapping_mul(gather) >> 56 << read;
            }
            read += 8;
            let passed = u64::trailing_ones(bits[0]);
            if (passed < read) | (read >= limit + skipped) {
                return Sweep {
                    length: (passed - skipped).min(limit),
                    live: [bits[1] >> skipped, bits[2] >> skipped],
                };
            }
            square = square.wrapping_add_signed(stride);
        }
    }

    /// Follows a change within `span`, which `rays` already know of.
    pub fn refresh(
        &mut self,
        span: Span,
        corners: Corners,
        stand: &BitPlane,
        uneven: &BitPlane,
        rays: &StraightScanTable,
    ) {
        for sector in span.sectors() {
            for y in span.intersection(sector.span()).rows() {
                let around = NeighbourWords::of(stand, sector.x, y);
                let even = around.free(0, 0) & !uneven.word(sector.x, y);
                for (plane, &direction) in Direction::ALL.iter().enumerate().skip(4) {
                    let stops = if corners == Corners::Never {
                        0
                    } else {
                        around.stops(corners, direction)
                    };
                    self.store_row(plane, Pos::new(sector.x * SECTOR, y), even & !stops);
                }
            }
        }
        for y in span.rows() {
            self.refresh_line(rays, Direction::East, y, span.columns());
            self.refresh_line(rays, Direction::West, y, span.columns());
        }
        for x in span.columns().filter(|_| corners != Corners::Never) {
            self.refresh_line(rays, Direction::South, x, span.rows());
            self.refresh_line(rays, Direction::North, x, span.rows());
        }
    }

    /// Brings the `live` bits of one row or column up to date: those of the `changed` part, and
    /// those behind it for as long as they differ.
    #[inline(always)]
    fn refresh_line(
        &mut self,
        rays: &StraightScanTable,
        direction: Direction,
        line: u32,
        changed: std::ops::Range<u32>,
    ) {
        let ((dx, dy), plane) = (direction.offset(), direction as usize);
        let pos = |along: u32| if dy == 0 { Pos::new(along, line) } else { Pos::new(line, along) };
        let (forwards, low, high) =
            (dx + dy > 0, changed.start / SECTOR, (changed.end - 1) / SECTOR);
        let (near_end, far_end) = if forwards { (0, SECTOR - 1) } else { (SECTOR - 1, 0) };
        let mut word = if forwards { high } else { low };
        let mut beyond = self.bit(plane, pos(word * SECTOR + far_end));
        loop {
            let at = rays.cursor(direction, pos(word * SECTOR + near_end));
            let mut pass = rays.pass(direction, at);
            // Spread each open stop back through the positions that a ray passes to get to it.
            let mut leads_on = rays.open(at) & !pass | pass & u64::from(beyond) << 63;
            for shift in [1, 2, 4, 8, 16, 32] {
                leads_on |= pass & leads_on >> shift;
                pass &= pass >> shift;
            }
            let live = leads_on >> 1 | u64::from(beyond) << 63;
            let live = if forwards { live } else { live.reverse_bits() };
            if dy == 0 {
                self.store_row(plane, pos(word * SECTOR), live);
            } else {
                self.store_column(plane, pos(word * SECTOR), live);
            }
            beyond = leads_on & 1 != 0;
            word = word.wrapping_add_signed(-(dx + dy));
            if word >= rays.words_along(direction)
                || (!(low..=high).contains(&word)
                    && self.bit(plane, pos(word * SECTOR + far_end)) == beyond)
            {
                return;
            }
        }
    }

    #[inline(always)]
    fn byte(&self, plane: usize, pos: Pos) -> usize {
        self.address(pos.x() as i32, pos.y() as i32) + plane * self.rows
    }

    #[inline(always)]
    fn bit(&self, plane: usize, pos: Pos) -> bool {
        self.bytes[self.byte(plane, pos)] >> (pos.x() % 8) & 1 != 0
    }

    /// Writes one row of a sector, from its `first` cell on.
    #[inline(always)]
    fn store_row(&mut self, plane: usize, first: Pos, bits: u64) {
        let first = self.byte(plane, first);
        for (strip, byte) in bits.to_le_bytes().into_iter().enumerate() {
            self.bytes[first + strip * PLANES * self.rows] = byte;
        }
    }

    /// Writes one column of a sector, from its `first` cell on.
    #[inline(always)]
    fn store_column(&mut self, plane: usize, first: Pos, bits: u64) {
        let (byte, column) = (self.byte(plane, first), first.x() % 8);
        let (squares, _) = self.bytes[byte..byte + SECTOR as usize].as_chunks_mut();
        for (square, eight) in squares.iter_mut().zip(bits.to_le_bytes()) {
            let spread =
                (((u64::from(eight) * LOW_BITS) & 0x8040_2010_0804_0201) + 0x7f * LOW_BITS) >> 7
                    & LOW_BITS;
            *square = (u64::from_le_bytes(*square) & !(LOW_BITS << column) | spread << column)
                .to_le_bytes();
        }
    }
}
