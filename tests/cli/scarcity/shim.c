// Linked into a program, these functions stand in for glibc's. Only calls from cuemu's libraries
// are counted or refused.
#include "shim.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

enum { MOST_SEGMENTS = 32, BUCKETS = 4093 };

typedef struct Held {
  const void *block;
  struct Held *next;
} Held;

static struct { uintptr_t start, size; } segments[MOST_SEGMENTS];
static int segment_count;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Held *buckets[BUCKETS];
static _Atomic long countdown, refusals, live, peak;
static _Atomic bool persists;

void shim_refuse(long nth, bool and_all_after) {
  persists = and_all_after;
  countdown = nth;
}

long shim_refusals(void) { return refusals; }
long shim_live(void) { return live; }
long shim_peak(void) { return peak; }

static int note_segments(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  for (int i = 0; strstr(object->dlpi_name, "/libcuemu") && i < object->dlpi_phnum; i++) {
    if (segment_count == MOST_SEGMENTS || !(object->dlpi_phdr[i].p_flags & PF_X)) continue;
    segments[segment_count].start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
    segments[segment_count++].size = object->dlpi_phdr[i].p_memsz;
  }
  return 0;
}

// Before the program's kernels are registered.
__attribute__((constructor(101))) static void start(void) {
  dl_iterate_phdr(note_segments, NULL);
  const char *nth = getenv("REFUSE");
  if (nth) shim_refuse(strtol(nth, NULL, 10), false);
}

static bool is_ours(const void *code) {
  for (int i = 0; i < segment_count; i++)
    if ((uintptr_t)code - segments[i].start < segments[i].size) return true;
  return false;
}

#define OURS is_ours(__builtin_return_address(0))

static bool refuses(bool ours) {
  if (!ours || !countdown) return false;
  pthread_mutex_lock(&lock);
  bool refused = countdown == 1;
  if (countdown && !(refused && persists)) countdown--;
  refusals += refused;
  pthread_mutex_unlock(&lock);
  if (refused) errno = ENOMEM;
  return refused;
}

static void *hold(bool ours, void *block) {
  if (!ours || !block) return block;
  Held *held = __libc_malloc(sizeof *held), **bucket = &buckets[(uintptr_t)block % BUCKETS];
  pthread_mutex_lock(&lock);
  *held = (Held){block, *bucket};
  *bucket = held;
  if (++live > peak) peak = live;
  pthread_mutex_unlock(&lock);
  return block;
}

static void let_go(const void *block) {
  pthread_mutex_lock(&lock);
  Held **link = &buckets[(uintptr_t)block % BUCKETS];
  while (*link && (*link)->block != block) link = &(*link)->next;
  Held *held = *link;
  if (held) *link = held->next, live--;
  pthread_mutex_unlock(&lock);
  __libc_free(held);
}

void *malloc(size_t size) { return refuses(OURS) ? NULL : hold(OURS, __libc_malloc(size)); }

void *calloc(size_t count, size_t size) {
  return refuses(OURS) ? NULL : hold(OURS, __libc_calloc(count, size));
}

void *realloc(void *block, size_t size) {
  if (refuses(OURS)) return NULL;
  let_go(block);
  return hold(OURS, __libc_realloc(block, size));
}

int posix_memalign(void **block, size_t alignment, size_t size) {
  if (refuses(OURS)) return ENOMEM;
  return (*block = hold(OURS, __libc_memalign(alignment, size))) ? 0 : ENOMEM;
}

static char *copy(bool ours, const char *text, size_t length) {
  char *made = refuses(ours) ? NULL : hold(ours, __libc_calloc(1, length + 1));
  return made ? memcpy(made, text, length) : NULL;
}

char *strdup(const char *text) { return copy(OURS, text, strlen(text)); }
char *strndup(const char *text, size_t most) { return copy(OURS, text, strnlen(text, most)); }

void free(void *block) {
  let_go(block);
  __libc_free(block);
}

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

void *mmap(void *at, size_t size, int protection, int flags, int file, off_t offset) {
  if (refuses(OURS)) return MAP_FAILED;
  void *pages = REAL(mmap)(at, size, protection, flags, file, offset);
  return hold(OURS && !(flags & MAP_FIXED) && pages != MAP_FAILED, pages);
}

int munmap(void *pages, size_t size) {
  let_go(pages);
  return REAL(munmap)(pages, size);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
  return refuses(OURS) ? EAGAIN : REAL(pthread_create)(thread, attributes, run, argument);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)
