//! Waypoint graphs, against a plain model that `pathfinding` searches.

use std::collections::BTreeSet;

use gridswarm::{Error, Graph, Grid, Point, PointId, Request, Solver, Status};
use pathfinding::prelude::dijkstra;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn ids(graph: &Graph, from: u64, to: u64) -> Vec<u64> {
    graph.find_path(from, to).unwrap().ids().iter().map(|id| id.0).collect()
}

/// Two ways from 0 to 2: round the corner 1, or through the dear point 3.
fn diamond() -> Graph {
    let mut graph = Graph::new();
    for (id, position) in (0..).zip([(0.0, 0.0), (100.0, 0.0), (100.0, 100.0)]) {
        graph.add_point(id, position).unwrap();
    }
    graph.add_weighted_point(3, (50.0, 50.0), 2.0).unwrap();
    for (a, b) in [(0, 1), (1, 2), (0, 3), (3, 2)] {
        graph.connect(a, b).unwrap();
    }
    graph
}

#[test]
fn a_link_costs_its_length_times_the_weight_entered() {
    let mut graph = diamond();
    let route = graph.find_path(0, 2).unwrap();
    assert_eq!((route.status(), route.cost()), (Status::Found, Some(200.0)));
    assert_eq!(route.points(), [(0.0, 0.0), (100.0, 0.0), (100.0, 100.0)].map(Point::from));
    graph.set_weight(1, 0.25).unwrap();
    assert_eq!(graph.find_path(0, 1).unwrap().cost(), Some(25.0));
    assert_eq!(graph.find_path(1, 0).unwrap().cost(), Some(100.0));
    assert_eq!(ids(&graph, 2, 2), [2]);
}

#[test]
fn a_disabled_point_can_be_left_but_not_entered() {
    let mut graph = diamond();
    graph.set_enabled(1, false).unwrap();
    assert_eq!(ids(&graph, 0, 2), [0, 3, 2]);
    assert_eq!(ids(&graph, 1, 2), [1, 2]);
    assert_eq!(graph.find_path(0, 1).unwrap().status(), Status::Unreachable);
    assert_eq!(graph.find_path(1, 1).unwrap().status(), Status::Unreachable);
    assert_eq!(graph.closest_point((100.0, 0.0)), Ok(Some(PointId(3))));
}

#[test]
fn adding_again_moves_and_removing_takes_the_links() {
    let mut graph = diamond();
    graph.add_point(3, (1.0, 1.0)).unwrap();
    assert_eq!((graph.len(), graph.weight(3), ids(&graph, 0, 2)), (4, Some(2.0), vec![0, 3, 2]));
    graph.remove_point(3).unwrap();
    graph.add_point(3, (1.0, 1.0)).unwrap();
    assert_eq!(graph.links(0).collect::<Vec<_>>(), [PointId(1)]);
    assert_eq!(graph.links(3).count(), 0);
}

#[test]
fn a_refused_edit_names_its_cause_and_changes_nothing() {
    let mut graph = diamond();
    assert_eq!(graph.connect(0, 9), Err(Error::UnknownPoint(PointId(9))));
    assert_eq!(graph.connect(1, 1), Err(Error::LinkToItself(PointId(1))));
    assert_eq!(graph.find_path(9, 0), Err(Error::UnknownPoint(PointId(9))));
    assert_eq!(graph.add_weighted_point(1, (5.0, 5.0), -1.0), Err(Error::Weight(-1.0)));
    assert!(matches!(graph.add_point(1, (f64::NAN, 0.0)), Err(Error::NotFinite(_))));
    assert!(matches!(graph.add_point(1, (0.0, -1e300)), Err(Error::TooFar(_))));
    assert!(matches!(graph.closest_point((0.0, f64::NAN)), Err(Error::NotFinite(_))));
    assert_eq!(graph.find_path(0, 2), diamond().find_path(0, 2));
    assert_eq!(Graph::new().closest_point((0.0, 0.0)), Ok(None));
}

#[test]
fn a_cost_too_large_to_hold_is_over_the_limit() {
    let mut graph = diamond();
    graph.add_weighted_point(4, (1e15, -1e15), 1e6).unwrap();
    graph.connect(0, 4).unwrap();
    assert_eq!(graph.find_path(0, 4).unwrap().status(), Status::OverLimit);
    assert_eq!(ids(&graph, 0, 2), [0, 1, 2]);
}

