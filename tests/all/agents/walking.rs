//! Paths found at once, on a grid.

use gridswarm::AgentEvent::{Arrived, Failed};
use gridswarm::{AgentState, MoverId};
use gridswarm::{CellShape, Context, Error, Goal, Grid, Layout, Point, Rect, Rule, Status};

use super::*;

#[test]
fn it_moves_at_its_speed_and_arrives_exactly_and_once() {
    let (grid, target) = (Grid::new(9, 1).unwrap(), Point::new(4.75, 0.5));
    let (mut agents, id) = lone(target);
    assert_eq!(first(&agents).state(), AgentState::Waiting);
    assert_eq!(run(&mut agents, &grid, 2), (1, vec![]));
    let agent = first(&agents);
    assert_eq!((agent.position(), agent.velocity()), ((2.5, 0.5).into(), (1.0, 0.0).into()));
    assert_eq!(agent.state(), AgentState::Moving);
    assert_eq!(agent.waypoints(), [cell(2, 0), cell(4, 0)]);
    agents.set_max_speed(id, f64::MAX).unwrap();
    assert_eq!(run(&mut agents, &grid, 9), (0, vec![Arrived(id)]));
    assert_eq!((first(&agents).position(), first(&agents).velocity()), (target, Point::ZERO));
}

#[test]
fn an_unreachable_goal_is_asked_for_once() {
    let mut grid = Grid::new(9, 1).unwrap();
    grid.set_solid((5, 0), true).unwrap();
    let (mut agents, id) = lone(cell(8, 0));
    assert_eq!(run(&mut agents, &grid, 99), (1, vec![Failed(id, Status::Unreachable)]));
    agents.set_target(id, Destination::point((8.1, 0.1)).partial(true)).unwrap();
    assert_eq!(run(&mut agents, &grid, 99), (1, vec![Failed(id, Status::Partial)]));
    assert_eq!(first(&agents).position(), Point::new(4.5, 0.5));
}

#[test]
fn only_an_edit_that_breaks_the_way_ahead_makes_it_ask_again() {
    let mut grid = Grid::new(9, 9).unwrap();
    let (mut agents, id) = lone(cell(8, 8));
    run(&mut agents, &grid, 4);
    grid.set_solid((0, 0), true).unwrap();
    grid.set_solid((7, 3), true).unwrap();
    assert_eq!(run(&mut agents, &grid, 1), (0, vec![]));
    grid.set_solid((7, 6), true).unwrap();
    assert_eq!(run(&mut agents, &grid, 1), (1, vec![]));
    assert_eq!(run(&mut agents, &grid, 20), (0, vec![Arrived(id)]));
}

#[test]
fn a_replaced_grid_is_checked_on_request() {
    let (mut open, mut shut) = (Grid::new(9, 1).unwrap(), Grid::new(9, 1).unwrap());
    open.set_weight((5, 0), 2.0).unwrap();
    shut.set_solid((5, 0), true).unwrap();
    let (mut agents, id) = lone(cell(8, 0));
    run(&mut agents, &open, 2);
    agents.recheck();
    assert_eq!(run(&mut agents, &shut, 1), (1, vec![Failed(id, Status::Unreachable)]));
}

#[test]
fn it_finds_another_tree_when_its_own_is_felled() {
    let mut grid = Grid::new(12, 1).unwrap();
    let trees = grid.add_layer("trees").unwrap();
    grid.paste_layer(trees, grid.bounds(), |cell| cell.x == 5 || cell.x == 10).unwrap();
    let (mut agents, id) = lone(Goal::layer(trees).within(1.0));
    run(&mut agents, &grid, 2);
    grid.fill_layer(trees, cell(5, 0).into(), false).unwrap();
    assert_eq!(run(&mut agents, &grid, 20), (1, vec![Arrived(id)]));
    assert_eq!(first(&agents).cell(), cell(9, 0));
}

#[test]
fn a_permitted_wall_is_no_break() {
    struct Kangaroo;
    impl Context for Kangaroo {
        fn is_goal(&self, _: u64, cell: Cell) -> bool {
            cell.x == 8
        }
        fn rules(&self, _: u64) -> Vec<Rule<'_>> {
            vec![Rule::permit(|_| true)]
        }
    }
    let mut grid = Grid::new(9, 1).unwrap();
    grid.fill_solid(Rect::new(3, 0, 3, 1), true);
    let (mut agents, id) = lone(Goal::context_predicate());
    let surroundings = Surroundings::from(&grid).context(&Kangaroo);
    assert_eq!(run(&mut agents, surroundings, 8), (1, vec![Arrived(id)]));
}

#[test]
fn a_new_order_at_every_step_does_not_hold_it_back() {
    let (grid, (mut agents, id)) = (Grid::new(9, 1).unwrap(), idle());
    agents.set_max_speed(id, 0.125).unwrap();
    for _ in 0..24 {
        agents.set_target(id, cell(8, 0)).unwrap();
        run(&mut agents, &grid, 1);
    }
    assert_eq!(first(&agents).position(), Point::new(3.5, 0.5));
}

#[test]
fn a_nudge_keeps_the_path_and_a_jump_finds_a_new_one() {
    let (grid, (mut agents, id)) = (Grid::new(9, 9).unwrap(), lone(cell(8, 0)));
    run(&mut agents, &grid, 1);
    agents.set_position(id, (1.4, 0.9)).unwrap();
    assert_eq!(run(&mut agents, &grid, 1), (0, vec![]));
    agents.set_position(id, (0.5, 8.5)).unwrap();
    assert_eq!(run(&mut agents, &grid, 20), (1, vec![Arrived(id)]));
}

