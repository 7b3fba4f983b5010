//! An index that edits have left to be mended.

use gridswarm::{
    Budget, Corners, Error, Grid, IndexOptions, Method, Mover, MoverId, Rect, Request, Tile,
};

use crate::reference::{ModelRequest, Random, Scene, seeds};

#[test]
fn answers_are_exact_while_it_mends_and_a_restored_peer_keeps_step() {
    let mut pending = 0;
    for mut random in seeds(24) {
        let mut scene = Scene::sized(&mut random, 130, 100);
        let units = [0, scene.add_random(&mut random)];
        scene.grid.prepare();
        for _ in 0..5 {
            (0..3).for_each(|_| _ = scene.edit(&mut random));
            let is_whole = scene.grid.mend_index(Budget::work(0));
            pending += usize::from(!is_whole);
            let mut peer = Grid::restore(&scene.grid.save()).unwrap();
            let unit = random.pick(&units);
            let question = ModelRequest::plain(&mut random, &scene, unit);
            let judge = question.judge(&scene);
            let routes = [Method::Auto, Method::Blocks, Method::AStar].map(|method| {
                let request = question.request(&scene).method(method);
                let route = scene.grid.solve(&request);
                judge.check(method, &route);
                assert_eq!(peer.solve(&request), route);
                request
            });
            let budget = random.pick(&[Budget::work(300), Budget::work(5000), Budget::UNLIMITED]);
            assert_eq!(peer.mend_index(budget), scene.grid.mend_index(budget));
            assert_eq!(peer.digest(), scene.grid.digest());
            assert!(routes.iter().all(|request| peer.solve(request) == scene.grid.solve(request)));
        }
        while !scene.grid.mend_index(Budget::work(2000)) {}
        scene.grid.validate();
    }
    assert!(pending > 10, "{pending}");
}

/// Walls with a gap at alternate ends, on ground whose weights come from `weight`.
fn switchbacks(weight: fn(f64) -> f32) -> Grid {
    let tile = |cell| Tile::weighted(weight(Random::at(1, cell).fraction()));
    let mut grid = Grid::from_fn(Rect::new(0, 0, 400, 300), tile).unwrap();
    (1..8).for_each(|wall| grid.fill_solid(Rect::new(50 * wall, 5 * (wall % 2), 1, 295), true));
    grid
}

#[test]
fn an_opening_or_a_road_leaves_it_in_use_and_once_mended_it_saves_work_again() {
    let grounds: [fn(f64) -> f32; 2] = [|_| 1.0, |odds| 1.0 + 6.0 * odds as f32];
    let edits: [fn(&mut Grid) -> _; 2] = [
        |grid| grid.set_solid((200, 150), false),
        |grid| grid.fill_weight(Rect::new(220, 0, 2, 300), 0.5),
    ];
    for (ground, edit) in grounds.into_iter().flat_map(|ground| edits.map(|edit| (ground, edit))) {
        let mut plain = switchbacks(ground);
        let (index, mut edited) = (plain.build_index(&IndexOptions::new()).unwrap(), plain.clone());
        edited.install_index(index.clone()).unwrap();
        edit(&mut edited).unwrap();
        edit(&mut plain).unwrap();
        let mut installed = plain.clone();
        installed.install_index(index).unwrap();
        let request = Request::new((110, 150), (290, 140)).method(Method::Blocks);
        let expected = plain.solve(&request);
        for grid in [&mut edited, &mut installed] {
            assert!(grid.is_prepared(MoverId::DEFAULT) && !grid.mend_index(Budget::work(1)));
            assert_eq!(grid.solve(&request).cost(), expected.cost());
            while !grid.mend_index(Budget::work(10_000)) {}
            let route = grid.solve(&request);
            assert!(route.cost() == expected.cost() && route.work() < expected.work());
        }
        assert_eq!(edited.digest(), installed.digest());
    }
}

#[test]
fn an_edit_that_is_no_shortcut_mends_it_by_itself() {
    let mut grid = switchbacks(|_| 1.0);
    grid.fill_solid(Rect::new(10, 100, 20, 20), true);
    grid.prepare();
    grid.set_solid((18, 100), false).unwrap();
    assert!(grid.mend_index(Budget::work(0)));
}

#[test]
fn an_index_for_other_bounds_is_refused() {
    let index = switchbacks(|_| 1.0).build_index(&IndexOptions::new()).unwrap();
    let mut other = Grid::new(9, 9).unwrap();
    assert_eq!(other.install_index(index), Err(Error::IndexOutdated));
    assert_eq!(other.index_memory(), 0);
}

#[test]
fn the_order_in_which_movers_were_added_has_no_say_in_what_is_mended() {
    let (one, other) = (Corners::Always, Corners::Never);
    let [first, last] = [[one, other], [other, one]].map(|order| {
        let mut grid = Grid::new(90, 90).unwrap();
        grid.fill_solid(Rect::new(45, 0, 1, 80), true);
        let movers = order.map(|corners| grid.add_mover(Mover::new().corners(corners)).unwrap());
        grid.prepare();
        grid.fill_weight(Rect::new(0, 40, 90, 2), 0.5).unwrap();
        let (mover, mut works) = (movers[usize::from(order[1] == one)], Vec::new());
        while !grid.mend_index(Budget::work(2000)) {
            works.push(grid.solve(&Request::new((5, 5), (85, 5)).mover(mover)).work());
        }
        works
    });
    assert!(first.len() > 3 && first.first() != first.last(), "{first:?}");
    assert_eq!(first, last);
}
