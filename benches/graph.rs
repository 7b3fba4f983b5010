//! A waypoint graph of 100,000 points, against the `pathfinding` crate on one thread.

mod common;

use std::hint::black_box;

use gridswarm::{Graph, Point};

const COLUMNS: usize = 400;
const POINTS: usize = 100_000;
const QUERIES: usize = 100;
/// The baseline's whole-number costs are in these parts of 1, as the engine's are.
const SCALE: f64 = (1 << 24) as f64;

/// A linear congruential generator, so that every run has the same network.
struct Rng(u64);

impl Rng {
    fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn below(&mut self, end: usize) -> usize {
        (self.unit() * end as f64) as usize
    }
}

/// The same network twice. The baseline gets the fastest form that a user could give it: dense
/// indices, costs worked out beforehand and the same estimate.
struct Roads {
    graph: Graph,
    positions: Vec<Point>,
    links: Vec<Vec<(u32, u64)>>,
}

impl Roads {
    /// Scattered points, each linked to about five of its neighbours. `heaviest` is the greatest
    /// weight; `shuffled` stores neighbours far apart in memory.
    fn new(heaviest: f64, shuffled: bool, rng: &mut Rng) -> Self {
        let mut ids: Vec<usize> = (0..POINTS).collect();
        if shuffled {
            (1..POINTS).rev().for_each(|last| ids.swap(last, rng.below(last + 1)));
        }
        let mut positions = vec![Point::ZERO; POINTS];
        for (place, &id) in ids.iter().enumerate() {
            let (x, y) = ((place % COLUMNS) as f64, (place / COLUMNS) as f64);
            positions[id] = Point::new((x + rng.unit()) * 10.0, (y + rng.unit()) * 10.0);
        }
        let weights: Vec<_> =
            ids.iter().map(|_| (1.0 + rng.unit() * (heaviest - 1.0)) as f32).collect();
        let (mut graph, mut links) = (Graph::new(), vec![Vec::new(); POINTS]);
        for id in 0..POINTS {
            graph.add_weighted_point(id as u64, positions[id], weights[id]).unwrap();
        }
        for place in 0..POINTS {
            for other in [1, COLUMNS - 1, COLUMNS, COLUMNS + 1].map(|ahead| place + ahead) {
                let wraps = (other % COLUMNS).abs_diff(place % COLUMNS) > 1;
                if other >= POINTS || wraps || rng.unit() > 0.65 {
                    continue;
                }
                let (a, b) = (ids[place], ids[other]);
                graph.connect(a as u64, b as u64).unwrap();
                for (from, to) in [(a, b), (b, a)] {
                    let cost = positions[from].distance(positions[to]) * f64::from(weights[to]);
                    links[from].push((to as u32, (cost * SCALE).ceil() as u64));
                }
            }
        }
        Self { graph, positions, links }
    }

    fn ours(&self, (from, to): (u32, u32)) -> Option<f64> {
        black_box(self.graph.find_path(u64::from(from), u64::from(to)).unwrap()).cost()
    }

    fn baseline(&self, (from, to): (u32, u32)) -> Option<f64> {
        let goal = self.positions[to as usize];
        let found = pathfinding::prelude::astar(
            &from,
            |&at| self.links[at as usize].iter().copied(),
            |&at| (self.positions[at as usize].distance(goal) * SCALE) as u64,
            |&at| at == to,
        );
        black_box(found).map(|(_, cost)| cost as f64 / SCALE)
    }
}

fn main() {
    let cases = [("even", 1.0, false), ("weighted", 3.0, false), ("even, shuffled", 1.0, true)];
    for (name, heaviest, shuffled) in cases {
        let rng = &mut Rng(6);
        let roads = Roads::new(heaviest, shuffled, rng);
        let pairs: Vec<_> =
            (0..QUERIES).map(|_| (rng.below(POINTS) as u32, rng.below(POINTS) as u32)).collect();
        let (mut our_costs, mut their_costs) = (Vec::new(), Vec::new());
        let [ours, theirs] = common::fastest(
            5,
            [&mut || our_costs = pairs.iter().map(|&pair| roads.ours(pair)).collect(), &mut || {
                their_costs = pairs.iter().map(|&pair| roads.baseline(pair)).collect()
            }],
        );
        assert_eq!(our_costs, their_costs);
        let micros = ours * 1e6 / QUERIES as f64;
        println!(
            "{name}: {micros:.0} µs a path, {:.2} times as fast as pathfinding",
            theirs / ours
        );
    }
}
