//! Building labels in rounds: sample paths, pick hubs, and grow their trees side by side.
//!
//! What a round holds follows from the map alone, so the thread count has no say.

use rayon::prelude::*;

use super::bounds::CornerBounds;
use super::corners::Corners;
use super::samples::Samples;
use super::tree::{Draft, Grower, Twig};
use super::{Entry, HubLabels, Waypoint};
use crate::movement::Corners as Rule;
use crate::raster::{BitPlane, Frame, ensure_memory};

/// The paths that are sampled for each corner.
const SAMPLED_PATHS: usize = 8;

/// A longer label would be no quicker than a search, and too much for one step of a query.
const MOST_HUBS: usize = 4096;

/// How large labels may become.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Room {
    /// They are given up as soon as they look likely to need more bytes than this.
    Bytes(usize),
    /// They have been built before, and had this many entries.
    Known(usize),
}

impl HubLabels {
    /// The labels of the ground on which a mover can `stand`, if there is room. It uses the current
    /// rayon pool.
    pub fn build(frame: Frame, rule: Rule, stand: &BitPlane, room: Room) -> Option<Self> {
        let marks = Corners::mark(frame, rule, stand);
        let count = marks.count();
        // Even in a corridor, a label has a hub for each halving of its length.
        let least = count * count.max(1).ilog2() as usize;
        if matches!(room, Room::Bytes(bytes) if bytes / Self::ENTRY_BYTES < least) {
            return None;
        }
        let corners = Corners::new(frame, rule, stand, &marks);
        let most = match room {
            Room::Bytes(bytes) => {
                bytes.checked_sub(corners.memory() + Self::CORNER_BYTES * (count + 1))?
                    / Self::ENTRY_BYTES
            }
            // A later release may choose other hubs.
            Room::Known(entries) => {
                ensure_memory(entries as u64 * Self::ENTRY_BYTES as u64).ok()?;
                entries.saturating_mul(2)
            }
        };
        let (labels, ranks) = (vec![Vec::new(); count], vec![u32::MAX; count]);
        let mut builder = Builder {
            draft: Draft { graph: corners.graph(), labels, ranks },
            samples: Samples::new(count),
            roots: scattered(count),
            tree_size: count,
            hubs: 0,
            waypoints: Vec::new(),
        };
        let bounds = CornerBounds::new(&builder.draft, &builder.roots[..count.min(8)])?;
        while builder.hubs < count as u32 {
            builder.round()?;
            (builder.waypoints.len() <= most.min(u32::MAX as usize)).then_some(())?;
            // The next round, or the last step, takes about as much again.
            ensure_memory(builder.waypoints.len() as u64 * Self::ENTRY_BYTES as u64).ok()?;
        }
        Some(builder.finish(corners, bounds))
    }
}

/// The numbers below `count`, in an order that is spread evenly from either end.
fn scattered(count: usize) -> Vec<u32> {
    let bits = count.next_power_of_two().ilog2().max(1);
    let reversed = (0..1_u32 << bits).map(|number| number.reverse_bits() >> (32 - bits));
    reversed.filter(|&number| (number as usize) < count).collect()
}

struct Builder {
    draft: Draft,
    samples: Samples,
    /// The corners that no sample has been grown from.
    roots: Vec<u32>,
    /// The mean size of the last samples.
    tree_size: usize,
    hubs: u32,
    /// The corner of each [`Waypoint`], and the slot of the next.
    waypoints: Vec<(u32, u32)>,
}

impl Builder {
    fn grow(&self, roots: &[u32]) -> Option<Vec<Vec<Twig>>> {
        let share = roots.len().div_ceil(4 * rayon::current_num_threads()).max(1);
        let grow = |roots: &[u32]| {
            let mut grower = Grower::new(self.draft.ranks.len());
            roots.iter().map(|&root| grower.grow(&self.draft, root)).collect::<Vec<_>>()
        };
        let trees: Vec<_> = roots.par_chunks(share).map(grow).collect();
        trees.into_iter().flatten().collect()
    }

    fn round(&mut self) -> Option<()> {
        let count = self.draft.ranks.len();
        while let missing @ 1.. = (SAMPLED_PATHS * count).saturating_sub(self.samples.paths)
            && !self.roots.is_empty()
        {
            // Trees may be far larger than the last, which can all have been on islands.
            let most = (count - self.roots.len()).max(SAMPLED_PATHS).min(self.roots.len());
            let wanted = missing.div_ceil(self.tree_size).min(most);
            let mut roots = self.roots.split_off(self.roots.len() - wanted);
            roots.retain(|&root| self.draft.ranks[root as usize] == u32::MAX);
            let before = self.samples.paths;
            self.grow(&roots)?.into_iter().for_each(|tree| self.samples.add(tree));
            self.tree_size = ((self.samples.paths - before) / wanted).max(1);
        }
        let (hubs, first) = (self.samples.pick(), self.hubs);
        (first..).zip(&hubs).for_each(|(rank, &hub)| self.draft.ranks[hub as usize] = rank);
        let mut to_hubs = vec![u32::MAX; hubs.len()];
        for tree in self.grow(&hubs)? {
            self.add_hub(&tree, first, &mut to_hubs)?;
        }
        Some(())
    }

    /// Gives the corners of `tree` its root as a hub, unless one of this round covers their path.
    /// The round's hubs begin at `first`, and `to_hubs` has a blank for each.
    fn add_hub(&mut self, tree: &[Twig], first: u32, to_hubs: &mut [u32]) -> Option<()> {
        fn recent(label: &[Entry], first: u32) -> impl Iterator<Item = (usize, u32)> {
            let entries = label.iter().rev().take_while(move |entry| entry.hub >= first);
            entries.map(move |entry| ((entry.hub - first) as usize, entry.length))
        }
        let (labels, root) = (&mut self.draft.labels, tree[0].corner as usize);
        recent(&labels[root], first).for_each(|(hub, length)| to_hubs[hub] = length);
        let (mut slots, mut at) = (vec![0; tree.len()], 0);
        while let Some(&Twig { corner, length, parent, size }) = tree.get(at) {
            let label = &mut labels[corner as usize];
            if recent(label, first).any(|(hub, rest)| to_hubs[hub].saturating_add(rest) <= length) {
                at += size as usize;
                continue;
            }
            if label.len() == MOST_HUBS {
                return None;
            }
            label.push(Entry { hub: self.hubs, length });
            slots[at] = self.waypoints.len() as u32;
            self.waypoints.push((corner, slots[parent as usize]));
            at += 1;
        }
        recent(&labels[root], first).for_each(|(hub, _)| to_hubs[hub] = u32::MAX);
        self.hubs += 1;
        Some(())
    }

    fn finish(self, corners: Corners, bounds: CornerBounds) -> HubLabels {
        let mut starts = vec![0];
        for label in &self.draft.labels {
            starts.push(starts[starts.len() - 1] + label.len() as u32);
        }
        let (mut next, mut slots) = (starts.clone(), vec![0; self.waypoints.len()]);
        for (slot, &(corner, _)) in (0..).zip(&self.waypoints) {
            slots[next[corner as usize] as usize] = slot;
            next[corner as usize] += 1;
        }
        let waypoint = |&(corner, next): &(u32, u32)| Waypoint {
            pos: corners.positions[corner as usize],
            next,
        };
        let waypoints = self.waypoints.iter().map(waypoint).collect();
        HubLabels { corners, bounds, starts, entries: self.draft.labels.concat(), slots, waypoints }
    }
}
