//! `AStarGrid2D`: one test for each documented rule of its paths, and random grids against a
//! plain relaxation.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use gridswarm::DiagonalMode::{self, Always, AtLeastOneWalkable, Never, OnlyIfNoObstacles};
use gridswarm::{
    AStarGrid2D, Cell, CellShape, Error, Invalid, Metric, Point, Rect, Request, Solver,
};

use crate::reference::{Random, close, seeds};

const MODES: [DiagonalMode; 4] = [Always, Never, AtLeastOneWalkable, OnlyIfNoObstacles];

/// Rows are separated by `/`; `#` is solid and a digit is a weight.
fn drawn(map: &str) -> AStarGrid2D {
    let rows: Vec<_> = map.split('/').collect();
    let mut astar = AStarGrid2D::new();
    astar.set_size(rows[0].len() as u32, rows.len() as u32);
    astar.update().unwrap();
    for (id, symbol) in astar.get_region().cells().zip(rows.concat().chars()) {
        astar.set_point_solid(id, symbol == '#').unwrap();
        astar.set_point_weight_scale(id, symbol.to_digit(10).unwrap_or(1) as f32).unwrap();
    }
    astar
}

fn ids(astar: &AStarGrid2D, from: (i32, i32), to: (i32, i32), partial: bool) -> Vec<(i32, i32)> {
    astar.get_id_path(from, to, partial).unwrap().into_iter().map(|id| (id.x, id.y)).collect()
}

#[test]
fn neighbours_are_connected_and_a_path_has_both_ends() {
    assert_eq!(ids(&drawn("...."), (0, 0), (3, 0), false), [(0, 0), (1, 0), (2, 0), (3, 0)]);
}

#[test]
fn a_solid_start_gives_nothing_even_on_the_goal_or_for_a_partial_path() {
    assert_eq!(ids(&drawn("#."), (0, 0), (1, 0), true), []);
    assert_eq!(ids(&drawn("#."), (0, 0), (0, 0), true), []);
}

#[test]
fn a_start_on_the_goal_gives_one_id() {
    assert_eq!(ids(&drawn(".."), (1, 0), (1, 0), false), [(1, 0)]);
}

#[test]
fn a_solid_or_cut_off_goal_gives_only_a_partial_path() {
    for map in ["..##", "..#."] {
        assert_eq!(ids(&drawn(map), (0, 0), (3, 0), false), []);
        assert_eq!(ids(&drawn(map), (0, 0), (3, 0), true), [(0, 0), (1, 0)]);
        assert_eq!(ids(&drawn(map), (1, 0), (3, 0), true), [(1, 0)]);
    }
}

#[test]
fn a_partial_path_ends_at_the_lowest_estimate_and_then_the_lowest_cost() {
    assert_eq!(ids(&drawn("...../..#../....."), (4, 1), (2, 1), true), [(4, 1), (3, 1)]);
    // (3, 0) is 3 from the goal by any heuristic; (2, 2) is 2.83 as the crow flies, or 4.
    let mut astar = drawn("###../####./##...");
    assert_eq!(ids(&astar, (4, 1), (0, 0), true).last(), Some(&(2, 2)));
    astar.set_default_estimate_heuristic(Metric::Manhattan);
    assert_eq!(ids(&astar, (4, 1), (0, 0), true).last(), Some(&(3, 0)));
    astar.set_estimate_cost(|from, _| if from == Cell::new(4, 2) { 0.0 } else { 1.0 });
    assert_eq!(ids(&astar, (4, 1), (0, 0), true).last(), Some(&(4, 2)));
}

#[test]
fn each_diagonal_mode_needs_its_side_cells_and_a_free_destination() {
    // The ids on the path across the square, with no, one and two solid sides.
    for (mode, lengths) in MODES.into_iter().zip([[2, 2, 2], [3, 3, 0], [2, 2, 0], [2, 3, 0]]) {
        let length = |map| {
            let mut astar = drawn(map);
            astar.set_diagonal_mode(mode);
            ids(&astar, (0, 0), (1, 1), false).len()
        };
        assert_eq!(["../..", ".#/..", ".#/#."].map(length), lengths, "{mode:?}");
        assert_eq!(length("../.#"), 0);
    }
}

#[test]
fn the_compute_heuristic_prices_steps() {
    // Straight on costs 3, and two diagonal steps round the weight 2.83, 2.83, 4 and 2.
    let mut astar = drawn(".2./#.#");
    astar.set_default_estimate_heuristic(Metric::Chebyshev);
    for (metric, row) in Metric::ALL.into_iter().zip([1, 1, 0, 1]) {
        astar.set_default_compute_heuristic(metric);
        assert_eq!(ids(&astar, (0, 0), (2, 0), false)[1], (1, row), "{metric}");
    }
}

