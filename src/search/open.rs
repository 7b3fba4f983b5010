//! The nodes of a search and the order in which they are expanded.
//!
//! The open list is Dial's bucket queue (1969), with a heap for keys beyond its ring. Ours lets a
//! bucket hold keys that differ a little, so costs need not be small integers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bytemuck::{Pod, Zeroable};

use super::Sequel;
use super::allocation::List;
use crate::cost::Cost;

/// A place that a search can be at. Only its expander and its goal know what the number means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Vertex(pub u32);

/// An expander's note of how a node was reached. The loop only keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Via(pub u32);

impl Via {
    /// Where a path begins, and for expanders that take no notes.
    pub const NONE: Self = Self(8);
}

/// Names a node for as long as its search lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId(u32);

impl NodeId {
    pub const NONE: Self = Self(u32::MAX);
}

/// One way of getting to a vertex. A cheaper way is a new node, so a chain of parents always
/// costs what its last node says.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub cost: Cost,
    /// Lower keys are expanded first.
    pub key: Cost,
    pub vertex: Vertex,
    pub parent: NodeId,
    pub via: Via,
    /// What lies under it in its bucket, which [`Open::push`] sets.
    pub(super) next: NodeId,
}

const BUCKETS: usize = 4096;

/// A ring of narrow buckets, with a heap for keys beyond it.
///
/// A bucket is a stack, so ties go to the newest node, and keys within one bucket may come out of
/// order. A search makes up for that by expanding a vertex again when its cost falls, and by
/// going on until [`Self::floor`] passes its best result.
#[derive(Clone, Debug)]
pub(crate) struct Open {
    pub(super) nodes: List<Node, 1024>,
    /// The first of the nodes that may be used again.
    free: NodeId,
    /// The top of each bucket whose bit is set in `filled`.
    tops: Box<[NodeId; BUCKETS]>,
    filled: [u64; BUCKETS / 64],
    /// The words of `filled` that are not zero.
    filled_words: u64,
    /// The lowest bucket that may hold a node, counted from key 0 without wrapping.
    bucket: u64,
    /// A bucket holds the keys that agree but for this many bits.
    shift: u32,
    /// How many buckets from `bucket` on are in the ring; 0 sends every node to the heap.
    reach: u64,
    heap: BinaryHeap<(Reverse<Cost>, NodeId)>,
    /// The bucket of the heap's first node.
    heap_bucket: u64,
    /// Open nodes whose keys are yet to be scaled, and by what.
    unscaled: Vec<(Reverse<Cost>, NodeId)>,
    factor: Option<f64>,
    pub(super) sequels: Vec<Sequel>,
}

impl Default for Open {
    fn default() -> Self {
        Self {
            nodes: List::EMPTY,
            free: NodeId::NONE,
            tops: Box::new([NodeId::NONE; BUCKETS]),
            filled: [0; _],
            filled_words: 0,
            bucket: 0,
            shift: 0,
            reach: 0,
            heap: BinaryHeap::new(),
            heap_bucket: u64::MAX,
            unscaled: Vec::new(),
            factor: None,
            sequels: Vec::new(),
        }
    }
}

impl Open {
    /// Empties it. Buckets will be at most `width` wide; without a width, the order is exact.
    pub fn reset(&mut self, width: Option<Cost>) {
        self.nodes.clear();
        self.free = NodeId::NONE;
        self.heap.clear();
        self.sequels.clear();
        self.unscaled = Vec::new();
        (self.filled, self.filled_words) = ([0; _], 0);
        (self.bucket, self.heap_bucket) = (0, u64::MAX);
        self.shift = width.map_or(0, |width| width.0.max(1).ilog2());
        self.reach = if width.is_some() { BUCKETS as u64 } else { 0 };
    }

    /// Keeps all nodes from now on in exact order, and multiplies what each open node's key adds to
    /// its cost by `factor`, if there is one. No node is popped until [`Self::reorder`] is done.
    #[cold]
    pub fn make_exact(&mut self, factor: Option<f64>) {
        (self.reach, self.factor) = (0, factor);
        if factor.is_some() {
            (self.bucket, self.heap_bucket) = (0, u64::MAX);
            self.unscaled = std::mem::take(&mut self.heap).into_vec();
        }
    }

