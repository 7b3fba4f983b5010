//! Which steps a request may take, and at what cost.

use super::{Effect, Request, Step};
use crate::cost::Cost;
use crate::error::Invalid;
use crate::geometry::Direction;
use crate::grid::{Directions, Heading, Neighbourhood, Toll, View};
use crate::raster::{Pos, SECTOR, Span, ones};

/// Judges steps as a mover and a request's rules do together.
#[derive(Clone, Copy)]
pub(crate) struct StepRules<'a> {
    pub view: View<'a>,
    request: &'a Request<'a>,
    /// The cells that the unit covers at its start, which it does not avoid.
    own: Span,
}

impl<'a> StepRules<'a> {
    pub fn new(view: View<'a>, request: &'a Request<'a>, start: Pos) -> Self {
        let view = view.paying(&request.pays);
        Self { view, request, own: Span::from(start).covered_by(view.mover.size) }
    }

    /// Whether a unit at `pos` would cover an avoided cell that is not its own.
    pub fn avoids(&self, pos: Pos) -> bool {
        let covered = self.view.frame.clip(Span::from(pos).covered_by(self.view.mover.size));
        let mut listed = self.request.avoided_cells.within(self.view.frame, covered);
        let mut layers = self.request.avoided().filter_map(|layer| self.view.layer(layer).ok());
        listed.any(|cell| !self.own.contains(cell))
            || layers.any(|layer| {
                covered.positions().any(|cell| layer.plane().get(cell) && !self.own.contains(cell))
            })
    }

    /// Whether the unit covers, at its start, a cell that it would avoid anywhere else.
    pub fn starts_on_avoided(&self) -> bool {
        let start = Pos::new(self.own.left as u32, self.own.top as u32);
        Self { own: Span::point(-1, -1), ..*self }.avoids(start)
    }

    /// Gives `visit` every avoided cell of `span` that is not the unit's own.
    #[inline]
    pub fn for_each_avoided(&self, span: Span, mut visit: impl FnMut(Pos)) {
        let span = self.view.frame.clip(span);
        let mut visit = |cell| {
            if !self.own.contains(cell) {
                visit(cell)
            }
        };
        self.request.avoided_cells.within(self.view.frame, span).for_each(&mut visit);
        for layer in self.request.avoided().filter_map(|layer| self.view.layer(layer).ok()) {
            for sector in span.sectors() {
                let (bits, columns) = (layer.plane().sector(sector), span.columns_in(sector));
                for y in span.intersection(sector.span()).rows() {
                    let avoided = ones(bits[(y % SECTOR) as usize] & columns);
                    avoided.for_each(|x| visit(Pos::new(sector.x * SECTOR + x, y)));
                }
            }
        }
    }

    /// The steps from `pos` that the mover and the avoided cells allow.
    pub fn moves(&self, pos: Pos) -> Directions {
        let mut around = self.view.planes.scans.rays.neighbourhood(pos);
        if self.request.avoids_any() {
            for direction in Direction::ALL {
                if around.contains(direction.offset()) && self.avoids(pos.ahead(direction, 1)) {
                    around = Neighbourhood(around.0 & !Neighbourhood::bit(direction.offset()));
                }
            }
        }
        self.view.moves_among(pos, around, Heading::Forwards)
    }

    /// What a step costs, or `None` if it is not allowed. `moves` are those of `from`.
    pub fn price(
        &self,
        from: Pos,
        direction: Direction,
        moves: Directions,
    ) -> Result<Option<Cost>, Invalid> {
        let toll = self.toll(from, direction, moves)?;
        Ok(toll.map(|toll| toll.cost(self.view.step_length(direction))))
    }

    /// The same for one step by itself, which is not allowed if a callback has no sound answer.
    #[inline]
    pub fn sound_price(&self, from: Pos, direction: Direction) -> Option<Cost> {
        Some(self.sound_toll(from, direction)?.cost(self.view.step_length(direction)))
    }

    /// That in its parts.
    #[inline]
    pub fn sound_toll(&self, from: Pos, direction: Direction) -> Option<Toll> {
        match self.request.has_step_rules() {
            true => self.toll(from, direction, self.moves(from)).ok()?,
            false => self.view.legal_toll(from, direction),
        }
    }

    /// What [`Self::price`] says, in its parts.
    fn toll(
        &self,
        from: Pos,
        direction: Direction,
        moves: Directions,
    ) -> Result<Option<Toll>, Invalid> {
        let (frame, to, mut allowed) =
            (self.view.frame, from.ahead(direction, 1), moves.contains(direction));
        // A step off the top or left edge wraps to a position far past the other edge.
        let covered = Span::from(to).covered_by(self.view.mover.size);
        if !self.view.covers(covered) {
            return Ok(None);
        }
        let step = Step { from: frame.cell(from), to: frame.cell(to), direction };
        for rule in &self.request.rules {
            match &rule.0 {
                Effect::Filter(test) => allowed = allowed && test(step),
                Effect::Permit(test) => allowed = allowed || test(step),
                _ => {}
            }
        }
        if !allowed {
            return Ok(None);
        }
        let (length, mut toll) = (self.view.step_length(direction), self.view.toll(from, to));
        for rule in &self.request.rules {
            if let Effect::Cost(price) = &rule.0 {
                let cost = Some(price(step, toll.weight * length + toll.slope));
                let cost = cost.filter(|&cost| cost >= 0.0).ok_or(Invalid::CallbackCost)?;
                toll = Toll { weight: cost / length, slope: 0.0 };
            }
        }
        Ok(Some(toll))
    }
}
