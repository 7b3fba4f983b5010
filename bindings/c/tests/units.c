/* A simulation: typed commands against their JSON, events, columns, rollback and misuse. */
#include <math.h>

#include "expect.h"

static GsSolver *solver;

static GsSimulation *open_field(void) {
  GsGrid *grid;
  GsSimulation *game;
  OK(gs_grid_new((GsRect){0, 0, 32, 16}, NULL, 0, &grid));
  OK(gs_simulation_new(grid, &game));
  uint32_t number;
  OK(gs_simulation_add_grid(game, grid, &number));
  EXPECT(number == 1);
  gs_grid_free(grid);
  return game;
}

static uint64_t digest_of(const GsSimulation *game) {
  uint64_t digest;
  OK(gs_simulation_digest(game, &digest));
  return digest;
}

static GsUnit soldier(double x, double y, uint32_t team) {
  return (GsUnit){.size = sizeof(GsUnit), .position = {x, y}, .radius = 0.4, .speed = 4, .team = team};
}

static uint64_t add(GsSimulation *game, GsUnit unit) {
  uint64_t id;
  OK(gs_simulation_add(game, &unit, &id));
  return id;
}

/* The typed call has changed `typed` as the line changes `written`. */
#define SAME(call, line)                                                                           \
  do {                                                                                             \
    const uint64_t before = digest_of(typed);                                                      \
    OK(call);                                                                                      \
    OK(gs_simulation_apply(written, solver, line, &added));                                        \
    EXPECT(digest_of(typed) == digest_of(written) && digest_of(typed) != before);                  \
  } while (0)

static void each_typed_command_is_its_line_of_a_script(void) {
  GsSimulation *typed = open_field(), *written = open_field();
  GsOptions *relaxed, *beside;
  OK(gs_options_new(NULL, "{\"corners\": \"relaxed\"}", &relaxed));
  OK(gs_options_new(NULL, "{\"max\": 1.5}", &beside));
  uint64_t id, added;
  const uint64_t units[] = {0, 1, 2};
  const GsUnit first = soldier(2.5, 2.5, 0), second = soldier(2.5, 4.5, 0);
  const GsUnit tank = {.size = sizeof tank, .position = {9.5, 9.5}, .radius = 0.7, .speed = 3,
                       .heading = 90, .mover = relaxed, .tag = 77, .team = 2, .mass = 5,
                       .turn_rate = 120, .acceleration = 8, .collision_group = 3, .grid = 1,
                       .collides_apart = true, .hold = true, .slowed_by_weights = true};
  SAME(gs_simulation_add(typed, &first, &id), "{\"add\": [2.5, 2.5]}");
  SAME(gs_simulation_add(typed, &second, &id), "{\"add\": [2.5, 4.5]}");
  SAME(gs_simulation_add(typed, &tank, &id),
       "{\"add\": [9.5, 9.5], \"radius\": 0.7, \"speed\": 3, \"heading\": 90, \"corners\": \"relaxed\","
       "\"tag\": 77, \"team\": 2, \"mass\": 5, \"turn_rate\": 120, \"acceleration\": 8,"
       "\"collision_group\": 3, \"grid\": 1, \"collides_with\": 0, \"hold\": true,"
       "\"slowed_by_weights\": true}");
  EXPECT(id == 2 && added == 2);

  const GsPoint via[] = {{10, 2}};
  const GsGoal barn = {.size = sizeof barn, .kind = GS_GOAL_KIND_RECT, .rect = {20, 2, 3, 3}};
  const GsOrder patrol = {.size = sizeof patrol, .point = {20, 8}, .via = via, .via_count = 1,
                          .patrol = true, .engage = true, .notice = 8, .range = 0.5};
  const GsOrder line = {.size = sizeof line, .point = {20, 8}, .formation = GS_FORMATION_LINE,
                        .facing = {0, 1}, .spacing = 2, .keep_together = true};
  const GsOrder work = {.size = sizeof work, .aim = GS_AIM_GOAL, .goal = &barn, .options = beside,
                        .persist = true, .after = true};
  const GsOrder chase = {.size = sizeof chase, .aim = GS_AIM_CHASE, .other = 1, .distance = 0.3};
  const GsOrder flee = {.size = sizeof flee, .aim = GS_AIM_FLEE, .other = 0, .distance = 6};
  SAME(gs_simulation_send(typed, units, 2, &patrol),
       "{\"send\": [0, 1], \"to\": [20, 8], \"via\": [[10, 2]], \"patrol\": true,"
       "\"engage\": {\"notice\": 8, \"range\": 0.5}}");
  SAME(gs_simulation_send(typed, units, 2, &line),
       "{\"send\": [0, 1], \"to\": [20, 8], \"formation\": \"line\", \"facing\": [0, 1],"
       "\"spacing\": 2, \"keep_together\": true}");
  SAME(gs_simulation_send(typed, units, 1, &work),
       "{\"send\": [0], \"goal\": {\"rect\": [20, 2, 3, 3], \"max\": 1.5}, \"persist\": true,"
       "\"after\": true}");
  SAME(gs_simulation_send(typed, units, 1, &chase), "{\"send\": [0], \"chase\": 1, \"range\": 0.3}");
  SAME(gs_simulation_send(typed, units + 1, 1, &flee), "{\"send\": [1], \"flee\": 0, \"distance\": 6}");
  SAME(gs_simulation_stop(typed, units, 1), "{\"stop\": [0]}");
  SAME(gs_simulation_hold(typed, units + 2, 1, false), "{\"release\": [2]}");
  SAME(gs_simulation_fill_solid(typed, 1, (GsRect){5, 5, 2, 2}, true), "{\"block\": [5, 5, 2, 2], \"grid\": 1}");
  SAME(gs_simulation_remove(typed, units, 1), "{\"remove\": [0]}");
  EXPECT(added == GS_NO_UNIT);

  GsGrid *view;
  float weight;
  OK(gs_simulation_grid(typed, 1, &view));
  OK(gs_grid_read(view, (GsRect){5, 5, 1, 1}, &weight, 1));
  EXPECT(isinf(weight));
  FAILS(MISUSE, "without a grid", gs_grid_prepare(view, solver, relaxed));
  gs_grid_free(view);
  gs_options_free(relaxed);
  gs_options_free(beside);
  gs_simulation_free(typed);
  gs_simulation_free(written);
}

