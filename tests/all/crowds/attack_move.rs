//! Orders to engage.

use gridswarm::{AgentEvent, AgentId, AgentState, Agents, Destination, Point, Rect, Solver};

use super::scene::{GHOST, Kind, SOLDIER, Scene, TANK};
use crate::reference::{Random, seeds};

const ENEMY: Kind = Kind { team: 1, ..SOLDIER };

fn story(events: Vec<AgentEvent>) -> Vec<AgentEvent> {
    events.into_iter().filter(|event| !matches!(event, AgentEvent::Answered { .. })).collect()
}

#[test]
fn events_tell_whom_it_is_after_and_when_that_is_in_range() {
    use AgentEvent::{Arrived, Disengaged, Engaged, Noticed, Resumed};
    for kind in [SOLDIER, GHOST] {
        let mut scene = Scene::new(50, 30, Random::new(1));
        let id = scene.add((3.5, 10.5), kind);
        let [first, second, far] =
            [(20.0, 13.0), (24.0, 14.0), (30.0, 25.0)].map(|at| scene.add(at, ENEMY));
        scene.agents.set_target(id, Destination::point((46.5, 10.5)).engage(6.0, 1.0)).unwrap();
        assert_eq!(story(scene.run(120)), [Noticed(id, first), Engaged(id, first)]);
        let (unit, stands_at) = (scene.agents.get(id).unwrap(), scene.position(id));
        assert_eq!((unit.state(), unit.enemy()), (AgentState::Engaged, Some(first)));
        assert!(story(scene.run(20)).is_empty() && scene.position(id) == stands_at);

        scene.agents.remove(first).unwrap();
        assert_eq!(
            story(scene.run(50)),
            [Disengaged(id, first), Noticed(id, second), Engaged(id, second)]
        );
        scene.agents.set_position(second, scene.position(far) + Point::new(2.0, 0.0)).unwrap();
        assert_eq!(story(scene.run(160)), [Disengaged(id, second), Resumed(id), Arrived(id)]);
    }
}

#[test]
fn an_enemy_beyond_a_river_is_left_to_those_who_can_reach_it() {
    for (range, engages) in [(0.3, false), (5.0, true)] {
        let mut scene = Scene::new(40, 20, Random::new(2));
        scene.grid.fill_solid(Rect::new(0, 9, 40, 2), true);
        let id = scene.add((3.0, 7.0), SOLDIER);
        scene.add((20.0, 12.0), ENEMY);
        scene.agents.set_target(id, Destination::point((37.0, 7.0)).engage(8.0, range)).unwrap();
        scene.run(200);
        assert_eq!(
            scene.state(id),
            if engages { AgentState::Engaged } else { AgentState::Arrived }
        );
    }
}

/// Every second an engaged unit of the losing side falls. All who are left must then arrive.
fn fight_it_out(scene: &mut Scene, winners: &[AgentId], mut losers: Vec<AgentId>, deadline: u32) {
    while !losers.is_empty() {
        scene.run(20);
        assert!(scene.steps < deadline, "{} are never reached", losers.len());
        let struck = winners.iter().filter(|&&id| scene.state(id) == AgentState::Engaged);
        if let Some(fallen) = struck.filter_map(|&id| scene.agents.get(id).unwrap().enemy()).next()
        {
            scene.agents.remove(fallen).unwrap();
            losers.retain(|&id| id != fallen);
        }
    }
    scene.play(deadline + 300);
    assert_eq!(scene.count(AgentState::Arrived), winners.len());
    assert!(scene.reversing() < 0.03, "{}", scene.reversing());
}

#[test]
fn in_a_pass_those_behind_wait_their_turn_and_nobody_gives_up() {
    for random in seeds(2) {
        let mut scene = Scene::new(60, 24, random);
        scene.build(|x, y| (24.0..36.0).contains(&x) && !(11.0..13.0).contains(&y));
        let (red, blue) =
            (scene.gather(&[SOLDIER; 30], (14.0, 12.0)), scene.gather(&[ENEMY; 24], (46.0, 12.0)));
        scene.send(&red, Destination::point((52.0, 12.0)).engage(7.0, 0.3));
        scene.send(&blue, Destination::point((8.0, 12.0)).engage(7.0, 0.3));
        scene.run(450);
        assert!(scene.agents.iter().all(|(_, unit)| unit.state().is_under_way()));
        fight_it_out(&mut scene, &red, blue, 1300);
    }
}

#[test]
fn a_mixed_army_fights_its_way_up_a_ramp() {
    for random in seeds(2) {
        let mut scene = Scene::new(50, 30, random);
        scene.max_climb = 1.0;
        scene.grid.fill_height(Rect::new(26, 0, 24, 30), 2.0).unwrap();
        scene.grid.fill_height(Rect::new(24, 12, 2, 5), 1.0).unwrap();
        let kinds = [&[TANK; 3][..], &[SOLDIER; 14], &[Kind { speed: 7.0, ..SOLDIER }; 5]].concat();
        let (red, blue) =
            (scene.gather(&kinds, (8.0, 15.0)), scene.gather(&[ENEMY; 12], (30.0, 15.0)));
        scene.send(&red, Destination::point((43.0, 15.0)).engage(7.0, 0.4));
        fight_it_out(&mut scene, &red, blue, 600);
    }
}

#[test]
fn allies_are_left_in_peace_until_they_fall_out() {
    let mut scene = Scene::new(60, 12, Random::new(3));
    let id = scene.add((3.0, 6.0), SOLDIER);
    let [_, later] = [12.0, 40.0].map(|x| scene.add((x, 8.0), ENEMY));
    scene.agents.set_allied(1, 0, true);
    scene.agents.set_target(id, Destination::point((57.0, 6.0)).engage(5.0, 0.5)).unwrap();
    assert!(story(scene.run(110)).is_empty() && scene.agents.are_friends(0, 1));
    scene.agents.set_allied(0, 1, false);
    assert_eq!(story(scene.run(110)).last(), Some(&AgentEvent::Engaged(id, later)));
}

#[test]
fn agents_that_are_restored_just_after_a_death_take_the_same_step() {
    for random in seeds(3) {
        let mut scene = Scene::new(40, 24, random);
        for (kind, from, to) in [(SOLDIER, 10, 30.0), (ENEMY, 22, 10.0)] {
            for cell in Rect::new(from, 8, 8, 8).cells() {
                let id = scene.add((f64::from(cell.x), f64::from(cell.y)), kind);
                let order = Destination::point((to, 12.0)).engage(8.0, 0.3);
                scene.agents.set_target(id, order).unwrap();
            }
        }
        scene.run(40);
        let Scene { agents, grid, random, .. } = &mut scene;
        let mut solver = Solver::with_threads(1).unwrap();
        for step in 0..60 {
            let foes: Vec<_> = agents.iter().filter_map(|(_, unit)| unit.enemy()).collect();
            agents.remove(random.pick(&foes)).unwrap();
            let mut twin = Agents::restore(&agents.save()).unwrap();
            for agents in [&mut *agents, &mut twin] {
                agents.step(0.05, &*grid, &mut solver).unwrap();
            }
            assert_eq!(twin.digest(), agents.digest(), "on step {step}");
        }
    }
}
