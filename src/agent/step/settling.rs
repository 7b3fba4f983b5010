//! The last phase of a pass: moving each body, and judging whether it is there or is stuck.

use crate::agent::course::{Course, Mode};
use crate::agent::ground::Ground;
use crate::agent::roster::Flags;
use crate::agent::unit::Agent;
use crate::crowd::{Build, Choice, Slot, Stance, Vector, Wish};
use crate::geometry::Cell;
use crate::status::Status;

/// Nearer to its goal than this, in cells, a body is on it.
pub(super) const ON_THE_SPOT: f64 = 1e-6;
/// The times, in cells that it could have walked, for which a body is stuck before it makes do with
/// the edge of its place, and before it asks for another: held up by those who stand, and in a jam.
const MOMENT: f32 = 1.0;
const PATIENCE: f32 = 2.0;
const JAM_PATIENCE: f32 = 5.0;
/// The same before it asks for a way round those who cannot be pushed, and round a jam.
const DETOUR_AFTER: f32 = 0.8;
const JAM_DETOUR_AFTER: f32 = 6.0;
/// A squad's member asks only when the whole jam has stood for this long: it is mostly in a queue.
const SQUAD_JAM_DETOUR_AFTER: f32 = 10.0;
/// A body that is stuck for this long lets others go first for a while.
const DEFERS_AFTER: f32 = 8.0;
const DEFERRING_TIME: f32 = 14.0;
/// A body gives up when it is kept from getting anywhere for this long, by those whom it cannot push
/// or in a jam that stands. Among friends it takes the longer time, or so many new paths.
const GIVE_UP: (f32, f32, u8) = (60.0, 600.0, 24);
/// A waypoint that others stand on is passed by this many cells more.
const WAYPOINT_SLACK: f32 = 2.0;
/// How often a body that is pushed from its place walks back, and after how long in peace.
const RETURNS: u8 = 4;
const PEACE: f32 = 4.0;
/// It gives that up when it is stuck for this long, before it would make others back off.
const RETURN_PATIENCE: f32 = 2.8;

/// What a body needs the step to do for it, one at a time.
#[derive(Clone, Copy, Debug)]
pub(super) enum Notice {
    /// It is at the end of its way.
    Reached,
    Passed,
    /// It is near enough to ask for a place, or cannot get to the one that it has.
    Near,
    KeptFromPlace,
    Swap(Slot),
    /// Bodies that it cannot push stand in its way, or it is in a jam.
    Obstructed {
        by_jam: bool,
    },
    GivesUp,
    /// It stands at the first of these ends of a link.
    AtLink([Cell; 2]),
    /// It has no sight of its path.
    Lost,
    /// It is on its way out of a wall, or has just come out.
    WalksOut,
    Stopped(Status),
}

/// One body that has made its move.
pub(super) struct Settling<'a> {
    pub ground: &'a Ground<'a>,
    pub position: Vector,
    pub build: &'a Build,
    pub flags: &'a Flags,
    pub wish: &'a Wish,
    pub outcome: &'a mut Choice,
}

