//! The optional index that speeds searches up and mends itself after edits.

use std::sync::Arc;

use rayon::prelude::*;

use crate::budget::Budget;
use crate::error::{Error, Invalid};
use crate::grid::{Grid, LayerId, Mover, MoverId, MoverMap};
use crate::index::{Basis, Design, MoverIndex};
use crate::raster::ensure_memory;

/// What an [`Index`] is to survive, and how large it may be.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct IndexOptions {
    removable: Vec<LayerId>,
    max_bytes: Option<usize>,
    pub(crate) labels: bool,
}

impl IndexOptions {
    /// No removable layers, no labels, and at most 32 bytes a cell for each mover.
    pub fn new() -> Self {
        Self::default()
    }

    /// Builds the index as if the cells of `layer` were gone, so that opening them or taking them
    /// out of the layer needs no mending: trees, or the buildings that already stand.
    pub fn removable(mut self, layer: LayerId) -> Self {
        self.removable.push(layer);
        self
    }

    /// Whether to build hub labels too, for a map that stands still. They answer a request from one
    /// cell to another without a search, and fill a [table of distances](crate::Solver::distances).
    ///
    /// A mover gets none if its ground has uneven weights or links, if heights matter to it, if it
    /// steps diagonally under the Manhattan or Chebyshev metric, or if they would not fit. Opening a
    /// cell that was closed when they were built ends them. No other edit does, but a request whose
    /// path it has spoilt is searched for. [`Grid::has_labels`] says whether they are in use.
    ///
    /// ```
    /// use gridswarm::{Grid, IndexOptions, Method, MoverId, Rect};
    ///
    /// let mut grid = Grid::new(64, 64)?;
    /// grid.fill_solid(Rect::new(10, 0, 1, 5), true);
    /// grid.install_index(grid.build_index(&IndexOptions::new().labels(true))?)?;
    /// assert_eq!(grid.find_path((9, 0), (11, 0)).stats().method, Some(Method::Labels));
    /// grid.set_solid((10, 0), false)?;
    /// assert!(!grid.has_labels(MoverId::DEFAULT));
    /// # Ok::<(), gridswarm::Error>(())
    /// ```
    pub fn labels(mut self, labels: bool) -> Self {
        self.labels = labels;
        self
    }

    /// Caps the index as it is built, shared evenly among the movers. A smaller index helps less,
    /// and a mover whose share is under about 2 bytes a cell may get none. Cells that are opened
    /// later add to it. Without labels it never takes more than 32 bytes a cell. Labels have what
    /// landmarks leave: of 64 bytes a cell for each mover, unless this is set.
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

/// Distances from a few landmarks for each mover, and perhaps [labels](IndexOptions::labels), made
/// by [`Grid::build_index`].
///
/// No edit stops the landmarks. Blocking cells, raising weights and undoing such edits need no upkeep.
/// An edit that opens a shortcut sets some landmarks aside until they are
/// [mended](Grid::mend_index). Answers are exact throughout.
#[derive(Clone, Debug)]
#[must_use = "it does nothing until `Grid::install_index`"]
pub struct Index {
    movers: Vec<(MoverId, Arc<MoverIndex>)>,
}

/// One mover's part of an index that is yet to be built.
struct Plan<'a> {
    mover_map: &'a MoverMap,
    basis: Basis,
    design: Design,
    has_labels: bool,
    /// The most bytes that it may take, and that it may take besides labels.
    share: usize,
    unlabelled_share: usize,
    /// About the most that building it takes.
    bytes: u64,
}

fn measure(plans: Vec<Plan>) -> Index {
    let movers = plans.into_par_iter().map(|plan| {
        let mut index = plan.mover_map.build_index(plan.basis, plan.design);
        if plan.has_labels {
            index.add_labels(plan.share);
        }
        index.add_jumps(plan.unlabelled_share, plan.share);
        (plan.mover_map.id, Arc::new(index))
    });
    Index { movers: movers.collect() }
}

/// The prepared index. It is built on the current rayon pool: see [`Solver::install`](crate::Solver::install).
impl Grid {
    /// Builds an index with the default options and puts it to use.
    pub fn prepare(&mut self) {
        let index = measure(self.plan_index(&IndexOptions::new()));
        self.adopt(index);
    }

    /// Builds an index for every mover that wants one. To keep a server ticking, call this on a
    /// clone on another thread. Unlike [`prepare`](Self::prepare), it is refused if there is no
    /// memory for it.
    pub fn build_index(&self, options: &IndexOptions) -> Result<Index, Error> {
        if options.removable.iter().any(|&layer| self.cells().layer(layer).is_none()) {
            return Err(Invalid::ForeignLayer.into());
        }
        let plans = self.plan_index(options);
        ensure_memory(plans.iter().map(|plan| plan.bytes).sum())?;
        Ok(measure(plans))
    }

