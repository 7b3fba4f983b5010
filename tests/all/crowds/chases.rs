//! Following what moves.

use gridswarm::{
    AgentEvent, AgentOptions, AgentState, Destination, Mover, Point, Rect, RequestQueue, Status,
};

use super::scene::{DT, GHOST, Kind, SOLDIER, Scene, distance};
use crate::reference::Random;

#[test]
fn a_chaser_that_is_retargeted_on_every_tick_goes_at_full_speed() {
    for (kind, by_chase, queued) in
        (0..8).map(|bits| ([SOLDIER, GHOST][bits & 1], bits & 2 > 0, bits & 4 > 0))
    {
        let (mut scene, mut queue) = (Scene::new(90, 40, Random::new(1)), RequestQueue::new());
        scene.build(|x, y| x % 12.0 > 9.0 && y % 10.0 > 4.0);
        let (chaser, quarry) = (scene.add((2.5, 36.5), kind), scene.add((30.5, 22.5), SOLDIER));
        scene.agents.set_target(quarry, Point::new(88.5, 2.5)).unwrap();
        let mut covered = 0.0;
        for _ in 0..240 {
            let order = match by_chase {
                true => Destination::chase(quarry, 0.5),
                false => Destination::point(scene.position(quarry)).keep_walking(true),
            };
            scene.agents.set_target(chaser, order).unwrap();
            let from = scene.position(chaser);
            drop(if queued { scene.tick(&mut queue, 1000) } else { scene.step() });
            covered += distance(from, scene.position(chaser));
        }
        let allowed = 240.0 * DT * scene.agents.get(chaser).unwrap().max_speed();
        let gained = distance(Point::new(2.5, 36.5), scene.position(chaser));
        assert!(
            covered > 0.95 * allowed && gained > 0.8 * allowed,
            "{covered} and {gained} of {allowed}"
        );
    }
}

#[test]
fn a_chase_ends_in_range_on_few_searches() {
    for kind in [SOLDIER, GHOST] {
        let mut scene = Scene::new(70, 20, Random::new(2));
        let hunter = scene.add((2.5, 17.5), Kind { speed: 8.0, ..kind });
        let quarry = scene.add((25.5, 3.5), Kind { team: 1, ..SOLDIER });
        scene.agents.set_target(quarry, Point::new(68.0, 10.0)).unwrap();
        scene.agents.set_target(hunter, Destination::chase(quarry, 2.0)).unwrap();
        while !scene.step().contains(&AgentEvent::Arrived(hunter)) {
            assert!(scene.steps < 170);
        }
        let gap = distance(scene.position(hunter), scene.position(quarry)) - 0.4 - kind.radius;
        assert!((1.4..2.3).contains(&gap), "{gap}");
        assert!(scene.agents.searches() < 30, "{}", scene.agents.searches());
    }
}

#[test]
fn an_archer_walks_until_it_sees_its_quarry_but_shoots_over_water() {
    for (kind, is_water) in [(SOLDIER, false), (GHOST, false), (SOLDIER, true)] {
        let mut scene = Scene::new(20, 20, Random::new(3));
        let (water, bar) = (scene.grid.add_layer("water").unwrap(), Rect::new(10, 0, 1, 14));
        scene.grid.fill_solid(bar, true);
        scene.grid.fill_layer(water, bar, is_water).unwrap();
        let (archer, quarry) = (scene.add((8.5, 9.5), kind), scene.add((12.5, 9.5), SOLDIER));
        scene
            .agents
            .set_target(archer, Destination::chase_into_sight(quarry, 7.0, &[water]))
            .unwrap();
        scene.play(100);
        assert_eq!(scene.state(archer), AgentState::Arrived);
        assert_eq!(scene.position(archer).y < 13.0, is_water);
    }
}

