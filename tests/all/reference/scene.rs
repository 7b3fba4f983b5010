//! A model and a real grid, built and edited together.

use gridswarm::{Cell, Corners, Grid, LayerId, Metric, MoverId, Rect, Tile};

use super::{Random, Unit, Walker, World};

/// The weights that one scene draws from.
const PALETTES: [&[f32]; 9] = [
    &[1.0],
    &[1.0],
    &[1.0],
    &[1.0, 2.0, 3.5],
    &[1.0, 0.25, 0.1, 4.0],
    &[1.0, 0.0, 2.0],
    &[1.0, 1.001, 0.999, 1.000_000_1],
    &[1.0, 1e6, 1000.0],
    &[1.0, 0.0, 1e-7, 1e-3, 0.5, 7.0, 1e6],
];

#[derive(Clone)]
pub struct Scene {
    pub world: World,
    pub grid: Grid,
    pub layers: Vec<LayerId>,
    /// The default mover is the first.
    pub units: Vec<(Unit, MoverId)>,
    pub palette: &'static [f32],
}

impl Scene {
    pub const LAYERS: usize = 3;

    pub fn new(world: World) -> Self {
        let mut grid = world.grid();
        let layers = (0..Self::LAYERS).map(|number| {
            let layer = grid.add_layer(&number.to_string()).unwrap();
            grid.paste_layer(layer, world.bounds, |cell| world.in_layer(number, cell)).unwrap();
            layer
        });
        let (layers, units) = (layers.collect(), vec![(Unit::default(), MoverId::DEFAULT)]);
        Self { world, grid, layers, units, palette: &[1.0] }
    }

    /// A small scene, or one that is long enough to end at or cross the edge of a block.
    pub fn random(random: &mut Random) -> Self {
        let (long, short) = match random.below(4) {
            0 => (random.between(1, 9), random.between(1, 9)),
            1 => (random.between(10, 28), random.between(10, 28)),
            2 => (random.between(63, 65), random.between(2, 12)),
            _ => (random.between(66, 140), random.between(2, 7)),
        };
        let (width, height) = if random.chance(0.5) { (long, short) } else { (short, long) };
        Self::sized(random, width as u32, height as u32)
    }

    /// Walls, weights and layers, both scattered and in patches, with an origin that may be
    /// negative or at either end of `i32`.
    pub fn sized(random: &mut Random, width: u32, height: u32) -> Self {
        let mut origin = |side: u32| {
            let near = random.between(-100, 100);
            random.pick(&[0, near, near, near, i32::MIN, i32::MAX - (side as i32 - 1)])
        };
        let mut world = World::open(Rect::new(origin(width), origin(height), width, height));
        let palette = random.pick(&PALETTES);
        let walls = random.pick(&[0.0, 0.02, 0.05, 0.15, 0.3]);
        let (weighted, ground) = (random.pick(&[0.0, 0.0, 0.02, 1.0]), random.pick(palette));
        let marked = [random.pick(&[0.0, 0.01, 0.1]), random.pick(&[0.0, 0.05]), 0.9];
        for (tile, marks) in world.tiles.iter_mut().zip(&mut world.marks) {
            let weight = if random.chance(weighted) { random.pick(palette) } else { ground };
            *tile = Tile { solid: random.chance(walls), weight };
            *marks = (0..).zip(marked).map(|(at, odds)| u8::from(random.chance(odds)) << at).sum();
        }
        let mut scene = Self { palette, ..Self::new(world) };
        for _ in 0..random.below(8 + (width * height / 400) as usize) {
            scene.edit(random);
        }
        scene
    }

    /// Returns the unit's place in `units`.
    pub fn add(&mut self, unit: Unit) -> usize {
        let id =
            self.grid.add_mover(unit.climbing.apply(unit.mover(&self.layers), &self.grid)).unwrap();
        self.units.push((unit, id));
        self.units.len() - 1
    }

    /// Adds a unit that may have every trait.
    pub fn add_random(&mut self, random: &mut Random) -> usize {
        let unit = Self::random_unit(random);
        self.add(unit)
    }

