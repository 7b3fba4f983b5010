//! Tables of the cost from each of some positions to each of some others.

use rayon::prelude::*;

use crate::block::Block;
use crate::error::Error;
use crate::geometry::Cell;
use crate::grid::{CostMapId, Grid, Heading, MoverId, View};
use crate::index::{HubLabels, Room, TableScratch};
use crate::planner::{block_cap, cap};
use crate::raster::{Pos, ensure_memory};
use crate::request::{Goal, Request, Starts};
use crate::search::grid::{BlockView, Scratch, flood_to};
use crate::solver::Solver;
use crate::sorting::sort_by_number;

/// Up to so many searches are quicker than one flood.
const MOST_SEARCHES: usize = 8;
/// Building labels is likely to be quicker than so many floods.
const FLOODS_FOR_LABELS: usize = 256;
/// The floods that each thread does between two calls of the caller's.
const PORTION: usize = 4;

/// A table of [`Distances`] that is wanted.
#[derive(Clone, Debug)]
#[must_use]
pub struct DistanceRequest {
    sources: Vec<Cell>,
    targets: Vec<Cell>,
    /// Its start and its goal are unused.
    request: Request<'static>,
}

impl DistanceRequest {
    /// From each of `sources` to each of `targets`, for the default mover.
    pub fn new(
        sources: impl IntoIterator<Item = impl Into<Cell>>,
        targets: impl IntoIterator<Item = impl Into<Cell>>,
    ) -> Self {
        Self {
            sources: sources.into_iter().map(Into::into).collect(),
            targets: targets.into_iter().map(Into::into).collect(),
            request: Request::new(Cell::default(), Cell::default()),
        }
    }

    /// The kind of unit.
    pub fn mover(self, mover: MoverId) -> Self {
        Self { request: self.request.mover(mover), ..self }
    }

    /// Adds a cost map to the weights, as [`Request::pays`] does.
    pub fn pays(self, map: CostMapId, factor: f32) -> Self {
        Self { request: self.request.pays(map, factor), ..self }
    }

    /// Counts paths that cost more as none.
    pub fn max_cost(self, cost: f64) -> Self {
        Self { request: self.request.max_cost(cost), ..self }
    }
}

/// What the cheapest path from each source to each target costs, made by [`Solver::distances`].
#[derive(Clone, Debug, PartialEq)]
pub struct Distances {
    shape: (usize, usize),
    values: Vec<f64>,
}

impl Distances {
    /// How many sources it has, and how many targets.
    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    /// The cost from one source to one target, by their indexes, if there is a path.
    pub fn get(&self, source: usize, target: usize) -> Option<f64> {
        let is_inside = source < self.shape.0 && target < self.shape.1;
        is_inside.then(|| self.values[source * self.shape.1 + target]).filter(|it| it.is_finite())
    }

    /// Every cost, a row a source. It is infinite where there is no path.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The same without a copy.
    pub fn into_values(self) -> Vec<f64> {
        self.values
    }
}

impl Solver {
    /// A table of costs, on all the solver's threads. A point that is outside the grid, or where the
    /// mover cannot stand, has no path, not even to itself.
    ///
    /// It goes by [hub labels](crate::IndexOptions::labels) if the grid has some that no edit has
    /// touched, or if the table is large enough to pay for some of its own. Otherwise it takes one
    /// flood for each source or for each target, whichever are fewer. Costs are within 4 parts in a
    /// million of a route's.
    ///
    /// ```
    /// use gridswarm::{DistanceRequest, Grid, Solver};
    ///
    /// let request = DistanceRequest::new([(0, 0), (5, 0)], [(8, 0), (0, 3), (99, 99)]);
    /// let table = Solver::new().distances(&Grid::new(9, 9)?, &request)?;
    /// assert_eq!((table.get(1, 0), table.get(0, 1), table.get(0, 2)), (Some(3.0), Some(3.0), None));
    /// # Ok::<(), gridswarm::Error>(())
    /// ```
    pub fn distances(
        &mut self,
        grid: &Grid,
        request: &DistanceRequest,
    ) -> Result<Distances, Error> {
        self.distances_while(grid, request, &mut || true).map(|table| table.expect("it went on"))
    }

