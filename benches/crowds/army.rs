//! Squads of bodies at random places on a map, idle or on the march.

use gridswarm::{
    AgentId, AgentOptions, Agents, Cell, Formation, Grid, MoverId, Point, Rect, Solver,
};

use super::Random;

pub const DT: f64 = 0.05;
pub const SQUAD: usize = 50;
pub const SOLDIER: AgentOptions = AgentOptions::new(4.0).radius(0.4);

pub struct Squad {
    pub members: Vec<AgentId>,
    pub camp: Point,
    pub goal: Point,
}

pub struct Army {
    pub grid: Grid,
    pub agents: Agents,
    pub squads: Vec<Squad>,
    pub solver: Solver,
}

impl Army {
    /// `count` bodies that share out `teams` squad by squad. Each squad's goal is at least a quarter
    /// of the map away. A map that is too small has fewer.
    pub fn idle(grid: &Grid, count: usize, teams: u32, threads: usize) -> Self {
        let (mut agents, mut random, mut squads) = (Agents::default(), Random(7), Vec::new());
        let mut vacant = grid.clone();
        for _ in 0..count {
            let (camp, goal) = (random.open_cell(grid), random.open_cell(grid));
            let is_free = |&cell: &Cell| {
                vacant.can_stand(MoverId::DEFAULT, cell)
                    && grid.connected(MoverId::DEFAULT, cell, goal)
            };
            let cells = Rect::new(camp.x - 4, camp.y - 4, 8, 8).cells();
            let cells: Vec<_> = cells.filter(is_free).take(SQUAD).collect();
            let length = camp.x.abs_diff(goal.x).max(camp.y.abs_diff(goal.y));
            if cells.len() < SQUAD || length < grid.bounds().width.min(512) / 4 {
                continue;
            }
            let (options, layout) = (SOLDIER.team(squads.len() as u32 % teams), *agents.layout());
            let mut recruit = |&cell: &Cell| {
                vacant.fill_solid(Rect::new(cell.x, cell.y, 1, 1), true);
                agents.add(layout.centre(cell), options).expect("a soldier")
            };
            let members = cells.iter().map(&mut recruit).collect();
            squads.push(Squad { members, camp: layout.centre(camp), goal: layout.centre(goal) });
            if agents.len() >= count {
                break;
            }
        }
        let solver = Solver::with_threads(threads).expect("threads");
        Self { grid: grid.clone(), agents, squads, solver }
    }

    /// One team, two seconds after it set off.
    pub fn marching(grid: &Grid, count: usize, threads: usize) -> Self {
        let mut army = Self::idle(grid, count, 1, threads);
        for Squad { members, goal, .. } in &army.squads {
            army.agents.send_squad(members, *goal, Formation::blob()).expect("an order");
        }
        (0..40).for_each(|_| army.step());
        army
    }

    pub fn step(&mut self) {
        self.agents.step(DT, &self.grid, &mut self.solver).expect("a step");
    }
}
