//! The way that an agent has, and the request that it has made for another.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::field::OnField;
use super::graph::OnGraph;
use super::stride::{Next, Waypoints};
use super::trail::{Pursuit, Trail};
use crate::agent::ground::Ground;
use crate::crowd::{Lookahead, Vector};
use crate::geometry::{Cell, Point};
use crate::layout::Layout;
use crate::movement::Corners;
use crate::queue::Ticket;
use crate::route::{PathValidator, Route};
use crate::status::Status;

/// The longest wait before asking again is 2 to this power, in steps.
const LONGEST_WAIT_LOG: u8 = 6;
/// On a grid that is edited after every search, an order without a path must still end.
const MOST_OUTDATED_ANSWERS: u8 = 2;
/// A body makes its own way to a path that begins this many cells off.
const FOUND_WITHIN: u32 = 4;
/// A way round a jam may be this many times as long as the way through, and this many cells more.
const WORTH_A_DETOUR: (f64, f64) = (1.5, 10.0);

/// The steps to wait after `failures` in a row: 0, 1, 2, 4 and so on.
pub(in crate::agent) fn back_off(failures: u8) -> u64 {
    failures.checked_sub(1).map_or(0, |log| 1 << log.min(LONGEST_WAIT_LOG))
}

/// What paths are asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::agent) enum Target {
    /// That of the order's request.
    #[default]
    Goal,
    Point(Point),
    /// Within this distance of a cell.
    Near(Cell, f64),
    /// At least this far from one.
    Away(Cell, f64),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::agent) enum Way {
    #[default]
    None,
    /// Clones share a path until one of them walks on.
    Path(Arc<Trail>),
    /// It was built over, has no body, and makes straight for this position.
    Out(Cell),
    Field(OnField),
    Graph(Box<OnGraph>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::agent) enum Asking {
    #[default]
    No,
    /// It asks at the step with this number, or as soon after as there is room in the queue.
    Due(u64),
    /// `start` says which of the request's is its own. A superseded one is for an earlier target.
    Queued { ticket: Ticket, start: u32, superseded: bool },
}

/// Cells that a body's requests avoid, because other bodies stand there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::agent) struct Detour {
    /// Row by row.
    pub cells: Arc<[Cell]>,
    /// A way round a mere jam is only worth so much searching.
    pub max_work: Option<u64>,
}

/// What came of an answer.
pub(in crate::agent) enum Answer {
    Path,
    /// It asks again, or stays on the path that it has.
    Nothing,
    NoDetour,
    NoPath(Status),
}

/// While it asks for a new path, it keeps walking any that it has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::agent) struct Trip {
    pub target: Target,
    pub way: Way,
    pub asking: Asking,
    pub detour: Option<Detour>,
    /// Whether it has left its way to make straight for something that moves.
    pub is_direct: bool,
    /// The paths that have broken since it last passed a cell.
    pub setbacks: u8,
    /// The answers in a row that it has passed over because an edit may have opened the way.
    pub outdated_answers: u8,
    /// The work of the last search, all members' shares together.
    pub last_work: u64,
    /// Whether the last step found that the mover could walk all of its path.
    #[serde(skip)]
    pub checked: bool,
}

impl Trip {
    #[inline]
    pub fn trail(&self) -> Option<&Trail> {
        if let Way::Path(trail) = &self.way { Some(trail) } else { None }
    }

    pub fn trail_mut(&mut self) -> Option<&mut Trail> {
        if let Way::Path(trail) = &mut self.way { Some(Arc::make_mut(trail)) } else { None }
    }

    pub fn ticket(&self) -> Option<Ticket> {
        if let Asking::Queued { ticket, .. } = self.asking { Some(ticket) } else { None }
    }

    pub fn is_moving(&self) -> bool {
        self.is_direct
            || match &self.way {
                Way::None => false,
                Way::Path(trail) => !trail.used_up,
                Way::Out(_) => true,
                Way::Field(field) => field.moving,
                Way::Graph(graph) => !graph.ahead().is_empty(),
            }
    }

    /// A field is read afresh on every step, also while it shows no way.
    pub fn is_on_field(&self) -> bool {
        matches!(self.way, Way::Field(_))
    }

    /// Drops its way and its request for `way`. Returns the ticket that it waited for.
    #[must_use]
    pub fn take_up(&mut self, way: Way) -> Option<Ticket> {
        let ticket = self.ticket();
        (self.way, self.asking, self.checked, self.is_direct) = (way, Asking::No, false, false);
        ticket
    }

    /// The same for a line that the caller has found clear.
    #[must_use]
    pub fn go_straight(&mut self, from: Vector, to: Vector, end: Cell) -> Option<Ticket> {
        let pursuit = Some(Pursuit::new(Lookahead::straight(from, to), to, 0.0));
        self.take_up(Way::Path(Trail { pursuit, ..Trail::at(end) }.into()))
    }

    /// Asks for a new path at the step `due`, unless it is asking already.
    pub fn renew(&mut self, due: u64) {
        if self.asking == Asking::No {
            self.asking = Asking::Due(due);
        }
    }

