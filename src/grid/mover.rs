//! Movement classes.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::layer::LayerId;
use super::terrain::LinkKindId;
use crate::error::Error;
use crate::movement::{Charge, Corners, Metric};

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
    #[serde(default)]
    pub(crate) charge: Charge,
    #[serde(default)]
    max_climb: Option<f32>,
    #[serde(default)]
    max_drop: Option<f32>,
    #[serde(default)]
    pub(crate) climb_cost: f32,
    #[serde(default)]
    pub(crate) drop_cost: f32,
    #[serde(default)]
    pub(crate) skips: BTreeSet<LinkKindId>,
    #[serde(default)]
    pub(crate) flies: bool,
    /// `None` until a grid fills in its own, and on a grid whose cells are square.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cell_aspect: Option<f32>,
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
        Vec::<(LayerId, f32)>::deserialize(deserializer).map(crate::sorting::inserted)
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
            charge: Charge::Entered,
            max_climb: None,
            max_drop: None,
            climb_cost: 0.0,
            drop_cost: 0.0,
            skips: BTreeSet::new(),
            flies: false,
            cell_aspect: None,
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

    /// The height of a cell divided by its width, from 1/100 to 100, in place of
    /// [the grid's](crate::Grid::cell_aspect). Lengths and costs are then in cell widths.
    ///
    /// Unless it is 1, the mover gets no index and cannot jump, and a request with a distance band
    /// or for a partial path is invalid, since those are measured in square cells.
    pub fn cell_aspect(mut self, aspect: f32) -> Self {
        self.cell_aspect = Some(aspect);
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

    /// Whether it flies: solid cells do not stop it, and every cell weighs 1. The layers that it names
    /// and the cost maps that a request pays still count. Give aircraft with bodies a
    /// [collision group](crate::AgentOptions::collision_group) of their own too.
    pub fn flies(mut self, flies: bool) -> Self {
        self.flies = flies;
        self
    }

    /// Multiplies the weight of cells in `layer` by `factor`, for this mover alone.
    pub fn layer_cost(mut self, layer: LayerId, factor: f32) -> Self {
        self.layer_costs.insert(layer, factor + 0.0);
        self
    }

    /// Which weight a step pays.
    pub fn charge(mut self, charge: Charge) -> Self {
        self.charge = charge;
        self
    }

    /// No cell of it may rise by more [height](crate::Grid::height) than this in one step. A diagonal
    /// step counts a side position as free only if the steps by way of it keep to the limits too.
    pub fn max_climb(mut self, height: f32) -> Self {
        self.max_climb = (height != f32::INFINITY).then_some(height + 0.0);
        self
    }

    /// The same for falling.
    pub fn max_drop(mut self, height: f32) -> Self {
        self.max_drop = (height != f32::INFINITY).then_some(height + 0.0);
        self
    }

    /// A step costs this much more for each unit of height that its top-left cell gains.
    pub fn climb_cost(mut self, cost: f32) -> Self {
        self.climb_cost = cost + 0.0;
        self
    }

    /// The same for each unit that it loses.
    pub fn drop_cost(mut self, cost: f32) -> Self {
        self.drop_cost = cost + 0.0;
        self
    }

    /// It takes no [link](crate::Link) of this kind.
    pub fn skips(mut self, kind: LinkKindId) -> Self {
        self.skips.insert(kind);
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
        let Self {
            size,
            corners,
            metric,
            blocked_by,
            crosses,
            confined_to,
            layer_costs,
            indexed,
            ..
        } = self;
        let (corners, metric) = (*corners as u8, *metric as u8);
        let original =
            (size, corners, metric, blocked_by, crosses, confined_to, layer_costs, indexed);
        let terrain = |mover: &Self| {
            let Self { charge, max_climb, max_drop, climb_cost, drop_cost, ref skips, .. } = *mover;
            (charge as u8, max_climb, max_drop, climb_cost, drop_cost, skips.clone())
        };
        match (terrain(self) == terrain(&Self::new()), self.cell_aspect) {
            (_, None) if self.flies => Fingerprint::of(&(original, terrain(self), "flies")),
            (true, None) => Fingerprint::of(&original),
            (false, None) => Fingerprint::of(&(original, terrain(self))),
            (_, Some(aspect)) => Fingerprint::of(&(original, terrain(self), self.flies, aspect)),
        }
    }

    pub(crate) fn check_cell_aspect(&self) -> Result<(), Error> {
        let wrong = self.cell_aspect.filter(|aspect| !(0.01..=100.0).contains(aspect));
        wrong.map_or(Ok(()), |aspect| Err(Error::CellAspect(aspect)))
    }

    #[inline]
    pub(crate) fn has_square_cells(&self) -> bool {
        self.cell_aspect.is_none_or(|aspect| aspect == 1.0)
    }

    /// The length of a step along a column.
    #[inline]
    pub(crate) fn vertical(&self) -> f64 {
        self.cell_aspect.map_or(1.0, f64::from)
    }

    /// The length of its shortest step.
    #[inline]
    pub(crate) fn shortest(&self) -> f64 {
        self.vertical().min(1.0)
    }

    /// The length of a diagonal step, than which no step is longer.
    #[inline]
    pub(crate) fn diagonal(&self) -> f64 {
        match (self.cell_aspect.map(f64::from), self.metric) {
            (None, metric) => metric.diagonal(),
            (Some(height), Metric::Euclidean | Metric::Octile) => (1.0 + height * height).sqrt(),
            (Some(height), Metric::Manhattan) => 1.0 + height,
            (Some(height), Metric::Chebyshev) => height.max(1.0),
        }
    }

    pub(crate) fn check_climbing(&self) -> Result<(), Error> {
        let amounts = [
            ("`max_climb`", self.max_climb.unwrap_or(0.0)),
            ("`max_drop`", self.max_drop.unwrap_or(0.0)),
            ("`climb_cost`", self.climb_cost),
            ("`drop_cost`", self.drop_cost),
        ];
        let wrong = amounts.into_iter().find(|(_, given)| !(*given >= 0.0 && given.is_finite()));
        wrong.map_or(Ok(()), |(what, given)| Err(Error::Amount { what, given: given.into() }))
    }

    pub(crate) fn has_own_weights(&self) -> bool {
        self.flies || !self.layer_costs.is_empty()
    }

    pub(crate) fn has_height_limits(&self) -> bool {
        self.max_climb.or(self.max_drop).is_some()
    }

    /// The most that it climbs and drops, which may be infinite.
    pub(crate) fn height_limits(&self) -> (f32, f32) {
        (self.max_climb.unwrap_or(f32::INFINITY), self.max_drop.unwrap_or(f32::INFINITY))
    }

    #[inline]
    pub(crate) fn has_slope_costs(&self) -> bool {
        self.climb_cost != 0.0 || self.drop_cost != 0.0
    }

    pub(crate) fn layers(&self) -> impl Iterator<Item = LayerId> {
        let sets = self.blocked_by.iter().chain(&self.crosses).chain(&self.confined_to);
        sets.chain(self.layer_costs.keys()).copied()
    }

    /// Whether equally cheap paths can be pruned to one order of steps. That needs a diagonal
    /// step dearer than one straight step and cheaper than two.
    pub(crate) fn has_canonical_paths(&self) -> bool {
        (self.corners == Corners::Never
            || matches!(self.metric, Metric::Euclidean | Metric::Octile))
            && self.has_square_cells()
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
