//! What a grid says without a search, after any edits.

use std::collections::HashMap;

use gridswarm::{Cell, Corners, Direction, Error, Grid, MoverId, Rect, Tile};

use crate::reference::{ModelRequest, Random, Scene, Unit, World, close, seeds};

/// The engine's regions and the model's must pair off one to one.
fn check_regions(scene: &Scene, unit: usize) {
    let (mut forwards, mut backwards, mut last) = (HashMap::new(), HashMap::new(), (None, None));
    for (at, right) in scene.world.cells().zip(scene.walker(unit).regions()) {
        let region = scene.grid.region(scene.mover(unit), at);
        if std::mem::replace(&mut last, (region, right)) != (region, right) {
            assert_eq!(region.is_some(), right.is_some(), "at {at}");
            assert_eq!(*forwards.entry(right).or_insert(region), region, "split at {at}");
            assert_eq!(*backwards.entry(region).or_insert(right), right, "merged at {at}");
        }
    }
}

#[test]
fn cells_footing_steps_and_regions_follow_edits() {
    for mut random in seeds(30) {
        let mut scene = Scene::random(&mut random);
        let unit = scene.add_random(&mut random);
        for _ in 0..12 {
            scene.edit(&mut random);
            check_regions(&scene, unit);
            scene.grid.validate();
        }
        let (Scene { world, grid, layers, .. }, walker, mover) =
            (&scene, scene.walker(unit), scene.mover(unit));
        for (at, &tile) in world.cells().zip(&world.tiles) {
            assert_eq!((grid.tile(at), grid.is_solid(at)), (Some(tile), tile.solid));
            assert!(
                (0..).zip(layers).all(|(n, &id)| grid.in_layer(id, at) == world.in_layer(n, at))
            );
            assert_eq!(grid.can_stand(mover, at), walker.stands(at));
            let direction = random.pick(&Direction::ALL);
            let (cost, (dx, dy)) = (grid.step_cost(mover, at, direction), direction.offset());
            let right = walker.step(at, dx, dy);
            assert!(cost.zip(right).map_or(cost == right, |(cost, right)| close(cost, right)));
        }
    }
}

/// Corridors along the borders of blocks, whose crossings open and shut one at a time, so
/// that upkeep stays local and regions often split and join far from the edit.
#[test]
fn regions_stay_true_through_long_runs_of_small_edits() {
    for (corners, mut random) in
        [Corners::Strict, Corners::Always].into_iter().cycle().zip(seeds(4))
    {
        let (width, height) = random.pick(&[(260, 130), (130, 260), (700, 66)]);
        let mut world = World::open(Rect::new(-64, -128, width, height));
        world.tiles.fill(Tile::SOLID);
        let mut scene = Scene::new(world);
        let (unit, bounds) = (scene.add(Unit { corners, ..Unit::default() }), scene.world.bounds);
        let lines = |first: i32, count: u32| (first..first + count as i32).step_by(32);
        for x in lines(bounds.x, width) {
            scene.fill_solid(Rect { x: x - random.between(0, 1), width: 1, ..bounds }, false);
        }
        for y in lines(bounds.y, height) {
            scene.fill_solid(Rect { y: y - random.between(0, 1), height: 1, ..bounds }, false);
        }
        let crossings: Vec<_> = lines(bounds.x, width)
            .flat_map(|x| lines(bounds.y, height).map(move |y| Cell::new(x, y)))
            .collect();
        for edit in 0..400 {
            let crossing = random.pick(&crossings);
            let at = random.cell_near(crossing.into(), 1);
            let side = random.pick(&[1, 1, 2]);
            scene.fill_solid(Rect::new(at.x, at.y, side, side), random.chance(0.75));
            // Asking brings the labels up to date, so each edit is taken by itself.
            scene.grid.region(scene.mover(unit), bounds.origin());
            if edit % 20 == 19 {
                scene.grid.validate();
                check_regions(&scene, unit);
            }
        }
    }
}

#[test]
fn regions_of_a_rough_map_stay_true_under_any_edits() {
    for (corners, mut random) in
        [Corners::Always, Corners::Relaxed].into_iter().cycle().zip(seeds(2))
    {
        let mut world = World::open(Rect::new(-30, 7, 260, 200));
        // Near the density at which the map falls apart, so that single cells matter.
        let walls = if corners == Corners::Always { 0.58 } else { 0.4 };
        world.tiles.iter_mut().for_each(|tile| tile.solid = random.chance(walls));
        let mut scene = Scene::new(world);
        let unit = scene.add(Unit { corners, blocked_by: vec![0], ..Unit::default() });
        for _ in 0..8 {
            for _ in 0..random.between(1, 12) {
                scene.grid.region(scene.mover(unit), (0, 9));
                scene.edit(&mut random);
            }
            check_regions(&scene, unit);
        }
    }
}

#[test]
fn clones_are_edited_apart() {
    for mut random in seeds(20) {
        let mut scene = Scene::random(&mut random);
        let unit = scene.add_random(&mut random);
        let mut scenes = vec![scene];
        for _ in 0..12 {
            let index = random.below(scenes.len());
            scenes[index].edit(&mut random);
            if random.chance(0.3) {
                scenes.push(scenes[index].clone());
            }
            let scene = &scenes[random.below(scenes.len())];
            check_regions(scene, unit);
            scene.grid.validate();
            ModelRequest::random(&mut random, scene, unit).check(scene);
        }
    }
}

