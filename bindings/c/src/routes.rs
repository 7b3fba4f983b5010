//! Answers, in columns.

use gridswarm::{Cell, Route};

use crate::arguments::{Growable, create, free, shared, write};
use crate::error::{GsResult, guard};
use crate::queue::GsTicket;
use crate::values::{GsCell, GsStatus};

/// Holds the routes of the last call that it was passed to, and reuses its memory.
#[derive(Default)]
pub struct GsRoutes {
    statuses: Vec<GsStatus>,
    costs: Vec<f64>,
    work: Vec<u64>,
    targets: Vec<GsCell>,
    offsets: Vec<usize>,
    waypoints: Vec<GsCell>,
    by_link: Vec<bool>,
    pub(crate) tickets: Vec<GsTicket>,
    pub(crate) tags: Vec<u64>,
}

impl GsRoutes {
    pub(crate) fn clear(&mut self) {
        let Self { statuses, costs, work, targets, offsets, waypoints, by_link, tickets, tags } =
            self;
        statuses.clear();
        costs.clear();
        work.clear();
        targets.clear();
        offsets.resize(1, 0);
        waypoints.clear();
        by_link.clear();
        tickets.clear();
        tags.clear();
    }

    pub(crate) fn push<W: AsRef<[Cell]>>(&mut self, route: &Route<W>) {
        self.statuses.push(route.status().into());
        self.costs.push(route.cost().unwrap_or(f64::INFINITY));
        self.work.push(route.work());
        self.targets.push(route.target().unwrap_or_default().into());
        let first = self.waypoints.len();
        self.waypoints.extend(route.waypoints().iter().map(|&cell| GsCell::from(cell)));
        self.by_link.resize(self.waypoints.len(), false);
        route.hops().for_each(|hop| self.by_link[first + hop] = true);
        self.offsets.push(self.waypoints.len());
    }
}

/// Routes as columns, which have an item for each route unless they say otherwise.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GsRoutesView {
    pub size: usize,
    pub count: usize,
    pub statuses: *const GsStatus,
    /// Infinite without a path.
    pub costs: *const f64,
    /// The effort spent, which follows time but is the same on every machine.
    pub work: *const u64,
    /// The cell of the goal that a found route met.
    pub targets: *const GsCell,
    /// One more than there are routes. Route i has the waypoints from offsets[i] up to offsets[i + 1].
    pub offsets: *const usize,
    /// Each path's start, turns and end. Two in a row lie on a straight or 45° line, or are a link.
    pub waypoints: *const GsCell,
    /// For each waypoint, whether the path leaves it by a link.
    pub by_link: *const bool,
    /// The ticket of each route's request, if they are from a queue. Otherwise it is NULL.
    pub tickets: *const GsTicket,
    /// The same for its tag.
    pub tags: *const u64,
}

unsafe impl Growable for GsRoutesView {}

/// Makes one with no routes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_routes_new(out: *mut *mut GsRoutes) -> GsResult {
    guard(|| unsafe { create(out, || Ok(GsRoutes { offsets: vec![0], ..GsRoutes::default() })) })
}

/// Frees it. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_routes_free(routes: *mut GsRoutes) {
    unsafe { free(routes) }
}

/// Lends its columns, until it is next filled or freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_routes_view(
    routes: *const GsRoutes,
    view: *mut GsRoutesView,
) -> GsResult {
    guard(|| unsafe {
        let routes = shared(routes, "routes")?;
        let is_queued = !routes.tickets.is_empty();
        let columns = GsRoutesView {
            size: 0,
            count: routes.statuses.len(),
            statuses: routes.statuses.as_ptr(),
            costs: routes.costs.as_ptr(),
            work: routes.work.as_ptr(),
            targets: routes.targets.as_ptr(),
            offsets: routes.offsets.as_ptr(),
            waypoints: routes.waypoints.as_ptr(),
            by_link: routes.by_link.as_ptr(),
            tickets: if is_queued { routes.tickets.as_ptr() } else { std::ptr::null() },
            tags: if is_queued { routes.tags.as_ptr() } else { std::ptr::null() },
        };
        write(view, "view", columns)
    })
}
