//! The units: squads that attack-move on one search, and workers that each claim a tree.

use std::collections::BTreeMap;

use gridswarm::{
    AgentId, AgentOptions, AgentState, Agents, Cell, CostMapId, Destination, Error, Formation,
    Goal, Grid, Mover, Priority, Simulation,
};
use serde::{Deserialize, Serialize};

use super::dice::Dice;
use super::land::Land;
use super::scenery::PLATEAU_HEIGHT;
use super::{TEAMS, TICKS_A_SECOND, WORLD};

const BAND_SIZE: usize = 25;
const TICKS_BETWEEN_ORDERS: u64 = 20 * TICKS_A_SECOND;
const TICKS_TO_CHOP: u64 = 3 * TICKS_A_SECOND;
/// A unit falls once it has been struck on this many ticks.
const HEALTH: u32 = 100;
/// A player's order comes before the errands that units run by themselves.
const PLAYER_ORDER: Priority = Priority(20);

#[derive(Serialize, Deserialize)]
pub struct Army {
    strength: usize,
    /// Those of workers, infantry, archers and tanks, with the range of each.
    kinds: [(AgentOptions, f64); 4],
    threat: CostMapId,
    /// Each band's members, and where the other team last saw it. Its number tells its kind and team.
    bands: BTreeMap<u64, (Vec<AgentId>, Option<Cell>)>,
    wounds: BTreeMap<AgentId, u32>,
    /// For each worker that is chopping or idle, the tick that it sets off again.
    workers: BTreeMap<AgentId, u64>,
}

impl Army {
    pub fn new(world: &mut Grid, land: &Land, units: u32) -> Result<Self, Error> {
        // Anyone can take a ramp. Those on foot can also jump down a cliff.
        let on_foot = Mover::new().max_climb(PLATEAU_HEIGHT / 2.0);
        let on_tracks = on_foot.clone().max_drop(PLATEAU_HEIGHT / 2.0).size(2, 2);
        let on_tracks = world.add_mover(on_tracks.layer_cost(land.scenery.swamp, 2.0))?;
        let on_foot = world.add_mover(on_foot)?;
        let unit = |speed| AgentOptions::new(speed).slowed_by_weights(true).collides_with(WORLD);
        let foot = |speed, range| (unit(speed).mover(on_foot).radius(0.4), range);
        let tank =
            unit(5.0).mover(on_tracks).radius(0.9).mass(8.0).turn_rate(180.0).acceleration(8.0);
        let kinds = [foot(3.0, 0.0), foot(4.0, 0.3), foot(6.0, 5.0), (tank, 3.0)];
        let (threat, (bands, wounds, workers)) =
            (world.add_cost_map("threat")?, Default::default());
        Ok(Self { strength: units as usize, kinds, threat, bands, wounds, workers })
    }

    /// Raises a new band whenever enough have fallen.
    pub fn muster(&mut self, game: &mut Simulation, dice: &mut Dice) -> Result<(), Error> {
        while game.agents().len() + BAND_SIZE <= self.strength {
            let number = self.bands.last_key_value().map_or(0, |(last, _)| last + 1);
            let (options, team) =
                (self.kinds[number as usize % 4].0, (number + number / 4) as u32 % TEAMS);
            let (options, mut members) = (options.team(team).grid(team), Vec::new());
            let camp =
                game.agents().layout().centre(dice.position(game.grid(WORLD)?, Default::default()));
            for _ in 0..BAND_SIZE {
                let place = game.free_place(camp, options)?.unwrap_or(camp);
                members.push(game.agents_mut().add(place, options)?);
            }
            let first_tick = |id| (id, u64::from(id) % TICKS_TO_CHOP);
            self.workers.extend(
                members.iter().copied().map(first_tick).filter(|_| number.is_multiple_of(4)),
            );
            self.bands.insert(number, (members, None));
        }
        Ok(())
    }

    /// Sends the workers that are done to the nearest free tree, and gives the trees that they chopped.
    pub fn send_workers(
        &mut self,
        tick: u64,
        land: &Land,
        agents: &mut Agents,
    ) -> Result<Vec<Cell>, Error> {
        let mut chopped = Vec::new();
        for (&worker, until) in self.workers.iter_mut().filter(|(_, until)| **until <= tick) {
            chopped.extend(agents.get(worker).and_then(|worker| worker.claim()));
            let beside_a_tree = Goal::layer(land.scenery.trees).within(1.5).sight(true);
            agents
                .set_target(worker, Destination::goal(beside_a_tree).claim(true).max_cost(80.0))?;
            *until = u64::MAX;
        }
        Ok(chopped)
    }

    /// A worker chops, or idles, for a while. Soldiers just wait for their next order.
    pub fn rest(&mut self, unit: AgentId, tick: u64) {
        self.workers.entry(unit).and_modify(|until| *until = tick + TICKS_TO_CHOP);
    }

    /// Each unit that is engaged strikes its enemy. Gives how many fell.
    pub fn fight(&mut self, agents: &mut Agents) -> Result<u64, Error> {
        let engaged = agents.iter().filter(|(_, unit)| unit.state() == AgentState::Engaged);
        for enemy in
            engaged.filter_map(|(_, unit)| unit.enemy().filter(|&id| agents.get(id).is_some()))
        {
            *self.wounds.entry(enemy).or_default() += 1;
        }
        let fallen: Vec<_> = self.wounds.extract_if(.., |_, wounds| *wounds >= HEALTH).collect();
        for &(unit, _) in &fallen {
            agents.remove(unit)?;
            self.workers.remove(&unit);
        }
        Ok(fallen.len() as u64)
    }

    /// Sends the squads whose turn it is to a new point, and moves their threat on the enemy's map.
    pub fn order_squads(
        &mut self,
        tick: u64,
        game: &mut Simulation,
        dice: &mut Dice,
    ) -> Result<(), Error> {
        let is_due = |number: u64| {
            !number.is_multiple_of(4) && (tick + 37 * number).is_multiple_of(TICKS_BETWEEN_ORDERS)
        };
        for (number, (members, seen)) in
            self.bands.iter_mut().filter(|(number, _)| is_due(**number))
        {
            members.retain(|&id| game.agents().get(id).is_some());
            let leader = members.first().and_then(|&id| game.agents().get(id)).cloned();
            let enemy_view = game.grid_mut(1 - (number + number / 4) as u32 % TEAMS)?;
            let was = std::mem::replace(seen, leader.as_ref().map(|leader| leader.cell()));
            for (cell, threat) in was.zip(Some(-4.0)).into_iter().chain(seen.zip(Some(4.0))) {
                enemy_view.stamp_cost(self.threat, cell, 10.0, threat)?;
            }
            let Some(leader) = leader else { continue };
            let point = game
                .agents()
                .layout()
                .centre(dice.position(game.grid(leader.grid())?, leader.mover()));
            let order = Destination::point(point).priority(PLAYER_ORDER).persist(true);
            let order = order.engage(8.0, self.kinds[*number as usize % 4].1);
            let (order, formation) = match number % 4 {
                1 => (order, Formation::blob().keep_together(true)),
                2 => (order.pays(self.threat, 1.0), Formation::blob()),
                _ => (order, Formation::boxed(point - leader.position() + (0.1, 0.0).into())),
            };
            game.agents_mut().send_squad(members, order, formation)?;
        }
        Ok(())
    }
}
