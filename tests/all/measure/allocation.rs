//! The nearest source of every position.

use gridswarm::measure::{NO_LABEL, Sources};
use gridswarm::{Error, FlowRequest, Grid, Link, MoverId, Raster, Rect};

use crate::reference::{Scene, close, seeds};

#[test]
fn each_position_has_the_label_of_a_source_that_is_nearest() {
    let mut labelled = 0;
    for mut random in seeds(40) {
        let mut scene = Scene::sized(&mut random, 50, 34);
        let unit = scene.add_random(&mut random);
        let (walker, mover) = (scene.walker(unit), scene.mover(unit));
        let cells: Vec<_> = (0..5).map(|_| scene.place(&mut random, unit)).collect();
        let sources = Sources::points(&cells);
        let field =
            scene.grid.flow_field(&FlowRequest::towards(sources.goal()).mover(mover)).unwrap();
        // One field for each source alone knows where a large unit overlaps it.
        let exact = |&cell| {
            let alone = FlowRequest::towards(Sources::points([cell]).goal()).mover(mover);
            let alone = scene.grid.flow_field(&alone).unwrap();
            let is_end = |at: &_| alone.cost(*at).is_some() && alone.next(*at).is_none();
            walker.costs_to(scene.grid.bounds().cells().filter(is_end))
        };
        let exact: Vec<_> = cells.iter().map(exact).collect();
        for (cell, label) in
            sources.allocate(&scene.grid, &field).iter().filter(|at| walker.stands(at.0))
        {
            match exact.iter().filter_map(|costs| costs.get(cell)).reduce(f64::min) {
                Some(least) => assert!(close(exact[label as usize].get(cell).unwrap(), least)),
                None => assert_eq!(label, NO_LABEL),
            }
            labelled += usize::from(label != NO_LABEL);
        }
    }
    assert!(labelled > 10_000, "{labelled}");
}

#[test]
fn patches_keep_their_labels_across_links_and_within_a_range() {
    let mut grid = Grid::new(8, 1).unwrap();
    grid.set_solid((4, 0), true).unwrap();
    grid.add_link(Link::new((0, 0), (5, 0), 0.5)).unwrap();
    let patches = Raster::new(grid.bounds(), vec![7, 0, 0, 2, 2, 0, 0, 0]).unwrap();
    let sources = Sources::patches(&patches);
    let field = grid.flow_field(&FlowRequest::from_sources(sources.goal()).max_cost(2.0)).unwrap();
    assert_eq!(sources.allocate(&grid, &field).values(), [7, 7, 2, 2, -1, 7, 7, -1]);

    assert_eq!(sources.check(&grid, MoverId::DEFAULT), Ok(()));
    grid.fill_solid(Rect::new(3, 0, 1, 1), true);
    assert_eq!(sources.check(&grid, MoverId::DEFAULT), Err(Error::SourceBlocked((3, 0).into())));
}
