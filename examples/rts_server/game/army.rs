//! The units: squads that march on one search, and workers that each claim a tree.

use std::collections::BTreeMap;

use gridswarm::{
    AgentId, AgentOptions, Agents, Cell, CostMapId, Destination, Error, Formation, Goal, Grid,
    Mover, MoverId, Priority, Rect,
};
use serde::{Deserialize, Serialize};

use super::dice::Dice;
use super::land::Land;
use super::scenery::PLATEAU_HEIGHT;
use super::{TEAMS, TICKS_A_SECOND};

/// A band of units is mustered in a square with this many a side.
const BAND_SIDE: u32 = 5;
const TICKS_BETWEEN_ORDERS: u64 = 20 * TICKS_A_SECOND;
const TICKS_TO_CHOP: u64 = 3 * TICKS_A_SECOND;
/// A player's order comes before the errands that units run by themselves.
const PLAYER_ORDER: Priority = Priority(20);
/// Workers do not cross the map for a tree.
const FARTHEST_TREE: f64 = 80.0;
/// A squad threatens the cells this far from its leader, and adds this to their weight.
const THREAT_RANGE: u32 = 8;
const THREAT: f32 = 3.0;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Role {
    Worker,
    Infantry,
    Scout,
    Tank,
}

#[derive(Serialize, Deserialize)]
struct Squad {
    members: Vec<AgentId>,
    role: Role,
    team: usize,
    mover: MoverId,
    /// What it threatens, as the other team last saw it.
    threatened: Rect,
}

#[derive(Serialize, Deserialize)]
pub struct Army {
    threat: CostMapId,
    squads: Vec<Squad>,
    /// For each worker that is chopping or idle, the tick that it sets off again.
    workers: BTreeMap<AgentId, Option<u64>>,
}

impl Army {
    /// Places the units a band at a time: workers, infantry, scouts and tanks in turn.
    pub fn muster(
        units: u32,
        view: &mut Grid,
        land: &Land,
        agents: &mut Agents,
        dice: &mut Dice,
    ) -> Result<Self, Error> {
        // Anyone can take a ramp. Those on foot can also jump down a cliff.
        let on_foot = Mover::new().max_climb(PLATEAU_HEIGHT / 2.0);
        let on_tracks = on_foot.clone().max_drop(PLATEAU_HEIGHT / 2.0).size(2, 2);
        let on_tracks = view.add_mover(on_tracks.layer_cost(land.scenery.swamp, 2.0))?;
        let on_foot = view.add_mover(on_foot)?;
        let kinds = [
            (Role::Worker, on_foot, 3.0, 0.35),
            (Role::Infantry, on_foot, 4.0, 0.4),
            (Role::Scout, on_foot, 8.0, 0.4),
            (Role::Tank, on_tracks, 5.0, 0.9),
        ];
        let (threat, band_size) = (view.add_cost_map("threat")?, BAND_SIDE * BAND_SIDE);
        let mut army = Self { threat, squads: Vec::new(), workers: BTreeMap::new() };
        for band in 0..units.div_ceil(band_size) as usize {
            let (role, mover, speed, radius) = kinds[band % kinds.len()];
            let team = (band + band / kinds.len()) % TEAMS;
            let options = AgentOptions::new(speed).radius(radius).slowed_by_weights(true);
            let options = options.mover(mover).team(team as u32).grid(team as u32);
            let (camp, mut members) = (dice.position(view, mover), Vec::new());
            let places = Rect::new(0, 0, BAND_SIDE, BAND_SIDE).cells();
            for Cell { x, y } in places.take(units as usize - agents.len()) {
                let place = Cell::new(camp.x + 2 * x, camp.y + 2 * y);
                let cell = view.nearest_free(mover, place).unwrap_or(camp);
                members.push(agents.add(agents.layout().centre(cell), options)?);
            }
            if role == Role::Worker {
                let first_tick = |worker: AgentId| Some(u64::from(worker) % TICKS_TO_CHOP);
                army.workers.extend(members.into_iter().map(|worker| (worker, first_tick(worker))));
            } else {
                army.squads.push(Squad { members, role, team, mover, threatened: Rect::default() });
            }
        }
        Ok(army)
    }

    /// Sends the workers that are done to the nearest free tree, and gives the trees that they chopped.
    pub fn send_workers(
        &mut self,
        tick: u64,
        land: &Land,
        agents: &mut Agents,
    ) -> Result<Vec<Cell>, Error> {
        let mut chopped = Vec::new();
        for (&worker, busy_until) in &mut self.workers {
            if busy_until.take_if(|until| *until <= tick).is_some() {
                chopped.extend(agents.get(worker).and_then(|worker| worker.claim()));
                let beside_a_tree = Goal::layer(land.scenery.trees).within(1.5).sight(true);
                let errand = Destination::goal(beside_a_tree).claim(true).max_cost(FARTHEST_TREE);
                agents.set_target(worker, errand)?;
            }
        }
        Ok(chopped)
    }

    /// A worker chops, or idles, for a while. Soldiers just wait for their next order.
    pub fn rest(&mut self, unit: AgentId, tick: u64) {
        self.workers.entry(unit).and_modify(|until| *until = Some(tick + TICKS_TO_CHOP));
    }

    /// Once a second, each team's threat map follows the other's squads.
    pub fn paint_threats(
        &mut self,
        tick: u64,
        views: &mut [Grid],
        agents: &Agents,
    ) -> Result<(), Error> {
        let team = (tick % TICKS_A_SECOND) as usize;
        let Some(view) = views.get_mut(team) else { return Ok(()) };
        for enemy in self.squads.iter().filter(|squad| squad.team != team) {
            view.fill_cost(self.threat, enemy.threatened, 0.0)?;
        }
        for enemy in self.squads.iter_mut().filter(|squad| squad.team != team) {
            let Some(leader) = agents.get(enemy.members[0]) else { continue };
            let (Cell { x, y }, side) = (leader.cell(), 2 * THREAT_RANGE + 1);
            enemy.threatened =
                Rect::new(x - THREAT_RANGE as i32, y - THREAT_RANGE as i32, side, side);
            view.fill_cost(self.threat, enemy.threatened, THREAT)?;
        }
        Ok(())
    }

    /// Sends the squads whose turn it is to a new point anywhere on the map.
    pub fn order_squads(
        &self,
        tick: u64,
        views: &[Grid],
        agents: &mut Agents,
        dice: &mut Dice,
    ) -> Result<(), Error> {
        for (number, squad) in (0..).zip(&self.squads) {
            if tick % TICKS_BETWEEN_ORDERS
                != number * TICKS_BETWEEN_ORDERS / self.squads.len() as u64
            {
                continue;
            }
            let point = agents.layout().centre(dice.position(&views[squad.team], squad.mover));
            let order = Destination::point(point).priority(PLAYER_ORDER).persist(true);
            let towards_the_enemy = (if squad.team == 0 { 1.0 } else { -1.0 }, 0.0);
            let (order, formation) = match squad.role {
                Role::Tank => (order, Formation::boxed(towards_the_enemy)),
                Role::Scout => (order.pays(self.threat, 1.0), Formation::blob()),
                _ => (order, Formation::blob().keep_together(true)),
            };
            agents.send_squad(&squad.members, order, formation)?;
        }
        Ok(())
    }
}
