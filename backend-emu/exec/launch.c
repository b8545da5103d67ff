#include "backend-emu/exec/launch.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "backend-emu/exec/context.h"
#include "backend-emu/exec/handlers.h"
#include "backend-emu/exec/locking.h"
#include "backend-emu/exec/recycler.h"
#include "support/align.h"

// Our frames are larger than a GPU's, most of all in unoptimised code.
enum { STACK_MARGIN = 8, LEAST_RECURSION_STACK = 64 << 10, GRID_WORKSPACE_BYTES = 64 };

enum { MOST_SHARED_TABLES = 64 };

// Each thread's index, for one size of block. It does not change once made.
typedef struct ThreadIndices {
  _Alignas(ROW_ALIGNMENT) uint32_t index[3][MAX_THREADS];
} ThreadIndices;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Recycler recycler;
static unsigned live_launches;
static struct {
  uint32_t block[3];
  ThreadIndices *table;
} shared_tables[MOST_SHARED_TABLES];

static void number_threads(ThreadIndices *table, const Launch *launch) {
  const uint32_t *size = launch->spec.block;
  uint32_t x = 0, y = 0, z = 0;
  for (uint32_t thread = 0; thread < launch->warp_count * WARP_LANES; thread++) {
    table->index[0][thread] = x;
    table->index[1][thread] = y;
    table->index[2][thread] = z;
    if (++x < size[0]) continue;
    x = 0;
    if (++y < size[1]) continue;
    y = 0;
    z++;
  }
}

// The first sizes of block that a program uses keep their tables. Null when out of memory.
static const ThreadIndices *table_for(Launch *launch) {
  const uint32_t *block = launch->spec.block;
  unsigned i = 0;
  for (; i < MOST_SHARED_TABLES && shared_tables[i].table; i++)
    if (memcmp(shared_tables[i].block, block, sizeof launch->spec.block) == 0)
      return shared_tables[i].table;
  ThreadIndices *table = recycler_take(&recycler, sizeof *table);
  if (!table) return NULL;
  number_threads(table, launch);
  if (i == MOST_SHARED_TABLES) return launch->own_table = table;
  memcpy(shared_tables[i].block, block, sizeof launch->spec.block);
  return shared_tables[i].table = table;
}

// A parameter may be read in whole words.
static size_t launch_size(const ExecLaunch *spec) {
  return sizeof(Launch) + spec->kernel->info.parameter_bytes + sizeof(u64);
}

// A record that has only its spec and its threads filled in. Null when out of memory.
static Launch *create_launch(const ExecLaunch *spec) {
  lock_soon(&lock);
  Launch *launch = recycler_take_zeroed(&recycler, launch_size(spec));
  if (launch) {
    launch->spec = *spec;
    launch->thread_count = spec->block[0] * spec->block[1] * spec->block[2];
    launch->warp_count = (launch->thread_count + WARP_LANES - 1) / WARP_LANES;
    const ThreadIndices *table = table_for(launch);
    if (table) {
      launch->thread_index = table->index;
      live_launches++;
    } else {
      recycler_give(&recycler, launch, launch_size(spec));
      launch = NULL;
    }
  }
  pthread_mutex_unlock(&lock);
  return launch;
}

static uint64_t room_for_frames(const ExecLaunch *spec) {
  const IrProgram *program = &spec->kernel->program;
  uint64_t extra = spec->stack_bytes * STACK_MARGIN;
  if (extra < LEAST_RECURSION_STACK) extra = LEAST_RECURSION_STACK;
  const ExecKernel *instrumented = spec->kernel->instrumented;
  uint64_t frames = program->stack_bytes;
  if (instrumented && instrumented->program.stack_bytes > frames)
    frames = instrumented->program.stack_bytes;
  return frames + (program->recursive ? extra : sizeof(u64));
}

static void free_launch(Launch *launch) {
  address_space_leave(launch->ticket);
  if (launch->grid_workspace) region_destroy(launch->grid_workspace, NULL);
  lock_soon(&lock);
  if (launch->own_table) recycler_give(&recycler, launch->own_table, sizeof(ThreadIndices));
  recycler_give(&recycler, launch, launch_size(&launch->spec));
  live_launches--;
  pthread_mutex_unlock(&lock);
}

// Threads use their recyclers only for Blocks, and so only while there is a launch.
void launches_release_memory(void) {
  lock_soon(&lock);
  if (!live_launches) {
    for (unsigned i = 0; i < MOST_SHARED_TABLES; i++) {
      recycler_give(&recycler, shared_tables[i].table, sizeof(ThreadIndices));
      shared_tables[i].table = NULL;
    }
    recycler_empty(&recycler);
    recyclers_of_threads_empty();
  }
  pthread_mutex_unlock(&lock);
}

static void offer_to_observer(Launch *launch) {
  const ExecKernel *kernel = launch->spec.kernel;
  launch->watched = (WatchedLaunch){.spec = &launch->spec,
                                    .kernel = &kernel->info,
                                    .source = kernel->program.functions.items[0].source,
                                    .program = &kernel->instrumented->program,
                                    .number = launch->id};
  observer_enter();
  launch->is_watched =
      !exec_observer->launch_begin || exec_observer->launch_begin(&launch->watched);
  observer_leave();
}

static void tell_observer_of_end(Launch *launch, ExecStatus status) {
  if (!launch->is_watched || !exec_observer->launch_end) return;
  observer_enter();
  exec_observer->launch_end(&launch->watched, status);
  observer_leave();
}

void launch_discard(Launch *launch) {
  tell_observer_of_end(launch, EXEC_OUT_OF_MEMORY);
  free_launch(launch);
}

Launch *launch_prepare(const ExecLaunch *spec) {
  static _Atomic uint64_t launches;
  const ExecKernel *kernel = spec->kernel;
  Launch *launch = create_launch(spec);
  if (!launch) return NULL;
  if (kernel->info.parameter_bytes)
    memcpy(launch->parameters, spec->parameters, kernel->info.parameter_bytes);
  launch->spec.parameters = launch->parameters;
  launch->id = ++launches;
  launch->ticket = address_space_enter();
  launch->block_count = (uint64_t)spec->grid[0] * spec->grid[1] * spec->grid[2];
  launch->group_blocks = spec->cooperative    ? launch->block_count
                         : spec->group_blocks ? spec->group_blocks
                                              : 1;
  launch->alloca_start = align_up(room_for_frames(spec), sizeof(u64));
  launch->stack_bytes = launch->alloca_start;
  if (kernel->program.uses_alloca) launch->stack_bytes += align_up(spec->stack_bytes, sizeof(u64));

  if (spec->cooperative) // a grid's barrier counts its arrivals there
    launch->grid_workspace = region_create(REGION_VARIABLE, GRID_WORKSPACE_BYTES,
                                           kernel->context->device, "grid workspace", NULL);
  if (kernel->instrumented) offer_to_observer(launch);
  if (!spec->cooperative || launch->grid_workspace) return launch;
  launch_discard(launch);
  return NULL;
}

void launch_finish(Launch *launch) {
  context_collect_launch(launch);
  void (*finished)(void *user, ExecStatus status) = launch->spec.finished;
  void *user = launch->spec.user;
  ExecStatus status = launch->status;
  tell_observer_of_end(launch, status);
  free_launch(launch);
  finished(user, status);
}
