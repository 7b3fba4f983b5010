/*
 * gridswarm: exact, deterministic pathfinding and crowds on changing 2D grids.
 * This file is written by `cargo run -p gridswarm-generate`. The manual is docs/c.md.
 *
 * Results. A function that can fail returns a GsResult, and gs_error_message() then says why. A
 * refused call changes no grid, queue or simulation. A path that is not found is no failure, but a
 * GsStatus.
 *
 * Pointers. All inputs are borrowed for the call alone. Text is UTF-8 and ends with a zero. An array
 * may be NULL if its count is 0. Any other NULL is refused, unless the function allows it. A pointer
 * that is not NULL must be valid, and a handle not yet freed: that cannot be checked.
 *
 * Structs. Zero a struct that has a `size`, and set that to its sizeof. Later versions add fields
 * at the end, and take those that a caller lacks to be zero.
 *
 * Threads. Any number of threads may pass one handle as const at once. A handle that is passed
 * without const needs that call to be its only one. Once the last handle is freed, no thread of
 * this library runs.
 */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** A budget that runs to the end. */
#define GS_UNLIMITED UINT64_MAX

/** The id that no unit has. */
#define GS_NO_UNIT UINT64_MAX

/**
 * Rises only when a program that was built with an earlier header would no longer work.
 */
#define GS_ABI_VERSION 1

/**
 * The priority that the library's other hosts give a request by default.
 */
#define GS_DEFAULT_PRIORITY 10

/**
 * How a call ended.
 */
enum GsResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * It did what was asked.
   */
  GS_RESULT_OK = 0,
  /**
   * A pointer is NULL, a length or a size is wrong, or a text is not UTF-8.
   */
  GS_RESULT_MISUSE = 1,
  /**
   * A value, an option, an edit or a command makes no sense.
   */
  GS_RESULT_REFUSED = 2,
  /**
   * The unit was removed or never added, or the ticket's request is no longer in the queue.
   */
  GS_RESULT_STALE = 3,
  /**
   * Every slot of the queue is taken.
   */
  GS_RESULT_QUEUE_FULL = 4,
  /**
   * A file cannot be read, or is no map.
   */
  GS_RESULT_FILE = 5,
  /**
   * The bytes are no snapshot of this kind, or are damaged.
   */
  GS_RESULT_SNAPSHOT = 6,
  /**
   * The system would not give the memory or the threads.
   */
  GS_RESULT_NO_RESOURCES = 7,
  /**
   * A fault in the library. Free the handles that the call was changing.
   */
  GS_RESULT_INTERNAL = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GsResult GsResult;
#else
typedef int32_t GsResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * How far a request has come.
 */
enum GsProgress
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * No search for it is under way.
   */
  GS_PROGRESS_WAITING = 0,
  /**
   * Its search is suspended until a later tick.
   */
  GS_PROGRESS_SEARCHING = 1,
  /**
   * Its routes are ready to be drained.
   */
  GS_PROGRESS_FINISHED = 2,
  /**
   * It was drained, released or replaced.
   */
  GS_PROGRESS_GONE = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GsProgress GsProgress;
#else
typedef uint8_t GsProgress;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * How a request or an order ended.
 */
enum GsStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * There is a path.
   */
  GS_STATUS_FOUND = 0,
  /**
   * There is none, and this one comes nearest.
   */
  GS_STATUS_PARTIAL = 1,
  /**
   * The request makes no sense for its grid.
   */
  GS_STATUS_INVALID = 2,
  /**
   * The start or the goal is outside the grid.
   */
  GS_STATUS_OUT_OF_BOUNDS = 3,
  /**
   * The unit cannot stand at its start.
   */
  GS_STATUS_START_BLOCKED = 4,
  /**
   * A limit on cost, work or nodes stopped the search.
   */
  GS_STATUS_OVER_LIMIT = 5,
  /**
   * No path exists.
   */
  GS_STATUS_UNREACHABLE = 6,
  /**
   * It was withdrawn from a queue.
   */
  GS_STATUS_CANCELLED = 7,
  /**
   * Edits broke its path twice, and this is the part that can be walked.
   */
  GS_STATUS_STALE = 8,
  /**
   * Other units are in the way.
   */
  GS_STATUS_BLOCKED = 9,
  /**
   * The unit that it chased or fled was removed.
   */
  GS_STATUS_QUARRY_GONE = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GsStatus GsStatus;