#[test]
fn answers_and_work_depend_on_the_cells_and_not_on_their_history() {
    for mut random in seeds(60) {
        let mut scene = Scene::random(&mut random);
        let unit = scene.add_random(&mut random);
        for _ in 0..10 {
            scene.grid.region(scene.mover(unit), scene.world.bounds.origin());
            scene.edit(&mut random);
        }
        // This leaves a weight array of ones, which the rebuilt grid does without.
        if random.chance(0.5) {
            scene.fill_weight(scene.world.bounds, 2.0);
            scene.fill_weight(scene.world.bounds, 1.0);
        }
        let rebuilt = scene.rebuilt();
        for _ in 0..8 {
            let question = ModelRequest::random(&mut random, &scene, unit);
            let method = random.pick(&question.methods(&scene));
            let [one, other] = [&scene, &rebuilt].map(|scene| {
                let route = scene.grid.solve(&question.request(scene).method(method));
                (route.status(), route.cost(), route.stats(), route.waypoints().to_vec())
            });
            assert_eq!(one, other, "{question:?}");
        }
    }
}

#[test]
fn the_nearest_free_position_is_the_first_of_the_nearest() {
    for mut random in seeds(16) {
        let (width, height) = (random.between(1, 200), random.between(1, 140));
        let mut scene = Scene::sized(&mut random, width as u32, height as u32);
        let (unit, bounds) = (scene.add_random(&mut random), scene.world.bounds);
        scene.fill_solid(bounds, true);
        for _ in 0..random.below(6) {
            scene.fill_solid(random.rect(bounds, 4), false);
        }
        let walker = scene.walker(unit);
        let free: Vec<_> = scene.world.cells().filter(|&at| walker.stands(at)).collect();
        for margin in [0, 0, 0, 10, 300, 100_000].repeat(4) {
            let from = random.cell_near(bounds, margin);
            let squared =
                |at: &&Cell| i64::from(at.x - from.x).pow(2) + i64::from(at.y - from.y).pow(2);
            let right = free.iter().min_by_key(squared).copied();
            assert_eq!(scene.grid.nearest_free(scene.mover(unit), from), right, "from {from}");
        }
    }
}

#[test]
fn changes_cover_every_cell_that_differs() {
    let mut random = Random::new(1);
    let mut scene = Scene::sized(&mut random, 150, 70);
    let unit = scene.add(Unit {
        size: (3, 2),
        blocked_by: vec![1],
        layer_costs: vec![(0, 2.0)],
        ..Unit::default()
    });
    for edits in [0, 1, 2, 30, 250, 400] {
        let before = scene.clone();
        let rects = (0..edits).map(|_| scene.edit(&mut random).intersection(before.world.bounds));
        let rects: Vec<_> = rects.filter(|rect| !rect.is_empty()).collect();
        let changes = scene.grid.changes_since(before.grid.revision());
        let for_mover = scene.grid.mover_changes_since(scene.mover(unit), before.grid.revision());
        assert!(changes == rects || rects.len() > 256);
        let covers = |rects: &[Rect], at| rects.iter().any(|rect| rect.contains(at));
        let (old, new) = (before.walker(unit), scene.walker(unit));
        for (index, at) in scene.world.cells().enumerate() {
            let cell = |world: &World| (world.tiles[index], world.marks[index]);
            assert!(cell(&before.world) == cell(&scene.world) || covers(&changes, at));
            let same = (old.stands(at), old.weight(at)) == (new.stands(at), new.weight(at));
            assert!(same || covers(&for_mover, at));
        }
    }
    let revision = scene.grid.revision();
    scene.fill_layer(2, scene.world.bounds, false);
    assert_eq!(scene.grid.mover_changes_since(scene.mover(unit), revision), []);
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut grid = Grid::new(4, 4).unwrap();
    let (foreign, all) = (grid.clone().add_layer("water").unwrap(), grid.bounds());
    for weight in [f32::NAN, -1.0, f32::INFINITY, 1_000_001.0] {
        assert!(matches!(grid.fill_weight(all, weight), Err(Error::Weight(_))));
        let last_is_bad = |at: Cell| if at.y < 3 { Tile::SOLID } else { Tile::weighted(weight) };
        assert!(matches!(grid.paste(all, last_is_bad), Err(Error::Weight(_))));
        assert!(matches!(Grid::from_fn(all, last_is_bad), Err(Error::Weight(_))));
    }
    assert_eq!(grid.set_solid((4, 0), true), Err(Error::OutOfBounds(Cell::new(4, 0))));
    assert!(grid.fill_layer(foreign, all, true).is_err());
    assert_eq!(u64::from(grid.revision()), 0);
    assert!(all.cells().all(|at| grid.tile(at) == Some(Tile::OPEN)));
    assert!(grid.connected(MoverId::DEFAULT, (0, 0), (3, 3)));
}
