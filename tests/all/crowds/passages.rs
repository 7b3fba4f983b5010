//! Crowds that must get through, past each other and round those who stand.

use gridswarm::{AgentId, AgentState, Point, Rect, Status};

use super::scene::{Kind, SOLDIER, Scene, TANK, depth_in_walls, distance};
use crate::reference::seeds;

/// Plays the scene out, and checks that it was good to watch.
#[track_caller]
fn all_arrive(scene: &mut Scene, deadline: u32, squads: &[(Vec<AgentId>, (f64, f64))]) {
    scene.play(deadline);
    scene.come_to_rest();
    for (squad, goal) in squads {
        assert!(squad.iter().all(|&id| scene.state(id) == AgentState::Arrived));
        assert!(scene.spread(squad, *goal) < 2.0, "{}", scene.spread(squad, *goal));
    }
    assert!(scene.reversing() < 0.03, "{} of the moves turn back", scene.reversing());
}

fn march(
    scene: &mut Scene,
    kinds: &[Kind],
    from: (f64, f64),
    to: (f64, f64),
) -> (Vec<AgentId>, (f64, f64)) {
    (scene.march(kinds, from, to), to)
}

#[test]
fn two_squads_swap_sides_through_a_door_at_an_angle() {
    for (random, speed) in seeds(2).zip([4.0, 12.0].into_iter().cycle()) {
        let mut scene = Scene::new(36, 36, random);
        scene.build(|x, y| (x + y - 36.0).abs() < 1.6 && (x - y).abs() > 2.1);
        let kinds = [Kind { speed, ..SOLDIER }; 20];
        let squads = [((10.0, 12.0), (28.0, 30.0)), ((26.0, 23.0), (7.0, 7.0))];
        let squads = squads.map(|(from, to)| march(&mut scene, &kinds, from, to));
        all_arrive(&mut scene, (1800.0 / speed) as u32, &squads);
    }
}

#[test]
fn soldiers_and_tanks_wind_through_bends_on_one_search_each() {
    for random in seeds(1) {
        let mut scene = Scene::new(40, 20, random);
        scene.grid.fill_solid(Rect::new(12, 0, 4, 15), true);
        scene.grid.fill_solid(Rect::new(19, 5, 4, 15), true);
        let kinds = [[TANK; 3].as_slice(), &[SOLDIER; 24]].concat();
        let squad = march(&mut scene, &kinds, (6.0, 6.0), (32.0, 13.0));
        all_arrive(&mut scene, 550, &[squad]);
        assert!(scene.agents.searches() <= 3, "{}", scene.agents.searches());
    }
}

#[test]
fn a_building_placed_on_a_crowd_is_walked_out_of_and_round() {
    for random in seeds(2) {
        let mut scene = Scene::new(40, 20, random);
        let squad = march(&mut scene, &[SOLDIER; 30], (6.0, 10.0), (33.0, 10.0));
        scene.run(50);
        scene.grid.fill_solid(Rect::new(14, 8, 4, 4), true);
        let inside = |scene: &Scene| {
            squad
                .0
                .iter()
                .filter(|&&id| depth_in_walls(&scene.grid, scene.position(id), 0.4) > 1e-3)
                .count()
        };
        assert!(inside(&scene) > 8);
        scene.run(40);
        assert_eq!(inside(&scene), 0);
        all_arrive(&mut scene, 300, &[squad]);
    }
}

#[test]
fn a_pocket_of_enemies_or_holders_is_walked_round_and_never_pushed() {
    let standing = [Kind { team: 1, ..SOLDIER }, Kind { hold: true, ..SOLDIER }];
    for (random, kind) in seeds(2).zip(standing.into_iter().cycle()) {
        let mut scene = Scene::new(36, 30, random);
        let place =
            |at: i32| Point::new(20.0 - 0.6 * f64::from(at.abs()), 15.0 + 0.6 * f64::from(at));
        let pocket: Vec<_> = (-7..=7).map(|at| (scene.add(place(at), kind), place(at))).collect();
        let squad = march(&mut scene, &[SOLDIER; 16], (6.0, 15.0), (30.0, 15.0));
        all_arrive(&mut scene, 350, &[squad]);
        assert!(pocket.iter().all(|&(id, place)| scene.position(id) == place));
    }
}

#[test]
fn an_order_into_a_ring_of_enemies_fails_as_blocked() {
    for random in seeds(1) {
        let mut scene = Scene::new(24, 24, random);
        for angle in (0..22).map(|at| f64::from(at) * std::f64::consts::TAU / 22.0) {
            scene.add(
                (15.0 + 3.0 * angle.cos(), 12.0 + 3.0 * angle.sin()),
                Kind { team: 1, ..SOLDIER },
            );
        }
        scene.march(&[SOLDIER; 4], (4.0, 12.0), (15.0, 12.0));
        scene.play(700);
        assert_eq!(scene.count(AgentState::Failed(Status::Blocked)), 4);
    }
}

#[test]
fn a_friend_who_idles_in_a_corridor_makes_way() {
    for random in seeds(1) {
        let mut scene = Scene::new(24, 9, random);
        scene.build(|x, y| (8.0..14.0).contains(&x) && y != 4.5);
        scene.add((10.5, 4.5), SOLDIER);
        let (walker, goal) = (scene.add((2.0, 2.0), SOLDIER), Point::new(21.0, 7.0));
        scene.agents.set_target(walker, goal).unwrap();
        scene.play(160);
        assert!(distance(scene.position(walker), goal) < 0.5);
    }
}