#else
typedef uint8_t GsStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * What a unit is doing.
 */
enum GsUnitState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * It has no order.
   */
  GS_UNIT_STATE_IDLE = 0,
  /**
   * It stands until it has a path or a place.
   */
  GS_UNIT_STATE_WAITING = 1,
  /**
   * It is on its way.
   */
  GS_UNIT_STATE_MOVING = 2,
  /**
   * It stands within range of the enemy that it is after.
   */
  GS_UNIT_STATE_ENGAGED = 3,
  /**
   * It has met its order.
   */
  GS_UNIT_STATE_ARRIVED = 4,
  /**
   * It has given up, and an event has said why.
   */
  GS_UNIT_STATE_FAILED = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GsUnitState GsUnitState;
#else
typedef uint8_t GsUnitState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * What happened to a unit. An order ends in one ARRIVED or one FAILED, unless another replaces it.
 */
enum GsEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * A request for its path was answered, with the `status`.
   */
  GS_EVENT_KIND_ANSWERED = 0,
  /**
   * It met its order.
   */
  GS_EVENT_KIND_ARRIVED = 1,
  /**
   * It gave up, with the `status`.
   */
  GS_EVENT_KIND_FAILED = 2,
  /**
   * Its persistent order would have failed with the `status`, and waits.
   */
  GS_EVENT_KIND_STALLED = 3,
  /**
   * A building put it out of its goal, and it has its order again.
   */
  GS_EVENT_KIND_DISPLACED = 4,
  /**
   * It turned on the `enemy`.
   */
  GS_EVENT_KIND_NOTICED = 5,
  /**
   * The `enemy` came within range.
   */
  GS_EVENT_KIND_ENGAGED = 6,
  /**
   * The `enemy` is out of range again, or gone.
   */
  GS_EVENT_KIND_DISENGAGED = 7,
  /**
   * It is after no enemy any more, and goes on with its order.
   */
  GS_EVENT_KIND_RESUMED = 8,
  /**
   * It took the link between `from` and `to`.
   */
  GS_EVENT_KIND_TOOK_LINK = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GsEventKind GsEventKind;
#else
typedef uint8_t GsEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * Where an order leads.
 */
enum GsAim
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * To its `point`.
   */
  GS_AIM_POINT = 0,
  /**
   * To its `goal`.
   */
  GS_AIM_GOAL = 1,
  /**
   * To within `distance` of the `other` unit, edge to edge.
   */
  GS_AIM_CHASE = 2,
  /**
   * To `distance` from the `other` unit.
   */
  GS_AIM_FLEE = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GsAim GsAim;
#else
typedef uint32_t GsAim;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * Which field of a GsGoal counts.
 */
enum GsGoalKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * One position.
   */
  GS_GOAL_KIND_CELL = 0,
  /**
   * Any cell of a rectangle.
   */
  GS_GOAL_KIND_RECT = 1,
  /**
   * Any cell of a list.
   */
  GS_GOAL_KIND_CELLS = 2,
  /**
   * Any cell of a layer.
   */
  GS_GOAL_KIND_LAYER = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GsGoalKind GsGoalKind;
#else
typedef uint32_t GsGoalKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * How a squad stands at its end.
 */
enum GsFormation
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /**
   * As near to the point as each can.
   */
  GS_FORMATION_BLOB = 0,
  /**
   * Side by side.
   */
  GS_FORMATION_LINE = 1,
  /**
   * In rows and columns.
   */
  GS_FORMATION_BOX = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum GsFormation GsFormation;
#else
typedef uint32_t GsFormation;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * Holds the last snapshot that was saved into it.
 */
typedef struct GsBytes GsBytes;

/**
 * The cheapest cost between a source and every position, and the way. It never changes.
 */
typedef struct GsField GsField;

/**
 * A rectangle of cells, with its layers, terrain and kinds of unit.
 */
typedef struct GsGrid GsGrid;

/**
 * A kind of unit and how to search for it, for one grid and its clones. It never changes.
 */
typedef struct GsOptions GsOptions;

/**
 * Answers requests a budget at a time, with the same results on the same ticks on every peer.
 */
typedef struct GsQueue GsQueue;

