//! Questions for the solver, as plain values.

mod cell_list;
mod cell_set;
mod goal;
mod method;
mod rule;
mod step_rules;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use self::cell_list::{CellList, hull};
pub(crate) use self::cell_set::{CellSet, sorted_cells_in};
pub use self::goal::Goal;
pub(crate) use self::goal::{CellTest, Target};
pub use self::method::Method;
pub(crate) use self::rule::Effect;
pub use self::rule::{Rule, Step};
pub(crate) use self::step_rules::StepRules;
use crate::error::{Error, Invalid};
use crate::geometry::{Cell, Rect};
use crate::grid::{CostMapId, Grid, LayerId, MoverId, Payment, View};
use crate::limits::MAX_WEIGHT;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Starts {
    One(Cell),
    Group(Arc<[Cell]>),
}

/// A request's settings that are plain data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Options {
    pub mover: MoverId,
    pub method: Method,
    pub partial: bool,
    pub escape: bool,
    pub max_cost: Option<f64>,
    pub max_work: Option<u64>,
    pub max_nodes: Option<u64>,
    pub area: Option<Rect>,
    #[serde(default)]
    pub best_so_far: bool,
}

/// A path that is wanted. The lifetime is that of whatever its callbacks borrow.
///
/// ```
/// use gridswarm::{Goal, Grid, Rect, Request, Status};
///
/// let mut grid = Grid::new(64, 64)?;
/// let barracks = Rect::new(30, 30, 4, 3);
/// grid.fill_solid(barracks, true);
/// let route = grid.solve(&Request::new((2, 31), Goal::rect(barracks).within(1.5)));
/// assert_eq!((route.status(), route.cost()), (Status::Found, Some(27.0)));
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Request<'a> {
    pub(crate) starts: Starts,
    pub(crate) goal: Goal<'a>,
    pub(crate) options: Options,
    pub(crate) rules: Vec<Rule<'a>>,
    pub(crate) avoided_cells: CellSet,
    /// In the order of their ids, so that the sum is rounded the same however they were given.
    pub(crate) pays: Vec<Payment>,
}

impl<'a> Request<'a> {
    /// The cheapest path for the default mover.
    pub fn new(start: impl Into<Cell>, goal: impl Into<Goal<'a>>) -> Self {
        Self {
            starts: Starts::One(start.into()),
            goal: goal.into(),
            options: Options::default(),
            rules: Vec::new(),
            avoided_cells: CellSet::default(),
            pays: Vec::new(),
        }
    }

    /// The cheapest path from each start, found by one search that up to 16,384 share. It gives a
    /// route for each start.
    ///
    /// Predicates, callbacks, an area, limits on work or nodes, [`Method::Greedy`] and
    /// [`Method::WeightedAStar`] cannot be shared: with them each start is searched for alone.
    pub fn group(
        starts: impl IntoIterator<Item = impl Into<Cell>>,
        goal: impl Into<Goal<'a>>,
    ) -> Self {
        let starts = Starts::Group(starts.into_iter().map(Into::into).collect());
        Self { starts, ..Self::new(Cell::default(), goal) }
    }

    /// The kind of unit.
    pub fn mover(mut self, mover: MoverId) -> Self {
        self.options.mover = mover;
        self
    }

    /// How to search.
    pub fn method(mut self, method: Method) -> Self {
        self.options.method = method;
        self
    }

    /// If the goal cannot be met, go to the position nearest to meeting it; of those, the cheapest.
    pub fn partial(mut self, partial: bool) -> Self {
        self.options.partial = partial;
        self
    }

    /// If the unit cannot stand at its start, let it take one ordinary step to where it can.
    pub fn escape(mut self, escape: bool) -> Self {
        self.options.escape = escape;
        self
    }

    /// Accept no path that costs more.
    pub fn max_cost(mut self, cost: f64) -> Self {
        self.options.max_cost = Some(cost);
        self
    }

    /// Give up once this much [work](crate::Route::work) is spent.
    pub fn max_work(mut self, work: u64) -> Self {
        self.options.max_work = Some(work);
        self
    }

    /// Give up once the search holds more nodes than this, which bounds its memory.
    pub fn max_nodes(mut self, nodes: u64) -> Self {
        self.options.max_nodes = Some(nodes);
        self
    }

    /// If [`max_work`](Self::max_work) or [`max_nodes`](Self::max_nodes) stops the search, go to
    /// the position nearest to meeting the goal of those that it had reached. The route is
    /// [`Partial`](crate::Status::Partial), and its [`limit`](crate::Route::limit) says which
    /// stopped it. Its path need not be the cheapest, and may lead into a dead end. Choosing it
    /// adds work beyond the limit, in proportion to the nodes held.
    pub fn best_so_far(mut self, best_so_far: bool) -> Self {
        self.options.best_so_far = best_so_far;
        self
    }

    /// Keep the unit's position inside this rectangle.
    pub fn area(mut self, area: Rect) -> Self {
        self.options.area = Some(area);
        self
    }

