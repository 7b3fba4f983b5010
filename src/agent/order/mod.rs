//! What a unit is to do. Nothing here knows of neighbours, contacts or how paths are found.

mod destination;
mod formation;
mod task;
mod wait;

use serde::{Deserialize, Serialize};

pub use self::destination::Destination;
pub use self::formation::Formation;
pub(crate) use self::formation::FormationShape;
pub(super) use self::task::{Action, Phase, Signal, Task, Tracking};
pub(super) use self::wait::{Moment, Wait};
use super::options::checked_amount;
use super::places::Lattice;
use super::route::GraphGoal;
use crate::error::{Error, Invalid};
use crate::geometry::{Cell, Point};
use crate::ids::AgentId;
use crate::layout::Layout;
use crate::queue::{Priority, StoredRequest};
use crate::request::{Goal, Target};
use crate::snapshot;

/// An order has at most this many points to go by.
const MOST_WAYPOINTS: usize = 1024;

/// An agent's order, as it was given. The members of a squad share one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    pub(super) objective: Objective,
    /// How its paths are searched for. The start and the mover stand in for an agent's own.
    pub(super) request: StoredRequest,
    pub(super) priority: Priority,
    pub(super) persists: bool,
    pub(super) claims: bool,
    pub(super) squad: Option<Squad>,
    pub(super) via: Vec<Point>,
    pub(super) patrols: bool,
    /// The point or plain cell that it ends at, which is passed like a waypoint if more follows.
    pub(super) end: Option<Point>,
    pub(super) engagement: Option<Engagement>,
    /// The step before which it was given.
    pub(super) given: u64,
    #[serde(skip)]
    pub(super) hashes: Hashes,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Objective {
    Point(Point),
    /// That of the request.
    Goal,
    Chase(Chase),
    /// The range is the least that it is to be.
    Flee(Chase),
    Field(u32),
    Graph(GraphGoal),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Chase {
    pub quarry: AgentId,
    /// Between their edges, in world units.
    pub range: f64,
    pub needs_sight: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Squad {
    pub number: u64,
    pub keeps_together: bool,
    /// Unless it forms a blob.
    pub lattice: Option<Lattice>,
}

/// How an order to attack-move takes on enemies. Both are gaps between edges, in world units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Engagement {
    /// It turns on an enemy that is this near.
    pub notice: f64,
    /// It stands while that enemy is this near.
    pub range: f64,
}

/// Worked out once, for digests and for telling who gathers with whom.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hashes {
    pub whole: u64,
    /// Equal for orders to the same point, goal, quarry or formation.
    pub site: u64,
}

/// What a game can read back.
impl Order {
    /// The point that it leads to, if it is for one or for a plain cell.
    pub fn point(&self) -> Option<Point> {
        self.end
    }

    /// Its goal, if it is for one.
    pub fn goal(&self) -> Option<Goal<'static>> {
        matches!(self.objective, Objective::Goal).then(|| self.request.unbound().goal)
    }

    /// Whom it chases, and to what range.
    pub fn quarry(&self) -> Option<(AgentId, f64)> {
        self.chase().map(|chase| (chase.quarry, chase.range))
    }

    /// Whom it flees from, and to what distance.
    pub fn threat(&self) -> Option<(AgentId, f64)> {
        if let Objective::Flee(from) = self.objective {
            Some((from.quarry, from.range))
        } else {
            None
        }
    }

    /// The number of the flow field that it follows.
    pub fn field(&self) -> Option<u32> {
        if let Objective::Field(number) = self.objective { Some(number) } else { None }
    }

    /// The points that it goes by.
    pub fn via(&self) -> &[Point] {
        &self.via
    }

    /// Whether it goes round for ever.
    pub fn patrols(&self) -> bool {
        self.patrols
    }

    /// Whether it waits where another order would fail.
    pub fn persists(&self) -> bool {
        self.persists
    }

    /// How it takes on enemies, if it is to attack-move.
    pub fn engagement(&self) -> Option<Engagement> {
        self.engagement
    }

    /// A number that the members of its squad share, if it was given to one.
    pub fn squad(&self) -> Option<u64> {
        self.squad.map(|squad| squad.number)
    }
}

