//! Restoring a grid, a queue or agents, and then using what was restored.
//!
//! An input is a snapshot, whose length and checksum are mended so that its body is read.

#![no_main]

use std::cell::RefCell;
use std::hint::black_box;
use std::sync::LazyLock;

use gridswarm::{
    Agents, Budget, FlowRequest, Graph, Grid, MoverId, Point, Rect, Request, RequestQueue, Solver,
    Submission, Surroundings,
};
use gridswarm_fuzz::{MAX_SEARCHED_AREA, accepted, landmarks, search};
use twox_hash::XxHash3_64;

const LENGTH_AT: usize = 11;
const BODY_AT: usize = LENGTH_AT + 8;

static GRID: LazyLock<Grid> =
    LazyLock::new(|| Grid::restore(include_bytes!("../../tests/data/grid-v1.snapshot")).unwrap());
const QUEUE: &[u8] = include_bytes!("../../tests/data/queue-v1.snapshot");

thread_local! {
    static SOLVER: RefCell<Solver> = RefCell::new(Solver::with_threads(1).unwrap());
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    accepted(Grid::restore(input));
    let Some(bytes) = mended(input) else { return };
    SOLVER.with_borrow_mut(|solver| {
        if let Some(grid) = accepted(Grid::restore(&bytes)) {
            use_grid(grid, solver);
        } else if let Some(queue) = accepted(RequestQueue::restore(&bytes)) {
            use_queue(queue, GRID.clone(), solver);
        } else if let Some(agents) = accepted(Agents::restore(&bytes)) {
            use_agents(agents, solver);
        }
    });
});

fn mended(input: &[u8]) -> Option<Vec<u8>> {
    let body = input.get(BODY_AT..input.len().checked_sub(8)?)?;
    let mut bytes = [&input[..LENGTH_AT], &(body.len() as u64).to_le_bytes(), body].concat();
    bytes.extend(XxHash3_64::oneshot(&bytes).to_le_bytes());
    Some(bytes)
}

fn use_grid(mut grid: Grid, solver: &mut Solver) {
    if grid.bounds().area() > MAX_SEARCHED_AREA {
        return;
    }
    search(&grid);
    let [first, _, middle, ..] = landmarks(grid.bounds());
    accepted(grid.flow_field(&FlowRequest::towards(middle)));
    use_queue(RequestQueue::restore(QUEUE).unwrap(), grid.clone(), solver);
    grid.fill_solid(Rect::new(middle.x, middle.y, 2, 1), true);
    grid.fill_weight(Rect::new(first.x, first.y, 3, 3), 5.0).unwrap();
    search(&grid);
    grid.fill_solid(grid.bounds(), false);
    search(&grid);
}

fn use_queue(mut queue: RequestQueue, mut grid: Grid, solver: &mut Solver) {
    assert_eq!(RequestQueue::restore(&queue.save()).unwrap().digest(), queue.digest());
    accepted(queue.submit(Submission::new(Request::new((0, -1), (9, 3))).key(3).replace(true)));
    for (budget, solid) in [(1, false), (9, true), (40, false)] {
        queue.tick(solver, &grid, &(), Budget::work(budget));
        grid.fill_solid(Rect::new(0, 0, 2, 1), solid);
    }
    queue.tick(solver, &grid, &(), Budget::UNLIMITED);
    assert_eq!(queue.stats().pending, 0);
    for done in queue.drain() {
        black_box(done.waited());
        for route in done.routes() {
            black_box((route.work(), route.cost(), route.cells().take(99).count()));
            black_box(route.steps().take(99).count());
            black_box(route.first_break(&grid, MoverId::DEFAULT, 0));
            black_box(route.smooth(&grid, MoverId::DEFAULT));
        }
    }
}

fn use_agents(mut agents: Agents, solver: &mut Solver) {
    assert_eq!(Agents::restore(&agents.save()).unwrap().digest(), agents.digest());
    let (mut grid, mut graph) = (GRID.clone(), Graph::new());
    let fields = [grid.flow_field(&FlowRequest::towards((5, -1))).unwrap()];
    for id in 0..4 {
        graph.add_point(id, Point::new(3.0 * id as f64, 1.0)).unwrap();
        accepted(graph.connect(id, id / 2));
    }
    let mut queue = RequestQueue::restore(QUEUE).unwrap();
    for (step, dt) in [0.1, 0.0, 1.0, 0.5, 0.1, 1e3].into_iter().enumerate() {
        let surroundings = Surroundings::new().grids(&grid).fields(&fields).graph(&graph);
        if step % 3 == 2 {
            agents.step(dt, surroundings, &mut *solver).unwrap();
        } else {
            queue.tick(solver, &grid, &(), Budget::work(200));
            agents.step(dt, surroundings, &mut queue).unwrap();
        }
        grid.fill_solid(Rect::new(2, -1, 1, 3), step % 2 == 1);
        for (_, agent) in agents.iter() {
            black_box((agent.state(), agent.waypoints(), agent.graph_points()));
            assert!(agent.position().x.is_finite() && agent.position().y.is_finite());
        }
    }
}
