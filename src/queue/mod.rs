//! Requests that wait their turn, and ticks that spend a budget on them.

mod backlog;
mod checked;
mod context;
mod delivery;
mod inbox;
mod report;
mod round;
mod round_budget;
mod settings;
mod shared;
mod slice;
mod stored;
mod stored_request;
mod submission;
mod suspended;
mod tick;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;

use self::backlog::Backlog;
pub use self::context::{Context, Grids};
use self::inbox::Inbox;
pub use self::inbox::Submitter;
pub use self::report::{Finished, Progress, QueueStats, TickReport, Ticket, ticket_of, words_of};
pub use self::settings::QueueOptions;
use self::shared::Shared;
pub(crate) use self::stored_request::StoredRequest;
use self::submission::{Incoming, Pending};
pub use self::submission::{Priority, Submission};
pub use crate::budget::Budget;
use crate::error::Error;
use crate::grid::Revision;
use crate::route::{Outcome, Route};
use crate::sorting::sort_by_number;
use crate::status::Status;

/// Answers requests a budget at a time, with the same results on the same ticks at any thread
/// count.
///
/// Higher priority runs first; then the earlier tick; then the lower key; then the order of
/// submission. A request holds a slot until its result is taken or it is withdrawn.
///
/// ```
/// use gridswarm::{Budget, Grid, Priority, Request, RequestQueue, Solver, Submission};
///
/// let (grid, mut solver, mut queue) = (Grid::new(64, 64)?, Solver::new(), RequestQueue::new());
/// queue.submit(Request::new((0, 0), (9, 0)))?;
/// queue.submit(Submission::new(Request::new((0, 5), (3, 5))).priority(Priority(20)).key(7))?;
///
/// queue.tick(&mut solver, &grid, &(), Budget::work(50_000));
/// let costs: Vec<_> = queue.drain().map(|done| (done.key(), done.routes()[0].cost())).collect();
/// assert_eq!(costs, [(7, Some(3.0)), (0, Some(9.0))]);
/// # Ok::<(), gridswarm::Error>(())
/// ```
pub struct RequestQueue {
    inbox: Arc<Mutex<Inbox>>,
    backlog: Backlog,
    /// Each with the number of its delivery.
    finished: BTreeMap<Ticket, (u64, Shared<Finished>)>,
    deliveries: u64,
    work: u64,
    /// Carried from one tick's [account](round::Account) to the next.
    short_lead: i64,
}

/// A clone has exactly the same future, suspended searches included, so a game can roll back to it.
/// The two share requests, results and searches, and a search is copied when either works on it.
/// A [`Submitter`] sends only to the queue that made it, also after that is overwritten by
/// [`clone_from`](Clone::clone_from).
impl Clone for RequestQueue {
    fn clone(&self) -> Self {
        let inbox = Arc::new(Mutex::new(self.inbox.lock().clone()));
        Self { inbox, backlog: self.backlog.clone(), finished: self.finished.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        let clone = source.clone();
        std::mem::swap(&mut *self.inbox.lock(), &mut *clone.inbox.lock());
        *self = Self { inbox: Arc::clone(&self.inbox), ..clone };
    }
}

impl Default for RequestQueue {
    fn default() -> Self {
        Self::new()
    }
}

impl RequestQueue {
    /// An empty queue with the default options.
    pub fn new() -> Self {
        Self::with_options(QueueOptions::new())
    }

    /// An empty queue.
    pub fn with_options(options: QueueOptions) -> Self {
        Self {
            inbox: Arc::new(Mutex::new(Inbox { slots: options.slots, ..Inbox::default() })),
            backlog: Backlog::new(options),
            finished: BTreeMap::new(),
            deliveries: 0,
            work: 0,
            short_lead: 0,
        }
    }

    /// Gives a [`Request`](crate::Request) or a [`Submission`] a slot. It is refused if there is
    /// none, or if it has closures. One that makes no sense for its grid is answered as invalid.
    pub fn submit<'a>(&mut self, submission: impl Into<Submission<'a>>) -> Result<Ticket, Error> {
        let new = submission.into().accept()?;
        self.admit_incoming();
        let freed = self.replaced_by(&new).count();
        let ticket = self.inbox.lock().issue(new.key, freed)?;
        self.admit(ticket, new);
        Ok(ticket)
    }

    /// A handle that submits from other threads.
    pub fn submitter(&self) -> Submitter {
        Submitter(Arc::downgrade(&self.inbox))
    }