impl Order {
    /// One with no options.
    pub(super) fn plain(objective: Objective, given: u64) -> Self {
        let request = StoredRequest::new(&Destination::goal(Cell::default()).request);
        Self {
            objective,
            request: request.expect("it has no closure"),
            priority: Priority::default(),
            persists: false,
            claims: false,
            squad: None,
            via: Vec::new(),
            patrols: false,
            end: None,
            engagement: None,
            given,
            hashes: Hashes::default(),
        }
    }

    /// The order to go to `destination`, or why it is refused.
    pub(super) fn new(
        destination: &Destination,
        layout: &Layout,
        given: u64,
    ) -> Result<Self, Error> {
        let Destination { ref request, point, priority, chase, persists, claims, .. } =
            *destination;
        let mut request = request.clone();
        if let Some(point) = point {
            request.goal = Goal::cell(layout.cell_at(point.in_range()?)?);
        }

        if claims && matches!(request.goal.target, Target::Cell(_) | Target::Rect(_)) {
            return Err(Invalid::NothingToSkip.into());
        }
        let Destination { flees, ref via, patrols, engagement, .. } = *destination;
        let objective = chase
            .map(if flees { Objective::Flee } else { Objective::Chase })
            .or(point.map(Objective::Point));
        let (request, plain) = (
            StoredRequest::new(&request)?,
            Self::plain(objective.unwrap_or(Objective::Goal), given),
        );
        let (via, end) =
            (via.clone(), destination.centre(layout).and_then(|end| end.in_range().ok()));
        let order =
            Self { request, priority, persists, claims, via, patrols, end, engagement, ..plain };
        order.check(layout).map(|()| order)
    }

    /// Refuses one whose numbers make no sense.
    pub(super) fn check(&self, layout: &Layout) -> Result<(), Error> {
        let mut points = self.via.clone();
        points.extend(self.end);
        match self.objective {
            Objective::Point(point) | Objective::Graph(GraphGoal::Closest(point)) => {
                points.push(point)
            }
            Objective::Chase(chase) | Objective::Flee(chase) => {
                _ = checked_amount("range", chase.range)?
            }
            Objective::Goal | Objective::Field(_) | Objective::Graph(_) => {}
        }
        points.into_iter().try_for_each(|point| layout.cell_at(point.in_range()?).map(drop))?;
        let refuse = |reason: &str| Err(Error::Unusable(reason.into()));
        match self.engagement {
            _ if self.via.len() > MOST_WAYPOINTS => refuse("an order goes via at most 1024 points"),
            _ if self.patrols
                && matches!(self.objective, Objective::Chase(_) | Objective::Flee(_)) =>
            {
                refuse("a patrol needs a point or a goal as its end")
            }
            Some(Engagement { notice, range })
                if checked_amount("notice", notice)? < checked_amount("range", range)? =>
            {
                refuse("an order engages at a range of no more than its notice")
            }
            _ => Ok(()),
        }
    }

    /// Makes it the order of a squad of `members`, whose widest has this radius.
    pub(super) fn for_squad(
        self,
        number: u64,
        (destination, formation): (&Destination, Formation),
        layout: &Layout,
        members: (usize, f64),
    ) -> Result<Self, Error> {
        let lattice = formation.lattice(layout, destination.centre(layout), members)?;
        let keeps_together = formation.together || self.patrols || !self.via.is_empty();
        let squad = Squad { number, keeps_together, lattice };
        Ok(Self { squad: Some(squad), ..self })
    }

    /// The same, with its hashes.
    pub(super) fn sealed(self) -> std::sync::Arc<Self> {
        let formation = self.squad.filter(|squad| squad.lattice.is_some());
        let goal = matches!(self.objective, Objective::Goal).then(|| self.request.goal_digest());
        let site = snapshot::digest(&(self.objective, goal, formation));
        Self { hashes: Hashes { whole: snapshot::digest(&self), site }, ..self }.into()
    }

    pub(super) fn chase(&self) -> Option<Chase> {
        if let Objective::Chase(chase) = self.objective { Some(chase) } else { None }
    }

    pub(super) fn lattice(&self) -> Option<Lattice> {
        self.squad?.lattice
    }

    /// Whether a body must stand on certain positions to meet it, and not merely near a point.
    pub(super) fn is_for_area(&self) -> bool {
        matches!(self.objective, Objective::Goal) && !self.request.is_for_position()
    }
}
