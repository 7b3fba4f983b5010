//! A trip that is shared evenly among all its cheapest ways, as in betweenness centrality.
//!
//! Which of them a search returns is arbitrary, so counting that one alone would send every trip
//! through one of two equal gaps.

mod count;
mod explore;

use parking_lot::Mutex;

use crate::{Cell, Grid, Request, Route, Solver};
use explore::Marks;

/// Trips that are held at once, for each thread. One may cover much of the map.
const TRIPS_A_THREAD: usize = 8;

/// The positions on any cheapest way of a trip, and the share of those ways that cross each.
///
/// ```
/// use gridswarm::measure::SharedTrip;
/// use gridswarm::{Cell, Grid, Request, Solver};
///
/// let mut grid = Grid::new(3, 3)?;
/// grid.set_solid((1, 1), true)?;
/// SharedTrip::for_each(&grid, &mut Solver::new(), &[Request::new((0, 1), (2, 1))], |_, trip| {
///     assert!(trip.shares().any(|share| share == (Cell::new(1, 0), 0.5)));
/// });
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SharedTrip {
    /// Each comes before all that it leads to.
    cells: Vec<Cell>,
    shares: Vec<f64>,
    /// Where the moves from each cell end in `moves`.
    ends: Vec<u32>,
    /// The place in `cells` that a move leads to, and the part of its origin's share that takes it.
    moves: Vec<(u32, f64)>,
}

impl SharedTrip {
    /// Answers `requests`, and gives `take` each route in order with the ways that are as cheap.
    ///
    /// The route is the only way if its search is inexact, has step callbacks or escapes. Over
    /// ground that costs nothing, only the ways with the fewest steps there count.
    pub fn for_each(
        grid: &Grid,
        solver: &mut Solver,
        requests: &[Request],
        mut take: impl FnMut(&Route, &Self),
    ) {
        let routes = solver.solve(grid, requests);
        let with_routes = |(index, request)| {
            routes.of_request(index).map(move |route| (request, route.to_route()))
        };
        let trips: Vec<_> = requests.iter().enumerate().flat_map(with_routes).collect();
        let spare_marks = Mutex::new(Vec::new());
        for some in trips.chunks(TRIPS_A_THREAD * solver.threads().max(1)) {
            let shared = solver.map(some, |(request, route), scratch| {
                let mut marks = spare_marks.lock().pop().unwrap_or_else(|| Marks::new(grid));
                let shared = explore::cheapest_ways(grid, request, route, &mut marks, scratch);
                spare_marks.lock().push(marks);
                shared.unwrap_or_else(|| Self::along(route))
            });
            some.iter().zip(&shared).for_each(|((_, route), trip)| take(route, trip));
        }
    }

    /// Each position and its share, which is exactly 1 where every way crosses. There are none if
    /// the trip has no path.
    pub fn shares(&self) -> impl Iterator<Item = (Cell, f64)> {
        self.cells
            .iter()
            .copied()
            .zip(self.shares.iter().copied())
            .filter(|&(_, share)| share > 0.0)
    }

    /// The same positions, among some that no way crosses.
    pub(super) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The share of the ways that cross any of these positions, which are places in
    /// [`cells`](Self::cells), in order and once each. A way that crosses several counts once.
    pub(super) fn share_through(&self, places: &[usize]) -> f64 {
        let (Some(&first), Some(&last)) = (places.first(), places.last()) else { return 0.0 };
        // For each position, the share that has already crossed one when it gets there.
        let (mut crossed, mut total) = (vec![0.0; last + 1 - first], 0.0);
        let mut places = places.iter().peekable();
        for place in first..=last {
            let mut share = crossed[place - first];
            if places.next_if_eq(&&place).is_some() {
                total += self.shares[place] - share;
                share = self.shares[place];
            }
            for &(to, part) in self.moves_from(place).iter().filter(|step| step.0 as usize <= last)
            {
                crossed[to as usize - first] += share * part;
            }
        }
        if total > 1.0 - 1e-9 { 1.0 } else { total }
    }

    fn moves_from(&self, place: usize) -> &[(u32, f64)] {
        let first = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.moves[first as usize..self.ends[place] as usize]
    }

    fn along(route: &Route) -> Self {
        let cells: Vec<_> = route.cells().collect();
        let count = cells.len() as u32;
        Self {
            shares: vec![1.0; cells.len()],
            ends: (1..=count).map(|end| end.min(count - 1)).collect(),
            moves: (1..count).map(|to| (to, 1.0)).collect(),
            cells,
        }
    }
}
