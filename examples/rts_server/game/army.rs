//! The units: squads that march together on one search, and workers that each find a tree.

use std::collections::BTreeMap;

use gridswarm::{
    AgentId, AgentOptions, Agents, Cell, Corners, Destination, Error, Finished, Goal, Grid, Mover,
    MoverId, Priority, Request, RequestQueue, Status, Submission,
};
use serde::{Deserialize, Serialize};

use super::TEAMS;
use super::dice::Dice;
use super::land::Land;

const SQUAD_SIZE: u32 = 8;
const TICKS_BETWEEN_ORDERS: u64 = 200;
const TICKS_TO_REST: u64 = 30;
/// A player's order comes before the errands that units run by themselves.
const PLAYER_ORDER: Priority = Priority(20);
/// Workers do not cross the map for a tree.
const FARTHEST_TREE: f64 = 150.0;

#[derive(Serialize, Deserialize)]
struct Squad {
    members: Vec<AgentId>,
    team: u32,
    mover: MoverId,
    rally_point: Cell,
}

impl Squad {
    fn goal(&self) -> Goal<'static> {
        Goal::cell(self.rally_point).within(3.0)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Army {
    squads: Vec<Squad>,
    /// For each worker that is chopping or idle, the tick that it sets off again.
    workers: BTreeMap<AgentId, Option<u64>>,
}

impl Army {
    /// Places the units eight at a time: workers, infantry, scouts and tanks in turn.
    pub fn muster(
        units: u32,
        view: &mut Grid,
        land: &Land,
        agents: &mut Agents,
        dice: &mut Dice,
    ) -> Result<Self, Error> {
        let scout = view.add_mover(Mover::new().corners(Corners::Relaxed))?;
        let tank = view.add_mover(Mover::new().size(2, 2).layer_cost(land.swamp, 3.0))?;
        let kinds = [(MoverId::DEFAULT, 3.0), (MoverId::DEFAULT, 4.0), (scout, 8.0), (tank, 5.0)];
        let mut army = Self::default();
        for band in 0..units.div_ceil(SQUAD_SIZE) {
            let (team, kind) = (band % TEAMS as u32, band as usize / TEAMS % kinds.len());
            let ((mover, speed), camp) = (kinds[kind], dice.rect(view.bounds(), 8));
            let options = AgentOptions::new(speed).waypoint_distance(0.3).mover(mover).grid(team);
            let mut members = Vec::new();
            for _ in 0..SQUAD_SIZE.min(units - band * SQUAD_SIZE) {
                let cell = view.nearest_free(mover, dice.cell(camp)).unwrap_or(camp.origin());
                members.push(agents.add(agents.layout().centre(cell), options)?);
            }
            if kind == 0 {
                let first_tick = Some(u64::from(band) % TICKS_TO_REST);
                army.workers.extend(members.into_iter().map(|worker| (worker, first_tick)));
            } else {
                army.squads.push(Squad { members, team, mover, rally_point: camp.origin() });
            }
        }
        Ok(army)
    }

    /// Sends the workers that have rested to the nearest tree, and says where they stand.
    pub fn send_workers(
        &mut self,
        tick: u64,
        land: &Land,
        agents: &mut Agents,
    ) -> Result<Vec<Cell>, Error> {
        let mut cells = Vec::new();
        for (&worker, rests_until) in &mut self.workers {
            if rests_until.take_if(|until| *until <= tick).is_some() {
                cells.extend(agents.get(worker).map(|worker| worker.cell()));
                let tree = Destination::goal(Goal::layer(land.trees).within(1.5));
                agents.set_target(worker, tree.max_cost(FARTHEST_TREE))?;
            }
        }
        Ok(cells)
    }

    /// Halts the squads whose turn it is, and asks for their ways to a new rally point.
    pub fn order_squads(
        &mut self,
        tick: u64,
        world: &Grid,
        agents: &mut Agents,
        queue: &mut RequestQueue,
        dice: &mut Dice,
    ) -> Result<(), Error> {
        let squads = (0..).zip(&mut self.squads).skip((tick % TICKS_BETWEEN_ORDERS) as usize);
        for (number, squad) in squads.step_by(TICKS_BETWEEN_ORDERS as usize) {
            squad.rally_point = dice.cell(world.bounds());
            squad.members.iter().try_for_each(|&member| agents.stop(member))?;
            let members = squad.members.iter().filter_map(|&member| agents.get(member));
            let request = Request::group(members.map(|member| member.cell()), squad.goal());
            let order = Submission::new(request.mover(squad.mover).partial(true).escape(true));
            queue
                .submit(order.priority(PLAYER_ORDER).grid(squad.team).key(number).replace(true))?;
        }
        Ok(())
    }

    /// Gives each member of a squad its route. One whose route breaks later asks for itself.
    pub fn march(&self, result: &Finished, agents: &mut Agents) -> Result<(), Error> {
        let squad = &self.squads[result.key() as usize];
        squad.members.iter().zip(result.routes()).try_for_each(|(&member, route)| {
            agents.set_target(member, Destination::goal(squad.goal()).partial(true).along(route))
        })
    }

    /// A worker chops, or idles, for a while. Soldiers just wait for their next order.
    pub fn rest(&mut self, unit: AgentId, tick: u64) {
        self.workers.entry(unit).and_modify(|until| *until = Some(tick + TICKS_TO_REST));
    }

    /// After a failure. A unit that a building went up over is pushed out of it.
    pub fn recover(
        &mut self,
        id: AgentId,
        status: Status,
        tick: u64,
        views: &[Grid],
        agents: &mut Agents,
    ) -> Result<(), Error> {
        if status == Status::StartBlocked
            && let Some(unit) = agents.get(id)
            && let Some(free) = views[unit.grid() as usize].nearest_free(unit.mover(), unit.cell())
        {
            agents.set_position(id, agents.layout().centre(free))?;
        }
        self.rest(id, tick);
        Ok(())
    }
}
