//! Cost maps, heights, links and sight in the model, and random scenes that have them.

use std::collections::BTreeMap;

use gridswarm::{Cell, Charge, CostMapId, Grid, Link, Mover, Rect};

use super::{ModelGoal, ModelRequest, Random, Scene, Unit, World};

const COST_MAPS: [&str; 2] = ["threat", "fog"];
const KINDS: [&str; 2] = ["link", "ladder"];

/// One way of a link.
#[derive(Clone, Copy, Debug)]
pub struct ModelLink {
    pub from: Cell,
    pub to: Cell,
    pub cost: f64,
    pub kind: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Terrain {
    costs: BTreeMap<(usize, Cell), f32>,
    heights: BTreeMap<(i64, i64), f32>,
    pub links: Vec<ModelLink>,
}

impl Terrain {
    pub fn cost(&self, map: usize, cell: Cell) -> f64 {
        self.costs.get(&(map, cell)).map_or(0.0, |&cost| cost.into())
    }

    pub fn height(&self, x: i64, y: i64) -> f64 {
        self.heights.get(&(x, y)).map_or(0.0, |&height| height.into())
    }
}

/// What terrain means to a unit.
#[derive(Clone, Debug, Default)]
pub struct Climbing {
    pub mean: bool,
    pub max_climb: Option<f32>,
    pub max_drop: Option<f32>,
    /// For climbing and for dropping.
    pub costs: (f32, f32),
    pub skips: Vec<usize>,
}

impl Climbing {
    pub(super) fn apply(&self, mover: Mover, grid: &Grid) -> Mover {
        let mover = mover.charge(if self.mean { Charge::Mean } else { Charge::Entered });
        let mover = self.max_climb.into_iter().fold(mover, Mover::max_climb);
        let mover = self.max_drop.into_iter().fold(mover, Mover::max_drop);
        let kinds = self.skips.iter().map(|&kind| grid.link_kind(KINDS[kind]).unwrap());
        kinds.fold(mover, Mover::skips).climb_cost(self.costs.0).drop_cost(self.costs.1)
    }
}

/// Whether the line between two cells' centres is clear. Each cell of the rectangle between them is
/// tested by which side of the line its corners are on.
pub fn sees(world: &World, one: Cell, other: Cell, see_through: &[usize]) -> bool {
    let blocks = |x: i64, y: i64| {
        let cell = Cell::new(x as i32, y as i32);
        world.index(cell).is_some_and(|index| world.tiles[index].solid)
            && !see_through.iter().any(|&layer| world.in_layer(layer, cell))
    };
    let [x0, y0, x1, y1] = [one.x, one.y, other.x, other.y].map(i64::from);
    let (dx, dy) = ((x1 - x0).signum(), (y1 - y0).signum());
    (y0.min(y1)..=y0.max(y1)).all(|y| {
        (x0.min(x1)..=x0.max(x1)).all(|x| {
            let side =
                |i: i64, j: i64| (2 * (x - x0) + i) * (y1 - y0) - (2 * (y - y0) + j) * (x1 - x0);
            let corners = [side(-1, -1), side(1, -1), side(-1, 1), side(1, 1)];
            let crossed = corners.iter().any(|&at| at < 0) && corners.iter().any(|&at| at > 0);
            let is_end = (x, y) == (x0, y0) || (x, y) == (x1, y1);
            let leaves_by_corner = x != x1 && y != y1 && side(dx, dy) == 0;
            !(crossed && !is_end && blocks(x, y)
                || leaves_by_corner && blocks(x + dx, y) && blocks(x, y + dy))
        })
    })
}

impl Scene {
    /// Gives it cost maps, plateaus, slopes and links, each at random, and a unit that minds them.
    /// Returns that unit's place.
    pub fn add_terrain(&mut self, random: &mut Random) -> usize {
        for (map, kind) in COST_MAPS.into_iter().zip(KINDS) {
            self.grid.add_cost_map(map).unwrap();
            self.grid.add_link_kind(kind).unwrap();
        }
        let limits = [None, None, Some(0.0), Some(0.5), Some(1.0), Some(2.0)];
        let climbing = Climbing {
            mean: random.chance(0.25),
            max_climb: random.pick(&limits),
            max_drop: random.pick(&limits).filter(|_| random.chance(0.5)),
            costs: if random.chance(0.7) {
                (0.0, 0.0)
            } else {
                random.pick(&[(2.0, 0.0), (3.0, 0.5), (0.0, 1.0)])
            },
            skips: (0..2).filter(|_| random.chance(0.2)).collect(),
        };
        let unit = if random.chance(0.5) { Self::random_unit(random) } else { Unit::default() };
        // Some movers follow the edits, and others are derived from their result.
        let early = random
            .chance(0.5)
            .then(|| self.add(Unit { climbing: climbing.clone(), ..unit.clone() }));
        for _ in 0..random.below(12 + self.world.tiles.len() / 200) {
            self.edit_terrain(random);
        }
        early.unwrap_or_else(|| self.add(Unit { climbing, ..unit }))
    }