impl Settling<'_> {
    #[inline]
    pub fn judge(&mut self, agent: &Agent, course: &mut Course) -> Option<Notice> {
        let (remaining, wish) = (course.remaining(self.position), self.wish);
        let time = wish.pace.max(wish.stride / 4.0) * (1.0 - self.outcome.excused);
        match course.mode {
            Mode::Stand | Mode::Return => {
                self.rest(agent, course);
                return None;
            }
            Mode::WalkOut => {
                course.progress.record(remaining, wish.stride);
                self.outcome.restless = course.progress.stuck <= GIVE_UP.0;
                let is_out_of_time = !self.outcome.restless && self.build.stance != Stance::Planted;
                return Some(if is_out_of_time {
                    Notice::Stopped(Status::Blocked)
                } else {
                    Notice::WalksOut
                });
            }
            // Behind a quarry that runs, keeping up is all that can be done.
            Mode::Follow(velocity)
                if velocity != Vector::ZERO
                    && self.outcome.shift.dot(wish.direction) >= 0.3 * wish.pace =>
            {
                let until_seeking = (course.progress.until_seeking - time as f32).max(0.0);
                course.progress.begin_leg();
                (course.progress.until_seeking, self.outcome.gait.jammed) = (until_seeking, 0.0);
            }
            _ if course.progress.record(remaining, time) => self.outcome.gait.jammed = 0.0,
            _ => {}
        }
        self.outcome.restless = true;
        let (progress, has_place) = (&course.progress, self.flags.role.is_some());
        let is_there = remaining <= ON_THE_SPOT
            || remaining <= (self.build.radius / 2.0).min(0.45) && progress.stuck > MOMENT;
        let is_stuck = (self.outcome.obstructed || remaining < 1.0) && progress.stuck > PATIENCE
            || self.outcome.gait.jammed > JAM_PATIENCE;
        let is_near = remaining as f32 <= progress.seeks_within && progress.until_seeking == 0.0;
        match course.mode {
            Mode::ToLink(link) if agent.cell == link[0] => {
                return self.struggle(agent, course).or(Some(Notice::AtLink(link)));
            }
            Mode::Walk if let Some(within) = self.flags.turns_within => {
                let makes_do =
                    progress.stuck > PATIENCE && remaining as f32 <= within + WAYPOINT_SLACK;
                if remaining as f32 <= within || makes_do {
                    return Some(Notice::Passed);
                } else if is_near && progress.stuck <= MOMENT {
                    return Some(Notice::Near);
                }
            }
            Mode::Walk if self.build.site.is_none() && self.build.quarry.is_none() => {}
            Mode::Walk if is_there && self.build.quarry.is_none() => return Some(Notice::Reached),
            Mode::Walk | Mode::Follow(_) if !has_place && is_near => {
                let is_kept_out = is_stuck && progress.seeks_within < f32::MAX;
                return Some(if is_kept_out { Notice::KeptFromPlace } else { Notice::Near });
            }
            Mode::Walk | Mode::Follow(_)
                if has_place && is_stuck && progress.until_seeking == 0.0 =>
            {
                return Some(Notice::KeptFromPlace);
            }
            _ => {}
        }
        self.struggle(agent, course).or(self.outcome.swaps_with.map(Notice::Swap))
    }

    /// Has a body that makes no progress try something else, and in the end give up.
    #[inline]
    fn struggle(&self, agent: &Agent, course: &mut Course) -> Option<Notice> {
        let (progress, outcome) = (&mut course.progress, &*self.outcome);
        if progress.futile <= DETOUR_AFTER && progress.fruitless <= GIVE_UP.0 {
            return None;
        }
        let (kept, futile, paths) = GIVE_UP;
        if outcome.thwarted && progress.fruitless > kept
            || progress.stuck > DETOUR_AFTER
                && (outcome.gait.jammed > kept
                    || progress.futile > futile
                    || progress.fruitless_paths > paths)
        {
            return Some(Notice::GivesUp);
        }
        if progress.stuck % (DEFERS_AFTER + DEFERRING_TIME) > DEFERS_AFTER
            && progress.deferring == 0.0
            && outcome.gait.giving_way.is_none()
        {
            progress.deferring = DEFERRING_TIME;
        }
        let by_jam = !(outcome.obstructed && progress.futile > DETOUR_AFTER);
        let is_in_jam = match agent.task.order.as_ref().and_then(|order| order.squad) {
            Some(_) => outcome.gait.jammed > SQUAD_JAM_DETOUR_AFTER,
            None => progress.futile > JAM_DETOUR_AFTER,
        };
        (progress.until_detour == 0.0 && (!by_jam || is_in_jam))
            .then_some(Notice::Obstructed { by_jam })
    }

    /// Has a body that was pushed from its place walk back, once it is left in peace.
    fn rest(&mut self, agent: &Agent, course: &mut Course) {
        let (progress, radius) = (&mut course.progress, self.build.radius);
        self.outcome.restless |= agent.trip.is_moving() || agent.trip.is_on_field();
        if self.build.stance != Stance::Settled {
            (course.mode, progress.stuck) = (Mode::Stand, 0.0);
            return;
        }
        let (place, returns) = (self.flags.place, progress.returns);
        let in_formation = agent.task.order.as_ref().is_some_and(|order| order.lattice().is_some());
        let (too_far, near_enough) =
            if in_formation { (0.1, ON_THE_SPOT) } else { (0.6 + radius, radius / 2.0) };
        let distance = self.position.distance(place);
        if course.mode == Mode::Return {
            progress.record(distance, self.wish.stride * (1.0 - self.outcome.excused));
            if distance <= near_enough || progress.stuck >= RETURN_PATIENCE {
                course.mode = Mode::Stand;
                progress.begin_leg();
            }
        } else if self.outcome.shift != Vector::ZERO || distance <= too_far || returns >= RETURNS {
            progress.futile = 0.0;
            return;
        } else if progress.futile + self.wish.stride as f32 > PEACE || self.wish.stride == 0.0 {
            progress.begin_leg();
            progress.returns += 1;
            if self.ground.is_direct(self.position, place, 0.4 * radius) {
                (course.mode, course.aim, course.beyond) = (Mode::Return, place, 0.0);
            }
        } else {
            progress.futile += self.wish.stride as f32;
        }
        self.outcome.restless = true;
    }
}
