//! Orders that do not give up.

use gridswarm::{
    AgentEvent, AgentId, AgentState, Destination, Formation, Method, Point, Priority, Rect,
    Request, RequestQueue, Status, Submission,
};

use super::scene::{GHOST, Kind, SOLDIER, Scene};
use crate::reference::Random;

const GOAL: Point = Point::new(25.5, 2.5);
const GATE: Rect = Rect::new(15, 1, 1, 3);

/// A unit on its way past a wall that has a shut gate, and ends at `wall_end`.
fn before_a_gate(kind: Kind, wall_end: u32) -> (Scene, AgentId) {
    let mut scene = Scene::new(30, 90, Random::new(1));
    scene.grid.fill_solid(Rect::new(15, 0, 1, wall_end), true);
    let id = scene.add((3.5, 2.5), kind);
    scene.agents.set_target(id, Destination::point(GOAL).persist(true)).unwrap();
    (scene, id)
}

fn churn(scene: &mut Scene, steps: u32) -> Vec<AgentEvent> {
    let step = |step: u32| {
        scene.grid.set_solid((0, 89), step.is_multiple_of(2)).unwrap();
        scene.step()
    };
    (0..steps)
        .flat_map(step)
        .filter(|event| !matches!(event, AgentEvent::Answered { .. }))
        .collect()
}

#[test]
fn a_shut_gate_stalls_an_order_until_it_opens() {
    for kind in [SOLDIER, GHOST] {
        let (mut scene, id) = before_a_gate(kind, 90);
        assert_eq!(scene.run(100).last(), Some(&AgentEvent::Stalled(id, Status::Unreachable)));
        assert_eq!((scene.state(id), scene.agents.searches()), (AgentState::Waiting, 1));
        assert_eq!(churn(&mut scene, 300), []);
        assert!(scene.agents.searches() < 15, "{}", scene.agents.searches());
        scene.grid.fill_solid(GATE, false);
        scene.play(400 + 64 + 130);
        assert_eq!(scene.position(id), GOAL);
    }
}

#[test]
fn a_gate_that_is_shut_for_one_step_costs_a_few() {
    for kind in [SOLDIER, GHOST] {
        let (mut scene, id) = before_a_gate(kind, 90);
        for (is_shut, steps) in [(false, 20), (true, 1), (false, 0)] {
            scene.grid.fill_solid(GATE, is_shut);
            scene.run(steps);
        }
        scene.play(130);
        assert_eq!(scene.position(id), GOAL);
    }
}

#[test]
fn a_shortcut_that_opens_is_taken() {
    for kind in [SOLDIER, GHOST] {
        let (mut scene, id) = before_a_gate(kind, 88);
        scene.run(40);
        scene.grid.fill_solid(GATE, false);
        scene.play(200);
        assert_eq!(scene.position(id), GOAL);
    }
}

#[test]
fn a_unit_that_is_built_over_walks_out_and_on() {
    for kind in [SOLDIER, GHOST] {
        let (mut scene, id) = before_a_gate(kind, 0);
        scene.run(20);
        scene.grid.fill_solid(Rect::new(4, 0, 7, 6), true);
        scene.play(200);
        assert_eq!(scene.position(id), GOAL);
    }
}

#[test]
fn a_squad_looks_for_a_better_way_as_one() {
    let (mut scene, _) = before_a_gate(GHOST, 88);
    let squad = scene.gather(&[SOLDIER; 12], (6.0, 6.0));
    scene
        .agents
        .send_squad(&squad, Destination::point(GOAL).persist(true), Formation::blob())
        .unwrap();
    churn(&mut scene, 200);
    assert!(scene.agents.searches() <= 2 * (200 / 32 + 2), "{}", scene.agents.searches());
}

#[test]
fn a_look_for_a_better_way_yields_to_a_busy_queue_but_not_for_good() {
    let first_look = |is_busy: bool| {
        let ((mut scene, id), mut queue) = (before_a_gate(GHOST, 88), RequestQueue::new());
        (0..3).for_each(|_| _ = scene.tick(&mut queue, 100_000));
        scene.grid.fill_solid(GATE, false);
        let is_answer =
            |event: &_| matches!(event, &AgentEvent::Answered { agent, .. } if agent == id);
        (0..400).find(|_| {
            // These come last in order, and are more than a tick can finish.
            let errand = Request::new((0, 0), (29, 89)).method(Method::Dijkstra);
            for _ in 0..u32::from(is_busy) {
                queue.submit(Submission::new(errand.clone()).priority(Priority(0))).unwrap();
            }
            scene.tick(&mut queue, 2000).iter().any(is_answer)
        })
    };
    let [idle, busy] = [false, true].map(|is_busy| first_look(is_busy).unwrap());
    assert!(idle < 40 && (idle + 120..idle + 140).contains(&busy), "{idle} and {busy}");
}

#[test]
fn edits_to_a_cost_map_that_it_does_not_pay_cost_no_search() {
    let (mut scene, _) = before_a_gate(SOLDIER, 88);
    let threat = scene.grid.add_cost_map("threat").unwrap();
    for step in 0..200_u8 {
        scene.grid.set_cost(threat, (29, 89), step.into()).unwrap();
        scene.step();
    }
    assert_eq!(scene.agents.searches(), 1);
}
