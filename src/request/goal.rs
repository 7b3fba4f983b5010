//! Where a unit wants to be.

use std::fmt;
use std::sync::Arc;

use super::{CellList, CellSet};
use crate::error::Invalid;
use crate::geometry::{Cell, Rect};
use crate::grid::{LayerId, View};
use crate::limits::MAX_RANGE;
use crate::raster::ones;

/// A caller's predicate. It is asked about a row in one call, into which its own code is inlined.
pub(crate) trait CellTest: Fn(Cell) -> bool + Send + Sync {
    /// Which of the `wanted` cells pass. Bit 0 is `first`, and the others follow it eastwards.
    fn along_row(&self, first: Cell, wanted: u32) -> u32 {
        let passes = |x: u32| self(Cell::new(first.x.wrapping_add_unsigned(x), first.y));
        ones(wanted.into()).fold(0, |passing, x| passing | u32::from(passes(x)) << x)
    }
}

impl<F: Fn(Cell) -> bool + Send + Sync> CellTest for F {}

#[derive(Clone)]
pub(crate) enum Target<'a> {
    Cell(Cell),
    Cells(Arc<CellList>),
    Rect(Rect),
    Layer(LayerId),
    Predicate { test: Arc<dyn CellTest + 'a>, next_to: bool },
}

/// The positions at which a request is met. The answer is the cheapest path to any of them.
///
/// A list, a rectangle or a layer is a *target*, whose cells may be solid or outside the grid. It
/// is met when the unit overlaps it, or at the distances given by [`within`](Self::within) and
/// [`at_least`](Self::at_least), measured between the nearest cells of unit and target.
#[derive(Clone)]
#[must_use]
pub struct Goal<'a> {
    pub(crate) target: Target<'a>,
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
    pub(crate) hint: Option<Cell>,
    /// Cells that do not count as the target's.
    pub(crate) skipped: CellSet,
    pub(crate) sight: bool,
    pub(crate) see_through: Vec<LayerId>,
    /// Whether its predicate only stands in for that of a queue's context.
    pub(crate) from_context: bool,
}

impl<'a> Goal<'a> {
    pub(crate) fn new(target: Target<'a>) -> Self {
        let skipped = CellSet::default();
        let (sight, see_through) = (false, Vec::new());
        Self {
            target,
            min: None,
            max: None,
            hint: None,
            skipped,
            sight,
            see_through,
            from_context: false,
        }
    }

    /// The unit's position must be this cell. Given a distance, it is a target of one cell.
    pub fn cell(cell: impl Into<Cell>) -> Self {
        Self::new(Target::Cell(cell.into()))
    }

    /// Any of these cells.
    pub fn cells(cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        let cells = cells.into_iter().map(Into::into).collect();
        Self::new(Target::Cells(Arc::new(CellList::new(cells))))
    }

    /// Any cell of a rectangle, such as a building.
    pub fn rect(rect: Rect) -> Self {
        Self::new(Target::Rect(rect))
    }

    /// Any cell of a layer, such as the trees.
    pub fn layer(layer: LayerId) -> Self {
        Self::new(Target::Layer(layer))
    }

    /// Any position that passes `test`, which must give the same answer each time it is asked.
    /// The search spreads evenly from the start, so a layer is much faster where one will do.
    pub fn predicate(test: impl Fn(Cell) -> bool + Send + Sync + 'a) -> Self {
        Self::new(Target::Predicate { test: Arc::new(test), next_to: false })
    }

    /// Any position where a cell touching the unit passes `test`: solid cells and cells that
    /// touch at a corner too, but none outside the grid.
    pub fn next_to(test: impl Fn(Cell) -> bool + Send + Sync + 'a) -> Self {
        Self::new(Target::Predicate { test: Arc::new(test), next_to: true })
    }

    /// A [`predicate`](Self::predicate) for a queued request, whose test is
    /// [`Context::is_goal`](crate::Context::is_goal). Outside a queue it is invalid.
    pub fn context_predicate() -> Self {
        Self { from_context: true, ..Self::predicate(|_| false) }
    }

    /// The same for [`next_to`](Self::next_to).
    pub fn context_next_to() -> Self {
        Self { from_context: true, ..Self::next_to(|_| false) }
    }

