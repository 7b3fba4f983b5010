//! Random orders of every kind, edits, spawns and removals. The scene judges every step, a ledger
//! holds each order to one true ending, and a restored twin must keep the same digest.

use std::collections::{BTreeMap, VecDeque};

use gridswarm::{
    AgentEvent, AgentId, AgentState, Agents, Corners, Destination, Formation, Goal, Grid, LayerId,
    Link, Point, Rect, RequestQueue, Solver,
};

use super::scene::{GHOST, Kind, SOLDIER, Scene, TANK, is_under_way};
use crate::reference::{Random, seeds};

const WORK: u64 = 600;

/// What must be so of a unit when it says that it has arrived.
#[derive(Clone, Copy, Debug)]
enum Promise {
    Point(Point),
    Band(Rect, f64, f64),
    Tree,
    InRange(AgentId, f64),
    Away(AgentId, f64),
}

#[derive(Clone, Copy, Debug)]
struct Open {
    promise: Promise,
    may_go_on: bool,
    engages: bool,
}

struct Peer {
    scene: Scene,
    queue: Option<RequestQueue>,
    trees: LayerId,
    /// Each unit's orders that have yet to end, and the last that ended.
    open: BTreeMap<AgentId, VecDeque<Open>>,
    ended: BTreeMap<AgentId, Open>,
    /// For how many steps in a row each has had an answer.
    searching: BTreeMap<AgentId, u32>,
}

impl Peer {
    fn new(random: Random) -> Self {
        let mut scene = Scene::new(28, 28, random);
        scene.max_climb = scene.random.pick(&[1.0, f32::INFINITY]);
        let trees = scene.grid.add_layer("trees").unwrap();
        let queue = scene.random.chance(0.5).then(RequestQueue::new);
        scene.corners = scene.random.pick(&[
            Corners::Strict,
            Corners::Strict,
            Corners::Relaxed,
            Corners::Never,
        ]);
        let (open, ended, searching) = Default::default();
        let mut peer = Self { scene, queue, trees, open, ended, searching };
        (0..20).for_each(|_| peer.edit());
        (0..16).for_each(|_| peer.recruit());
        peer
    }

    fn twin(&mut self) -> Self {
        let mut scene =
            Scene::on(Grid::restore(&self.scene.grid.save()).unwrap(), self.scene.random.clone());
        scene.agents = Agents::restore(&self.scene.agents.save()).unwrap();
        (scene.max_climb, scene.corners) = (self.scene.max_climb, self.scene.corners);
        scene.solver = Solver::with_threads(3).unwrap();
        let queue = self.queue.as_mut().map(|queue| RequestQueue::restore(&queue.save()).unwrap());
        Self {
            scene,
            queue,
            trees: self.trees,
            open: self.open.clone(),
            ended: self.ended.clone(),
            searching: self.searching.clone(),
        }
    }

    fn point(&mut self) -> Point {
        Point::new(self.scene.random.fraction() * 28.0, self.scene.random.fraction() * 28.0)
    }

    fn anyone(&mut self) -> AgentId {
        let ids: Vec<_> = self.scene.agents.iter().map(|(id, _)| id).collect();
        self.scene.random.pick(&ids)
    }

    fn recruit(&mut self) {
        let (point, random) = (self.point(), &mut self.scene.random);
        let kind = random.pick(&[SOLDIER, SOLDIER, Kind { radius: 0.2, ..SOLDIER }, TANK, GHOST]);
        let (team, hold) = (random.chance(0.2).into(), random.chance(0.1));
        let speed = random.pick(&[4.0, 6.0, 13.0]);
        let (mass, is_vehicle) =
            (random.pick(&[1.0, 1.0, 5.0]), kind.radius > 0.0 && random.chance(0.2));
        let id = self.scene.add(point, Kind { speed, team, hold, ..kind });
        self.scene.equip(&[id], |it| {
            if is_vehicle { it.turn_rate(200.0).acceleration(20.0) } else { it }.mass(mass)
        });
    }

