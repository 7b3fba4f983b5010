//! Which steps and links a mover can take, and what they cost. Whatever goes cell by cell asks here.

use super::{Directions, Moves, Neighbourhood, View};
use crate::cost::Cost;
use crate::geometry::Direction;
use crate::grid::Payment;
use crate::movement::Charge;
pub(crate) use crate::movement::Heading;
use crate::raster::Pos;

/// What a step costs, in its two parts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Toll {
    /// What its length is multiplied by.
    pub weight: f64,
    /// What is added for the height gained or lost.
    pub slope: f64,
}

impl Toll {
    /// Each part is rounded by itself.
    #[inline]
    pub fn cost(self, length: f64) -> Cost {
        let level = Cost::round(self.weight * length);
        if self.slope == 0.0 { level } else { (level + Cost::round(self.slope)).min(Cost::CEILING) }
    }
}

impl<'a> View<'a> {
    /// The same ground for a request that pays these cost maps.
    #[inline]
    pub fn paying(self, pays: &'a [Payment]) -> Self {
        Self { pays, ..self }
    }

    /// Whether a step may cost other than its length in square cells times the mover's weights.
    #[inline]
    pub fn has_surcharges(&self) -> bool {
        !self.pays.is_empty() || self.mover.has_slope_costs() || !self.mover.has_square_cells()
    }

    /// Whether there are links of a kind that the mover takes.
    #[inline]
    pub fn has_links(&self) -> bool {
        self.planes.link_end_count > 0
    }

    /// Whether anything decides its steps but where it can stand and the weight that it enters.
    #[inline]
    pub fn has_terrain(&self) -> bool {
        self.has_surcharges()
            || self.has_links()
            || self.planes.cliffs.is_some()
            || self.mover.charge == Charge::Mean
    }

    #[inline]
    pub fn legal_moves(&self, pos: Pos) -> Directions {
        self.moves_among(pos, self.planes.scans.rays.neighbourhood(pos), Heading::Forwards)
    }

    /// The steps from `pos` if only these positions are `free`. Backwards, they are the directions
    /// from which a step leads to it.
    #[inline]
    pub fn moves_among(&self, pos: Pos, free: Neighbourhood, heading: Heading) -> Directions {
        match &self.planes.cliffs {
            Some(cliffs) if !free.contains((0, 0)) || cliffs.beside.get(pos) => {
                cliffs.moves(pos, free, self.mover.corners, heading)
            }
            _ => Moves::under(self.mover.corners).legal(free),
        }
    }

    /// A position's weight, with the cost maps that are paid.
    #[inline]
    pub fn weight(&self, pos: Pos) -> f32 {
        let mut weight = self.weights.map_or(1.0, |weights| weights.get(pos));
        for &(map, factor) in self.pays {
            weight +=
                self.cells.terrain.cost_map(map).map_or(0.0, |map| map.values.get(pos)) * factor;
        }
        weight
    }

    /// What a step between two neighbours costs, allowed or not.
    #[inline]
    pub fn toll(&self, from: Pos, to: Pos) -> Toll {
        let (mover, entered) = (self.mover, f64::from(self.weight(to)));
        let weight = match mover.charge {
            Charge::Entered => entered,
            Charge::Mean => (entered + f64::from(self.weight(from))) / 2.0,
        };
        let heights = self.cells.terrain.heights.as_ref().filter(|_| mover.has_slope_costs());
        let rise = heights.map_or(0.0, |all| f64::from(all.get(to)) - f64::from(all.get(from)));
        let rate = if rise > 0.0 { mover.climb_cost } else { mover.drop_cost };
        Toll { weight, slope: rise.abs() * f64::from(rate) }
    }

    /// The same for a step that the mover can take.
    #[inline]
    pub fn legal_toll(&self, from: Pos, direction: Direction) -> Option<Toll> {
        self.legal_moves(from)
            .contains(direction)
            .then(|| self.toll(from, from.ahead(direction, 1)))
    }

    #[inline]
    pub fn step_length(&self, direction: Direction) -> f64 {
        match direction {
            Direction::East | Direction::West => 1.0,
            Direction::North | Direction::South => self.mover.vertical(),
            _ => self.mover.diagonal(),
        }
    }

    /// What a step that stays inside the grid costs, allowed or not.
    #[inline]
    pub fn step_cost(&self, from: Pos, direction: Direction) -> Cost {
        self.toll(from, from.ahead(direction, 1)).cost(self.step_length(direction))
    }

    /// The same for so many `steps` in a row. They mostly pay one weight, which is then priced once.
    pub fn leg_cost(&self, from: Pos, direction: Direction, steps: u32) -> Cost {
        let starts = (0..steps).map(|taken| from.ahead(direction, taken));
        if self.has_surcharges() || self.mover.charge == Charge::Mean {
            return starts.fold(Cost::ZERO, |sum, at| sum + self.step_cost(at, direction));
        }
        let price = |weight: f32| Cost::round(f64::from(weight) * self.step_length(direction));
        let Some(weights) = self.weights else { return price(1.0) * steps };
        let mut last = (f32::NAN, Cost::ZERO);
        starts.fold(Cost::ZERO, |sum, at| {
            let weight = weights.get(at.ahead(direction, 1));
            if weight != last.0 {
                last = (weight, price(weight));
            }
            sum + last.1
        })
    }

    /// Shows `visit` the near and the far end and the cost of some links that the mover can take:
    /// a page of them, in order from those with the `first` ends on, whose near ends are no later
    /// than `last`. Returns where the next page begins, and how many links it looked at.
    #[inline(never)]
    pub fn read_links(
        &self,
        (first, last): ([Pos; 2], Pos),
        heading: Heading,
        visit: &mut dyn FnMut([Pos; 2], Cost),
    ) -> (Option<[Pos; 2]>, u64) {
        const PAGE: u64 = 128;
        let (mut looked_at, mut previous) = (0, first);
        for (ends, kind, cost) in self.cells.terrain.links.onwards(first, heading) {
            if ends[0] > last {
                break;
            } else if looked_at >= PAGE && ends != previous {
                return (Some(ends), looked_at);
            } else if !self.mover.skips.contains(&kind) && ends.iter().all(|&it| self.can_stand(it))
            {
                visit(ends, Cost::round(cost));
            }
            (looked_at, previous) = (looked_at + 1, ends);
        }
        (None, looked_at)
    }

    /// Both ends and the cost of every link that the mover can take, one way at a time.
    pub fn links(&self) -> impl Iterator<Item = (Pos, Pos, Cost)> + 'a {
        let (stand, links) = (&self.planes.stand, self.cells.terrain.links.all(self.mover));
        links.filter(|&(from, to, _)| stand.get(from) && stand.get(to))
    }

    /// What the cheapest link from one position to another costs, if the mover can take any.
    pub fn link_cost(&self, from: Pos, to: Pos) -> Option<Cost> {
        let links = self.cells.terrain.links.between(from, to);
        let taken = links.filter(|(kind, _)| !self.mover.skips.contains(kind));
        let least = taken.map(|(_, cost)| Cost::round(cost)).min();
        least.filter(|_| self.can_stand(from) && self.can_stand(to))
    }
}
