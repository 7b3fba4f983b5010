//! The nodes of a search and the order in which they are expanded.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::cost::Cost;
use crate::geometry::Direction;
use crate::raster::{Pos, ones};

/// Names a node for as long as its search lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId(u32);

impl NodeId {
    pub const NONE: Self = Self(u32::MAX);
}

/// One way of getting to a position. A cheaper way is a new node, so a chain of parents always
/// costs what its last node says.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub cost: Cost,
    /// Lower keys are expanded first.
    pub key: Cost,
    pub pos: Pos,
    pub parent: NodeId,
    /// The direction of the last step, or `None` where a path begins.
    pub arrival: Option<Direction>,
}

#[derive(Clone, Copy, Debug)]
struct Linked {
    cost: Cost,
    key: Cost,
    pos: Pos,
    parent: NodeId,
    arrival: Option<Direction>,
    next: NodeId,
}

const BUCKETS: usize = 4096;

/// A ring of narrow buckets, with a heap for keys beyond it.
///
/// A bucket is a stack, so ties go to the newest node, and keys within one bucket may come out of
/// order. A search makes up for that by expanding a position again when its cost falls, and by
/// going on until [`Self::floor`] passes its best result.
#[derive(Debug)]
pub(crate) struct Open {
    nodes: Vec<Linked>,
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
}

impl Default for Open {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            free: NodeId::NONE,
            tops: Box::new([NodeId::NONE; BUCKETS]),
            filled: [0; _],
            filled_words: 0,
            bucket: 0,
            shift: 0,
            reach: 0,
            heap: BinaryHeap::new(),
            heap_bucket: u64::MAX,
        }
    }
}

impl Open {
    /// Empties it. Buckets will be at most `width` wide; without a width, the order is exact.
    pub fn reset(&mut self, width: Option<Cost>) {
        self.nodes.clear();
        self.free = NodeId::NONE;
        self.heap.clear();
        (self.filled, self.filled_words) = ([0; _], 0);
        (self.bucket, self.heap_bucket) = (0, u64::MAX);
        self.shift = width.map_or(0, |width| width.0.max(1).ilog2());
        self.reach = if width.is_some() { BUCKETS as u64 } else { 0 };
    }

    /// Keeps all nodes from now on in exact order. Those in the ring move to the heap too, or
    /// each in its turn could send a wave of lower costs over the same ground.
    #[cold]
    pub fn make_exact(&mut self) {
        self.reach = 0;
        for word in ones(std::mem::take(&mut self.filled_words)) {
            for bit in ones(std::mem::take(&mut self.filled[word as usize])) {
                let mut id = self.tops[(word * 64 + bit) as usize];
                while id != NodeId::NONE {
                    let Linked { key, next, .. } = self.nodes[id.0 as usize];
                    self.defer(key, id);
                    id = next;
                }
            }
        }
    }

    /// Multiplies what each open node's key adds to its cost. The order must be exact.
    #[cold]
    pub fn scale_estimates(&mut self, factor: f64) {
        (self.bucket, self.heap_bucket) = (0, u64::MAX);
        for (_, id) in std::mem::take(&mut self.heap) {
            let node = &mut self.nodes[id.0 as usize];
            let key = node.cost + Cost::floor(Cost(node.key.0 - node.cost.0).to_f64() * factor);
            node.key = key;
            self.defer(key, id);
        }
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
        self.nodes.capacity() * size_of::<Linked>()
            + self.heap.capacity() * size_of::<(Cost, NodeId)>()
            + size_of_val(&*self.tops)
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> Node {
        let Linked { cost, key, pos, parent, arrival, .. } = self.nodes[id.0 as usize];
        Node { cost, key, pos, parent, arrival }
    }

    /// The nodes from `id` back to where its path began.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(self.node(id)), |node| {
            (node.parent != NodeId::NONE).then(|| self.node(node.parent))
        })
    }

    pub fn positions(&self) -> impl Iterator<Item = Pos> {
        self.nodes.iter().map(|node| node.pos)
    }

    #[inline(always)]
    pub fn push(&mut self, node: Node) {
        let Node { cost, key, pos, parent, arrival } = node;
        let id = NodeId(self.free.0.min(self.nodes.len() as u32));
        let bucket = (key.0 >> self.shift).max(self.bucket);
        let next = if bucket - self.bucket < self.reach {
            self.stack(bucket, id)
        } else {
            self.defer(key, id)
        };
        let linked = Linked { cost, key, pos, parent, arrival, next };
        match self.nodes.get_mut(id.0 as usize) {
            Some(recycled) => self.free = std::mem::replace(recycled, linked).next,
            None => self.nodes.push(linked),
        }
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
    pub fn pop(&mut self) -> Option<NodeId> {
        let bucket = self.first_filled();
        if bucket >= self.heap_bucket {
            return self.pop_deferred();
        }
        self.bucket = bucket;
        let slot = bucket as usize % BUCKETS;
        let id = self.tops[slot];
        self.tops[slot] = self.nodes[id.0 as usize].next;
        self.filled[slot / 64] ^= u64::from(self.tops[slot] == NodeId::NONE) << (slot % 64);
        self.filled_words ^= u64::from(self.filled[slot / 64] == 0) << (slot / 64);
        Some(id)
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
