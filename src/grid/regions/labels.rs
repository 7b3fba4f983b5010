//! The region of every position, and its upkeep.

use std::collections::BTreeSet;

use super::RegionId;
use super::join::{LATER_NEIGHBOURS, Members, join};
use super::pieces::Pieces;
use super::sets::Sets;
use crate::grid::plane::BitPlane;
use crate::grid::pos::{BLOCK, Block, BlockBits, Frame, Pos, Span};

/// How many blocks out an edit's effect is looked for before every block is joined afresh.
const REACHES: [i64; 2] = [1, 3];

#[derive(Clone, Debug)]
pub(crate) struct Labels {
    frame: Frame,
    diagonal: bool,
    blocks: Vec<Pieces>,
    next_region: u32,
}

impl Labels {
    pub(super) fn new(frame: Frame, diagonal: bool, stand: &BitPlane) -> Self {
        let blocks =
            frame.all().blocks().map(|block| Pieces::new(stand.block(block), diagonal)).collect();
        let mut labels = Self { frame, diagonal, blocks, next_region: 0 };
        labels.join_all();
        labels
    }

    #[inline]
    pub fn region(&self, pos: Pos) -> Option<RegionId> {
        let (pieces, x, y) = (self.pieces(pos.block()), pos.x() % BLOCK, pos.y() % BLOCK);
        pieces.is_open(x, y).then(|| pieces.regions[pieces.piece(x, y) as usize])
    }

    /// The positions of `block` in any of `regions`, or `None` if there are none.
    pub fn within(&self, block: Block, regions: &[RegionId]) -> Option<BlockBits> {
        self.pieces(block).within(regions)
    }

    pub fn memory(&self) -> usize {
        self.blocks.iter().map(Pieces::memory).sum()
    }

    #[inline]
    fn pieces(&self, block: Block) -> &Pieces {
        &self.blocks[self.frame.block_index(block)]
    }

    /// Takes the `edited` blocks one at a time, each against labels that are true of the rest.
    pub(super) fn update(&mut self, edited: &BTreeSet<Block>, stand: &BitPlane) {
        let mut local = edited.len() * 9 < self.blocks.len() && self.next_region < u32::MAX / 2;
        for &block in edited {
            let open = stand.block(block);
            if open != self.pieces(block).open {
                let mut pieces = Pieces::new(open, self.diagonal);
                local = local && REACHES.iter().any(|&reach| self.adopt(block, &mut pieces, reach));
                self.blocks[self.frame.block_index(block)] = pieces;
            }
        }
        if !local {
            self.join_all();
        }
    }

    fn join_all(&mut self) {
        let (sets, _) = self.join_window(self.frame.all(), None, 0);
        let (numbers, count) = sets.number();
        let regions = self.blocks.iter_mut().flat_map(|pieces| &mut pieces.regions);
        regions.zip(numbers).for_each(|(region, number)| *region = RegionId(number));
        self.next_region = count;
    }

    /// Joins the blocks of `window` but for `skipped`, leaving `spare` members at the end.
    /// Returns the sets and each block's first member.
    fn join_window(
        &self,
        window: Span,
        skipped: Option<Block>,
        spare: usize,
    ) -> (Sets, Vec<(Block, u32)>) {
        let mut count = 0;
        let firsts: Vec<_> = (window.blocks().filter(|&block| Some(block) != skipped))
            .map(|block| {
                count += self.pieces(block).regions.len();
                (block, (count - self.pieces(block).regions.len()) as u32)
            })
            .collect();
        let mut sets = Sets::new(count + spare);
        for &(block, first) in &firsts {
            let earlier = Members { pieces: self.pieces(block), first };
            for offset in LATER_NEIGHBOURS {
                if let Some(later) = self.members(&firsts, block, offset) {
                    join(&mut sets, earlier, later, offset, self.diagonal);
                }
            }
        }
        (sets, firsts)
    }

    fn members(
        &self,
        firsts: &[(Block, u32)],
        block: Block,
        (dx, dy): (i32, i32),
    ) -> Option<Members<'_>> {
        if !self.diagonal && dx != 0 && dy != 0 {
            return None;
        }
        let block =
            Block { x: block.x.checked_add_signed(dx)?, y: block.y.checked_add_signed(dy)? };
        let index = firsts.binary_search_by_key(&block, |&(block, _)| block).ok()?;
        Some(Members { pieces: self.pieces(block), first: firsts[index].1 })
    }

    /// Gives regions to the `new` pieces of `block` if the blocks within `reach` show that no
    /// region was split or merged.
    fn adopt(&mut self, block: Block, new: &mut Pieces, reach: i64) -> bool {
        let window = self.frame.clip(block.span().grown(reach * i64::from(BLOCK)));
        let old = self.pieces(block);
        let (around, firsts) =
            self.join_window(window, Some(block), old.regions.len().max(new.regions.len()));
        let known: Vec<_> =
            firsts.iter().flat_map(|&(block, _)| &self.pieces(block).regions).copied().collect();
        let [mut before, mut after] = [old, &*new].map(|pieces| {
            let (mut sets, centre) =
                (around.clone(), Members { pieces, first: known.len() as u32 });
            for (dx, dy) in LATER_NEIGHBOURS {
                if let Some(later) = self.members(&firsts, block, (dx, dy)) {
                    join(&mut sets, centre, later, (dx, dy), self.diagonal);
                }
                if let Some(earlier) = self.members(&firsts, block, (-dx, -dy)) {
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
