//! Pulling a path taut.

use super::{Move, PathValidator, Route};
use crate::gallop::Gallop;
use crate::geometry::Cell;
use crate::grid::{Grid, MoverId, WideCost, to_f64};
use crate::raster::{Frame, Pos};
use crate::request::Request;

/// A path of straight lines at any angle, made by [`Route::smooth`].
#[derive(Clone, Debug, PartialEq)]
pub struct SmoothPath {
    waypoints: Vec<Cell>,
    hops: Vec<usize>,
    cost: f64,
}

impl SmoothPath {
    /// The start, each turn and the end. All of them are cells of the route.
    pub fn waypoints(&self) -> &[Cell] {
        &self.waypoints
    }

    /// The index of each waypoint that the path leaves by a link, in order.
    pub fn hops(&self) -> impl Iterator<Item = usize> {
        self.hops.iter().copied()
    }

    /// The sum of the [costs of its lines](Grid::line_cost) and links.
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
    /// Links are kept. The request plays no part, so a line may cross cells that it avoided or paid
    /// for: see [`smooth_for`](Self::smooth_for).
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
        self.pull_taut(&PathValidator::new(view), view.frame)
    }

    /// The same as [`smooth`](Self::smooth), but lines are judged and priced as the steps of
    /// `request` are, by its cost maps, rules, area and avoided cells. So none cuts through a threat
    /// that the route went round. It gives `None` for an invalid request too.
    #[must_use]
    pub fn smooth_for(&self, grid: &Grid, request: &Request) -> Option<SmoothPath> {
        let view = grid.view(request.options.mover).ok()?;
        request.check(&view).ok()?;
        let start = *self.waypoints().first()?;
        self.pull_taut(&PathValidator::for_request(view, request, start), view.frame)
    }

    fn pull_taut(&self, judge: &PathValidator, frame: Frame) -> Option<SmoothPath> {
        let (mut taut, mut hops) = (Vec::new(), Vec::new());
        let mut stops = vec![Stop { pos: frame.pos(*self.waypoints().first()?)?, cost: 0 }];
        for (one, cell) in self.moves().zip(self.cells().skip(1)) {
            let (mut last, pos) = (*stops.last()?, frame.pos(cell)?);
            let cost = match one {
                Move::Step(_) => judge.line_cost(last.pos, pos)?,
                Move::Link(_) => {
                    taut.extend(pull_fully(judge, std::mem::take(&mut stops)));
                    hops.push(taut.len() - 1);
                    last = *taut.last()?;
                    judge.link_cost(frame.cell(last.pos), cell)?.0.into()
                }
            };
            stops.push(Stop { pos, cost: last.cost + cost });
        }
        taut.extend(pull_fully(judge, stops));
        let waypoints = taut.iter().map(|stop| frame.cell(stop.pos)).collect();
        Some(SmoothPath { waypoints, hops, cost: to_f64(taut.last()?.cost) })
    }
}

/// Dropping one turn can bring another into sight, so this pulls until none is dropped.
fn pull_fully(judge: &PathValidator, mut stops: Vec<Stop>) -> Vec<Stop> {
    while let taut = pull(judge, &stops)
        && taut.len() < stops.len()
    {
        stops = taut;
    }
    stops
}

/// Goes from each stop that is kept straight to one as far on as it can find, at no extra cost.
fn pull(judge: &PathValidator, stops: &[Stop]) -> Vec<Stop> {
    let (mut taut, mut rest, mut cost) = (vec![stops[0]], stops, stops[0].cost);
    while rest.len() > 1 {
        let stretch = |to: usize| rest[to].cost - rest[0].cost;
        let (mut gallop, mut best) = (Gallop::default(), stretch(1));
        while let Some(to) = gallop.next(rest.len() - 1) {
            let line = judge.line_cost(rest[0].pos, rest[to].pos).filter(|&it| it <= stretch(to));
            gallop.note(to, line.is_some());
            best = line.unwrap_or(best);
        }
        (rest, cost) = (&rest[gallop.skipped + 1..], cost + best);
        taut.push(Stop { pos: rest[0].pos, cost });
    }
    taut
}