/* Steps until an event of this kind comes. */
static GsEvent await(GsSimulation *game, GsEventKind kind) {
  for (int step = 0; step < 400; step++) {
    GsEvent events[8];
    size_t count;
    OK(gs_simulation_step(game, solver));
    OK(gs_simulation_events(game, events, sizeof *events, COUNT(events), &count));
    for (size_t at = 0; at < count; at++)
      if (events[at].kind == kind)
        return events[at];
  }
  fprintf(stderr, "no event of kind %d came\n", kind);
  exit(1);
}

static void a_fight_shows_in_events_and_columns_and_can_be_rolled_back(void) {
  GsSimulation *game = open_field(), *clone, *restored;
  GsBytes *bytes;
  OK(gs_simulation_set_step_time(game, 0.1));
  OK(gs_simulation_set_budget(game, 5000));
  GsUnit tagged = soldier(12.5, 8.5, 1);
  tagged.tag = 9;
  const uint64_t hero = add(game, soldier(2.5, 8.5, 0)), foe = add(game, tagged);
  const GsOrder attack = {.size = sizeof attack, .point = {16.5, 8.5}, .engage = true, .notice = 4, .range = 1};
  OK(gs_simulation_send(game, &hero, 1, &attack));
  EXPECT(await(game, GS_EVENT_KIND_ANSWERED).status == GS_STATUS_FOUND);
  const GsEvent engaged = await(game, GS_EVENT_KIND_ENGAGED);
  EXPECT(engaged.unit == hero && engaged.enemy == foe);

  uint64_t ids[2], enemies[2], tags[2], found;
  GsPoint positions[2], velocities[2];
  GsUnitState states[2];
  double headings[2];
  size_t count;
  GsUnitColumns columns = {sizeof columns, 2, ids, positions, velocities, headings, states, enemies, tags};
  FAILS(MISUSE, "room for 0 events", gs_simulation_events(game, NULL, sizeof(GsEvent), 0, &count));
  OK(gs_simulation_units(game, &columns, &count));
  EXPECT(count == 2 && ids[1] == foe && tags[1] == 9 && positions[1].x == 12.5 && velocities[1].x == 0);
  EXPECT(states[0] == GS_UNIT_STATE_ENGAGED && states[1] == GS_UNIT_STATE_IDLE && headings[1] == 0);
  EXPECT(enemies[0] == foe && enemies[1] == GS_NO_UNIT && fabs(positions[0].x - 12.5) < 1.81);
  OK(gs_simulation_nearest_enemy(game, foe, 2, &found));
  EXPECT(found == hero);
  OK(gs_simulation_near(game, positions[1], 5, &found, 1, &count));
  EXPECT(count == 2 && found <= foe);

  const uint8_t *data;
  size_t length;
  OK(gs_bytes_new(&bytes));
  OK(gs_simulation_remove(game, &foe, 1));
  OK(gs_simulation_clone(game, &clone));
  OK(gs_simulation_save(game, bytes));
  OK(gs_bytes_view(bytes, &data, &length));
  OK(gs_simulation_restore(data, length, solver, &restored));
  GsSimulation *const peers[] = {game, clone, restored};
  for (size_t peer = 0; peer < COUNT(peers); peer++) {
    EXPECT(await(peers[peer], GS_EVENT_KIND_ARRIVED).unit == hero);
    EXPECT(digest_of(peers[peer]) == digest_of(game));
  }
  GsSimulationInfo info = {.size = sizeof info};
  OK(gs_simulation_info(game, &info));
  EXPECT(info.units == 1 && info.steps > 30 && info.events > 0);
  for (size_t peer = 0; peer < COUNT(peers); peer++)
    gs_simulation_free(peers[peer]);
  gs_bytes_free(bytes);
}

