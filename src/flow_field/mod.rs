//! Flow fields: the cost and the next step for every position at once, by a flood of blocks.

mod stored;
mod ways;

use std::fmt;

use self::ways::Ways;
use crate::block::STRIDE;

use crate::error::Error;
use crate::geometry::{Cell, Direction, Rect};
use crate::goal_set::{GoalSet, Outline};
use crate::grid::{CostMapId, Grid, Heading, LayerId, MoverId, Payment, Revision, View};
use crate::planner::{block_cap, passing_cells};
use crate::raster::{Frame, Pos, Raster, Span};
use crate::request::{Goal, Request, Starts};
use crate::search::grid::{BlockView, Scratch, Way, flood, flood_in_parallel};

/// A field over fewer positions gains nothing from threads.
const LARGE: u32 = 1 << 21;

/// A [`FlowField`] that is wanted.
#[derive(Clone, Debug)]
#[must_use]
pub struct FlowRequest<'a> {
    /// Its start is unused: the goal is where the field's costs are 0.
    request: Request<'a>,
    outwards: bool,
    /// Whether the field need only be right on the ways from the start after all.
    is_corridor: bool,
}

impl<'a> FlowRequest<'a> {
    /// The cheapest way from every position to `goal`.
    pub fn towards(goal: impl Into<Goal<'a>>) -> Self {
        Self { request: Request::new(Cell::default(), goal), outwards: false, is_corridor: false }
    }

    /// The ways from `start` to `goal` under the rules of `request`. It needs a `max_cost`.
    pub(crate) fn corridor(request: &Request<'a>, start: Cell, goal: Goal<'a>) -> Self {
        let request = Request { starts: Starts::One(start), goal, ..request.clone() };
        Self { request, outwards: false, is_corridor: true }
    }

    /// The cheapest way from `start` to every position: with [`max_cost`](Self::max_cost), a
    /// unit's movement range.
    pub fn from_start(start: impl Into<Cell>) -> Self {
        Self::from_sources(start.into())
    }

    /// The cheapest way to every position from any that meets `sources`.
    pub fn from_sources(sources: impl Into<Goal<'a>>) -> Self {
        Self { outwards: true, ..Self::towards(sources) }
    }

    /// The kind of unit.
    pub fn mover(self, mover: MoverId) -> Self {
        Self { request: self.request.mover(mover), ..self }
    }

    /// Adds a cost map to the weights, as [`Request::pays`] does.
    pub fn pays(self, map: CostMapId, factor: f32) -> Self {
        Self { request: self.request.pays(map, factor), ..self }
    }

    /// Leaves out positions that cost more. Time and memory follow the area that is left.
    pub fn max_cost(self, cost: f64) -> Self {
        Self { request: self.request.max_cost(cost), ..self }
    }

    /// Whether threads can share it, and gain by that.
    pub(crate) fn is_large(&self, grid: &Grid) -> bool {
        let suits = |view: View| view.planes.boundaries.total().open >= LARGE && !view.has_links();
        self.request.options.max_cost.is_none()
            && grid.view(self.request.options.mover).is_ok_and(suits)
    }
}

/// The cheapest cost between each position and a source, and the step that leads to the source.
///
/// The source is the goal, or the start of an outward field, whose steps so retrace a path
/// backwards. A field is empty if the mover cannot stand anywhere on its source.
#[derive(Clone)]
pub struct FlowField {
    frame: Frame,
    ways: Ways,
    reached: Option<Span>,
    /// Edits outside this cannot change the field.
    watched: Span,
    mover: MoverId,
    layer: Option<LayerId>,
    paid: Vec<Payment>,
    /// Whether its goal needs sight, which walls that do not stop the mover can block.
    sight: bool,
    revision: Revision,
}

impl FlowField {
    /// Only a [large](FlowRequest::is_large) one can be computed `in_parallel`, on the current rayon pool.
    pub(crate) fn compute(
        grid: &Grid,
        flow: &FlowRequest,
        search: &mut Scratch,
        in_parallel: bool,
    ) -> Result<Self, Error> {
        let FlowRequest { request, outwards, is_corridor } = flow;
        let (view, mover) = (grid.view(request.options.mover)?, request.options.mover);
        request.check(&view)?;
        let view = view.paying(&request.pays);
        if let Some(outside) =
            request.goal.as_position().filter(|&cell| !view.frame.0.contains(cell))
        {
            return Err(Error::OutOfBounds(outside));
        }
        let start = view.frame.pos(request.starts()[0]).filter(|_| *is_corridor);
        let heading = if *outwards { Heading::Forwards } else { Heading::Backwards };
        let (ground, cap) = (
            BlockView::new(view, request, start.unwrap_or_default(), heading),
            block_cap(request.options.max_cost),
        );
        let (sources, mut bounds) = sources(&view, &request.goal)?;
        let flooded = if in_parallel {
            (flood_in_parallel(&ground, &sources)?, Default::default())
        } else {
            let flooded = flood(search, &ground, &sources, cap, start)
                .and_then(|()| search.blocks.ensure_room(0));
            flooded.inspect_err(|_| *search = Scratch::default())?;
            search.blocks.take()
        };
        let ways = Ways::new(&ground, flooded, &sources, cap);
        // A link that cannot be taken now may be once its other end is opened.
        for (from, to, _) in view.cells.terrain.links.all(view.mover) {
            if ways.cost(from).or(ways.cost(to)).is_some() {
                bounds = bounds.hull(from.into()).hull(to.into());
            }
        }
        let reached = ways.bounds();
        let watched = reached.map_or(bounds, |span| span.grown(1).hull(bounds));
        let layer = request.goal.target_layer();
        Ok(Self {
            frame: view.frame,
            ways,
            reached,
            watched,
            mover,
            layer,
            paid: request.pays.clone(),
            sight: request.goal.sight,
            revision: view.revision,
        })
    }

