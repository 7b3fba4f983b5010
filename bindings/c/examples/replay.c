/* Plays a script of `gridswarm simulate`, and prints its digest last.
 *
 *   replay MAP SCRIPT [THREADS [SNAPSHOT_OUT]]
 *
 * A MAP that ends in .snapshot is a simulation to go on from, which any host may have saved. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gridswarm.h>

/* As the command line's --steps: an hour of play. */
#define MOST_STEPS 72000

static void check(GsResult result) {
  if (result != GS_RESULT_OK) {
    fprintf(stderr, "error: %s\n", gs_error_message());
    exit(2);
  }
}

static void check_file(bool is_well, const char *path) {
  if (!is_well) {
    perror(path);
    exit(2);
  }
}

static uint8_t *read_file(const char *path, size_t *length) {
  FILE *file = fopen(path, "rb");
  uint8_t *data = NULL;
  check_file(file != NULL, path);
  *length = 0;
  for (size_t room = 1 << 16; !feof(file); room *= 2) {
    data = realloc(data, room);
    check_file(data != NULL, path);
    *length += fread(data + *length, 1, room - *length, file);
    check_file(!ferror(file), path);
  }
  fclose(file);
  return data;
}

static GsSimulation *begin(const char *path, GsSolver *solver) {
  const char *extension = strrchr(path, '.');
  GsSimulation *simulation;
  if (extension != NULL && strcmp(extension, ".snapshot") == 0) {
    size_t length;
    uint8_t *snapshot = read_file(path, &length);
    check(gs_simulation_restore(snapshot, length, solver, &simulation));
    free(snapshot);
  } else {
    GsGrid *grid;
    check(gs_grid_load(path, NULL, &grid));
    check(gs_simulation_new(grid, &simulation));
    gs_grid_free(grid);
  }
  return simulation;
}

static void save(const GsSimulation *simulation, const char *path) {
  GsBytes *bytes;
  const uint8_t *data;
  size_t length;
  check(gs_bytes_new(&bytes));
  check(gs_simulation_save(simulation, bytes));
  check(gs_bytes_view(bytes, &data, &length));
  /* The x refuses a file that exists. */
  FILE *file = fopen(path, "wbx");
  check_file(file != NULL, path);
  check_file(fwrite(data, 1, length, file) == length, path);
  check_file(fclose(file) == 0, path);
  gs_bytes_free(bytes);
}

int main(int count, char **arguments) {
  if (count < 3 || count > 5) {
    fputs("usage: replay MAP SCRIPT [THREADS [SNAPSHOT_OUT]]\n", stderr);
    return 2;
  }
  GsSolver *solver;
  check(gs_solver_new(count > 3 ? (uint32_t)atoi(arguments[3]) : 0, &solver));
  GsSimulation *simulation = begin(arguments[1], solver);

  size_t length;
  uint8_t *script = read_file(arguments[2], &length);
  check(gs_simulation_play(simulation, solver, script, length, MOST_STEPS));
  free(script);
  if (count > 4)
    save(simulation, arguments[4]);

  GsSimulationInfo info = {.size = sizeof info};
  uint64_t digest;
  check(gs_simulation_info(simulation, &info));
  check(gs_simulation_digest(simulation, &digest));
  printf("%zu units after %" PRIu64 " steps\n%016" PRIx64 "\n", info.units, info.steps, digest);
  gs_simulation_free(simulation);
  gs_solver_free(solver);
  return 0;
}
