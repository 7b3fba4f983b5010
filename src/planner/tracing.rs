//! From the end that a search has found to its path, and to the answer.

use super::driver::{Driver, Job, Stage};
use super::phase::SearchPhase;
use super::search_goal::PathEnd;
use super::straighten::Straightening;
use super::strategy::Successors;
use crate::cost::Cost;
use crate::geometry::{Cell, Direction};
use crate::grid::Heading;
use crate::raster::Frame;
use crate::request::StepRules;
use crate::search::grid::{BlockView, Descent, Scratch, Turns, Way, append_waypoints};
use crate::status::Limit;

/// The effort of each node on a path, in cells scanned.
const NODE_EFFORT: u64 = 24;

/// Whose path is traced.
#[derive(Clone, Copy, Debug)]
pub(super) enum Recipient {
    /// The current start, whose search has ended.
    Start,
    /// The current start, whose search a limit has stopped.
    Stopped(Limit),
    /// The next member of a group.
    Member,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    /// Walking back through blocks.
    Descending(Turns),
    Straightening,
}

/// How far the tracing of one path has come.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tracing {
    pub phase: SearchPhase,
    recipient: Recipient,
    /// Where its waypoints begin.
    pub first: usize,
    /// What it costs, as far as it is known.
    pub cost: Cost,
    step: Step,
}

/// The memory that tracing reuses.
#[derive(Debug, Default)]
pub(super) struct Tracer {
    descent: Descent,
    straightening: Straightening,
}

impl Tracer {
    pub fn memory(&self) -> usize {
        self.descent.memory() + self.straightening.memory()
    }
}

impl Driver {
    /// Begins on the path to `end`. One that is a chain of nodes is finished at once.
    pub(super) fn open_trace(
        &mut self,
        job: &mut Job,
        phase: SearchPhase,
        end: PathEnd,
        recipient: Recipient,
    ) {
        let (first, step) = (job.waypoints.len(), Step::Descending(Turns::default()));
        if phase.successors == Successors::Blocks {
            self.arena.tracer.descent.begin(end.pos);
            self.stage =
                Stage::Tracing(Tracing { phase, recipient, first, cost: Cost::ZERO, step });
            return;
        }
        let search = &mut self.arena.scratch.search;
        search.tally.effort.scanned +=
            NODE_EFFORT * append_waypoints(&search.open, end.node, &job.view, job.waypoints);
        self.finish_path(job, Tracing { phase, recipient, first, cost: end.cost, step });
    }

    /// Traces until the driver's work reaches `pause_at`, and answers at the end.
    pub(super) fn trace(&mut self, job: &mut Job, mut tracing: Tracing, pause_at: u64) {
        let (view, phase, pause_at) = (job.view, tracing.phase, pause_at - self.settled_work);
        let (Scratch { search, blocks, kernel, .. }, tracer) =
            (&mut self.arena.scratch, &mut self.arena.tracer);
        let (effort, heading) = (&mut search.tally.effort, phase.heading());
        match &mut tracing.step {
            Step::Descending(turns) => {
                let ground = BlockView::new(view, job.request, phase.start, heading);
                // Blocks count in coarser units, so the steps are priced again.
                let walked = |pos, way: Option<Way>| {
                    turns.pass(view.frame, pos, way, job.waypoints);
                    let price = match (way, heading) {
                        (Some(way @ Way::Step(direction)), Heading::Forwards) => {
                            view.step_cost(way.origin(pos), direction)
                        }
                        (Some(Way::Step(direction)), Heading::Backwards) => {
                            view.step_cost(pos, direction.opposite())
                        }
                        (Some(Way::Link { from }), Heading::Forwards) => {
                            view.link_cost(from, pos).unwrap_or_default()
                        }
                        (Some(Way::Link { from }), Heading::Backwards) => {
                            view.link_cost(pos, from).unwrap_or_default()
                        }
                        (None, _) => Cost::ZERO,
                    };
                    tracing.cost = tracing.cost + price;
                };
                if tracer.descent.advance((&ground, blocks, kernel.get()), effort, pause_at, walked)
                {
                    return self.finish_path(job, tracing);
                }
            }
            Step::Straightening => {
                let rules = StepRules::new(view, job.request, phase.start);
                if tracer.straightening.advance(&view, &rules, job.waypoints, effort, pause_at) {
                    let cost = Cost(tracing.cost.0.saturating_sub(tracer.straightening.saving().0));
                    return self.deliver(job, Tracing { cost, ..tracing });
                }
            }
        }
        self.stage = Stage::Tracing(tracing);
    }

    /// Turns the waypoints to the direction of travel, and straightens them if they may wander.
    fn finish_path(&mut self, job: &mut Job, tracing: Tracing) {
        let (phase, path) = (tracing.phase, &mut job.waypoints[tracing.first..]);
        let wandering = match phase.successors {
            _ if phase.may_wander => path.len(),
            Successors::Blocks => staircase(job.view.frame, path),
            _ => 0,
        };
        let mut first = tracing.first;
        if phase.heading() == Heading::Forwards {
            path.reverse();
            first += path.len() - wandering;
        }
        if wandering > 2 {
            self.arena.tracer.straightening.begin(job.waypoints, first, wandering);
            self.stage = Stage::Tracing(Tracing { step: Step::Straightening, ..tracing });
        } else {
            self.deliver(job, tracing);
        }
    }

    fn deliver(&mut self, job: &mut Job, tracing: Tracing) {
        self.stage = Stage::NextStart;
        match tracing.recipient {
            Recipient::Start => self.answer_start(job, &tracing),
            Recipient::Stopped(limit) => self.answer_stopped(job, &tracing, limit),
            Recipient::Member => self.answer_member(job, &tracing),
        }
    }
}

/// How many of the first waypoints have legs in just two directions, if that is more than one turn.
/// Where its estimate is exact, block search follows any one of the equally cheap ways to its end.
fn staircase(frame: Frame, path: &[Cell]) -> usize {
    let legs = || {
        let steps = path.array_windows().take_while(|[_, to]| frame.0.contains(*to));
        steps.map(|&[from, to]| Direction::towards(from, to))
    };
    let repeats = legs().zip(legs().skip(2)).take_while(|(leg, later)| leg == later).count();
    if repeats > 0 { repeats + 3 } else { 0 }
}
