//! Whether a path that was found earlier is still good. Routes, the queue and agents, on paths and
//! on flow fields, all ask here.

use super::{Leg, Route};
use crate::cost::Cost;
use crate::geometry::{Cell, Direction};
use crate::goal_set::{GoalSet, Sight};
use crate::grid::{Grid, MoverId, Toll, View, WideCost, line_cost};
use crate::raster::{Pos, Span};
use crate::request::{Goal, Request, StepRules, Target};

impl<W: AsRef<[Cell]>> Route<W> {
    /// Where the path is cut on `grid` as it is now, for a unit that has made `from_step` moves
    /// along it: the index in [`cells`](Self::cells) of the last position it can still reach, or
    /// `None` if it can reach the end.
    ///
    /// Each remaining step is tested under the mover's size, corner rule and limits on height,
    /// and each link must still be there. The position that
    /// the unit is on is not, so the blocked start of an escape is no break. Weights and the
    /// request's rules play no part, and a mover of another grid can take no step.
    ///
    /// ```
    /// use gridswarm::{Grid, MoverId};
    ///
    /// let mut grid = Grid::new(8, 1)?;
    /// let route = grid.find_path((0, 0), (7, 0));
    /// grid.set_solid((4, 0), true)?;
    /// assert_eq!(route.first_break(&grid, MoverId::DEFAULT, 0), Some(3));
    /// assert_eq!(route.first_break(&grid, MoverId::DEFAULT, 5), None);
    /// # Ok::<(), gridswarm::Error>(())
    /// ```
    pub fn first_break(&self, grid: &Grid, mover: MoverId, from_step: usize) -> Option<usize> {
        match grid.view(mover) {
            Ok(view) => PathValidator::new(view).first_break(self.legs(), from_step),
            Err(_) => self.moves().nth(from_step).map(|_| from_step),
        }
    }
}

/// Judges paths on one mover's ground as it is now.
#[derive(Clone, Copy)]
pub(crate) struct PathValidator<'a> {
    view: View<'a>,
    /// `None` if the mover alone decides.
    rules: Option<StepRules<'a>>,
    area: Option<Span>,
}

impl<'a> PathValidator<'a> {
    /// Judges steps by the mover alone.
    pub fn new(view: View<'a>) -> Self {
        Self { view, rules: None, area: None }
    }

    /// Judges steps as a search for `request` from `start` would.
    pub fn for_request(view: View<'a>, request: &'a Request<'a>, start: Cell) -> Self {
        let start = view.frame.pos(start).filter(|_| request.has_step_rules());
        let rules = start.map(|start| StepRules::new(view, request, start));
        let area = request.options.area.map(|area| view.frame.span(area));
        Self { view: view.paying(&request.pays), rules, area }
    }

    /// What one step costs, or `None` if it is not allowed. Whether the unit can stand at `from` is
    /// not asked.
    pub fn step_cost(&self, from: Cell, direction: Direction) -> Option<Cost> {
        let toll = self.toll(self.view.frame.pos(from)?, direction)?;
        Some(toll.cost(self.view.step_length(direction)))
    }

    /// What the cheapest link from one position to another costs, or `None` if none can be taken.
    pub fn link_cost(&self, from: Cell, to: Cell) -> Option<Cost> {
        let (from, to) = (self.view.frame.pos(from)?, self.view.frame.pos(to)?);
        let avoided = self.rules.is_some_and(|rules| rules.avoids(from) || rules.avoids(to));
        self.view.link_cost(from, to).filter(|_| !avoided)
    }

    /// What a straight line at any angle costs, or `None` if it is not allowed.
    pub fn line_cost(&self, from: Pos, to: Pos) -> Option<WideCost> {
        line_cost(&self.view, from, to, |at, direction| self.toll(at, direction))
    }

    /// [`Route::first_break`] for bare legs.
    pub fn first_break(&self, legs: impl Iterator<Item = Leg>, from_step: usize) -> Option<usize> {
        let mut leg_start = 0_usize;
        for leg @ Leg { from, to, is_link } in legs {
            let Some(direction) = Direction::towards(from, to) else { continue };
            let length = leg.length();
            let behind = from_step.saturating_sub(leg_start).min(length as usize) as u32;
            if is_link && behind == 0 && self.link_cost(from, to).is_none() {
                return Some(leg_start);
            } else if !is_link && behind < length {
                let (dx, dy) = direction.offset();
                let ahead = |at: i32, by: i32| at.wrapping_add(by.wrapping_mul(behind as i32));
                let here = self.view.frame.pos(Cell::new(ahead(from.x, dx), ahead(from.y, dy)));
                let free = here.map_or(0, |here| self.free_steps(here, direction, length - behind));
                if behind + free < length {
                    return Some(leg_start.saturating_add((behind + free) as usize));
                }
            }
            leg_start = leg_start.saturating_add(length as usize);
        }
        None
    }

    /// Whether a path that met `goal` at `end`, by its cell `target`, still does. The tree may
    /// have been felled, a wall built in the line of sight, or a threat have come nearer than the
    /// goal's `min`.
    pub fn still_meets(&self, goal: &Goal, end: Cell, target: Cell) -> bool {
        let (view, frame) = (&self.view, self.view.frame);
        let Span { left, top, .. } = frame.span(target);
        if Sight::of(goal, view)
            .is_some_and(|sight| !sight.sees(frame.span(end), [left, top], &mut 0))
        {
            return false;
        }
        match &goal.target {
            Target::Cell(_) | Target::Cells(_) | Target::Rect(_) => true,
            Target::Predicate { test, .. } => view.covers(frame.span(target)) && test(target),
            Target::Layer(layer) => {
                let cells = view.layer(*layer).ok().zip(frame.pos(target));
                let keeps_away = || GoalSet::of(goal, view).met_at(frame.span(end)).is_some();
                cells.is_some_and(|(cells, target)| cells.plane().get(target))
                    && (goal.band().0 == 0.0 || keeps_away())
            }
        }
    }

    fn toll(&self, from: Pos, direction: Direction) -> Option<Toll> {
        let toll = match &self.rules {
            Some(rules) => rules.sound_toll(from, direction),
            None => self.view.legal_toll(from, direction),
        };
        toll.filter(|_| self.area.is_none_or(|area| area.contains(from.ahead(direction, 1))))
    }

    /// How many steps can be taken from `from` in `direction`, up to `most`.
    fn free_steps(&self, from: Pos, direction: Direction, most: u32) -> u32 {
        let allowed = |at: Pos| match self.rules {
            Some(_) => self.toll(at, direction).is_some(),
            None => self.view.legal_moves(at).contains(direction),
        };
        if self.rules.is_some() || self.view.planes.cliffs.is_some() || direction.is_diagonal() {
            return (0..most).find(|&taken| !allowed(from.ahead(direction, taken))).unwrap_or(most);
        }
        self.view.planes.scans.rays.open_run(from, direction, most)
    }
}