    fn edit(&mut self) {
        let Scene { grid, random, .. } = &mut self.scene;
        let (rect, ends) =
            (random.rect(grid.bounds(), 5), [(); 2].map(|()| random.cell(grid.bounds())));
        match random.below(10) {
            0 => grid.fill_weight(rect, random.pick(&[0.0, 0.5, 4.0])).unwrap(),
            1 => grid.fill_height(rect, random.pick(&[0.0, 1.0, 2.0])).unwrap(),
            2 => grid.fill_layer(self.trees, rect, random.chance(0.7)).unwrap(),
            3 if ends[0] != ends[1] => {
                grid.add_link(Link::new(ends[0], ends[1], 1.0).one_way(random.chance(0.5)))
                    .unwrap();
            }
            _ => grid.fill_solid(rect, random.chance(0.5)),
        }
    }

    fn order(&mut self) {
        let (point, via, other) = (self.point(), [self.point(), self.point()], self.anyone());
        let mut members: Vec<_> =
            (0..self.scene.random.pick(&[1, 1, 6])).map(|_| self.anyone()).collect();
        members.sort_unstable();
        members.dedup();
        let Scene { agents, random, grid, .. } = &mut self.scene;
        let (choice, range, rect) =
            (random.below(9), random.pick(&[0.0, 3.0]), random.rect(grid.bounds(), 4));
        let (destination, promise) = match choice {
            0 => (Destination::chase(other, range), Promise::InRange(other, range)),
            1 => (Destination::chase_into_sight(other, 5.0, &[]), Promise::InRange(other, 5.0)),
            2 => (Destination::flee(other, 6.0), Promise::Away(other, 6.0)),
            3 => (
                Destination::goal(Goal::layer(self.trees).within(1.5)).claim(random.chance(0.7)),
                Promise::Tree,
            ),
            4 => {
                let goal = Goal::rect(rect).at_least(range).within(range + 1.5);
                (goal.into(), Promise::Band(rect, range, range + 1.5))
            }
            _ => (point.into(), Promise::Point(point)),
        };
        let [persists, patrols, engages, after] =
            [0.3, 0.1, 0.2, 0.15].map(|chance| random.chance(chance));
        let patrols = patrols && choice > 2;
        let destination = if engages { destination.engage(5.0, range + 0.3) } else { destination };
        let destination = (destination.persist(persists).patrol(patrols).after(after))
            .via(via.into_iter().take(random.pick(&[0, 0, 0, 2])))
            .partial(random.chance(0.3))
            .keep_walking(random.chance(0.7));
        let formations =
            [Formation::blob(), Formation::line((1.0, 2.0)), Formation::boxed((0.0, 1.0))];
        let formation = random.pick(&formations[..if choice > 4 { 3 } else { 1 }]);
        match members[..] {
            [id] => agents.set_target(id, destination),
            _ => agents.send_squad(
                &members,
                destination,
                formation.keep_together(random.chance(0.3)),
            ),
        }
        .unwrap();
        // Nobody dies here, and a quarry may patrol.
        let may_go_on = persists || patrols || choice < 3;
        for id in members {
            let open = self.open.entry(id).or_default();
            open.retain(|_| after);
            open.push_back(Open { promise, may_go_on, engages });
        }
    }

    fn is_kept(&self, id: AgentId, promise: Promise) -> bool {
        let (scene, slack) = (&self.scene, 1e-9);
        let trees =
            scene.grid.bounds().cells().filter(|&cell| scene.grid.in_layer(self.trees, cell));
        match promise {
            // Six of the largest stand in a line that is 13 cells long, or longer among walls.
            Promise::Point(point) => scene.position(id).distance(point) < 14.0,
            Promise::Band(rect, min, max) => {
                (min..=max).contains(&scene.distance_to(id, rect.cells()))
            }
            Promise::Tree => scene.distance_to(id, trees) <= 1.5,
            Promise::InRange(other, range) => scene.gap(id, other) <= range.max(0.05) + slack,
            Promise::Away(other, distance) => scene.gap(id, other) >= distance - slack,
        }
    }

