//! Orders by way of points, patrols, and orders in a queue.

use gridswarm::{AgentEvent, AgentState, Destination, Goal, Point, Rect, RequestQueue, Status};

use super::scene::{GHOST, Kind, SOLDIER, Scene, distance};
use crate::reference::{Random, seeds};

#[test]
fn a_squad_of_two_speeds_tours_points_with_walls_between_them_in_one_piece() {
    for (random, is_queued) in seeds(2).zip([false, true].into_iter().cycle()) {
        let (mut scene, mut queue) = (Scene::new(50, 40, random), RequestQueue::new());
        scene.grid.fill_solid(Rect::new(20, 0, 2, 16), true);
        scene.grid.fill_solid(Rect::new(28, 22, 22, 2), true);
        let squad =
            scene.gather(&[[SOLDIER, Kind { speed: 7.0, ..SOLDIER }]; 8].concat(), (7.0, 7.0));
        let via = [Point::new(40.0, 8.0), Point::new(42.0, 32.0)];
        scene.send(&squad, Destination::point((8.0, 32.0)).via(via));
        let mut passed = vec![0; squad.len()];
        while scene.count(AgentState::Arrived) < squad.len() {
            drop(if is_queued { scene.tick(&mut queue, 20_000) } else { scene.step() });
            for (count, &id) in passed.iter_mut().zip(&squad) {
                *count += usize::from(
                    via.get(*count).is_some_and(|&at| distance(at, scene.position(id)) < 4.3),
                );
                assert!(
                    scene.steps < 900 && scene.gap(id, squad[0]) < 11.0,
                    "step {}",
                    scene.steps
                );
            }
        }
        assert_eq!(passed, [2; 16]);
    }
}

#[test]
fn a_patrol_without_waypoints_goes_back_to_where_it_began() {
    for kind in [SOLDIER, GHOST] {
        let mut scene = Scene::new(24, 5, Random::new(1));
        let id = scene.add((3.5, 2.5), kind);
        scene.agents.set_target(id, Destination::point((19.5, 2.5)).patrol(true)).unwrap();
        let mut turns = 0;
        for _ in 0..520 {
            assert!(scene.step().iter().all(|event| matches!(event, AgentEvent::Answered { .. })));
            turns += usize::from((scene.position(id).x - [19.5, 3.5][turns % 2]).abs() <= 1.0);
        }
        assert!((6..=8).contains(&turns), "{turns}");
    }
}

#[test]
fn queued_orders_each_end_in_turn_even_after_a_failure() {
    for kind in [SOLDIER, GHOST] {
        let mut scene = Scene::new(30, 12, Random::new(2));
        let (id, hut, last) =
            (scene.add((2.5, 2.5), kind), Rect::new(20, 8, 2, 2), Point::new(4.5, 9.5));
        scene.grid.fill_solid(hut, true);
        let orders = [
            Point::new(14.5, 2.5).into(),
            Point::new(20.5, 8.5).into(),
            Goal::rect(hut).within(1.0).into(),
            last.into(),
        ];
        for order in orders {
            scene.agents.set_target(id, Destination::after(order, true)).unwrap();
        }
        let unit = scene.agents.get(id).unwrap();
        assert_eq!(unit.order().unwrap().point(), Some(Point::new(14.5, 2.5)));
        assert_eq!(
            unit.queued_orders().map(|order| order.goal().is_some()).collect::<Vec<_>>(),
            [false, true, false]
        );
        let mut events = scene.run(260);
        events.retain(|event| !matches!(event, AgentEvent::Answered { .. }));
        let (arrived, failed) =
            (AgentEvent::Arrived(id), AgentEvent::Failed(id, Status::Unreachable));
        assert_eq!(events, [arrived.clone(), failed, arrived.clone(), arrived]);
        assert!(scene.position(id) == last && scene.agents.get(id).unwrap().order().is_none());
    }
}