/**
 * Holds the routes of the last call that it was passed to, and reuses its memory.
 */
typedef struct GsRoutes GsRoutes;

/**
 * Grids, a queue and units that step together. Peers that give it the same commands before the
 * same steps have the same digest, in any host.
 */
typedef struct GsSimulation GsSimulation;

/**
 * Threads, and the memory that they search in. Keep one, and pass it to every call that takes one.
 * No answer depends on its number of threads.
 */
typedef struct GsSolver GsSolver;

/**
 * A point, in cells: the cell (0, 0) runs from 0 to 1.
 */
typedef struct GsPoint {
  double x;
  double y;
} GsPoint;

/**
 * A unit to add. Lengths are in cells, angles in degrees from +x towards +y, and rates by the second.
 */
typedef struct GsUnit {
  size_t size;
  struct GsPoint position;
  /**
   * With 0 it has no body, and passes through others.
   */
  double radius;
  double speed;
  double heading;
  /**
   * NULL, or options of a mover. Unless they give a size, it is as wide as the body.
   */
  const struct GsOptions *mover;
  /**
   * Any number of the game's own.
   */
  uint64_t tag;
  uint32_t team;
  /**
   * A lighter body does not push it. 0 stands for 1.
   */
  float mass;
  /**
   * 0 is no limit.
   */
  float turn_rate;
  /**
   * 0 is no limit.
   */
  float acceleration;
  /**
   * Bodies collide only within one group.
   */
  uint32_t collision_group;
  /**
   * The number of the grid that it plans on.
   */
  uint32_t grid;
  /**
   * That of the grid whose walls stop it, if `collides_apart`.
   */
  uint32_t collides_with;
  bool collides_apart;
  /**
   * Whether it holds position, and is never pushed.
   */
  bool hold;
  /**
   * Whether dearer ground slows it.
   */
  bool slowed_by_weights;
} GsUnit;

/**
 * A cell, or the position of a unit, which is its top-left cell. x is the column and y the row.
 */
typedef struct GsCell {
  int32_t x;
  int32_t y;
} GsCell;

/**
 * A rectangle of cells.
 */
typedef struct GsRect {
  int32_t x;
  int32_t y;
  uint32_t width;
  uint32_t height;
} GsRect;

/**
 * What a unit makes for. The options `min`, `max` and `sight` say how near it must come.
 */
typedef struct GsGoal {
  size_t size;
  /**
   * A GsGoalKind.
   */
  uint32_t kind;
  struct GsCell cell;
  struct GsRect rect;
  const struct GsCell *cells;
  size_t cell_count;
  /**
   * The layer's name.
   */
  const char *layer;
} GsGoal;

/**
 * An order.
 */
typedef struct GsOrder {
  size_t size;
  /**
   * A GsAim, which says which of the next four fields count.
   */
  uint32_t aim;
  struct GsPoint point;
  const struct GsGoal *goal;
  uint64_t other;
  double distance;
  /**
   * The points to go by first.
   */
  const struct GsPoint *via;
  size_t via_count;
  /**
   * NULL, or options of a request and of a goal.
   */
  const struct GsOptions *options;
  /**
   * With `engage`, the gap to an enemy within which a unit turns on it.
   */
  double notice;
  /**
   * The gap within which it then stands.
   */
  double range;
  /**
   * The way that a line or a box faces.
   */
  struct GsPoint facing;
  /**
   * The distance between its members. 0 goes by their bodies.
   */
  double spacing;
  /**
   * A GsFormation.
   */
  uint32_t formation;
  /**
   * Whether it is an attack-move.
   */
  bool engage;
  /**
   * Whether the units go round its points for ever.
   */
  bool patrol;
  /**
   * Whether it waits for their earlier orders to end.
   */
  bool after;
  /**
   * Whether they wait where it would fail.
   */
  bool persist;
  /**
   * Whether each takes a cell of the goal for itself.
   */
  bool claim;
  /**
   * Whether all go at the speed of the slowest.
   */
  bool keep_together;
} GsOrder;

/**
 * How a grid stands.
 */
typedef struct GsGridInfo {
  size_t size;
  struct GsRect bounds;
  /**
   * It rises with every edit.
   */
  uint64_t revision;
} GsGridInfo;

/**
 * How much a queue holds. A field that is 0 has its default.
 */
