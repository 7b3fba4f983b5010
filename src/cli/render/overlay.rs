//! What can be laid over a map's terrain.

use gridswarm::measure::{Bases, NO_LABEL};
use gridswarm::{Cell, Raster};

use super::values::Values;
use crate::cli::picture::{Colour, KeyEntry};
use crate::cli::text::{counted, printable};

const EXPLORED: Colour = Colour::hex(0xf29b1d);
const COSTS: [Colour; 4] =
    [Colour::hex(0xfde74c), Colour::hex(0xf08a3c), Colour::hex(0xc23c7a), Colour::hex(0x55309b)];
const TRAFFIC: [Colour; 4] =
    [Colour::hex(0xffb13b), Colour::hex(0xf2571f), Colour::hex(0xc4103c), Colour::hex(0x5c0a6b)];
const CLEARANCE: [Colour; 4] =
    [Colour::hex(0xd7f0b8), Colour::hex(0x62c3b0), Colour::hex(0x2382bd), Colour::hex(0x253494)];
const THREAT: Colour = Colour::hex(0xe0452b);
const TIED: Colour = Colour::hex(0x6b6f78);
/// A cost field has this many bands, whose edges are lines of equal cost.
const BANDS: f64 = 24.0;
const REGIONS_IN_KEY: usize = 4;
const BASES_IN_KEY: usize = 16;

/// A colour, and how far it hides the terrain.
type Tint = (Colour, f32);

pub struct Overlay<'a> {
    tint: Box<dyn Fn(Cell) -> Option<Tint> + Sync + 'a>,
    /// What it shows, in a line for standard error.
    pub caption: String,
    pub key: Vec<KeyEntry>,
}

impl<'a> Overlay<'a> {
    pub fn of(values: &'a Values) -> Self {
        match values {
            Values::Explored(touched) => Self::explored(touched),
            Values::Traffic(routes) => Self::traffic(routes),
            Values::Regions(labels) => Self::regions(labels),
            Values::Territories(bases) => Self::territories(bases),
            Values::Allocation(labels) => Self::allocation(labels),
            Values::Clearance(distances) => Self::clearance(distances),
            Values::Costs(costs, label) => Self::costs(costs, label),
            Values::CostMaps(costs, label) => Self::cost_maps(costs, label),
        }
    }

    fn new(
        caption: String,
        key: Vec<KeyEntry>,
        tint: impl Fn(Cell) -> Option<Tint> + Sync + 'a,
    ) -> Self {
        Self { tint: Box::new(tint), caption, key }
    }

    fn explored(touched: &'a Raster<u32>) -> Self {
        const TINT: Tint = (EXPLORED, 0.55);
        let cells = touched.values().iter().filter(|&&count| count > 0).count();
        let label = format!("{} with a node", counted(cells as u64, "cell"));
        let (caption, key) = (format!("orange: {label}"), KeyEntry::swatch(on_ground(TINT), label));
        Self::new(caption, vec![key], move |cell| (touched.get(cell)? > 0).then_some(TINT))
    }

    fn regions(labels: &'a Raster<i32>) -> Self {
        let count = labels.values().iter().max().map_or(0, |last| last + 1);
        let tint = |label: i32| match label {
            0 => (TRAFFIC[0], 0.45),
            label => (Colour::distinct(label as usize - 1), 0.8),
        };
        let key = (0..count).take(REGIONS_IN_KEY).map(|label| {
            let size = labels.values().iter().filter(|&&own| own == label).count() as u64;
            let text = format!("region {} of {count}: {}", label + 1, counted(size, "cell"));
            KeyEntry::swatch(on_ground(tint(label)), text)
        });
        let caption = format!("{}; the largest is amber", counted(count as u64, "region"));
        Self::new(caption, key.collect(), move |cell| {
            labels.get(cell).filter(|&label| label != NO_LABEL).map(tint)
        })
    }