    /// Whether any node is not yet where [`Self::make_exact`] wants it.
    pub fn is_out_of_order(&self) -> bool {
        self.reach == 0 && (self.filled_words != 0 || !self.unscaled.is_empty())
    }

    /// Puts one more node in exact order. Those in the ring move to the heap too, or each in its
    /// turn could send a wave of lower costs over the same ground.
    #[cold]
    pub fn reorder(&mut self) {
        let scaled = self.unscaled.pop().map(|(_, id)| id);
        let id = scaled.unwrap_or_else(|| self.unstack(self.first_filled()).0);
        let node = &mut self.nodes[id.0 as usize];
        if let Some(factor) = self.factor {
            node.key = node.cost + Cost::floor(Cost(node.key.0 - node.cost.0).to_f64() * factor);
        }
        self.put_back(id);
    }

    /// If keys never fall from parent to child, none that is left is below this.
    #[inline]
    pub fn floor(&self) -> Cost {
        Cost(self.bucket << self.shift)
    }

    /// The nodes held, open or not.
    #[inline]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn memory(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
            + self.heap.capacity() * size_of::<(Cost, NodeId)>()
            + size_of_val(&*self.tops)
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> Node {
        // Field by field, as it was written: a wider load of a new node would stall on those stores.
        let Node { cost, key, vertex, parent, via, next } = self.nodes[id.0 as usize];
        Node { cost, key, vertex, parent, via, next }
    }