typedef struct GsQueueOptions {
  size_t size;
  /**
   * The requests that may be pending, or finished and not yet drained: 65,536.
   */
  uint32_t slots;
  /**
   * A request's priority rises by 1 for every so many ticks that it waits: never.
   */
  uint32_t ageing;
  /**
   * The memory that suspended searches may hold: 256 MiB.
   */
  uint64_t max_suspended_bytes;
  /**
   * The searches that may be suspended: 64.
   */
  uint32_t max_suspended;
} GsQueueOptions;

/**
 * A request, and how a queue is to treat it.
 */
typedef struct GsSubmission {
  size_t size;
  /**
   * Several starts share one search, and give a route each.
   */
  const struct GsCell *starts;
  size_t start_count;
  const struct GsGoal *goal;
  /**
   * It may be NULL.
   */
  const struct GsOptions *options;
  /**
   * Orders requests of one priority and tick, the lowest first. A unit's id makes a good key.
   */
  uint64_t key;
  /**
   * Any number, which comes back with the routes.
   */
  uint64_t tag;
  /**
   * Higher runs first.
   */
  int32_t priority;
  /**
   * Which of a tick's grids it is searched on.
   */
  uint32_t grid_number;
  /**
   * Whether it first releases every pending request that has its key.
   */
  bool replace;
} GsSubmission;

/**
 * Names one request of one queue, for ever.
 */
typedef struct GsTicket {
  /**
   * The key that it was submitted with.
   */
  uint64_t key;
  /**
   * The first tick that could work on it.
   */
  uint64_t tick;
  /**
   * How many came before it with the same key and tick.
   */
  uint64_t serial;
} GsTicket;

/**
 * How a queue stands.
 */
typedef struct GsQueueStats {
  size_t size;
  /**
   * The ticks so far.
   */
  uint64_t ticks;
  /**
   * The work spent in them.
   */
  uint64_t work;
  /**
   * The ticks that the oldest pending request has waited.
   */
  uint64_t longest_wait;
  /**
   * Requests without a result, suspended ones included.
   */
  size_t pending;
  /**
   * Results that are not yet drained.
   */
  size_t finished;
  /**
   * Searches that are suspended.
   */
  size_t suspended;
} GsQueueStats;

/**
 * Routes as columns, which have an item for each route unless they say otherwise.
 */
typedef struct GsRoutesView {
  size_t size;
  size_t count;
  const GsStatus *statuses;
  /**
   * Infinite without a path.
   */
  const double *costs;
  /**
   * The effort spent, which follows time but is the same on every machine.
   */
  const uint64_t *work;
  /**
   * The cell of the goal that a found route met.
   */
  const struct GsCell *targets;
  /**
   * One more than there are routes. Route i has the waypoints from offsets[i] up to offsets[i + 1].
   */
  const size_t *offsets;
  /**
   * Each path's start, turns and end. Two in a row lie on a straight or 45° line, or are a link.
   */
  const struct GsCell *waypoints;
  /**
   * For each waypoint, whether the path leaves it by a link.
   */
  const bool *by_link;
  /**
   * The ticket of each route's request, if they are from a queue. Otherwise it is NULL.
   */
  const struct GsTicket *tickets;
  /**
   * The same for its tag.
   */
  const uint64_t *tags;
} GsRoutesView;

/**
 * How a simulation stands.
 */
typedef struct GsSimulationInfo {
  size_t size;
  /**
   * The steps so far.
   */
  uint64_t steps;
  /**
   * How many units there are.
   */
  size_t units;
  /**
   * How many events the last step had.
   */
  size_t events;
} GsSimulationInfo;

/**
 * Arrays for a simulation's units, which come in the order of their ids. Any may be NULL.
 */
typedef struct GsUnitColumns {
  size_t size;
  /**
   * How many items each has room for.
   */
  size_t capacity;
  uint64_t *ids;
  struct GsPoint *positions;
  struct GsPoint *velocities;
  /**
   * In degrees from +x towards +y.
   */
  double *headings;
  GsUnitState *states;
  /**
   * The enemy that each is after, or GS_NO_UNIT.
   */
  uint64_t *enemies;
  uint64_t *tags;
} GsUnitColumns;

/**
 * An event. Its kind says which other fields count; pass over a kind that you do not know.
 */
