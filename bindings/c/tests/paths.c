/* Grids, batches, flow fields and the queue: their answers, and their misuse. */
#include <math.h>
#include <pthread.h>

#include "expect.h"

static GsSolver *solver;
static GsRoutes *routes;
static GsBytes *bytes;

static bool near(double cost, double right) { return fabs(cost - right) < 1e-4; }
static bool is_at(GsCell cell, int x, int y) { return cell.x == x && cell.y == y; }
static GsGoal goal_at(int x, int y) { return (GsGoal){.size = sizeof(GsGoal), .cell = {x, y}}; }

static GsRoutesView view_of(const GsRoutes *all) {
  GsRoutesView view = {.size = sizeof view};
  OK(gs_routes_view(all, &view));
  return view;
}

static uint64_t digest_of(const GsGrid *grid) {
  uint64_t digest;
  OK(gs_grid_digest(grid, &digest));
  return digest;
}

static double cost_of(const GsGrid *grid, const GsOptions *options, GsCell start, GsCell goal) {
  OK(gs_solve(solver, grid, options, &start, &goal, 1, routes));
  return view_of(routes).costs[0];
}

/* Five columns from -1, and three rows. A wall in column 1 has a swamp for its gap, in row 2. */
static GsGrid *yard(void) {
  const float weights[] = {1, 1, INFINITY, 1, 1, 1, 1, INFINITY, 1, 1, 1, 1, 3, 1, 1};
  GsGrid *grid;
  OK(gs_grid_new((GsRect){-1, 0, 5, 3}, weights, COUNT(weights), &grid));
  return grid;
}

static void a_batch_gives_each_request_its_status_cost_and_path(void) {
  GsGrid *grid = yard();
  const GsCell starts[] = {{0, 0}, {0, 0}, {1, 0}, {9, 9}}, goals[] = {{2, 0}, {1, 1}, {0, 0}, {0, 0}};
  OK(gs_solve(solver, grid, NULL, starts, goals, COUNT(starts), routes));
  GsRoutesView view = view_of(routes);
  EXPECT(view.count == 4 && view.tickets == NULL);
  EXPECT(view.statuses[0] == GS_STATUS_FOUND && view.statuses[1] == GS_STATUS_UNREACHABLE);
  EXPECT(view.statuses[2] == GS_STATUS_START_BLOCKED && view.statuses[3] == GS_STATUS_OUT_OF_BOUNDS);
  EXPECT(near(view.costs[0], 8) && isinf(view.costs[1]) && view.work[0] > 0);
  EXPECT(view.offsets[0] == 0 && view.offsets[1] == 4 && view.offsets[4] == 4);
  EXPECT(is_at(view.waypoints[1], 0, 2) && is_at(view.targets[0], 2, 0) && !view.by_link[0]);

  OK(gs_grid_apply(grid, "{\"link\": [[0, 0], [3, 0]], \"cost\": 2}"));
  EXPECT(near(cost_of(grid, NULL, starts[0], goals[0]), 3));
  view = view_of(routes);
  EXPECT(view.count == 1 && view.by_link[0] && !view.by_link[1]);
  OK(gs_solve(solver, grid, NULL, NULL, NULL, 0, routes));
  EXPECT(view_of(routes).count == 0 && view_of(routes).offsets[0] == 0);
  gs_grid_free(grid);
}

