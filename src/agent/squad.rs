//! Orders for many agents at once, and the places of a formation.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::bodies::{self, GridGround, position_in_cells, position_in_world};
use super::options::checked_amount;
use super::step::{Roster, StepInProgress};
use super::unit::Activity;
use super::{Agent, Agents, Destination};
use crate::crowd::{Vector, Walls};
use crate::error::Error;
use crate::geometry::Point;
use crate::ids::AgentId;
use crate::request::Goal;

/// The room between the edges of neighbours in a formation, in cells, unless a spacing is given.
const ELBOW_ROOM: f64 = 0.4;
/// Members make for their own places this many cells before the formation's edge.
const FAN_OUT: f64 = 4.0;
/// The places that are tried for each member, where walls take some away.
const PLACES_TRIED: usize = 16;

/// How a squad stands at its goal, and whether it keeps together on the way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Formation {
    shape: Shape,
    facing: Point,
    spacing: Option<f64>,
    together: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Shape {
    #[default]
    Blob,
    Line,
    Box,
}

impl Formation {
    /// Bodies pack round the goal in the order that they come. This is the default.
    pub fn blob() -> Self {
        Self::default()
    }

    /// One row, centred on the goal and facing this direction in the world.
    pub fn line(facing: impl Into<Point>) -> Self {
        Self { shape: Shape::Line, facing: facing.into(), ..Self::default() }
    }

    /// Rows about as many as they are long, centred on the goal and facing this direction.
    pub fn boxed(facing: impl Into<Point>) -> Self {
        Self { shape: Shape::Box, ..Self::line(facing) }
    }

    /// The distance between neighbouring places of a line or box, in world units. It is never
    /// less than the widest body, and at first it is a little more.
    pub fn spacing(self, spacing: f64) -> Self {
        Self { spacing: Some(spacing), ..self }
    }

    /// Whether all go at the speed of the slowest, and bodies in front slow down for those behind.
    pub fn keep_together(self, together: bool) -> Self {
        Self { together, ..self }
    }
}

/// One agent's part in a squad's order.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Squad {
    pub number: u64,
    /// The speed of the slowest member, if they keep together.
    pub pace: Option<f64>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Place {
    InBlob,
    /// The next step, which has the grid, deals the places out in the order of `rank`.
    Undealt {
        lattice: Lattice,
        rank: u32,
    },
    /// It takes the shared path until it is `within` this many cells of the end.
    Later {
        point: Point,
        within: f64,
    },
    /// The order's goal is now its own place.
    Own,
}

/// The places of a formation, in cells.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Lattice {
    centre: Vector,
    /// From one row to the one in front of it.
    forward: Vector,
    columns: u32,
    members: u32,
}

impl Lattice {
    /// Row by row from the front, and on behind the last row without end.
    fn places(self) -> impl Iterator<Item = Vector> {
        let Self { centre, forward, columns, members } = self;
        let rows = members.div_ceil(columns.max(1));
        (0..u32::MAX).flat_map(move |row| {
            let count =
                if row + 1 == rows { members - row * columns.max(1) } else { columns.max(1) };
            let middle = centre + forward * (f64::from(rows) / 2.0 - 0.5 - f64::from(row));
            let aside = move |column| f64::from(column) + 0.5 - f64::from(count) / 2.0;
            (0..count).map(move |column| middle + forward.right() * aside(column))
        })
    }
}

