//! Asking for paths, and choosing how each is searched for.

use super::AStarGrid2D;
use super::nearest::lowest_estimates;
use super::query::Query;
use crate::error::Error;
use crate::geometry::{Cell, Direction, Point};
use crate::grid::View;
use crate::movement::Corners;
use crate::request::{Goal, Request};
use crate::status::Status;

/// Paths.
impl AStarGrid2D {
    /// The ids from `from_id` to `to_id`, both included, or none if there is no path or the start
    /// is solid. Both must be in the region.
    ///
    /// With `allow_partial_path`, a goal that is solid or cut off gives the path to the reachable
    /// cell with the lowest estimate, and of those the cheapest. Check the last id for arrival.
    pub fn get_id_path(
        &self,
        from_id: impl Into<Cell>,
        to_id: impl Into<Cell>,
        allow_partial_path: bool,
    ) -> Result<Vec<Cell>, Error> {
        let (from, to, view) = (from_id.into(), to_id.into(), self.grid()?.view(self.mover)?);
        let inside = |id| view.frame.pos(id).ok_or(Error::OutOfBounds(id));
        let (start, goal) = (inside(from)?, inside(to)?);
        let Some(region) = view.region_map().region(start) else { return Ok(Vec::new()) };
        let ends = match view.region_map().region(goal) == Some(region) {
            true => vec![goal],
            false if allow_partial_path => {
                lowest_estimates(&view, region, goal, &self.policy.estimate)?
            }
            false => return Ok(Vec::new()),
        };
        if ends.contains(&start) {
            return Ok(vec![from]);
        }
        if !self.is_exact(&view) {
            let mut path =
                Query { view, policy: &self.policy, goal: to, ends: &ends }.search(start)?;
            // An override prices whole jumps, so the caller needs the very points that it saw.
            if self.policy.jumping && self.policy.compute.metric().is_some() {
                path = turning_points(&path);
            }
            return Ok(path);
        }
        let goal = match ends[..] {
            [end] => Goal::cell(view.frame.cell(end)),
            _ => Goal::cells(ends.iter().map(|&end| view.frame.cell(end))),
        };
        let route = self.grid.solve(&Request::new(from, goal).mover(self.mover));
        match route.status() {
            Status::Found if self.policy.jumping => Ok(route.waypoints),
            Status::Found => Ok(route.cells().collect()),
            _ => Err(Error::CostOverflow),
        }
    }

    /// The [positions](Self::get_point_position) of [`get_id_path`](Self::get_id_path).
    pub fn get_point_path(
        &self,
        from_id: impl Into<Cell>,
        to_id: impl Into<Cell>,
        allow_partial_path: bool,
    ) -> Result<Vec<Point>, Error> {
        let ids = self.get_id_path(from_id, to_id, allow_partial_path)?;
        Ok(ids.into_iter().map(|id| self.position(id)).collect())
    }

    /// Whether the settings are sure to give a path that is cheapest for the mover. The estimate
    /// then makes no difference to its cost, and the engine may find it by its fastest method.
    fn is_exact(&self, view: &View) -> bool {
        let policy = &self.policy;
        let Some((compute, estimate)) = policy.compute.metric().zip(policy.estimate.metric())
        else {
            return false;
        };
        let least_weight = f64::from(view.planes.boundaries.least_weight());
        let consistent = least_weight >= 1.0
            && (view.mover.corners == Corners::Never
                || estimate.diagonal() <= compute.diagonal() * least_weight);
        consistent && !(policy.jumping && view.weights.is_some())
    }
}

/// The ends of a path of two points or more, and the points where it turns.
fn turning_points(path: &[Cell]) -> Vec<Cell> {
    let turns = path.array_windows().filter_map(|&[before, point, after]| {
        (Direction::towards(before, point) != Direction::towards(point, after)).then_some(point)
    });
    path.first().copied().into_iter().chain(turns).chain(path.last().copied()).collect()
}