#[test]
fn the_cell_entered_is_charged_and_no_weight_blocks() {
    // Charging the cell left would send this path through the 2, to leave the 9 by a short step.
    let astar = drawn("92/#.");
    assert_eq!(ids(&astar, (0, 0), (1, 1), false), [(0, 0), (1, 1)]);
    assert_eq!(ids(&astar, (1, 1), (0, 0), false), [(1, 1), (1, 0), (0, 0)]);
    let mut astar = drawn("...");
    astar.set_point_weight_scale((1, 0), 1e6).unwrap();
    assert_eq!(ids(&astar, (0, 0), (2, 0), false).len(), 3);
}

#[test]
fn geometry_moves_positions_and_changes_neither_costs_nor_neighbours() {
    let mut astar = drawn(".../.../...");
    astar.set_cell_size((2.0, 1000.0)).unwrap();
    astar.set_offset((10.0, 0.0)).unwrap();
    astar.set_cell_shape(CellShape::IsometricDown);
    astar.update().unwrap();
    astar.set_point_weight_scale((1, 0), 2.0).unwrap();
    assert_eq!(ids(&astar, (0, 0), (2, 0), false), [(0, 0), (1, 1), (2, 0)]);
    let positions = [(11.0, 500.0), (11.0, 1500.0), (13.0, 1500.0)].map(Point::from);
    assert_eq!(astar.get_point_path((0, 0), (2, 0), false).unwrap(), positions);
    astar.set_point_solid((2, 0), true).unwrap();
    assert_eq!(astar.get_point_path((0, 0), (2, 0), false).unwrap(), []);
    assert_eq!(astar.get_point_path((0, 0), (2, 0), true).unwrap().len(), 2);
}

#[test]
fn weights_below_one_need_an_estimate_of_zero() {
    let mut astar = drawn("...../00000");
    astar.set_diagonal_mode(Never);
    assert!(ids(&astar, (0, 0), (4, 0), false).iter().all(|&(_, y)| y == 0));
    astar.set_estimate_cost(|_, _| 0.0);
    assert_eq!(ids(&astar, (0, 0), (4, 0), false).len(), 7);
    astar.reset_estimate_cost();
    assert_eq!(ids(&astar, (0, 0), (4, 0), false).len(), 5);
}

#[test]
fn a_closed_cell_is_not_reopened() {
    // The estimate is never too high, but holds (1, 0) back until (2, 0) is closed the long way.
    let mut astar = drawn("...9/...#");
    astar.set_diagonal_mode(Never);
    astar.set_estimate_cost(|from, end| {
        assert_eq!(end, Cell::new(3, 0));
        if from == Cell::new(1, 0) { 8.0 } else { 0.0 }
    });
    let path = ids(&astar, (0, 0), (3, 0), false);
    assert_eq!(path, [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0), (3, 0)]);
}

#[test]
fn a_compute_override_replaces_the_heuristic_and_is_multiplied_by_the_weight() {
    let mut astar = drawn(".../#.#");
    astar.set_compute_cost(|from, to| if from.y == to.y { 10.0 } else { 4.0 });
    assert_eq!(ids(&astar, (0, 0), (2, 0), false)[1], (1, 1));
    astar.set_point_weight_scale((1, 1), 5.0).unwrap();
    assert_eq!(ids(&astar, (0, 0), (2, 0), false)[1], (1, 0));
    astar.set_point_weight_scale((1, 1), 1.0).unwrap();
    astar.reset_compute_cost();
    assert_eq!(ids(&astar, (0, 0), (2, 0), false)[1], (1, 0));
}

#[test]
fn jumping_ignores_weights_and_gives_jump_points_alone() {
    let mut astar = drawn("..9../.....");
    assert!(!ids(&astar, (0, 0), (4, 0), false).contains(&(2, 0)));
    astar.set_jumping_enabled(true);
    assert_eq!(ids(&astar, (0, 0), (4, 0), false), [(0, 0), (4, 0)]);
    assert_eq!(astar.get_point_path((0, 0), (4, 1), false).unwrap().len(), 3);
    assert_eq!(astar.get_point_weight_scale((2, 0)), Ok(9.0));
}

#[test]
fn a_partial_path_with_jumping_gets_as_near_as_without() {
    for map in ["....#", ".5..#"] {
        let mut astar = drawn(map);
        astar.set_jumping_enabled(true);
        assert_eq!(ids(&astar, (0, 0), (4, 0), true), [(0, 0), (3, 0)]);
    }
}

