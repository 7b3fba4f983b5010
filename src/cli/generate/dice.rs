//! Seeded randomness. It is SplitMix64, kept here so that no dependency's update changes a map.

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

pub struct Dice {
    state: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    fn roll(&mut self) -> u64 {
        self.state = self.state.wrapping_add(GOLDEN_GAMMA);
        scramble(self.state)
    }

    /// A number from 0 up to `end`, which is excluded.
    pub fn below(&mut self, end: u32) -> u32 {
        ((u128::from(self.roll()) * u128::from(end)) >> 64) as u32
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.below(100) < percent
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u32) as usize)
    }

    /// Noise whose hills are about `wavelength` cells apart.
    pub fn noise(&mut self, wavelength: f64) -> Noise {
        Noise { seed: self.roll(), wavelength }
    }
}

fn scramble(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A smooth random landscape, made by exactly rounded arithmetic alone.
pub struct Noise {
    seed: u64,
    wavelength: f64,
}

impl Noise {
    /// The height at a point, between -1 and 1: four octaves, each finer and fainter.
    pub fn at(&self, x: f64, y: f64) -> f64 {
        let (mut x, mut y) = (x / self.wavelength, y / self.wavelength);
        let (mut sum, mut strength) = (0.0, 8.0 / 15.0);
        for _ in 0..4 {
            // Turning each octave keeps its lattice from lining up with the map's rows.
            (x, y) = (0.8 * x - 0.6 * y + 17.3, 0.6 * x + 0.8 * y + 5.7);
            sum += strength * self.octave(x, y);
            (x, y, strength) = (x * 2.0, y * 2.0, strength / 2.0);
        }
        sum
    }

    fn octave(&self, x: f64, y: f64) -> f64 {
        let (left, top) = (x.floor(), y.floor());
        let corner = |dx: i64, dy: i64| {
            let place = ((left as i64 + dx) << 32) + (top as i64 + dy);
            (scramble(self.seed ^ place as u64) >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
        };
        let blend = |from: f64, to: f64, t: f64| from + (to - from) * t * t * (3.0 - 2.0 * t);
        let row = |dy| blend(corner(0, dy), corner(1, dy), x - left);
        blend(row(0), row(1), y - top)
    }
}
