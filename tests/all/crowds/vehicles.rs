//! Headings, turning, gathering speed, and mass.

use gridswarm::{AgentOptions, AgentState, Agents, CellShape, Layout, Point, Rect};

use super::scene::{DT, SOLDIER, Scene, TANK, distance};
use crate::reference::{Random, seeds};

fn angle_between(one: f64, other: f64) -> f64 {
    ((one - other + 180.0).rem_euclid(360.0) - 180.0).abs()
}

#[test]
fn a_heading_reads_back_as_it_was_set() {
    let isometric = Layout::new((32.0, 16.0)).unwrap().with_shape(CellShape::IsometricDown);
    for layout in [Layout::default(), isometric] {
        let mut agents = Agents::new(layout);
        let id = agents.add((0.0, 0.0), AgentOptions::new(1.0)).unwrap();
        for degrees in (-800..800).map(|step| f64::from(step) * 0.75) {
            agents.set_heading(id, degrees).unwrap();
            let heading = agents.get(id).unwrap().heading();
            assert!(
                (0.0..360.0).contains(&heading) && angle_between(heading, degrees) < 1e-9,
                "{degrees}: {heading}"
            );
        }
        assert!(agents.set_heading(id, f64::NAN).is_err());
    }
}

#[test]
fn a_lone_vehicle_keeps_to_its_limits_and_stops_on_its_point() {
    for random in seeds(24) {
        let mut scene = Scene::new(40, 40, random);
        let (turn_rate, acceleration) =
            (scene.random.pick(&[15.0, 90.0, 400.0]), scene.random.pick(&[0.5, 4.0, 50.0]));
        let offset = Point::new(scene.random.fraction() - 0.5, scene.random.fraction() - 0.5);
        let goal = Point::new(20.0, 20.0) + offset * scene.random.pick(&[3.0, 20.0]);
        let id = scene.add((20.0, 20.0), TANK);
        scene.equip(&[id], |options| options.turn_rate(turn_rate).acceleration(acceleration));
        scene.agents.set_heading(id, 360.0 * scene.random.fraction()).unwrap();
        scene.agents.set_target(id, goal).unwrap();
        while scene.state(id) != AgentState::Arrived {
            let before = scene.agents.get(id).unwrap().clone();
            scene.step();
            let (now, slack) = (scene.agents.get(id).unwrap(), 1e-4);
            let (velocity, speed) = (now.velocity(), now.velocity().length());
            assert!(
                angle_between(now.heading(), before.heading()) <= f64::from(turn_rate) * DT + slack
            );
            assert!(speed <= before.velocity().length() + f64::from(acceleration) * DT + slack);
            let (sine, cosine) = now.heading().to_radians().sin_cos();
            let (ahead, aside) =
                (velocity.x * cosine + velocity.y * sine, velocity.y * cosine - velocity.x * sine);
            assert!(ahead > -slack && aside.abs() < slack, "{velocity:?} at {}", now.heading());
            assert!(scene.steps < 700, "{now:?}");
        }
        assert!(distance(scene.position(id), goal) < 0.5);
    }
}

#[test]
fn vehicles_round_a_bend_and_park() {
    for random in seeds(2) {
        let mut scene = Scene::new(44, 30, random);
        scene.grid.fill_solid(Rect::new(20, 0, 3, 22), true);
        let squad = scene.gather(&[TANK; 8], (9.0, 8.0));
        scene.equip(&squad, |options| options.turn_rate(90.0).acceleration(5.0));
        scene.send(&squad, Point::new(34.0, 8.0));
        scene.play(600);
        assert!(scene.count(AgentState::Arrived) == 8 && scene.spread(&squad, (34.0, 8.0)) < 2.0);
    }
}

#[test]
fn a_heavy_body_is_walked_round_by_the_light_and_walks_through_them() {
    let mut scene = Scene::new(40, 20, Random::new(1));
    let (tank, post) = (scene.add((20.0, 10.0), TANK), Point::new(20.0, 10.0));
    scene.equip(&[tank], |options| options.mass(6.0));
    scene.march(&[SOLDIER; 30], (6.0, 10.0), (30.0, 10.0));
    let set_off = scene.play(250);
    assert_eq!((scene.position(tank), scene.count(AgentState::Arrived)), (post, 30));
    scene.agents.set_target(tank, Point::new(38.0, 10.0)).unwrap();
    scene.play(set_off + 130);
    assert!(scene.agents.set_options(tank, AgentOptions::new(1.0).radius(1.0).mass(0.0)).is_err());
    assert!(scene.agents.set_options(tank, AgentOptions::new(1.0).turn_rate(90.0)).is_err());
}
