//! Every kind of search, paused as often as it can be, and run in an arena that others have used.

use gridswarm::{
    Budget, Cell, Context, Goal, Grid, Method, Rect, Request, RequestQueue, Route, Rule, Solver,
    Submission, Tile,
};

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

/// The tag of a request that has the context's rule.
const RULED: u64 = 1;

struct Callbacks;

impl Context for Callbacks {
    fn is_goal(&self, _: u64, cell: Cell) -> bool {
        cell.x == 40
    }

    fn rules(&self, tag: u64) -> Vec<Rule<'_>> {
        Vec::from_iter((tag == RULED).then(|| Rule::filter(|step| step.to.y != 3 || step.to.x > 9)))
    }
}

/// Requests that between them run every kind of search, each with its tag.
fn requests(predicate: Goal<'static>) -> Vec<(Request<'static>, u64)> {
    let (start, starts) = ((0, 0), [(0, 0), (80, 3), (1, 7), (2, 0), (-9, 0), (1, 7)]);
    let goals = [
        Goal::cell((70, 30)),
        Goal::cell((82, 10)),
        Goal::rect(Rect::new(60, 5, 4, 4)).at_least(2.0).within(6.0),
        Goal::cells((0..400).map(|at| (at % 20 * 3 + 30, at / 20 * 2))).at_least(40.0),
        predicate.hint((40, 20)),
    ];
    let mut requests = Vec::new();
    for goal in goals {
        let (single, group) = (Request::new(start, goal.clone()), Request::group(starts, goal));
        let plain = [
            single.clone(),
            single.clone().method(Method::AStar).partial(true),
            single.clone().method(Method::WeightedAStar(1.5)),
            single.clone().method(Method::BestFirst),
            single.clone().method(Method::Greedy),
            single.clone().partial(true).max_cost(25.0),
            single.clone().max_work(140),
            single.clone().max_nodes(60),
            single.clone().max_nodes(60).best_so_far(true),
            group.clone().escape(true),
            group.partial(true),
        ];
        requests.extend(plain.map(|request| (request, 0)));
        requests.push((single, RULED));
    }
    requests
}

#[test]
fn a_used_arena_in_slices_answers_as_a_fresh_one_does_at_once() {
    let (mut solver, mut pauses) = (Solver::with_threads(1).unwrap(), 0);
    let (direct, queued) = (
        requests(Goal::next_to(|cell| Callbacks.is_goal(0, cell))),
        requests(Goal::context_next_to()),
    );
    for grid in grids() {
        for ((direct, tag), (queued, _)) in direct.iter().zip(&queued) {
            let direct = [Callbacks.rules(*tag).into_iter().fold(direct.clone(), Request::rule)];
            let mut fresh = Solver::with_threads(1).unwrap();
            let whole: Vec<Route> =
                fresh.solve(&grid, &direct).iter().map(|route| route.to_route()).collect();
            for budget in [Budget::work(1), Budget::work(7), Budget::UNLIMITED] {
                let mut queue = RequestQueue::new();
                let ticket = queue.submit(Submission::new(queued.clone()).tag(*tag)).unwrap();
                let done = queue.run_until(ticket, &mut solver, &grid, &Callbacks, budget).unwrap();
                assert_eq!(done.routes(), whole, "{queued:?} with {budget:?}");
                pauses += done.waited();
            }
        }
    }
    assert!(pauses > 1000);
}
