//! `AStarGrid2D`: one test for each documented rule of its properties, cells and life cycle.

use gridswarm::{AStarGrid2D, Cell, CellShape, DiagonalMode, Error, MAX_SIDE, Metric, Point, Rect};

fn updated(region: Rect) -> AStarGrid2D {
    let mut astar = AStarGrid2D::new();
    astar.set_region(region);
    astar.update().unwrap();
    astar
}

/// A clean 4×4 grid whose cell (1, 1) is solid and weighs 3.
fn marked() -> AStarGrid2D {
    let mut astar = updated(Rect::new(0, 0, 4, 4));
    astar.set_point_solid((1, 1), true).unwrap();
    astar.set_point_weight_scale((1, 1), 3.0).unwrap();
    astar
}

fn mark(astar: &AStarGrid2D) -> (bool, f32) {
    (astar.is_point_solid((1, 1)).unwrap(), astar.get_point_weight_scale((1, 1)).unwrap())
}

fn ids_where(astar: &AStarGrid2D, test: fn(&gridswarm::PointData) -> bool) -> Vec<(i32, i32)> {
    let data = astar.get_point_data_in_region(astar.get_region()).unwrap();
    data.into_iter().filter(test).map(|point| (point.id.x, point.id.y)).collect()
}

#[test]
fn a_new_grid_is_empty_clean_and_has_the_defaults() {
    let astar = AStarGrid2D::new();
    assert_eq!((astar.get_region(), astar.is_dirty()), (Rect::new(0, 0, 0, 0), false));
    assert_eq!((astar.get_offset(), astar.get_cell_size()), (Point::ZERO, Point::new(1.0, 1.0)));
    assert_eq!(astar.get_cell_shape(), CellShape::Square);
    assert_eq!(astar.get_diagonal_mode(), DiagonalMode::Always);
    assert_eq!(astar.get_default_compute_heuristic(), Metric::Euclidean);
    assert_eq!(astar.get_default_estimate_heuristic(), Metric::Euclidean);
    assert!(!astar.is_jumping_enabled());
    assert_eq!(astar.get_id_path((0, 0), (0, 0), true), Err(Error::OutOfBounds(Cell::new(0, 0))));
}

#[test]
fn each_change_of_geometry_makes_it_dirty_and_its_update_resets_the_cells() {
    let changes: [fn(&mut AStarGrid2D); 5] = [
        |astar| astar.set_region(Rect::new(-1, 0, 4, 4)),
        |astar| astar.set_size(5, 4),
        |astar| astar.set_cell_size((2.0, 1.0)).unwrap(),
        |astar| astar.set_offset((0.0, 0.5)).unwrap(),
        |astar| astar.set_cell_shape(CellShape::IsometricDown),
    ];
    for change in changes {
        let mut astar = marked();
        let before = astar.grid().unwrap().revision();
        change(&mut astar);
        assert!(astar.is_dirty());
        astar.update().unwrap();
        assert_eq!((astar.is_dirty(), mark(&astar)), (false, (false, 1.0)));
        assert!(!astar.grid().unwrap().changes_since(before).is_empty());
    }
}

#[test]
fn setting_the_same_geometry_changes_nothing() {
    let mut astar = marked();
    astar.set_region(Rect::new(0, 0, 4, 4));
    astar.set_size(4, 4);
    astar.set_cell_size((1.0, 1.0)).unwrap();
    astar.set_offset((0.0, 0.0)).unwrap();
    astar.set_cell_shape(CellShape::Square);
    assert!(!astar.is_dirty());
}

#[test]
fn a_nearly_equal_offset_is_no_change() {
    let mut astar = marked();
    astar.set_offset((1e-6, -1e-6)).unwrap();
    assert_eq!((astar.is_dirty(), astar.get_offset()), (false, Point::ZERO));
    astar.set_offset((1e-4, 0.0)).unwrap();
    assert!(astar.is_dirty());
}

#[test]
fn updating_a_clean_grid_does_nothing() {
    let mut astar = marked();
    astar.update().unwrap();
    assert_eq!(mark(&astar), (true, 3.0));
}

#[test]
fn getters_read_new_geometry_and_rebuild_nothing() {
    let mut astar = marked();
    astar.set_offset((3.0, 4.0)).unwrap();
    astar.set_cell_shape(CellShape::IsometricRight);
    astar.set_cell_size((8.0, 2.0)).unwrap();
    astar.set_region(Rect::new(-2, 1, 7, 9));
    assert_eq!(astar.get_offset(), Point::new(3.0, 4.0));
    assert_eq!(astar.get_cell_shape(), CellShape::IsometricRight);
    assert_eq!(astar.get_cell_size(), Point::new(8.0, 2.0));
    assert_eq!((astar.get_region(), astar.get_size()), (Rect::new(-2, 1, 7, 9), (7, 9)));
    assert!(astar.is_dirty());
}