typedef struct GsEvent {
  uint64_t unit;
  uint64_t enemy;
  struct GsCell from;
  struct GsCell to;
  GsEventKind kind;
  GsStatus status;
} GsEvent;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The release, such as "0.2.0".
 */
const char *gs_version(void);

/**
 * The GS_ABI_VERSION that the library was built with.
 */
uint32_t gs_abi_version(void);

/**
 * Peers in a lockstep game, and a replay and its player, must agree on this.
 */
uint32_t gs_algorithm_version(void);

/**
 * The format that snapshots are written in. All earlier ones are read.
 */
uint32_t gs_snapshot_version(void);

/**
 * Makes an empty one.
 */
GsResult gs_bytes_new(struct GsBytes **out);

/**
 * Frees it. NULL is allowed.
 */
void gs_bytes_free(struct GsBytes *bytes);

/**
 * Lends its bytes, until it is next saved into or freed.
 */
GsResult gs_bytes_view(const struct GsBytes *bytes, const uint8_t **data, size_t *length);

/**
 * Carries out any command, given as a line of a script, such as {"ally": [1, 2]}. The solver's
 * threads build an index. `added` is NULL, or gets the id of the unit that it adds, or GS_NO_UNIT.
 */
GsResult gs_simulation_apply(struct GsSimulation *simulation,
                             struct GsSolver *solver,
                             const char *json,
                             uint64_t *added);

/**
 * Adds a unit and gives its id. Ids count up from 0, and are never used twice.
 */
GsResult gs_simulation_add(struct GsSimulation *simulation,
                           const struct GsUnit *unit,
                           uint64_t *id);

/**
 * Gives one unit an order, or several as a squad.
 */
GsResult gs_simulation_send(struct GsSimulation *simulation,
                            const uint64_t *units,
                            size_t count,
                            const struct GsOrder *order);

/**
 * Makes units idle.
 */
GsResult gs_simulation_stop(struct GsSimulation *simulation, const uint64_t *units, size_t count);

/**
 * Removes units.
 */
GsResult gs_simulation_remove(struct GsSimulation *simulation, const uint64_t *units, size_t count);

/**
 * Has units hold position, or releases them.
 */
GsResult gs_simulation_hold(struct GsSimulation *simulation,
                            const uint64_t *units,
                            size_t count,
                            bool hold);

/**
 * Makes a rectangle of one of its grids solid or open, as a building goes up or comes down.
 */
GsResult gs_simulation_fill_solid(struct GsSimulation *simulation,
                                  uint32_t grid_number,
                                  struct GsRect rect,
                                  bool solid);

/**
 * Why the last call on this thread that failed did so. It is never NULL, and holds until the next
 * one fails.
 */
const char *gs_error_message(void);

/**
 * Computes the costs of going to `source` or, if `outwards`, of coming from it. `options` may be
 * NULL; their `max_cost` leaves out all that costs more.
 */
GsResult gs_field_new(struct GsSolver *solver,
                      const struct GsGrid *grid,
                      const struct GsOptions *options,
                      const struct GsGoal *source,
                      bool outwards,
                      struct GsField **out);

/**
 * Frees it. NULL is allowed.
 */
void gs_field_free(struct GsField *field);

/**
 * Gives each position's cost, which is infinite without a path, and the position that is one move
 * nearer to the source, which is itself on the source and without a path. Either output may be
 * NULL, and neither may overlap `positions`.
 */
GsResult gs_field_read(const struct GsField *field,
                       const struct GsCell *positions,
                       size_t count,
                       double *costs,
                       struct GsCell *next);

/**
 * Whether no edit to the grid that it was computed on can have changed it.
 */
GsResult gs_field_is_current(const struct GsField *field, const struct GsGrid *grid, bool *current);

/**
 * Makes a grid from a weight for each cell, row by row: from 0 to 1,000,000, or INFINITY where it
 * is solid. With a `count` of 0, every cell is open and weighs 1.
 */
GsResult gs_grid_new(struct GsRect bounds, const float *weights, size_t count, struct GsGrid **out);

/**
 * Reads a map file, in the format that its extension names. `legend` is NULL, or says what symbols
 * mean, as "F=1.5,W=solid" does.
 */
GsResult gs_grid_load(const char *path, const char *legend, struct GsGrid **out);

