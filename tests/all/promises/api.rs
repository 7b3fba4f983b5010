//! What docs/compatibility.md promises of the types themselves.

use std::fmt::Debug;

use gridswarm::chunks::{
    Bounds, ChunkCoord, ChunkError, ChunkWorld, LeaseAllocator, ScopeDefinition, ScopeInfo,
    ScopeKind, ScopePart,
};
use gridswarm::formats::{FormatError, Legend, Scenario, SymbolMap};
use gridswarm::{
    AStarGrid2D, Agents, Cell, CellShape, Corners, Direction, Error, FlowField, Goal, Graph, Grid,
    Index, Invalid, Layout, Limit, Method, Metric, Mover, Point, PointId, Priority, Rect, Request,
    RequestQueue, Route, Routes, Solver, Status, Submitter,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

const _: () = {
    const fn shared<T: Send + Sync + Debug + 'static>() {}
    shared::<(Grid, Graph, AStarGrid2D, ChunkWorld, LeaseAllocator, Index, FlowField)>();
    shared::<(Solver, Agents, RequestQueue, Submitter, Request<'static>, Route, Routes)>();
    shared::<(Error, ChunkError, FormatError, Legend, SymbolMap, Scenario)>();
};

fn through_json<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) -> String {
    let json = serde_json::to_string(&value).unwrap();
    assert_eq!(serde_json::from_str::<T>(&json).unwrap(), value);
    json
}

#[test]
fn values_keep_their_serde_forms() {
    let numbers = (Cell::new(1, -2), Rect::new(1, 2, 3, 4), Point::new(0.5, 2.0), PointId(7));
    assert_eq!(through_json(numbers), "[[1,-2],[1,2,3,4],[0.5,2.0],7]");
    assert_eq!(through_json((Priority(3), ChunkCoord::new(1, 0, 2))), "[3,[1,0,2]]");
    let bounds = Bounds { centre: [1.0, 0.0, 2.0], size: [4.0; 3] };
    let parts = vec![ScopePart { name: "c".into(), bounds }];
    let definition = ScopeDefinition { kind: ScopeKind::Grid, payload: "p".into(), parts };
    assert_eq!(
        through_json(ScopeInfo { key: "k".into(), definition }),
        concat!(
            r#"{"key":"k","definition":{"kind":"grid","payload":"p","parts":[{"name":"c","#,
            r#""bounds":{"centre":[1.0,0.0,2.0],"size":[4.0,4.0,4.0]}}]}}"#
        )
    );
    assert_eq!(
        through_json((Status::OutOfBounds, Limit::Work, Invalid::MinAboveMax)),
        r#"["out_of_bounds","work","min_above_max"]"#
    );
    assert_eq!(
        through_json((Direction::SouthEast, Corners::Never, Metric::Octile, CellShape::Square)),
        r#"["south_east","never","octile","square"]"#
    );
    assert_eq!(
        through_json([Method::Auto, Method::AStar, Method::BestFirst, Method::Bounded(1.5)]),
        r#"["auto","astar","best-first",{"bounded":1.5}]"#
    );
}

#[test]
fn movers_ids_and_routes_survive_json() {
    let mut grid = Grid::new(8, 8).unwrap();
    let mud = grid.add_layer("mud").unwrap();
    let mover = Mover::new().size(2, 1).crosses(mud).layer_cost(mud, 2.5);
    let id = grid.add_mover(mover.clone()).unwrap();
    through_json((mover, id, mud, grid.solve(&Request::new((0, 0), [5, 2]).mover(id))));
}

#[test]
fn one_cell_joins_and_leaves_a_layer() {
    let mut grid = Grid::new(2, 1).unwrap();
    let ore = grid.add_layer("ore").unwrap();
    for marked in [true, false] {
        grid.set_layer(ore, (1, 0), marked).unwrap();
        assert_eq!([0, 1].map(|x| grid.in_layer(ore, (x, 0))), [false, marked]);
    }
    assert_eq!(grid.set_layer(ore, (2, 0), true), Err(Error::OutOfBounds(Cell::new(2, 0))));
}

#[test]
fn a_slice_of_cells_needs_no_copying() {
    let (grid, cells) = (Grid::new(4, 1).unwrap(), [Cell::new(2, 0), Cell::new(3, 0)]);
    let route = grid.find_path((0, 0), Goal::cells(cells.as_slice()));
    let turns: Vec<_> = Layout::default().centres(route.waypoints()).collect();
    assert_eq!(turns, [Point::new(0.5, 0.5), Point::new(2.5, 0.5)]);
}