    pub fn set_heights(&mut self, rect: Rect, height: impl FnMut(Cell) -> f32) {
        let rect = rect.intersection(self.world.bounds);
        let values: Vec<_> = rect.cells().map(height).collect();
        let placed = placed(rect, &values).map(|(x, y, height)| ((x, y), height));
        self.world.terrain.heights.extend(placed);
        self.grid.paste_heights(rect, &values).unwrap();
    }

    pub fn cost_map(&self, map: usize) -> CostMapId {
        self.grid.cost_map(COST_MAPS[map]).unwrap()
    }

    /// Makes one edit to the terrain that [`add_terrain`](Self::add_terrain) began.
    pub fn edit_terrain(&mut self, random: &mut Random) {
        let (bounds, side) = (self.world.bounds, random.pick(&[2, 8, 20, 70]));
        let (rect, kind) = (random.rect(bounds, side), random.below(8));
        let palette = if kind < 2 {
            [0.0, 0.25, 4.0, 50.0]
        } else {
            [0.0, 0.5, 1.0, random.pick(&[-1.0, 3.0])]
        };
        let (same, ramp, noise) = (random.pick(&palette), random.chance(0.5), random.chance(0.3));
        let values: Vec<_> = (0..rect.area() as u32)
            .map(|at| match (noise, ramp) {
                (false, _) => same,
                (true, true) => (at % rect.width) as f32 / 2.0,
                (true, false) => random.pick(&palette),
            })
            .collect();
        let inside = |&(x, y, _): &(i64, i64, f32)| super::world::index_in(bounds, x, y).is_some();
        let cells = placed(rect, &values).filter(inside);
        let (map, terrain) = (self.cost_map(kind % 2), &mut self.world.terrain);
        match kind {
            0 | 1 => {
                terrain.costs.extend(
                    cells.map(|(x, y, cost)| ((kind, Cell::new(x as i32, y as i32)), cost)),
                );
                if noise {
                    self.grid.paste_costs(map, rect, &values)
                } else {
                    self.grid.fill_cost(map, rect, same)
                }
            }
            2..=5 => {
                terrain.heights.extend(cells.map(|(x, y, height)| ((x, y), height)));
                if noise {
                    self.grid.paste_heights(rect, &values)
                } else {
                    self.grid.fill_height(rect, same)
                }
            }
            _ if !terrain.links.is_empty() && random.chance(0.25) => {
                let ModelLink { from, to, .. } = random.pick(&terrain.links);
                terrain
                    .links
                    .retain(|link| ![(from, to), (to, from)].contains(&(link.from, link.to)));
                self.grid.remove_links(to, from)
            }
            _ => {
                let chained =
                    terrain.links.last().filter(|_| random.chance(0.3)).map(|link| link.to);
                let from = chained.unwrap_or_else(|| random.cell(bounds));
                let near = bounds.intersection(Rect::new(from.x, from.y, 3, 3));
                let within = random.pick(&[bounds, bounds, near]);
                let (to, cost) = (random.cell(within), random.pick(&[0.0, 0.0, 1.0, 2.5, 30.0]));
                let (one_way, kind) = (random.chance(0.5), random.below(2));
                if from == to {
                    return;
                }
                terrain.links.push(ModelLink { from, to, cost, kind });
                terrain.links.extend((!one_way).then_some(ModelLink {
                    from: to,
                    to: from,
                    cost,
                    kind,
                }));
                let kind = self.grid.link_kind(KINDS[kind]).unwrap();
                self.grid.add_link(Link::new(from, to, cost).one_way(one_way).kind(kind))
            }
        }
        .unwrap();
    }
}

fn placed(rect: Rect, values: &[f32]) -> impl Iterator<Item = (i64, i64, f32)> {
    let width = i64::from(rect.width);
    (0..)
        .zip(values)
        .map(move |(at, &value)| (rect.x as i64 + at % width, rect.y as i64 + at / width, value))
}

impl ModelRequest {
    /// It may pay cost maps, and ask for sight if its goal allows.
    pub fn with_terrain(mut self, random: &mut Random) -> Self {
        if random.chance(0.4) {
            self.pays = (0..random.between(1, 2) as usize)
                .map(|map| (map, random.pick(&[0.0, 0.5, 1.0, 3.0])))
                .collect();
        }
        if matches!(self.aim, ModelGoal::Target { max: Some(max), .. } if max < 10.0)
            && random.chance(0.7)
        {
            self.sight = Some((0..2).filter(|_| random.chance(0.3)).collect());
        }
        self
    }
}
