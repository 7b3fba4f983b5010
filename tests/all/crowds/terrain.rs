//! Agents among threats, cliffs and links.

use gridswarm::{
    AgentEvent, AgentState, Cell, Destination, FlowRequest, Link, Point, Rect, Status, Surroundings,
};

use super::scene::{DT, GHOST, Kind, SOLDIER, Scene, TANK, cell_of, distance};
use crate::reference::{Random, seeds};

fn links_taken(events: &[AgentEvent]) -> Vec<(Cell, Cell)> {
    let ends = |event: &AgentEvent| match *event {
        AgentEvent::TookLink { from, to, .. } => Some((from, to)),
        _ => None,
    };
    events.iter().filter_map(ends).collect()
}

#[test]
fn a_threat_is_walked_round_by_those_who_pay_it_even_if_it_comes_late() {
    for (kind, factor) in [(SOLDIER, 1.0), (GHOST, 1.0), (SOLDIER, 0.0)] {
        let mut scene = Scene::new(50, 24, Random::new(1));
        let (threat, danger) =
            (scene.grid.add_cost_map("threat").unwrap(), Rect::new(25, 6, 10, 12));
        let id = scene.add((2.5, 12.5), kind);
        let order = Destination::point((47.5, 11.5)).pays(threat, factor).persist(true);
        scene.agents.set_target(id, order).unwrap();
        scene.run(10);
        scene.grid.fill_cost(threat, danger, 20.0).unwrap();
        let mut steps_in_danger = 0;
        while scene.state(id) != AgentState::Arrived {
            scene.step();
            steps_in_danger += u32::from(danger.contains(cell_of(scene.position(id))));
            assert!(scene.steps < 320);
        }
        assert_eq!(steps_in_danger > 2, factor == 0.0, "{steps_in_danger}");
    }
}

/// A plateau that can be climbed by one ramp, on its far side.
fn plateau(random: Random) -> Scene {
    let mut scene = Scene::new(36, 24, random);
    scene.max_climb = 1.0;
    scene.grid.fill_height(Rect::new(12, 5, 12, 14), 2.0).unwrap();
    scene.grid.fill_height(Rect::new(24, 10, 2, 3), 1.0).unwrap();
    scene
}

#[test]
fn a_squad_takes_the_ramp_up_and_the_cliff_down() {
    for (random, speed) in seeds(2).zip([4.0, 12.0].into_iter().cycle()) {
        let mut scene = plateau(random);
        let kinds =
            [[Kind { speed, ..TANK }; 2].as_slice(), &[Kind { speed, ..SOLDIER }; 20]].concat();
        let squad = scene.march(&kinds, (6.0, 12.0), (16.0, 12.0));
        let up = scene.play((2400.0 / speed) as u32);
        assert_eq!(scene.count(AgentState::Arrived), 22);
        assert!(
            scene.positions().into_iter().all(|place| scene.grid.height(cell_of(place)) == 2.0)
        );
        scene.agents.send_squad(&squad, Point::new(5.0, 12.0), Default::default()).unwrap();
        scene.play(up + (480.0 / speed) as u32);
        assert_eq!(scene.count(AgentState::Arrived), 22);
    }
}

#[test]
fn nobody_is_pushed_up_a_cliff_or_jostled_off_one() {
    for (at, height) in [((11.5, 12.0), 0.0), ((12.5, 5.5), 2.0)] {
        let mut scene = plateau(Random::new(2));
        (0..20).for_each(|_| _ = scene.add(at, SOLDIER));
        scene.come_to_rest();
        assert!(
            scene.positions().into_iter().all(|place| scene.grid.height(cell_of(place)) == height)
        );
    }
}

const PORTAL: (Cell, Cell) = (Cell::new(11, 4), Cell::new(24, 14));

/// Two rooms that only the portal joins.
fn rooms(random: Random) -> Scene {
    let mut scene = Scene::new(36, 20, random);
    scene.grid.fill_solid(Rect::new(17, 0, 2, 20), true);
    scene.grid.add_link(Link::new(PORTAL.0, PORTAL.1, 1.0)).unwrap();
    scene
}

#[test]
fn an_agent_says_when_it_takes_a_link_on_a_path_or_a_field() {
    for (kind, on_field) in [(SOLDIER, false), (GHOST, false), (SOLDIER, true), (GHOST, true)] {
        let mut scene = rooms(Random::new(3));
        let (id, goal) = (scene.add((2.5, 15.5), kind), Cell::new(33, 3));
        let fields = [scene.grid.flow_field(&FlowRequest::towards(goal)).unwrap()];
        if on_field { scene.agents.follow_field(id, 0) } else { scene.agents.set_target(id, goal) }
            .unwrap();
        let surroundings = Surroundings::from(&scene.grid).fields(&fields);
        let step = |_| {
            let events = scene.agents.step(DT, surroundings, &mut scene.solver).unwrap();
            assert!(distance(scene.agents.get(id).unwrap().velocity(), Point::new(0.0, 0.0)) < 4.5);
            events
        };
        let events: Vec<_> = (0..200).flat_map(step).collect();
        assert_eq!(
            (links_taken(&events), events.last()),
            (vec![PORTAL], Some(&AgentEvent::Arrived(id)))
        );
        assert_eq!(scene.position(id), Point::new(33.5, 3.5));
    }
}

#[test]
fn two_squads_pass_each_other_through_one_portal() {
    for random in seeds(2) {
        let mut scene = rooms(random);
        scene.march(&[SOLDIER; 15], (6.0, 8.0), (30.0, 5.0));
        scene.march(&[SOLDIER; 15], (29.0, 11.0), (5.0, 15.0));
        assert_eq!(links_taken(&scene.run(350)).len(), 30);
        assert_eq!(scene.count(AgentState::Arrived), 30);
    }
}

#[test]
fn a_link_that_is_removed_breaks_the_path() {
    for kind in [SOLDIER, GHOST] {
        let mut scene = rooms(Random::new(4));
        let id = scene.add((2.5, 15.5), kind);
        scene.agents.set_target(id, Cell::new(33, 3)).unwrap();
        scene.run(20);
        scene.grid.remove_links(PORTAL.0, PORTAL.1).unwrap();
        assert_eq!(scene.step().last(), Some(&AgentEvent::Failed(id, Status::Unreachable)));
    }
}
