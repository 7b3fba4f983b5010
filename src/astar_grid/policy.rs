//! The settings that shape a search and need no update.

use std::sync::Arc;

use super::AStarGrid2D;
use crate::error::Invalid;
use crate::geometry::Cell;
use crate::grid::Mover;
use crate::movement::{Corners, Metric};

/// When an [`AStarGrid2D`] may step diagonally. The cell entered must be free in every mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DiagonalMode {
    /// Even between two solid cells.
    #[default]
    Always,
    /// Only the four straight directions.
    Never,
    /// If one of the two side cells is free.
    AtLeastOneWalkable,
    /// If both side cells are free.
    OnlyIfNoObstacles,
}

impl From<DiagonalMode> for Corners {
    fn from(mode: DiagonalMode) -> Self {
        match mode {
            DiagonalMode::Always => Self::Always,
            DiagonalMode::Never => Self::Never,
            DiagonalMode::AtLeastOneWalkable => Self::Relaxed,
            DiagonalMode::OnlyIfNoObstacles => Self::Strict,
        }
    }
}

/// A cost between two cells: a default heuristic, unless the caller has overridden it.
#[derive(Clone, Default)]
pub(super) struct Formula {
    pub heuristic: Metric,
    custom: Option<Arc<dyn Fn(Cell, Cell) -> f64 + Send + Sync>>,
}

impl Formula {
    /// The heuristic, if that is what applies.
    pub fn metric(&self) -> Option<Metric> {
        self.custom.is_none().then_some(self.heuristic)
    }

    #[inline]
    pub fn between(&self, from: Cell, to: Cell) -> Result<f64, Invalid> {
        let Some(custom) = &self.custom else {
            return Ok(self.heuristic.length(from.x.abs_diff(to.x), from.y.abs_diff(to.y)));
        };
        match custom(from, to) {
            f64::INFINITY => Err(Invalid::InfiniteCost),
            cost if cost >= 0.0 => Ok(cost),
            _ => Err(Invalid::CallbackCost),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Policy {
    pub diagonal_mode: DiagonalMode,
    pub compute: Formula,
    pub estimate: Formula,
    pub jumping: bool,
}

/// Search settings. None of them makes it dirty.
impl AStarGrid2D {
    /// When a path may step diagonally.
    pub fn get_diagonal_mode(&self) -> DiagonalMode {
        self.policy.diagonal_mode
    }

    /// Sets when a path may step diagonally. A change takes one pass over the cells.
    pub fn set_diagonal_mode(&mut self, mode: DiagonalMode) {
        self.policy.diagonal_mode = mode;
        self.follow_policy();
    }

    /// How a move is priced without an override.
    pub fn get_default_compute_heuristic(&self) -> Metric {
        self.policy.compute.heuristic
    }

    /// Sets how a move is priced, from the difference of its ids, before the weight of the cell
    /// entered. A change takes one pass over the cells.
    pub fn set_default_compute_heuristic(&mut self, heuristic: Metric) {
        self.policy.compute.heuristic = heuristic;
        self.follow_policy();
    }

    /// How the remaining cost is guessed without an override.
    pub fn get_default_estimate_heuristic(&self) -> Metric {
        self.policy.estimate.heuristic
    }

    /// Sets how the remaining cost is guessed. Paths are cheapest if no step lowers the guess by
    /// more than it costs, which rules out weights below 1 and Manhattan with cheaper diagonals.
    pub fn set_default_estimate_heuristic(&mut self, heuristic: Metric) {
        self.policy.estimate.heuristic = heuristic;
    }

    /// Whether searches jump.
    pub fn is_jumping_enabled(&self) -> bool {
        self.policy.jumping
    }

    /// With jumping, searches ignore weights and paths hold jump points alone. Each two in a row
    /// lie on one straight or 45° line.
    pub fn set_jumping_enabled(&mut self, enabled: bool) {
        self.policy.jumping = enabled;
    }

    /// Overrides `_compute_cost`: the price of a move from one id to another, not negative. It is
    /// multiplied by the weight of the cell entered. With jumping it is not, and the ids are jump
    /// points, which need not be neighbours. A path goes round a move that costs infinity, and
    /// takes it only if there is no other way, as in the original.
    pub fn set_compute_cost(&mut self, cost: impl Fn(Cell, Cell) -> f64 + Send + Sync + 'static) {
        self.policy.compute.custom = Some(Arc::new(cost));
    }

    /// Goes back to the default compute heuristic.
    pub fn reset_compute_cost(&mut self) {
        self.policy.compute.custom = None;
    }

    /// Overrides `_estimate_cost`: a guess at the cost from an id to the path's end, finite and
    /// not negative. A closed cell is never reopened, so only a consistent guess, such as 0, is
    /// sure to give the cheapest path.
    pub fn set_estimate_cost(&mut self, guess: impl Fn(Cell, Cell) -> f64 + Send + Sync + 'static) {
        self.policy.estimate.custom = Some(Arc::new(guess));
    }

    /// Goes back to the default estimate heuristic.
    pub fn reset_estimate_cost(&mut self) {
        self.policy.estimate.custom = None;
    }

    /// Gives the grid the policy's mover in place of the last one, which would slow every edit.
    pub(super) fn follow_policy(&mut self) {
        let Policy { diagonal_mode, compute, .. } = &self.policy;
        let mover = Mover::new().corners((*diagonal_mode).into()).metric(compute.heuristic);
        if self.grid.mover(self.mover) != Some(&mover) {
            self.grid.forget_movers();
            self.mover = self.grid.add_mover(mover).expect("one plain mover always fits");
        }
    }
}
