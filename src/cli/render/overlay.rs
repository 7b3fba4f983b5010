//! What can be laid over a map's terrain.

use std::cmp::Reverse;
use std::collections::HashMap;

use gridswarm::{Cell, FlowField, Grid, MoverId, Rect};

use crate::cli::picture::Colour;
use crate::cli::regions::region_sizes;
use crate::cli::text::counted;

const EXPLORED: Colour = Colour::hex(0xf29b1d);
const COSTS: [Colour; 4] =
    [Colour::hex(0xfde74c), Colour::hex(0xf08a3c), Colour::hex(0xc23c7a), Colour::hex(0x55309b)];
const TRAFFIC: [Colour; 4] =
    [Colour::hex(0xffb13b), Colour::hex(0xf2571f), Colour::hex(0xc4103c), Colour::hex(0x5c0a6b)];
/// A cost field has this many bands, whose edges are lines of equal cost.
const BANDS: f64 = 24.0;

/// A number for each cell of a map.
pub struct Counts {
    bounds: Rect,
    counts: Vec<u32>,
}

impl Counts {
    pub fn new(bounds: Rect) -> Self {
        Self { bounds, counts: vec![0; bounds.area() as usize] }
    }

    pub fn add(&mut self, cells: impl Iterator<Item = Cell>) {
        for cell in cells {
            let index = self.index(cell);
            self.counts[index] = self.counts[index].saturating_add(1);
        }
    }

    fn get(&self, cell: Cell) -> u32 {
        self.counts[self.index(cell)]
    }

    fn index(&self, cell: Cell) -> usize {
        let Rect { x, y, width, .. } = self.bounds;
        (cell.y - y) as usize * width as usize + (cell.x - x) as usize
    }
}

/// A colour, and how far it hides the terrain.
type Tint = (Colour, f32);

pub struct Overlay<'a> {
    tint: Box<dyn Fn(Cell) -> Option<Tint> + Sync + 'a>,
    key: String,
}

impl<'a> Overlay<'a> {
    fn new(key: String, tint: impl Fn(Cell) -> Option<Tint> + Sync + 'a) -> Self {
        Self { tint: Box::new(tint), key }
    }

    pub fn explored(touched: Counts) -> Self {
        let cells = touched.counts.iter().filter(|&&count| count > 0).count();
        let key = format!("orange: {} with a node", counted(cells as u64, "cell"));
        Self::new(key, move |cell| (touched.get(cell) > 0).then_some((EXPLORED, 0.55)))
    }

    pub fn regions(grid: &'a Grid, mover: MoverId) -> Self {
        let mut sizes: Vec<_> = region_sizes(grid, mover).into_iter().collect();
        sizes.sort_unstable_by_key(|&(region, size)| (Reverse(size), region));
        let key = format!("{}; the largest is amber", counted(sizes.len() as u64, "region"));
        let ranks: HashMap<_, _> = sizes.into_iter().map(|(region, _)| region).zip(0..).collect();
        Self::new(key, move |cell| match ranks[&grid.region(mover, cell)?] {
            0 => Some((TRAFFIC[0], 0.45)),
            rank => Some((Colour::distinct(rank - 1), 0.8)),
        })
    }

    pub fn costs(field: FlowField) -> Self {
        let most = field.bounds().cells().filter_map(|cell| field.cost(cell)).fold(0.0, f64::max);
        Self::new(format!("costs run from 0 in yellow to {most:.1} in violet"), move |cell| {
            let band = (field.cost(cell)? / most.max(f64::MIN_POSITIVE) * BANDS).floor();
            let cover = if band % 2.0 == 0.0 { 0.8 } else { 0.7 };
            Some((Colour::along(&COSTS, (band / BANDS) as f32), cover))
        })
    }

    pub fn traffic(routes: Counts) -> Self {
        let busiest = routes.bounds.cells().max_by_key(|&cell| routes.get(cell));
        let (most, key) = match busiest.map(|cell| (routes.get(cell), cell)) {
            Some((most @ 1.., cell)) => {
                let routes = counted(most.into(), "route");
                (
                    most,
                    format!("traffic runs from orange to violet; the most is {routes}, at {cell}"),
                )
            }
            _ => (1, "no request has a route".into()),
        };
        Self::new(key, move |cell| {
            let share = routes.get(cell) as f32 / most as f32;
            (share > 0.0).then(|| (Colour::along(&TRAFFIC, share.sqrt()), 2.5 * share.sqrt()))
        })
    }

    /// What its colours mean.
    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn over(&self, ground: Colour, cell: Cell) -> Colour {
        (self.tint)(cell).map_or(ground, |(colour, cover)| ground.towards(colour, cover))
    }
}
