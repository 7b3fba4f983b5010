//! Agents: moving, asking and being saved.

mod chunked;
mod following;
mod queued;
mod rts_server;
mod saved;
mod walking;

use gridswarm::{
    Agent, AgentEvent, AgentId, AgentOptions, Agents, Cell, Destination, Solver, Surroundings,
};

/// One agent in the middle of cell (0, 0), covering one cell in a unit of time.
fn lone<'a>(destination: impl Into<Destination<'a>>) -> (Agents, AgentId) {
    let (mut agents, id) = idle();
    agents.set_target(id, destination).unwrap();
    (agents, id)
}

fn idle() -> (Agents, AgentId) {
    let mut agents = Agents::default();
    let id = agents.add((0.5, 0.5), AgentOptions::new(1.0)).unwrap();
    (agents, id)
}

fn first(agents: &Agents) -> &Agent {
    agents.iter().next().unwrap().1
}

fn cell(x: i32, y: i32) -> Cell {
    Cell::new(x, y)
}

/// Takes steps of one unit of time, and returns how many requests were answered and the endings.
fn run<'a>(
    agents: &mut Agents,
    surroundings: impl Into<Surroundings<'a>> + Copy,
    steps: usize,
) -> (usize, Vec<AgentEvent>) {
    let mut solver = Solver::new();
    let events = (0..steps).flat_map(|_| agents.step(1.0, surroundings, &mut solver).unwrap());
    let (answers, endings): (Vec<_>, _) =
        events.partition(|event| matches!(event, AgentEvent::Answered { .. }));
    (answers.len(), endings)
}