    /// How far a request has come.
    pub fn poll(&self, ticket: Ticket) -> Progress<'_> {
        if let Some((_, result)) = self.finished.get(&ticket) {
            return Progress::Finished(result);
        }
        let inbox = self.inbox.lock();
        let incoming = inbox.incoming.iter().filter(|(other, _)| other.key == ticket.key);
        if incoming.clone().any(|(other, new)| new.replace && *other > ticket) {
            return Progress::Gone;
        }
        let rank = self.backlog.requests.get(&ticket).map(|at| self.backlog.rank(ticket, at));
        match rank {
            Some(rank) if self.backlog.searches.contains_key(&rank) => Progress::Searching,
            None if incoming.into_iter().all(|(other, _)| *other != ticket) => Progress::Gone,
            _ => Progress::Waiting,
        }
    }

    /// Takes a request's result if it is ready, which frees its slot.
    pub fn take(&mut self, ticket: Ticket) -> Option<Finished> {
        let (_, result) = self.finished.remove(&ticket)?;
        self.free(1);
        Some(result.into_inner())
    }

    /// Takes every result that is ready, in the order of delivery, and frees their slots.
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = Finished> + use<> {
        let mut results: Vec<_> = std::mem::take(&mut self.finished).into_values().collect();
        sort_by_number(&mut results, |&(number, _)| number);
        self.free(results.len());
        results.into_iter().map(|(_, result)| result.into_inner())
    }

    /// Withdraws a pending request, frees its slot and returns its result, which is
    /// [`Cancelled`](Status::Cancelled). A request that is finished is left as it is.
    pub fn cancel(&mut self, ticket: Ticket) -> Option<Finished> {
        self.admit_incoming();
        let result = self.withdraw(ticket)?;
        self.free(1);
        Some(result)
    }

    /// Forgets a request, pending or finished, and frees its slot. Says whether there was one.
    pub fn release(&mut self, ticket: Ticket) -> bool {
        self.cancel(ticket).or_else(|| self.take(ticket)).is_some()
    }

    /// Finishes every pending request as [`Cancelled`](Status::Cancelled), as for a change of
    /// scene, and says how many there were. The results are taken like any others.
    pub fn cancel_all(&mut self) -> usize {
        self.admit_incoming();
        let count = self.backlog.requests.len();
        while let Some(&ticket) = self.backlog.requests.keys().next()
            && let Some(result) = self.withdraw(ticket)
        {
            self.deliver(result);
        }
        count
    }

    /// Its depth, waiting time and work. This takes time in proportion to the depth.
    pub fn stats(&self) -> QueueStats {
        let inbox = self.inbox.lock();
        let waits = self.all_pending(&inbox).map(|(ticket, _)| inbox.tick - ticket.tick);
        let (pending, longest_wait) =
            waits.fold((0, 0), |(count, most), it| (count + 1, it.max(most)));
        QueueStats {
            ticks: inbox.tick,
            work: self.work,
            pending,
            finished: self.finished.len(),
            longest_wait,
            suspended: self.backlog.searches.len(),
            suspended_bytes: self.backlog.suspended_bytes(),
        }
    }

    pub(crate) fn has_pending(&self) -> bool {
        !(self.backlog.requests.is_empty() && self.inbox.lock().incoming.is_empty())
    }

    /// The backlog as it will be once the incoming requests are admitted, in no stated order.
    fn all_pending<'a>(&'a self, inbox: &'a Inbox) -> impl Iterator<Item = (Ticket, &'a Pending)> {
        let admitted = self.backlog.requests.iter().map(|(&ticket, pending)| (ticket, pending));
        let incoming = inbox.incoming.iter().map(|(ticket, new)| (*ticket, &new.pending));
        let stays = inbox.survivors();
        admitted.chain(incoming).filter(move |&(ticket, _)| stays(ticket))
    }

    fn admit_incoming(&mut self) {
        let incoming = std::mem::take(&mut self.inbox.lock().incoming);
        incoming.into_iter().for_each(|(ticket, new)| self.admit(ticket, new));
    }

    fn admit(&mut self, ticket: Ticket, new: Incoming) {
        for replaced in self.replaced_by(&new).collect::<Vec<_>>() {
            self.backlog.remove(replaced);
            self.free(1);
        }
        self.backlog.insert(ticket, new.pending);
    }

    fn replaced_by(&self, new: &Incoming) -> impl Iterator<Item = Ticket> {
        let same_key = || self.backlog.requests.range(Ticket::all_with(new.key));
        new.replace.then(same_key).into_iter().flatten().map(|(&ticket, _)| ticket)
    }

    fn withdraw(&mut self, ticket: Ticket) -> Option<Finished> {
        let Pending { request, tag, .. } = self.backlog.remove(ticket)?;
        let outcome = Outcome::new(Status::Cancelled, Revision::default());
        let routes = vec![Route { outcome, waypoints: Vec::new() }; request.route_count()];
        Some(Finished { ticket, tag, tick: self.inbox.lock().tick, routes })
    }

    fn deliver(&mut self, result: Finished) {
        debug_assert!(!self.backlog.requests.contains_key(&result.ticket), "it is still pending");
        self.deliveries += 1;
        self.finished.insert(result.ticket, (self.deliveries, Shared::new(result)));
    }

    fn free(&self, slots: usize) {
        self.inbox.lock().taken -= slots;
    }
}

impl fmt::Debug for RequestQueue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RequestQueue").field(&self.stats()).finish()
    }
}
