//! Loading and retiring chunks, and the merging, splitting and moving of clusters that follows.

use std::collections::{BTreeMap, BTreeSet};

use super::cluster::{Arrivals, Cluster, Shape};
use super::world::{ClusterId, LoadedChunk};
use super::{Chunk, ChunkCoord, ChunkError, ChunkSource, ChunkWorld, LeaseChanges, Pawn};
use crate::geometry::Rect;
use crate::grid::{Cells, MoverMap, Revision};
use crate::raster::{Frame, ensure_memory};
use crate::sorting::inserted;

/// Where a shape's grid comes from.
enum Origin {
    /// An old cluster's, edited.
    Kept(ClusterId),
    /// A new one, with the hull that its main forerunner was built for.
    Built(Option<Rect>),
}

/// Loading and retiring.
impl ChunkWorld {
    /// Follows the pawns as [`LeaseAllocator::update`](super::LeaseAllocator::update) does, loads
    /// the newly leased chunks from `source` and hands it the retired ones.
    pub fn update(
        &mut self,
        now: f64,
        pawns: &[Pawn],
        source: &mut (impl ChunkSource + ?Sized),
    ) -> Result<LeaseChanges, ChunkError> {
        let mut leases = self.leases.clone();
        let changes = leases.update(now, pawns)?;
        let LeaseChanges { loaded, retired } = &changes;
        let near =
            loaded.iter().flat_map(|chunk| chunk.neighbours()).chain(retired.iter().copied());
        let affected: BTreeSet<_> =
            inserted(near.filter_map(|chunk| Some(self.loaded.get(&chunk)?.cluster)));
        let staying = (affected.iter().flat_map(|cluster| &self.clusters[cluster].chunks))
            .filter(|chunk| retired.binary_search(chunk).is_err());
        let shapes = Shape::divide(inserted(staying.chain(loaded).copied()), self.tiling)?;
        let mut unclaimed = affected.clone();
        let origins: Vec<_> =
            shapes.iter().map(|shape| self.origin(shape, &mut unclaimed)).collect();
        ensure_memory(self.bytes_to_build(&shapes, &origins))?;
        let arrivals = loaded.iter().map(|&chunk| Ok((chunk, self.load(chunk, source)?)));
        let arrivals = arrivals.collect::<Result<_, ChunkError>>()?;
        retired.iter().try_for_each(|&chunk| self.store(chunk, source))?;

        // Nothing can fail from here on.
        self.leases = leases;
        for chunk in retired {
            self.loaded.remove(chunk);
        }
        if !loaded.is_empty() || !retired.is_empty() {
            self.regroup(affected, shapes, origins, arrivals);
        }
        Ok(changes)
    }

    /// Hands `source` every loaded chunk and keeps them all loaded, as before shutting down.
    pub fn store_all(&self, source: &mut (impl ChunkSource + ?Sized)) -> Result<(), ChunkError> {
        self.loaded.keys().try_for_each(|&chunk| self.store(chunk, source))
    }

    fn load(
        &self,
        coord: ChunkCoord,
        source: &mut (impl ChunkSource + ?Sized),
    ) -> Result<Cells, ChunkError> {
        let mut chunk = Chunk { coord, cells: self.blank(coord), edited: false };
        source.load(&mut chunk).map_err(|source| ChunkError::Source { chunk: coord, source })?;
        let (template, mut maps) = (self.template.cells(), chunk.cells.terrain.cost_maps.iter());
        let known = chunk.layers().all(|(layer, _)| template.layer(layer).is_some())
            && maps.all(|map| template.terrain.cost_map(map.id).is_some());
        if known && chunk.bounds() == self.tiling.rect(coord) {
            Ok(chunk.cells)
        } else {
            Err(ChunkError::ForeignChunk(coord))
        }
    }

    fn store(
        &self,
        coord: ChunkCoord,
        source: &mut (impl ChunkSource + ?Sized),
    ) -> Result<(), ChunkError> {
        let chunk = Chunk { coord, cells: self.copy(coord), edited: self.loaded[&coord].edited };
        source.store(&chunk).map_err(|source| ChunkError::Source { chunk: coord, source })
    }

