//! Spending a budget.

use std::sync::Arc;

use parking_lot::Mutex;

use super::backlog::Rank;
use super::round::{Account, Round, SHORT_WORK};
use super::round_budget::RoundBudget;
use super::slice::{Inputs, SliceEnd};
use super::submission::{Pending, Tier};
use super::suspended::Suspended;
use super::{Budget, Context, Finished, Grids, Progress, RequestQueue, TickReport, Ticket};
use crate::error::Error;
use crate::solver::Solver;

/// What a worker takes for one member of a round, and what it leaves.
struct Handover {
    search: Option<Arc<Suspended>>,
    end: Option<(SliceEnd, u64)>,
}

/// Ticks.
impl RequestQueue {
    /// Works on the pending requests, on all the solver's threads, until none is left or the
    /// budget is spent, which it may pass by [`Budget::OVERSHOOT`].
    ///
    /// A search that runs out is suspended, and goes on later over the grid as it was when it
    /// began. Its path is then checked against the grid as it is. A broken one is searched for
    /// once more, and if that breaks too the route is [`Stale`](crate::Status::Stale).
    ///
    /// If a callback panics, every request of its round stays pending.
    pub fn tick(
        &mut self,
        solver: &mut Solver,
        grids: &(impl Grids + ?Sized),
        context: &(impl Context + ?Sized),
        budget: Budget,
    ) -> TickReport {
        self.spend(solver, &grids, &context, budget)
    }

    /// Ticks until the request is finished, and takes its result. Others are served as usual.
    pub fn run_until(
        &mut self,
        ticket: Ticket,
        solver: &mut Solver,
        grids: &(impl Grids + ?Sized),
        context: &(impl Context + ?Sized),
        budget: Budget,
    ) -> Result<Finished, Error> {
        while let Progress::Waiting | Progress::Searching = self.poll(ticket) {
            if budget == Budget::work(0) {
                return Err(Error::NoBudget);
            }
            self.tick(solver, grids, context, budget);
        }
        self.take(ticket).ok_or(Error::StaleTicket)
    }

    fn spend(
        &mut self,
        solver: &mut Solver,
        grids: &dyn Grids,
        context: &dyn Context,
        budget: Budget,
    ) -> TickReport {
        // One lock covers both, so that a ticket names the first tick that sees its request.
        let (now, incoming) = {
            let mut inbox = self.inbox.lock();
            inbox.tick += 1;
            inbox.issued.clear();
            (inbox.tick - 1, std::mem::take(&mut inbox.incoming))
        };
        incoming.into_iter().for_each(|(ticket, new)| self.admit(ticket, new));
        self.backlog.note_edits(grids);
        let (inputs, work_before, finished_before) =
            (Inputs { grids, context, now }, self.work, self.finished.len());
        let mut account = Account::new(now, budget, self.short_lead);
        while let Some(round) = account.next_round(&self.backlog) {
            let before = self.work;
            let ends = self.run(&round, solver, &inputs);
            for (&(rank, _), (end, work)) in round.members.iter().zip(ends) {
                self.work += work;
                self.merge(rank, end, now);
            }
            self.backlog.shed();
            account.charge(&round, self.work - before);
            self.short_lead = account.short_lead;
            debug_assert!(self.work > before, "every round spends something, so a tick ends");
        }
        if cfg!(debug_assertions) {
            self.validate();
        }
        TickReport {
            work: self.work - work_before,
            delivered: self.finished.len() - finished_before,
            pending: self.backlog.requests.len(),
        }
    }

    /// Panics unless every slot that is taken has one request or result.
    fn validate(&self) {
        self.backlog.validate();
        let inbox = self.inbox.lock();
        let held = inbox.incoming.len() + self.backlog.requests.len() + self.finished.len();
        assert_eq!(inbox.taken, held);
    }

    /// Gives members their slices while the limit lasts, and returns how those ended, in order.
    fn run(&mut self, round: &Round, solver: &mut Solver, inputs: &Inputs) -> Vec<(SliceEnd, u64)> {
        let handovers: Vec<_> = (round.members.iter())
            .map(|(rank, _)| Handover { search: self.backlog.searches.remove(rank), end: None })
            .map(Mutex::new)
            .collect();
        let quotas = round.members.iter().map(|&(_, quota)| quota).collect();
        let (backlog, round_budget) =
            (&self.backlog, RoundBudget::new(quotas, round.limit, round.suspend_slots));
        let mut round_budget = Mutex::new(round_budget);
        loop {
            solver.workers.enlist(round_budget.get_mut().width(), |worker| {
                loop {
                    let Some(grant) = round_budget.lock().grant() else { break };
                    let pending = backlog.pending(round.members[grant.index].0);
                    let mut handover = handovers[grant.index].lock();
                    let search = handover.search.take();
                    let (end, work) =
                        inputs.slice(pending, search, grant.allowance, worker, &backlog.spares);
                    round_budget.lock().settle(grant, work, matches!(end, SliceEnd::Suspended(_)));
                    handover.end = Some((end, work));
                }
            });
            let Some(wrong) = round_budget.get_mut().review() else { break };
            for (end, _) in handovers[wrong..].iter().map_while(|it| it.lock().end.take()) {
                if let SliceEnd::Suspended(search) = end {
                    backlog.spares.keep(search);
                }
            }
        }
        let mut ends = Vec::new();
        for (&(rank, _), handover) in round.members.iter().zip(handovers) {
            let Handover { search, end } = handover.into_inner();
            self.backlog.searches.extend(search.map(|search| (rank, search)));
            ends.extend(end);
        }
        ends
    }

    fn merge(&mut self, rank: Rank, end: SliceEnd, now: u64) {
        let ticket = rank.ticket;
        match end {
            SliceEnd::Suspended(mut search) => {
                if search.work() >= SHORT_WORK && self.backlog.pending(rank).tier == Tier::Short {
                    self.backlog.amend(ticket, |pending| pending.tier = Tier::Long);
                }
                Arc::make_mut(&mut search).turn = self.work;
                self.backlog.searches.insert(rank, search);
            }
            SliceEnd::Broken => self.backlog.amend(ticket, |pending| pending.searched_again = true),
            SliceEnd::Answered(routes) => {
                let Pending { request, tag, .. } = self.backlog.remove(ticket).expect("a member");
                debug_assert_eq!(routes.len(), request.route_count());
                self.deliver(Finished { ticket, tag, tick: now, routes });
            }
        }
    }
}
