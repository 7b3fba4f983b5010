//! Large crowds of units that each have a goal of their own.

use gridswarm::{AgentEvent, AgentState, Cell, MoverId, Point, Status};

use super::scene::{SOLDIER, Scene, distance};
use crate::reference::{Random, seeds};

/// The trips that workers make between two points, with or without meeting each other.
fn trips(random: Random, alone: bool) -> u32 {
    let (mut scene, mut trips) = (Scene::new(60, 40, random), 0);
    let ends = [10.0, 50.0].map(|x| Point::new(x, 20.0));
    for (number, id) in scene.gather(&[SOLDIER; 100], (30.0, 20.0)).into_iter().enumerate() {
        let options = scene.agents.get(id).unwrap().options();
        scene.agents.set_options(id, if alone { options.radius(0.0) } else { options }).unwrap();
        scene.agents.set_target(id, ends[number % 2]).unwrap();
    }
    for _ in 0..3200 {
        for event in scene.step() {
            let (AgentEvent::Arrived(id) | AgentEvent::Failed(id, _)) = event else { continue };
            let end = usize::from(scene.position(id).x > 30.0);
            trips += u32::from(distance(scene.position(id), ends[end]) < 1.5);
            scene.agents.set_target(id, ends[1 - end]).unwrap();
        }
    }
    trips
}

#[test]
#[ignore = "too slow for every run"]
fn a_hundred_workers_make_three_quarters_of_the_trips_that_they_would_alone() {
    for random in seeds(3) {
        let [together, alone] = [false, true].map(|alone| trips(random.clone(), alone));
        assert!(4 * together >= 3 * alone, "{together} of {alone}");
    }
}

#[test]
#[ignore = "too slow for every run"]
fn among_random_walls_all_but_one_in_a_thousand_arrive_and_the_rest_say_why() {
    let (mut reachable, mut blocked) = (0, 0);
    for mut random in seeds(30) {
        let salt = random.bits();
        let mut scene = Scene::new(64, 64, random);
        scene.build(|x, y| Random::at(salt, Cell::new(x as i32, y as i32)).chance(0.15));
        let open: Vec<_> =
            scene.grid.bounds().cells().filter(|&cell| !scene.grid.is_solid(cell)).collect();
        let [starts, goals] = [(); 2].map(|()| {
            let mut cells = open.clone();
            scene.random.shuffle(&mut cells);
            cells
        });
        let mut cut_off = 0;
        for (start, goal) in starts.into_iter().zip(goals).take(400) {
            let id = scene.add(scene.agents.layout().centre(start), SOLDIER);
            scene.agents.set_target(id, goal).unwrap();
            cut_off += usize::from(!scene.grid.connected(MoverId::DEFAULT, start, goal));
        }
        scene.play(3000);
        let given_up = scene.count(AgentState::Failed(Status::Blocked));
        assert_eq!(scene.count(AgentState::Arrived) + given_up + cut_off, 400);
        (reachable, blocked) = (reachable + 400 - cut_off, blocked + given_up);
    }
    assert!(1000 * blocked <= reachable, "{blocked} of {reachable} are blocked");
}