#[test]
fn the_legacy_size_keeps_the_origin() {
    let mut astar = updated(Rect::new(-3, 5, 2, 2));
    astar.set_size(6, 7);
    assert_eq!(astar.get_region(), Rect::new(-3, 5, 6, 7));
}

#[test]
fn search_settings_need_no_update_and_keep_the_cells() {
    let mut astar = marked();
    astar.set_diagonal_mode(DiagonalMode::Never);
    astar.set_default_compute_heuristic(Metric::Chebyshev);
    astar.set_default_estimate_heuristic(Metric::Manhattan);
    astar.set_jumping_enabled(true);
    assert_eq!((astar.is_dirty(), mark(&astar)), (false, (true, 3.0)));
    assert_eq!(astar.get_diagonal_mode(), DiagonalMode::Never);
    assert_eq!(astar.get_default_compute_heuristic(), Metric::Chebyshev);
    assert_eq!(astar.get_default_estimate_heuristic(), Metric::Manhattan);
    assert!(astar.is_jumping_enabled());
}

#[test]
fn a_dirty_grid_refuses_every_call_about_cells_before_looking_at_the_id() {
    let mut astar = marked();
    astar.set_size(5, 5);
    let (id, region) = ((9, 9), Rect::new(0, 0, 1, 1));
    let errors = [
        astar.is_point_solid(id).err(),
        astar.get_point_weight_scale(id).err(),
        astar.get_point_position(id).err(),
        astar.get_point_data_in_region(region).err(),
        astar.get_id_path(id, id, true).err(),
        astar.get_point_path(id, id, true).err(),
        astar.set_point_solid(id, true).err(),
        astar.set_point_weight_scale(id, 2.0).err(),
        astar.fill_solid_region(region, true).err(),
        astar.fill_weight_scale_region(region, 2.0).err(),
        astar.prepare().err(),
        astar.grid().err(),
    ];
    assert_eq!(errors, [const { Some(Error::Dirty) }; 12]);
}

#[test]
fn an_id_outside_the_region_is_refused_even_for_a_partial_path() {
    let (mut astar, id) = (marked(), Cell::new(4, 0));
    let errors = [
        astar.is_point_solid(id).err(),
        astar.get_point_weight_scale(id).err(),
        astar.get_point_position(id).err(),
        astar.get_id_path(id, (0, 0), true).err(),
        astar.get_id_path((1, 1), id, true).err(),
        astar.get_point_path((0, 0), id, true).err(),
        astar.set_point_solid(id, true).err(),
        astar.set_point_weight_scale(id, 2.0).err(),
    ];
    assert_eq!(errors.to_vec(), vec![Some(Error::OutOfBounds(id)); 8]);
}

#[test]
fn bounds_are_the_present_region_with_its_end_excluded() {
    let mut astar = marked();
    assert!(astar.is_in_bounds(1, 1), "a solid cell is in bounds");
    astar.set_region(Rect::new(-2, -3, 2, 3));
    for (x, y, inside) in
        [(-2, -3, true), (-1, -1, true), (0, -1, false), (-1, 0, false), (-3, -3, false)]
    {
        assert_eq!((astar.is_in_bounds(x, y), astar.is_in_boundsv((x, y))), (inside, inside));
    }
}

#[test]
fn clear_empties_the_region_and_keeps_the_settings() {
    let mut astar = marked();
    astar.set_cell_size((8.0, 8.0)).unwrap();
    astar.set_offset((1.0, 2.0)).unwrap();
    astar.set_diagonal_mode(DiagonalMode::Never);
    astar.update().unwrap();
    astar.set_point_solid((1, 1), true).unwrap();
    astar.clear();
    assert_eq!((astar.get_region(), astar.is_dirty()), (Rect::default(), false));
    assert_eq!(astar.is_point_solid((1, 1)), Err(Error::OutOfBounds(Cell::new(1, 1))));
    astar.set_region(Rect::new(0, 0, 4, 4));
    astar.update().unwrap();
    assert_eq!(astar.get_point_position((1, 1)), Ok(Point::new(9.0, 10.0)));
    assert_eq!(astar.get_id_path((0, 0), (1, 1), false).unwrap().len(), 3);
}

#[test]
fn positions_follow_shape_size_and_offset_but_not_the_regions_origin() {
    let shapes = [
        (CellShape::Square, (128.0, 32.0)),
        (CellShape::IsometricRight, (128.0, 0.0)),
        (CellShape::IsometricDown, (64.0, 64.0)),
    ];
    for (shape, (x, y)) in shapes {
        let mut astar = updated(Rect::new(-5, 1, 9, 2));
        astar.set_cell_shape(shape);
        astar.set_cell_size((64.0, 32.0)).unwrap();
        astar.set_offset((0.5, -7.0)).unwrap();
        astar.update().unwrap();
        let position = astar.get_point_position((2, 1)).unwrap();
        assert_eq!(position, Point::new(x + 0.5, y - 7.0));
        assert_eq!(astar.layout().cell_at(position), Ok(Cell::new(2, 1)));
    }
}

