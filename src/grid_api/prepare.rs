//! The optional index that speeds searches up and survives edits.

use std::sync::Arc;

use rayon::prelude::*;

use crate::error::{Error, Invalid};
use crate::grid::{Grid, LayerId, Mover, MoverId, MoverMap};
use crate::index::{Landmarks, build_landmarks};

/// What an [`Index`] is to survive, and how large it may be.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct IndexOptions {
    removable: Vec<LayerId>,
    max_bytes: Option<usize>,
}

impl IndexOptions {
    /// No removable layers, and at most 32 bytes a cell for each mover.
    pub fn new() -> Self {
        Self::default()
    }

    /// Builds the index as if the cells of `layer` were gone, so that opening them or taking them
    /// out of the layer keeps it in use: trees, or the buildings that already stand.
    pub fn removable(mut self, layer: LayerId) -> Self {
        self.removable.push(layer);
        self
    }

    /// Caps the finished index, shared evenly among the movers. A smaller index helps less, and a
    /// mover whose share is under about 2 bytes a cell gets none.
    pub fn max_bytes(mut self, bytes: usize) -> Self {
        self.max_bytes = Some(bytes);
        self
    }

    /// `mover` as it would be if the removable layers held nothing that hinders it.
    fn unhindered(&self, mover: &Mover) -> Mover {
        let mut mover = mover.clone();
        for layer in &self.removable {
            mover.crosses.insert(*layer);
            mover.blocked_by.remove(layer);
            if mover.layer_costs.get(layer).is_some_and(|&factor| factor > 1.0) {
                mover.layer_costs.remove(layer);
            }
        }
        mover
    }
}

/// Distances from a few landmarks for each mover, made by [`Grid::build_index`].
///
/// It stays in use while cells are blocked, weights rise, and such edits are undone. An edit that
/// opens a position or lowers a weight beyond what it was built on switches it off for the movers
/// concerned. Answers are exact either way.
#[derive(Clone, Debug)]
#[must_use = "it does nothing until `Grid::install_index`"]
pub struct Index {
    movers: Vec<(MoverId, Arc<Landmarks>)>,
}

/// The prepared index. It is built on the current rayon pool: see [`Solver::install`](crate::Solver::install).
impl Grid {
    /// Builds an index with the default options and puts it to use.
    pub fn prepare(&mut self) {
        let index = self.measure(&IndexOptions::new());
        self.adopt(index);
    }

    /// Builds an index for every mover that wants one. To keep a server ticking, call this on a
    /// clone on another thread.
    pub fn build_index(&self, options: &IndexOptions) -> Result<Index, Error> {
        if options.removable.iter().any(|&layer| self.cells().layer(layer).is_none()) {
            return Err(Invalid::ForeignLayer.into());
        }
        Ok(self.measure(options))
    }

    /// Puts `index` to use in place of any other, if it is true of the grid as it is now.
    pub fn install_index(&mut self, index: Index) -> Result<(), Error> {
        let frame = self.cells().frame;
        let fits = |(id, landmarks): &(MoverId, Arc<Landmarks>)| {
            self.mover_map(*id).is_ok_and(|mover_map| {
                landmarks.frame() == frame
                    && landmarks.holds(
                        frame.all(),
                        &mover_map.planes.stand,
                        mover_map.weights(self.cells()),
                    )
            })
        };
        if !index.movers.iter().all(fits) {
            return Err(Error::IndexOutdated);
        }
        self.adopt(index);
        Ok(())
    }

    /// Whether searches for `mover` use an index.
    pub fn is_prepared(&self, mover: MoverId) -> bool {
        self.mover_map(mover).is_ok_and(|mover_map| mover_map.landmarks.is_some())
    }

    /// The bytes that the index in use takes.
    pub fn index_memory(&self) -> usize {
        self.mover_maps()
            .iter()
            .flat_map(|mover_map| &mover_map.landmarks)
            .map(|landmarks| landmarks.memory())
            .sum()
    }

    fn measure(&self, options: &IndexOptions) -> Index {
        let frame = self.cells().frame;
        let wanting: Vec<_> =
            self.mover_maps().iter().filter(|mover_map| mover_map.mover.indexed).collect();
        // A tiny grid is allowed what one sector would be, or its fixed parts would leave no room.
        let bytes = (options.max_bytes.unwrap_or(usize::MAX) / wanting.len())
            .min(frame.cell_count().max(4096).saturating_mul(32));
        let movers = wanting.into_par_iter().filter_map(|mover_map| {
            let (stand, own_weights) =
                MoverMap::basis(&options.unhindered(&mover_map.mover), self.cells());
            let weights = own_weights
                .or_else(|| self.cells().weights.clone())
                .filter(|weights| !weights.is_untouched());
            let lanes = Landmarks::lanes_within(bytes, frame, stand.count(), &weights);
            (lanes > 0).then(|| {
                (
                    mover_map.id,
                    Arc::new(build_landmarks(frame, &mover_map.mover, stand, weights, lanes)),
                )
            })
        });
        Index { movers: movers.collect() }
    }

    fn adopt(&mut self, index: Index) {
        (0..self.mover_maps().len()).for_each(|place| self.set_landmarks(place, None));
        for (id, landmarks) in index.movers {
            self.set_landmarks(id.index.into(), Some(landmarks));
        }
    }
}
