//! Places round goals in awkward spots.

use gridswarm::{AgentEvent, AgentState, Cell, Destination, Goal, Link, Point, Rect, Status};

use super::scene::{Kind, SOLDIER, Scene, TANK};
use crate::reference::{Random, seeds};

/// How many have arrived, each of which must be within `max` of `target`.
#[track_caller]
fn placed(scene: &Scene, target: Rect, max: f64) -> usize {
    let arrived = scene.agents.iter().filter(|(_, unit)| unit.state() == AgentState::Arrived);
    arrived
        .inspect(|&(id, _)| assert!(scene.distance_to(id, target.cells()) <= max, "{id} is out"))
        .count()
}

#[test]
fn a_dead_end_fills_from_the_back() {
    for random in seeds(3) {
        let mut scene = Scene::new(36, 21, random);
        scene.build(|x, y| x > 22.0 && !(y == 10.5 && x < 31.0));
        let (squad, ore) = (scene.gather(&[SOLDIER; 9], (8.0, 6.0)), Rect::new(31, 10, 1, 1));
        scene.send(&squad, Goal::rect(ore).within(6.0));
        scene.play(500);
        // Six cells hold seven, if they press up.
        let (placed, blocked) =
            (placed(&scene, ore, 6.0), scene.count(AgentState::Failed(Status::Blocked)));
        assert!(placed >= 6 && placed + blocked == 9, "{placed} and {blocked}");
    }
}

#[test]
fn nobody_settles_in_the_only_way_out_of_a_friend() {
    for (random, x) in seeds(4).zip([4.5, 4.6, 4.8, 5.2].into_iter().cycle()) {
        let mut scene = Scene::new(40, 9, random);
        scene.build(|x, y| x < 4.0 && (x, y) != (3.5, 4.5));
        let squad = [(x, 4.5), (3.41, 4.5)].map(|at| scene.add(at, SOLDIER));
        scene.send(&squad, Goal::cells(vec![Cell::new(4, 4), Cell::new(36, 4)]));
        scene.play(400);
        assert_eq!(scene.count(AgentState::Arrived), 2, "from {x}");
    }
}

#[test]
fn a_keep_behind_a_gate_is_surrounded_once_that_opens() {
    for random in seeds(3) {
        let mut scene = Scene::new(44, 30, random);
        let (keep, gate) = (Rect::new(29, 13, 4, 4), Rect::new(24, 8, 1, 2));
        scene.build(|x, y| (x - 31.0).abs().max((y - 15.0).abs()) > 6.0 && x > 24.0);
        scene.grid.fill_solid(Rect::new(24, 0, 1, 30), true);
        scene.grid.fill_solid(keep, true);
        let squad = scene.gather(&[SOLDIER; 18], (10.0, 15.0));
        scene.send(&squad, Destination::goal(Goal::rect(keep).within(1.5)).persist(true));
        scene.run(30);
        scene.grid.fill_solid(Rect { y: gate.y + 2, ..gate }, false);
        scene.play(450);
        assert_eq!(placed(&scene, keep, 1.5), 18);
    }
}

#[test]
fn bodies_of_three_sizes_and_speeds_share_a_firing_line() {
    for random in seeds(3) {
        let mut scene = Scene::new(56, 36, random);
        let (tower, scout) = (Rect::new(40, 17, 2, 2), Kind { radius: 0.2, speed: 7.0, ..SOLDIER });
        scene.grid.fill_solid(tower, true);
        let kinds = [&[Kind { speed: 3.0, ..TANK }; 6][..], &[SOLDIER; 16], &[scout; 20]].concat();
        let squad = scene.gather(&kinds, (10.0, 18.0));
        scene.send(&squad, Goal::rect(tower).at_least(2.0).within(5.0));
        scene.play(450);
        assert_eq!(placed(&scene, tower, 5.0), 42);
        assert!(squad.iter().all(|&id| scene.distance_to(id, tower.cells()) >= 2.0));
    }
}

#[test]
fn those_whose_places_are_built_over_take_others() {
    for (random, delay) in seeds(4).zip([95, 200].into_iter().cycle()) {
        let mut scene = Scene::new(44, 30, random);
        let hall = Rect::new(30, 11, 7, 7);
        scene.grid.fill_solid(hall, true);
        let squad = scene.gather(&[SOLDIER; 14], (8.0, 15.0));
        scene.send(&squad, Goal::rect(hall).within(1.5));
        let mut events = scene.run(delay);
        scene.grid.fill_solid(Rect::new(27, 12, 3, 5), true);
        events.extend(scene.run(300));
        assert_eq!(placed(&scene, hall, 1.5), 14,);
        let count =
            |test: fn(&AgentEvent) -> bool| events.iter().filter(|event| test(event)).count();
        let displaced = count(|event| matches!(event, AgentEvent::Displaced(_)));
        assert_eq!(count(|event| matches!(event, AgentEvent::Arrived(_))), 14 + displaced);
        assert!(delay < 200 || displaced > 0);
    }
}

#[test]
fn those_for_whom_one_grove_has_no_room_go_on_to_the_next() {
    for random in seeds(2) {
        let mut scene = Scene::new(60, 24, random);
        let trees = scene.grid.add_layer("trees").unwrap();
        for tree in [Rect::new(20, 12, 1, 1), Rect::new(50, 12, 1, 1)] {
            scene.grid.fill_solid(tree, true);
            scene.grid.fill_layer(trees, tree, true).unwrap();
        }
        let squad = scene.gather(&[SOLDIER; 13], (6.0, 12.0));
        scene.send(&squad, Goal::layer(trees).within(1.5));
        scene.play(600);
        assert_eq!(scene.count(AgentState::Arrived), 13);
    }
}

#[test]
fn friends_who_idle_round_the_exit_of_a_link_make_way() {
    for random in seeds(2) {
        let mut scene = Scene::new(40, 20, random);
        scene.grid.fill_solid(Rect::new(12, 0, 2, 20), true);
        scene.grid.add_link(Link::new((8, 10), (22, 10), 1.0)).unwrap();
        scene.gather(&[SOLDIER; 70], (22.5, 10.5));
        let id = scene.add((3.0, 10.0), SOLDIER);
        scene.agents.set_target(id, Point::new(37.0, 10.0)).unwrap();
        scene.play(250);
        assert_eq!(scene.position(id), Point::new(37.0, 10.0));
    }
}

#[test]
fn a_body_that_is_wedged_between_two_who_hold_takes_the_way_round() {
    for goal in [Rect::new(11, 9, 1, 1), Rect::new(11, 8, 1, 1)] {
        let mut scene = Scene::new(20, 20, Random::new(1));
        for at in [(10.5, 9.5), (11.5, 10.5), (11.5, 11.5)] {
            let holder = scene.add(at, SOLDIER);
            scene.agents.set_hold(holder, true).unwrap();
        }
        let id = scene.add((10.73, 10.27), SOLDIER);
        scene.agents.set_target(id, Destination::goal(Goal::rect(goal))).unwrap();
        scene.run(80);
        assert_eq!((scene.state(id), placed(&scene, goal, 0.0)), (AgentState::Arrived, 1));
    }
}
