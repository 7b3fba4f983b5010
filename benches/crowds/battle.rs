//! Four teams on attack-move, whose fallen are replaced at their camps.

use gridswarm::{AgentId, AgentState, Destination, Formation, Grid};

use super::army::{Army, SQUAD, Squad};

/// The steps for which one enemy must be engaged with a unit to kill it.
const HEALTH: i32 = 200;

pub struct Battle {
    pub army: Army,
    /// By id: each unit's squad, and what it can still take.
    units: Vec<(usize, i32)>,
    pub deaths: usize,
}

/// Every third squad shoots, and the others fight hand to hand.
fn order(number: usize, squad: &Squad) -> Destination<'static> {
    Destination::point(squad.goal).engage(8.0, if number.is_multiple_of(3) { 5.0 } else { 0.3 })
}

impl Battle {
    pub fn new(grid: &Grid, count: usize) -> Self {
        let mut army = Army::idle(grid, count, 4, 1);
        for (number, squad) in army.squads.iter().enumerate() {
            let order = order(number, squad);
            army.agents.send_squad(&squad.members, order, Formation::blob()).expect("an order");
        }
        let units = (0..army.agents.len()).map(|id| (id / SQUAD, HEALTH)).collect();
        Self { army, units, deaths: 0 }
    }

    /// Deals damage and replaces the fallen. Returns how many are engaged.
    pub fn strike(&mut self) -> usize {
        let Army { agents, grid, squads, .. } = &mut self.army;
        let engaged = agents.iter().filter(|(_, unit)| unit.state() == AgentState::Engaged);
        let struck: Vec<AgentId> = engaged.filter_map(|(_, unit)| unit.enemy()).collect();
        for &id in &struck {
            let (number, health) = &mut self.units[u64::from(id) as usize];
            *health -= 1;
            if *health == 0 {
                let (number, options) = (*number, agents.get(id).expect("a unit").options());
                let (squad, order) = (&squads[number], order(number, &squads[number]));
                agents.remove(id).expect("a unit");
                let place = agents.free_place(squad.camp, options, &*grid).expect("a search");
                let id = agents.add(place.unwrap_or(squad.camp), options).expect("a soldier");
                agents.set_target(id, order).expect("an order");
                self.units.push((number, HEALTH));
                self.deaths += 1;
            }
        }
        struck.len()
    }
}
