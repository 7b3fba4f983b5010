//! The steps within a block that heights forbid.

use super::{Block, Mask, SIDE};
use crate::geometry::Direction;
use crate::movement::Corners;
use crate::raster::BitPlane;

/// Where a mover's steps are too steep.
#[derive(Clone, Copy)]
pub(crate) struct Cliffs<'a> {
    /// For each direction of travel, the positions from which it is.
    pub steep: &'a [BitPlane; 8],
    /// If it is known, a plane that has every position from which the search has such a step.
    pub beside: Option<&'a BitPlane>,
    /// Whether the search runs against the direction of travel.
    pub is_backwards: bool,
}

impl Cliffs<'_> {
    #[inline(always)]
    pub(super) fn may_lie_in(&self, block: Block) -> bool {
        self.beside.is_none_or(|plane| !Mask::of_plane(block, plane).is_empty())
    }

    /// For each direction, the positions that a search may enter that way, unless no step is steep.
    #[inline(never)]
    pub(super) fn entries(&self, block: Block, open: Mask, corners: Corners) -> Option<[Mask; 8]> {
        let mut steep = [Mask::EMPTY; 8];
        for (mask, plane) in steep.iter_mut().zip(self.steep) {
            *mask = Mask::of_plane(block, plane);
        }
        if steep == [Mask::EMPTY; 8] {
            return None;
        }
        let gentle = Direction::ALL.map(|direction| {
            open.without(match self.is_backwards {
                true => steep[direction.opposite() as usize],
                false => moved(steep[direction as usize], direction),
            })
        });
        Some(Direction::ALL.map(|direction| {
            let (dx, dy) = direction.offset();
            let across = if dx > 0 { Direction::East } else { Direction::West };
            let down = if dy > 0 { Direction::South } else { Direction::North };
            // A side is free if the two straight steps through it can be taken.
            let side = |first: Direction, second: Direction| {
                moved(gentle[first as usize], second).and(gentle[second as usize])
            };
            let entered = gentle[direction as usize];
            match corners {
                Corners::Strict if direction.is_diagonal() => {
                    entered.and(side(across, down).and(side(down, across)))
                }
                Corners::Relaxed if direction.is_diagonal() => {
                    entered.and(side(across, down).or(side(down, across)))
                }
                _ => entered,
            }
        }))
    }
}

/// Every bit of `mask`, one step on.
#[inline(always)]
fn moved(mask: Mask, direction: Direction) -> Mask {
    let ((dx, dy), mut padded) = (direction.offset(), [0; SIDE + 2]);
    padded[1..=SIDE].copy_from_slice(&mask.0);
    let rows = &padded[(1 - dy) as usize..][..SIDE];
    Mask(std::array::from_fn(|row| rows[row] << u8::from(dx > 0) >> u8::from(dx < 0)))
}
