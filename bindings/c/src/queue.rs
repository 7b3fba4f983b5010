//! Requests that wait their turn.

use gridswarm::front_end::{ticket_of, wait_for_discards, words_of};
use gridswarm::{
    Budget, Error, Grid, Grids, Priority, Progress, QueueOptions, RequestQueue, Submission, Ticket,
};

use crate::arguments::{Growable, array, create, free, output, read, shared, unique, write};
use crate::bytes::GsBytes;
use crate::error::{GsResult, guard, misuse};
use crate::grid::GsGrid;
use crate::options::{GsGoal, GsOptions};
use crate::routes::GsRoutes;
use crate::solver::{GsSolver, request};
use crate::values::GsCell;

/// Answers requests a budget at a time, with the same results on the same ticks on every peer.
pub struct GsQueue(RequestQueue);

/// Names one request of one queue, for ever.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GsTicket {
    /// The key that it was submitted with.
    pub key: u64,
    /// The first tick that could work on it.
    pub tick: u64,
    /// How many came before it with the same key and tick.
    pub serial: u64,
}

impl From<Ticket> for GsTicket {
    fn from(ticket: Ticket) -> Self {
        let [key, tick, serial] = words_of(ticket);
        Self { key, tick, serial }
    }
}

impl From<GsTicket> for Ticket {
    fn from(GsTicket { key, tick, serial }: GsTicket) -> Self {
        ticket_of([key, tick, serial])
    }
}

/// How much a queue holds. A field that is 0 has its default.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GsQueueOptions {
    pub size: usize,
    /// The requests that may be pending, or finished and not yet drained: 65,536.
    pub slots: u32,
    /// A request's priority rises by 1 for every so many ticks that it waits: never.
    pub ageing: u32,
    /// The memory that suspended searches may hold: 256 MiB.
    pub max_suspended_bytes: u64,
    /// The searches that may be suspended: 64.
    pub max_suspended: u32,
}

unsafe impl Growable for GsQueueOptions {}

/// Makes an empty queue. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_queue_new(
    options: *const GsQueueOptions,
    out: *mut *mut GsQueue,
) -> GsResult {
    guard(|| unsafe {
        create(out, || {
            let mut chosen = QueueOptions::new();
            if !options.is_null() {
                let given = read(options, "options")?;
                chosen = chosen.ageing(given.ageing);
                if given.slots > 0 {
                    chosen = chosen.slots(given.slots);
                }
                if given.max_suspended > 0 {
                    chosen = chosen.max_suspended(given.max_suspended);
                }
                if given.max_suspended_bytes > 0 {
                    chosen = chosen.max_suspended_bytes(given.max_suspended_bytes);
                }
            }
            Ok(GsQueue(RequestQueue::with_options(chosen)))
        })
    })
}

/// Makes a queue with exactly the same future, suspended searches included, to roll back to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_queue_clone(queue: *const GsQueue, out: *mut *mut GsQueue) -> GsResult {
    guard(|| unsafe { create(out, || Ok(GsQueue(shared(queue, "queue")?.0.clone()))) })
}

/// Frees it. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_queue_free(queue: *mut GsQueue) {
    unsafe { free(queue) };
    wait_for_discards();
}

/// A request, and how a queue is to treat it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GsSubmission {
    pub size: usize,
    /// Several starts share one search, and give a route each.
    pub starts: *const GsCell,
    pub start_count: usize,
    pub goal: *const GsGoal,
    /// It may be NULL.
    pub options: *const GsOptions,
    /// Orders requests of one priority and tick, the lowest first. A unit's id makes a good key.
    pub key: u64,
    /// Any number, which comes back with the routes.
    pub tag: u64,
    /// Higher runs first.
    pub priority: i32,
    /// Which of a tick's grids it is searched on.
    pub grid_number: u32,
    /// Whether it first releases every pending request that has its key.
    pub replace: bool,
}

unsafe impl Growable for GsSubmission {}

/// Gives a request a slot. `grid` is the one that it will be searched on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_queue_submit(
    queue: *mut GsQueue,
    grid: *const GsGrid,
    submission: *const GsSubmission,
    ticket: *mut GsTicket,
) -> GsResult {
    guard(|| unsafe {
        let (GsQueue(queue), ticket) = (unique(queue, "queue")?, output(ticket, "ticket")?);
        let given = read(submission, "submission")?;
        let starts = array(given.starts, given.start_count, "submission->starts")?;
        if starts.is_empty() {
            return Err(misuse("a submission needs a start, or no route would tell of it"));
        }
        let submission =
            Submission::new(request(given.options, shared(grid, "grid")?, starts, given.goal)?)
                .priority(Priority(given.priority))
                .key(given.key)
                .tag(given.tag)
                .grid(given.grid_number)
                .replace(given.replace);
        ticket.write(queue.submit(submission)?.into());
        Ok(())
    })
}

struct Numbered<'a>(&'a [&'a GsGrid]);

impl Grids for Numbered<'_> {
    fn grid(&self, number: u32) -> Option<&Grid> {
        self.0.get(number as usize).map(|grid| &grid.0)
    }
}

