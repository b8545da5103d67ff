// Takes a kernel from the interpreter to compiled code, at once or in the background.
#include "backend-emu/jit/engine.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "backend-emu/exec/handlers.h"
#include "backend-emu/jit/compiled.h"
#include "backend-emu/jit/hotness.h"
#include "backend-emu/jit/library.h"
#include "backend-emu/jit/source.h"
#include "support/message.h"
#include "support/os.h"
#include "support/settings.h"

enum {
  MOST_OPERATIONS = 30000,
  WORKERS_PER_COMPILER = 4,
  MOST_FLAGS = 32,
  MOST_REPLANS = 3,
  REST_NANOSECONDS = 1000000,
  LEAST_RESTS_LEFT = 32, // or a rest could hold up the end of the launch
};

typedef enum {
  STAGE_COLD,
  STAGE_WRITTEN, // the cache does not have it
  STAGE_COMPILING,
  STAGE_COMPILED, // or that has failed
  STAGE_READY,
  STAGE_REFUSED,
} Stage;

// A kernel for one layout of blocks.
typedef struct Variant {
  struct Variant *next;
  BlockLayout layout;
  const struct Variant
      *replaced; // which needed the interpreter too often; it serves until this is ready
  unsigned replans;
  _Atomic Stage stage;
  _Atomic uint64_t interpreted_time;
  atomic_uint owners;   // the kernel, and a compiler's thread
  pthread_mutex_t lock; // for moving on a stage, unless it is STAGE_COMPILING
  Compiled compiled;
  Text source, tables, why_not;
  void *library;
  uint64_t compile_time;
  bool is_large;
} Variant;

typedef struct {
  EngineRecord record;
  Variant *_Atomic variants; // the newest first
} Record;

static void release(Variant *variant) {
  if (!variant || --variant->owners) return;
  if (variant->library) dlclose(variant->library);
  compiled_free(&variant->compiled);
  text_free(&variant->source);
  text_free(&variant->tables);
  text_free(&variant->why_not);
  pthread_mutex_destroy(&variant->lock);
  free(variant);
}

static void forget(EngineRecord *record) {
  for (Variant *variant = ((Record *)record)->variants, *next; variant; variant = next) {
    next = variant->next;
    release(variant);
  }
  free(record);
}

static Variant *newest_variant(const ExecKernel *kernel, BlockLayout layout) {
  const Record *record = (const Record *)kernel->engine_record;
  Variant *variant = record ? record->variants : NULL;
  while (variant && memcmp(&variant->layout, &layout, sizeof layout) != 0) variant = variant->next;
  return variant;
}

static bool is_current(const Variant *variant) {
  return variant && !(variant->stage == STAGE_READY && variant->compiled.losses->are_too_great &&
                      variant->replans < MOST_REPLANS);
}

static Variant *make_variant(ExecKernel *kernel, BlockLayout layout) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  Record *record = (Record *)kernel->engine_record;
  if (!record && (record = calloc(1, sizeof *record))) {
    record->record.forget = forget;
    kernel->engine_record = &record->record;
  }
  Variant *newest = newest_variant(kernel, layout);
  Variant *variant = record && !is_current(newest) ? calloc(1, sizeof *variant) : NULL;
  if (variant) {
    *variant = (Variant){.next = record->variants,
                         .layout = layout,
                         .replaced = newest,
                         .replans = newest ? newest->replans + 1 : 0,
                         .owners = 1};
    pthread_mutex_init(&variant->lock, NULL);
    record->variants = newest = variant;
  }
  pthread_mutex_unlock(&lock);
  return newest;
}

// Null when out of memory.
static Variant *variant_for(const Launch *launch) {
  BlockLayout layout = layout_of(launch->spec.block);
  Variant *variant = newest_variant(launch->spec.kernel, layout);
  return is_current(variant) ? variant : make_variant(launch->spec.kernel, layout);
}

static LibraryRecipe recipe_for(const Variant *variant, const char *flags[MOST_FLAGS]) {
  // The first three keep every result as the interpreter has it.
  static const char *const common[] = {"-ffp-contract=off", "-fno-strict-aliasing",
                                       "-fno-math-errno",   "-fno-tree-vectorize",
                                       "-std=gnu11",        "-w"};
  size_t count = 0;
  for (size_t i = 0; i < COUNT_OF(common); i++) flags[count++] = common[i];
  for (const char *const *flag = vector_unit()->flags; *flag; flag++) flags[count++] = *flag;
  flags[count++] = variant->is_large ? "-O1" : "-O2";
  flags[count] = NULL;
  return (LibraryRecipe){.source = &variant->source, .flags = flags};
}

