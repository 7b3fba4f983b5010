//! Where a mover's weights vary, and how low they get.

use std::ops::RangeInclusive;

use crate::raster::{BitPlane, Frame, Pos, SECTOR, Sector, Span, ValuePlane, ones};

/// Outside these weights, rounding could reorder straight and diagonal steps, or a long jump
/// could overflow.
pub(crate) const JUMPABLE: RangeInclusive<f32> = 1e-6..=2e6;

#[derive(Clone, Copy, Debug)]
struct Summary {
    least_weight: f32,
    open: u32,
    uneven: u32,
}

impl Summary {
    const EMPTY: Self = Self { least_weight: f32::INFINITY, open: 0, uneven: 0 };
}

/// Marks the positions whose weight differs from a neighbour's. Only positions where the mover
/// can stand count, so the weights under walls never slow a search.
#[derive(Clone, Debug)]
pub(crate) struct WeightBoundaries {
    uneven: BitPlane,
    sectors: Vec<Summary>,
    total: Summary,
}

impl WeightBoundaries {
    pub fn new(frame: Frame) -> Self {
        let sectors = vec![Summary::EMPTY; frame.sector_count()];
        Self { uneven: BitPlane::new(frame), sectors, total: Summary::EMPTY }
    }

    pub fn memory(&self) -> usize {
        self.uneven.memory() + size_of_val(&*self.sectors)
    }

    pub fn uneven(&self) -> &BitPlane {
        &self.uneven
    }

    /// The least weight of any position, capped so that an estimate cannot overflow.
    pub fn least_weight(&self) -> f32 {
        self.total.least_weight.min(*JUMPABLE.end())
    }

    /// Whether at most one position in so `many` is uneven.
    pub fn is_uneven_at_most_one_in(&self, many: u32) -> bool {
        self.total.uneven <= self.total.open / many
    }

    /// Brings `span`, which is inside the grid, up to date.
    pub fn refresh(
        &mut self,
        frame: Frame,
        span: Span,
        stand: &BitPlane,
        weights: Option<&ValuePlane>,
    ) {
        let mut least_may_rise = false;
        for sector in span.sectors() {
            let ground = weights.map(|weights| OpenWeights { frame, stand, weights });
            if let Some(ground) = &ground {
                let part = span.intersection(sector.span());
                self.uneven.write(part, |_, y| {
                    ground.uneven(sector, Span { top: y.into(), bottom: y.into(), ..part })
                });
            }
            let count =
                |plane: &BitPlane| plane.sector(sector).iter().map(|row| row.count_ones()).sum();
            let open: u32 = count(stand);
            let new = match ground {
                _ if open == 0 => Summary::EMPTY,
                None => Summary { least_weight: 1.0, open, uneven: 0 },
                Some(ground) => Summary {
                    least_weight: ground.least(sector),
                    open,
                    uneven: count(&self.uneven),
                },
            };
            let old = std::mem::replace(&mut self.sectors[frame.sector_index(sector)], new);
            least_may_rise |=
                old.least_weight == self.total.least_weight && new.least_weight > old.least_weight;
            self.total = Summary {
                least_weight: self.total.least_weight.min(new.least_weight),
                open: self.total.open - old.open + new.open,
                uneven: self.total.uneven - old.uneven + new.uneven,
            };
        }
        if least_may_rise {
            let weights = self.sectors.iter().map(|sector| sector.least_weight);
            self.total.least_weight = weights.fold(f32::INFINITY, f32::min);
        }
    }
}

struct OpenWeights<'a> {
    frame: Frame,
    stand: &'a BitPlane,
    weights: &'a ValuePlane,
}

impl OpenWeights<'_> {
    /// The uneven positions of `row`, part of one row of `sector`.
    fn uneven(&self, sector: Sector, row: Span) -> u64 {
        let (y, around) = (row.top as u32, self.frame.clip(row.grown(1)));
        let first = self.weights.get(Pos::new(row.left as u32, y));
        let all_equal = |y| {
            self.weights
                .row(y, around.columns())
                .flatten()
                .fold(true, |all, &weight| all & (weight == first))
        };
        if JUMPABLE.contains(&first) && around.rows().all(all_equal) {
            return 0;
        }
        ones(self.stand.word(sector.x, y) & row.columns_in(sector))
            .filter(|x| self.is_uneven(Pos::new(sector.x * SECTOR + x, y)))
            .fold(0, |word, x| word | 1 << x)
    }

    fn is_uneven(&self, pos: Pos) -> bool {
        let (weight, around) = (self.weights.get(pos), self.frame.clip(Span::from(pos).grown(1)));
        !JUMPABLE.contains(&weight)
            || around.rows().any(|y| {
                let mut row = around.columns().zip(self.weights.row(y, around.columns()).flatten());
                row.any(|(x, &other)| other != weight && self.stand.get(Pos::new(x, y)))
            })
    }

    fn least(&self, sector: Sector) -> f32 {
        let span = self.frame.clip(sector.span());
        // Weights are never negative, so their bits order as they do, and integers vectorise.
        let least = span.rows().fold(u32::MAX, |least, y| {
            let row =
                &self.weights.sector(sector)[(y % SECTOR * SECTOR) as usize..][..SECTOR as usize];
            if row.iter().fold(u32::MAX, |low, weight| low.min(weight.to_bits())) >= least {
                return least;
            }
            ones(self.stand.word(sector.x, y))
                .fold(least, |low, x| low.min(row[x as usize].to_bits()))
        });
        f32::from_bits(least)
    }
}
