// Compiles in a job's folder, which then becomes the cache's entry, with the source beside it.
#include "backend-emu/jit/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "backend-emu/jit/compiler.h"
#include "support/cache.h"
#include "support/files.h"
#include "support/job.h"

#include "config.h"

#define SOURCE_NAME "kernel.c"
#define LIBRARY_NAME "kernel.so"

enum { USUAL_LIMIT_MILLISECONDS = 120 * 1000, LOG_LINES_READ = 200 };

static const char *const common_words[] = {
#if ON_MACOS && defined __x86_64__
    "-arch",
    "x86_64", // this may be Rosetta
#endif
    "-shared", "-fPIC",     "-pipe", "-fno-stack-protector", "-o", LIBRARY_NAME,
    "-xc",     SOURCE_NAME, NULL};

#if !ON_MACOS
static const char *const quick_link[] = {"-nostdlib", "-lgcc", NULL};
#endif
static const char *const full_link[] = {"-lm", NULL};

// In order, until one gives a library that loads: a failure may be the toolchain's or the disk's.
static const struct {
  bool in_cache;
  const char *const *link;
} attempts[] = {
#if !ON_MACOS
    // Reading libc and libm is most of the linker's work, and this process has them loaded.
    {true, quick_link},
#endif
    {true, full_link},
    {false, full_link},
};

typedef struct {
  LibraryRecipe recipe;
  Text compiler, why_not;
  Digest key;
  bool hopeless; // no further attempt is worth making
} Build;

static bool build_prepare(Build *build) {
  const LibraryRecipe *recipe = &build->recipe;
  if (recipe->source->failed) {
    text_add(&build->why_not, "there was no memory for the source");
    return false;
  }
  if (!c_compiler_find(&build->compiler, &build->why_not)) return false;

  struct utsname system = {0};
  uname(&system);
  const char *const facts[] = {PACKAGE_STRING, system.sysname, system.machine,
                               build->compiler.bytes};
  Digest *key = &build->key;
  for (size_t i = 0; i < COUNT_OF(facts); i++) digest_add_string(key, facts[i]);
  digest_add_stamp(key, build->compiler.bytes);
  for (const char *const *word = common_words; *word; word++) digest_add_string(key, *word);
  for (const char *const *flag = recipe->flags; *flag; flag++) digest_add_string(key, *flag);
  digest_add(key, text_string(recipe->source), recipe->source->length);
  return true;
}

static void build_free(Build *build) {
  text_free(&build->compiler);
  text_free(&build->why_not);
}

static void *load(Build *build, const Text *path) {
  void *library = dlopen(text_string(path), RTLD_NOW | RTLD_LOCAL);
  if (!library) text_printf(&build->why_not, "the compiled code does not load: %s", dlerror());
  return library;
}

void *library_find(LibraryRecipe recipe) {
  Build build = {.recipe = recipe};
  Text path = {0};
  bool found = build_prepare(&build) && cache_find(build.key, LIBRARY_NAME, &path);
  void *library = found ? load(&build, &path) : NULL;
  text_free(&path);
  build_free(&build);
  return library;
}

static Text path_in(const Job *job, const char *name) {
  Text path = {0};
  text_printf(&path, "%s/%s", job->folder.bytes, name);
  return path;
}

// The first line that speaks of an error, or else the very first.
static void quote_log(const Job *job, Text *why_not) {
  Text path = path_in(job, JOB_LOG);
  FILE *log = path.failed ? NULL : fopen(path.bytes, "re");
  text_free(&path);
  if (!log) return;
  char line[240], chosen[sizeof line] = "";
  for (int i = 0; i < LOG_LINES_READ && !strstr(chosen, "error") && fgets(line, sizeof line, log);
       i++)
    if (i == 0 || strstr(line, "error")) memcpy(chosen, line, sizeof line);
  fclose(log);
  int length = (int)strcspn(chosen, "\n");
  if (length) text_printf(why_not, ": %.*s", length, chosen);
}

static void add_words(Text *list, const char *const *words) {
  for (; *words; words++) text_append(list, (const char *)words, sizeof *words);
}

static bool compile(Build *build, Job *job, const char *const *link) {
  const char *compiler = build->compiler.bytes, *end = NULL;
  const LibraryRecipe *recipe = &build->recipe;
  unsigned limit =
      recipe->limit_milliseconds ? recipe->limit_milliseconds : USUAL_LIMIT_MILLISECONDS;
  Text words = {0}, source = path_in(job, SOURCE_NAME);
  add_words(&words, (const char *const[]){compiler, NULL});
  add_words(&words, recipe->flags);
  add_words(&words, common_words);
  add_words(&words, link);
  text_append(&words, (const char *)&end, sizeof end);

  int status = JOB_FAILED;
  if (!words.failed && !source.failed &&
      file_write(source.bytes, text_string(recipe->source), recipe->source->length))
    status = job_run(job, (const char *const *)(void *)words.bytes, limit);
  if (status == JOB_FAILED) {
    text_printf(&build->why_not, "cannot run %s in %s: %s", compiler, job->folder.bytes,
                strerror(errno));
  } else if (status == JOB_TIMED_OUT) {
    text_printf(&build->why_not, "%s was stopped after %g s", compiler, limit / 1000.0);
    build->hopeless = true;
  } else if (status) {
    text_printf(&build->why_not, "%s failed with status %d", compiler, status);
    quote_log(job, &build->why_not);
  }
  text_free(&words);
  text_free(&source);
  return status == 0;
}

// Only what loads is published. It is then loaded anew, where profilers and debuggers can find it.
static void *load_and_keep(Build *build, const Job *job, bool in_cache) {
  Text draft = path_in(job, LIBRARY_NAME), kept = {0};
  void *library = load(build, &draft);
  if (library && in_cache) {
    dlclose(library);
    bool published = cache_publish(job->folder.bytes, build->key, LIBRARY_NAME, &kept);
    library = load(build, published ? &kept : &draft);
  }
  text_free(&draft);
  text_free(&kept);
  return library;
}

static void *attempt(Build *build, const char *cache, const char *const *link) {
  text_free(&build->why_not);
  build->why_not = (Text){0};
  Job job;
  if (!job_open(&job, cache)) {
    text_printf(&build->why_not, "cannot make a temporary folder: %s", strerror(errno));
    return NULL;
  }
  void *library = compile(build, &job, link) ? load_and_keep(build, &job, cache != NULL) : NULL;
  job_close(&job);
  return library;
}

static void add_as_one_line(Text *line, const char *text) {
  for (; *text; text++) text_append(line, (unsigned char)*text < ' ' ? " " : text, 1);
}

void *library_build(LibraryRecipe recipe, Text *why_not) {
  Build build = {.recipe = recipe};
  Text cache = {0};
  build.hopeless = !build_prepare(&build);
  bool has_cache = !build.hopeless && !cache_locate_for_code(&cache);
  void *library = NULL;
  for (size_t i = 0; i < COUNT_OF(attempts) && !library && !build.hopeless; i++)
    if (has_cache || !attempts[i].in_cache)
      library = attempt(&build, attempts[i].in_cache ? cache.bytes : NULL, attempts[i].link);
  if (!library) add_as_one_line(why_not, text_string(&build.why_not));
  text_free(&cache);
  build_free(&build);
  return library;
}