#[test]
fn many_points_in_one_place_stay_in_order() {
    let mut graph = Graph::new();
    (0..300).rev().for_each(|id| graph.add_point(id, (7.0, 7.0)).unwrap());
    for id in (0..300).rev() {
        assert_eq!(graph.closest_point((0.0, 0.0)), Ok(Some(PointId(id))));
        graph.remove_point(id).unwrap();
    }
    assert!(graph.is_empty());
}

/// A lattice full of ties, built in the order given.
fn lattice(order: impl Iterator<Item = u64> + Clone) -> Graph {
    let mut graph = Graph::new();
    for id in order.clone() {
        graph.add_point(id, ((id % 30) as f64, (id / 30) as f64)).unwrap();
    }
    let links = order.flat_map(|id| [(id, id + 30), (id, id + 1)]);
    for (a, b) in links.filter(|&(a, b)| b < 900 && (b % 30 != 0 || b - a == 30)) {
        graph.connect(a, b).unwrap();
    }
    graph
}

#[test]
fn answers_depend_on_neither_threads_nor_history() {
    let (graph, reversed) = (lattice(0..900), lattice((0..900).rev()));
    let pairs: Vec<_> = (0..60).map(|n| (PointId(n * 15), PointId(n * 371 % 930))).collect();
    let alone: Vec<_> = pairs.iter().map(|&(from, to)| reversed.find_path(from, to)).collect();
    assert!(alone.iter().any(Result::is_err) && alone.iter().any(Result::is_ok));
    let grid = Grid::new(300, 300).unwrap();
    for threads in [1, 2, 3, 8] {
        let mut solver = Solver::with_threads(threads).unwrap();
        let across = [Request::new((0, 0), gridswarm::Goal::predicate(|cell| cell.x == 40))];
        for _ in 0..2 {
            assert_eq!(solver.solve(&grid, &across).get(0).unwrap().cost(), Some(40.0));
            assert_eq!(solver.solve_graph(&graph, &pairs), alone);
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    Add(u64, (f64, f64), f32),
    Link(u64, u64),
    Unlink(u64, u64),
    Disable(u64, bool),
    Remove(u64),
}

#[derive(Clone, Copy)]
struct ModelPoint {
    id: u64,
    position: (f64, f64),
    weight: f32,
    disabled: bool,
}

#[derive(Default)]
struct Model {
    /// In the order of adding.
    points: Vec<ModelPoint>,
    links: BTreeSet<(u64, u64)>,
}

impl Model {
    /// The unit of the model's whole-number costs.
    const UNIT: f64 = 1e-12;

    fn find(&self, id: u64) -> Option<usize> {
        self.points.iter().position(|point| point.id == id)
    }

    /// `None` if the edit is refused.
    fn apply(&mut self, edit: Edit) -> Option<()> {
        match edit {
            Edit::Add(id, position, weight) => match self.find(id) {
                Some(at) => self.points[at] = ModelPoint { position, weight, ..self.points[at] },
                None => self.points.push(ModelPoint { id, position, weight, disabled: false }),
            },
            Edit::Link(a, b) => {
                self.find(a).and(self.find(b)).filter(|_| a != b)?;
                self.links.insert((a, b));
            }
            Edit::Unlink(a, b) => {
                self.find(a).and(self.find(b))?;
                self.links.retain(|&link| link != (a, b) && link != (b, a));
            }
            Edit::Disable(id, disabled) => {
                let at = self.find(id)?;
                self.points[at].disabled = disabled;
            }
            Edit::Remove(id) => {
                self.points.remove(self.find(id)?);
                self.links.retain(|&(a, b)| a != id && b != id);
            }
        }
        Some(())
    }

    fn step(&self, from: u64, to: u64) -> Option<u128> {
        self.links.get(&(from, to))?;
        let (a, b) = (self.points[self.find(from)?], self.points[self.find(to)?]);
        let length = (a.position.0 - b.position.0).hypot(a.position.1 - b.position.1);
        (!b.disabled).then_some((length * f64::from(b.weight) / Self::UNIT) as u128)
    }

    fn cheapest(&self, from: u64, to: ModelPoint) -> Option<u128> {
        let successors = |&at: &u64| {
            let links = self.links.range((at, 0)..(at + 1, 0));
            links.filter_map(|&(a, b)| Some((b, self.step(a, b)?)))
        };
        dijkstra(&from, successors, |&at| at == to.id && !to.disabled).map(|(_, cost)| cost)
    }

    fn closest(&self, (x, y): (f64, f64)) -> Option<PointId> {
        let away = |point: &&ModelPoint| {
            let (dx, dy) = (point.position.0 - x, point.position.1 - y);
            dx * dx + dy * dy
        };
        let enabled = self.points.iter().filter(|point| !point.disabled);
        enabled.min_by(|a, b| away(a).total_cmp(&away(b))).map(|point| PointId(point.id))
    }
}

fn place() -> impl Strategy<Value = (f64, f64)> {
    let coarse = (-4..4, -4..4).prop_map(|(x, y)| (f64::from(x), f64::from(y)));
    prop_oneof![4 => coarse, 4 => (-50.0..50.0, -50.0..50.0), 1 => (-1e5..1e5, -1e-3..1e-3)]
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    (prop::sample::select(&[0.0_f32, 0.1, 1.0][..]), 5..60_u64).prop_flat_map(|(least, ids)| {
        let weight = prop_oneof![4 => Just(1.0), 2 => least..4.0, 1 => Just(least), 1 => Just(1e4)];
        let edit = prop_oneof![
            5 => (0..ids, place(), weight).prop_map(|(id, at, weight)| Edit::Add(id, at, weight)),
            24 => (0..ids, 0..ids).prop_map(|(a, b)| Edit::Link(a, b)),
            2 => (0..ids, 0..ids).prop_map(|(a, b)| Edit::Unlink(a, b)),
            1 => (0..ids, any::<bool>()).prop_map(|(id, disabled)| Edit::Disable(id, disabled)),
            1 => (0..ids).prop_map(Edit::Remove),
        ];
        prop::collection::vec(edit, 100..900)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_graphs_match_the_model(edits in edits(), places in prop::collection::vec(place(), 30)) {
        let (mut graph, mut model) = (Graph::new(), Model::default());
        for edit in edits {
            let result = match edit {
                Edit::Add(id, position, weight) => graph.add_weighted_point(id, position, weight),
                Edit::Link(a, b) => graph.connect_one_way(a, b),
                Edit::Unlink(a, b) => graph.disconnect(a, b),
                Edit::Disable(id, disabled) => graph.set_enabled(id, !disabled),
                Edit::Remove(id) => graph.remove_point(id),
            };
            prop_assert_eq!(result.ok(), model.apply(edit));
        }
        for place in places {
            prop_assert_eq!(graph.closest_point(place).unwrap(), model.closest(place));
        }
        for (from, &to) in model.points.iter().take(3).flat_map(|a| model.points.iter().map(|b| (a.id, b))) {
            let (route, path) = (graph.find_path(from, to.id).unwrap(), ids(&graph, from, to.id));
            let cheapest = model.cheapest(from, to);
            prop_assert_eq!(route.cost().is_some(), cheapest.is_some());
            let Some((reported, cheapest)) = route.cost().zip(cheapest) else { continue };
            prop_assert_eq!((path[0], path[path.len() - 1]), (from, to.id));
            let walked: u128 = path.windows(2).map(|pair| model.step(pair[0], pair[1]).unwrap()).sum();
            for cost in [walked, cheapest].map(|cost| cost as f64 * Model::UNIT) {
                prop_assert!((reported - cost).abs() <= cost * 1e-12 + 1e-7 * path.len() as f64);
            }
        }
    }
}

#[test]
fn a_restored_graph_has_the_same_points_links_and_ties() {
    let mut graph = Graph::new();
    for (id, x) in [(9, 0.0), (4, 5.0), (7, 2.0), (1, 2.0), (3, 8.0)] {
        graph.add_weighted_point(id, (x, 1.0), 0.5 * id as f32).unwrap();
    }
    [(9, 4), (4, 7), (7, 3)].into_iter().for_each(|(from, to)| graph.connect(from, to).unwrap());
    graph.connect_one_way(1, 9).unwrap();
    graph.remove_point(4).unwrap();
    graph.set_enabled(3, false).unwrap();
    let mut twin = Graph::restore(&graph.save()).unwrap();
    assert_eq!(twin.digest(), graph.digest());
    assert_eq!(twin.closest_point((2.0, 0.0)), Ok(Some(PointId(7))));
    for (from, to) in graph.ids().flat_map(|from| graph.ids().map(move |to| (from, to))) {
        assert_eq!(twin.find_path(from, to), graph.find_path(from, to));
    }
    twin.connect(1, 9).unwrap();
    assert_ne!(twin.digest(), graph.digest());
}
