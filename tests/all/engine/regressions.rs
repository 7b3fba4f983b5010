//! Corner cases that random requests seldom reach.

use gridswarm::{
    Cell, FlowRequest, Goal, Grid, Method, Mover, Rect, Request, Rule, Solver, Status, Tile,
};

use crate::reference::{Random, same_cost};

#[test]
fn a_guess_at_the_goal_does_not_choose_among_the_nearest_ends() {
    // Of the ends at distance 5 from the goal, (23, 24) is the cheapest.
    let goal = Cell::new(20, 20);
    let grid = Grid::from_fn(Rect::new(0, 0, 40, 40), |cell| {
        let squared = (cell.x - goal.x).pow(2) + (cell.y - goal.y).pow(2);
        if squared < 25 { Tile::SOLID } else { Tile::OPEN }
    })
    .unwrap();
    let guess = |cell: Cell| if cell == Cell::new(23, 24) { 100.0 } else { 0.0 };
    let route = grid.solve(&Request::new((26, 27), goal).partial(true).rule(Rule::estimate(guess)));
    assert_eq!(route.status(), Status::Partial);
    assert_eq!(route.waypoints().last(), Some(&Cell::new(23, 24)));
}

#[test]
fn scaling_every_weight_down_does_not_multiply_the_work() {
    let work = |scale: f32| {
        let mut random = Random::new(3);
        let patches: Vec<_> = (0..144).map(|_| scale * random.pick(&[1.0, 1.1, 20.0])).collect();
        let tile = |cell: Cell| Tile::weighted(patches[(cell.y / 8 * 12 + cell.x / 8) as usize]);
        let grid = Grid::from_fn(Rect::new(0, 0, 96, 96), tile).unwrap();
        let (route, field) = (grid.find_path((0, 0), (95, 90)), FlowRequest::from_start((0, 0)));
        assert!(same_cost(grid.flow_field(&field).unwrap().cost((95, 90)), route.cost()));
        route.work()
    };
    assert!(work(1e-4) < 2 * work(1.0));
}

#[test]
fn a_group_over_many_regions_gives_each_start_its_own_answer() {
    let mut grid = Grid::new(3, 80).unwrap();
    (0..40).for_each(|row| grid.fill_solid(Rect::new(0, 2 * row + 1, 3, 1), true));
    let starts = (0..40).flat_map(|row| [(0, 2 * row), (1, 2 * row)]);
    let request = Request::group(starts, Goal::rect(Rect::new(2, 0, 1, 80)));
    let costs: Vec<_> =
        Solver::new().solve(&grid, &[request]).iter().map(|route| route.cost()).collect();
    assert_eq!(costs, [Some(2.0), Some(1.0)].repeat(40));
}

#[test]
fn measuring_to_a_list_is_counted_and_grows_slowly_with_its_length() {
    let grid = Grid::new(64, 64).unwrap();
    let work = |cells: i32| {
        let goal = Goal::cells((0..cells).map(|x| (5000 + 2 * x, 0)));
        grid.solve(&Request::new((0, 0), goal).partial(true).max_cost(10.0)).work()
    };
    assert!((work(40) + 1..3 * work(40)).contains(&work(4000)));
}

#[test]
fn a_wide_unit_meets_a_layer_at_the_edge_of_its_reach() {
    for (side, reach) in [(16, 15), (30, 1), (1, 30), (31, 1)] {
        let mut grid = Grid::new(200, 40).unwrap();
        let (ore, unit) =
            (grid.add_layer("ore").unwrap(), grid.add_mover(Mover::new().size(side, 1)).unwrap());
        grid.fill_layer(ore, Rect::new(128, 5, 1, 1), true).unwrap();
        let end = |start| {
            let request =
                Request::new((start, 5), Goal::layer(ore).within(f64::from(reach))).mover(unit);
            grid.solve(&request).waypoints().last().map(|end| end.x)
        };
        assert_eq!((end(0), end(165)), (Some(128 - reach - side as i32 + 1), Some(128 + reach)));
    }
}

#[test]
fn a_bounded_search_does_not_go_over_the_same_ground_again_and_again() {
    for seed in 0..6 {
        let mut random = Random::new(seed);
        let weights: Vec<_> =
            (0..96 * 96).map(|_| random.pick(&[0.001, 0.01, 0.02, 1.0])).collect();
        let tile = |cell: Cell| Tile::weighted(weights[(cell.y * 96 + cell.x) as usize]);
        let grid = Grid::from_fn(Rect::new(0, 0, 96, 96), tile).unwrap();
        let (start, goal, astray) = ((48, 48), Cell::new(0, 0), Cell::new(95, 95));
        let cheapest = grid.find_path(start, goal).cost().unwrap();
        let hinted = Request::new(start, Goal::predicate(|cell| cell == goal).hint(astray));
        let guess = |cell: Cell| f64::from((95 - cell.x).min(cell.x)) * 0.001;
        let guessed = Request::new(start, goal).rule(Rule::estimate(guess));
        for (request, factor) in [(hinted, 1000.0), (guessed, 100.0)] {
            let route = grid.solve(&request.method(Method::WeightedAStar(factor)));
            assert!(route.cost().unwrap() <= factor * cheapest);
            assert!(route.stats().expanded <= 3 * 96 * 96, "{seed}: {:?}", route.stats());
        }
    }
}
