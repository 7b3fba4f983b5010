//! Paths through a queue.

use gridswarm::{AgentState, Budget, Grid, Point, QueueOptions, Rect, RequestQueue, Status};

use super::*;

fn tick(agents: &mut Agents, queue: &mut RequestQueue, grid: &Grid, work: u64) -> Vec<AgentEvent> {
    queue.tick(&mut Solver::new(), grid, &(), Budget::work(work));
    agents.step(1.0, grid, queue).unwrap()
}

#[test]
fn it_stands_still_until_its_answer_comes() {
    let (grid, mut queue) = (Grid::new(9, 1).unwrap(), RequestQueue::new());
    let (mut agents, _) = lone(cell(8, 0));
    (0..4).for_each(|_| assert_eq!(tick(&mut agents, &mut queue, &grid, 0), []));
    assert_eq!((first(&agents).state(), queue.stats().pending), (AgentState::Waiting, 1));
    let events = tick(&mut agents, &mut queue, &grid, 1000);
    assert!(matches!(events[..], [AgentEvent::Answered { waited: 3, .. }]));
    assert_eq!(first(&agents).position(), Point::new(1.5, 0.5));
}

#[test]
fn a_full_queue_serves_everyone_in_the_end() {
    let (grid, mut agents) = (Grid::new(9, 1).unwrap(), Agents::default());
    let mut queue = RequestQueue::with_options(QueueOptions::new().slots(2));
    let ids = [(); 9].map(|()| agents.add((0.5, 0.5), AgentOptions::new(1.0)).unwrap());
    ids.iter().for_each(|&id| agents.set_target(id, cell(8, 0)).unwrap());
    for _ in 0..30 {
        ids[..2].iter().for_each(|&id| agents.set_target(id, cell(7, 0)).unwrap());
        tick(&mut agents, &mut queue, &grid, 1000);
    }
    assert!(agents.iter().skip(2).all(|(_, agent)| agent.state() == AgentState::Arrived));
}

#[test]
fn a_dropped_order_frees_its_slot_and_a_cancelled_one_fails() {
    let (grid, mut queue) = (Grid::new(9, 1).unwrap(), RequestQueue::new());
    let (mut agents, id) = lone(cell(8, 0));
    for drained in [false, true] {
        agents.set_target(id, cell(7, 0)).unwrap();
        tick(&mut agents, &mut queue, &grid, 0);
        queue.cancel_all();
        assert_eq!(drained.then(|| queue.drain().count()), drained.then_some(1));
        let events = tick(&mut agents, &mut queue, &grid, 0);
        assert_eq!(events.last(), Some(&AgentEvent::Failed(id, Status::Cancelled)));
    }
    agents.set_target(id, cell(7, 0)).unwrap();
    tick(&mut agents, &mut queue, &grid, 0);
    agents.remove(id).unwrap();
    tick(&mut agents, &mut queue, &grid, 1000);
    assert_eq!((queue.stats().pending, queue.stats().finished), (0, 0));
}

#[test]
fn paths_that_keep_breaking_are_asked_for_less_and_less_often() {
    let (open, mut queue) = (Grid::new(9, 1).unwrap(), RequestQueue::new());
    let (mut grid, (mut agents, id)) = (open.clone(), lone(cell(8, 0)));
    let mut answers = 0;
    for _ in 0..200 {
        grid.set_solid((4, 0), false).unwrap();
        queue.tick(&mut Solver::new(), &grid, &(), Budget::UNLIMITED);
        grid.set_solid((4, 0), true).unwrap();
        answers += agents.step(1.0, &grid, &mut queue).unwrap().len();
    }
    // One answer, and one more after each wait of 0, 1, 2, 4, 8, 16, 32 and 64 steps.
    assert_eq!(answers, 9);
    let events: Vec<_> = (0..80).flat_map(|_| tick(&mut agents, &mut queue, &open, 1000)).collect();
    assert_eq!(events.last(), Some(&AgentEvent::Arrived(id)));
}

/// The events of an agent that is sent past a gate, which `edit` changes after every tick.
fn past_a_gate(destination: Destination, edit: impl Fn(&mut Grid)) -> (usize, AgentState) {
    let (mut grid, mut queue) = (Grid::new(9, 2).unwrap(), RequestQueue::new());
    grid.fill_solid(Rect::new(4, 0, 1, 2), true);
    let ((mut agents, _), mut answers) = (lone(destination), 0);
    agents.step(1.0, &grid, &mut queue).unwrap();
    for _ in 0..20 {
        queue.tick(&mut Solver::new(), &grid, &(), Budget::UNLIMITED);
        edit(&mut grid);
        let events = agents.step(1.0, &grid, &mut queue).unwrap();
        answers += events.iter().filter(|one| matches!(one, AgentEvent::Answered { .. })).count();
    }
    (answers, first(&agents).state())
}

#[test]
fn an_answer_from_before_the_way_opened_is_not_final() {
    let open = |grid: &mut Grid| grid.set_solid((4, 0), false).unwrap();
    for partial in [false, true] {
        let destination = Destination::goal(cell(8, 0)).partial(partial);
        assert_eq!(past_a_gate(destination, open), (2, AgentState::Arrived));
    }
}

#[test]
fn edits_that_open_nothing_do_not_keep_an_order_from_ending() {
    let toggle = |grid: &mut Grid| grid.set_solid((2, 1), !grid.is_solid((2, 1))).unwrap();
    let unreachable = AgentState::Failed(Status::Unreachable);
    assert_eq!(past_a_gate(Destination::goal(cell(8, 0)), toggle), (1, unreachable));
    // Only a search can tell that this is too far.
    let too_far = Destination::goal(cell(3, 0)).max_cost(2.0);
    assert_eq!(past_a_gate(too_far, toggle), (3, AgentState::Failed(Status::OverLimit)));
}