/**
 * Makes a grid that is edited apart from this one. It is cheap: they share what neither changes.
 */
GsResult gs_grid_clone(const struct GsGrid *grid, struct GsGrid **out);

/**
 * Frees it. NULL is allowed.
 */
void gs_grid_free(struct GsGrid *grid);

/**
 * Its bounds and its revision.
 */
GsResult gs_grid_info(const struct GsGrid *grid, struct GsGridInfo *info);

/**
 * Reads the weight of each cell of `rect`, row by row. It is INFINITY for a cell that is solid or
 * outside the grid.
 */
GsResult gs_grid_read(const struct GsGrid *grid, struct GsRect rect, float *weights, size_t count);

/**
 * Whether a unit can stand at both positions and get from the first to the second. It takes no
 * search. `options` may be NULL.
 */
GsResult gs_grid_connected(const struct GsGrid *grid,
                           const struct GsOptions *options,
                           struct GsCell from,
                           struct GsCell to,
                           bool *connected);

/**
 * Makes any edit, given as a line of a request file, such as
 * {"link": [[3, 4], [90, 70]], "cost": 2}. In every edit, a rectangle is clipped to the grid.
 */
GsResult gs_grid_apply(struct GsGrid *grid, const char *json);

/**
 * Makes a rectangle solid or open. Its cells keep their weights.
 */
GsResult gs_grid_fill_solid(struct GsGrid *grid, struct GsRect rect, bool solid);

/**
 * Sets the weight of a rectangle, solid cells included.
 */
GsResult gs_grid_fill_weight(struct GsGrid *grid, struct GsRect rect, float weight);

/**
 * Replaces the cells of a rectangle, from weights as gs_grid_new() takes them.
 */
GsResult gs_grid_paste(struct GsGrid *grid, struct GsRect rect, const float *weights, size_t count);

/**
 * Sets the height of each cell of a rectangle, row by row.
 */
GsResult gs_grid_paste_heights(struct GsGrid *grid,
                               struct GsRect rect,
                               const float *heights,
                               size_t count);

/**
 * Sets the value of each cell of a rectangle in a cost map, row by row. The edit `paint` creates a
 * cost map.
 */
GsResult gs_grid_paste_costs(struct GsGrid *grid,
                             const char *cost_map,
                             struct GsRect rect,
                             const float *costs,
                             size_t count);

/**
 * Builds an index for each of its movers, which speeds searches up and survives every edit.
 * `options` may be NULL; of them it reads those of an index, such as `removable` and `labels`.
 */
GsResult gs_grid_prepare(struct GsGrid *grid,
                         struct GsSolver *solver,
                         const struct GsOptions *options);

/**
 * Spends up to `budget` on the repairs that edits have left in the index, and says whether it is
 * whole again. Searches are exact without this, only slower.
 */
GsResult gs_grid_mend_index(struct GsGrid *grid,
                            struct GsSolver *solver,
                            uint64_t budget,
                            bool *whole);

/**
 * A hash for peers to compare, which is cheap enough for every tick.
 */
GsResult gs_grid_digest(const struct GsGrid *grid, uint64_t *digest);

/**
 * Saves it as a snapshot, which any host, machine and later release can restore.
 */
GsResult gs_grid_save(const struct GsGrid *grid, struct GsBytes *bytes);

/**
 * Makes the grid that was saved. An index that was in use is built again on the solver's threads.
 */
GsResult gs_grid_restore(const uint8_t *data,
                         size_t length,
                         struct GsSolver *solver,
                         struct GsGrid **out);

/**
 * Reads options from a JSON object with the keys of a request file, such as
 * {"size": [2, 2], "blocked_by": ["water"], "max": 1.5, "partial": true}.
 *
 * The grid gains their mover if it is new, so peers make the same options in the same order, and
 * before preparing. Options are refused by a grid that lacks their mover or layers.
 *
 * `grid` is NULL for options that only a simulation's units and orders take.
 */
GsResult gs_options_new(struct GsGrid *grid, const char *json, struct GsOptions **out);

/**
 * Frees them. NULL is allowed.
 */
void gs_options_free(struct GsOptions *options);

/**
 * Makes an empty queue. `options` may be NULL.
 */