    /// At most this far from the target. 1.5 is next to it, corners included.
    pub fn within(mut self, max: f64) -> Self {
        self.max = Some(max);
        self
    }

    /// At least this far from the target. Without [`within`](Self::within), the unit flees.
    pub fn at_least(mut self, min: f64) -> Self {
        self.min = Some(min);
        self
    }

    /// Whether some cell of the unit must also [see](crate::Grid::cast_ray) a target cell that is
    /// [`within`](Self::within) range of it. With a range of 1.5, that is next to the target, but not
    /// through a closed corner. The route names the nearest target that it sees, and a partial path
    /// goes by distance alone.
    pub fn sight(mut self, sight: bool) -> Self {
        self.sight = sight;
        self
    }

    /// The solid cells of `layer` do not block its [`sight`](Self::sight): water, or a fence.
    pub fn see_through(mut self, layer: LayerId) -> Self {
        self.see_through.push(layer);
        self
    }

    /// Where a predicate is thought to hold. It steers an inexact search, breaks ties in an exact
    /// one, and is what a partial path heads for.
    pub fn hint(mut self, cell: impl Into<Cell>) -> Self {
        self.hint = Some(cell.into());
        self
    }

    /// The cell, if the unit's position must be exactly that.
    pub(crate) fn as_position(&self) -> Option<Cell> {
        match self.target {
            Target::Cell(cell) if self.min.is_none() && self.max.is_none() => Some(cell),
            _ => None,
        }
    }

    pub(crate) fn is_predicate(&self) -> bool {
        matches!(self.target, Target::Predicate { .. })
    }

    pub(crate) fn target_layer(&self) -> Option<LayerId> {
        if let Target::Layer(layer) = self.target { Some(layer) } else { None }
    }

    /// The least and greatest distance at which it is met.
    pub(crate) fn band(&self) -> (f64, f64) {
        let max = self.max.unwrap_or(if self.min.is_some() { f64::INFINITY } else { 0.0 });
        (self.min.unwrap_or(0.0), max)
    }

    /// Whether it is met at any distance but 0.
    pub(crate) fn has_band(&self) -> bool {
        self.min.is_some() || self.max.is_some_and(|max| max > 0.0)
    }

    pub(crate) fn check(&self, view: &View) -> Result<(), Invalid> {
        let (min, max) = self.band();
        if !(min >= 0.0 && min.is_finite() && max >= 0.0) {
            Err(Invalid::Distance)
        } else if min > max {
            Err(Invalid::MinAboveMax)
        } else if self.is_predicate() && self.min.or(self.max).is_some() {
            Err(Invalid::BandOnPredicate)
        } else if self.hint.is_some() && !self.is_predicate() {
            Err(Invalid::HintWithoutPredicate)
        } else if !self.skipped.is_empty()
            && matches!(self.target, Target::Cell(_) | Target::Rect(_))
        {
            Err(Invalid::NothingToSkip)
        } else if self.sight && self.max.is_none_or(|max| max > MAX_RANGE) {
            Err(Invalid::SightWithoutRange)
        } else if !self.sight && !self.see_through.is_empty() {
            Err(Invalid::SeeThroughWithoutSight)
        } else if self.from_context {
            Err(Invalid::NoContext)
        } else {
            self.layers().try_for_each(|layer| view.layer(layer).map(drop))
        }
    }

    /// The layers that it reads.
    pub(crate) fn layers(&self) -> impl Iterator<Item = LayerId> {
        self.target_layer().into_iter().chain(self.see_through.iter().copied())
    }
}

impl<T: Into<Cell>> From<T> for Goal<'_> {
    fn from(cell: T) -> Self {
        Self::cell(cell)
    }
}

impl fmt::Debug for Goal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut goal = f.debug_struct("Goal");
        match &self.target {
            Target::Cell(cell) => goal.field("cell", cell),
            Target::Cells(cells) => goal.field("cells", &&cells[..]),
            Target::Rect(rect) => goal.field("rect", rect),
            Target::Layer(layer) => goal.field("layer", layer),
            Target::Predicate { next_to, .. } => {
                goal.field("next_to", next_to).field("hint", &self.hint)
            }
        };
        goal.field("min", &self.min).field("max", &self.max).field("sight", &self.sight);
        goal.field("see_through", &self.see_through).field("skipped", &self.skipped).finish()
    }
}