    fn meddle(&mut self) {
        let (id, point) = (self.anyone(), self.point());
        match self.scene.random.below(40) {
            0..4 => self.order(),
            4..8 => self.edit(),
            8 => {
                self.scene.agents.remove(id).unwrap();
                self.open.remove(&id);
                self.recruit();
            }
            9 => self.scene.agents.set_position(id, point).unwrap(),
            11 => {
                let allied = self.scene.random.chance(0.3);
                self.scene.agents.set_allied(0, 1, allied);
            }
            10 => {
                let other = self.anyone();
                let options = self.scene.agents.get(other).unwrap().options();
                self.scene.agents.set_options(id, options).unwrap();
            }
            _ => {}
        }
    }

    fn step(&mut self) {
        let events = match &mut self.queue {
            Some(queue) => self.scene.tick(queue, WORK),
            None => self.scene.step(),
        };
        let mut searching = BTreeMap::new();
        for event in events {
            match event {
                AgentEvent::Arrived(id) | AgentEvent::Failed(id, _) => {
                    let open = self.open.get_mut(&id).and_then(VecDeque::pop_front);
                    let open = open.unwrap_or_else(|| panic!("{event:?} ends no order"));
                    let is_false =
                        event == AgentEvent::Arrived(id) && !self.is_kept(id, open.promise);
                    assert!(!is_false, "{open:?} is not met: {:?}", self.scene.agents.get(id));
                    self.ended.insert(id, open);
                }
                AgentEvent::Displaced(id) => {
                    self.open.entry(id).or_default().push_front(self.ended[&id])
                }
                AgentEvent::Answered { agent, .. } => {
                    let steps = self.searching.get(&agent).map_or(1, |steps| steps + 1);
                    assert!(
                        steps < 12,
                        "it searches on every step: {:?}",
                        self.scene.agents.get(agent)
                    );
                    searching.insert(agent, steps);
                }
                _ => {}
            }
        }
        self.searching = searching;
        for (id, agent) in self.scene.agents.iter() {
            let count = self.open.get(&id).map_or(0, VecDeque::len);
            assert_eq!(
                usize::from(is_under_way(agent)) + agent.queued_orders().len(),
                count,
                "{agent:?}"
            );
            if agent.state() == AgentState::Engaged {
                assert!(
                    self.scene.gap(id, agent.enemy().unwrap())
                        <= agent.order().unwrap().engagement().unwrap().range
                );
            }
        }
    }

    /// One whose order must end, and has not.
    fn unfinished(&self) -> Option<AgentId> {
        let is_peace = self.scene.agents.are_friends(0, 1);
        let must_end = |open: &VecDeque<Open>| {
            open.front().is_some_and(|open| !open.may_go_on && (is_peace || !open.engages))
        };
        self.open.iter().find(|(_, open)| must_end(open)).map(|(&id, _)| id)
    }
}

#[test]
fn no_wall_is_entered_and_every_order_ends_once_and_truly() {
    for random in seeds(40) {
        let mut host = Peer::new(random);
        for _ in 0..150 {
            host.meddle();
            host.step();
        }
        let mut guest = host.twin();
        for step in 0..100 {
            for peer in [&mut host, &mut guest] {
                peer.meddle();
                peer.step();
            }
            assert!(step % 10 != 9 || host.scene.agents.digest() == guest.scene.agents.digest());
        }
        for is_peace in [false, true] {
            host.scene.agents.set_allied(0, 1, is_peace);
            while let Some(id) = host.unfinished() {
                assert!(
                    host.scene.steps < 5000,
                    "{id:?} never ends: {:?}",
                    host.scene.agents.get(id)
                );
                host.step();
            }
        }
    }
}
