//! Random orders and edits. The scene judges every step, a ledger holds each order to one ending,
//! and a restored twin must keep the same digest.

use std::collections::BTreeMap;

use gridswarm::{
    AgentEvent, AgentId, Agents, Destination, Formation, Goal, Grid, LayerId, Link, Point,
    RequestQueue,
};

use super::scene::{GHOST, Kind, SOLDIER, Scene, TANK, is_under_way};
use crate::reference::{Random, seeds};

const WORK: u64 = 600;

struct Peer {
    scene: Scene,
    queue: Option<RequestQueue>,
    trees: LayerId,
    /// The orders that have yet to end, and whether each may wait for ever.
    open: BTreeMap<AgentId, bool>,
}

impl Peer {
    fn new(random: Random) -> Self {
        let mut scene = Scene::new(28, 28, random);
        scene.max_climb = scene.random.pick(&[1.0, f32::INFINITY]);
        let trees = scene.grid.add_layer("trees").unwrap();
        let queue = scene.random.chance(0.5).then(RequestQueue::new);
        let mut peer = Self { scene, queue, trees, open: BTreeMap::new() };
        (0..20).for_each(|_| peer.edit());
        (0..16).for_each(|_| peer.recruit());
        peer
    }

    fn twin(&mut self) -> Self {
        let mut scene =
            Scene::on(Grid::restore(&self.scene.grid.save()).unwrap(), self.scene.random.clone());
        scene.agents = Agents::restore(&self.scene.agents.save()).unwrap();
        scene.max_climb = self.scene.max_climb;
        let queue = self.queue.as_mut().map(|queue| RequestQueue::restore(&queue.save()).unwrap());
        Self { scene, queue, trees: self.trees, open: self.open.clone() }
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
        self.scene.add(point, Kind { speed, team, hold, ..kind });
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
        let (point, other) = (self.point(), self.anyone());
        let members: Vec<_> =
            (0..self.scene.random.pick(&[1, 1, 6])).map(|_| self.anyone()).collect();
        let Scene { agents, random, .. } = &mut self.scene;
        let (choice, persists) = (random.below(6), random.chance(0.3));
        let destination = match choice {
            0 => Destination::chase(other, random.pick(&[0.0, 3.0])),
            1 => Destination::chase_into_sight(other, 5.0, &[]),
            2 => Destination::goal(Goal::layer(self.trees).within(1.5)).claim(random.chance(0.7)),
            _ => Destination::point(point),
        };
        let destination = destination
            .persist(persists)
            .partial(random.chance(0.3))
            .keep_walking(random.chance(0.7));
        let formations =
            [Formation::blob(), Formation::line((1.0, 2.0)), Formation::boxed((0.0, 1.0))];
        let formation = random.pick(&formations[..if choice > 2 { 3 } else { 1 }]);
        match members[..] {
            [id] => agents.set_target(id, destination),
            _ => agents.send_squad(
                &members,
                destination,
                formation.keep_together(random.chance(0.3)),
            ),
        }
        .unwrap();
        self.open.extend(members.into_iter().map(|id| (id, persists)));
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
        for event in events {
            if let AgentEvent::Arrived(id) | AgentEvent::Failed(id, _) = event {
                assert!(self.open.remove(&id).is_some(), "{event:?} ends no order");
            }
        }
        for (id, agent) in self.scene.agents.iter() {
            assert_eq!(
                is_under_way(agent),
                self.open.contains_key(&id),
                "{id:?} is {:?}",
                agent.state()
            );
        }
    }
}

#[test]
fn no_wall_is_entered_and_every_order_ends_once() {
    for random in seeds(6) {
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
        while let Some((&id, _)) = host.open.iter().find(|&(_, &persists)| !persists) {
            assert!(host.scene.steps < 5000, "{id:?} never ends: {:?}", host.scene.agents.get(id));
            host.step();
        }
    }
}
