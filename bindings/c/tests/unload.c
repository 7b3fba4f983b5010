/* Loads the library, uses it and unloads it 100 times, with no thread left after any. It reads
 * /proc, so it is for Linux. */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <gridswarm.h>

#define CALL(name, ...) (__extension__(__typeof__(name) *) dlsym(library, #name))(__VA_ARGS__)

static void expect(bool holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "%s\n", what);
    exit(1);
  }
}

static int threads(void) {
  DIR *tasks = opendir("/proc/self/task");
  int count = 0;
  expect(tasks != NULL, "there is no /proc");
  for (struct dirent *task; (task = readdir(tasks)) != NULL;)
    count += task->d_name[0] != '.';
  closedir(tasks);
  return count;
}

/* Every call that can use threads. */
static void use(void *library) {
  GsSolver *solver;
  GsGrid *grid, *restored;
  GsRoutes *routes;
  GsSimulation *game, *resumed;
  GsBytes *bytes;
  const GsCell starts[] = {{0, 0}, {1, 0}}, goals[] = {{9, 9}, {9, 8}};
  const uint8_t script[] = "{\"prepare\": true}\n{\"add\": [1, 1]}\n{\"send\": [0], \"to\": [8, 8]}";
  const uint8_t *data;
  size_t length;
  bool whole;
  const bool failed = CALL(gs_solver_new, 3, &solver) || CALL(gs_routes_new, &routes) ||
      CALL(gs_bytes_new, &bytes) || CALL(gs_grid_new, (GsRect){0, 0, 10, 10}, NULL, 0, &grid) ||
      CALL(gs_simulation_new, grid, &game) || CALL(gs_grid_prepare, grid, solver, NULL) ||
      CALL(gs_grid_fill_weight, grid, (GsRect){0, 4, 10, 1}, 0.5f) ||
      CALL(gs_grid_mend_index, grid, solver, GS_UNLIMITED, &whole) ||
      CALL(gs_solve, solver, grid, NULL, starts, goals, 2, routes) ||
      CALL(gs_grid_save, grid, bytes) || CALL(gs_bytes_view, bytes, &data, &length) ||
      CALL(gs_grid_restore, data, length, solver, &restored) ||
      CALL(gs_simulation_apply, game, solver, "{\"prepare\": true}", NULL) ||
      CALL(gs_simulation_play, game, solver, script, sizeof script - 1, 2) ||
      CALL(gs_simulation_step, game, solver) || CALL(gs_simulation_save, game, bytes) ||
      CALL(gs_bytes_view, bytes, &data, &length) ||
      CALL(gs_simulation_restore, data, length, solver, &resumed);
  expect(!failed, (__extension__(const char *(*)(void)) dlsym(library, "gs_error_message"))());
  expect(threads() > 1, "the solver has no threads");
  CALL(gs_simulation_free, game);
  CALL(gs_simulation_free, resumed);
  CALL(gs_grid_free, grid);
  CALL(gs_grid_free, restored);
  CALL(gs_routes_free, routes);
  CALL(gs_bytes_free, bytes);
  CALL(gs_solver_free, solver);
}

int main(int count, char **arguments) {
  expect(count == 2, "usage: unload LIBRARY");
  for (int round = 0; round < 100; round++) {
    void *library = dlopen(arguments[1], RTLD_NOW);
    expect(library != NULL, "it cannot be loaded");
    use(library);
    expect(dlclose(library) == 0, "it cannot be unloaded");
    /* The kernel lists a thread for a moment after it has been joined. */
    for (int wait = 0; wait < 1000 && threads() > 1; wait++)
      usleep(1000);
    expect(threads() == 1, "a thread is left");
  }
  return 0;
}