static void edits_and_options_change_the_answers(void) {
  GsGrid *grid = yard();
  GsOptions *wary, *goat, *relaxed;
  const GsCell west = {0, 2}, east = {2, 2};
  const GsRect gap = {1, 2, 1, 1};
  const float five = 5, two = 2;
  OK(gs_grid_apply(grid, "{\"paint\": [0, 0, 1, 1], \"cost_map\": \"threat\", \"value\": 0}"));
  OK(gs_options_new(grid, "{\"pays\": {\"threat\": 2}}", &wary));
  OK(gs_options_new(grid, "{\"max_climb\": 1}", &goat));
  OK(gs_options_new(grid, "{\"corners\": \"relaxed\"}", &relaxed));
  OK(gs_grid_prepare(grid, solver, NULL));
  EXPECT(near(cost_of(grid, relaxed, (GsCell){0, 1}, (GsCell){2, 1}), 4 + sqrt(2)));

  OK(gs_grid_fill_weight(grid, gap, 0.5f));
  OK(gs_grid_paste_costs(grid, "threat", gap, &five, 1));
  OK(gs_grid_paste_heights(grid, gap, &two, 1));
  bool whole = false, connected = true;
  OK(gs_grid_mend_index(grid, solver, GS_UNLIMITED, &whole));
  EXPECT(whole && near(cost_of(grid, NULL, west, east), 1.5));
  EXPECT(near(cost_of(grid, wary, west, east), 11.5) && isinf(cost_of(grid, goat, west, east)));
  OK(gs_grid_connected(grid, goat, west, east, &connected));
  EXPECT(!connected);

  float read[3];
  OK(gs_grid_paste(grid, gap, &two, 1));
  OK(gs_grid_fill_solid(grid, (GsRect){2, 2, 9, 9}, true));
  OK(gs_grid_read(grid, (GsRect){0, 2, 3, 1}, read, COUNT(read)));
  EXPECT(read[0] == 1 && read[1] == 2 && isinf(read[2]));
  GsGridInfo info = {.size = sizeof info};
  OK(gs_grid_info(grid, &info));
  EXPECT(info.bounds.x == -1 && info.bounds.width == 5 && info.revision == 6);
  gs_options_free(wary);
  gs_options_free(goat);
  gs_options_free(relaxed);
  gs_grid_free(grid);
}

static void a_group_and_a_field_take_every_kind_of_goal(void) {
  GsGrid *grid = yard();
  GsOptions *beside;
  OK(gs_grid_apply(grid, "{\"mark\": [3, 2, 1, 1], \"layer\": \"ore\"}"));
  OK(gs_options_new(grid, "{\"max\": 1}", &beside));
  const GsCell starts[] = {{0, 2}, {-1, 2}}, ore = {3, 2};
  const GsGoal goals[] = {
      goal_at(3, 2),
      {.size = sizeof(GsGoal), .kind = GS_GOAL_KIND_RECT, .rect = {3, 2, 1, 1}},
      {.size = sizeof(GsGoal), .kind = GS_GOAL_KIND_CELLS, .cells = &ore, .cell_count = 1},
      {.size = sizeof(GsGoal), .kind = GS_GOAL_KIND_LAYER, .layer = "ore"},
  };
  for (size_t kind = 0; kind < COUNT(goals); kind++) {
    OK(gs_solve_group(solver, grid, beside, starts, COUNT(starts), &goals[kind], routes));
    GsRoutesView view = view_of(routes);
    EXPECT(view.count == 2 && near(view.costs[0], 4) && near(view.costs[1], 5));
    EXPECT(is_at(view.targets[1], 3, 2));
  }

  GsField *towards, *outwards;
  const GsGoal swamp = goal_at(1, 2);
  const GsCell positions[] = {{0, 2}, {1, 2}, {1, 0}};
  double costs[3];
  GsCell next[3];
  bool current = false;
  OK(gs_field_new(solver, grid, NULL, &swamp, false, &towards));
  OK(gs_field_new(solver, grid, NULL, &swamp, true, &outwards));
  OK(gs_field_read(towards, positions, 3, costs, next));
  EXPECT(near(costs[0], 3) && costs[1] == 0 && isinf(costs[2]));
  EXPECT(is_at(next[0], 1, 2) && is_at(next[1], 1, 2) && is_at(next[2], 1, 0));
  OK(gs_field_read(outwards, positions, 1, costs, NULL));
  OK(gs_field_is_current(towards, grid, &current));
  EXPECT(near(costs[0], 1) && current);
  OK(gs_grid_fill_solid(grid, (GsRect){0, 0, 1, 1}, true));
  OK(gs_field_is_current(towards, grid, &current));
  EXPECT(!current);
  gs_field_free(towards);
  gs_field_free(outwards);
  gs_options_free(beside);
  gs_grid_free(grid);
}