#[test]
fn a_point_is_closed_and_opened_without_an_update_and_keeps_its_weight() {
    let mut astar = marked();
    assert_eq!(ids_where(&astar, |point| point.solid), [(1, 1)]);
    astar.set_point_solid((1, 1), false).unwrap();
    assert_eq!((astar.is_dirty(), mark(&astar)), (false, (false, 3.0)));
}

#[test]
fn filling_solid_is_clipped_and_leaves_the_rest() {
    let mut astar = marked();
    astar.fill_solid_region(Rect::new(2, -5, 90, 6), true).unwrap();
    astar.fill_solid_region(Rect::new(4, 0, 3, 3), true).unwrap();
    astar.fill_solid_region(Rect::new(0, 0, 0, 3), true).unwrap();
    assert_eq!(ids_where(&astar, |point| point.solid), [(2, 0), (3, 0), (1, 1)]);
    astar.fill_solid_region(Rect::new(0, 0, 3, 2), false).unwrap();
    assert_eq!(ids_where(&astar, |point| point.solid), [(3, 0)]);
    assert!(!astar.is_dirty());
}

#[test]
fn filling_weights_is_clipped_and_replaces() {
    let mut astar = marked();
    astar.fill_weight_scale_region(Rect::new(-4, 1, 6, 1), 2.0).unwrap();
    assert_eq!(ids_where(&astar, |point| point.weight_scale != 1.0), [(0, 1), (1, 1)]);
    assert_eq!((astar.is_dirty(), mark(&astar)), (false, (true, 2.0)));
}

#[test]
fn point_data_is_a_clipped_copy_row_by_row() {
    let mut astar = marked();
    let data = astar.get_point_data_in_region(Rect::new(-9, -9, 11, 11)).unwrap();
    astar.set_point_solid((1, 1), false).unwrap();
    let ids: Vec<_> = data.iter().map(|point| (point.id.x, point.id.y)).collect();
    assert_eq!(ids, [(0, 0), (1, 0), (0, 1), (1, 1)]);
    let last = data[3];
    assert_eq!((last.position, last.solid, last.weight_scale), (Point::new(1.0, 1.0), true, 3.0));
    assert_eq!(astar.get_point_data_in_region(Rect::new(9, 9, u32::MAX, u32::MAX)), Ok(vec![]));
}

#[test]
fn numbers_that_make_no_sense_are_refused_and_change_nothing() {
    let mut astar = marked();
    for bad in [f32::NAN, f32::INFINITY, -1.0] {
        assert!(matches!(astar.set_point_weight_scale((1, 1), bad), Err(Error::Weight(_))));
        let filled = astar.fill_weight_scale_region(astar.get_region(), bad);
        assert!(matches!(filled, Err(Error::Weight(_))));
    }
    for bad in [f64::NAN, f64::INFINITY, 0.0] {
        assert!(matches!(astar.set_cell_size((1.0, bad)), Err(Error::CellSize(_))));
    }
    assert!(matches!(astar.set_offset((f64::NAN, 0.0)), Err(Error::NotFinite(_))));
    assert_eq!((astar.is_dirty(), mark(&astar)), (false, (true, 3.0)));
}

#[test]
fn a_region_past_the_limits_is_refused_and_stays_dirty() {
    let mut astar = marked();
    astar.set_size(MAX_SIDE + 1, u32::MAX);
    assert!(matches!(astar.update(), Err(Error::GridTooLarge { .. })));
    astar.set_region(Rect::new(i32::MAX, 0, 2, 2));
    assert!(matches!(astar.update(), Err(Error::PastLastCoordinate(_))));
    assert!(astar.is_dirty());
}

#[test]
fn a_nearly_equal_cell_size_does_not_wipe_the_grid() {
    let mut astar = marked();
    astar.set_cell_size((1.000_001, 0.999_999)).unwrap();
    astar.update().unwrap();
    assert_eq!((mark(&astar), astar.get_cell_size()), ((true, 3.0), Point::new(1.0, 1.0)));
    astar.set_cell_size((1.0001, 1.0)).unwrap();
    assert!(astar.is_dirty());
}

#[test]
fn a_negative_cell_size_has_y_point_up() {
    let mut astar = updated(Rect::new(0, 0, 4, 4));
    astar.set_cell_size((16.0, -16.0)).unwrap();
    astar.update().unwrap();
    assert_eq!(astar.get_point_position((1, 2)), Ok(Point::new(16.0, -32.0)));
    assert_eq!(astar.layout().cell_at((20.0, -40.0)), Ok(Cell::new(1, 2)));
}
