//! A world's edits as values, its links and its index.

use gridswarm::chunks::{ChunkError, ChunkWorld};
use gridswarm::{Budget, Cell, Edit, Grid, MoverId, Rect, Request, Tile};

use super::world::{bare_world, hold};
use crate::reference::{same_cost, seeds};

fn apply(world: &mut ChunkWorld, line: &str) -> Result<(), ChunkError> {
    world.apply(&line.parse()?)
}

#[test]
fn links_count_as_on_a_flat_grid_while_chunks_come_and_go() {
    for mut random in seeds(20) {
        let (mut world, mut edits) = (bare_world((8, 8)), vec![]);
        for _ in 0..12 {
            let (first, last) = (-(random.below(9) as i32), random.below(9) as i32);
            hold(&mut world, (first..=last).map(|x| (x, 0)));
            let shown = Rect::new(8 * first, 0, 8 * (last - first + 1) as u32, 8);
            let cells: Vec<_> = shown.cells().collect();
            let (from, to) = (random.pick(&cells), random.pick(&cells));
            let edit = match world.links().first() {
                Some(link) if random.chance(0.2) => Edit::Unlink(link.to, link.from),
                _ if from == to => continue,
                _ => Edit::Link { from, to, cost: 1.5, one_way: random.chance(0.5), kind: None },
            };
            world.apply(&edit).unwrap();
            edits.push(edit);

            let tile = |cell| Tile { solid: !shown.contains(cell), weight: 1.0 };
            let mut flat = Grid::from_fn(Rect::new(-80, 0, 160, 8), tile).unwrap();
            edits.iter().for_each(|edit| flat.apply(edit).unwrap());
            for _ in 0..20 {
                let request = Request::new(random.pick(&cells), random.pick(&cells));
                let costs = [world.solve(&request), flat.solve(&request)].map(|it| it.cost());
                assert!(same_cost(costs[0], costs[1]), "{request:?}: {costs:?}");
            }
            world.grids().for_each(Grid::validate);
        }
    }
}

#[test]
fn every_cluster_gains_an_edits_name_unless_it_is_refused() {
    let mut world = bare_world((8, 8));
    hold(&mut world, [(5, 0)]);
    let apart = apply(&mut world, r#"{"link": [[0, 0], [40, 0]], "cost": 1, "kind": "a"}"#);
    assert!(matches!(apart, Err(ChunkError::NotConnected(..))));
    apply(&mut world, r#"{"link": [[0, 0], [4, 0]], "cost": -1, "kind": "a"}"#).unwrap_err();
    apply(&mut world, r#"{"paint": [0, 0, 1, 1], "cost_map": "a", "value": -1}"#).unwrap_err();
    assert!(
        world.grids().all(|grid| grid.link_kind("a").is_none() && grid.cost_map("a").is_none())
    );

    apply(&mut world, r#"{"paint": [7, 0, 2, 1], "cost_map": "a", "value": 3}"#).unwrap();
    let map = world.grid_at((40, 0)).unwrap().cost_map("a").unwrap();
    world.set_cost(map, (6, 0), 2.0).unwrap();
    world.set_height((6, 0), 5.0).unwrap();
    let grid = world.grid_at((0, 0)).unwrap();
    assert_eq!([6, 7, 8].map(|x| grid.cost_at(map, (x, 0))), [Some(2.0), Some(3.0), Some(0.0)]);
    assert_eq!(grid.height((6, 0)), 5.0);

    apply(&mut world, r#"{"stamp": [3, 3], "radius": 2, "cost_map": "b", "value": 4}"#).unwrap();
    let map = world.grid_at((40, 0)).unwrap().cost_map("b").unwrap();
    let grid = world.grid_at((0, 0)).unwrap();
    assert_eq!([3, 4, 5].map(|x| grid.cost_at(map, (x, 3))), [Some(4.0), Some(2.0), Some(0.0)]);
}

#[test]
fn a_paste_reaches_every_loaded_cell_or_none() {
    let mut world = bare_world((8, 8));
    hold(&mut world, [(1, 0), (5, 0)]);
    let (ore, threat) = (world.add_layer("ore").unwrap(), world.add_cost_map("threat").unwrap());
    let rect = Rect::new(-3, 2, 46, 3);
    let value = |cell: Cell| (10 + cell.x + 100 * cell.y) as f32;
    let mut values: Vec<_> = rect.cells().map(value).collect();
    world.paste(rect, |cell| Tile::weighted(value(cell))).unwrap();
    world.paste_layer(ore, rect, |cell| cell.x % 2 == 0).unwrap();
    world.paste_heights(rect, &values).unwrap();
    world.paste_costs(threat, rect, &values).unwrap();

    values.fill(1.0);
    *values.last_mut().unwrap() = f32::NAN;
    world.paste(rect, |cell| Tile::weighted(if cell.x > 41 { -1.0 } else { 1.0 })).unwrap_err();
    world.paste_heights(rect, &values).unwrap_err();
    world.paste_costs(threat, rect, &values[1..]).unwrap_err();
    for cell in [(0, 2), (7, 3), (8, 3), (15, 4), (40, 2), (42, 4)].map(Cell::from) {
        let grid = world.grid_at(cell).unwrap();
        let found = [
            world.tile(cell).unwrap().weight,
            grid.height(cell),
            grid.cost_at(threat, cell).unwrap(),
        ];
        assert_eq!((found, grid.in_layer(ore, cell)), ([value(cell); 3], cell.x % 2 == 0));
    }
    assert_eq!(world.tile((43, 4)), Some(Tile::OPEN));
}

#[test]
fn mending_makes_every_clusters_index_whole() {
    let mut world = bare_world((256, 256));
    hold(&mut world, [(5, 0)]);
    world.prepare();
    hold(&mut world, [(1, 0), (5, 0)]);
    assert!(world.grids().all(|grid| grid.is_prepared(MoverId::DEFAULT)));
    world.fill_weight(Rect::new(0, 100, 2000, 3), 0.5).unwrap();
    assert!(!world.mend_index(Budget::work(1)));
    assert!((0..1000).any(|_| world.mend_index(Budget::work(30_000))));
    assert!(world.grids().all(|grid| grid.clone().mend_index(Budget::work(0))));
}