    /// Puts `index` to use in place of any other. Edits made since it was built are left for
    /// [`mend_index`](Self::mend_index). It is refused only if it is for other bounds or movers.
    pub fn install_index(&mut self, mut index: Index) -> Result<(), Error> {
        let frame = self.cells().frame;
        for (id, part) in &mut index.movers {
            let mover_map = self.mover_map(*id).ok().filter(|_| part.basis().frame == frame);
            let mover_map = mover_map.ok_or(Error::IndexOutdated)?;
            let present = mover_map.planes.present(mover_map.weights(self.cells()));
            MoverIndex::catch_up(part, frame.all(), present);
        }
        self.adopt(index);
        Ok(())
    }

    /// Spends up to `budget` on the repairs that edits have left, and says whether the index is
    /// whole again. Each edit does a small share itself; a server calls this once a tick for the rest.
    ///
    /// Searches are exact without it, only slower. It decides which of several equally cheap paths
    /// they pick and their work, so peers make the same calls. Only [`Budget::UNLIMITED`] may use
    /// the current rayon pool.
    ///
    /// ```
    /// use gridswarm::{Budget, Grid, MoverId, Rect};
    ///
    /// let mut grid = Grid::new(512, 512)?;
    /// grid.prepare();
    /// grid.fill_weight(Rect::new(0, 250, 512, 3), 0.5)?;
    /// assert!(grid.is_prepared(MoverId::DEFAULT));
    /// while !grid.mend_index(Budget::work(30_000)) {}
    /// # Ok::<(), gridswarm::Error>(())
    /// ```
    pub fn mend_index(&mut self, budget: Budget) -> bool {
        // Equal shares, so that the order in which movers were added has no say.
        let mut left = budget.0;
        loop {
            let broken = self.indexes_mut().flatten().filter(|part| !part.is_mended()).count();
            if broken == 0 || left == 0 {
                return broken == 0;
            }
            let share =
                if budget == Budget::UNLIMITED { left } else { left.div_ceil(broken as u64) };
            let spent = self.indexes_mut().flatten().map(|part| MoverIndex::mend(part, share));
            left = left.saturating_sub(spent.sum());
        }
    }

    /// Whether searches for `mover` use an index.
    pub fn is_prepared(&self, mover: MoverId) -> bool {
        self.mover_map(mover).is_ok_and(|mover_map| mover_map.index.is_some())
    }

    /// Whether requests for `mover` are tried against [hub labels](IndexOptions::labels) first.
    pub fn has_labels(&self, mover: MoverId) -> bool {
        self.view(mover).is_ok_and(|view| view.hub_labels().is_some())
    }

    /// The bytes that the index in use takes.
    pub fn index_memory(&self) -> usize {
        let parts = self.mover_maps().iter().flat_map(|mover_map| &mover_map.index);
        parts.map(|part| part.memory()).sum()
    }

    fn plan_index(&self, options: &IndexOptions) -> Vec<Plan<'_>> {
        let frame = self.cells().frame;
        let wanting: Vec<_> = self
            .mover_maps()
            .iter()
            .filter(|mover_map| mover_map.mover.indexed && mover_map.mover.has_square_cells())
            .collect();
        // A tiny grid is allowed what one sector would be, or its fixed parts would leave no room.
        let each = |bytes: usize| frame.cell_count().max(4096).saturating_mul(bytes);
        let share = options.max_bytes.map_or(each(64), |bytes| bytes / wanting.len().max(1));
        let unlabelled_share = share.min(each(32));
        let movers = wanting.into_par_iter().filter_map(|mover_map| {
            let (stand, own_weights) =
                MoverMap::basis(&options.unhindered(&mover_map.mover), self.cells());
            let weights = own_weights
                .or_else(|| self.cells().weights.clone())
                .filter(|weights| !weights.is_untouched());
            let basis = mover_map.basis_of(frame, stand, weights);
            let (design, bytes) =
                Design::within(unlabelled_share, mover_map.index_kind(&basis), &basis)?;
            let has_labels = options.labels && mover_map.suits_labels();
            Some(Plan { mover_map, basis, design, has_labels, share, unlabelled_share, bytes })
        });
        movers.collect()
    }

    fn adopt(&mut self, index: Index) {
        for (mover, slot) in self.indexes_mut().enumerate() {
            let own = index.movers.iter().find(|(id, _)| usize::from(id.index) == mover);
            *slot = own.map(|(_, part)| Arc::clone(part));
        }
    }
}
