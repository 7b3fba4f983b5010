//! What cliffs do to the regions of one sector.

use crate::geometry::Direction::{self, East, North, South, West};
use crate::grid::derived::{Cliffs, Planes};
use crate::jps::NeighbourWords;
use crate::movement::{Corners, Heading};
use crate::raster::{Pos, SECTOR, Sector, SectorBits, ones};

/// Where neighbours are not joined although the mover can stand on both, and the steps that joins
/// by sides do not account for.
pub(super) struct Cuts {
    /// For each straight direction, the positions whose step is steep, there or back.
    pub towards: [SectorBits; 4],
    /// The straight steps that cannot be taken back, and the diagonal ones with no way round.
    pub exits: Vec<[Pos; 2]>,
}

impl Cuts {
    /// `None` if sides alone join every position of `sector` to all that it can step to.
    pub fn new(sector: Sector, planes: &Planes, cliffs: &Cliffs, corners: Corners) -> Option<Self> {
        let mut cuts = Self { towards: [[0; _]; _], exits: Vec::new() };
        for (row, y) in sector.span().rows().enumerate() {
            let stand = NeighbourWords::of(&planes.stand, sector.x, y);
            if cliffs.beside.word(sector.x, y) == 0 && corners != Corners::Always {
                continue;
            }
            let steep = cliffs.around(sector.x, y);
            let legal = |corners, direction| {
                stand.free(0, 0)
                    & steep.allows(&stand, (corners, Heading::Forwards), (0, 0), direction)
            };
            for direction in Direction::ALL {
                let exits = match direction {
                    East | South | West | North => {
                        let (dx, dy) = direction.offset();
                        let cut = steep.cut(direction) & stand.free(0, 0) & stand.free(dx, dy);
                        cuts.towards[direction as usize][row] = cut;
                        legal(corners, direction) & cut
                    }
                    _ => legal(corners, direction) & !legal(Corners::Relaxed, direction),
                };
                let from = ones(exits).map(|x| Pos::new(sector.x * SECTOR + x, y));
                cuts.exits.extend(from.map(|from| [from, from.ahead(direction, 1)]));
            }
        }
        (cuts.towards != [[0; _]; _] || !cuts.exits.is_empty()).then_some(cuts)
    }
}
