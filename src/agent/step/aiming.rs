//! The first phase of a pass: where each body would go if it were alone.

use super::settling::Notice;
use crate::agent::course::{Course, Mode};
use crate::agent::ground::{Ground, Solids};
use crate::agent::route::{Follower, Look, Way};
use crate::agent::surroundings::Surroundings;
use crate::agent::unit::Agent;
use crate::crowd::{self, Build, LONGEST_STRIDE, Vector, WallLimits, Walls, Wish};
use crate::layout::Layout;
use crate::status::Status;

/// The time between two looks along the way, and the same while the aim is `FAR_AIM` away.
const LOOK_TIME: f32 = 0.8;
const FAR_LOOK_TIME: f32 = 1.6;
const FAR_AIM: f64 = 8.0;
/// Added to the rank of a body that lets others go first.
const DEFERRING_RANK: f64 = 1e10;
/// Divided by its mass, it puts a lighter body after a heavier one whatever their ways.
const MASS_RANK: f64 = 1e6;
/// A body walks at most this many cells to get out of a wall.
const FARTHEST_WAY_OUT: f64 = 64.0;
/// The share of its distance from a moving place that a body makes up in one pass.
const CATCHING_UP: f64 = 0.5;

/// One body in one pass, which takes it `time`.
pub(super) struct Aiming<'a> {
    pub surroundings: &'a Surroundings<'a>,
    pub layout: &'a Layout,
    /// What it plans on, and what it collides with if that is another grid.
    pub ground: &'a Ground<'a>,
    pub true_ground: Option<&'a Ground<'a>>,
    pub time: f64,
    pub position: Vector,
    pub velocity: Vector,
    pub build: &'a Build,
}

