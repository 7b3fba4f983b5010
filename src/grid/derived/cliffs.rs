//! The steps that are too steep for a mover, and which steps are then left.

use std::ops::Range;

use super::{Directions, Heading, Neighbourhood, sides};
use crate::geometry::Direction;
use crate::grid::Mover;
use crate::jps::{NeighbourWords, Offset};
use crate::movement::Corners;
use crate::raster::{BitPlane, Frame, Pos, SECTOR, Span, ValuePlane};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cliffs {
    /// For each direction, the positions from which a step takes some cell of the unit up or down by
    /// more than its limit. Where the mover can stand plays no part in that.
    steep: [BitPlane; 8],
    /// The positions [beside](SteepWords::beside_cliffs) them, which [`Planes`](super::Planes) marks.
    pub beside: BitPlane,
}

impl Cliffs {
    /// Those of flat ground, if `mover` has a limit.
    pub fn new(frame: Frame, mover: &Mover) -> Option<Self> {
        let blank = || BitPlane::new(frame);
        let flat = || Self { steep: std::array::from_fn(|_| blank()), beside: blank() };
        mover.has_height_limits().then(flat)
    }

    pub fn planes(&self) -> &[BitPlane; 8] {
        &self.steep
    }

    pub fn memory(&self) -> usize {
        self.steep.iter().chain([&self.beside]).map(BitPlane::memory).sum()
    }

    /// Whether the step that a search takes `from` a position is too steep. Backwards, that step is
    /// walked the other way.
    #[inline]
    pub fn is_steep(&self, from: Pos, direction: Direction, heading: Heading) -> bool {
        match heading {
            Heading::Forwards => self.steep[direction as usize].get(from),
            Heading::Backwards => {
                self.steep[direction.opposite() as usize].get(from.ahead(direction, 1))
            }
        }
    }

    /// Follows a change to the heights under the positions of `span`, and says whether a step changed.
    pub fn refresh(
        &mut self,
        frame: Frame,
        mover: &Mover,
        heights: &ValuePlane,
        span: Span,
    ) -> bool {
        let (span, mut changed) = (frame.clip(span.grown(1)), false);
        let (mut rows, height) = (Vec::new(), mover.size.1 as usize);
        for sector in span.sectors() {
            let part = span.intersection(sector.span());
            // Past the cells next to the grid, all is flat.
            let covered = part.covered_by(mover.size).intersection(frame.all().grown(1));
            rows.clear();
            rows.extend(covered.rows().map(|y| steep_rows(frame, mover, heights, covered, y)));
            for (direction, plane) in self.steep.iter_mut().enumerate() {
                changed |= plane.write(part, |_, y| {
                    let under = rows[(y - part.top as u32) as usize..].iter().take(height);
                    under.fold(0, |steep, row| steep | row[direction])
                });
            }
        }
        changed
    }

    /// The steps from `pos` or, backwards, the directions from which a step leads to it. `free`
    /// says where the unit can stand.
    pub fn moves(
        &self,
        pos: Pos,
        free: Neighbourhood,
        corners: Corners,
        heading: Heading,
    ) -> Directions {
        legal_moves(free, corners, |first, direction| {
            !self.is_steep(first.map_or(pos, |first| pos.ahead(first, 1)), direction, heading)
        })
    }

    /// The steep steps round one word of positions.
    #[inline]
    pub fn around(&self, column: u32, y: u32) -> SteepWords {
        SteepWords(self.steep.each_ref().map(|plane| NeighbourWords::of(plane, column, y)))
    }

    /// Whether any step from a position of the sectors that `span` touches is steep.
    pub fn may_lie_in(&self, span: Span) -> bool {
        span.sectors().any(|sector| self.steep.iter().any(|plane| !plane.is_blank(sector)))
    }
}

/// The heights under a unit of one cell and round it, from which its steps follow more quickly than
/// from the planes.
pub(crate) struct Relief {
    here: f32,
    around: [f32; 8],
}

