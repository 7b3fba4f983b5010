//! A battlefield for two sides: terrain from noise, with clearings joined by lanes.

use gridswarm::{Cell, Rect};

use super::dice::{Dice, Noise};
use super::sketch::{GROUND, Sketch, WALL};

pub const LEGEND: &str = "B=1.5,H=2,S=3";

const BRUSH: u8 = b'B';
const HILLS: u8 = b'H';
const SHALLOWS: u8 = b'S';
const TREES: u8 = b'T';
const WATER: u8 = b'W';

type Point = (f64, f64);

/// One side's clearings, as shares of the map's width and height. The first is its base.
const CLEARINGS: [Point; 3] = [(0.12, 0.12), (0.84, 0.16), (0.46, 0.26)];
const CLEARING_RADIUS: f64 = 11.0;
const LANE_RADIUS: f64 = 2.3;

pub fn draw(sketch: &mut Sketch, dice: &mut Dice) {
    let Rect { width, height, .. } = sketch.bounds();
    let far_corner = (f64::from(width - 1), f64::from(height - 1));
    let land = Land {
        height: dice.noise(56.0),
        growth: dice.noise(26.0),
        faults: dice.noise(90.0),
        far_corner,
    };
    sketch.repaint(sketch.bounds(), |cell, _| land.symbol(cell));

    let [base, flank, outpost] = CLEARINGS.map(|(x, y)| (x * far_corner.0, y * far_corner.1));
    let centre = (far_corner.0 / 2.0, far_corner.1 / 2.0);
    let lanes = [(base, outpost), (outpost, flank), (outpost, centre), (base, land.twin(flank))];
    for (from, to) in lanes {
        for point in winding_line(from, to, &dice.noise(40.0)) {
            for point in [point, land.twin(point)] {
                repaint_disc(sketch, point, LANE_RADIUS, |symbol| match symbol {
                    WATER => SHALLOWS,
                    WALL => HILLS,
                    TREES => BRUSH,
                    passable => passable,
                });
            }
        }
    }
    let radius = CLEARING_RADIUS.min(f64::from(width.min(height)) / 12.0);
    for point in [base, flank, outpost].into_iter().flat_map(|point| [point, land.twin(point)]) {
        repaint_disc(sketch, point, radius, |_| GROUND);
    }
    // Rounding may have put a cell inside one disc and just outside its twin.
    sketch.make_symmetric();
}

struct Land {
    height: Noise,
    growth: Noise,
    /// Cliffs run where this is near 0.
    faults: Noise,
    far_corner: Point,
}

impl Land {
    /// The same place on the other side's half.
    fn twin(&self, (x, y): Point) -> Point {
        (self.far_corner.0 - x, self.far_corner.1 - y)
    }

    fn symbol(&self, cell: Cell) -> u8 {
        let here = (f64::from(cell.x), f64::from(cell.y));
        let there = self.twin(here);
        let sample = |noise: &Noise| noise.at(here.0, here.1) + noise.at(there.0, there.1);
        match (sample(&self.height), sample(&self.growth)) {
            (..-0.52, _) => WATER,
            (..-0.42, _) => SHALLOWS,
            (0.62.., _) => WALL,
            (0.46.., _) => HILLS,
            (-0.25.., _) if sample(&self.faults).abs() < 0.035 => WALL,
            (_, 0.42..) => TREES,
            (_, 0.30..) => BRUSH,
            _ => GROUND,
        }
    }
}

/// Points less than a cell apart, swaying to either side of the line between two ends.
fn winding_line(from: Point, to: Point, sway: &Noise) -> impl Iterator<Item = Point> {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let length = (dx * dx + dy * dy).sqrt().max(1.0);
    let steps = (length * 3.0) as u32;
    (0..=steps).map(move |step| {
        let t = f64::from(step) / f64::from(steps);
        let aside = sway.at(t * length, 0.0) * t * (1.0 - t) * (100.0 / length).min(1.0);
        (from.0 + t * dx - aside * dy, from.1 + t * dy + aside * dx)
    })
}

fn repaint_disc(sketch: &mut Sketch, (x, y): Point, radius: f64, paint: impl Fn(u8) -> u8) {
    let side = (2.0 * radius) as u32 + 2;
    let square = Rect::new((x - radius) as i32, (y - radius) as i32, side, side);
    sketch.repaint(square, |cell, symbol| {
        let (dx, dy) = (f64::from(cell.x) - x, f64::from(cell.y) - y);
        if dx * dx + dy * dy <= radius * radius { paint(symbol) } else { symbol }
    });
}