#[test]
fn with_jumping_a_compute_override_prices_whole_jumps() {
    let (mut astar, asked) = (drawn("..9....."), Arc::new(Mutex::new(Vec::new())));
    let log = Arc::clone(&asked);
    astar.set_jumping_enabled(true);
    astar.set_compute_cost(move |from, to| {
        log.lock().unwrap().push((from.x, to.x));
        1.0
    });
    assert_eq!(ids(&astar, (0, 0), (7, 0), false), [(0, 0), (7, 0)]);
    assert_eq!(*asked.lock().unwrap(), [(0, 7)]);

    let mut astar = drawn("...../...../.###./.....");
    astar.set_jumping_enabled(true);
    assert!(ids(&astar, (0, 2), (4, 2), false).len() > 2);
    for dear_row in [1, 3] {
        astar.set_compute_cost(move |_, to| if to.y == dear_row { 100.0 } else { 5.0 });
        assert!(ids(&astar, (0, 2), (4, 2), false).iter().all(|&(_, y)| y != dear_row));
    }
}

#[test]
fn an_override_that_returns_nonsense_is_an_error() {
    let cases = [
        (f64::NAN, Invalid::CallbackCost),
        (-1.0, Invalid::CallbackCost),
        (f64::INFINITY, Invalid::InfiniteCost),
    ];
    for (value, why) in cases {
        let [mut costed, mut guessed] = [drawn("...#"), drawn("...#")];
        costed.set_compute_cost(move |_, _| value);
        guessed.set_estimate_cost(move |_, _| value);
        for (astar, to) in [(&costed, 2), (&guessed, 2), (&guessed, 3)]
            .into_iter()
            .skip(usize::from(value == f64::INFINITY))
        {
            assert_eq!(astar.get_id_path((0, 0), (to, 0), true), Err(Error::Invalid(why)));
        }
    }
    let mut astar = drawn("...");
    astar.set_compute_cost(|_, _| 1e300);
    assert_eq!(astar.get_id_path((0, 0), (2, 0), false), Err(Error::CostOverflow));
}

#[test]
fn threads_share_one_instance_and_batches_share_its_grid() {
    let mut astar = drawn("..#../.3#../.....");
    astar.set_diagonal_mode(Never);
    astar.prepare().unwrap();
    let lengths = std::thread::scope(|scope| {
        let astar = &astar;
        let threads = [0, 1, 2].map(|y| scope.spawn(move || ids(astar, (0, y), (4, 0), false)));
        threads.map(|thread| thread.join().unwrap().len())
    });
    assert_eq!(lengths, [9, 8, 7]);
    let requests = [0, 1, 2].map(|y| Request::new((0, y), (4, 0)).mover(astar.mover()));
    let mut solver = Solver::new();
    let routes = solver.solve(astar.grid().unwrap(), &requests);
    assert_eq!(routes.iter().filter_map(|route| route.cost()).collect::<Vec<_>>(), [8.0, 7.0, 6.0]);
}

fn length(metric: Metric, from: Cell, to: Cell) -> f64 {
    let (dx, dy) = (f64::from(from.x - to.x).abs(), f64::from(from.y - to.y).abs());
    match metric {
        Metric::Euclidean => (dx * dx + dy * dy).sqrt(),
        Metric::Octile => dx.max(dy) + (2f64.sqrt() - 1.0) * dx.min(dy),
        Metric::Manhattan => dx + dy,
        Metric::Chebyshev => dx.max(dy),
    }
}

/// What a step to a neighbour costs by the documented rules, if it is allowed.
fn step_cost(astar: &AStarGrid2D, from: Cell, to: Cell) -> Option<f64> {
    let free = |x, y| astar.is_point_solid((x, y)) == Ok(false);
    let sides = u8::from(free(from.x, to.y)) + u8::from(free(to.x, from.y));
    let needed = match astar.get_diagonal_mode() {
        _ if from.x == to.x || from.y == to.y => 0,
        Always => 0,
        AtLeastOneWalkable => 1,
        OnlyIfNoObstacles => 2,
        _ => 3,
    };
    let weight =
        astar.get_point_weight_scale(to).ok().filter(|_| free(to.x, to.y) && sides >= needed)?;
    let weight = if astar.is_jumping_enabled() { 1.0 } else { f64::from(weight) };
    Some(length(astar.get_default_compute_heuristic(), from, to) * weight)
}

