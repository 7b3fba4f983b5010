//! Which steps leave a position: all that are legal, or only those a canonical path needs.
//!
//! Of equally cheap paths over even ground, the canonical one takes its diagonal steps first (its
//! vertical ones, without diagonals). A step is needless if the predecessor can reach the same
//! neighbour more cheaply, or as cheaply in that order.

use std::sync::OnceLock;

use crate::geometry::Direction;
use crate::movement::Corners;
use crate::raster::ones;

pub(crate) type Offset = (i32, i32);

/// A set of positions in the 3×3 square round one: nine bits, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Neighbourhood(pub u16);

impl Neighbourhood {
    pub const ALL: Self = Self(511);
    #[inline]
    pub const fn bit((dx, dy): Offset) -> u16 {
        1 << (4 + 3 * dy + dx)
    }

    #[inline]
    pub const fn contains(self, offset: Offset) -> bool {
        offset.0.abs() <= 1 && offset.1.abs() <= 1 && self.0 & Self::bit(offset) != 0
    }

    /// Whether one step leads `from` one position `to` another, if only these are free.
    fn allows(self, corners: Corners, from: Offset, to: Offset) -> bool {
        self.contains(to)
            && match ((from.0 - to.0).abs(), (from.1 - to.1).abs()) {
                (0, 1) | (1, 0) => true,
                (1, 1) => {
                    corners.allows(self.contains((from.0, to.1)), self.contains((to.0, from.1)))
                }
                _ => false,
            }
    }

    /// Whether these positions hold a better way `from` a neighbour `to` another than through the
    /// centre.
    fn bypasses(self, corners: Corners, from: Offset, to: Offset) -> bool {
        let better = |via| {
            self.allows(corners, from, via)
                && self.allows(corners, via, to)
                && is_better_via(corners, from, via, to)
        };
        self.contains(from)
            && (from == to
                || self.allows(corners, from, to)
                || Direction::ALL.map(Direction::offset).into_iter().any(better))
    }
}

/// Whether two steps `from` a neighbour `to` another come before those through the centre.
fn is_better_via(corners: Corners, from: Offset, via: Offset, to: Offset) -> bool {
    // Any diagonal length between one and two straight ones ranks the ways alike.
    let length =
        |one: Offset, other: Offset| if one.0 == other.0 || one.1 == other.1 { 2 } else { 3 };
    let rank = |via: Offset| {
        let ends_swept =
            if corners == Corners::Never { via.1 != to.1 } else { length(via, to) == 3 };
        (length(from, via) + length(via, to), ends_swept)
    };
    rank(via) < rank((0, 0))
}

/// A set of directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Directions(pub u8);

impl Directions {
    fn matching(test: impl Fn(Offset) -> bool) -> Self {
        let steps = Direction::ALL.into_iter().filter(|step| test(step.offset()));
        Self(steps.map(|step| 1 << step as u8).sum())
    }

    /// The directions that a canonical path takes first.
    pub fn swept(corners: Corners) -> Self {
        let vertical = 1 << Direction::South as u8 | 1 << Direction::North as u8;
        Self(if corners == Corners::Never { vertical } else { 0xf0 })
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Direction> {
        ones(self.0.into()).map(Direction::nth)
    }

    #[inline]
    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 != 0
    }
}

/// The steps out of every neighbourhood under one corner rule.
pub(crate) struct Moves {
    legal: [Directions; 512],
    /// For each direction of arrival, and last for none.
    needless: [[Directions; 512]; 9],
    backwards: [Directions; 9],
    /// For each direction of arrival and each onward, the neighbours that a better way goes through.
    better: [[Directions; 8]; 8],
}

impl Moves {
    #[inline]
    pub fn under(corners: Corners) -> &'static Self {
        static TABLES: [OnceLock<Moves>; 4] = [const { OnceLock::new() }; 4];
        TABLES[corners as usize].get_or_init(|| Self::tabulate(corners))
    }

    /// The steps that are allowed when these positions are `free`.
    #[inline]
    pub fn legal(&self, free: Neighbourhood) -> Directions {
        self.legal[usize::from(free.0 % 512)]
    }

    /// The steps that no canonical path takes after `arrival`, given the free positions that are
    /// `level` with the centre in weight.
    #[inline]
    pub fn needless(&self, arrival: Option<Direction>, level: Neighbourhood) -> Directions {
        self.needless[arrival.map_or(8, |arrival| arrival as usize)][usize::from(level.0 % 512)]
    }

    /// The steps that continue a canonical path over even ground; all legal ones where it begins.
    #[inline]
    pub fn canonical(&self, arrival: Option<Direction>, free: Neighbourhood) -> Directions {
        self.legal(free).without(self.needless(arrival, free))
    }

    /// The steps after `arrival` that lead back to the predecessor or straight beside it.
    #[inline]
    pub fn backwards(&self, arrival: Option<Direction>) -> Directions {
        self.backwards[arrival.map_or(8, |arrival| arrival as usize)]
    }

    /// Of a word of positions, those with a forced neighbour after `arrival`. `allows` gives those
    /// round which one step leads from one place to another, so steps may be one-way.
    #[inline]
    pub fn forced(&self, arrival: Direction, allows: impl Fn(Offset, Offset) -> u64) -> u64 {
        let (from, open_ground) = (arrival.opposite().offset(), Neighbourhood::ALL);
        let turns = self.needless(Some(arrival), open_ground).iter();
        turns.filter(|&onward| onward != arrival.opposite()).fold(0, |forced, onward| {
            let (to, vias) = (onward.offset(), self.better[arrival as usize][onward as usize]);
            let through = |via: Direction| allows(from, via.offset()) & allows(via.offset(), to);
            let bypassed = vias.iter().fold(allows(from, to), |all, via| all | through(via));
            forced | allows((0, 0), to) & !bypassed
        })
    }

    fn tabulate(corners: Corners) -> Self {
        let steps = |bits: usize, test: &dyn Fn(Neighbourhood, Offset) -> bool| {
            Directions::matching(|to| test(Neighbourhood(bits as u16), to))
        };
        let predecessor =
            |arrival: usize| Direction::ALL.get(arrival).map(|step| step.opposite().offset());
        Self {
            legal: std::array::from_fn(|bits| {
                steps(bits, &|free, to| free.allows(corners, (0, 0), to))
            }),
            needless: std::array::from_fn(|arrival| {
                let from = predecessor(arrival);
                std::array::from_fn(|bits| {
                    steps(bits, &|level, to| {
                        from.is_some_and(|from| level.bypasses(corners, from, to))
                    })
                })
            }),
            better: Direction::ALL.map(|arrival| {
                let from = arrival.opposite().offset();
                Direction::ALL.map(|onward| {
                    Directions::matching(|via| is_better_via(corners, from, via, onward.offset()))
                })
            }),
            backwards: std::array::from_fn(|arrival| {
                Directions::matching(|(x, y)| {
                    predecessor(arrival)
                        .is_some_and(|from| (from.0 - x).abs() + (from.1 - y).abs() <= 1)
                })
            }),
        }
    }
}