static void refuse(Variant *variant, const Launch *launch, const char *reason) {
  if (setting_number(SETTING_EXPLAIN) && !variant->replaced)
    message(MESSAGE_DETAIL, "kernel '%s' stays in the interpreter: %s",
            launch->spec.kernel->info.plain_name, reason);
  variant->stage = STAGE_REFUSED;
}

static void install(Variant *variant, const Launch *launch) {
  const ExecKernel *kernel = launch->spec.kernel;
  text_free(&variant->source);
  const Exports *exports = variant->library ? dlsym(variant->library, EXPORTS_SYMBOL) : NULL;
  if (!exports || !compiled_prepare(&variant->compiled, kernel, exports, &variant->tables)) {
    refuse(variant, launch,
           exports            ? "out of memory"
           : variant->library ? "the compiler left out its code"
                              : text_string(&variant->why_not));
    return;
  }
  text_free(&variant->tables);
  if (setting_number(SETTING_EXPLAIN) && variant->replaced)
    message(MESSAGE_DETAIL, "kernel '%s' runs compiled anew, as it kept needing the interpreter",
            kernel->info.plain_name);
  else if (setting_number(SETTING_EXPLAIN) && variant->compile_time)
    message(MESSAGE_DETAIL, "kernel '%s' runs compiled; that took %.2f s", kernel->info.plain_name,
            (double)variant->compile_time / 1e9);
  else if (setting_number(SETTING_EXPLAIN))
    message(MESSAGE_DETAIL, "kernel '%s' runs compiled, from the cache", kernel->info.plain_name);
  variant->stage = STAGE_READY;
}

static bool make_plan(Variant *variant, const Launch *launch) {
  const ExecKernel *kernel = launch->spec.kernel;
  Plan *plan = &variant->compiled.plan;
  Advice *advice = calloc(kernel->program.ops.count, sizeof *advice);
  if (advice && variant->replaced) give_advice(&variant->replaced->compiled, advice);
  bool planned =
      advice && plan_kernel(plan, (PlanRequest){&kernel->program, variant->layout,
                                                vector_unit()->lanes, launch->parameters, advice});
  free(advice);
  if (!planned) return false;
  if (!setting_is(SETTING_DUMP, "plan")) return true;
  Text text = {0};
  text_printf(&text, "plan of kernel '%s'\n", kernel->info.plain_name);
  plan_dump(plan, &text);
  fputs(text_string(&text), stderr);
  text_free(&text);
  return true;
}

static void look_up(Variant *variant, const Launch *launch) {
  const IrProgram *program = &launch->spec.kernel->program;
  Plan *plan = &variant->compiled.plan;
  const char *flags[MOST_FLAGS];
  variant->is_large = is_large(program);
  if (program->ops.count > MOST_OPERATIONS)
    refuse(variant, launch, "it is too large to compile in a useful time");
  else if (!make_plan(variant, launch) || !write_source(plan, &variant->source, &variant->tables))
    refuse(variant, launch, "out of memory");
  else if ((variant->library = library_find(recipe_for(variant, flags))))
    install(variant, launch);
  else
    variant->stage = STAGE_WRITTEN;
}

// This uses nothing of the kernel's, which may be unloaded before the compiler ends.
static void compile(Variant *variant) {
  const char *flags[MOST_FLAGS];
  uint64_t began = os_nanoseconds();
  variant->library = library_build(recipe_for(variant, flags), &variant->why_not);
  variant->compile_time = os_nanoseconds() - began;
  variant->stage = STAGE_COMPILED;
}

static atomic_uint compilers;
static unsigned cores;
static bool has_fewer_workers_than_cores;

static void *compile_in_background(void *variant) {
  compile(variant);
  release(variant);
  compilers--;
  return NULL;
}

static void start_compiler(Variant *variant) {
  unsigned most = (cores + WORKERS_PER_COMPILER - 1) / WORKERS_PER_COMPILER;
  if (compilers++ < most) {
    variant->owners++;
    variant->stage = STAGE_COMPILING;
    if (os_start_thread(compile_in_background, variant)) return;
    variant->stage = STAGE_WRITTEN;
    variant->owners--;
  }
  compilers--;
}

