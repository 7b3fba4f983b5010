//! Connections between the pieces of neighbouring sectors.

use super::pieces::{Pieces, contacts};
use super::sets::Sets;

/// The neighbours that come later in reading order: each pair of sectors is joined once.
pub(super) const LATER_NEIGHBOURS: [(i32, i32); 4] = [(1, 0), (-1, 1), (0, 1), (1, 1)];

/// A sector's pieces, and the member of the sets that its first piece is.
#[derive(Clone, Copy)]
pub(super) struct Members<'a> {
    pub pieces: &'a Pieces,
    pub first: u32,
}

/// Unites the pieces of `earlier` with those they touch in `later`, which lies at `offset`.
pub(super) fn join(
    sets: &mut Sets,
    earlier: Members,
    later: Members,
    offset: (i32, i32),
    diagonal: bool,
) {
    let (one, other) = (earlier.pieces, later.pieces);
    let mut link = |(x, y), (other_x, other_y)| {
        sets.unite(earlier.first + one.piece(x, y), later.first + other.piece(other_x, other_y));
    };
    let column = |pieces: &Pieces, x: u32| {
        pieces.open.iter().enumerate().fold(0, |word, (y, row)| word | (row >> x & 1) << y)
    };
    match offset {
        (1, 0) => {
            contacts(column(one, 63), column(other, 0), diagonal, |a, b| link((63, a), (0, b)))
        }
        (0, 1) => contacts(one.open[63], other.open[0], diagonal, |a, b| link((a, 63), (b, 0))),
        (dx, _) => {
            let (x, other_x) = if dx > 0 { (63, 0) } else { (0, 63) };
            if diagonal && one.is_open(x, 63) && other.is_open(other_x, 0) {
                link((x, 63), (other_x, 0));
            }
        }
    }
}
