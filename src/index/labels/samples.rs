//! Which corners become hubs first: those on most of the paths that no hub covers yet.
//!
//! The paths are sampled as trees, after Delling, Goldberg, Pajor and Werneck (2014).

use std::collections::BinaryHeap;

use super::tree::Twig;

/// A corner's descendants are counted apart for so many groups of trees. Its best two are left
/// out, since a corner near a tree's root looks important to that tree alone.
const GROUPS: usize = 8;

pub(super) struct Samples {
    /// A twig's `size` is how many of its paths are left, and its `length` what that was at first.
    trees: Vec<Vec<Twig>>,
    /// For each corner, the trees that it is or was in, and where.
    twigs: Vec<Vec<(u32, u32)>>,
    counts: Vec<[u32; GROUPS]>,
    /// The paths that are left in all trees.
    pub paths: usize,
}

impl Samples {
    pub fn new(corners: usize) -> Self {
        let (twigs, counts) = (vec![Vec::new(); corners], vec![[0; GROUPS]; corners]);
        Self { trees: Vec::new(), twigs, counts, paths: 0 }
    }

    pub fn add(&mut self, mut tree: Vec<Twig>) {
        let number = self.trees.len();
        for (at, twig) in (0..).zip(&mut tree) {
            twig.length = twig.size;
            self.counts[twig.corner as usize][number % GROUPS] += twig.size;
            self.twigs[twig.corner as usize].push((number as u32, at));
        }
        self.paths += tree.len();
        self.trees.push(tree);
    }

    /// Takes out the best corners, in order, until a quarter of the paths are covered.
    pub fn pick(&mut self) -> Vec<u32> {
        let corners = (0..self.counts.len() as u32).map(|corner| (self.merit(corner), corner));
        let mut heap: BinaryHeap<_> = corners.filter(|&(merit, _)| merit > 0).collect();
        let (mut picked, enough) = (Vec::new(), self.paths * 3 / 4);
        while let Some((known, corner)) = heap.pop().filter(|_| self.paths > enough) {
            match self.merit(corner) {
                0 => {}
                merit if merit < known => heap.push((merit, corner)),
                _ => {
                    self.cover(corner);
                    picked.push(corner);
                }
            }
        }
        picked
    }

    fn merit(&self, corner: u32) -> u64 {
        let (mut best, mut second, mut all) = (0, 0, 0);
        for count in self.counts[corner as usize] {
            (best, second, all) = (count.max(best), count.min(best).max(second), all + count);
        }
        u64::from(all - best - second) << 32 | u64::from(all)
    }

    /// Drops every path through `corner`.
    fn cover(&mut self, corner: u32) {
        for (number, at) in std::mem::take(&mut self.twigs[corner as usize]) {
            let (tree, group) = (&mut self.trees[number as usize], number as usize % GROUPS);
            let Some(&top) = tree.get(at as usize).filter(|top| top.size > 0) else { continue };
            let (mut below, mut above) = (at, at);
            while below < at + top.length {
                let twig = &mut tree[below as usize];
                below += if twig.size == 0 { twig.length } else { 1 };
                self.counts[twig.corner as usize][group] -= std::mem::take(&mut twig.size);
            }
            while above != 0 {
                above = tree[above as usize].parent;
                let twig = &mut tree[above as usize];
                twig.size -= top.size;
                self.counts[twig.corner as usize][group] -= top.size;
            }
            self.paths -= top.size as usize;
            if at == 0 {
                *tree = Vec::new();
            }
        }
    }
}
