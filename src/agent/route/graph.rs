//! A trip along the links of a graph.

use serde::{Deserialize, Serialize};

use super::stride::{Next, Waypoints};
use crate::geometry::{Cell, Point};
use crate::graph::{Graph, GraphRoute};
use crate::ids::PointId;
use crate::status::Status;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::agent) enum GraphGoal {
    /// Whichever enabled point is closest when a path is searched for.
    Closest(Point),
    Exactly(PointId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::agent) struct OnGraph {
    pub goal: GraphGoal,
    /// The points to come, from `next` on. Without any it needs a path.
    pub path: Vec<PointId>,
    pub next: usize,
    /// Where that path begins, if not at the closest point.
    pub resume: Option<PointId>,
    /// Whether the last step found every link ahead open.
    #[serde(skip)]
    pub checked: bool,
}

impl OnGraph {
    pub fn new(goal: GraphGoal) -> Self {
        Self { goal, path: Vec::new(), next: 0, resume: None, checked: false }
    }

    pub fn ahead(&self) -> &[PointId] {
        self.path.get(self.next..).unwrap_or_default()
    }

    /// Notes that the next point is reached.
    pub fn pass(&mut self) {
        self.next += 1;
    }

    /// The start and goal of the path that it needs, from `position`.
    pub fn ends(&self, graph: &Graph, position: Point) -> Option<(PointId, PointId)> {
        let closest = |position| graph.closest_point(position).ok().flatten();
        let goal = match self.goal {
            GraphGoal::Closest(position) => closest(position),
            GraphGoal::Exactly(id) => Some(id),
        };
        let resume = self.resume.filter(|&id| graph.position(id).is_some());
        resume.or_else(|| closest(position)).zip(goal)
    }

    /// Takes up a route, or says why it has no path.
    pub fn receive(&mut self, route: &GraphRoute) -> Result<(), Status> {
        *self = Self { path: route.ids().to_vec(), ..Self::new(self.goal) };
        if self.path.is_empty() { Err(route.status()) } else { Ok(()) }
    }

    /// Drops a path that is cut. The next begins at the far end of the link in hand if that is
    /// open, and otherwise back at its near end, so the agent never strays from the links.
    pub fn check(&mut self, graph: &Graph, uncut: bool) {
        let (Some(&next), Some(&last)) = (self.ahead().first(), self.path.last()) else { return };
        if std::mem::replace(&mut self.checked, true) && uncut {
            return;
        }
        let open = |from, to| graph.is_linked(from, to) && graph.is_enabled(to);
        let behind = self.next.checked_sub(1).map(|index| self.path[index]);
        let back = behind.filter(|&behind| !open(behind, next));
        let onwards = self.ahead().array_windows().all(|&[from, to]| open(from, to));
        if back.is_some() || !onwards || !graph.is_enabled(last) {
            *self = Self { resume: back.or(Some(next)), ..Self::new(self.goal) };
        }
    }
}

impl Waypoints for (&mut OnGraph, &Graph) {
    fn next(&mut self) -> Next {
        let ahead = self.0.ahead();
        match ahead.first().and_then(|&id| self.1.position(id)) {
            Some(position) if ahead.len() == 1 => Next::End(position, Ok(())),
            Some(position) => Next::Via(position),
            None => Next::Fail(Status::Unreachable),
        }
    }

    fn pass(&mut self) -> Option<Cell> {
        self.0.pass();
        None
    }
}
