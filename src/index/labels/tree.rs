//! The shortest paths from one corner that no hub covers yet, by the pruned search of Akiba, Iwata
//! and Yoshida (2013).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::corners::Graph;
use super::{Entry, FAR, Length};

/// A corner in a tree. Its descendants follow it, the branch that has most first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Twig {
    pub corner: u32,
    pub length: Length,
    /// The root is its own.
    pub parent: u32,
    /// How many it and its descendants are.
    pub size: u32,
}

/// The labels so far.
pub(super) struct Draft {
    pub graph: Graph,
    pub labels: Vec<Vec<Entry>>,
    /// Each corner's number as a hub, or `u32::MAX` until it has one.
    pub ranks: Vec<u32>,
}

/// The memory of a search, which the next one reuses.
pub(super) struct Grower {
    /// For each corner, its length and the twig that it is reached from.
    reached: Vec<(Length, u32)>,
    /// The root's length to each hub.
    to_hubs: Vec<Length>,
    touched: Vec<u32>,
    heap: BinaryHeap<Reverse<u64>>,
    twigs: Vec<Twig>,
}

impl Grower {
    pub fn new(corners: usize) -> Self {
        let (reached, to_hubs) = (vec![(Length::MAX, 0); corners], vec![2 * FAR; corners]);
        Self { reached, to_hubs, touched: Vec::new(), heap: BinaryHeap::new(), twigs: Vec::new() }
    }

    /// The tree of `root`, which passes no corner of a lower rank. It is `None` if a path is too long.
    pub fn grow(&mut self, draft: &Draft, root: u32) -> Option<Vec<Twig>> {
        let (label, rank) = (&draft.labels[root as usize], draft.ranks[root as usize]);
        label.iter().for_each(|entry| self.to_hubs[entry.hub as usize] = entry.length);
        self.twigs.clear();
        self.touched.push(root);
        self.reached[root as usize] = (0, 0);
        self.heap.push(Reverse(root.into()));
        let mut fits = true;
        while let Some(Reverse(key)) = self.heap.pop() {
            let (length, corner) = ((key >> 32) as Length, key as u32);
            let (best, parent) = self.reached[corner as usize];
            let covers = |entry: &Entry| self.to_hubs[entry.hub as usize] + entry.length <= length;
            fits &= length < FAR;
            if best < length || !fits || draft.labels[corner as usize].iter().rev().any(covers) {
                continue;
            }
            let twig = self.twigs.len() as u32;
            self.twigs.push(Twig { corner, length, parent, size: 1 });
            for &(next, edge) in draft.graph.edges(corner) {
                let (known, length) = (&mut self.reached[next as usize], length + edge);
                if length < known.0 && draft.ranks[next as usize] >= rank {
                    self.touched.push(next);
                    *known = (length, twig);
                    self.heap.push(Reverse(u64::from(length) << 32 | u64::from(next)));
                }
            }
        }
        self.touched.drain(..).for_each(|corner| self.reached[corner as usize].0 = Length::MAX);
        label.iter().for_each(|entry| self.to_hubs[entry.hub as usize] = 2 * FAR);
        fits.then(|| in_preorder(&mut self.twigs))
    }
}

/// Reorders `twigs`, of which each comes after its parent, and counts their sizes.
fn in_preorder(twigs: &mut [Twig]) -> Vec<Twig> {
    // For each twig, its largest branch and that one's size.
    let mut largest = vec![(0, 0); twigs.len()];
    for at in (1..twigs.len()).rev() {
        let Twig { parent, size, .. } = twigs[at];
        twigs[parent as usize].size += size;
        largest[parent as usize] = largest[parent as usize].max((size, at));
    }
    // For each twig, its new slot and the next that is free for a lesser branch.
    let (mut slots, mut ordered) = (vec![(0, 0); twigs.len()], twigs.to_vec());
    slots[0].1 = 1 + largest[0].0;
    for (at, twig) in twigs.iter().enumerate().skip(1) {
        let (parent, free) = &mut slots[twig.parent as usize];
        let (parent, is_largest) = (*parent, largest[twig.parent as usize].1 == at);
        let slot = if is_largest { parent + 1 } else { std::mem::replace(free, *free + twig.size) };
        slots[at] = (slot, slot + 1 + largest[at].0);
        ordered[slot as usize] = Twig { parent, ..*twig };
    }
    ordered
}
