//! A queue in format 2.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::values::{Cell, Method, Request, Status, Ticket};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Queue {
    options: QueueOptions,
    ticks: u64,
    work: u64,
    short_lead: i64,
    issued: BTreeMap<u64, u64>,
    pending: Vec<(Ticket, Pending)>,
    /// In the order of their delivery.
    finished: Vec<Finished>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct QueueOptions {
    slots: u32,
    ageing: u32,
    max_suspended: u32,
    max_suspended_bytes: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pending {
    request: Request,
    priority: i32,
    tag: u64,
    grid: u32,
    #[serde(rename(serialize = "tier"))]
    lane: Lane,
    searched_again: bool,
    #[serde(default)]
    outgrew_memory: bool,
}

#[derive(Serialize, Deserialize)]
enum Lane {
    Short,
    Long,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Finished {
    ticket: Ticket,
    tag: u64,
    tick: u64,
    routes: Vec<Route>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Route {
    outcome: Outcome,
    /// After the waypoints comes a cell for each hop, whose x is the index of the one it leaves.
    waypoints: Vec<Cell>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Outcome {
    status: Status,
    invalid: Option<Invalid>,
    limit: Option<Limit>,
    /// In units of 2⁻²⁴.
    cost: Option<u64>,
    target: Option<Cell>,
    revision: u64,
    stats: Stats,
    touches_unloaded: bool,
    #[serde(default)]
    hops: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stats {
    method: Option<Method>,
    expanded: u64,
    generated: u64,
    scanned: u64,
    nanos: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Limit {
    Cost,
    Work,
    Nodes,
    Overflow,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Invalid {
    ForeignMover,
    ForeignLayer,
    Distance,
    MinAboveMax,
    BandOnPredicate,
    HintWithoutPredicate,
    PartialWithoutHint,
    MaxCost,
    Factor,
    CannotJump,
    EstimateWithDijkstra,
    NotOneStart,
    RuleParameter,
    CallbackCost,
    NoContext,
    NoSuchGrid,
    InfiniteCost,
    NothingToSkip,
    ForeignCostMap,
    ForeignLinkKind,
    CostFactor,
    SightWithoutRange,
    SeeThroughWithoutSight,
    NearestTargets,
    CannotUseBlocks,
}
