// Builds a program through cuemu-cc and the cache, which is consulted twice:
//
//   the command, compiler and environment  ->  the files that its last build read
//   those and the files' contents          ->  the program
//
// So an entry is never out of date; a change just leads to another entry.
#include <stdlib.h>
#include <time.h>

#include "cc/gpu.h"
#include "cc/layout.h"
#include "cc/scratch.h"
#include "cc/step.h"
#include "cli/program.h"
#include "config.h"
#include "support/cache.h"
#include "support/files.h"
#include "support/message.h"
#include "support/process.h"
#include "support/settings.h"

// The variables that compilers and linkers read.
static const char build_variables[] =
    "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_RUN_PATH COMPILER_PATH SDKROOT "
    "MACOSX_DEPLOYMENT_TARGET SOURCE_DATE_EPOCH CCC_OVERRIDE_OPTIONS NVCC_PREPEND_FLAGS "
    "NVCC_APPEND_FLAGS NVCC_CCBIN CUEMU_CHECK CUEMU_CCCL CUEMU_DEVICE CONDA_PREFIX";

static void add_tool(Digest *key, const char *path) {
  digest_add_string(key, path);
  if (path) digest_add_file(key, path);
}

static Digest command_key(const Request *request, const Compiler *compiler) {
  Digest key = {0};
  digest_add_string(&key, PACKAGE_VERSION);
  digest_add_string(&key, path_resolve("."));
  digest_add_string(&key, compiler->version);
  add_tool(&key, layout.driver);
  add_tool(&key, compiler->path);
  if (compiler->frontend == FRONTEND_NVCC) {
    add_tool(&key, find_program("gcc"));
    digest_add(&key, &gpu_find()->architecture, sizeof(int));
  }
  Words variables = words_split(build_variables, " ");
  for (size_t i = 0; i < variables.count; i++) digest_add_string(&key, getenv(variables.items[i]));
  for (size_t i = 0; i < request->build.count; i++)
    digest_add_string(&key, request->build.items[i]);
  return key;
}

// As cuemu-cc --list-inputs writes it: each path ends in a NUL.
typedef struct {
  const char *bytes;
  size_t length;
} InputList;

#define FOR_EACH_INPUT(path, list)                                                                 \
  for (const char *path = (list).bytes; (path) < (list).bytes + (list).length;                     \
       (path) += strlen(path) + 1)

static Digest program_key(Digest key, InputList inputs) {
  digest_add(&key, inputs.bytes, inputs.length);
  FOR_EACH_INPUT(path, inputs) { digest_add_file(&key, path); }
  return key;
}

static const char *find_cached(Digest key, const char *name) {
  Text list = {0}, path = {0};
  bool found = cache_read(key, &list) &&
               cache_find(program_key(key, (InputList){list.bytes, list.length}), name, &path);
  text_free(&list);
  return found ? string_take(&path) : NULL;
}

// If a file was saved while the compiler ran, nobody knows which version it read.
static bool changed_since(InputList inputs, struct timespec start) {
  uint64_t nanoseconds = (uint64_t)start.tv_sec * 1000000000 + (uint64_t)start.tv_nsec;
  struct stat status;
  FOR_EACH_INPUT(path, inputs) {
    if (stat(path, &status) == 0 && file_change_time(&status) > nanoseconds) return true;
  }
  return false;
}

// The whole folder is copied, since on macOS the line numbers lie beside the program.
static const char *publish(Digest key, const char *program) {
  Text draft = {0}, path = {0};
  const char *folder = string_printf("%s/.", path_folder(program));
  bool published = false;
  if (cache_start_draft(&draft)) {
    const char *copy[] = {"/bin/cp", "-R", folder, draft.bytes, NULL};
    pid_t process = process_start(&(ProcessRequest){.words = copy, .errors = "/dev/null"});
    published = process >= 0 && process_wait(process) == 0 &&
                cache_publish(draft.bytes, key, path_name(program), &path);
    if (!published) remove_tree(draft.bytes);
  }
  text_free(&draft);
  return published ? string_take(&path) : NULL;
}

static void note_unusable_cache(void) {
  Text folder = {0};
  const char *problem = cache_locate(&folder);
  if (!process_interrupted())
    message(MESSAGE_NOTE,
            "the program is built afresh each time, as the cache %s cannot be used: %s",
            text_string(&folder), problem ? problem : "it is full or read-only");
  text_free(&folder);
}

static bool run_driver(const Request *request, const Compiler *compiler, const char *program,
                       const char *list_file) {
  Words command = {0}, environment = {0};
  words_add(&command, layout.driver, "--list-inputs", list_file, "-o", program);
  words_extend(&command, &request->build);
  Setting named = compiler->frontend == FRONTEND_NVCC ? SETTING_NVCC : SETTING_CLANG;
  words_add(&environment,
            string_printf("%s=%s", setting_info[SETTING_FRONTEND].variable, compiler->name),
            string_printf("%s=%s", setting_info[named].variable, compiler->path));
  // stdout is the program's alone.
  return step_finish(step_spawn(&(ProcessRequest){
      .words = command.items, .environment = environment.items, .output_to_errors = true}));
}

static const char *build_afresh(const Request *request, const Compiler *compiler, Digest key,
                                const char *name) {
  const char *folder = scratch_file("built"), *list_file = scratch_file("inputs");
  const char *program = string_printf("%s/%s", folder, name);
  struct timespec start;
  clock_gettime(CLOCK_REALTIME, &start);
  InputList inputs;
  folder_make(folder);
  if (!run_driver(request, compiler, program, list_file) ||
      !(inputs.bytes = read_step_file(list_file, &inputs.length)))
    return NULL;

  Digest full_key = program_key(key, inputs);
  if (changed_since(inputs, start)) return program;
  const char *cached = publish(full_key, program);
  if (cached)
    cache_write(key, inputs.bytes, inputs.length);
  else
    note_unusable_cache();
  return cached ? cached : program;
}

const char *program_build(const Request *request, Frontend frontend) {
  if (request->prebuilt) return request->prebuilt;
  Compiler compiler = compiler_choose(frontend);
  if (!compiler_check(&compiler)) return NULL;
  Digest key = command_key(request, &compiler);
  // A source may be called just ".cu".
  const char *name = *request->name && *request->name != '.' ? request->name : "program";
  const char *cached = find_cached(key, name);
  return cached ? cached : build_afresh(request, &compiler, key, name);
}
