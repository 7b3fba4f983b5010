//! Choke points: the narrowest places between wide areas, and how many trips go through each.
//!
//! They are found from the map's shape, as in the terrain analysis of Perkins (2010): where the
//! distance to the walls is least along a passage. Trips only rank them. Counting routes by the
//! cell would not find them, since cheapest paths also crowd round every corner of open ground.

mod distances;
mod gate;
mod saddles;

use std::collections::{HashMap, HashSet};

use smallvec::SmallVec;

use super::SharedTrip;
use crate::{Cell, Grid, MoverId, Raster};
use distances::WallDistances;
use gate::Gate;

/// The choke points of a map, and a count of the trips through each.
///
/// ```
/// use gridswarm::measure::{ChokePoints, SharedTrip, spread_trips};
/// use gridswarm::{Cell, Grid, MoverId, Rect, Request, Solver};
///
/// let mut grid = Grid::new(41, 20)?;
/// grid.fill_solid(Rect::new(20, 0, 1, 20), true);
/// grid.fill_solid(Rect::new(20, 5, 1, 3), false);
///
/// let mut choke_points = ChokePoints::new(&grid, MoverId::DEFAULT);
/// let trips = spread_trips(&grid, MoverId::DEFAULT).take(200);
/// let requests: Vec<_> = trips.map(|(start, goal)| Request::new(start, goal)).collect();
/// SharedTrip::for_each(&grid, &mut Solver::new(), &requests, |_, trip| choke_points.add_trip(trip));
/// let door = choke_points.ranked()[0];
/// assert_eq!((door.place, door.width), (Cell::new(20, 6), 3.0));
/// assert!((door.share - 0.5).abs() < 0.05);
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ChokePoints {
    points: Vec<ChokePoint>,
    /// The points whose gates hold a cell. `is_gate` says which cells have any, far more quickly.
    gates_at: HashMap<Cell, SmallVec<[usize; 2]>>,
    is_gate: Raster<bool>,
    trips: u64,
}

/// A gap between two walls, with wider ground on both sides of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChokePoint {
    /// The position in its middle.
    pub place: Cell,
    /// The first and last position on the straight line across it.
    pub ends: [Cell; 2],
    /// The length of that line, in cell widths. On square cells it is 1 if the mover only just fits.
    pub width: f64,
    /// How many of the trips go through it. Equally cheap ways share a trip.
    pub trips: f64,
    /// Their share of all trips, from 0 to 1.
    pub share: f64,
}

impl ChokePoints {
    /// Finds every gap that is at most 80% as wide as the ground that it leads to on each side, and
    /// at least two cells narrower. Walls, the grid's edges and cliffs bound a gap; weights do not.
    /// Gaps are found as if the cells were square, and then measured as they are.
    pub fn new(grid: &Grid, mover: MoverId) -> Self {
        let distances = WallDistances::of(grid, mover);
        let is_gate = Raster::filled(grid.bounds(), false);
        let mut found = Self { points: Vec::new(), gates_at: HashMap::new(), is_gate, trips: 0 };
        let mut seen = HashSet::new();
        for gate in
            saddles::find(&distances).into_iter().filter_map(|saddle| Gate::at(saddle, &distances))
        {
            if seen.insert(gate.point.ends) {
                found.add_gate(gate);
            }
        }
        found
    }

    fn add_gate(&mut self, gate: Gate) {
        for cell in gate.cells {
            if let Some(is_gate) = self.is_gate.get_mut(cell) {
                *is_gate = true;
                let gates = self.gates_at.entry(cell).or_default();
                if gates.last() != Some(&self.points.len()) {
                    gates.push(self.points.len());
                }
            }
        }
        self.points.push(gate.point);
    }

    /// Counts one trip, unless it has no path.
    pub fn add_trip(&mut self, trip: &SharedTrip) {
        self.trips += u64::from(!trip.cells().is_empty());
        let mut passed = HashMap::<usize, Vec<usize>>::new();
        for (place, cell) in trip.cells().iter().enumerate() {
            if self.is_gate.get(cell) == Some(true) {
                self.gates_at[cell]
                    .iter()
                    .for_each(|&gate| passed.entry(gate).or_default().push(place));
            }
        }
        for (gate, places) in passed {
            self.points[gate].trips += trip.share_through(&places);
        }
    }

    /// How many trips have been counted.
    pub fn trips(&self) -> u64 {
        self.trips
    }

    /// Every choke point, the most crowded first: by trips divided by width. Equal ones are in
    /// order of width, then of row and column.
    pub fn ranked(&self) -> Vec<ChokePoint> {
        let share = |point: &ChokePoint| point.trips / self.trips.max(1) as f64;
        let mut points: Vec<_> =
            self.points.iter().map(|point| ChokePoint { share: share(point), ..*point }).collect();
        // Sums of shares that are equal may be rounded differently.
        let crowding = |point: &ChokePoint| (point.trips / point.width * 1e6).round();
        points.sort_by(|a, b| {
            (crowding(b).total_cmp(&crowding(a)).then(a.width.total_cmp(&b.width)))
                .then((a.place.y, a.place.x).cmp(&(b.place.y, b.place.x)))
        });
        points
    }
}