/// Works on the pending requests until none is left or `budget` is spent. A budget counts work and
/// never time, and may be GS_UNLIMITED. A search that runs out goes on in a later tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_queue_tick(
    queue: *mut GsQueue,
    solver: *mut GsSolver,
    grids: *const *const GsGrid,
    grid_count: usize,
    budget: u64,
) -> GsResult {
    guard(|| unsafe {
        let (GsQueue(queue), solver) =
            (unique(queue, "queue")?, &mut unique(solver, "solver")?.solver);
        array(grids, grid_count, "grids")?
            .iter()
            .try_for_each(|&grid| shared(grid, "a grid").map(drop))?;
        // None is null, so each is a reference.
        let grids = Numbered(array(grids.cast(), grid_count, "grids")?);
        queue.tick(solver, &grids, &(), Budget::work(budget));
        Ok(())
    })
}

/// Takes the routes of every finished request, in the order of delivery, and frees their slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_queue_drain(queue: *mut GsQueue, routes: *mut GsRoutes) -> GsResult {
    guard(|| unsafe {
        let (GsQueue(queue), routes) = (unique(queue, "queue")?, unique(routes, "routes")?);
        routes.clear();
        for done in queue.drain() {
            for route in done.routes() {
                routes.push(route);
                routes.tickets.push(done.ticket().into());
                routes.tags.push(done.tag());
            }
        }
        Ok(())
    })
}

/// How far a request has come.
#[repr(u8)]
#[derive(Clone, Copy)]
pub enum GsProgress {
    /// No search for it is under way.
    Waiting = 0,
    /// Its search is suspended until a later tick.
    Searching = 1,
    /// Its routes are ready to be drained.
    Finished = 2,
    /// It was drained, released or replaced.
    Gone = 3,
}

/// Says how far a request has come.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_queue_poll(
    queue: *const GsQueue,
    ticket: GsTicket,
    progress: *mut GsProgress,
) -> GsResult {
    guard(|| unsafe {
        output(progress, "progress")?.write(match shared(queue, "queue")?.0.poll(ticket.into()) {
            Progress::Waiting => GsProgress::Waiting,
            Progress::Searching => GsProgress::Searching,
            Progress::Finished(_) => GsProgress::Finished,
            _ => GsProgress::Gone,
        });
        Ok(())
    })
}

/// Forgets a request, pending or finished, and frees its slot. One that is gone is stale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_queue_release(queue: *mut GsQueue, ticket: GsTicket) -> GsResult {
    guard(|| unsafe {
        let was_there = unique(queue, "queue")?.0.release(ticket.into());
        Ok(was_there.then_some(()).ok_or(Error::StaleTicket)?)
    })
}

/// Finishes every pending request as cancelled, as for a change of scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_queue_cancel_all(queue: *mut GsQueue) -> GsResult {
    guard(|| unsafe { unique(queue, "queue").map(|queue| _ = queue.0.cancel_all()) })
}

/// How a queue stands.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GsQueueStats {
    pub size: usize,
    /// The ticks so far.
    pub ticks: u64,
    /// The work spent in them.
    pub work: u64,
    /// The ticks that the oldest pending request has waited.
    pub longest_wait: u64,
    /// Requests without a result, suspended ones included.
    pub pending: usize,
    /// Results that are not yet drained.
    pub finished: usize,
    /// Searches that are suspended.
    pub suspended: usize,
}

unsafe impl Growable for GsQueueStats {}

/// Its depth, waiting time and work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_queue_stats(
    queue: *const GsQueue,
    stats: *mut GsQueueStats,
) -> GsResult {
    guard(|| unsafe {
        let gridswarm::QueueStats {
            ticks, work, longest_wait, pending, finished, suspended, ..
        } = shared(queue, "queue")?.0.stats();
        let now = GsQueueStats { size: 0, ticks, work, longest_wait, pending, finished, suspended };
        write(stats, "stats", now)
    })
}

/// A hash for peers to compare, which is cheap enough for every tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_queue_digest(queue: *const GsQueue, digest: *mut u64) -> GsResult {
    guard(|| unsafe {
        output(digest, "digest")?.write(shared(queue, "queue")?.0.digest());
        Ok(())
    })
}

/// Saves it as a snapshot, and disturbs nothing. Suspended searches are not stored, so when a peer
/// joins from it, all others call gs_queue_restart_searches() between the same two ticks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_queue_save(queue: *const GsQueue, bytes: *mut GsBytes) -> GsResult {
    guard(|| unsafe {
        unique(bytes, "bytes")?.0 = shared(queue, "queue")?.0.autosave();
        Ok(())
    })
}

/// Drops every suspended search. Their requests keep their turns and begin again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_queue_restart_searches(queue: *mut GsQueue) -> GsResult {
    guard(|| unsafe { unique(queue, "queue").map(|queue| queue.0.restart_searches()) })
}

/// Makes the queue that was saved, with the same tickets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_queue_restore(
    data: *const u8,
    length: usize,
    out: *mut *mut GsQueue,
) -> GsResult {
    guard(|| unsafe {
        create(out, || Ok(GsQueue(RequestQueue::restore(array(data, length, "data")?)?)))
    })
}
