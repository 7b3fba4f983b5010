//! The request queue.

mod budget;
mod edits;
mod even_ticks;
mod lockstep;
mod model;
mod order;
mod slices;
mod tickets;

use gridswarm::{
    Budget, Cell, Context, Finished, Goal, Grid, Method, Request, RequestQueue, Route, Rule,
    Solver, Submission, Ticket,
};

use crate::reference::{ModelGoal, ModelRequest, Scene};

/// A queue with a grid and a solver.
struct Server {
    grid: Grid,
    solver: Solver,
    queue: RequestQueue,
}

impl Server {
    const SIDE: i32 = 128;

    fn new(queue: RequestQueue) -> Self {
        let grid = Grid::new(Self::SIDE as u32, Self::SIDE as u32).unwrap();
        Self { grid, solver: Solver::new(), queue }
    }

    fn submit<'a>(&mut self, submission: impl Into<Submission<'a>>) -> Ticket {
        self.queue.submit(submission).unwrap()
    }

    /// Returns the work spent.
    fn tick(&mut self, budget: u64) -> u64 {
        self.queue.tick(&mut self.solver, &self.grid, &(), Budget::work(budget)).work
    }

    fn finish(&mut self, ticket: Ticket, budget: u64) -> Finished {
        let budget = Budget::work(budget);
        self.queue.run_until(ticket, &mut self.solver, &self.grid, &(), budget).unwrap()
    }

    fn drain_keys(&mut self) -> Vec<u64> {
        self.queue.drain().map(|done| done.key()).collect()
    }
}

/// A search of a few dozen nodes.
fn short() -> Request<'static> {
    Request::new((0, 0), (4, 2)).method(Method::AStar)
}

/// A search that visits every cell of the server's grid.
fn map_wide() -> Request<'static> {
    Request::new((0, 0), (Server::SIDE - 1, Server::SIDE - 1)).method(Method::Dijkstra)
}

fn keyed(request: Request, key: u64) -> Submission {
    Submission::new(request).key(key)
}

fn only(done: &Finished) -> &Route {
    assert_eq!(done.routes().len(), 1);
    &done.routes()[0]
}

/// A context whose tags are places in a list of questions.
struct Asked<'a>(&'a [ModelRequest], &'a Scene);

impl Asked<'_> {
    /// A question as a queue takes it, with its callbacks left to the context.
    fn submission(&self, tag: usize, starts: &[Cell]) -> Submission<'static> {
        let Self(questions, scene) = self;
        let question = ModelRequest { rules: Vec::new(), ..questions[tag].clone() };
        let goal = match question.aim {
            ModelGoal::Predicate { next_to, hint, .. } => {
                let goal =
                    if next_to { Goal::context_next_to() } else { Goal::context_predicate() };
                hint.into_iter().fold(goal, Goal::hint)
            }
            _ => question.aim.goal(scene),
        };
        let request = match *starts {
            [start] => Request::new(start, goal),
            _ => Request::group(starts.iter().copied(), goal),
        };
        Submission::new(question.with_options(request, scene)).tag(tag as u64)
    }
}

impl Context for Asked<'_> {
    fn is_goal(&self, tag: u64, cell: Cell) -> bool {
        matches!(&self.0[tag as usize].aim, ModelGoal::Predicate { passing, .. } if passing.contains(&cell))
    }

    fn rules(&self, tag: u64) -> Vec<Rule<'_>> {
        self.0[tag as usize].rules.iter().map(|rule| rule.rule(self.1)).collect()
    }
}
