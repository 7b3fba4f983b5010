//! One request from beginning to end, in as many slices as its owner likes.

use super::arena::Arena;

use super::phase::SearchPhase;
use super::search_goal::{Purpose, passing_cells};
use super::strategy::{Strategy, cap, plan};
use super::surveys::SurveyPhase;
use super::tracing::Tracing;
use crate::cost::Cost;
use crate::geometry::Cell;
use crate::goal_set::{GoalSet, Reachable};
use crate::grid::View;
use crate::raster::{Pos, Span};
use crate::request::{Request, Target};
use crate::route::{Answer, Answers, Outcome, pack_hops};

use crate::search::grid::Scratch;
use crate::search::{Effort, Halt};
use crate::status::{Limit, Status};

/// How far a request has come.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Stage {
    /// The first start without an answer is about to be taken up.
    NextStart,
    Surveying(SurveyPhase),
    /// The starts from `next` on are yet to be looked at for a search that a group shares.
    Enlisting {
        leader: Pos,
        next: usize,
    },
    Searching,
    /// That shared search has ended, and its members get their paths one by one.
    Answering,
    /// A limit has stopped the search, whose nodes are looked through for the best path so far.
    Salvaging {
        limit: Limit,
        next: usize,
    },
    /// A search has found an end, and the path to it is put together.
    Tracing(Tracing),
    Straightening(Tracing),
    /// Every start has its answer, and they have been handed over.
    #[default]
    Done,
}

/// A request in progress. Every call for one request must be given the same view, request and
/// answers; how the work is sliced then makes no difference to the result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Driver {
    pub arena: Arena,
    pub(super) stage: Stage,
    /// Its `shared_searches` are counted down.
    pub(super) strategy: Strategy,
    /// The search in hand, or the last.
    pub(super) phase: SearchPhase,
    /// The answer of each start, once it has one.
    settled: Vec<Option<Answer>>,
    /// The start in hand. All before it are answered.
    pub(super) current: usize,
    /// The work of the answers given.
    pub(super) settled_work: u64,
    /// Starts from which the goal has proved to be out of reach.
    pub(super) shut_out: Vec<Pos>,
    /// The slots of the starts that share the search in hand and have no answer, the next last.
    pub(super) enlisted: Vec<usize>,
}

/// What the search in progress holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Held {
    pub nodes: u64,
    pub blocks: u64,
    pub noted_blocks: u64,
}

/// What every step of a driver is given.
pub(super) struct Job<'a> {
    pub view: View<'a>,
    pub request: &'a Request<'a>,
    /// Where the waypoints of the answers go.
    pub waypoints: &'a mut Vec<Cell>,
}

impl Driver {
    /// Takes up a valid request.
    pub fn begin(&mut self, request: &Request) {
        (self.stage, self.strategy) = (Stage::NextStart, plan(request));
        (self.current, self.settled_work) = (0, 0);
        self.take_effort();
        self.shut_out.clear();
        self.settled.clear();
        self.settled.resize(request.starts().len(), None);
    }

    /// The work spent on the request so far.
    pub fn work(&self) -> u64 {
        self.settled_work + self.arena.effort().work()
    }

    pub fn held(&self) -> Held {
        let Scratch { search, blocks, .. } = &self.arena.scratch;
        match self.stage {
            Stage::NextStart | Stage::Surveying(_) | Stage::Enlisting { .. } | Stage::Done => {
                Held::default()
            }
            _ => Held {
                nodes: search.open.len() as u64,
                blocks: blocks.count() as u64,
                noted_blocks: blocks.noted_count() as u64,
            },
        }
    }