    /// What the cheapest path between `position` and the source costs, if there is one.
    pub fn cost(&self, position: impl Into<Cell>) -> Option<f64> {
        Some(self.ways.cost(self.frame.pos(position.into())?)?.to_f64())
    }

    /// Every position that has a cost, in no stated order.
    pub(crate) fn costs(&self) -> impl Iterator<Item = (Cell, f64)> {
        self.ways.costs().map(|(pos, cost)| (self.frame.cell(pos), cost.to_f64()))
    }

    /// The cost of every cell of its grid, row by row, or `None` if that has other `bounds`. It is
    /// infinite where there is no path.
    pub(crate) fn all_costs(&self, bounds: Rect) -> Option<Vec<f64>> {
        let (width, mut costs) = (bounds.width as usize, Vec::new());
        (bounds == self.frame.0).then(|| costs.reserve_exact(self.frame.cell_count()))?;
        // A band is filled while it is in the cache.
        for (y, top) in (0..).zip((0..bounds.height).step_by(STRIDE as usize)) {
            let first = costs.len();
            costs.resize(first + width * STRIDE.min(bounds.height - top) as usize, f64::INFINITY);
            crate::cpu::with_best_instructions(
                #[inline(always)]
                || self.ways.write_band(y, width, &mut costs[first..]),
            );
        }
        Some(costs)
    }

    /// The step from `position` towards the source; `None` on the source, without a path, and where
    /// the way is a link.
    pub fn direction(&self, position: impl Into<Cell>) -> Option<Direction> {
        match self.ways.way(self.frame.pos(position.into())?)? {
            Way::Step(direction) => Some(direction.opposite()),
            Way::Link { .. } => None,
        }
    }

    /// The position after `position` on its way to the source, by a step or by a link; `None` on the
    /// source and without a path.
    pub fn next(&self, position: impl Into<Cell>) -> Option<Cell> {
        let pos = self.frame.pos(position.into())?;
        Some(self.frame.cell(self.ways.way(pos)?.origin(pos)))
    }

    /// Gives each position that has a cost and no label the first label on its way to the source.
    /// `labels` covers the grid, and is `none` where it has none.
    pub(crate) fn spread(&self, labels: &mut Raster<i32>, none: i32) {
        if labels.bounds() == self.frame.0 {
            self.ways.spread(labels.values_mut(), self.frame, none);
        }
    }

    pub(crate) fn pays(&self) -> &[Payment] {
        &self.paid
    }

    /// The smallest rectangle round the positions that have a cost.
    pub fn bounds(&self) -> Rect {
        self.reached.map_or_else(Rect::default, |span| self.frame.rect(span))
    }

    /// The mover that it is for.
    pub fn mover(&self) -> MoverId {
        self.mover
    }

    /// The revision of the grid that it was computed on.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// Whether it is still right for `grid`, the one it was computed on: no edit since has
    /// touched its target layer, or its mover's ground or a cost map that it pays on its source or
    /// in or beside its bounds. It cannot know when a predicate's answers change.
    pub fn is_current(&self, grid: &Grid) -> bool {
        let Ok(mover_map) = grid.mover_map(self.mover) else { return false };
        let layer_is_current =
            |layer| grid.cells().layer(layer).is_some_and(|layer| layer.revision <= self.revision);
        let is_unpainted = |&(map, _): &Payment| {
            grid.cells().terrain.cost_map(map).is_some_and(|map| map.revision <= self.revision)
        };
        // Only the grid's own log has the edits that do not concern the mover.
        let (edits, watched) = match self.sight || !self.paid.iter().all(is_unpainted) {
            true => {
                (grid.changes_since(self.revision), self.watched.covered_by(mover_map.mover.size))
            }
            false => (mover_map.changes.since(self.revision), self.watched),
        };
        grid.cells().frame == self.frame
            && grid.revision() >= self.revision
            && self.layer.is_none_or(layer_is_current)
            && edits.into_iter().all(|edit| watched.intersection(self.frame.span(edit)).is_empty())
    }
}

impl fmt::Debug for FlowField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("FlowField").field("bounds", &self.bounds()))
            .field("revision", &self.revision)
            .finish_non_exhaustive()
    }
}

/// Every position where the mover can stand and meet `goal`, and a span that would hold them
/// whatever was solid.
fn sources(view: &View, goal: &Goal) -> Result<(Vec<Pos>, Span), Error> {
    let (goal_set, mut outline, mut sources) =
        (GoalSet::of(goal, view), Outline::default(), Vec::new());
    if goal.is_predicate() || goal_set.is_empty() {
        outline.anywhere(view.frame);
    } else {
        outline.trace(&goal_set);
    }
    for sector in outline.bounds.sectors() {
        let mut bits = *view.planes.stand.sector(sector);
        let bytes = 2 * size_of_val(sources.as_slice()) as u64;
        sources
            .try_reserve(sector.span().area() as usize)
            .map_err(|_| Error::OutOfMemory { bytes })?;
        if goal.is_predicate() {
            sources.extend(
                sector
                    .positions(&bits)
                    .filter(|&pos| passing_cells(view, goal, pos).next().is_some()),
            );
        } else if !goal_set.is_empty() {
            bits.iter_mut().zip(goal_set.mask(sector, &mut 0)).for_each(|(row, mask)| *row &= mask);
            sources.extend(sector.positions(&bits));
        }
    }
    Ok((sources, outline.bounds))
}
