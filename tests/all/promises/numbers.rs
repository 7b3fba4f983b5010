//! Every number in a snapshot is checked: set to an extreme, it is refused or does no harm.

use gridswarm::chunks::Chunk;
use gridswarm::{
    Agents, Budget, Cell, Error, FlowField, Graph, Grid, MoverId, Rect, Request, RequestQueue,
    SNAPSHOT_VERSION, Solver,
};
use rmpv::Value;

use super::snapshot::{BODY_AT, kept, sealed};

fn file(kind: &str) -> Vec<u8> {
    std::fs::read(kept(SNAPSHOT_VERSION, kind)).unwrap()
}

fn body(bytes: &[u8]) -> Value {
    rmpv::decode::read_value(&mut &bytes[BODY_AT..]).unwrap()
}

fn with_body(like: &[u8], body: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, body).unwrap();
    sealed(like, &bytes)
}

/// The numbers in `value`, with the name of the field that each is in. A long list gives its first
/// items only.
fn numbers<'a>(value: &'a mut Value, name: &'a str) -> Vec<(&'a str, &'a mut Value)> {
    match value {
        Value::Array(items) => items.iter_mut().take(6).flat_map(|it| numbers(it, name)).collect(),
        Value::Map(fields) => {
            let named =
                |(key, value): &'a mut (Value, Value)| numbers(value, key.as_str().unwrap_or(name));
            fields.iter_mut().flat_map(named).collect()
        }
        _ if value.is_number() => vec![(name, value)],
        _ => Vec::new(),
    }
}

/// Hands `open` the kept file of `kind` with each number at each extreme.
fn try_extremes(kind: &str, mut open: impl FnMut(&[u8]) -> Result<(), Error>) {
    let (bytes, mut outcomes) = (file(kind), [0, 0]);
    let floats = [f64::NAN, f64::INFINITY, -5e303, 3e38, -1.0, 1e-40].map(Value::from);
    let integers =
        [0, -1, 255, 65_535, i32::MIN.into(), i32::MAX.into(), u32::MAX.into(), i64::MIN];
    let integers: Vec<_> = integers.map(Value::from).into_iter().chain([u64::MAX.into()]).collect();
    for (index, (_, number)) in numbers(&mut body(&bytes), "").into_iter().enumerate() {
        for extreme in if matches!(number, Value::Integer(_)) { &integers[..] } else { &floats } {
            let mut changed = body(&bytes);
            numbers(&mut changed, "")[index].1.clone_from(extreme);
            match open(&with_body(&bytes, &changed)) {
                Ok(()) => outcomes[0] += 1,
                Err(Error::Snapshot(_)) => outcomes[1] += 1,
                Err(other) => panic!("number {index} as {extreme}: {other}"),
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 5), "{outcomes:?} accepted and refused");
}

#[test]
fn of_a_grid() {
    try_extremes("grid", |bytes| {
        let mut grid = Grid::restore(bytes)?;
        let Rect { x, y, .. } = grid.bounds();
        grid.fill_solid(Rect::new(x + 12, y, 1, 1), false);
        assert!(grid.mend_index(Budget::UNLIMITED));
        for (mover, _) in grid.movers() {
            let route = grid.solve(&Request::new((x + 2, y), (x + 15, y + 3)).mover(mover));
            assert!(route.cost().is_none_or(|cost| cost.is_finite() && cost > 0.0));
        }
        assert!(Grid::restore(&grid.save()).is_ok() || u64::from(grid.revision()) > 1 << 60);
        Ok(())
    });
}

#[test]
fn of_a_queue() {
    let (grid, mut solver) =
        (Grid::restore(&file("grid")).unwrap(), Solver::with_threads(1).unwrap());
    try_extremes("queue", |bytes| {
        let mut queue = RequestQueue::restore(bytes)?;
        assert!(
            (0..100).any(|_| queue.tick(&mut solver, &grid, &(), Budget::work(200)).pending == 0)
        );
        for route in queue.drain().flat_map(|done| done.into_routes()) {
            assert_eq!(route.cells().last().as_ref(), route.waypoints().last());
            assert!(route.hops().all(|hop| hop + 1 < route.waypoints().len()));
            std::hint::black_box((route.work(), route.first_break(&grid, MoverId::DEFAULT, 0)));
        }
        Ok(())
    });
}

#[test]
fn of_agents() {
    let (grid, mut solver) =
        (Grid::restore(&file("grid")).unwrap(), Solver::with_threads(1).unwrap());
    try_extremes("agents", |bytes| {
        let mut agents = Agents::restore(bytes)?;
        for _ in 0..12 {
            agents.step(0.05, &grid, &mut solver).unwrap();
        }
        assert!(agents.iter().all(|(_, agent)| agent.position().length().is_finite()));
        Ok(())
    });
}

#[test]
fn of_a_flow_field_a_graph_and_a_chunk() {
    let grid = Grid::restore(&file("grid")).unwrap();
    try_extremes("field", |bytes| {
        let field = FlowField::restore(bytes)?;
        let walk = |cell: Cell| std::iter::successors(Some(cell), |&at| field.next(at));
        assert!(grid.bounds().cells().all(|cell| walk(cell).nth(200).is_none()));
        std::hint::black_box(field.is_current(&grid));
        Ok(())
    });
    try_extremes("graph", |bytes| {
        let cost = Graph::restore(bytes)?.find_path(5, 2).ok().and_then(|route| route.cost());
        assert!(cost.is_none_or(f64::is_finite));
        Ok(())
    });
    try_extremes("chunk", |bytes| {
        let chunk = Chunk::restore(bytes)?;
        assert!(chunk.bounds().cells().all(|cell| chunk.tile(cell).is_some()));
        Ok(())
    });
}

#[test]
fn a_result_that_no_search_could_give_is_refused() {
    let bytes = file("queue");
    for (field, value) in [("hops", 2), ("hops", 9), ("waypoints", 1 << 30), ("cost", u64::MAX)] {
        let mut changed = body(&bytes);
        let mut all = numbers(&mut changed, "").into_iter();
        *all.find(|(name, _)| *name == field).unwrap().1 = value.into();
        let refusal = RequestQueue::restore(&with_body(&bytes, &changed)).unwrap_err();
        assert!(refusal.to_string().contains("a route makes no sense"), "{field}: {refusal}");
    }
}