static const Native *code_of(const Variant *variant) {
  if (variant && variant->stage != STAGE_READY) variant = variant->replaced;
  return variant ? &variant->compiled.native : NULL;
}

// A replacement has shown its worth already.
static const Native *find_compiled(const Launch *launch) {
  Variant *variant = variant_for(launch);
  bool can_advance = variant && (variant->stage == STAGE_COMPILED ||
                                 (variant->replaced && variant->stage <= STAGE_WRITTEN));
  if (can_advance && pthread_mutex_trylock(&variant->lock) == 0) {
    if (variant->stage == STAGE_COLD) look_up(variant, launch);
    if (variant->stage == STAGE_WRITTEN) start_compiler(variant);
    if (variant->stage == STAGE_COMPILED) install(variant, launch);
    pthread_mutex_unlock(&variant->lock);
  }
  return code_of(variant);
}

static bool leaves_a_core_idle(const Launch *launch) {
  return launch->block_count < cores || has_fewer_workers_than_cores;
}

// A compiler that shares a core takes up to twice as long, and its time is worth more than a
// worker's. So the workers take turns to rest.
static void make_way_for_compiler(const Launch *launch, uint64_t expected) {
  static atomic_flag resting = ATOMIC_FLAG_INIT;
  if (expected / REST_NANOSECONDS < LEAST_RESTS_LEFT || leaves_a_core_idle(launch) ||
      atomic_flag_test_and_set(&resting))
    return;
  nanosleep(&(struct timespec){.tv_nsec = REST_NANOSECONDS}, NULL);
  atomic_flag_clear(&resting);
}

static void note_interpreted(const Launch *launch, uint64_t nanoseconds, uint64_t expected) {
  Variant *variant = variant_for(launch);
  if (variant && variant->stage == STAGE_COMPILING) make_way_for_compiler(launch, expected);
  if (!variant || variant->stage > STAGE_WRITTEN) return;
  uint64_t spent = atomic_fetch_add(&variant->interpreted_time, nanoseconds) + nanoseconds;
  uint64_t this_launch = launch->interpreted_time;
  Hotness hotness = {.operations = launch->spec.kernel->program.ops.count,
                     .earlier_launches = spent > this_launch ? spent - this_launch : 0,
                     .this_launch = this_launch,
                     .still_expected = expected,
                     .has_finished_a_block = launch->interpreted_blocks > 0,
                     .leaves_a_core_idle = leaves_a_core_idle(launch)};
  bool worth_compiling = is_worth_compiling(&hotness);
  if (!(variant->stage == STAGE_COLD ? is_worth_looking_up(&hotness) : worth_compiling) ||
      pthread_mutex_trylock(&variant->lock) != 0)
    return;
  if (variant->stage == STAGE_COLD) look_up(variant, launch);
  if (variant->stage == STAGE_WRITTEN && worth_compiling) start_compiler(variant);
  pthread_mutex_unlock(&variant->lock);
}

static const Native *compile_first(const Launch *launch) {
  Variant *variant = launch->is_watched ? NULL : variant_for(launch);
  if (variant && variant->stage < STAGE_READY) {
    pthread_mutex_lock(&variant->lock);
    if (variant->stage == STAGE_COLD) look_up(variant, launch);
    if (variant->stage == STAGE_WRITTEN) compile(variant);
    if (variant->stage == STAGE_COMPILED) install(variant, launch);
    pthread_mutex_unlock(&variant->lock);
  }
  return code_of(variant);
}

static const Engine *chosen;

static void choose(void) {
  static const Engine when_hot = {.find = find_compiled, .note_interpreted = note_interpreted};
  static const Engine at_once = {.find = compile_first, .waits = true};
  uint64_t workers = setting_number(SETTING_THREADS);
  cores = os_usable_cpus();
  has_fewer_workers_than_cores = workers && workers < cores;
  chosen = setting_is(SETTING_ENGINE, "auto")  ? &when_hot
           : setting_is(SETTING_ENGINE, "jit") ? &at_once
                                               : NULL;
}

const Engine *jit_engine(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, choose);
  return chosen;
}
