//! A crowd on a map, judged after every step by plain geometry.

use std::collections::BTreeMap;

use gridswarm::{
    Agent, AgentEvent, AgentId, AgentOptions, AgentState, Agents, Budget, Cell, Corners,
    Destination, Formation, Grid, Mover, Point, RequestQueue, Solver,
};

use crate::reference::Random;

pub const DT: f64 = 0.05;

pub fn distance(one: Point, other: Point) -> f64 {
    (one.x - other.x).hypot(one.y - other.y)
}

/// How far a disc reaches into solid cells.
pub fn depth_in_walls(grid: &Grid, Point { x, y }: Point, radius: f64) -> f64 {
    let span = |middle: f64| (middle - radius).floor() as i32..=(middle + radius).floor() as i32;
    let gap = |at: f64, cell: i32| (f64::from(cell) - at).max(at - f64::from(cell) - 1.0).max(0.0);
    let cells = span(x).flat_map(|column| span(y).map(move |row| Cell::new(column, row)));
    let walls = cells.filter(|&cell| grid.is_solid(cell));
    walls.map(|wall| radius - gap(x, wall.x).hypot(gap(y, wall.y))).fold(0.0, f64::max)
}

pub fn cell_of(point: Point) -> Cell {
    Cell::new(point.x.floor() as i32, point.y.floor() as i32)
}

pub fn is_under_way(agent: &Agent) -> bool {
    agent.state().is_under_way()
}

/// What the units of a scene are like. Each one's speed is within a tenth of `speed`.
#[derive(Clone, Copy)]
pub struct Kind {
    pub radius: f64,
    pub speed: f64,
    pub team: u32,
    pub hold: bool,
}

pub const SOLDIER: Kind = Kind { radius: 0.4, speed: 4.0, team: 0, hold: false };
pub const GHOST: Kind = Kind { radius: 0.0, ..SOLDIER };
pub const TANK: Kind = Kind { radius: 0.9, ..SOLDIER };

pub struct Scene {
    pub grid: Grid,
    pub agents: Agents,
    pub random: Random,
    pub solver: Solver,
    /// That of every unit's mover.
    pub max_climb: f32,
    pub corners: Corners,
    pub steps: u32,
    /// The step of the last in which a unit moved.
    pub last_motion: u32,
    moves: u32,
    reversals: u32,
    last_moves: BTreeMap<AgentId, (f64, f64)>,
}

/// A test that fails shows where everyone was.
impl Drop for Scene {
    fn drop(&mut self) {
        for (id, agent) in self.agents.iter().filter(|_| std::thread::panicking()) {
            let Point { x, y } = agent.position();
            eprintln!("{id} of radius {} at {x:.2},{y:.2}: {}", agent.radius(), agent.state());
        }
    }
}

impl Scene {
    pub fn new(width: u32, height: u32, random: Random) -> Self {
        Self::on(Grid::new(width, height).unwrap(), random)
    }

    pub fn on(grid: Grid, random: Random) -> Self {
        let (agents, solver) = (Agents::default(), Solver::with_threads(1).unwrap());
        let (max_climb, last_moves) = (f32::INFINITY, BTreeMap::new());
        Self {
            grid,
            agents,
            random,
            solver,
            max_climb,
            corners: Corners::Strict,
            steps: 0,
            last_motion: 0,
            moves: 0,
            reversals: 0,
            last_moves,
        }
    }

    /// Makes the cells solid whose middle passes `test`.
    pub fn build(&mut self, test: impl Fn(f64, f64) -> bool) {
        for cell in self.grid.bounds().cells() {
            if test(f64::from(cell.x) + 0.5, f64::from(cell.y) + 0.5) {
                self.grid.set_solid(cell, true).unwrap();
            }
        }
    }

    pub fn add(&mut self, position: impl Into<Point>, kind: Kind) -> AgentId {
        let side = (2.0 * kind.radius).ceil().max(1.0) as u32;
        let mover = Mover::new().size(side, side).corners(self.corners);
        let mover =
            if self.max_climb.is_finite() { mover.max_climb(self.max_climb) } else { mover };
        let mover = self.grid.add_mover(mover).unwrap();
        let speed = kind.speed * (0.9 + 0.2 * self.random.fraction());
        let options = AgentOptions::new(speed).mover(mover).radius(kind.radius);
        self.agents.add(position, options.team(kind.team).hold(kind.hold)).unwrap()
    }

