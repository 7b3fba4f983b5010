//! Cells to world positions and back.

use gridswarm::{Cell, CellShape, Error, Grid, Layout, Point, Rect};

const SHAPES: [CellShape; 3] =
    [CellShape::Square, CellShape::IsometricRight, CellShape::IsometricDown];

#[test]
fn each_shape_places_a_cell_by_its_formula() {
    let layouts = SHAPES.map(|shape| Layout::new((64.0, 32.0)).unwrap().with_shape(shape));
    let corners = layouts.map(|layout| <[f64; 2]>::from(layout.corner((2, 1))));
    assert_eq!(corners, [[128.0, 32.0], [96.0, 0.0], [64.0, 48.0]]);
    let centres = layouts.map(|layout| <[f64; 2]>::from(layout.centre((2, 1))));
    assert_eq!(centres, [[160.0, 48.0], [128.0, 0.0], [64.0, 64.0]]);
}

#[test]
fn every_point_inside_a_cell_maps_back_to_it() {
    for shape in SHAPES {
        let layout = Layout::new((0.3, 7.1)).unwrap().with_shape(shape);
        let layout = layout.with_offset((-19.7, 4.4)).unwrap();
        for cell in Rect::new(-9, -9, 18, 18).cells() {
            let centre = layout.centre(cell);
            for corner in layout.corners(Rect::new(cell.x, cell.y, 2, 2).cells()) {
                let inside = (corner.x * 0.99 + centre.x * 0.01, corner.y * 0.99 + centre.y * 0.01);
                assert_eq!(layout.cell_at(inside), Ok(cell), "{shape:?}");
            }
        }
    }
}

#[test]
fn a_route_comes_out_in_world_coordinates() {
    let mut grid = Grid::new(20, 20).unwrap();
    grid.fill_solid(Rect::new(5, 5, 1, 3), true);
    grid.set_weight((10, 10), 3.0).unwrap();
    let layout = Layout::new((32.0, 32.0)).unwrap();
    let [from, to] = [Point::new(16.0, 16.0), Point::new(624.0, 624.0)];
    let route = grid.find_path(layout.cell_at(from).unwrap(), layout.cell_at(to).unwrap());
    let path: Vec<Point> = layout.centres(route.cells()).collect();
    assert_eq!((path.len(), path[0], path[21]), (22, from, to));
    assert!((route.cost().unwrap() - 28.0416).abs() < 1e-4);
}

#[test]
fn numbers_that_name_no_place_are_refused() {
    for bad in [f64::NAN, f64::INFINITY, 0.0, -0.0] {
        assert!(matches!(Layout::new((1.0, bad)), Err(Error::CellSize(_))));
    }
    let layout = Layout::default();
    assert!(matches!(layout.with_offset((f64::NAN, 0.0)), Err(Error::NotFinite(_))));
    assert!(matches!(layout.cell_at((0.0, f64::NAN)), Err(Error::NotFinite(_))));
    assert!(matches!(layout.cell_at((2147483648.0, 0.0)), Err(Error::NoSuchCell(_))));
    assert_eq!(layout.cell_at((2147483647.5, -0.5)), Ok(Cell::new(i32::MAX, -1)));

    let stored = serde_json::to_string(&layout).unwrap();
    assert_eq!(serde_json::from_str::<Layout>(&stored).unwrap(), layout);
    assert!(serde_json::from_str::<Layout>(&stored.replace("1.0", "0.0")).is_err());
}
