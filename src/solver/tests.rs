//! What only the inside can arrange: a request in slices, and an arena whose stamps wrap round.

use super::Worker;
use crate::route::Answers;
use crate::{Cell, Goal, Grid, Method, Rect, Request, Rule, Tile};

fn grids() -> [Grid; 3] {
    let tile = |Cell { x, y }| Tile { solid: (x * x + 3 * y * y + x * y) % 11 == 4, weight: 1.0 };
    let mut plain = Grid::from_fn(Rect::new(-5, -5, 90, 40), tile).unwrap();
    plain.fill_solid(Rect::new(75, -5, 1, 40), true);
    let mut weighted = plain.clone();
    weighted.fill_weight(Rect::new(20, 0, 15, 20), 2.5).unwrap();
    let mut prepared = weighted.clone();
    prepared.prepare();
    [plain, weighted, prepared]
}

/// Requests that between them run every kind of search, and several in turn.
fn requests() -> Vec<Request<'static>> {
    let (start, starts) = ((0, 0), [(0, 0), (80, 3), (1, 7), (2, 0), (-9, 0), (1, 7)]);
    let goals = [
        Goal::cell((70, 30)),
        Goal::cell((82, 10)),
        Goal::rect(Rect::new(60, 5, 4, 4)).at_least(2.0).within(6.0),
        Goal::cells((0..400).map(|at| (at % 20 * 3 + 30, at / 20 * 2))).at_least(40.0),
        Goal::next_to(|cell| cell.x == 40).hint((40, 20)),
    ];
    let variants = |goal: Goal<'static>| {
        let (single, group) = (Request::new(start, goal.clone()), Request::group(starts, goal));
        [
            single.clone(),
            single.clone().method(Method::AStar).partial(true),
            single.clone().method(Method::WeightedAStar(1.5)),
            single.clone().method(Method::BestFirst),
            single.clone().method(Method::Greedy),
            single.clone().partial(true).max_cost(25.0),
            single.clone().max_work(140),
            single.clone().max_nodes(60),
            single.clone().max_nodes(60).best_so_far(true),
            single.rule(Rule::filter(|step| step.to.y != 3 || step.to.x > 9)),
            group.clone().escape(true),
            group.partial(true),
        ]
    };
    goals.into_iter().flat_map(variants).collect()
}

fn answers(worker: &mut Worker, grid: &Grid, request: &Request) -> Answers {
    worker.answers.clear();
    worker.answer(grid, request);
    worker.answers.clone()
}

#[test]
fn slices_of_any_size_give_the_same_answers() {
    let mut pauses = 0;
    for (grid, request) in
        grids().iter().flat_map(|grid| requests().into_iter().map(move |one| (grid, one)))
    {
        let whole = answers(&mut Worker::default(), grid, &request);
        let view = grid.view(request.options.mover).unwrap();
        for allowance in [1, 7] {
            let Worker { mut driver, mut answers, .. } = Worker::default();
            driver.begin(&request);
            while !driver.advance(view, &request, &mut answers, allowance) {
                pauses += 1;
            }
            assert_eq!(answers, whole, "{request:?} in slices of {allowance}");
            assert_eq!(
                driver.work(),
                whole.list.iter().map(|one| one.outcome.stats.work()).sum::<u64>()
            );
        }
    }
    assert!(pauses > 1000);
}

#[test]
fn answers_are_the_same_across_a_wraparound_of_the_stamps() {
    let [_, grid, _] = grids();
    for request in requests() {
        let mut worker = Worker::default();
        // This leaves entries with the first stamps, which come round again.
        let fresh = answers(&mut worker, &grid, &request);
        worker.driver.arena.scratch.age(1);
        for _ in 0..4 {
            assert_eq!(answers(&mut worker, &grid, &request), fresh, "{request:?}");
        }
    }
}