#[test]
fn a_persistent_chase_goes_on_until_the_quarry_is_gone() {
    let mut scene = Scene::new(40, 10, Random::new(4));
    let guard = scene.add((2.5, 5.5), Kind { speed: 6.0, ..SOLDIER });
    let king = scene.add((8.5, 5.5), SOLDIER);
    scene.agents.set_target(guard, Destination::chase(king, 1.0).persist(true)).unwrap();
    for x in [20.0, 35.0] {
        scene.agents.set_target(king, Point::new(x, 5.0)).unwrap();
        assert!(!scene.run(110).contains(&AgentEvent::Arrived(guard)));
        assert!(distance(scene.position(guard), scene.position(king)) <= 1.8);
    }
    scene.agents.remove(king).unwrap();
    assert_eq!(scene.step(), [AgentEvent::Failed(guard, Status::QuarryGone)]);
}

#[test]
fn a_chase_that_cannot_close_the_last_gap_ends_without_searching_on() {
    for (kind, side, quarry, range) in
        [(GHOST, 2, (9.7, 5.2), 0.5), (SOLDIER, 1, (0.05, 0.05), 0.0)]
    {
        let mut scene = Scene::new(10, 10, Random::new(5));
        let (hunter, quarry) = (scene.add((3.5, 3.5), kind), scene.add(quarry, GHOST));
        let mover = scene.grid.add_mover(Mover::new().size(side, side)).unwrap();
        scene.equip(&[hunter], |options| options.mover(mover));
        scene.agents.set_target(hunter, Destination::chase(quarry, range)).unwrap();
        scene.play(100);
        assert_eq!(scene.state(hunter), AgentState::Failed(Status::Unreachable));
        assert!(scene.agents.searches() <= 4, "{}", scene.agents.searches());
    }
}

#[test]
fn a_chaser_cuts_off_a_quarry_that_crosses_its_way() {
    let mut scene = Scene::new(60, 30, Random::new(6));
    let (hunter, prey) =
        (scene.add((20.0, 20.0), SOLDIER), scene.add((8.0, 12.0), Kind { team: 1, ..SOLDIER }));
    scene.equip(&[hunter, prey], |_| AgentOptions::new(4.0).radius(0.4));
    scene.equip(&[prey], |options| options.team(1));
    scene.agents.set_target(prey, Point::new(58.0, 12.0)).unwrap();
    scene.agents.set_target(hunter, Destination::chase(prey, 0.2)).unwrap();
    scene.run(45);
    assert_eq!(
        scene.state(hunter),
        AgentState::Arrived,
        "as fast as its prey, it cannot catch up from behind"
    );
}

#[test]
fn a_large_quarry_is_surrounded_and_those_left_over_are_told() {
    let mut scene = Scene::new(44, 30, Random::new(7));
    let giant = scene.add((30.0, 15.0), Kind { radius: 2.4, team: 1, ..SOLDIER });
    let pack = scene.gather(&[SOLDIER; 26], (8.0, 15.0));
    scene.send(&pack, Destination::chase(giant, 0.3));
    scene.play(400);
    let in_range = pack.iter().filter(|&&id| scene.state(id) == AgentState::Arrived);
    assert!(in_range.clone().all(|&id| scene.gap(id, giant) <= 0.3));
    assert!(in_range.clone().filter(|&&id| scene.position(id).x > 31.0).count() >= 5);
    let (arrived, blocked) = (in_range.count(), scene.count(AgentState::Failed(Status::Blocked)));
    assert!(arrived >= 17 && arrived + blocked == 26, "{arrived} and {blocked}");
}

#[test]
fn a_unit_flees_to_a_distance_and_keeps_it() {
    for kind in [SOLDIER, GHOST] {
        let mut scene = Scene::new(60, 21, Random::new(8));
        let (hare, fox) = (
            scene.add((12.5, 10.5), Kind { speed: 6.0, ..kind }),
            scene.add((10.5, 10.5), SOLDIER),
        );
        scene.agents.set_target(hare, Destination::flee(fox, 7.0)).unwrap();
        scene.play(60);
        assert!(
            scene.state(hare) == AgentState::Arrived && (7.0..8.0).contains(&scene.gap(hare, fox))
        );
        scene.agents.set_target(hare, Destination::flee(fox, 7.0).persist(true)).unwrap();
        scene.agents.set_target(fox, scene.position(hare)).unwrap();
        for _ in 0..80 {
            scene.step();
            assert!(scene.gap(hare, fox) > 5.5);
        }
        assert!(scene.state(hare) == AgentState::Waiting && scene.gap(hare, fox) >= 7.0);
    }
}
