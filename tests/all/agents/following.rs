//! Given routes, flow fields and graphs.

use gridswarm::AgentEvent::{Arrived, Failed};
use gridswarm::{AgentState, FlowRequest, Graph, Grid, Point, PointId, Status};

use super::*;

#[test]
fn a_given_route_is_joined_where_the_agent_stands() {
    let (grid, (mut agents, id)) = (Grid::new(9, 9).unwrap(), idle());
    let route = grid.find_path((0, 0), (8, 0));
    agents.set_position(id, (3.5, 0.5)).unwrap();
    agents.follow_route(id, &route).unwrap();
    assert_eq!(run(&mut agents, &grid, 5), (0, vec![Arrived(id)]));
    agents.set_position(id, (3.5, 4.5)).unwrap();
    agents.follow_route(id, &route).unwrap();
    assert_eq!(run(&mut agents, &grid, 9), (1, vec![Arrived(id)]));
    agents.set_target(id, Destination::point((1.5, 1.5)).along(&route)).unwrap();
    assert_eq!(run(&mut agents, &grid, 9), (1, vec![Arrived(id)]));
}

#[test]
fn a_given_partial_route_is_not_walked_unless_wanted() {
    let (grid, (mut agents, id)) = (Grid::new(9, 9).unwrap(), idle());
    let short = grid.solve(&gridswarm::Request::new((0, 0), (8, 0)).max_cost(3.0).partial(true));
    assert_eq!(short.status(), Status::Partial);
    agents.set_target(id, Destination::goal((8, 0)).along(&short)).unwrap();
    assert_eq!(run(&mut agents, &grid, 12), (1, vec![Arrived(id)]));
}

#[test]
fn a_blocked_field_holds_it_until_there_is_a_new_one() {
    let (mut grid, (mut agents, id)) = (Grid::new(9, 2).unwrap(), idle());
    let towards = FlowRequest::towards((8, 0));
    let old = [grid.flow_field(&towards).unwrap()];
    grid.set_solid((4, 0), true).unwrap();
    agents.follow_field(id, 0).unwrap();
    assert_eq!(run(&mut agents, Surroundings::from(&grid).fields(&old), 20), (0, vec![]));
    assert_eq!((first(&agents).state(), first(&agents).cell()), (AgentState::Waiting, cell(3, 0)));
    let new = [grid.flow_field(&towards).unwrap()];
    assert_eq!(run(&mut agents, Surroundings::from(&grid).fields(&new), 8).1, [Arrived(id)]);
    assert_eq!(first(&agents).position(), Point::new(8.5, 0.5));

    let short = [grid.flow_field(&FlowRequest::towards((0, 0)).max_cost(2.0)).unwrap()];
    for (number, status) in [(0, Status::Unreachable), (1, Status::Invalid)] {
        agents.follow_field(id, number).unwrap();
        let endings = run(&mut agents, Surroundings::from(&grid).fields(&short), 3).1;
        assert_eq!(endings, [Failed(id, status)]);
    }
}

/// A road 0, 1, 2 and a detour from 1 through 3.
pub fn roads() -> Graph {
    let mut graph = Graph::new();
    for (id, position) in (0..).zip([(0.5, 1.5), (4.5, 1.5), (12.5, 1.5), (8.5, 4.5)]) {
        graph.add_point(id, position).unwrap();
    }
    [(0, 1), (1, 2), (1, 3), (3, 2)].into_iter().for_each(|(a, b)| graph.connect(a, b).unwrap());
    graph
}

#[test]
fn on_a_graph_both_ends_snap_and_a_cut_link_sends_it_back() {
    let (mut graph, (mut agents, id)) = (roads(), idle());
    agents.set_graph_target(id, (14.0, 0.0)).unwrap();
    run(&mut agents, &graph, 10);
    assert_eq!(first(&agents).position(), Point::new(9.5, 1.5));
    graph.disconnect(1, 2).unwrap();
    run(&mut agents, &graph, 1);
    assert_eq!(first(&agents).graph_points(), [1, 3, 2].map(PointId));
    assert_eq!(run(&mut agents, &graph, 20).1, [Arrived(id)]);
    assert_eq!(first(&agents).position(), Point::new(12.5, 1.5));

    agents.follow_graph_route(id, &graph.find_path(2, 0).unwrap()).unwrap();
    run(&mut agents, &graph, 2);
    graph.set_enabled(1, false).unwrap();
    assert_eq!(run(&mut agents, &graph, 20).1, [Failed(id, Status::Unreachable)]);
}
