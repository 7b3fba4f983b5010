//! Movement classes.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::layer::LayerId;
use crate::movement::{Corners, Metric};

/// A kind of unit: its size, how it turns corners, and what the layers mean to it.
///
/// Register it with [`Grid::add_mover`](crate::Grid::add_mover). Units that move alike share one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Mover {
    pub(crate) size: (u32, u32),
    pub(crate) corners: Corners,
    pub(crate) metric: Metric,
    pub(crate) blocked_by: BTreeSet<LayerId>,
    pub(crate) crosses: BTreeSet<LayerId>,
    pub(crate) confined_to: BTreeSet<LayerId>,
    #[serde(with = "as_pairs")]
    pub(crate) layer_costs: BTreeMap<LayerId, f32>,
    pub(crate) indexed: bool,
}

/// JSON has no keys but strings, so a map by layer is stored as a list.
mod as_pairs {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{BTreeMap, LayerId};

    type Costs = BTreeMap<LayerId, f32>;

    pub fn serialize<S: Serializer>(costs: &Costs, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(costs)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Costs, D::Error> {
        Vec::<(LayerId, f32)>::deserialize(deserializer).map(Costs::from_iter)
    }
}

impl Default for Mover {
    fn default() -> Self {
        Self::new()
    }
}

impl Mover {
    /// A unit of one cell with strict corners, stopped by solid cells alone.
    pub const fn new() -> Self {
        Self {
            size: (1, 1),
            corners: Corners::Strict,
            metric: Metric::Euclidean,
            blocked_by: BTreeSet::new(),
            crosses: BTreeSet::new(),
            confined_to: BTreeSet::new(),
            layer_costs: BTreeMap::new(),
            indexed: true,
        }
    }

    /// The cells it covers. Its position is its top-left cell, whose weight it pays.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.size = (width, height);
        self
    }

    /// When it may step diagonally.
    pub fn corners(mut self, corners: Corners) -> Self {
        self.corners = corners;
        self
    }

    /// How its steps are measured.
    pub fn metric(mut self, metric: Metric) -> Self {
        self.metric = metric;
        self
    }

    /// Cells of `layer` stop it, even ones it could otherwise cross.
    pub fn blocked_by(mut self, layer: LayerId) -> Self {
        self.blocked_by.insert(layer);
        self
    }

    /// Solid cells do not stop it where they are in `layer`.
    pub fn crosses(mut self, layer: LayerId) -> Self {
        self.crosses.insert(layer);
        self
    }

    /// It must stay on `layer`, or on any of the layers if called again. Solid cells still stop
    /// it: where water is solid, a boat also [`crosses`](Self::crosses) it.
    pub fn confined_to(mut self, layer: LayerId) -> Self {
        self.confined_to.insert(layer);
        self
    }

    /// Multiplies the weight of cells in `layer` by `factor`, for this mover alone.
    pub fn layer_cost(mut self, layer: LayerId, factor: f32) -> Self {
        self.layer_costs.insert(layer, factor + 0.0);
        self
    }

    /// Whether [`Grid::prepare`](crate::Grid::prepare) builds an index for it, as by default.
    pub fn indexed(mut self, indexed: bool) -> Self {
        self.indexed = indexed;
        self
    }

    /// The hash in its id. Saved games hold ids, so a mover that could be made in an earlier
    /// release must keep its hash: a new field joins the hash only where it is not at its default.
    fn fingerprint(&self) -> Fingerprint {
        let Self { size, corners, metric, blocked_by, crosses, confined_to, layer_costs, indexed } =
            self;
        let (corners, metric) = (*corners as u8, *metric as u8);
        let original =
            (size, corners, metric, blocked_by, crosses, confined_to, layer_costs, indexed);
        Fingerprint::of(&original)
    }

    pub(crate) fn layers(&self) -> impl Iterator<Item = LayerId> {
        let sets = self.blocked_by.iter().chain(&self.crosses).chain(&self.confined_to);
        sets.chain(self.layer_costs.keys()).copied()
    }

    /// Whether equally cheap paths can be pruned to one order of steps. That needs a diagonal
    /// step dearer than one straight step and cheaper than two.
    pub(crate) fn has_canonical_paths(&self) -> bool {
        self.corners == Corners::Never || matches!(self.metric, Metric::Euclidean | Metric::Octile)
    }
}

/// Names one mover of a grid and of its clones.
///
/// An id is the mover's place and a hash of its definition, so grids that add the same movers in
/// the same order agree on ids, on any machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MoverId {
    pub(crate) index: u16,
    definition: Fingerprint,
}

impl MoverId {
    /// [`Mover::new`], which every grid has.
    pub const DEFAULT: Self = Self { index: 0, definition: Fingerprint::NONE };

    pub(crate) fn new(index: usize, mover: &Mover) -> Self {
        Self { index: index as u16, definition: mover.fingerprint() }
    }
}

impl Default for MoverId {
    fn default() -> Self {
        Self::DEFAULT
    }
}