impl Aiming<'_> {
    /// Also finds the `walls` near it.
    #[inline]
    pub fn wish(
        &self,
        agent: &mut Agent,
        course: &mut Course,
        walls: &mut WallLimits,
    ) -> (Wish, Option<Notice>) {
        let Self { ground, position, build: &Build { radius, speed, .. }, time, .. } = *self;
        let slowing =
            if agent.options.slowed_by_weights { ground.weight(agent.cell).max(1.0) } else { 1.0 };
        let mut stride = (speed * time).min(LONGEST_STRIDE) / slowing;
        let mut notice = None;
        let solid = self.true_ground.unwrap_or(ground);
        if !solid.limit(position, radius, crowd::wall_reach(stride), walls) {
            notice = self.leave_wall(agent, course, walls, &mut stride);
        } else {
            if course.mode == Mode::WalkOut {
                (course.mode, course.until_look, notice) =
                    (Mode::Stand, 0.0, Some(Notice::WalksOut));
            }
            course.until_look -= stride as f32;
            let is_at_aim = course.aim != course.finish
                && (course.aim - position).length_squared() < 4.0 * stride * stride;
            if (course.until_look <= 0.0 || is_at_aim)
                && !matches!(course.mode, Mode::Follow(_) | Mode::Return)
            {
                notice = self.look(agent, course, stride).or(notice);
            }
            let aim = if course.mode == Mode::Stand { position } else { course.aim };
            solid.limit_by_cliffs(position, radius, aim, walls);
            // It keeps out of the walls that it believes in too, or it could not find its way on.
            if self.true_ground.is_some() && ground.fits(position, radius) {
                ground.limit(position, radius, crowd::wall_reach(stride), walls);
            }
        }

        let (offset, pace) = (course.aim - position, stride * (1.0 - f64::from(course.held_back)));
        let last_shift = (self.velocity * time).capped(LONGEST_STRIDE);
        let stuck = course.progress.stuck.into();
        let standing = Wish { stride, time, last_shift, stuck, ..Wish::ASLEEP };
        if course.mode == Mode::Stand || stride == 0.0 {
            return (standing, notice);
        }
        let distance = offset.length();
        let (direction, pace) = match course.mode {
            Mode::Follow(velocity) if velocity != Vector::ZERO => {
                let shift = intercept(offset, velocity * time, stride);
                (shift.unit(), shift.length())
            }
            _ if distance > 1e-12 => (offset * (1.0 / distance), pace.min(distance)),
            _ => return (standing, notice),
        };
        let remaining = distance + course.beyond;
        let rank = remaining
            + MASS_RANK * (1.0 / f64::from(self.build.mass) - 1.0)
            + match course.mode {
                Mode::WalkOut => -DEFERRING_RANK,
                Mode::Return => 2.0 * DEFERRING_RANK,
                _ => DEFERRING_RANK * f64::from(course.progress.deferring > 0.0),
            };
        (Wish { direction, pace, remaining, rank, ..standing }, notice)
    }

    /// Sets the course by the agent's way.
    fn look(&self, agent: &mut Agent, course: &mut Course, stride: f64) -> Option<Notice> {
        let Self { ground, layout, position, surroundings, .. } = *self;
        let (options, trip, radius) = (&agent.options, &mut agent.trip, self.build.radius);
        let follower = Follower { ground: *ground, layout, position, radius };
        let mut notice = None;
        let look = match (&mut trip.way, &agent.task.order) {
            (Way::Path(trail), Some(order)) => {
                let avoided = trip.detour.as_ref().map_or(&[][..], |detour| &detour.cells);
                let is_ruled = !surroundings.context.rules(options.tag).is_empty();
                let follower = Follower {
                    ground: ground.under(&order.request, avoided, is_ruled),
                    ..follower
                };
                let (before, trail) = (trail.passed(), std::sync::Arc::make_mut(trail));
                let (aim, is_lost) = follower.along_path(trail, trip.target);
                trip.setbacks *= u8::from(trail.passed() == before);
                notice = is_lost.then_some(Notice::Lost);
                Look::Aim(aim)
            }
            (Way::Field(way), _) => {
                let field = surroundings.fields.get(way.number as usize);
                follower.down_field(
                    way,
                    field.filter(|field| field.mover() == options.mover),
                    agent.cell,
                )
            }
            (Way::Graph(way), _) => {
                let near = (options.waypoint_distance / layout.narrowest_cell())
                    .max(2.0 * radius + stride);
                follower.along_graph(way, surroundings.graph, near)
            }
            _ => Look::Wait,
        };
        let Look::Aim(aim) = look else {
            (course.mode, course.until_look) = (Mode::Stand, 0.0);
            return if let Look::Fail(status) = look {
                Some(Notice::Stopped(status))
            } else {
                None
            };
        };
        course.mode =
            aim.link.map_or(if aim.goes_on { Mode::Pass } else { Mode::Walk }, Mode::ToLink);
        (course.aim, course.beyond, course.finish) = (aim.point, aim.beyond, aim.finish);
        course.until_look = match trip.way {
            Way::Graph(_) => 0.0,
            _ if position.distance(aim.point) > FAR_AIM => FAR_LOOK_TIME,
            _ => LOOK_TIME,
        };
        notice
    }

    /// Sends a body that is in a wall to the nearest point where it fits. Shut in, it stays put.
    #[cold]
    fn leave_wall(
        &self,
        agent: &Agent,
        course: &mut Course,
        walls: &mut WallLimits,
        stride: &mut f64,
    ) -> Option<Notice> {
        let (ground, position, radius) =
            (self.true_ground.unwrap_or(self.ground), self.position, self.build.radius);
        let reach = crowd::wall_reach(*stride);
        walls.clear();
        if !ground.view.is_some_and(|view| Solids(view).limit(position, radius, reach, walls)) {
            walls.clear();
        }
        let kept = Some(course.aim)
            .filter(|&point| course.mode == Mode::WalkOut && ground.fits(point, radius));
        let way_out = kept.or_else(|| ground.pushed_out(position, radius)).or_else(|| {
            let grid = self
                .surroundings
                .grid_at(&agent.options.on_true_grid().unwrap_or(agent.options), agent.cell);
            let grid = grid.filter(|_| {
                ground.view.is_some_and(|view| view.covers(view.frame.span(position.cell())))
            })?;
            let free = ground
                .centre(grid.nearest_free(agent.options.mover, ground.position_at(position))?);
            ground
                .pushed_out(free, radius)
                .filter(|point| point.distance(position) <= FARTHEST_WAY_OUT)
        });
        match way_out.filter(|_| *stride > 0.0) {
            Some(point) => (course.mode, course.aim, course.beyond) = (Mode::WalkOut, point, 0.0),
            None => (course.mode, course.until_look, *stride) = (Mode::Stand, 0.0, 0.0),
        }
        way_out.is_none().then_some(Notice::Stopped(Status::StartBlocked))
    }
}

/// The move that keeps a constant bearing on a point at `offset`, which moves by `drift`. That
/// meets it soonest, and then keeps pace. One that is too slow for it goes straight at the point.
fn intercept(offset: Vector, drift: Vector, stride: f64) -> Vector {
    let (towards, distance) = (offset.unit(), offset.length());
    let along = drift.dot(towards);
    let discriminant = along * along - drift.length_squared() + stride * stride;
    match discriminant.sqrt() - along {
        closing @ 0.0.. => drift + towards * closing.min(CATCHING_UP * distance),
        _ => offset + drift,
    }
    .capped(stride)
}