    /// Works until the request is answered, which it then reports, or `allowance` is spent. It
    /// overshoots by at most one expansion or the setting up of one search. The answers are
    /// appended to `answers`, one for each start, once all are known.
    pub fn advance(
        &mut self,
        view: View,
        request: &Request,
        answers: &mut Answers,
        allowance: u64,
    ) -> bool {
        let pause_at = self.work().saturating_add(allowance);
        let view = view.paying(&request.pays);
        let job = &mut Job { view, request, waypoints: &mut answers.waypoints };
        loop {
            // The stages count from the work of the answers given.
            let left = pause_at.saturating_sub(self.settled_work);
            while self.settled.get(self.current).is_some_and(Option::is_some) {
                self.current += 1;
            }
            match self.stage {
                Stage::Done => return true,
                Stage::NextStart if self.current == self.settled.len() => {
                    answers.list.extend(self.settled.drain(..).flatten());
                    self.stage = Stage::Done;
                }
                _ if self.work() >= pause_at => return false,
                Stage::NextStart => self.open_start(job),
                Stage::Surveying(phase) => self.survey(job, phase, left),
                Stage::Enlisting { leader, next } => self.enlist(job, leader, next, left),
                Stage::Answering => self.take_up_member(job),
                Stage::Tracing(tracing) => self.trace(job, tracing, left),
                Stage::Straightening(tracing) => self.straighten(job, tracing, left),
                Stage::Salvaging { limit, next } => self.salvage(job, limit, next, left),
                Stage::Searching => match self.search(job, left) {
                    Ok(Halt::Paused) => {}
                    _ if self.phase.purpose == Purpose::Starts => self.stage = Stage::Answering,
                    halt => self.close_search(job, halt),
                },
            }
        }
    }

    /// Answers one start, with the waypoints from `first_waypoint` on.
    pub(super) fn settle(
        &mut self,
        job: &mut Job,
        start: usize,
        mut outcome: Outcome,
        first_waypoint: usize,
    ) {
        debug_assert!(self.settled[start].is_none(), "a start is answered once");
        if job.view.loaded.is_some() && !matches!(outcome.status, Status::Found | Status::Invalid) {
            outcome.touches_unloaded = touches_unloaded(job, job.request.starts()[start]);
        }
        if job.view.has_links() {
            outcome.hops = pack_hops(job.view.frame, job.waypoints, first_waypoint);
        }
        self.settled_work += outcome.stats.work();
        let waypoints = first_waypoint..job.waypoints.len();
        self.settled[start] = Some(Answer { outcome, waypoints });
    }

    /// Takes the effort so far, which the next search then starts without.
    pub(super) fn take_effort(&mut self) -> Effort {
        std::mem::take(&mut self.arena.scratch.search.tally.effort)
    }

    /// The outcome of a path that ends with the last waypoint.
    pub(super) fn arrival(job: &Job, status: Status, end: Cost) -> Outcome {
        let last = job.waypoints.last().and_then(|&cell| job.view.frame.pos(cell));
        let target = last
            .filter(|_| status == Status::Found)
            .and_then(|pos| target_met(&job.view, job.request, pos));
        Outcome { cost: Some(end), target, ..Outcome::new(status, job.view.revision) }
    }

    /// The outcome of a search that ran out of nodes to expand.
    pub(super) fn failure(&self, job: &Job) -> Outcome {
        failure(&job.view, job.request, self.arena.scratch.search.tally.capped)
    }
}

/// The same, given whether the cap cut off a path.
pub(super) fn failure(view: &View, request: &Request, capped: bool) -> Outcome {
    let limited = cap(request.options.max_cost) < Cost::CEILING;
    let limit = if limited { Limit::Cost } else { Limit::Overflow };
    if capped {
        Outcome::over_limit(limit, view.revision)
    } else {
        Outcome::new(Status::Unreachable, view.revision)
    }
}

/// Whether `start` is not loaded, or a unit from there can get next to a cell that is not.
fn touches_unloaded(Job { view, request, .. }: &Job, start: Cell) -> bool {
    let Some(start) = view.frame.pos(start).filter(|&start| view.covers(start.into())) else {
        return true;
    };
    let reachable =
        Reachable::new(view, start).filter(|_| view.can_stand(start) || request.options.escape);
    reachable.zip(view.loaded).is_some_and(|(reachable, loaded)| {
        let positions = |cells: &Span| view.frame.clip(cells.overlapped_by(view.mover.size));
        loaded.rim.iter().map(positions).any(|span| reachable.any_in(span))
    })
}

/// The target cell that a unit at `pos` meets, if it meets the request's goal.
pub(super) fn target_met(view: &View, request: &Request, pos: Pos) -> Option<Cell> {
    match &request.goal.target {
        Target::Predicate { .. } => passing_cells(view, &request.goal, pos).next(),
        _ => GoalSet::of(&request.goal, view).met_at(pos.into()),
    }
}