    /// The same, but between floods it asks whether to `go_on`, and gives `None` if not.
    pub fn distances_while(
        &mut self,
        grid: &Grid,
        table: &DistanceRequest,
        go_on: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Distances>, Error> {
        let (request, shape) = (&table.request, (table.sources.len(), table.targets.len()));
        let view = grid.view(request.options.mover)?;
        request.check(&view)?;
        ensure_memory((shape.0 as u64).saturating_mul(shape.1 as u64).saturating_mul(8))?;
        let (view, mut values) =
            (view.paying(&request.pays), vec![f64::INFINITY; shape.0 * shape.1]);
        let open = |&cell: &Cell| view.frame.pos(cell).filter(|&pos| view.can_stand(pos));
        let ends = [&table.sources, &table.targets].map(|all| Vec::from_iter(all.iter().map(open)));
        let kept = view.hub_labels().filter(|labels| view.is_even() && view.is_ground_of(labels));
        let is_large =
            shape.0.min(shape.1) >= FLOODS_FOR_LABELS && request.options.max_cost.is_none();
        let suits = !view.has_surcharges() && grid.mover_map(request.options.mover)?.suits_labels();
        let room = Room::Bytes(view.frame.cell_count().max(4096).saturating_mul(64));
        let build = || HubLabels::build(view.frame, view.mover.corners, &view.planes.stand, room);
        let own = (kept.is_none() && is_large && suits).then(|| self.install(build)).flatten();
        match kept.or(own.as_ref()) {
            _ if values.is_empty() => {}
            Some(labels) => self.install(|| by_labels(&view, labels, request, &ends, &mut values)),
            None if shape.0.max(shape.1) <= MOST_SEARCHES => {
                self.by_searches(grid, table, &mut values)
            }
            None if self.by_floods(&view, request, &ends, &mut values, go_on)? => {}
            None => return Ok(None),
        }
        Ok(Some(Distances { shape, values }))
    }

    fn by_searches(&mut self, grid: &Grid, table: &DistanceRequest, values: &mut [f64]) {
        let pairs =
            table.sources.iter().flat_map(|&from| table.targets.iter().map(move |&to| (from, to)));
        let request = |(from, to)| Request {
            starts: Starts::One(from),
            goal: Goal::cell(to),
            ..table.request.clone()
        };
        for (value, route) in
            values.iter_mut().zip(self.solve(grid, &Vec::from_iter(pairs.map(request))))
        {
            *value = route.cost().unwrap_or(f64::INFINITY);
        }
    }

    /// Says whether it went on to the end.
    fn by_floods(
        &mut self,
        view: &View,
        request: &Request,
        [sources, targets]: &[Vec<Option<Pos>>; 2],
        values: &mut [f64],
        go_on: &mut dyn FnMut() -> bool,
    ) -> Result<bool, Error> {
        let (heading, seeds, others, strides) = match sources.len() <= targets.len() {
            true => (Heading::Forwards, sources, targets, [targets.len(), 1]),
            false => (Heading::Backwards, targets, sources, [1, targets.len()]),
        };
        let numbered = |ends: &[Option<Pos>]| -> Vec<(Pos, usize)> {
            ends.iter().zip(0..).filter_map(|(&pos, number)| Some((pos?, number))).collect()
        };
        let (mut others, cap) = (numbered(others), block_cap(request.options.max_cost));
        sort_by_number(&mut others, |&(pos, _)| Block::owning(pos).number().into());
        // One that a flood cannot come to would keep it going to the end of its region.
        let regions = view.passages().is_none().then(|| view.region_map());
        let flood = |&(seed, _): &(Pos, usize), scratch: &mut Scratch| {
            let region = |pos| regions.map(|regions| regions.region(pos));
            let near = others.iter().copied().filter(|&(pos, _)| region(pos) == region(seed));
            let (positions, numbers): (Vec<_>, Vec<_>) = near.unzip();
            let ground = BlockView::new(*view, request, seed, heading);
            let costs =
                (!positions.is_empty()).then(|| flood_to(scratch, &ground, seed, cap, &positions));
            costs.transpose().map(|costs| (numbers, costs.unwrap_or_default()))
        };
        for portion in numbered(seeds).chunks(PORTION * self.threads()) {
            for (&(_, seed), flooded) in portion.iter().zip(self.map(portion, flood)) {
                let (numbers, costs) = flooded?;
                for (other, cost) in numbers.into_iter().zip(costs).filter(|&(_, cost)| cost < cap)
                {
                    values[seed * strides[0] + other * strides[1]] = cost.to_f64();
                }
            }
            if !go_on() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn by_labels(
    view: &View,
    labels: &HubLabels,
    request: &Request,
    [sources, targets]: &[Vec<Option<Pos>>; 2],
    values: &mut [f64],
) {
    let (table, cap) = (labels.table(targets), cap(request.options.max_cost).to_f64());
    let rows = values.par_chunks_mut(targets.len()).zip(sources);
    rows.for_each_init(TableScratch::default, |scratch, (row, source)| {
        if let &Some(source) = source {
            table.row(source, view.weight(source).into(), scratch, row);
            row.iter_mut().for_each(|cost| *cost = if *cost < cap { *cost } else { f64::INFINITY });
        }
    });
}
