//! Asking the regions which of a goal's positions a start can reach, before any search.

use super::driver::{Driver, Job, Stage};
use super::group::MOST_SEEDS;
use super::search_goal::Purpose;
use crate::goal_set::{GoalSet, Reachable, Sought};
use crate::raster::Pos;

/// More nearest positions than this are not listed, but searched for as a wider band.
const MOST_NEAREST: usize = 17;
/// A survey may spend this much whatever the request's `max_work`.
const FREE_WORK: u64 = 8192;

/// What a survey needs besides its arena in order to go on.
#[derive(Clone, Copy, Debug)]
pub(super) struct SurveyPhase {
    pub sought: Sought,
    pub start: Pos,
    /// Whether it finds the seeds of a search that a group shares.
    pub is_shared: bool,
}

impl Driver {
    /// Begins a survey for up to `wanted` positions within the arena's outline.
    pub(super) fn survey_goal(&mut self, job: &Job, start: Pos, is_shared: bool, wanted: usize) {
        self.arena.masks.reset(job.view.frame);
        self.arena.survey.begin(Sought::Meeting, self.arena.outline.bounds, start, wanted);
        self.stage = Stage::Surveying(SurveyPhase { sought: Sought::Meeting, start, is_shared });
    }

    /// Begins a survey for the positions that come nearest to a goal that is out of reach.
    pub(super) fn survey_nearest(&mut self, job: &Job, start: Pos, is_shared: bool) {
        let wanted = if is_shared { MOST_SEEDS } else { MOST_NEAREST };
        self.arena.survey.begin(Sought::Nearest, job.view.frame.all(), start, wanted);
        self.stage = Stage::Surveying(SurveyPhase { sought: Sought::Nearest, start, is_shared });
    }

    /// Surveys until the arena's work reaches `pause_at`, and acts on the result at the end.
    pub(super) fn survey(&mut self, job: &mut Job, phase: SurveyPhase, pause_at: u64) {
        let (view, start) = (job.view, phase.start);
        let goal_set = GoalSet::of(&job.request.goal, &view);
        let reachable = Reachable::new(&view, start).expect("a survey is begun in a region");
        let most_work = job.request.options.max_work.map_or(u64::MAX, |most| most.max(FREE_WORK));
        let arena = &mut self.arena;
        let (survey, effort) = (&mut arena.survey, &mut arena.scratch.search.tally.effort);
        let has_ended = loop {
            if effort.work() >= most_work {
                break false;
            } else if effort.work() >= pause_at {
                return;
            } else if survey.step(&goal_set, &reachable, &mut arena.masks, &mut effort.scanned) {
                break true;
            }
        };
        self.stage = Stage::NextStart;
        match phase.sought {
            // The search is past its limit from the first, and says so.
            _ if !has_ended => self.flood(job, start),
            _ if phase.is_shared => self.close_shared_survey(job, phase),
            Sought::Meeting if arena.survey.found.is_empty() => self.give_up_goal(job, start),
            Sought::Meeting => {
                if arena.survey.is_complete() {
                    arena.ends.clone_from(&arena.survey.found);
                }
                self.set_out(job, start);
            }
            Sought::Nearest => self.head_for_nearest(job, &goal_set, start),
        }
    }

    fn head_for_nearest(&mut self, job: &Job, goal_set: &GoalSet, start: Pos) {
        let (arena, frame) = (&mut self.arena, job.view.frame);
        let purpose = if arena.survey.is_complete() {
            arena.survey.found.sort_unstable();
            arena.nearest.clear();
            arena.nearest.extend(arena.survey.found.iter().map(|&pos| frame.cell(pos)));
            self.aim_at(job, |arena| &arena.nearest);
            Purpose::Nearest
        } else {
            arena.outline.trace(&goal_set.widened(arena.survey.least));
            arena.masks.reset(frame);
            arena.ends.clear();
            Purpose::Widened(arena.survey.least)
        };
        self.launch(job, purpose, start);
    }
}
