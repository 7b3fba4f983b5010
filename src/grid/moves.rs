//! Which steps leave a position: all that are legal, or only those a canonical path needs.
//!
//! Of equally cheap paths over even ground, the canonical one takes its diagonal steps first (its
//! vertical ones, without diagonals). A step is needed only if the predecessor cannot reach the
//! same neighbour more cheaply or in that order.

use super::movement::Corners;
use super::pos::ones;
use crate::geometry::Direction;

/// Where a mover can stand in the 3×3 square round a position: nine bits, row by row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbourhood(pub u16);

impl Neighbourhood {
    #[inline]
    pub const fn is_free(self, dx: i32, dy: i32) -> bool {
        self.0 >> (4 + 3 * dy + dx) & 1 != 0
    }

    const fn allows(self, corners: Corners, (dx, dy): (i32, i32)) -> bool {
        let straight = dx == 0 || dy == 0;
        self.is_free(dx, dy)
            && (straight || corners.allows(self.is_free(dx, 0), self.is_free(0, dy)))
    }

    /// Whether a canonical path that arrived by `(ax, ay)` may go on by `(dx, dy)`.
    const fn needs(self, corners: Corners, (ax, ay): (i32, i32), (dx, dy): (i32, i32)) -> bool {
        let progress = ax * dx + ay * dy;
        let cuts_corners = matches!(corners, Corners::Relaxed | Corners::Always);
        if ax != 0 && ay != 0 {
            let past_corner = progress == 0 && !self.is_free((dx - ax) / 2, (dy - ay) / 2);
            return progress > 0 || (cuts_corners && past_corner);
        }
        let (side_x, side_y) = (dx - progress * ax, dy - progress * ay);
        if progress < 0 || (side_x == 0 && side_y == 0) {
            progress > 0
        } else if cuts_corners {
            progress > 0 && !self.is_free(side_x, side_y)
        } else {
            (matches!(corners, Corners::Never) && ay != 0)
                || !self.is_free(side_x - ax, side_y - ay)
        }
    }
}

/// A set of directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Directions(pub u8);

impl Directions {
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Direction> {
        ones(self.0.into()).map(|index| Direction::ALL[index as usize % 8])
    }

    #[inline]
    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 != 0
    }
}

/// The steps out of every neighbourhood under one corner rule: a row for each direction of
/// arrival, and a last row of all legal steps.
pub(crate) struct Moves([[Directions; 512]; 9]);

static MOVES: [Moves; 4] = [
    Moves::tabulate(Corners::Strict),
    Moves::tabulate(Corners::Relaxed),
    Moves::tabulate(Corners::Always),
    Moves::tabulate(Corners::Never),
];

impl Moves {
    pub fn under(corners: Corners) -> &'static Self {
        &MOVES[corners as usize]
    }

    #[inline]
    pub fn legal(&self, around: Neighbourhood) -> Directions {
        self.canonical(None, around)
    }

    /// The steps that continue a canonical path; all legal ones where a path begins.
    #[inline]
    pub fn canonical(&self, arrival: Option<Direction>, around: Neighbourhood) -> Directions {
        self.0[arrival.map_or(8, |arrival| arrival as usize)][usize::from(around.0 % 512)]
    }

    const fn tabulate(corners: Corners) -> Self {
        let mut table = [[Directions(0); 512]; 9];
        let mut entry = 0;
        while entry < 512 * 8 {
            let (bits, direction) = (entry / 8, entry % 8);
            let (around, step) = (Neighbourhood(bits as u16), Direction::ALL[direction].offset());
            let mut arrival = 0;
            while arrival < 9 && around.allows(corners, step) {
                if arrival == 8 || around.needs(corners, Direction::ALL[arrival].offset(), step) {
                    table[arrival][bits].0 |= 1 << direction;
                }
                arrival += 1;
            }
            entry += 1;
        }
        Self(table)
    }
}
