//! What can be laid over a map's terrain.

use std::cmp::Reverse;
use std::collections::HashMap;

use gridswarm::{Cell, FlowField, Grid, MoverId, Rect};

use crate::cli::picture::{Colour, KeyEntry};
use crate::cli::regions::region_sizes;
use crate::cli::text::counted;

const EXPLORED: Colour = Colour::hex(0xf29b1d);
const COSTS: [Colour; 4] =
    [Colour::hex(0xfde74c), Colour::hex(0xf08a3c), Colour::hex(0xc23c7a), Colour::hex(0x55309b)];
const TRAFFIC: [Colour; 4] =
    [Colour::hex(0xffb13b), Colour::hex(0xf2571f), Colour::hex(0xc4103c), Colour::hex(0x5c0a6b)];
/// A cost field has this many bands, whose edges are lines of equal cost.
const BANDS: f64 = 24.0;
const REGIONS_IN_KEY: usize = 4;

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
    /// What it shows, in a line for standard error.
    pub caption: String,
    pub key: Vec<KeyEntry>,
}

impl<'a> Overlay<'a> {
    fn new(
        caption: String,
        key: Vec<KeyEntry>,
        tint: impl Fn(Cell) -> Option<Tint> + Sync + 'a,
    ) -> Self {
        Self { tint: Box::new(tint), caption, key }
    }

    pub fn explored(touched: Counts) -> Self {
        const TINT: Tint = (EXPLORED, 0.55);
        let cells = touched.counts.iter().filter(|&&count| count > 0).count();
        let label = format!("{} with a node", counted(cells as u64, "cell"));
        let (caption, key) = (format!("orange: {label}"), KeyEntry::swatch(on_ground(TINT), label));
        Self::new(caption, vec![key], move |cell| (touched.get(cell) > 0).then_some(TINT))
    }

    pub fn regions(grid: &'a Grid, mover: MoverId) -> Self {
        let mut sizes: Vec<_> = region_sizes(grid, mover).into_iter().collect();
        sizes.sort_unstable_by_key(|&(region, size)| (Reverse(size), region));
        let tint = |rank| match rank {
            0 => (TRAFFIC[0], 0.45),
            rank => (Colour::distinct(rank - 1), 0.8),
        };
        let regions = counted(sizes.len() as u64, "region");
        let key = sizes.iter().take(REGIONS_IN_KEY).enumerate().map(|(rank, &(_, size))| {
            let label =
                format!("region {} of {}: {}", rank + 1, sizes.len(), counted(size, "cell"));
            KeyEntry::swatch(on_ground(tint(rank)), label)
        });
        let ranks: HashMap<_, _> = sizes.iter().map(|&(region, _)| region).zip(0..).collect();
        Self::new(format!("{regions}; the largest is amber"), key.collect(), move |cell| {
            Some(tint(ranks[&grid.region(mover, cell)?]))
        })
    }

    /// `label` says where the costs are measured from or to.
    pub fn costs(field: FlowField, label: String) -> Self {
        let most = field.bounds().cells().filter_map(|cell| field.cost(cell)).fold(0.0, f64::max);
        let tint = move |cost: f64| {
            let band = (cost / most.max(f64::MIN_POSITIVE) * BANDS).floor();
            let cover = if band % 2.0 == 0.0 { 0.8 } else { 0.7 };
            (Colour::along(&COSTS, (band / BANDS) as f32), cover)
        };
        let key = KeyEntry::bar(label, |share| share * most, |cost| on_ground(tint(cost)));
        let caption = format!("costs run from 0 in yellow to {most:.1} in violet");
        Self::new(caption, vec![key], move |cell| field.cost(cell).map(tint))
    }

    pub fn traffic(routes: Counts) -> Self {
        let busiest = routes.bounds.cells().max_by_key(|&cell| routes.get(cell));
        let (most, caption) = match busiest.map(|cell| (routes.get(cell), cell)) {
            Some((most @ 1.., cell)) => {
                let routes = counted(most.into(), "route");
                (
                    f64::from(most),
                    format!("traffic runs from orange to violet; the most is {routes}, at {cell}"),
                )
            }
            _ => (1.0, "no request has a route".into()),
        };
        let tint = move |count: f64| {
            let depth = (count / most).sqrt() as f32;
            (Colour::along(&TRAFFIC, depth), 2.5 * depth)
        };
        let count = |share: f64| (share * share * most).round();
        let key = KeyEntry::bar("routes through a cell", count, |count| on_ground(tint(count)));
        Self::new(caption, vec![key], move |cell| Some(tint(routes.get(cell).into())))
    }

    pub fn over(&self, ground: Colour, cell: Cell) -> Colour {
        (self.tint)(cell).map_or(ground, |(colour, cover)| ground.towards(colour, cover))
    }
}

fn on_ground((colour, cover): Tint) -> Colour {
    Colour::GROUND.towards(colour, cover)
}