    /// The nodes from `id` back to where its path began.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(self.node(id)), |node| {
            (node.parent != NodeId::NONE).then(|| self.node(node.parent))
        })
    }

    pub fn vertices(&self) -> impl Iterator<Item = Vertex> {
        self.nodes.iter().map(|node| node.vertex)
    }

    #[inline(always)]
    pub fn push(&mut self, node: Node) {
        if self.free == NodeId::NONE {
            let next = self.file(node.key, NodeId(self.nodes.len() as u32));
            self.nodes.push(Node { next, ..node });
        } else {
            let (id, next) = (self.free, self.file(node.key, self.free));
            self.free =
                std::mem::replace(&mut self.nodes[id.0 as usize], Node { next, ..node }).next;
        }
    }

    /// Puts `id` in its bucket or the heap, and returns what lies under it.
    #[inline(always)]
    fn file(&mut self, key: Cost, id: NodeId) -> NodeId {
        let bucket = (key.0 >> self.shift).max(self.bucket);
        if bucket - self.bucket < self.reach { self.stack(bucket, id) } else { self.defer(key, id) }
    }

    /// Opens a popped node again. The heap goes before the ring, so it comes out next.
    #[cold]
    pub fn put_back(&mut self, id: NodeId) {
        self.defer(self.nodes[id.0 as usize].key, id);
    }

    /// The node that was made at this place in order, if none was recycled.
    pub fn nth(&self, slot: usize) -> Option<(NodeId, Node)> {
        let id = NodeId(slot as u32);
        (slot < self.nodes.len()).then(|| (id, self.node(id)))
    }

    /// Gives up a popped node, so that memory follows the frontier and not the area behind it.
    #[inline(always)]
    pub fn recycle(&mut self, id: NodeId) {
        self.nodes[id.0 as usize].next = std::mem::replace(&mut self.free, id);
    }

    /// Makes `id` the top of a bucket, and returns what lies under it.
    #[inline(always)]
    fn stack(&mut self, bucket: u64, id: NodeId) -> NodeId {
        let slot = bucket as usize % BUCKETS;
        let (word, bit) = (&mut self.filled[slot / 64], 1 << (slot % 64));
        let under =
            std::hint::select_unpredictable(*word & bit != 0, self.tops[slot], NodeId::NONE);
        *word |= bit;
        self.filled_words |= 1 << (slot / 64);
        self.tops[slot] = id;
        under
    }

    #[inline(never)]
    fn defer(&mut self, key: Cost, id: NodeId) -> NodeId {
        self.heap.push((Reverse(key), id));
        self.heap_bucket = self.heap_bucket.min(key.0 >> self.shift);
        NodeId::NONE
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(NodeId, Node)> {
        let bucket = self.first_filled();
        if bucket >= self.heap_bucket {
            let id = self.pop_deferred()?;
            return Some((id, self.node(id)));
        }
        self.bucket = bucket;
        Some(self.unstack(bucket))
    }

    /// Takes the top of a bucket that holds a node.
    #[inline(always)]
    fn unstack(&mut self, bucket: u64) -> (NodeId, Node) {
        let slot = bucket as usize % BUCKETS;
        let (id, node) = (self.tops[slot], self.node(self.tops[slot]));
        self.tops[slot] = node.next;
        self.filled[slot / 64] ^= u64::from(self.tops[slot] == NodeId::NONE) << (slot % 64);
        self.filled_words ^= u64::from(self.filled[slot / 64] == 0) << (slot / 64);
        (id, node)
    }

    /// The ring's first bucket that holds a node, or `u64::MAX`.
    #[inline(always)]
    fn first_filled(&self) -> u64 {
        let slot = self.bucket as usize % BUCKETS;
        let here = self.filled[slot / 64] >> (slot % 64);
        if here != 0 {
            return self.bucket + u64::from(here.trailing_zeros());
        }
        if self.filled_words == 0 {
            return u64::MAX;
        }
        let words_on =
            self.filled_words.rotate_right(slot as u32 / 64 + 1).trailing_zeros() as usize + 1;
        let word = self.filled[(slot / 64 + words_on) % self.filled.len()];
        (self.bucket / 64 + words_on as u64) * 64 + u64::from(word.trailing_zeros())
    }

    #[inline(never)]
    fn pop_deferred(&mut self) -> Option<NodeId> {
        let (_, id) = self.heap.pop()?;
        self.bucket = self.bucket.max(self.heap_bucket);
        self.heap_bucket = self.heap.peek().map_or(u64::MAX, |(key, _)| key.0.0 >> self.shift);
        Some(id)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::option;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    use super::*;

    /// Plays `script` on an open list and a plain one: a number pushes a key that far above the
    /// last one popped, and `None` pops. Each key popped must be within `slack` of the least.
    fn play(open: &mut Open, script: &[Option<u64>], slack: u64, exact_from: usize) {
        let (mut plain, mut last) = (Vec::new(), 0);
        for (turn, rise) in script.iter().chain(&[None; 200]).enumerate() {
            if turn == exact_from {
                open.make_exact(None);
                while open.is_out_of_order() {
                    open.reorder();
                }
            }
            if let Some(rise) = rise {
                let (key, parent) = (Cost(last + rise), NodeId::NONE);
                open.push(Node {
                    cost: key,
                    key,
                    vertex: Vertex(0),
                    parent,
                    via: Via::NONE,
                    next: parent,
                });
                plain.push(key.0);
                continue;
            }
            let least = plain.iter().copied().min();
            let popped = open.pop().map(|(_, node)| node.key.0);
            assert_eq!(popped.is_some(), least.is_some());
            let Some((key, least)) = popped.zip(least) else { continue };
            assert!(key - least <= if turn >= exact_from { 0 } else { slack });
            assert!(open.floor().0 <= least);
            plain.swap_remove(plain.iter().position(|&other| other == key).unwrap());
            last = key;
        }
    }

    #[test]
    fn keys_come_out_in_order_but_for_the_width_of_a_bucket() {
        let config = Config { rng_seed: RngSeed::Fixed(1), cases: 64, ..Config::default() };
        // The longer rises lie beyond the ring, and the sums wrap round it many times.
        let rise = proptest::prop_oneof![0..40u64, 0..70_000u64, 0..1u64 << 30];
        let cases = (vec(option::weighted(0.6, rise), 0..200), 0..400usize);
        let outcome = TestRunner::new(config).run(&cases, |(script, exact_from)| {
            let mut open = Open::default();
            for (width, slack) in [(Some(Cost(16)), 15), (None, 0), (Some(Cost(0)), 0)] {
                open.reset(width);
                play(&mut open, &script, slack, exact_from);
            }
            Ok(())
        });
        outcome.unwrap();
    }

    #[test]
    fn a_recycled_node_makes_room_for_the_next() {
        let mut open = Open::default();
        open.reset(Some(Cost(4)));
        for key in (0..50).map(Cost) {
            let (vertex, parent) = (Vertex(key.0 as u32), NodeId::NONE);
            open.push(Node { cost: key, key, vertex, parent, via: Via::NONE, next: parent });
            let (id, node) = open.pop().unwrap();
            assert_eq!((node.vertex, open.len()), (vertex, 1));
            open.recycle(id);
        }
    }
}