impl Relief {
    #[inline]
    pub fn at(heights: &ValuePlane, pos: Pos) -> Self {
        Self { here: heights.get(pos), around: heights.around(pos) }
    }

    #[inline]
    pub fn is_flat(&self, direction: Direction) -> bool {
        self.around[direction as usize] == self.here
    }

    /// The same as [`Cliffs::moves`].
    #[inline]
    pub fn moves(&self, mover: &Mover, free: Neighbourhood, heading: Heading) -> Directions {
        let (climb, drop) = mover.height_limits();
        let (up, down) = if heading == Heading::Forwards { (climb, drop) } else { (drop, climb) };
        legal_moves(free, mover.corners, |first, direction| {
            let (from, to) = match first {
                None => (self.here, direction),
                Some(first) => (self.around[first as usize], between(first, direction)),
            };
            let to = self.around[to as usize];
            (to - from <= up) & (from - to <= down)
        })
    }
}

/// The diagonal direction between two straight ones.
#[inline(always)]
fn between(one: Direction, other: Direction) -> Direction {
    let (low, high) = ((one as usize).min(other as usize), (one as usize).max(other as usize));
    Direction::ALL[4 + if high - low == 1 { low } else { high }]
}

/// The steps from a position round which these are `free`. `is_gentle` is asked about one step, which
/// is from the position itself or follows a first, straight one.
#[inline(always)]
fn legal_moves(
    free: Neighbourhood,
    corners: Corners,
    is_gentle: impl Fn(Option<Direction>, Direction) -> bool,
) -> Directions {
    let mut moves = Directions(0);
    for direction in Direction::ALL {
        let mut legal = free.contains(direction.offset()) && is_gentle(None, direction);
        if legal && direction.is_diagonal() {
            let [one, other] = sides(direction);
            let side = |first, second| moves.contains(first) && is_gentle(Some(first), second);
            legal = corners.allows(side(one, other), side(other, one));
        }
        moves.0 |= u8::from(legal) << direction as u8;
    }
    moves
}

/// For one word of positions, which steps from the 3×3 round each are steep.
pub(crate) struct SteepWords([NeighbourWords; 8]);

impl SteepWords {
    #[inline]
    fn steep(&self, (x, y): Offset, direction: Direction) -> u64 {
        self.0[direction as usize].free(x, y)
    }

    /// The positions whose step in `direction` is steep, there or back.
    #[inline]
    pub fn cut(&self, direction: Direction) -> u64 {
        self.steep((0, 0), direction) | self.steep(direction.offset(), direction.opposite())
    }

    /// The positions round which a search can step `from` one place in `direction`, to another in
    /// their 3×3. Whether the mover can stand on the first is not asked.
    #[inline]
    pub fn allows(
        &self,
        stand: &NeighbourWords,
        (corners, heading): (Corners, Heading),
        from: Offset,
        direction: Direction,
    ) -> u64 {
        let gentle = |from: Offset, direction: Direction| {
            let to = after(from, direction);
            stand.free(to.0, to.1)
                & !match heading {
                    Heading::Forwards => self.steep(from, direction),
                    Heading::Backwards => self.steep(to, direction.opposite()),
                }
        };
        if !direction.is_diagonal() {
            return gentle(from, direction);
        }
        let [one, other] = sides(direction);
        let side = |first, second| gentle(from, first) & gentle(after(from, first), second);
        gentle(from, direction)
            & match corners {
                Corners::Strict => side(one, other) & side(other, one),
                Corners::Relaxed => side(one, other) | side(other, one),
                Corners::Always => u64::MAX,
                Corners::Never => 0,
            }
    }

