//! Agents with a radius: the phases that lead into those of [`crate::crowd`], and out again.

mod arrival;
mod cliffs;
mod detour;
mod following;
mod ground;
mod intent;
mod links;
mod state;

use std::collections::BTreeMap;

use self::arrival::{Blob, Notice};
pub(super) use self::following::go_straight;
pub(super) use self::ground::{GridGround, Grounds, position_in_cells, position_in_world};
use self::intent::Intent;
pub(super) use self::state::{BodyState, Pursuit};
use super::step::{StepInProgress, for_each_agent};
use super::{Agent, Surroundings};
use crate::crowd::{Body, Crowd, Disc, LONGEST_STRIDE, RUN, Threads};
use crate::geometry::Point;
use crate::ids::AgentId;
use crate::layout::Layout;

/// A step is cut into at most this many for the sake of the fastest body.
const MOST_SUBSTEPS: f64 = 64.0;
/// A body that keeps together with its squad slows down when it is this many cells ahead of the
/// last, beyond the width of their blob, and goes no slower than this share of its pace.
const LEAD: f64 = 2.0;
const SLOWEST_LEADER: f64 = 0.3;

type Walker<'a> = (AgentId, &'a mut Agent);

/// What every phase of one substep reads.
struct Tick<'a> {
    surroundings: Surroundings<'a>,
    layout: Layout,
    now: u64,
    /// Its time, and that of the whole step.
    dt: f64,
    whole_time: f64,
    is_first: bool,
    /// The cells that a speed of 1 covers in it.
    stride_a_speed: f64,
}

/// The arrays of a step, kept only to reuse their memory.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    crowd: Crowd,
    runs: Vec<Run>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// What the phases here find for one run of bodies.
#[derive(Debug, Default)]
struct Run {
    intents: Vec<Intent>,
    /// What each row of members of one squad adds up to.
    blobs: Vec<(u64, Blob)>,
    notices: Vec<(usize, Notice)>,
}

impl Run {
    fn sense(
        &mut self,
        walkers: &mut [Walker],
        bodies: &mut [Body],
        discs: &mut [Disc],
        tick: &Tick,
    ) {
        let mut grounds = Grounds::new(tick.surroundings);
        self.intents.clear();
        self.blobs.clear();
        for_each_agent(walkers, |place, agent| {
            let (body, disc) = (&mut bodies[place], &mut discs[place]);
            let (ground, intent) = (grounds.of(agent), self.intents.push_mut(Intent::Stand));
            (*body, *intent) = intent::sense(agent, ground, tick);
            *disc = body.disc();
            match (body.squad, self.blobs.last_mut()) {
                (Some(squad), Some((last, blob))) if squad == *last => blob.add(Blob::of(body)),
                (Some(squad), _) => self.blobs.push((squad, Blob::of(body))),
                (None, _) => {}
            }
        });
    }

    /// For the run that begins with the body at `first`.
    fn settle(
        &mut self,
        first: usize,
        walkers: &mut [Walker],
        crowd: &Crowd,
        blobs: &Blobs,
        tick: &Tick,
    ) {
        let mut grounds = Grounds::new(tick.surroundings);
        self.notices.clear();
        for_each_agent(walkers, |place, agent| {
            let (index, intent) = (first + place, self.intents[place]);
            let (body, from) = (&crowd.bodies[index], agent.position);
            let (ground, step) = (grounds.of(agent), (body, intent, crowd.outcome(index)));
            if let Some(notice) = arrival::settle(agent, ground, step, || blobs.of(body), tick) {
                self.notices.push((index, notice));
            }
            let so_far = if tick.is_first { Point::ZERO } else { agent.velocity };
            let (dx, dy) = (agent.position.x - from.x, agent.position.y - from.y);
            agent.velocity =
                Point::new(so_far.x + dx / tick.whole_time, so_far.y + dy / tick.whole_time);
        });
    }
}

