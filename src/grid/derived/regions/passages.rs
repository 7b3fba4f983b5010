//! The ways from one labelled region into another: links, and steps that cannot be taken back.
//!
//! RegionMap join only positions that a unit can walk between both ways. So what it can reach is a
//! question about a small directed graph, whose vertices are those regions.

use super::{RegionId, RegionMap};
use crate::grid::Heading;
use crate::raster::Pos;
use crate::union_find::UnionFind;

#[derive(Debug, PartialEq)]
pub(crate) struct Passages {
    /// The regions that a passage touches, in order. A vertex is a place in this list.
    regions: Vec<RegionId>,
    /// For each heading, the passages as pairs of vertices in order, and where each vertex's begin.
    edges: [(Vec<[u32; 2]>, Vec<u32>); 2],
    /// For each vertex, the first that it is joined to when direction is ignored.
    first_joined: Vec<u32>,
}

impl Passages {
    /// `links` join positions where the mover can stand.
    pub fn new(labels: &RegionMap, links: impl Iterator<Item = [Pos; 2]>) -> Self {
        let ends = |[from, to]: [Pos; 2]| Some([labels.region(from)?, labels.region(to)?]);
        let passages = links.chain(labels.exits()).filter_map(ends);
        let mut passages: Vec<_> = passages.filter(|[from, to]| from != to).collect();
        passages.sort_unstable();
        passages.dedup();
        let mut regions = passages.as_flattened().to_vec();
        regions.sort_unstable();
        regions.dedup();
        let vertex = |region| regions.partition_point(|&other| other < region) as u32;
        let forwards: Vec<_> = passages.iter().map(|ends| ends.map(vertex)).collect();
        let mut backwards: Vec<_> = forwards.iter().map(|&[from, to]| [to, from]).collect();
        backwards.sort_unstable();
        let mut sets = UnionFind::new(regions.len());
        forwards.iter().for_each(|&[from, to]| sets.unite(from, to));
        let count = regions.len() as u32;
        let edges = [forwards, backwards].map(|edges| {
            let first = |vertex| edges.partition_point(|edge| edge[0] < vertex) as u32;
            let firsts = (0..=count).map(first).collect();
            (edges, firsts)
        });
        Self { regions, edges, first_joined: (0..count).map(|one| sets.root(one)).collect() }
    }

    pub fn memory(&self) -> usize {
        self.regions.len() * (size_of::<RegionId>() + 12) + self.edges[0].0.len() * 16
    }

    /// The one region that stands for all that `region` is joined to, when direction is ignored.
    pub fn joined(&self, region: RegionId) -> RegionId {
        let vertex = self.regions.binary_search(&region);
        vertex.map_or(region, |vertex| self.regions[self.first_joined[vertex] as usize])
    }

    /// The regions that passages lead to from any of `sources` or, backwards, that they lead from.
    pub fn spread(&self, sources: &[RegionId], heading: Heading) -> Spread {
        let (edges, firsts) = &self.edges[heading as usize];
        let mut reached = vec![false; self.regions.len()];
        let vertex = |source| self.regions.binary_search(source).ok();
        let mut stack: Vec<_> = sources.iter().filter_map(vertex).collect();
        while let Some(vertex) = stack.pop() {
            if !std::mem::replace(&mut reached[vertex], true) {
                let edges = &edges[firsts[vertex] as usize..firsts[vertex + 1] as usize];
                stack.extend(edges.iter().map(|edge| edge[1] as usize));
            }
        }
        Spread(reached)
    }

    /// Whether `spread` came to `region`. It never comes to a source that has no passage.
    pub fn includes(&self, spread: &Spread, region: RegionId) -> bool {
        self.regions.binary_search(&region).is_ok_and(|vertex| spread.0[vertex])
    }
}

/// For each vertex, whether [`Passages::spread`] came to it.
pub(crate) struct Spread(Vec<bool>);
