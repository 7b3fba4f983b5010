//! Answers.

mod hops;
mod routes;
mod smooth;
mod stats;
mod validator;

use serde::{Deserialize, Serialize};

pub use self::hops::Move;
pub(crate) use self::hops::{Leg, link_marker, pack_hops};
pub(crate) use self::routes::{Answer, Answers};
pub use self::routes::{Routes, RoutesIter};
pub use self::smooth::SmoothPath;
pub use self::stats::Stats;
pub(crate) use self::validator::PathValidator;
use crate::cost::Cost;
use crate::error::Invalid;
use crate::geometry::{Cell, Direction};
use crate::grid::Revision;
use crate::status::{Limit, Status};

/// All of an answer but its path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Outcome {
    pub status: Status,
    pub invalid: Option<Invalid>,
    pub limit: Option<Limit>,
    pub cost: Option<Cost>,
    pub target: Option<Cell>,
    pub revision: Revision,
    pub stats: Stats,
    pub touches_unloaded: bool,
    /// How many legs of the path are links.
    #[serde(default)]
    pub hops: u32,
}

impl Outcome {
    /// An outcome without a path.
    pub fn new(status: Status, revision: Revision) -> Self {
        Self {
            status,
            invalid: None,
            limit: None,
            cost: None,
            target: None,
            revision,
            stats: Stats::default(),
            touches_unloaded: false,
            hops: 0,
        }
    }

    pub fn invalid(why: Invalid, revision: Revision) -> Self {
        Self { invalid: Some(why), ..Self::new(Status::Invalid, revision) }
    }

    pub fn over_limit(limit: Limit, revision: Revision) -> Self {
        Self { limit: Some(limit), ..Self::new(Status::OverLimit, revision) }
    }
}

/// The answer to one start of a request: a status and perhaps a path.
///
/// It owns its waypoints, unless it is a [`RouteRef`] into a batch's results.
///
/// Its serde form suits sending it to a program on the same release. The fields in that form are
/// private, and may change; a [queue's snapshot](crate::RequestQueue::save) lasts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route<W = Vec<Cell>> {
    pub(crate) outcome: Outcome,
    /// The [hops](hops) follow them.
    pub(crate) waypoints: W,
}

/// A [`Route`] that borrows its waypoints.
pub type RouteRef<'a> = Route<&'a [Cell]>;

impl<W: AsRef<[Cell]>> Route<W> {
    /// How the request ended.
    pub fn status(&self) -> Status {
        self.outcome.status
    }

    /// What the path costs, if there is one.
    pub fn cost(&self) -> Option<f64> {
        self.outcome.cost.map(Cost::to_f64)
    }

    /// The start, each turn and the end; none without a path. Each two in a row lie on one
    /// straight or 45° line, unless they are the ends of a [link](Self::hops).
    pub fn waypoints(&self) -> &[Cell] {
        self.parts().0
    }

    /// The index of each waypoint that the path leaves by a link, in order.
    pub fn hops(&self) -> impl Iterator<Item = usize> {
        self.parts().1.iter().map(|hop| hop.x as usize)
    }

    /// Every position on the path, the start and both ends of each link included.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let start = self.waypoints().first().copied();
        let rest = self.moves().scan(start, |at, one| {
            *at = match one {
                Move::Step(direction) => at.and_then(|cell| cell.step(direction)),
                Move::Link(to) => Some(to),
            };
            *at
        });
        start.into_iter().chain(rest)
    }

    /// The direction of every step, without the links. It is lazy, so the first few cost nothing of
    /// the rest.
    pub fn steps(&self) -> impl Iterator<Item = Direction> {
        self.moves().filter_map(|one| if let Move::Step(step) = one { Some(step) } else { None })
    }

    /// Every step and link: one for each of the [`cells`](Self::cells) but the first.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.legs().flat_map(Leg::moves)
    }

    pub(crate) fn legs(&self) -> impl Iterator<Item = Leg> {
        Leg::all(self.waypoints(), self.hops())
    }

    fn parts(&self) -> (&[Cell], &[Cell]) {
        let all = self.waypoints.as_ref();
        all.split_at(all.len().saturating_sub(self.outcome.hops as usize))
    }

    pub(crate) fn borrowed(&self) -> RouteRef<'_> {
        Route { outcome: self.outcome, waypoints: self.waypoints.as_ref() }
    }

    /// The target cell that was met: the one nearest to the path's end, or the one that passed
    /// the predicate. Only a found route has one.
    pub fn target(&self) -> Option<Cell> {
        self.outcome.target
    }

    /// The revision of the grid that the answer is right for.
    pub fn revision(&self) -> Revision {
        self.outcome.revision
    }

    /// The effort spent, which follows time but is the same on every machine: one for each node
    /// generated, one for each expanded, and one for every 128 cells scanned.
    pub fn work(&self) -> u64 {
        self.outcome.stats.work()
    }

    /// What the search did.
    pub fn stats(&self) -> Stats {
        self.outcome.stats
    }

    /// Why the request was invalid, if it was.
    pub fn invalid(&self) -> Option<Invalid> {
        self.outcome.invalid
    }

    /// Which limit stopped the search, if the status is [`Status::OverLimit`] or the path is the
    /// [best so far](crate::Request::best_so_far).
    pub fn limit(&self) -> Option<Limit> {
        self.outcome.limit
    }

    /// Whether, in a chunked world, a route that did not meet its goal began in an unloaded chunk
    /// or in a region next to one. If not, loading more chunks opens no new way. Among thousands of
    /// drops it may say so of a region that is not.
    pub fn touches_unloaded(&self) -> bool {
        self.outcome.touches_unloaded
    }

    /// A copy that owns its waypoints.
    pub fn to_route(&self) -> Route {
        Route { outcome: self.outcome, waypoints: self.waypoints.as_ref().to_vec() }
    }
}
