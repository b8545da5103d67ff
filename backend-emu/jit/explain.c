#include "backend-emu/jit/explain.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "backend-emu/exec/fault.h"
#include "support/os.h"

enum { SAMPLE_NANOSECONDS = 200000, FEWEST_SAMPLES = 20, MOST_LINES = 8 };

struct TimeProfile {
  TimeProfile *next;
  const ExecKernel *kernel;
  uint64_t total, samples[]; // by errand
};

// One for each thread that has run compiled code. Those are workers, which never end.
typedef struct Whereabouts {
  struct Whereabouts *next;
  TimeProfile *_Atomic profile;
  volatile uint32_t errand;
} Whereabouts;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static TimeProfile *profiles;
static Whereabouts *workers;

static uint32_t errand_count(const ExecKernel *kernel) {
  return errand_of_interpreter(&kernel->program, kernel->program.ops.count);
}

// Generated code sets an errand with a plain store. One that is read late may be another kernel's.
MAY_RACE static void sample(const Whereabouts *worker) {
  TimeProfile *profile = worker->profile;
  uint32_t errand = worker->errand;
  if (!profile || errand >= errand_count(profile->kernel)) return;
  profile->total++;
  profile->samples[errand]++;
}

static void *keep_sampling(void *unused) {
  for (;;) {
    nanosleep(&(struct timespec){.tv_nsec = SAMPLE_NANOSECONDS}, NULL);
    pthread_mutex_lock(&lock);
    for (const Whereabouts *worker = workers; worker; worker = worker->next) sample(worker);
    pthread_mutex_unlock(&lock);
  }
  return unused;
}

static const IrOp *op_of(const ExecKernel *kernel, uint32_t errand) {
  return &kernel->program.ops.items[(errand - 1) % kernel->program.ops.count];
}

static const char *cause_of(const ExecKernel *kernel, uint32_t errand) {
  const IrOp *op = op_of(kernel, errand);
  if (errand >= errand_of_interpreter(&kernel->program, 0)) return "the interpreter, from here on";
  switch (op->kind) {
    case IR_LOAD: return op->access.polls ? "volatile or atomic reads" : "scattered reads";
    case IR_STORE:
      return ir_issues_copy(op) ? "asynchronous copies" : "scattered or partial writes";
    case IR_ATOMIC: return "atomics";
    case IR_COMPUTE:
      return isa_operations[op->operation].calls_math ? "math functions" : "rare instructions";
    case IR_COLLECTIVE: return "warp operations";
    case IR_TEXTURE: return "textures";
    case IR_MATRIX: return "matrix products";
    default: return "other instructions";
  }
}

static UserLine line_of(const ExecKernel *kernel, uint32_t errand) {
  const IrOp *op = op_of(kernel, errand),
             *end = kernel->program.ops.items + kernel->program.ops.count;
  while (!op->origin && op + 1 < end) op++;
  return user_line_of(kernel, &(Frame){0}, op);
}

// Gives all the samples of each line and cause to the first of its errands.
static void merge_errands(TimeProfile *profile) {
  const ExecKernel *kernel = profile->kernel;
  for (uint32_t first = 1; first < errand_count(kernel); first++) {
    for (uint32_t other = first + 1; profile->samples[first] && other < errand_count(kernel);
         other++) {
      if (!profile->samples[other] || cause_of(kernel, first) != cause_of(kernel, other)) continue;
      UserLine a = line_of(kernel, first), b = line_of(kernel, other);
      if (a.line != b.line || strcmp(a.file, b.file) != 0) continue;
      profile->samples[first] += profile->samples[other];
      profile->samples[other] = 0;
    }
  }
}

static void report(TimeProfile *profile) {
  const ExecKernel *kernel = profile->kernel;
  if (profile->total < FEWEST_SAMPLES) return;
  double percent = 100.0 / (double)profile->total;
  message(MESSAGE_DETAIL, "kernel '%s' spent %.0f%% of its time outside its compiled code",
          kernel->info.plain_name, (double)(profile->total - profile->samples[0]) * percent);
  merge_errands(profile);
  for (unsigned shown = 0; shown < MOST_LINES; shown++) {
    uint32_t worst = 1;
    for (uint32_t errand = 2; errand < errand_count(kernel); errand++)
      if (profile->samples[errand] > profile->samples[worst]) worst = errand;
    double share = (double)profile->samples[worst] * percent;
    if (share < 1) break;
    UserLine place = line_of(kernel, worst);
    message_at(MESSAGE_DETAIL, place.file, place.line, "%.0f%% of its time went on %s", share,
               cause_of(kernel, worst));
    profile->samples[worst] = 0;
  }
}

static pid_t sampled_process;

static void report_all(void) {
  if (getpid() != sampled_process) return;
  pthread_mutex_lock(&lock);
  for (; profiles; profiles = profiles->next) report(profiles);
  pthread_mutex_unlock(&lock);
}

static void start_sampling(void) {
  sampled_process = getpid();
  if (os_start_thread(keep_sampling, NULL)) atexit(report_all);
}

static TimeProfile **link_to(const ExecKernel *kernel) {
  TimeProfile **link = &profiles;
  while (*link && (*link)->kernel != kernel) link = &(*link)->next;
  return link;
}

TimeProfile *profile_of(const ExecKernel *kernel) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start_sampling);
  pthread_mutex_lock(&lock);
  TimeProfile **link = link_to(kernel);
  if (!*link &&
      (*link = calloc(1, sizeof **link + errand_count(kernel) * sizeof *(*link)->samples)))
    (*link)->kernel = kernel;
  TimeProfile *profile = *link;
  pthread_mutex_unlock(&lock);
  return profile;
}

void profile_finish(const ExecKernel *kernel) {
  if (getpid() != sampled_process) return;
  pthread_mutex_lock(&lock);
  TimeProfile **link = link_to(kernel), *profile = *link;
  if (profile) {
    report(profile);
    *link = profile->next;
  }
  pthread_mutex_unlock(&lock);
  free(profile);
}

volatile uint32_t *profile_enter(TimeProfile *profile) {
  static _Thread_local Whereabouts *own;
  if (!own) {
    if (!(own = calloc(1, sizeof *own))) return NULL;
    pthread_mutex_lock(&lock);
    own->next = workers;
    workers = own;
    pthread_mutex_unlock(&lock);
  }
  own->profile = profile;
  return &own->errand;
}
