//! A target for each worker.

use std::collections::BTreeSet;

use gridswarm::{AgentState, Cell, Destination, Goal, Point, Rect, RequestQueue, Status};

use super::scene::{GHOST, SOLDIER, Scene, distance};
use crate::reference::Random;

/// A scene with trees on `cells`, and the order to claim one.
fn forest(width: u32, cells: impl Iterator<Item = Cell>) -> (Scene, Destination<'static>) {
    let mut scene = Scene::new(width, 64, Random::new(1));
    let trees = scene.grid.add_layer("trees").unwrap();
    for tree in cells {
        scene.grid.set_solid(tree, true).unwrap();
        scene.grid.fill_layer(trees, tree.into(), true).unwrap();
    }
    (scene, Destination::goal(Goal::layer(trees).within(1.5)).claim(true))
}

fn claims(scene: &Scene) -> BTreeSet<Cell> {
    scene.agents.iter().filter_map(|(_, worker)| worker.claim()).collect()
}

#[test]
fn two_hundred_workers_each_get_a_tree_within_the_budget() {
    let grove = Rect::new(40, 8, 48, 48).cells().filter(|cell| cell.x % 3 == 0 && cell.y % 3 == 0);
    let ((mut scene, order), mut queue) = (forest(96, grove), RequestQueue::new());
    for worker in scene.gather(&[GHOST; 200], (10.0, 32.0)) {
        scene.agents.set_target(worker, order.clone()).unwrap();
    }
    (0..60).for_each(|_| drop(scene.tick(&mut queue, 20_000)));
    assert_eq!(claims(&scene).len(), 200);
    assert!(scene.agents.searches() <= 600, "{}", scene.agents.searches());
    scene.play(600);
    for (_, worker) in scene.agents.iter() {
        let tree = worker.claim().unwrap();
        let trunk = Point::new(f64::from(tree.x) + 0.5, f64::from(tree.y) + 0.5);
        assert!(worker.state() == AgentState::Arrived && distance(worker.position(), trunk) < 1.5);
    }
    assert_eq!(claims(&scene).len(), 200);
}

#[test]
fn those_for_whom_no_tree_is_left_are_told() {
    let (mut scene, order) = forest(24, [(20, 4), (20, 5), (20, 30)].into_iter().map(Cell::from));
    let workers = scene.gather(&[SOLDIER; 5], (4.0, 6.0));
    workers.iter().for_each(|&worker| scene.agents.set_target(worker, order.clone()).unwrap());
    scene.play(250);
    let failed = AgentState::Failed(Status::Unreachable);
    assert_eq!(
        (claims(&scene).len(), scene.count(AgentState::Arrived), scene.count(failed)),
        (3, 3, 2)
    );

    // A new order gives a claim up, and the tree is free for another.
    let with_state = |state| *workers.iter().find(|&&id| scene.state(id) == state).unwrap();
    let (leaver, taker) = (with_state(AgentState::Arrived), with_state(failed));
    let tree = scene.agents.get(leaver).unwrap().claim();
    scene.agents.stop(leaver).unwrap();
    scene.agents.set_target(taker, order).unwrap();
    scene.play(500);
    assert_eq!(scene.agents.get(taker).unwrap().claim(), tree);
}

#[test]
fn a_worker_whose_tree_is_felled_claims_another() {
    let (mut scene, order) = forest(24, [(20, 4), (20, 12)].into_iter().map(Cell::from));
    let worker = scene.add((2.5, 4.5), SOLDIER);
    scene.agents.set_target(worker, order).unwrap();
    scene.run(20);
    assert_eq!(claims(&scene), [Cell::new(20, 4)].into());
    scene
        .grid
        .fill_layer(scene.grid.layer("trees").unwrap(), Rect::new(20, 4, 1, 1), false)
        .unwrap();
    scene.play(150);
    assert_eq!(claims(&scene), [Cell::new(20, 12)].into());
}