    /// The same for a new target. A queued request is left to finish, or an agent that is
    /// retargeted on every step might never get an answer.
    pub fn retarget(&mut self, target: Target, now: u64) {
        self.target = target;
        self.renew(now);
        if let Asking::Queued { superseded, .. } = &mut self.asking {
            *superseded = true;
        }
        match self.trail_mut() {
            Some(trail) => trail.provisional = true,
            None => self.way = Way::None,
        }
    }

    /// Asks again after a path has failed it: at once the first time, then after 1, 2, 4 steps and
    /// so on.
    pub fn set_back(&mut self, now: u64) {
        if self.asking == Asking::No {
            self.asking = Asking::Due(now + back_off(self.setbacks));
            self.setbacks = self.setbacks.saturating_add(1);
        }
    }

    /// Takes up a route for an agent at `cell`. It is outdated if an edit may have opened the way.
    pub fn receive(
        &mut self,
        (route, work, is_outdated): (&Route, u64, bool),
        (cell, has_body): (Cell, bool),
        ground: &Ground,
        now: u64,
    ) -> Answer {
        let superseded = matches!(self.asking, Asking::Queued { superseded: true, .. });
        self.asking = Asking::No;
        match route.status() {
            Status::Cancelled => return Answer::NoPath(Status::Cancelled),
            _ if is_outdated && self.outdated_answers < MOST_OUTDATED_ANSWERS => {
                self.outdated_answers += 1;
                self.renew(now);
                return Answer::Nothing;
            }
            Status::Stale => {
                self.outdated_answers = 0;
                self.set_back(now);
                return Answer::Nothing;
            }
            _ => self.outdated_answers = 0,
        }
        if superseded {
            self.renew(now);
        }
        if self.detour.is_none() {
            self.last_work = work;
        }
        let Some(mut trail) = Trail::new(route.borrowed()).filter(|trail| self.is_of_use(trail))
        else {
            // What narrowed the request is dropped before the order is.
            return match self.detour.take() {
                _ if superseded => Answer::Nothing,
                Some(_) => Answer::NoDetour,
                None => Answer::NoPath(route.status()),
            };
        };

        // It may have walked on, or been pushed, since it asked.
        let validator = ground.view.map(PathValidator::new);
        let joins =
            trail.passed() == cell || validator.is_some_and(|it| trail.join_near(cell, &it));
        let start = trail.passed();
        if !(joins
            || has_body && start.x.abs_diff(cell.x).max(start.y.abs_diff(cell.y)) <= FOUND_WITHIN)
        {
            (self.way, self.asking) = (Way::None, Asking::Due(now));
            return Answer::Nothing;
        }
        let cuts = |corners| matches!(corners, Corners::Relaxed | Corners::Always);
        if let Some(validator) = validator
            && has_body
            && ground.view.is_some_and(|view| cuts(view.mover.corners))
        {
            trail.round_corners(&validator);
        }
        trail.provisional =
            superseded || !has_body && matches!(self.target, Target::Near(..) | Target::Away(..));
        trail.target.take_if(|_| superseded || self.target != Target::Goal);
        (self.way, self.checked) = (Way::Path(trail.into()), false);
        if superseded { Answer::Nothing } else { Answer::Path }
    }

    /// A detour must end where the path does that it replaces, and one round a jam be short.
    fn is_of_use(&self, new: &Trail) -> bool {
        let Some(detour) = &self.detour else { return true };
        let (times, more) = WORTH_A_DETOUR;
        let is_short = |old: &Trail| {
            let length = old.pursuit.as_ref().map_or(0.0, |it| it.lookahead.marks[0].remaining);
            detour.max_work.is_none() || new.length() <= times * old.length().max(length) + more
        };
        self.trail().is_none_or(is_short)
            && (!new.partial || self.trail().is_some_and(|old| old.end() == new.end()))
    }
}

impl Waypoints for (&mut Trip, &Layout) {
    fn next(&mut self) -> Next {
        let (trip, layout) = self;
        if let Way::Out(cell) = trip.way {
            return Next::Via(layout.centre(cell));
        }
        let Some(trail) = trip.trail() else { return Next::Wait };
        let last = layout.centre(trail.end());
        let point = if let Target::Point(point) = trip.target { Some(point) } else { None };
        match trail.next_cell() {
            Some(exit) if trail.is_at_link() => Next::Link([trail.passed(), exit]),
            Some(cell) if trail.rest().len() > 2 || cell != trail.end() => {
                Next::Via(layout.centre(cell))
            }
            _ if trail.partial && trail.provisional => Next::Pause(last),
            _ if trail.partial => Next::End(last, Err(Status::Partial)),
            _ if trail.provisional => {
                let in_last_cell = |&point: &Point| layout.cell_at(point) == Ok(trail.end());
                Next::Pause(point.filter(in_last_cell).unwrap_or(last))
            }
            _ => Next::End(point.unwrap_or(last), Ok(())),
        }
    }

    fn pass(&mut self) -> Option<Cell> {
        if let Way::Out(cell) = self.0.way {
            (self.0.way, self.0.asking) = (Way::None, Asking::Due(0));
            return Some(cell);
        }
        self.0.setbacks = 0;
        self.0.trail_mut()?.advance()
    }

    fn pause(&mut self) {
        self.0.trail_mut().into_iter().for_each(|trail| trail.used_up = true);
    }
}
