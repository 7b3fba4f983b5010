//! Distances between bases, the ground that is nearest to each, and how even these are.

use super::NO_LABEL;
use crate::{Cell, Error, FlowRequest, Grid, MoverId, Raster, Solver};

/// Fields round their costs, so two that are this near, relatively, may be equal.
const TIE_TOLERANCE: f64 = 4e-6;

/// What a set of bases, or of any other sources, has of a map. It takes one flow field a base.
///
/// ```
/// use gridswarm::{Grid, MoverId, Solver, measure::Bases};
///
/// let grid = Grid::new(9, 1)?;
/// let bases = Bases::new(&grid, &mut Solver::new(), MoverId::DEFAULT, [(0, 0), (4, 0)])?;
/// assert_eq!(bases.distance(0, 1), Some(4.0));
/// assert_eq!(bases.territories().values(), [0, 0, Bases::TIED, 1, 1, 1, 1, 1, 1]);
/// assert_eq!(bases.fairness().territory, 2.0 / 6.0);
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bases {
    cells: Vec<Cell>,
    /// From each base to each, infinite without a path.
    distances: Vec<Vec<f64>>,
    territories: Raster<i32>,
    territory_sizes: Vec<u64>,
}

/// How evenly bases are placed. Each figure is the least value of any base divided by the greatest,
/// so 1 is even. A figure of distance is 0 if any base has no such distance, being cut off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fairness {
    /// For [`Bases::territory_size`].
    pub territory: f64,
    /// For the distance to the [nearest other base](Bases::nearest).
    pub nearest: f64,
    /// For [`Bases::mean_distance`].
    pub mean_distance: f64,
}

impl Bases {
    /// The label of a cell that two or more bases reach at the same, least cost.
    pub const TIED: i32 = -2;

    /// Measures the paths of `mover` from each base. A base where it cannot stand reaches nothing.
    pub fn new(
        grid: &Grid,
        solver: &mut Solver,
        mover: MoverId,
        bases: impl IntoIterator<Item = impl Into<Cell>>,
    ) -> Result<Self, Error> {
        let with_field = |base| (base, FlowRequest::from_start(base).mover(mover));
        Self::from_fields(grid, solver, bases.into_iter().map(Into::into).map(with_field))
    }

    /// Like [`new`](Self::new), with the caller's own field for each base.
    pub fn from_fields<'a>(
        grid: &Grid,
        solver: &mut Solver,
        bases: impl IntoIterator<Item = (Cell, FlowRequest<'a>)>,
    ) -> Result<Self, Error> {
        let (cells, requests): (Vec<_>, Vec<_>) = bases.into_iter().unzip();
        let mut territories = Raster::filled(grid.bounds(), NO_LABEL);
        let mut least_costs = vec![f64::INFINITY; territories.values().len()];
        let mut distances = Vec::new();
        // Only as many fields are held at once as there are threads to make them.
        for batch in requests.chunks(solver.threads().max(1)) {
            for field in solver.flow_fields(grid, batch) {
                let (field, base) = (field?, distances.len() as i32);
                for (cell, cost) in field.costs() {
                    let Some(index) = territories.index(cell) else { continue };
                    let least = &mut least_costs[index];
                    if cost <= *least * (1.0 + TIE_TOLERANCE) {
                        let is_tied = *least <= cost * (1.0 + TIE_TOLERANCE);
                        territories.values_mut()[index] = if is_tied { Self::TIED } else { base };
                        *least = least.min(cost);
                    }
                }
                distances.push(
                    cells.iter().map(|cell| field.cost(cell).unwrap_or(f64::INFINITY)).collect(),
                );
            }
        }
        let mut territory_sizes = vec![0; cells.len()];
        for base in territories.values().iter().filter_map(|&label| usize::try_from(label).ok()) {
            territory_sizes[base] += 1;
        }
        Ok(Self { cells, distances, territories, territory_sizes })
    }

    /// The bases. The other calls name each by its index here.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// What the cheapest path from one base to another costs, if there is one.
    pub fn distance(&self, from: usize, to: usize) -> Option<f64> {
        self.distances.get(from)?.get(to).copied().filter(|cost| cost.is_finite())
    }

    /// The other base that is cheapest to reach, and at what cost. Of equal ones, the first.
    pub fn nearest(&self, base: usize) -> Option<(usize, f64)> {
        let reached =
            self.others(base).filter_map(|other| Some((other, self.distance(base, other)?)));
        reached.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The mean cost of going to another base, if there are any and it can reach them all.
    pub fn mean_distance(&self, base: usize) -> Option<f64> {
        let sum: f64 =
            self.others(base).map(|other| self.distance(base, other)).sum::<Option<_>>()?;
        (self.cells.len() > 1).then(|| sum / (self.cells.len() - 1) as f64)
    }

    /// For each position, the index of the base that reaches it most cheaply, or
    /// [`TIED`](Self::TIED), or [`NO_LABEL`] if none reaches it.
    pub fn territories(&self) -> &Raster<i32> {
        &self.territories
    }

    /// How many positions have this base's label.
    pub fn territory_size(&self, base: usize) -> u64 {
        self.territory_sizes.get(base).copied().unwrap_or(0)
    }

    /// How even the territories and distances are.
    pub fn fairness(&self) -> Fairness {
        let evenness = |value: &dyn Fn(usize) -> Option<f64>| {
            let values: Option<Vec<_>> = (0..self.cells.len()).map(value).collect();
            let Some(values) = values else { return f64::from(self.cells.len() < 2) };
            let [least, most] = [f64::min, f64::max]
                .map(|pick| values.iter().copied().reduce(pick).unwrap_or_default());
            if least < most { least / most } else { 1.0 }
        };
        Fairness {
            territory: evenness(&|base| Some(self.territory_size(base) as f64)),
            nearest: evenness(&|base| Some(self.nearest(base)?.1)),
            mean_distance: evenness(&|base| self.mean_distance(base)),
        }
    }

    fn others(&self, base: usize) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(move |&other| other != base)
    }
}