static void a_table_has_a_row_for_each_source(void) {
  GsGrid *grid = yard();
  GsOptions *short_trips, *labels;
  const GsCell sources[] = {{0, 2}, {1, 2}}, targets[] = {{1, 2}, {1, 0}, {-1, 2}};
  double costs[6];
  OK(gs_distances(solver, grid, NULL, sources, 2, targets, 3, costs, 6));
  EXPECT(near(costs[0], 3) && isinf(costs[1]) && near(costs[2], 1) && costs[3] == 0 && near(costs[5], 2));
  OK(gs_options_new(grid, "{\"max_cost\": 2}", &short_trips));
  OK(gs_distances(solver, grid, short_trips, sources, 2, targets, 3, costs, 6));
  EXPECT(isinf(costs[0]) && near(costs[5], 2));
  FAILS(MISUSE, "2 by 3", gs_distances(solver, grid, NULL, sources, 2, targets, 3, costs, 5));

  OK(gs_grid_fill_weight(grid, (GsRect){1, 2, 1, 1}, 1));
  OK(gs_options_new(grid, "{\"labels\": true}", &labels));
  OK(gs_grid_prepare(grid, solver, labels));
  OK(gs_distances(solver, grid, NULL, sources, 2, targets, 3, costs, 6));
  EXPECT(near(costs[0], 1) && isinf(costs[1]) && near(costs[5], 2));
  gs_options_free(labels);
  gs_options_free(short_trips);
  gs_grid_free(grid);
}

static void a_grid_is_loaded_cloned_saved_and_restored(const char *map) {
  GsGrid *grid, *clone, *restored;
  float weight;
  const uint8_t *data;
  size_t length;
  OK(gs_grid_load(map, "F=2.5", &grid));
  OK(gs_grid_read(grid, (GsRect){1, 0, 1, 1}, &weight, 1));
  EXPECT(weight == 2.5f);
  OK(gs_grid_prepare(grid, solver, NULL));
  OK(gs_grid_clone(grid, &clone));
  OK(gs_grid_save(grid, bytes));
  OK(gs_grid_fill_solid(grid, (GsRect){0, 0, 1, 1}, true));
  OK(gs_bytes_view(bytes, &data, &length));
  OK(gs_grid_restore(data, length, solver, &restored));
  EXPECT(digest_of(restored) == digest_of(clone) && digest_of(clone) != digest_of(grid));
  gs_grid_free(restored);

  GsQueue *queue;
  FAILS(SNAPSHOT, "", gs_grid_restore(data, length - 1, solver, &restored));
  FAILS(SNAPSHOT, "holds a grid", gs_queue_restore(data, length, &queue));
  FAILS(FILE, "nowhere.map", gs_grid_load("nowhere.map", NULL, &restored));
  EXPECT(restored == NULL && queue == NULL);
  gs_grid_free(grid);
  gs_grid_free(clone);
}

static GsProgress progress_of(const GsQueue *queue, GsTicket ticket) {
  GsProgress progress;
  OK(gs_queue_poll(queue, ticket, &progress));
  return progress;
}

/* Ticks until nothing is pending, and returns the digest. */
static uint64_t finish(GsQueue *queue, const GsGrid *const grids[2]) {
  GsQueueStats stats = {.size = sizeof stats};
  uint64_t digest;
  do {
    OK(gs_queue_tick(queue, solver, grids, 2, 100));
    OK(gs_queue_stats(queue, &stats));
  } while (stats.pending > 0);
  OK(gs_queue_digest(queue, &digest));
  return digest;
}