    /// Treats these cells as walls too, but for those that the unit covers at its start, as
    /// [`Rule::avoid`] does with a layer. It suits units that hold their position.
    pub fn avoid_cells(mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        self.avoided_cells = self.avoided_cells.with(cells);
        self
    }

    /// Leaves these cells out of the goal's list or layer, or makes them fail its predicate. It
    /// suits targets that other units have claimed. With any other goal the request is invalid.
    pub fn skip_targets(mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        self.goal.skipped = self.goal.skipped.with(cells);
        self
    }

    /// Adds `factor` times each cell's value in a [cost map](Grid::add_cost_map) to the cell's weight.
    /// The factor is from 0 to [`MAX_WEIGHT`], and replaces an earlier one for this map.
    pub fn pays(mut self, map: CostMapId, factor: f32) -> Self {
        self.pays.retain(|&(other, _)| other != map);
        self.pays.insert(self.pays.partition_point(|&(other, _)| other < map), (map, factor + 0.0));
        self
    }

    /// Adds a rule after those it has.
    pub fn rule(mut self, rule: Rule<'a>) -> Self {
        self.rules.push(rule);
        self
    }

    /// Its starts: one for each route that it gives.
    pub fn starts(&self) -> &[Cell] {
        match &self.starts {
            Starts::One(start) => std::slice::from_ref(start),
            Starts::Group(starts) => starts,
        }
    }

    /// Says why the request would be answered as invalid on `grid`, without searching.
    pub fn validate(&self, grid: &Grid) -> Result<(), Error> {
        Ok(self.check(&grid.view(self.options.mover)?)?)
    }

    pub(crate) fn check(&self, view: &View) -> Result<(), Invalid> {
        let Options { method, partial, max_cost, best_so_far, .. } = self.options;
        let partial = partial || best_so_far;
        self.goal.check(view)?;
        self.avoided().try_for_each(|layer| view.layer(layer).map(drop))?;
        let refusal = match method {
            _ if self.pays.iter().any(|&(map, _)| view.cells.terrain.cost_map(map).is_none()) => {
                Invalid::ForeignCostMap
            }
            _ if self.pays.iter().any(|(_, factor)| !(0.0..=MAX_WEIGHT).contains(factor)) => {
                Invalid::CostFactor
            }
            _ if self.has(|effect| matches!(effect, Effect::Nonsense)) => Invalid::RuleParameter,
            _ if max_cost.is_some_and(|cost| cost.is_nan() || cost < 0.0) => Invalid::MaxCost,
            _ if partial && self.goal.is_predicate() && self.goal.hint.is_none() => {
                Invalid::PartialWithoutHint
            }
            _ if !view.mover.has_square_cells()
                && (self.options.partial || self.goal.has_band()) =>
            {
                Invalid::NeedsSquareCells
            }
            Method::Labels => Invalid::LabelsAsMethod,
            Method::Bounded(factor) | Method::WeightedAStar(factor)
                if !(factor >= 1.0 && factor.is_finite()) =>
            {
                Invalid::Factor
            }
            Method::Jump if !self.can_jump(view) => Invalid::CannotJump,
            Method::Blocks if self.has_step_callbacks() => Invalid::CannotUseBlocks,
            Method::Dijkstra if self.has_estimate() => Invalid::EstimateWithDijkstra,
            _ => return Ok(()),
        };
        Err(refusal)
    }

    pub(crate) fn can_jump(&self, view: &View) -> bool {
        view.mover.has_canonical_paths()
            && !view.paying(&self.pays).has_surcharges()
            && !self.goal.is_predicate()
            && !self.has_step_rules()
    }

    pub(crate) fn has(&self, test: impl Fn(&Effect) -> bool) -> bool {
        self.rules.iter().any(|rule| test(&rule.0))
    }

    pub(crate) fn has_estimate(&self) -> bool {
        self.has(|effect| matches!(effect, Effect::Estimate(_)))
    }

    /// Whether its steps may differ from its mover's.
    pub(crate) fn has_step_rules(&self) -> bool {
        self.avoids_any() || self.has_step_callbacks()
    }

    pub(crate) fn avoids_any(&self) -> bool {
        !self.avoided_cells.is_empty() || self.avoided().next().is_some()
    }

    /// Whether the caller's code judges its steps, which must then be taken one by one.
    pub(crate) fn has_step_callbacks(&self) -> bool {
        self.has(|effect| !matches!(effect, Effect::Estimate(_) | Effect::Avoid(_)))
    }

    /// Whether it may go where its mover cannot, so that the mover's regions say nothing.
    pub(crate) fn has_permit(&self) -> bool {
        self.has(|effect| matches!(effect, Effect::Permit(_)))
    }

    pub(crate) fn avoided(&self) -> impl Iterator<Item = LayerId> {
        self.rules
            .iter()
            .filter_map(|rule| if let Effect::Avoid(layer) = rule.0 { Some(layer) } else { None })
    }

    /// The layers that its search reads.
    pub(crate) fn layers(&self) -> impl Iterator<Item = LayerId> {
        self.avoided().chain(self.goal.layers())
    }
}