    /// Adds units on the free ground nearest to a point.
    pub fn gather(&mut self, kinds: &[Kind], (x, y): (f64, f64)) -> Vec<AgentId> {
        let offsets =
            (-30..=30).flat_map(|i| (-30..=30).map(move |j| (f64::from(i), f64::from(j))));
        let mut jitter = || self.random.fraction() / 5.0;
        let mut spots: Vec<_> = offsets
            .map(|(i, j)| Point::new(x + i / 2.0 + jitter(), y + j / 2.0 + jitter()))
            .collect();
        let centre = Point::new(x, y);
        spots.sort_by(|&one, &other| distance(one, centre).total_cmp(&distance(other, centre)));
        let near = |(_, agent): (_, &Agent)| {
            (distance(agent.position(), centre) < 25.0).then(|| (agent.position(), agent.radius()))
        };
        let mut taken: Vec<_> = self.agents.iter().filter_map(near).collect();
        let mut place = |kind: Kind| {
            let is_free = |&&spot: &&Point| {
                taken
                    .iter()
                    .rev()
                    .all(|&(at, radius)| distance(spot, at) > radius + kind.radius + 0.1)
                    && depth_in_walls(&self.grid, spot, kind.radius + 0.05) == 0.0
            };
            let spot = *spots.iter().find(is_free).expect("there is room");
            taken.push((spot, kind.radius));
            self.add(spot, kind)
        };
        kinds.iter().map(|&kind| place(kind)).collect()
    }

    /// Gathers a squad and sends it to a point.
    pub fn march(&mut self, kinds: &[Kind], from: (f64, f64), to: (f64, f64)) -> Vec<AgentId> {
        let squad = self.gather(kinds, from);
        self.agents.send_squad(&squad, Destination::point(to), Formation::blob()).unwrap();
        squad
    }

    /// Changes the settings of some units.
    pub fn equip(&mut self, ids: &[AgentId], change: impl Fn(AgentOptions) -> AgentOptions) {
        for &id in ids {
            let options = change(self.agents.get(id).unwrap().options());
            self.agents.set_options(id, options).unwrap();
        }
    }

