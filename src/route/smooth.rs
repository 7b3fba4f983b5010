//! Pulling a path taut.

use super::Route;
use crate::geometry::Cell;
use crate::grid::{Grid, MoverId, View, WideCost, line_cost, to_f64};
use crate::raster::Pos;

/// A path of straight lines at any angle, made by [`Route::smooth`].
#[derive(Clone, Debug, PartialEq)]
pub struct SmoothPath {
    waypoints: Vec<Cell>,
    cost: f64,
}

impl SmoothPath {
    /// The start, each turn and the end. All of them are cells of the route.
    pub fn waypoints(&self) -> &[Cell] {
        &self.waypoints
    }

    /// The sum of the [costs of its lines](Grid::line_cost).
    pub fn cost(&self) -> f64 {
        self.cost
    }
}

/// A position on a path, and what the path costs up to it.
#[derive(Clone, Copy)]
struct Stop {
    pos: Pos,
    cost: WideCost,
}

impl<W: AsRef<[Cell]>> Route<W> {
    /// Replaces stretches of the path by straight lines, wherever the mover has
    /// [line of sight](Grid::line_of_sight) and the line costs no more than the stretch. It gives
    /// `None` if there is no path, or the path is [broken](Self::first_break).
    ///
    /// The request's rules play no part, so a line may cross cells that a rule forbade.
    ///
    /// ```
    /// use gridswarm::{Cell, Grid, MoverId};
    ///
    /// let grid = Grid::new(8, 8)?;
    /// let smooth = grid.find_path((0, 0), (4, 3)).smooth(&grid, MoverId::DEFAULT).unwrap();
    /// assert_eq!(smooth.waypoints(), [Cell::new(0, 0), Cell::new(4, 3)]);
    /// assert_eq!(smooth.cost(), 5.0);
    /// # Ok::<(), gridswarm::Error>(())
    /// ```
    #[must_use]
    pub fn smooth(&self, grid: &Grid, mover: MoverId) -> Option<SmoothPath> {
        let view = grid.view(mover).ok()?;
        let mut stops = vec![Stop { pos: view.frame.pos(*self.waypoints().first()?)?, cost: 0 }];
        for cell in self.cells().skip(1) {
            let (last, pos) = (*stops.last()?, view.frame.pos(cell)?);
            stops.push(Stop { pos, cost: last.cost + line_cost(&view, last.pos, pos)? });
        }
        // Dropping one turn can bring another into sight.
        while let taut = pull(&view, &stops)
            && taut.len() < stops.len()
        {
            stops = taut;
        }
        let waypoints = stops.iter().map(|stop| view.frame.cell(stop.pos)).collect();
        Some(SmoothPath { waypoints, cost: to_f64(stops.last()?.cost) })
    }
}

/// Goes from each stop that is kept straight to one as far on as it can find.
fn pull(view: &View, stops: &[Stop]) -> Vec<Stop> {
    let (mut taut, mut rest, mut cost) = (vec![stops[0]], stops, 0);
    while rest.len() > 1 {
        let (skip, line) = shortcut(view, rest);
        (rest, cost) = (&rest[skip..], cost + line);
        taut.push(Stop { pos: rest[0].pos, cost });
    }
    taut
}

/// A later stop that a line from the first reaches at no extra cost, and what the line costs.
/// Doubling and then halving the reach keeps a long line from being traced once for each stop.
fn shortcut(view: &View, stops: &[Stop]) -> (usize, WideCost) {
    let stretch = |to: usize| stops[to].cost - stops[0].cost;
    let (mut best, mut failed) = ((1, stretch(1)), stops.len());
    while best.0 + 1 < failed {
        let to = if failed == stops.len() {
            (2 * best.0).min(failed - 1)
        } else {
            best.0.midpoint(failed)
        };
        match line_cost(view, stops[0].pos, stops[to].pos) {
            Some(cost) if cost <= stretch(to) => best = (to, cost),
            _ => failed = to,
        }
    }
    best
}