GsResult gs_queue_new(const struct GsQueueOptions *options, struct GsQueue **out);

/**
 * Makes a queue with exactly the same future, suspended searches included, to roll back to.
 */
GsResult gs_queue_clone(const struct GsQueue *queue, struct GsQueue **out);

/**
 * Frees it. NULL is allowed.
 */
void gs_queue_free(struct GsQueue *queue);

/**
 * Gives a request a slot. `grid` is the one that it will be searched on.
 */
GsResult gs_queue_submit(struct GsQueue *queue,
                         const struct GsGrid *grid,
                         const struct GsSubmission *submission,
                         struct GsTicket *ticket);

/**
 * Works on the pending requests until none is left or `budget` is spent. A budget counts work and
 * never time, and may be GS_UNLIMITED. A search that runs out goes on in a later tick.
 */
GsResult gs_queue_tick(struct GsQueue *queue,
                       struct GsSolver *solver,
                       const struct GsGrid *const *grids,
                       size_t grid_count,
                       uint64_t budget);

/**
 * Takes the routes of every finished request, in the order of delivery, and frees their slots.
 */
GsResult gs_queue_drain(struct GsQueue *queue, struct GsRoutes *routes);

/**
 * Says how far a request has come.
 */
GsResult gs_queue_poll(const struct GsQueue *queue, struct GsTicket ticket, GsProgress *progress);

/**
 * Forgets a request, pending or finished, and frees its slot. One that is gone is stale.
 */
GsResult gs_queue_release(struct GsQueue *queue, struct GsTicket ticket);

/**
 * Finishes every pending request as cancelled, as for a change of scene.
 */
GsResult gs_queue_cancel_all(struct GsQueue *queue);

/**
 * Its depth, waiting time and work.
 */
GsResult gs_queue_stats(const struct GsQueue *queue, struct GsQueueStats *stats);

/**
 * A hash for peers to compare, which is cheap enough for every tick.
 */
GsResult gs_queue_digest(const struct GsQueue *queue, uint64_t *digest);

/**
 * Saves it as a snapshot, and disturbs nothing. Suspended searches are not stored, so when a peer
 * joins from it, all others call gs_queue_restart_searches() between the same two ticks.
 */
GsResult gs_queue_save(const struct GsQueue *queue, struct GsBytes *bytes);

/**
 * Drops every suspended search. Their requests keep their turns and begin again.
 */
GsResult gs_queue_restart_searches(struct GsQueue *queue);

/**
 * Makes the queue that was saved, with the same tickets.
 */
GsResult gs_queue_restore(const uint8_t *data, size_t length, struct GsQueue **out);

/**
 * Makes one with no routes.
 */
GsResult gs_routes_new(struct GsRoutes **out);

/**
 * Frees it. NULL is allowed.
 */
void gs_routes_free(struct GsRoutes *routes);

/**
 * Lends its columns, until it is next filled or freed.
 */
GsResult gs_routes_view(const struct GsRoutes *routes, struct GsRoutesView *view);

/**
 * Makes one with no units, on a clone of `grid`, which is its grid 0.
 */
GsResult gs_simulation_new(const struct GsGrid *grid, struct GsSimulation **out);

/**
 * Makes one with exactly the same future, to roll back to. They share what neither changes.
 */
GsResult gs_simulation_clone(const struct GsSimulation *simulation, struct GsSimulation **out);

/**
 * Frees it. NULL is allowed.
 */
void gs_simulation_free(struct GsSimulation *simulation);

/**
 * Adds a clone of `grid`, such as a team's view of the map, and gives its number.
 */
GsResult gs_simulation_add_grid(struct GsSimulation *simulation,
                                const struct GsGrid *grid,
                                uint32_t *number);

/**
 * Makes a clone of one of its grids as that is now, to search on or to read.
 */
GsResult gs_simulation_grid(const struct GsSimulation *simulation,
                            uint32_t number,
                            struct GsGrid **out);

/**
 * Sets how much time a step is, in the unit of speeds. It is 0.05 at first.
 */
GsResult gs_simulation_set_step_time(struct GsSimulation *simulation, double time);

/**
 * Sets the most work that a step spends on searches. Units then set off a step or more after their
 * order. With GS_UNLIMITED, as at first, each has its path at once.
 */
GsResult gs_simulation_set_budget(struct GsSimulation *simulation, uint64_t budget);