static void a_queue_keeps_to_its_budget_and_rolls_back(void) {
  GsGrid *small = yard(), *open;
  GsOptions *slow;
  GsQueue *queue, *clone, *restored;
  OK(gs_grid_new((GsRect){0, 0, 24, 24}, NULL, 0, &open));
  OK(gs_options_new(open, "{\"algorithm\": \"dijkstra\"}", &slow));
  OK(gs_queue_new(&(GsQueueOptions){.size = sizeof(GsQueueOptions), .slots = 3}, &queue));
  const GsGrid *const grids[] = {small, open};
  const GsCell starts[] = {{0, 0}, {0, 1}};
  const GsGoal far = goal_at(23, 0), close = goal_at(0, 2);
  const GsSubmission trip = {.size = sizeof trip, .starts = starts, .start_count = 1, .goal = &far,
                             .options = slow, .key = 7, .tag = 70, .grid_number = 1, .replace = true};
  const GsSubmission squad = {.size = sizeof squad, .starts = starts, .start_count = 2,
                              .goal = &close, .tag = 80, .priority = GS_DEFAULT_PRIORITY};
  GsTicket replaced, long_one, short_one, spare;
  OK(gs_queue_submit(queue, open, &trip, &replaced));
  OK(gs_queue_submit(queue, open, &trip, &long_one));
  OK(gs_queue_submit(queue, small, &squad, &short_one));
  OK(gs_queue_submit(queue, small, &squad, &spare));
  FAILS(QUEUE_FULL, "3 slots", gs_queue_submit(queue, small, &squad, &spare));
  OK(gs_queue_release(queue, spare));
  FAILS(STALE, "ticket", gs_queue_release(queue, spare));
  EXPECT(progress_of(queue, replaced) == GS_PROGRESS_GONE);
  EXPECT(progress_of(queue, long_one) == GS_PROGRESS_WAITING);
  OK(gs_queue_tick(queue, solver, grids, 2, 300));
  EXPECT(progress_of(queue, long_one) == GS_PROGRESS_SEARCHING);
  EXPECT(progress_of(queue, short_one) == GS_PROGRESS_FINISHED);

  const uint8_t *data;
  size_t length;
  OK(gs_queue_clone(queue, &clone));
  OK(gs_queue_save(queue, bytes));
  OK(gs_bytes_view(bytes, &data, &length));
  OK(gs_queue_restore(data, length, &restored));
  GsQueue *joined;
  OK(gs_queue_clone(queue, &joined));
  OK(gs_queue_restart_searches(joined));
  EXPECT(finish(queue, grids) == finish(clone, grids));
  EXPECT(finish(joined, grids) == finish(restored, grids));

  OK(gs_queue_drain(queue, routes));
  GsRoutesView view = view_of(routes);
  EXPECT(view.count == 3 && near(view.costs[0], 2) && near(view.costs[1], 1) && near(view.costs[2], 23));
  EXPECT(view.tags[1] == 80 && view.tags[2] == 70 && view.tickets[2].key == 7);
  OK(gs_queue_submit(queue, small, &squad, &spare));
  OK(gs_queue_cancel_all(queue));
  OK(gs_queue_drain(queue, routes));
  EXPECT(view_of(routes).count == 2 && view_of(routes).statuses[1] == GS_STATUS_CANCELLED);
  FAILS(MISUSE, "NULL", gs_queue_tick(queue, solver, (const GsGrid *[]){small, NULL}, 2, 100));
  gs_queue_free(queue);
  gs_queue_free(clone);
  gs_queue_free(joined);
  gs_queue_free(restored);
  gs_options_free(slow);
  gs_grid_free(small);
  gs_grid_free(open);
}

static void misuse_is_refused_and_changes_nothing(void) {
  GsGrid *grid = yard(), *other = yard(), *none;
  GsOptions *large, *unmade;
  GsSolver *crowded;
  const uint64_t before = digest_of(grid);
  const GsCell cell = {0, 0};
  const GsRect two = {0, 0, 2, 1};
  float weights[] = {1, NAN};
  FAILS(MISUSE, "2 values", gs_grid_new((GsRect){0, 0, 3, 3}, weights, 2, &none));
  FAILS(MISUSE, "`weights` is NULL", gs_grid_new(two, NULL, 2, &none));
  FAILS(REFUSED, "too large", gs_grid_new((GsRect){0, 0, 1u << 30, 1u << 30}, NULL, 0, &none));
  FAILS(REFUSED, "NaN", gs_grid_paste(grid, two, weights, 2));
  FAILS(MISUSE, "1 values", gs_grid_paste_heights(grid, two, weights, 1));
  FAILS(MISUSE, "1 values", gs_grid_read(grid, two, weights, 1));
  FAILS(REFUSED, "coordinate", gs_grid_read(grid, (GsRect){INT32_MAX, 0, 2, 1}, weights, 2));
  FAILS(REFUSED, "threat", gs_grid_paste_costs(grid, "threat", two, weights, 2));
  FAILS(REFUSED, "blok", gs_grid_apply(grid, "{\"blok\": [0, 0, 1, 1]}"));
  FAILS(MISUSE, "UTF-8", gs_grid_apply(grid, "\xff"));
  FAILS(REFUSED, "colour", gs_options_new(grid, "{\"colour\": 1}", &unmade));
  FAILS(REFUSED, "min", gs_options_new(grid, "{\"size\": 2, \"min\": 3, \"max\": 1}", &unmade));
  FAILS(MISUSE, "threads", gs_solver_new(UINT32_MAX, &crowded));
  FAILS(MISUSE, "items", gs_solve(solver, grid, NULL, &cell, &cell, SIZE_MAX, routes));
  OK(gs_options_new(other, "{\"size\": [2, 2]}", &large));
  FAILS(REFUSED, "another grid", gs_solve(solver, grid, large, &cell, &cell, 1, routes));
  GsGoal goal = {.size = sizeof goal, .kind = 9};
  FAILS(MISUSE, "GsGoalKind", gs_solve_group(solver, grid, NULL, &cell, 1, &goal, routes));
  goal.kind = GS_GOAL_KIND_LAYER;
  FAILS(MISUSE, "goal->layer", gs_solve_group(solver, grid, NULL, &cell, 1, &goal, routes));
  EXPECT(digest_of(grid) == before && none == NULL && unmade == NULL);
  gs_options_free(large);
  gs_grid_free(grid);
  gs_grid_free(other);
}