    fn territories(bases: &'a Bases) -> Self {
        let tint = |label: i32| (usize::try_from(label).map_or(TIED, Colour::of_base), 0.55);
        let entries = (0..bases.cells().len()).take(BASES_IN_KEY).map(|base| {
            let size = counted(bases.territory_size(base), "cell");
            KeyEntry::swatch(on_ground(tint(base as i32)), format!("base {base}: {size}"))
        });
        let has_ties = bases.territories().values().contains(&Bases::TIED);
        let tied = has_ties.then(|| KeyEntry::swatch(on_ground(tint(Bases::TIED)), "tied"));
        let caption = format!("the territories of {}", counted(bases.cells().len() as u64, "base"));
        Self::new(caption, entries.chain(tied).collect(), move |cell| {
            bases.territories().get(cell).filter(|&label| label != NO_LABEL).map(tint)
        })
    }

    fn allocation(labels: &'a Raster<i32>) -> Self {
        let caption = "each cell has the colour of its nearest source".into();
        let key = KeyEntry::swatch(on_ground((Colour::distinct(0), 0.55)), "nearest to one source");
        Self::new(caption, vec![key], move |cell| {
            Some((Colour::distinct(labels.get(cell)?.try_into().ok()?), 0.55))
        })
    }

    fn clearance(distances: &'a Raster) -> Self {
        let most = f64::from(distances.values().iter().copied().fold(0.0, f32::max));
        let tint = move |distance: f64| {
            (Colour::along(&CLEARANCE, (distance / most.max(f64::MIN_POSITIVE)) as f32), 0.9)
        };
        let label = "distance to the nearest wall";
        let key = KeyEntry::bar(label, |share| share * most, |distance| on_ground(tint(distance)));
        let caption = format!("clearance runs from pale green to {most:.1} in dark blue");
        Self::new(caption, vec![key], move |cell| {
            distances.get(cell).filter(|&distance| distance > 0.0).map(f64::from).map(tint)
        })
    }

    fn costs(costs: &'a Raster<f64>, label: &str) -> Self {
        let most =
            costs.values().iter().copied().filter(|cost| cost.is_finite()).fold(0.0, f64::max);
        let tint = move |cost: f64| {
            let band = (cost / most.max(f64::MIN_POSITIVE) * BANDS).floor();
            let cover = if band % 2.0 == 0.0 { 0.8 } else { 0.7 };
            (Colour::along(&COSTS, (band / BANDS) as f32), cover)
        };
        let key = KeyEntry::bar(label, |share| share * most, |cost| on_ground(tint(cost)));
        let caption = format!("costs run from 0 in yellow to {most:.1} in violet");
        Self::new(caption, vec![key], move |cell| {
            costs.get(cell).filter(|cost| cost.is_finite()).map(tint)
        })
    }

    fn cost_maps(costs: &'a Raster, label: &str) -> Self {
        let most = f64::from(costs.values().iter().copied().fold(0.0, f32::max));
        let tint =
            move |cost: f64| (THREAT, 0.65 * (cost / most.max(f64::MIN_POSITIVE)).sqrt() as f32);
        let key = KeyEntry::bar(label, |share| share * most, |cost| on_ground(tint(cost)));
        let caption = format!("{}, in red, adds up to {most:.1} to a weight", printable(label));
        Self::new(caption, vec![key], move |cell| Some(tint(costs.get(cell)?.into())))
    }

    fn traffic(routes: &'a Raster<f64>) -> Self {
        let (most, caption) = match routes.iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((cell, most)) if most > 0.0 => {
                let routes = counted(most.round() as u64, "route");
                (
                    most,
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
        Self::new(caption, vec![key], move |cell| routes.get(cell).map(tint))
    }

    pub fn over(&self, ground: Colour, cell: Cell) -> Colour {
        (self.tint)(cell).map_or(ground, |(colour, cover)| ground.towards(colour, cover))
    }
}

fn on_ground((colour, cover): Tint) -> Colour {
    Colour::GROUND.towards(colour, cover)
}
