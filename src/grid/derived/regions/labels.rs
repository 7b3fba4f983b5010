//! The region of every position, and its upkeep.

use std::collections::BTreeSet;

use super::RegionId;
use super::join::{LATER_NEIGHBOURS, Members, join};
use super::pieces::Pieces;
use super::sets::Sets;
use crate::raster::{BitPlane, Frame, Pos, SECTOR, Sector, SectorBits, Span};

/// How many sectors out an edit's effect is looked for before every sector is joined afresh.
const REACHES: [i64; 2] = [1, 3];

#[derive(Clone, Debug)]
pub(crate) struct Labels {
    frame: Frame,
    diagonal: bool,
    sectors: Vec<Pieces>,
    next_region: u32,
}

impl Labels {
    pub(super) fn new(frame: Frame, diagonal: bool, stand: &BitPlane) -> Self {
        let sectors = frame
            .all()
            .sectors()
            .map(|sector| Pieces::new(*stand.sector(sector), diagonal))
            .collect();
        let mut labels = Self { frame, diagonal, sectors, next_region: 0 };
        labels.join_all();
        labels
    }

    #[inline]
    pub fn region(&self, pos: Pos) -> Option<RegionId> {
        let (pieces, x, y) = (self.pieces(pos.sector()), pos.x() % SECTOR, pos.y() % SECTOR);
        pieces.is_open(x, y).then(|| pieces.regions[pieces.piece(x, y) as usize])
    }

    /// The positions of `sector` in any of `regions`, or `None` if there are none.
    pub fn within(&self, sector: Sector, regions: &[RegionId]) -> Option<SectorBits> {
        self.pieces(sector).within(regions)
    }

    pub fn memory(&self) -> usize {
        self.sectors.iter().map(Pieces::memory).sum()
    }

    #[inline]
    fn pieces(&self, sector: Sector) -> &Pieces {
        &self.sectors[self.frame.sector_index(sector)]
    }

    /// Takes the `edited` sectors one at a time, each against labels that are true of the rest.
    pub(super) fn update(&mut self, edited: &BTreeSet<Sector>, stand: &BitPlane) {
        let mut local = edited.len() * 9 < self.sectors.len() && self.next_region < u32::MAX / 2;
        for &sector in edited {
            let open = *stand.sector(sector);
            if open != self.pieces(sector).open {
                let mut pieces = Pieces::new(open, self.diagonal);
                local =
                    local && REACHES.iter().any(|&reach| self.adopt(sector, &mut pieces, reach));
                self.sectors[self.frame.sector_index(sector)] = pieces;
            }
        }
        if !local {
            self.join_all();
        }
    }

    fn join_all(&mut self) {
        let (sets, _) = self.join_area(self.frame.all(), None, 0);
        let (numbers, count) = sets.number();
        let regions = self.sectors.iter_mut().flat_map(|pieces| &mut pieces.regions);
        regions.zip(numbers).for_each(|(region, number)| *region = RegionId(number));
        self.next_region = count;
    }

    /// Joins the sectors of `area` but for `skipped`, leaving `spare` members at the end.
    /// Returns the sets and each sector's first member.
    fn join_area(
        &self,
        area: Span,
        skipped: Option<Sector>,
        spare: usize,
    ) -> (Sets, Vec<(Sector, u32)>) {
        let mut count = 0;
        let firsts: Vec<_> = (area.sectors().filter(|&sector| Some(sector) != skipped))
            .map(|sector| {
                count += self.pieces(sector).regions.len();
                (sector, (count - self.pieces(sector).regions.len()) as u32)
            })
            .collect();
        let mut sets = Sets::new(count + spare);
        for &(sector, first) in &firsts {
            let earlier = Members { pieces: self.pieces(sector), first };
            for offset in LATER_NEIGHBOURS {
                if let Some(later) = self.members(&firsts, sector, offset) {
                    join(&mut sets, earlier, later, offset, self.diagonal);
                }
            }
        }
        (sets, firsts)
    }

    fn members(
        &self,
        firsts: &[(Sector, u32)],
        sector: Sector,
        (dx, dy): (i32, i32),
    ) -> Option<Members<'_>> {
        if !self.diagonal && dx != 0 && dy != 0 {
            return None;
        }
        let sector =
            Sector { x: sector.x.checked_add_signed(dx)?, y: sector.y.checked_add_signed(dy)? };
        let index = firsts.binary_search_by_key(&sector, |&(sector, _)| sector).ok()?;
        Some(Members { pieces: self.pieces(sector), first: firsts[index].1 })
    }

    /// Gives regions to the `new` pieces of `sector` if the sectors within `reach` show that no
    /// region was split or merged.
    fn adopt(&mut self, sector: Sector, new: &mut Pieces, reach: i64) -> bool {
        let area = self.frame.clip(sector.span().grown(reach * i64::from(SECTOR)));
        let old = self.pieces(sector);
        let (around, firsts) =
            self.join_area(area, Some(sector), old.regions.len().max(new.regions.len()));
        let known: Vec<_> =
            firsts.iter().flat_map(|&(sector, _)| &self.pieces(sector).regions).copied().collect();
        let [mut before, mut after] = [old, &*new].map(|pieces| {
            let (mut sets, centre) =
                (around.clone(), Members { pieces, first: known.len() as u32 });
            for (dx, dy) in LATER_NEIGHBOURS {
                if let Some(later) = self.members(&firsts, sector, (dx, dy)) {
                    join(&mut sets, centre, later, (dx, dy), self.diagonal);
                }
                if let Some(earlier) = self.members(&firsts, sector, (-dx, -dy)) {
                    join(&mut sets, earlier, centre, (dx, dy), self.diagonal);
                }
            }
            sets
        });
        // Roots are least members, so a set with a neighbour's piece in it has one as its root.
        let unchanged = (0..).zip(&known).all(|(member, region)| {
            let root = after.root(member);
            root == after.root(before.root(member)) && known[root as usize] == *region
        });
        if unchanged {
            for (member, region) in (known.len() as u32..).zip(&mut new.regions) {
                *region = known.get(after.root(member) as usize).copied().unwrap_or_else(|| {
                    self.next_region += 1;
                    RegionId(self.next_region - 1)
                });
            }
        }
        unchanged
    }
}