static void structs_of_earlier_and_later_versions_are_understood(void) {
  GsGrid *grid = yard();
  const GsCell start = {0, 0};
  struct {
    GsGoal goal;
    uint64_t added;
  } later = {goal_at(0, 2), 0};
  later.goal.size = sizeof later;
  OK(gs_solve_group(solver, grid, NULL, &start, 1, &later.goal, routes));
  later.added = 1;
  FAILS(MISUSE, "later", gs_solve_group(solver, grid, NULL, &start, 1, &later.goal, routes));

  GsRoutesView earlier = {.size = offsetof(GsRoutesView, work)};
  OK(gs_routes_view(routes, &earlier));
  EXPECT(near(earlier.costs[0], 2) && earlier.work == NULL);
  FAILS(MISUSE, "sizeof", gs_routes_view(routes, &(GsRoutesView){0}));
  gs_grid_free(grid);
}

static void *search_and_fail(void *grid) {
  GsSolver *own;
  GsRoutes *found;
  OK(gs_solver_new(1, &own));
  OK(gs_routes_new(&found));
  OK(gs_solve(own, grid, NULL, &(GsCell){0, 0}, &(GsCell){2, 0}, 1, found));
  EXPECT(near(view_of(found).costs[0], 8));
  FAILS(MISUSE, "`routes`", gs_routes_view(NULL, NULL));
  gs_routes_free(found);
  gs_solver_free(own);
  return NULL;
}

static void threads_share_a_grid_and_have_messages_of_their_own(void) {
  GsGrid *grid = yard();
  pthread_t threads[3];
  FAILS(MISUSE, "`json`", gs_grid_apply(grid, NULL));
  for (size_t at = 0; at < COUNT(threads); at++)
    EXPECT(pthread_create(&threads[at], NULL, search_and_fail, grid) == 0);
  for (size_t at = 0; at < COUNT(threads); at++)
    EXPECT(pthread_join(threads[at], NULL) == 0);
  EXPECT(strstr(gs_error_message(), "`json`") != NULL);
  gs_grid_free(grid);
}

int main(int count, char **arguments) {
  uint32_t threads;
  EXPECT(count == 2 && gs_abi_version() == GS_ABI_VERSION && gs_version()[0] != 0);
  EXPECT(gs_algorithm_version() >= 3 && gs_snapshot_version() >= 3);
  OK(gs_solver_new(2, &solver));
  OK(gs_solver_threads(solver, &threads));
  EXPECT(threads == 2);
  OK(gs_routes_new(&routes));
  OK(gs_bytes_new(&bytes));
  a_batch_gives_each_request_its_status_cost_and_path();
  edits_and_options_change_the_answers();
  a_group_and_a_field_take_every_kind_of_goal();
  a_table_has_a_row_for_each_source();
  a_grid_is_loaded_cloned_saved_and_restored(arguments[1]);
  a_queue_keeps_to_its_budget_and_rolls_back();
  misuse_is_refused_and_changes_nothing();
  structs_of_earlier_and_later_versions_are_understood();
  threads_share_a_grid_and_have_messages_of_their_own();
  gs_bytes_free(bytes);
  gs_routes_free(routes);
  gs_solver_free(solver);
  return 0;
}