    fn blank(&self, chunk: ChunkCoord) -> Cells {
        self.template.cells().blank_like(self.tiling.rect(chunk)).expect("a chunk fits a grid")
    }

    /// The cells of a loaded chunk.
    fn copy(&self, chunk: ChunkCoord) -> Cells {
        let (mut cells, cluster) = (self.blank(chunk), self.loaded[&chunk].cluster);
        cells.copy_from(self.clusters[&cluster].grid.cells(), self.tiling.rect(chunk));
        cells
    }

    /// About what the grids take that have to be built.
    fn bytes_to_build(&self, shapes: &[Shape], origins: &[Origin]) -> u64 {
        let frames = shapes.iter().zip(origins).filter_map(|(shape, origin)| {
            let Origin::Built(earlier) = origin else { return None };
            Some(Frame(shape.roomy_bounds(earlier.unwrap_or(shape.hull), self.tiling)))
        });
        let movers =
            |frame| self.template.movers().map(move |(_, it)| MoverMap::estimate(it, frame));
        frames.flat_map(movers).sum()
    }

    /// Replaces the `affected` clusters by one for each shape.
    fn regroup(
        &mut self,
        affected: BTreeSet<ClusterId>,
        shapes: Vec<Shape>,
        origins: Vec<Origin>,
        mut arrivals: Arrivals,
    ) {
        for (shape, origin) in shapes.iter().zip(&origins) {
            let stays =
                |held: &LoadedChunk| matches!(origin, Origin::Kept(kept) if *kept == held.cluster);
            let moving = shape
                .chunks
                .iter()
                .filter(|chunk| self.loaded.get(chunk).is_some_and(|held| !stays(held)));
            arrivals.extend(moving.map(|&chunk| (chunk, self.copy(chunk))));
        }
        let mut old: BTreeMap<_, _> =
            inserted(affected.iter().filter_map(|id| self.clusters.remove_entry(id)));
        let newest =
            old.values().map(|cluster| cluster.grid.revision()).fold(self.revision, Ord::max);
        self.revision = Revision(newest.0 + 1);
        for (shape, origin) in shapes.into_iter().zip(origins) {
            let cluster = match origin {
                Origin::Kept(id) => {
                    let mut cluster = old.remove(&id).expect("a cluster is claimed once");
                    cluster.reshape(shape, &arrivals, self.tiling, self.revision);
                    cluster
                }
                Origin::Built(earlier) => {
                    let Self { template, tiling, revision, .. } = self;
                    let mut cluster =
                        Cluster::build(shape, earlier, &arrivals, template, *tiling, *revision);
                    self.links.iter().for_each(|&link| cluster.take_link(link));
                    cluster
                }
            };
            let id = ClusterId(*cluster.chunks.first().expect("a shape has a chunk"));
            for &chunk in &cluster.chunks {
                self.loaded
                    .entry(chunk)
                    .or_insert(LoadedChunk { cluster: id, edited: false })
                    .cluster = id;
            }
            self.clusters.insert(id, cluster);
        }
    }

    /// Claims the grid that holds most of a shape's chunks, if it suits.
    fn origin(&self, shape: &Shape, unclaimed: &mut BTreeSet<ClusterId>) -> Origin {
        let mut shares = BTreeMap::<_, usize>::new();
        for held in shape.chunks.iter().filter_map(|chunk| self.loaded.get(chunk)) {
            *shares.entry(held.cluster).or_default() += 1;
        }
        let Some((id, _)) = shares.into_iter().max_by_key(|&(_, share)| share) else {
            return Origin::Built(None);
        };
        let forerunner = &self.clusters[&id];
        if forerunner.suits(shape, self.tiling) && unclaimed.remove(&id) {
            Origin::Kept(id)
        } else {
            Origin::Built(Some(forerunner.built_for))
        }
    }
}
