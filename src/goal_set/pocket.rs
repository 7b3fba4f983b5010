//! Small pieces of ground that nothing leads into, or out of.
//!
//! Where [`Reachable`](super::Reachable) can only guess, a search for a goal in such a pocket would
//! flood the map. On rough ground most goals that are out of reach lie in one.

use smallvec::{SmallVec, smallvec};

use crate::grid::{Heading, View};
use crate::raster::{Pos, SECTOR, SectorBits};

/// The effort of each position, in cells scanned.
const POSITION_EFFORT: u64 = 64;

/// All the positions that can be reached from one or, backwards, that lead to it.
pub(crate) struct Pocket {
    centre: Pos,
    /// A square of positions round the centre.
    held: SectorBits,
}

impl Pocket {
    /// `None` if it is too large for the square, or has a link. The mover can stand at `centre`.
    pub fn find(view: &View, centre: Pos, heading: Heading, scanned: &mut u64) -> Option<Self> {
        let mut pocket = Self { centre, held: [0; _] };
        let mut stack: SmallVec<[Pos; 256]> = smallvec![centre];
        pocket.insert(centre);
        while let Some(pos) = stack.pop() {
            *scanned += POSITION_EFFORT;
            if view.planes.link_ends.get(pos) {
                return None;
            }
            let free = view.planes.scans.rays.neighbourhood(pos);
            for next in view.moves_among(pos, free, heading).iter().map(|step| pos.ahead(step, 1)) {
                stack.extend(pocket.insert(next)?.then_some(next));
            }
        }
        Some(pocket)
    }

    pub fn contains(&self, pos: Pos) -> bool {
        self.locate(pos).is_some_and(|(row, bit)| self.held[row] & bit != 0)
    }

    /// Says whether `pos` is new, if it is within the square.
    fn insert(&mut self, pos: Pos) -> Option<bool> {
        let (row, bit) = self.locate(pos)?;
        let is_new = self.held[row] & bit == 0;
        self.held[row] |= bit;
        Some(is_new)
    }

    fn locate(&self, pos: Pos) -> Option<(usize, u64)> {
        let within =
            |at: u32, centre| (at + SECTOR / 2).checked_sub(centre).filter(|&it| it < SECTOR);
        let (x, y) = (within(pos.x(), self.centre.x())?, within(pos.y(), self.centre.y())?);
        Some((y as usize, 1 << x))
    }
}