/// Each squad's, by its number.
#[derive(Default)]
struct Blobs(BTreeMap<u64, Blob>);

impl Blobs {
    fn of(&self, body: &Body) -> Blob {
        body.squad.map(|squad| self.0[&squad]).unwrap_or_default()
    }

    fn hold_back_leaders(&self, bodies: &mut [Body]) {
        if self.0.values().all(|blob| blob.rear == 0.0) {
            return;
        }
        for body in bodies.iter_mut().filter(|body| body.keeps_together && body.remaining > LEAD) {
            let blob = self.of(body);
            let lead = blob.rear - body.remaining - 2.0 * blob.radius() - LEAD;
            body.pace *= (1.0 - lead / (2.0 * LEAD)).clamp(SLOWEST_LEADER, 1.0);
        }
    }
}

impl StepInProgress<'_> {
    /// Lets `whole_time` pass for `walkers`, which all have bodies, and none a speed above `fastest`.
    pub fn move_bodies(
        &mut self,
        walkers: &mut [Walker],
        (whole_time, fastest): (f64, f64),
        scratch: &mut Scratch,
        threads: &mut impl Threads,
    ) {
        if whole_time == 0.0 {
            return walkers.iter_mut().for_each(|(_, agent)| agent.velocity = Point::ZERO);
        }
        let Self { surroundings, layout, now, .. } = *self;
        let strides = fastest * whole_time / layout.widest_cell() / LONGEST_STRIDE;
        let substeps = strides.ceil().clamp(1.0, MOST_SUBSTEPS);
        let dt = whole_time / substeps;
        let stride_a_speed = dt / layout.widest_cell();
        for substep in 0..substeps as u32 {
            let is_first = substep == 0;
            let tick = Tick { surroundings, layout, now, dt, whole_time, is_first, stride_a_speed };
            self.substep(walkers, &tick, scratch, threads);
        }
    }

    fn substep(
        &mut self,
        walkers: &mut [Walker],
        tick: &Tick,
        Scratch { crowd, runs }: &mut Scratch,
        threads: &mut impl Threads,
    ) {
        crowd.bodies.resize_with(walkers.len(), Body::default);
        crowd.discs.resize_with(walkers.len(), Disc::default);
        runs.resize_with(walkers.len().div_ceil(RUN), Run::default);
        let arrays = crowd.bodies.chunks_mut(RUN).zip(crowd.discs.chunks_mut(RUN));
        let jobs = runs.iter_mut().zip(walkers.chunks_mut(RUN)).zip(arrays);
        threads.for_each(jobs, |((run, walkers), (bodies, discs))| {
            run.sense(walkers, bodies, discs, tick)
        });

        let mut blobs = Blobs::default();
        for &(squad, part) in runs.iter().flat_map(|run| &run.blobs) {
            blobs.0.entry(squad).or_default().add(part);
        }
        blobs.hold_back_leaders(&mut crowd.bodies);
        crowd.step(threads);

        let jobs = runs.iter_mut().zip(walkers.chunks_mut(RUN)).enumerate();
        threads.for_each(jobs, |(number, (run, walkers))| {
            run.settle(number * RUN, walkers, crowd, &blobs, tick);
        });

        let mut emerged = Vec::new();
        for &(index, notice) in runs.iter().flat_map(|run| &run.notices) {
            match notice {
                Notice::End(ending, home) => {
                    let (id, agent) = &mut walkers[index];
                    self.end(*id, agent, ending);
                    let radius = blobs.of(&crowd.bodies[index]).radius();
                    agent.body.home = home.map(|home| home.in_blob(radius));
                }
                Notice::Obstructed { finish, by_jam } => {
                    detour::ask(walkers, crowd, index, finish, by_jam, self.now);
                }
                Notice::AtLink(link) => {
                    self.send_through(walkers, crowd, &mut emerged, (index, link))
                }
            }
        }
    }
}
