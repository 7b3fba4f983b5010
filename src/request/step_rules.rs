//! Which steps a request may take, and at what cost.

use super::{Effect, Request, Step};
use crate::cost::Cost;
use crate::error::Invalid;
use crate::geometry::Direction;
use crate::grid::{Directions, Moves, Neighbourhood, View};
use crate::raster::{Pos, Span};

/// Judges steps as a mover and a request's rules do together.
#[derive(Clone, Copy)]
pub(crate) struct StepRules<'a> {
    view: View<'a>,
    request: &'a Request<'a>,
    /// The cells that the unit covers at its start, which it does not avoid.
    own: Span,
}

impl<'a> StepRules<'a> {
    pub fn new(view: View<'a>, request: &'a Request<'a>, start: Pos) -> Self {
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

    /// The steps from `pos` that the mover and the avoided cells allow.
    pub fn moves(&self, pos: Pos) -> Directions {
        let mut around = self.view.planes.rays.neighbourhood(pos);
        if self.request.avoids_any() {
            for direction in Direction::ALL {
                if around.contains(direction.offset()) && self.avoids(pos.ahead(direction, 1)) {
                    around = Neighbourhood(around.0 & !Neighbourhood::bit(direction.offset()));
                }
            }
        }
        Moves::under(self.view.mover.corners).legal(around)
    }

    /// What a step costs, or `None` if it is not allowed. `moves` are those of `from`.
    pub fn price(
        &self,
        from: Pos,
        direction: Direction,
        moves: Directions,
    ) -> Result<Option<Cost>, Invalid> {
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
        let length = if direction.is_diagonal() { self.view.mover.metric.diagonal() } else { 1.0 };
        let mut cost = f64::from(self.view.weight(to)) * length;
        for rule in &self.request.rules {
            if let Effect::Cost(price) = &rule.0 {
                cost = Some(price(step, cost))
                    .filter(|&cost| cost >= 0.0)
                    .ok_or(Invalid::CallbackCost)?;
            }
        }
        Ok(Some(Cost::round(cost)))
    }
}