/**
 * Moves the units by one step, on the solver's threads.
 */
GsResult gs_simulation_step(struct GsSimulation *simulation, struct GsSolver *solver);

/**
 * Plays the bytes of a script as `gridswarm simulate` does: its lines, and then on until the units
 * have come to rest, but for no more than `most_steps` in all.
 */
GsResult gs_simulation_play(struct GsSimulation *simulation,
                            struct GsSolver *solver,
                            const uint8_t *script,
                            size_t length,
                            uint64_t most_steps);

/**
 * Counts its steps, units and events.
 */
GsResult gs_simulation_info(const struct GsSimulation *simulation, struct GsSimulationInfo *info);

/**
 * A hash for peers to compare, which is cheap enough for every step.
 */
GsResult gs_simulation_digest(const struct GsSimulation *simulation, uint64_t *digest);

/**
 * Saves it as a snapshot, and disturbs nothing. Suspended searches are not stored, so when a peer
 * joins from it, all others apply {"restart": true} before the same step.
 */
GsResult gs_simulation_save(const struct GsSimulation *simulation, struct GsBytes *bytes);

/**
 * Makes the simulation that any host saved. An index is built again on the solver's threads.
 */
GsResult gs_simulation_restore(const uint8_t *data,
                               size_t length,
                               struct GsSolver *solver,
                               struct GsSimulation **out);

/**
 * Makes a solver that works on so many threads, the calling one included. 0 means one a core.
 */
GsResult gs_solver_new(uint32_t threads, struct GsSolver **out);

/**
 * Frees it, and returns once its threads have ended. NULL is allowed.
 */
void gs_solver_free(struct GsSolver *solver);

/**
 * How many threads it works on.
 */
GsResult gs_solver_threads(const struct GsSolver *solver, uint32_t *threads);

/**
 * Finds a path from each start to the goal beside it, in parallel. `options` may be NULL.
 */
GsResult gs_solve(struct GsSolver *solver,
                  const struct GsGrid *grid,
                  const struct GsOptions *options,
                  const struct GsCell *starts,
                  const struct GsCell *goals,
                  size_t count,
                  struct GsRoutes *routes);

/**
 * Finds a path from each start to one goal of any kind, by a search that they share. `options` may
 * be NULL.
 */
GsResult gs_solve_group(struct GsSolver *solver,
                        const struct GsGrid *grid,
                        const struct GsOptions *options,
                        const struct GsCell *starts,
                        size_t count,
                        const struct GsGoal *goal,
                        struct GsRoutes *routes);

/**
 * Fills `costs` with what the cheapest path from each source to each target costs, a row a source.
 * It is infinite without a path. `cost_count` is the product of the other two counts. `options` may
 * be NULL; a table takes those of a mover, `pays` and `max_cost`.
 */
GsResult gs_distances(struct GsSolver *solver,
                      const struct GsGrid *grid,
                      const struct GsOptions *options,
                      const struct GsCell *sources,
                      size_t source_count,
                      const struct GsCell *targets,
                      size_t target_count,
                      double *costs,
                      size_t cost_count);

/**
 * Fills the arrays with every unit, and gives their count.
 */
GsResult gs_simulation_units(const struct GsSimulation *simulation,
                             const struct GsUnitColumns *columns,
                             size_t *count);

/**
 * Fills an array with the events of the last step, and gives their count. `event_size` is
 * sizeof(GsEvent).
 */
GsResult gs_simulation_events(const struct GsSimulation *simulation,
                              struct GsEvent *events,
                              size_t event_size,
                              size_t capacity,
                              size_t *count);

/**
 * Finds the units whose bodies are at most `distance` from `point`, in an order that is the same on
 * every peer. `count` gets how many there are, of which `units` gets as many as fit.
 */
GsResult gs_simulation_near(const struct GsSimulation *simulation,
                            struct GsPoint point,
                            double distance,
                            uint64_t *units,
                            size_t capacity,
                            size_t *count);

/**
 * Gives the enemy whose edge is nearest to a unit's own and within `distance`, or GS_NO_UNIT.
 */
GsResult gs_simulation_nearest_enemy(const struct GsSimulation *simulation,
                                     uint64_t unit,
                                     double distance,
                                     uint64_t *enemy);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
