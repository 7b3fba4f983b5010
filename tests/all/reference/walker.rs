//! Steps, and Dijkstra's algorithm over them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridswarm::{Cell, Corners, Metric, Rect};

use super::Terrain;
use super::world::{Unit, World, index_in};

pub(super) const STEPS: [(i32, i32); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// Whether a cost is right, give or take the rounding of a few hundred steps.
pub fn close(cost: f64, exact: f64) -> bool {
    (cost - exact).abs() <= 2e-5 + 4e-6 * exact
}

/// Whether two answers cost the same, but for rounding.
pub fn same_cost(one: Option<f64>, other: Option<f64>) -> bool {
    one.zip(other).map_or(one == other, |(one, other)| close(one, other))
}

/// One kind of unit on one world, as it was when this was made.
#[derive(Clone)]
pub struct Walker {
    pub unit: Unit,
    bounds: Rect,
    stands: Vec<bool>,
    weights: Vec<f64>,
    terrain: Terrain,
}

impl Walker {
    pub fn new(world: &World, unit: &Unit) -> Self {
        let cells = || world.tiles.iter().zip(&world.marks);
        let passes: Vec<_> = cells().map(|(&tile, &marks)| unit.passes(tile, marks)).collect();
        let weights = cells().map(|(&tile, &marks)| unit.weight(tile, marks)).collect();
        let fits = |at| {
            footprint(at, unit.size)
                .all(|(x, y)| index_in(world.bounds, x, y).is_some_and(|index| passes[index]))
        };
        let stands = world.cells().map(fits).collect();
        Self {
            unit: unit.clone(),
            bounds: world.bounds,
            stands,
            weights,
            terrain: world.terrain.clone(),
        }
    }

    /// Adds cost maps, each times its factor, to the weights.
    pub fn paying(mut self, world: &World, pays: &[(usize, f32)]) -> Self {
        for (weight, cell) in self.weights.iter_mut().zip(world.cells()) {
            let paid = |&(map, factor)| world.terrain.cost(map, cell) * f64::from(factor);
            *weight += pays.iter().map(paid).sum::<f64>();
        }
        self
    }

    /// What the cell `(x, y)` from `at` gains in height by a step.
    fn rise(&self, at: Cell, (x, y): (i64, i64), dx: i32, dy: i32) -> f64 {
        let (x, y) = (i64::from(at.x) + x, i64::from(at.y) + y);
        self.terrain.height(x + i64::from(dx), y + i64::from(dy)) - self.terrain.height(x, y)
    }

    /// Whether the position `(x, y)` from `at` can take a step, as far as heights go.
    fn is_gentle(&self, at: Cell, (x, y): (i32, i32), dx: i32, dy: i32) -> bool {
        let limits = &self.unit.climbing;
        limits.max_climb.or(limits.max_drop).is_none()
            || footprint(Cell::new(x, y), self.unit.size).all(|cell| {
                let rise = self.rise(at, cell, dx, dy);
                limits.max_climb.is_none_or(|most| rise <= most.into())
                    && limits.max_drop.is_none_or(|most| -rise <= most.into())
            })
    }

    /// Both ends and the cost of each link that it can take, one way at a time.
    pub fn links(&self) -> Vec<(Cell, Cell, f64)> {
        let taken = self.terrain.links.iter().filter(|link| {
            self.stands(link.from)
                && self.stands(link.to)
                && !self.unit.climbing.skips.contains(&link.kind)
        });
        taken.map(|link| (link.from, link.to, link.cost)).collect()
    }

    /// What the cheapest link between two positions costs.
    pub fn link(&self, from: Cell, to: Cell) -> Option<f64> {
        let between = self.links().into_iter().filter(|link| (link.0, link.1) == (from, to));
        between.map(|link| link.2).reduce(f64::min)
    }

    fn index(&self, at: Cell, dx: i32, dy: i32) -> Option<usize> {
        index_in(self.bounds, at.x as i64 + dx as i64, at.y as i64 + dy as i64)
    }

    fn stands_beside(&self, at: Cell, dx: i32, dy: i32) -> bool {
        matches!(self.index(at, dx, dy), Some(index) if self.stands[index])
    }

    pub fn stands(&self, at: Cell) -> bool {
        self.stands_beside(at, 0, 0)
    }

    pub fn weight(&self, at: Cell) -> f64 {
        self.weights[self.index(at, 0, 0).unwrap()]
    }

    /// Whether a step is allowed, wherever it is from.
    pub fn allows(&self, from: Cell, dx: i32, dy: i32) -> bool {
        let enters = self.stands_beside(from, dx, dy) && self.is_gentle(from, (0, 0), dx, dy);
        let sides_needed = match self.unit.corners {
            _ if dx == 0 || dy == 0 => return enters,
            Corners::Always => 0,
            Corners::Relaxed => 1,
            Corners::Strict => 2,
            Corners::Never => return false,
        };
        let side = |x, y| {
            self.stands_beside(from, x, y)
                && self.is_gentle(from, (0, 0), x, y)
                && self.is_gentle(from, (x, y), dx - x, dy - y)
        };
        enters && side(dx, 0) as u8 + side(0, dy) as u8 >= sides_needed
    }

    /// What a step costs, allowed or not; `None` if it leaves part of the unit off the grid.
    pub(super) fn price(&self, from: Cell, dx: i32, dy: i32) -> Option<f64> {
        let (width, height) = self.unit.size;
        self.index(from, dx + width as i32 - 1, dy + height as i32 - 1)?;
        let length = match self.unit.metric {
            _ if dx == 0 || dy == 0 => 1.0,
            Metric::Euclidean | Metric::Octile => std::f64::consts::SQRT_2,
            Metric::Manhattan => 2.0,
            Metric::Chebyshev => 1.0,
        };
        let (entered, climbing) = (self.weights[self.index(from, dx, dy)?], &self.unit.climbing);
        let weight = if climbing.mean { (entered + self.weight(from)) / 2.0 } else { entered };
        let rise = if climbing.costs == (0.0, 0.0) { 0.0 } else { self.rise(from, (0, 0), dx, dy) };
        let rate = if rise > 0.0 { climbing.costs.0 } else { climbing.costs.1 };
        Some(length * weight + rise.abs() * f64::from(rate))
    }

    /// What a step costs, if it is allowed.
    pub fn step(&self, from: Cell, dx: i32, dy: i32) -> Option<f64> {
        if self.allows(from, dx, dy) { self.price(from, dx, dy) } else { None }
    }

    /// What a path of single steps costs, if each is allowed.
    pub fn walk(&self, cells: &[Cell]) -> Option<f64> {
        walk(cells, |from, dx, dy| self.step(from, dx, dy))
    }

    /// The cheapest cost from `start` to every position.
    pub fn costs_from(&self, start: Cell) -> Costs {
        Costs::spread(self.bounds, [start], &self.links(), |from, dx, dy| self.step(from, dx, dy))
    }

    /// The cheapest cost from every position to any of `ends`.
    pub fn costs_to(&self, ends: impl IntoIterator<Item = Cell>) -> Costs {
        let links: Vec<_> = self.links().iter().map(|&(from, to, cost)| (to, from, cost)).collect();
        Costs::spread(self.bounds, ends, &links, |to, dx, dy| {
            self.stands_beside(to, dx, dy).then_some(())?;
            self.step(Cell::new(to.x + dx, to.y + dy), -dx, -dy)
        })
    }

    /// For each position, row by row, the first position that it is connected to, either way.
    pub fn regions(&self) -> Vec<Option<usize>> {
        let mut regions = vec![None; self.stands.len()];
        let (Rect { x, y, .. }, width) = (self.bounds, self.bounds.width as usize);
        let links = self.links();
        for first in 0..regions.len() {
            let mut stack = vec![first];
            while let Some(index) = stack.pop() {
                if self.stands[index] && regions[index].is_none() {
                    regions[index] = Some(first);
                    let at = Cell::new(x + (index % width) as i32, y + (index / width) as i32);
                    for (dx, dy) in STEPS {
                        if let Some(next) = self.index(at, dx, dy)
                            && regions[next].is_none()
                            && (self.allows(at, dx, dy)
                                || self.allows(Cell::new(at.x + dx, at.y + dy), -dx, -dy))
                        {
                            stack.push(next);
                        }
                    }
                    for &(from, to, _) in links.iter().filter(|link| link.0 == at || link.1 == at) {
                        stack.extend([from, to].map(|end| self.index(end, 0, 0).unwrap()));
                    }
                }
            }
        }
        regions
    }

    /// Takes away the positions that cover a cell of `walls`.
    pub(super) fn avoid(&mut self, world: &World, walls: impl Fn(Cell) -> bool) {
        for (stands, at) in self.stands.iter_mut().zip(world.cells()) {
            *stands = *stands
                && !footprint(at, self.unit.size)
                    .any(|(x, y)| walls(Cell::new(x as i32, y as i32)));
        }
    }
}

fn footprint(at: Cell, (width, height): (u32, u32)) -> impl Iterator<Item = (i64, i64)> {
    let (x, y) = (i64::from(at.x), i64::from(at.y));
    (y..y + i64::from(height)).flat_map(move |y| (x..x + i64::from(width)).map(move |x| (x, y)))
}

pub(super) fn walk(cells: &[Cell], step: impl Fn(Cell, i32, i32) -> Option<f64>) -> Option<f64> {
    let costs = cells.array_windows().map(|&[from, to]| {
        let offset = (to.x - from.x, to.y - from.y);
        STEPS.contains(&offset).then(|| step(from, offset.0, offset.1))?
    });
    costs.sum()
}

/// A cost for each position that was reached.
pub struct Costs {
    bounds: Rect,
    costs: Vec<Option<f64>>,
    /// The positions reached, cheapest first.
    pub reached: Vec<(Cell, f64)>,
}

impl Costs {
    pub(super) fn spread(
        bounds: Rect,
        sources: impl IntoIterator<Item = Cell>,
        links: &[(Cell, Cell, f64)],
        step: impl Fn(Cell, i32, i32) -> Option<f64>,
    ) -> Self {
        let mut costs = vec![None; bounds.width as usize * bounds.height as usize];
        let (mut offered, mut reached) = (vec![f64::INFINITY; costs.len()], Vec::new());
        let place = |x, y| index_in(bounds, x as i64, y as i64).unwrap();
        // The bits of numbers that are not negative order as the numbers do.
        let mut heap: BinaryHeap<_> =
            sources.into_iter().map(|at| (Reverse(0.0_f64.to_bits()), at.x, at.y)).collect();
        while let Some((Reverse(bits), x, y)) = heap.pop() {
            let (at, cost) = (Cell::new(x, y), f64::from_bits(bits));
            if costs[place(x, y)].is_some() {
                continue;
            }
            costs[place(x, y)] = Some(cost);
            reached.push((at, cost));
            for &(_, to, link) in links.iter().filter(|link| link.0 == at) {
                heap.push((Reverse((cost + link).to_bits()), to.x, to.y));
            }
            for (dx, dy) in STEPS {
                if let Some(step) = step(at, dx, dy)
                    && cost + step < offered[place(x + dx, y + dy)]
                {
                    offered[place(x + dx, y + dy)] = cost + step;
                    heap.push((Reverse((cost + step).to_bits()), x + dx, y + dy));
                }
            }
        }
        Self { bounds, costs, reached }
    }

    pub fn get(&self, at: Cell) -> Option<f64> {
        self.costs[index_in(self.bounds, at.x.into(), at.y.into())?]
    }
}