#[test]
fn a_crowd_never_enters_a_wall_or_passes_its_speed() {
    let spot = |n: i32| cell(n * 7 % 24, n * n % 23);
    for shape in [CellShape::Square, CellShape::IsometricRight, CellShape::IsometricDown] {
        let layout = Layout::new((6.4, 3.2)).unwrap().with_shape(shape);
        let (mut grid, mut agents) = (Grid::new(24, 24).unwrap(), Agents::new(layout));
        for n in 0..120 {
            let options = AgentOptions::new(2.3).waypoint_distance(f64::from(n % 3 * n % 9));
            let id = agents.add(layout.centre(spot(n)), options).unwrap();
            agents.set_target(id, spot(n * 5 + 1)).unwrap();
        }
        let mut endings = Vec::new();
        for step in 0..150 {
            let (wall, before) = (cell(step * 11 % 23, step * 5 % 24), agents.clone());
            let near = Rect::new(wall.x - 1, wall.y - 1, 3, 3);
            if agents.iter().all(|(_, agent)| !near.contains(agent.cell())) {
                grid.set_solid(wall, true).unwrap();
            }
            endings.extend(run(&mut agents, &grid, 1).1);
            for ((_, was), (_, agent)) in before.iter().zip(agents.iter()) {
                assert!(was.position().distance(agent.position()) <= 2.3 + 1e-9);
                assert!(
                    grid.can_stand(MoverId::DEFAULT, layout.cell_at(agent.position()).unwrap())
                );
            }
        }
        assert_eq!(endings.len(), 120);
        assert!(endings.iter().filter(|event| matches!(event, Arrived(_))).count() > 100);
    }
}

#[test]
fn the_waypoint_distance_rounds_a_corner() {
    let mut grid = Grid::new(2, 2).unwrap();
    grid.set_solid((0, 1), true).unwrap();
    let after_one_step = |distance| {
        let mut agents = Agents::default();
        let id =
            agents.add((0.5, 0.5), AgentOptions::new(1.0).waypoint_distance(distance)).unwrap();
        agents.set_target(id, cell(1, 1)).unwrap();
        run(&mut agents, &grid, 1);
        first(&agents).position()
    };
    assert_eq!(after_one_step(0.0), Point::new(1.5, 0.5));
    assert!(after_one_step(0.25).distance(Point::new(1.310_634, 0.742_536)) < 1e-6);
}

#[test]
fn nonsense_is_refused_and_leaves_the_order_standing() {
    let (grid, (mut agents, id)) = (Grid::new(9, 1).unwrap(), lone(cell(8, 0)));
    let before = agents.digest();
    for bad in [f64::NAN, f64::INFINITY, -1.0] {
        assert!(matches!(agents.step(bad, &grid, &mut Solver::new()), Err(Error::Amount { .. })));
        assert!(agents.set_max_speed(id, bad).is_err());
        assert!(agents.add((0.0, 0.0), AgentOptions::new(1.0).waypoint_distance(bad)).is_err());
    }
    assert!(agents.set_target(id, Point::new(f64::NAN, 0.0)).is_err());
    assert_eq!(agents.set_target(id, Goal::predicate(|_| true)), Err(Error::QueuedClosure));
    let nowhere = grid.find_path((0, 0), (0, 7));
    assert_eq!(agents.follow_route(id, &nowhere), Err(Error::NoPath(Status::OutOfBounds)));
    assert_eq!(agents.digest(), before);
    assert_eq!(run(&mut agents, Surroundings::new(), 3), (0, vec![Failed(id, Status::Invalid)]));
    agents.remove(id).unwrap();
    assert_eq!(agents.stop(id), Err(Error::UnknownAgent(id)));
}

#[test]
fn it_flees_further_when_a_new_threat_appears_near_its_refuge() {
    let mut grid = Grid::new(30, 1).unwrap();
    let threat = grid.add_layer("threat").unwrap();
    grid.set_layer(threat, (0, 0), true).unwrap();
    let (mut agents, id) = lone(Goal::layer(threat).at_least(6.0));
    run(&mut agents, &grid, 2);
    grid.set_layer(threat, (8, 0), true).unwrap();
    assert_eq!(run(&mut agents, &grid, 20), (1, vec![AgentEvent::Arrived(id)]));
    assert_eq!(first(&agents).cell(), cell(14, 0));
}

#[test]
fn an_order_keeps_to_its_area_and_its_limit_on_nodes() {
    let mut grid = Grid::new(9, 9).unwrap();
    grid.fill_solid(Rect::new(4, 0, 1, 5), true);
    let (goal, route) = (Destination::goal(cell(8, 0)), grid.find_path((0, 0), (8, 0)));
    for (destination, state) in [
        (goal.clone().area(Rect::new(0, 0, 9, 6)), AgentState::Arrived),
        (goal.clone().area(Rect::new(0, 0, 9, 5)), AgentState::Failed(Status::Unreachable)),
        (
            goal.clone().area(Rect::new(0, 0, 9, 5)).along(&route),
            AgentState::Failed(Status::Unreachable),
        ),
        (goal.clone().max_nodes(0), AgentState::Failed(Status::OverLimit)),
    ] {
        let (mut agents, _) = lone(destination);
        run(&mut agents, &grid, 20);
        assert_eq!(first(&agents).state(), state);
    }
}