    pub fn send<'a>(&mut self, ids: &[AgentId], order: impl Into<Destination<'a>>) {
        self.agents.send_squad(ids, order, Formation::blob()).unwrap();
    }

    /// Between the edges of two units.
    pub fn gap(&self, one: AgentId, other: AgentId) -> f64 {
        let [one, other] = [one, other].map(|id| self.agents.get(id).unwrap());
        distance(one.position(), other.position()) - one.radius() - other.radius()
    }

    /// From the cells that a unit stands on to the nearest of these.
    pub fn distance_to(&self, id: AgentId, targets: impl Iterator<Item = Cell>) -> f64 {
        let unit = self.agents.get(id).unwrap();
        let side =
            self.grid.mover(unit.mover()).map_or(1.0, |_| (2.0 * unit.radius()).ceil().max(1.0));
        let corner = cell_of(unit.position() - Point::new(side - 1.0, side - 1.0) / 2.0);
        let along = |from: i32, to: i32| {
            f64::from(from - to).max(f64::from(to - from) - (side - 1.0)).max(0.0)
        };
        targets
            .map(|to| along(corner.x, to.x).hypot(along(corner.y, to.y)))
            .fold(f64::INFINITY, f64::min)
    }

    pub fn position(&self, id: AgentId) -> Point {
        self.agents.get(id).unwrap().position()
    }

    pub fn positions(&self) -> Vec<Point> {
        self.agents.iter().map(|(_, agent)| agent.position()).collect()
    }

    pub fn state(&self, id: AgentId) -> AgentState {
        self.agents.get(id).unwrap().state()
    }

    pub fn count(&self, state: AgentState) -> usize {
        self.agents.iter().filter(|(_, agent)| agent.state() == state).count()
    }

    /// The share of moves that turned back on the one before.
    pub fn reversing(&self) -> f64 {
        f64::from(self.reversals) / f64::from(self.moves.max(1))
    }

    pub fn step(&mut self) -> Vec<AgentEvent> {
        let before = self.positions();
        let events = self.agents.step(DT, &self.grid, &mut self.solver).unwrap();
        self.judge(&before, &events);
        events
    }

    /// The same with a tick of `queue` before it.
    pub fn tick(&mut self, queue: &mut RequestQueue, work: u64) -> Vec<AgentEvent> {
        let before = self.positions();
        queue.tick(&mut self.solver, &self.grid, &(), Budget::work(work));
        let events = self.agents.step(DT, &self.grid, (queue, &mut self.solver)).unwrap();
        self.judge(&before, &events);
        events
    }

    pub fn run(&mut self, steps: u32) -> Vec<AgentEvent> {
        (0..steps).flat_map(|_| self.step()).collect()
    }

    /// Checks what is promised of the step that took the agents from `before`.
    fn judge(&mut self, before: &[Point], events: &[AgentEvent]) {
        self.steps += 1;
        let (step, earlier) = (self.steps, std::mem::take(&mut self.last_moves));
        let mut discs = Vec::new();
        for ((id, agent), &from) in self.agents.iter().zip(before) {
            let (to, radius) = (agent.position(), agent.radius());
            let (length, shift) = (distance(from, to), (to.x - from.x, to.y - from.y));
            let is_own_link =
                |event: &_| matches!(*event, AgentEvent::TookLink { agent, .. } if agent == id);
            let took_link = events.iter().any(is_own_link);
            let is_too_fast = length > 1.25 * agent.max_speed() * DT && !took_link;
            assert!(!is_too_fast, "step {step}: {id:?} moves {length}: {agent:?}");
            let in_wall = |place| {
                depth_in_walls(&self.grid, place, radius) > 1e-3
                    || self.grid.is_solid(cell_of(place))
            };
            assert!(!in_wall(to) || in_wall(from), "step {step}: {id:?} enters a wall at {to:?}");
            let is_excused = took_link || in_wall(from) || radius > 0.5;
            assert!(
                is_excused || self.climb(from, to) <= self.max_climb,
                "step {step}: {id:?} climbs to {to:?}"
            );
            if length > 0.0 {
                self.last_motion = step;
            }
            if length > 0.1 * agent.max_speed() * DT {
                let last = earlier.get(&id).unwrap_or(&(0.0, 0.0));
                self.moves += 1;
                self.reversals += u32::from(shift.0 * last.0 + shift.1 * last.1 < 0.0);
                self.last_moves.insert(id, shift);
            }
            discs.extend((radius > 0.0).then_some((to, from, radius, id)));
        }
        discs.sort_by(|one, other| one.0.x.total_cmp(&other.0.x));
        let widest = discs.iter().fold(0.0, |widest, disc| disc.2.max(widest));
        for (index, &(to, from, radius, id)) in discs.iter().enumerate() {
            let near =
                discs[index + 1..].iter().take_while(|other| other.0.x - to.x < radius + widest);
            for &(other_to, other_from, other_radius, other) in near {
                let least = 0.9 * (radius + other_radius);
                let is_apart =
                    distance(to, other_to) >= least || distance(from, other_from) < least;
                assert!(is_apart, "step {step}: {id:?} and {other:?} overlap at {to:?}");
            }
        }
    }

    /// The highest step on the gentler way between two cells that touch.
    fn climb(&self, from: Point, to: Point) -> f32 {
        let height = |point| self.grid.height(cell_of(point));
        let by = |turn| (height(turn) - height(from)).max(height(to) - height(turn));
        by(Point::new(from.x, to.y)).min(by(Point::new(to.x, from.y)))
    }

    /// Steps until every order has ended, which must be by `deadline`. Gives that step.
    #[track_caller]
    pub fn play(&mut self, deadline: u32) -> u32 {
        while let Some((id, agent)) = { self.agents.iter().find(|(_, agent)| is_under_way(agent)) }
        {
            assert!(self.steps < deadline, "{id:?} is still at {:?}", agent.position());
            self.step();
        }
        self.steps
    }

    /// Steps until nothing has moved for two seconds, which must be soon.
    #[track_caller]
    pub fn come_to_rest(&mut self) {
        let deadline = self.steps + 400;
        while self.steps < self.last_motion + 40 {
            assert!(self.steps < deadline, "units still move");
            self.step();
        }
    }

    /// How far a squad reaches from a point, over the radius that it could pack into.
    pub fn spread(&self, squad: &[AgentId], goal: impl Into<Point>) -> f64 {
        let (goal, members) = (goal.into(), squad.iter().map(|&id| self.agents.get(id).unwrap()));
        let packed =
            (members.clone().map(|unit| unit.radius().powi(2)).sum::<f64>() / 0.9069).sqrt();
        let reach = members.map(|unit| distance(unit.position(), goal) + unit.radius());
        reach.fold(0.0, f64::max) / packed
    }
}