fn costs_from(astar: &AStarGrid2D, start: Cell) -> HashMap<Cell, f64> {
    let mut costs = HashMap::from([(start, 0.0)]);
    let mut changed = std::collections::VecDeque::from([start]);
    while let Some(from) = changed.pop_front() {
        for to in Rect::new(from.x - 1, from.y - 1, 3, 3).cells() {
            let Some(cost) = step_cost(astar, from, to).map(|step| costs[&from] + step) else {
                continue;
            };
            if costs.get(&to).is_none_or(|&known| cost < known - 1e-9) {
                costs.insert(to, cost);
                changed.push_back(to);
            }
        }
    }
    costs
}

/// The cost of walking a path, whose every step must be allowed.
fn walk(astar: &AStarGrid2D, path: &[Cell]) -> f64 {
    let mut total = 0.0;
    for &[from, to] in path.array_windows() {
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let steps = dx.abs().max(dy.abs());
        assert!(steps == 1 || astar.is_jumping_enabled() && (dx * dy == 0 || dx.abs() == dy.abs()));
        let at = |step: i32| Cell::new(from.x + dx.signum() * step, from.y + dy.signum() * step);
        total +=
            (0..steps).map(|step| step_cost(astar, at(step), at(step + 1)).unwrap()).sum::<f64>();
    }
    total
}

fn random_grid(random: &mut Random) -> AStarGrid2D {
    let mut astar = AStarGrid2D::new();
    let (width, height) = random.pick(&[(12, 12), (20, 9), (140, 4), (4, 140)]);
    astar.set_region(Rect::new(random.between(-70, 5), random.between(-70, 5), width, height));
    astar.update().unwrap();
    let (walls, weights) = (random.pick(&[0.01, 0.15, 0.4]), random.pick(&[0.0, 0.02, 0.5]));
    for id in astar.get_region().cells() {
        if random.chance(walls) {
            astar.set_point_solid(id, true).unwrap();
        } else if random.chance(weights) {
            astar.set_point_weight_scale(id, random.pick(&[1.5, 2.0, 7.0])).unwrap();
        }
    }
    astar.set_diagonal_mode(random.pick(&MODES));
    astar.set_default_compute_heuristic(random.pick(&Metric::ALL));
    astar.set_default_estimate_heuristic(random.pick(&Metric::ALL));
    astar.set_jumping_enabled(random.chance(0.5));
    astar
}

#[test]
fn random_paths_are_legal_end_where_they_should_and_are_cheapest_if_the_estimate_is_consistent() {
    for mut random in seeds(200) {
        let mut astar = random_grid(&mut random);
        let (compute, estimate) =
            (astar.get_default_compute_heuristic(), astar.get_default_estimate_heuristic());
        let diagonal = |metric| length(metric, Cell::new(0, 0), Cell::new(1, 1));
        let never = astar.get_diagonal_mode() == Never;
        let mut cheapest = never || diagonal(estimate) <= diagonal(compute) + 1e-9;
        if random.chance(0.3) {
            astar.set_compute_cost(move |from, to| length(compute, from, to));
            let octile = matches!(compute, Metric::Euclidean | Metric::Octile);
            cheapest &= never || octile || !astar.is_jumping_enabled();
        }
        if random.chance(0.3) {
            astar.set_estimate_cost(move |from, end| length(estimate, from, end));
        }
        let start = random.cell(astar.get_region());
        astar.set_point_solid(start, false).unwrap();
        let costs = costs_from(&astar, start);
        for _ in 0..6 {
            let goal = random.cell(astar.get_region());
            let path = astar.get_id_path(start, goal, true).unwrap();
            let whole = if costs.contains_key(&goal) { path.clone() } else { Vec::new() };
            assert_eq!(astar.get_id_path(start, goal, false).unwrap(), whole);
            let ranks = costs.iter().map(|(&id, &cost)| (length(estimate, id, goal), cost));
            let (lowest, least) = ranks.min_by(|a, b| a.partial_cmp(b).unwrap()).unwrap();
            assert_eq!((path[0], length(estimate, path[path.len() - 1], goal)), (start, lowest));
            let cost = walk(&astar, &path);
            assert!(!cheapest || close(cost, least), "{cost} is not {least}: {path:?}");
        }
    }
}

#[test]
fn a_path_goes_round_an_infinite_cost_if_it_can() {
    let mut astar = drawn(".../...");
    astar.set_compute_cost(|_, to| if (to.x, to.y) == (1, 0) { f64::INFINITY } else { 1e6 });
    assert_eq!(ids(&astar, (0, 0), (2, 0), false), [(0, 0), (1, 1), (2, 0)]);
    astar.set_point_solid((1, 1), true).unwrap();
    assert_eq!(ids(&astar, (0, 0), (2, 0), false), [(0, 0), (1, 0), (2, 0)]);
}