    pub(super) fn random_unit(random: &mut Random) -> Unit {
        let mut layers = |odds: [f64; Self::LAYERS]| -> Vec<_> {
            (0..Self::LAYERS).filter(|&layer| random.chance(odds[layer])).collect()
        };
        let (blocked_by, crosses) = (layers([0.2, 0.2, 0.0]), layers([0.2, 0.2, 0.1]));
        let (confined_to, priced) = (layers([0.02, 0.02, 0.15]), layers([0.15, 0.15, 0.05]));
        let factor = |layer| (layer, random.pick(&[0.0, 0.5, 1.0, 3.0, 3.0, 100.0]));
        Unit {
            blocked_by,
            crosses,
            confined_to,
            layer_costs: priced.into_iter().map(factor).collect(),
            size: random.pick(&[(1, 1), (1, 1), (1, 1), (1, 1), (2, 2), (2, 1), (1, 3), (3, 3)]),
            corners: random.pick(&Corners::ALL),
            metric: if random.chance(0.6) { Metric::Euclidean } else { random.pick(&Metric::ALL) },
            ..Unit::default()
        }
    }

    pub fn walker(&self, unit: usize) -> Walker {
        Walker::new(&self.world, &self.units[unit].0)
    }

    pub fn mover(&self, unit: usize) -> MoverId {
        self.units[unit].1
    }

    /// A position where `unit` can probably stand.
    pub fn place(&self, random: &mut Random, unit: usize) -> Cell {
        let mut tries = std::iter::repeat_with(|| random.cell(self.world.bounds)).take(6);
        let free = tries.find(|&cell| self.grid.can_stand(self.mover(unit), cell));
        free.unwrap_or_else(|| random.cell(self.world.bounds))
    }

    pub fn fill_solid(&mut self, rect: Rect, solid: bool) {
        self.grid.fill_solid(rect, solid);
        self.change(rect, |_, tile, _| tile.solid = solid);
    }

    pub fn fill_weight(&mut self, rect: Rect, weight: f32) {
        self.grid.fill_weight(rect, weight).unwrap();
        self.change(rect, |_, tile, _| tile.weight = weight);
    }

    pub fn fill_layer(&mut self, layer: usize, rect: Rect, marked: bool) {
        self.grid.fill_layer(self.layers[layer], rect, marked).unwrap();
        self.change(rect, |_, _, marks| *marks = with_mark(*marks, layer, marked));
    }

    /// Makes one edit of any kind, and returns its rectangle.
    pub fn edit(&mut self, random: &mut Random) -> Rect {
        let (bounds, palette) = (self.world.bounds, self.palette);
        let (mut rect, cell) = (random.rect(bounds, 7), random.cell(bounds));
        match random.below(6) {
            0 => (rect.width, rect.height) = (1, rect.height * 9),
            1 => (rect.width, rect.height) = (rect.width * 9, 1),
            _ => {}
        }
        let (set, weight, salt) = (random.chance(0.5), random.pick(palette), random.bits());
        let layer = random.below(Self::LAYERS);
        match random.below(9) {
            0..=2 => self.fill_solid(rect, set),
            3 => self.fill_weight(rect, weight),
            4 => self.fill_layer(layer, rect, set),
            5 => {
                rect = cell.into();
                self.grid.set_solid(cell, set).unwrap();
                self.change(rect, |_, tile, _| tile.solid = set);
            }
            6 => {
                rect = cell.into();
                self.grid.set_weight(cell, weight).unwrap();
                self.change(rect, |_, tile, _| tile.weight = weight);
            }
            7 => {
                let pasted = |cell| {
                    let mut random = Random::at(salt, cell);
                    Tile { solid: random.chance(0.3), weight: random.pick(palette) }
                };
                self.grid.paste(rect, pasted).unwrap();
                self.change(rect, |cell, tile, _| *tile = pasted(cell));
            }
            _ => {
                let marked = |cell| Random::at(salt, cell).chance(0.4);
                self.grid.paste_layer(self.layers[layer], rect, marked).unwrap();
                self.change(rect, |cell, _, marks| *marks = with_mark(*marks, layer, marked(cell)));
            }
        }
        rect
    }

    /// The same cells and movers on a grid that was never edited.
    pub fn rebuilt(&self) -> Self {
        let mut scene = Self { palette: self.palette, ..Self::new(self.world.clone()) };
        for (unit, _) in &self.units[1..] {
            scene.add(unit.clone());
        }
        scene
    }

    fn change(&mut self, rect: Rect, edit: impl Fn(Cell, &mut Tile, &mut u8)) {
        for cell in rect.cells() {
            if let Some(index) = self.world.index(cell) {
                edit(cell, &mut self.world.tiles[index], &mut self.world.marks[index]);
            }
        }
    }
}

fn with_mark(marks: u8, layer: usize, marked: bool) -> u8 {
    marks & !(1 << layer) | u8::from(marked) << layer
}
