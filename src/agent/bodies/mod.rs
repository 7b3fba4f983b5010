//! Agents with a radius: the phases that lead into those of [`crate::crowd`], and out again.

mod arrival;
mod detour;
mod ground;
mod intent;
mod state;

use std::collections::BTreeMap;

use self::arrival::{Blob, Notice};
pub(super) use self::ground::{GridGround, position_in_cells, position_in_world};
use self::intent::Intent;
pub(super) use self::intent::go_straight;
pub(super) use self::state::{BodyState, Pursuit};
use super::step::StepInProgress;
use super::{Agent, Surroundings};
use crate::crowd::{Body, Crowd, LONGEST_STRIDE, RUN, Threads};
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
    dt: f64,
}

/// The arrays of a step, kept only to reuse their memory.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    crowd: Crowd,
    intents: Vec<Intent>,
    /// For each run of bodies.
    notices: Vec<Vec<(usize, Notice)>>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl StepInProgress<'_> {
    /// Finds the position of a body that is new or has been put somewhere, now that its mover is known.
    pub fn locate(&self, agent: &mut Agent) {
        let tick =
            Tick { surroundings: self.surroundings, layout: self.layout, now: self.now, dt: 0.0 };
        arrival::locate(agent, position_in_cells(&self.layout, agent.position), &tick);
    }

    /// Lets `dt` pass for `walkers`, which all have bodies.
    pub fn move_bodies(
        &mut self,
        walkers: &mut [Walker],
        dt: f64,
        scratch: &mut Scratch,
        threads: &mut impl Threads,
    ) {
        if dt == 0.0 {
            return walkers.iter_mut().for_each(|(_, agent)| agent.velocity = Point::ZERO);
        }
        let fastest =
            walkers.iter().fold(0.0, |fastest, (_, agent)| agent.max_speed().max(fastest));
        let strides = fastest * dt / self.layout.widest_cell() / LONGEST_STRIDE;
        let substeps = strides.ceil().clamp(1.0, MOST_SUBSTEPS);
        let tick = Tick {
            surroundings: self.surroundings,
            layout: self.layout,
            now: self.now,
            dt: dt / substeps,
        };
        for substep in 0..substeps as u32 {
            self.substep(walkers, &tick, (substep == 0, dt), scratch, threads);
        }
    }

    /// `is_first` of the substeps that together take `whole_time`.
    fn substep(
        &mut self,
        walkers: &mut [Walker],
        tick: &Tick,
        (is_first, whole_time): (bool, f64),
        Scratch { crowd, intents, notices }: &mut Scratch,
        threads: &mut impl Threads,
    ) {
        crowd.bodies.resize_with(walkers.len(), Body::default);
        intents.resize(walkers.len(), Intent::Stand);
        let runs =
            walkers.chunks_mut(RUN).zip(crowd.bodies.chunks_mut(RUN).zip(intents.chunks_mut(RUN)));
        threads.for_each(runs, |(walkers, (bodies, intents))| {
            for (((_, agent), body), intent) in walkers.iter_mut().zip(bodies).zip(intents) {
                (*body, *intent) = intent::sense(agent, tick);
            }
        });

        let blobs = tally(&crowd.bodies);
        hold_back_leaders(&mut crowd.bodies, &blobs);
        crowd.step(threads);

        let blob_of = |body: &Body| match body.squad {
            Some(squad) => blobs[&squad],
            None => Blob::default(),
        };
        notices.resize_with(walkers.len().div_ceil(RUN), Vec::new);
        threads.for_each(
            walkers.chunks_mut(RUN).zip(&mut *notices).enumerate(),
            |(run, (walkers, notices))| {
                notices.clear();
                for (index, (_, agent)) in (run * RUN..).zip(walkers) {
                    let (body, from) = (&crowd.bodies[index], agent.position);
                    let step = (body, intents[index], crowd.outcome(index));
                    let notice = arrival::settle(agent, step, || blob_of(body), tick);
                    notices.extend(notice.map(|notice| (index, notice)));
                    let (so_far, to) =
                        (if is_first { Point::ZERO } else { agent.velocity }, agent.position);
                    agent.velocity = Point::new(
                        so_far.x + (to.x - from.x) / whole_time,
                        so_far.y + (to.y - from.y) / whole_time,
                    );
                }
            },
        );

        for &(index, notice) in notices.iter().flatten() {
            match notice {
                Notice::End(ending, home) => {
                    let ((id, agent), radius) =
                        (&mut walkers[index], blob_of(&crowd.bodies[index]).radius());
                    self.end(*id, agent, ending);
                    agent.body.home = home.filter(|_| !agent.activity.is_trip()).map(|mut home| {
                        home.leash =
                            (home.leash.0.max(1.4 * radius), home.leash.1.max(1.1 * radius));
                        home
                    });
                }
                Notice::Obstructed { finish, by_jam } => {
                    detour::ask(walkers, crowd, index, finish, by_jam, self.now)
                }
            }
        }
    }
}

/// Adds up each squad's members, which mostly come one after another.
fn tally(bodies: &[Body]) -> BTreeMap<u64, Blob> {
    let mut blobs = BTreeMap::<_, Blob>::new();
    for members in bodies.chunk_by(|one, next| one.squad == next.squad) {
        let Some(squad) = members[0].squad else { continue };
        let blob = blobs.entry(squad).or_default();
        for body in members {
            blob.all += body.radius * body.radius;
            blob.settled += if body.settled { body.radius * body.radius } else { 0.0 };
            blob.rear = blob.rear.max(if body.keeps_together { body.remaining } else { 0.0 });
        }
    }
    blobs
}

fn hold_back_leaders(bodies: &mut [Body], blobs: &BTreeMap<u64, Blob>) {
    for body in bodies.iter_mut().filter(|body| body.keeps_together && body.remaining > LEAD) {
        let Some(blob) = body.squad.and_then(|squad| blobs.get(&squad)) else { continue };
        let lead = blob.rear - body.remaining - 2.0 * blob.radius() - LEAD;
        body.pace *= (1.0 - lead / (2.0 * LEAD)).clamp(SLOWEST_LEADER, 1.0);
    }
}