impl Agents {
    /// Sends several agents to one destination. Those of one mover and grid share each search.
    ///
    /// A line or a box needs a point or a cell to stand round. Each member gets a place of its own,
    /// on the side that it is on already; places that walls take away are made up at the back.
    ///
    /// ```
    /// use gridswarm::{AgentOptions, AgentState, Agents, Formation, Grid, Point, Solver};
    ///
    /// let (grid, mut solver, mut agents) = (Grid::new(40, 40)?, Solver::new(), Agents::default());
    /// let soldier = AgentOptions::new(4.0).radius(0.4);
    /// let squad = [5.0, 6.0, 7.0].map(|y| agents.add((5.0, y), soldier).unwrap());
    /// agents.send_squad(&squad, Point::new(30.0, 20.0), Formation::line((1.0, 0.0)).spacing(2.0))?;
    /// for _ in 0..200 {
    ///     agents.step(0.05, &grid, &mut solver)?;
    /// }
    /// assert!(agents.iter().all(|(_, agent)| agent.state() == AgentState::Arrived));
    /// assert_eq!(agents.get(squad[0]).unwrap().position(), Point::new(30.0, 18.0));
    /// # Ok::<(), gridswarm::Error>(())
    /// ```
    pub fn send_squad<'a>(
        &mut self,
        members: &[AgentId],
        destination: impl Into<Destination<'a>>,
        formation: Formation,
    ) -> Result<(), Error> {
        let destination = destination.into();
        let known = |&id: &AgentId| Ok((id, self.get(id).ok_or(Error::UnknownAgent(id))?));
        let members = members.iter().map(known).collect::<Result<BTreeMap<_, _>, Error>>()?;
        let mut members: Vec<_> = members.into_iter().collect();
        let speeds =
            members.iter().map(|(_, agent)| agent.max_speed()).filter(|&speed| speed > 0.0);
        let pace = speeds.reduce(f64::min).filter(|_| formation.together);
        let lattice = self.line_up(&mut members, &destination, formation)?;

        let trips = (0..).zip(members).map(|(rank, (id, agent))| {
            let mut trip = self.trip_for(agent, &destination)?;
            let place = lattice.map_or(Place::InBlob, |lattice| Place::Undealt { lattice, rank });
            trip.order.squad = Some(Squad { number: self.squads, pace, place });
            Ok((id, trip))
        });
        for (id, trip) in trips.collect::<Result<Vec<_>, Error>>()? {
            self.begin_trip(id, trip, &destination)?;
        }
        self.squads += 1;
        Ok(())
    }

    /// The formation's lattice, with `members` sorted into the order of its places.
    fn line_up(
        &self,
        members: &mut [(AgentId, &Agent)],
        destination: &Destination,
        formation: Formation,
    ) -> Result<Option<Lattice>, Error> {
        let layout = &self.layout;
        let spacing =
            formation.spacing.map(|given| checked_amount("spacing", given)).transpose()?;
        let columns = match formation.shape {
            Shape::Blob => return Ok(None),
            Shape::Line => members.len().max(1),
            Shape::Box => members.len().saturating_sub(1).isqrt() + 1,
        };
        let centre = destination.centre(layout).ok_or(Error::FormationWithoutCentre)?.in_range()?;
        let facing = formation.facing.in_range()?;
        let longer = facing.x.abs().max(facing.y.abs());
        if longer == 0.0 {
            return Err(Error::NoFacing);
        }
        let (x, y) = layout.direction_in_cells(Point::new(facing.x / longer, facing.y / longer));
        let facing = Vector::new(x, y).unit();
        let widest = members.iter().fold(0.0, |widest, (_, agent)| agent.radius().max(widest));
        let widest = 2.0 * widest / layout.narrowest_cell();
        let spacing = spacing.map_or((widest + ELBOW_ROOM).max(1.0), |given| {
            (given / layout.narrowest_cell()).max(widest)
        });

        let sort_along = |members: &mut [(AgentId, &Agent)], axis: Vector| {
            let along = |agent: &Agent| position_in_cells(layout, agent.position).dot(axis);
            members.sort_by(|one, other| along(one.1).total_cmp(&along(other.1)));
        };
        sort_along(members, -facing);
        members.chunks_mut(columns).for_each(|row| sort_along(row, facing.right()));
        let (centre, members) = (position_in_cells(layout, centre), members.len() as u32);
        Ok(Some(Lattice { centre, forward: facing * spacing, columns: columns as u32, members }))
    }
}

impl Agent {
    pub(super) fn squad(&self) -> Option<&Squad> {
        if let Activity::Grid(trip) = &self.activity { trip.order.squad.as_ref() } else { None }
    }
}

impl StepInProgress<'_> {
    /// Gives the agents at `indices`, whose places are undealt, each the next place that it fits
    /// in and can see from the centre. One for which there is none joins a blob.
    pub fn deal_places(&self, roster: &mut Roster, indices: Vec<usize>) {
        let mut squads = BTreeMap::<_, (Lattice, Vec<_>)>::new();
        for index in indices {
            if let Some(&Squad { number, place: Place::Undealt { lattice, rank }, .. }) =
                roster[index].1.squad()
            {
                squads.entry(number).or_insert((lattice, Vec::new())).1.push((rank, index));
            }
        }
        for (lattice, mut members) in squads.into_values() {
            members.sort_unstable();
            let mut places = lattice.places().take(PLACES_TRIED * (members.len() + 4));
            for (_, index) in members {
                let agent = &mut *roster[index].1;
                let ground = GridGround::of(agent, &self.surroundings);
                let radius = agent.options.radius / self.layout.narrowest_cell();
                let point = places.find(|&place| ground.has_place(lattice.centre, place, radius));
                let place = point.map_or(Place::InBlob, |point| Place::Later {
                    point: position_in_world(&self.layout, point),
                    within: FAN_OUT + 1.5 * point.distance(lattice.centre),
                });
                if let Activity::Grid(trip) = &mut agent.activity {
                    trip.order.squad.iter_mut().for_each(|squad| squad.place = place);
                }
            }
        }
    }

    /// Sends a member of a formation that is nearly there to its own place.
    pub fn fan_out(&mut self, agent: &mut Agent) {
        let Some(&Squad { place: Place::Later { point, within }, .. }) = agent.squad() else {
            return;
        };
        let (Activity::Grid(trip), Ok(cell)) = (&mut agent.activity, self.layout.cell_at(point))
        else {
            return;
        };
        if trip.trail().is_some_and(|trail| {
            !trail.provisional && trail.link_ahead().is_none() && trail.length() <= within
        }) {
            trip.order.squad.iter_mut().for_each(|squad| squad.place = Place::Own);
            trip.order.request.retarget(Goal::cell(cell));
            (trip.order.point, trip.detour) = (Some(point), None);
            trip.renew_for_new_goal(self.now);
            agent.body.forget_progress();
            let place = position_in_cells(&self.layout, point);
            self.abandoned.extend(bodies::go_straight(
                agent,
                place,
                &self.surroundings,
                &self.layout,
            ));
        }
    }
}

impl GridGround<'_> {
    fn has_place(&self, centre: Vector, place: Vector, radius: f64) -> bool {
        self.fits(place, radius.max(0.01)) && self.is_direct(centre, place, 0.1)
    }
}