    /// The same between any two places of the 3×3.
    pub fn steps(
        &self,
        stand: &NeighbourWords,
        rules: (Corners, Heading),
    ) -> impl Fn(Offset, Offset) -> u64 + use<> {
        let (index, mut steps) = (|(x, y): Offset| (4 + 3 * y + x) as usize, [[0; 9]; 9]);
        for_each_step(|from, direction, to| {
            steps[index(from)][index(to)] = self.allows(stand, rules, from, direction);
        });
        move |from, to| steps[index(from)][index(to)]
    }

    /// The positions in whose 3×3 some step is steep, between two places where the mover can stand.
    /// Round any other position, all is as on flat ground.
    pub fn beside_cliffs(&self, stand: &NeighbourWords) -> u64 {
        let mut beside = 0;
        for_each_step(|from, direction, to| {
            let ends = stand.free(from.0, from.1) & stand.free(to.0, to.1);
            beside |= ends & self.steep(from, direction);
        });
        beside & stand.free(0, 0)
    }
}

#[inline(always)]
fn after((x, y): Offset, direction: Direction) -> Offset {
    (x + direction.offset().0, y + direction.offset().1)
}

/// Visits the start, direction and end of every step within a 3×3.
#[inline(always)]
fn for_each_step(mut visit: impl FnMut(Offset, Direction, Offset)) {
    for from in (0..9).map(|place| (place % 3 - 1, place / 3 - 1)) {
        for direction in Direction::ALL {
            let to = after(from, direction);
            if to.0.abs() <= 1 && to.1.abs() <= 1 {
                visit(from, direction, to);
            }
        }
    }
}

/// For each direction, the positions of a sector from which a step is steep for a cell of the unit's
/// that lies in row `y`. The `covered` cells begin in that sector.
fn steep_rows(
    frame: Frame,
    mover: &Mover,
    heights: &ValuePlane,
    covered: Span,
    y: u32,
) -> [u64; 8] {
    let (climb, drop) = mover.height_limits();
    let (columns, mut steep) = (covered.columns(), [0; 8]);
    let origin = i64::from(columns.start / SECTOR * SECTOR);
    for first in columns.clone().step_by(SECTOR as usize) {
        let cells = first..columns.end.min(first + SECTOR);
        let rows = [-1, 0, 1].map(|dy| height_row(frame, heights, &cells, i64::from(y) + dy));
        if rows[0] == rows[1]
            && rows[1] == rows[2]
            && rows[1][1..] == rows[1][..SECTOR as usize + 1]
        {
            continue;
        }
        for (direction, steep) in Direction::ALL.into_iter().zip(&mut steep) {
            let (dx, dy) = direction.offset();
            let there = &rows[(1 + dy) as usize][(1 + dx) as usize..];
            let mut cells_steep = 0;
            for (x, (here, there)) in rows[1][1..=cells.len()].iter().zip(there).enumerate() {
                cells_steep |= u64::from((there - here > climb) | (here - there > drop)) << x;
            }
            // A cell is under each position from its own column back for the unit's width.
            let offset = i64::from(first) - origin;
            for shift in (offset + 1 - i64::from(mover.size.0)).max(-63)..=offset.min(63) {
                *steep |= if shift < 0 { cells_steep >> -shift } else { cells_steep << shift };
            }
        }
    }
    steep
}

/// The heights of up to 64 `cells` of row `y`, with the one before and the one after. The last is
/// repeated to the end.
fn height_row(frame: Frame, heights: &ValuePlane, cells: &Range<u32>, y: i64) -> [f32; 66] {
    let wanted =
        Span { left: i64::from(cells.start) - 1, right: cells.end.into(), top: y, bottom: y };
    let (inside, mut row) = (frame.clip(wanted), [0.0; 66]);
    if !inside.is_empty() {
        let mut end = (inside.left - wanted.left) as usize;
        for slice in heights.row(y as u32, inside.columns()) {
            row[end..end + slice.len()].copy_from_slice(slice);
            end += slice.len();
        }
    }
    let last = row[cells.len() + 1];
    row[cells.len() + 1..].fill(last);
    row
}