static void misuse_is_refused_and_changes_nothing(void) {
  GsSimulation *game = open_field();
  GsGrid *grid;
  uint64_t both[] = {add(game, soldier(1, 1, 0)), add(game, soldier(3, 3, 0))}, id;
  OK(gs_simulation_remove(game, both + 1, 1));
  const uint64_t before = digest_of(game);
  const GsUnit outside = soldier(99, 1, 0), nowhere = soldier(NAN, 1, 0);
  const char script[] = "{\"add\": [5, 5]}\r\n\r\n{\"stop\": [7]}";
  GsOrder order = {.size = sizeof order, .point = {9, 9}};
  size_t count;
  FAILS(STALE, "1", gs_simulation_send(game, both, 2, &order));
  FAILS(STALE, "1", gs_simulation_remove(game, both, 2));
  FAILS(STALE, "", gs_simulation_nearest_enemy(game, GS_NO_UNIT, 1, &id));
  FAILS(REFUSED, "outside", gs_simulation_add(game, &outside, &id));
  FAILS(REFUSED, "NaN", gs_simulation_add(game, &nowhere, &id));
  FAILS(REFUSED, "time step", gs_simulation_set_step_time(game, -1));
  FAILS(REFUSED, "7", gs_simulation_grid(game, 7, &grid));
  FAILS(REFUSED, "sned", gs_simulation_apply(game, solver, "{\"sned\": [0]}", NULL));
  FAILS(STALE, "line 3", gs_simulation_play(game, solver, (const uint8_t *)script, strlen(script), 9));
  FAILS(MISUSE, "room for 0 units", gs_simulation_units(game, &(GsUnitColumns){.size = sizeof(GsUnitColumns)}, &count));
  FAILS(MISUSE, "event_size", gs_simulation_events(game, NULL, 1, 0, &count));
  FAILS(MISUSE, "`units` is NULL", gs_simulation_stop(game, NULL, 1));
  order.formation = 3;
  FAILS(MISUSE, "GsFormation", gs_simulation_send(game, both, 1, &order));
  order.aim = 4;
  FAILS(MISUSE, "GsAim", gs_simulation_send(game, both, 1, &order));
  EXPECT(digest_of(game) == before);
  gs_simulation_free(game);
}

int main(void) {
  OK(gs_solver_new(2, &solver));
  each_typed_command_is_its_line_of_a_script();
  a_fight_shows_in_events_and_columns_and_can_be_rolled_back();
  misuse_is_refused_and_changes_nothing();
  gs_solver_free(solver);
  return 0;
}
