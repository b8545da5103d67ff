// The plan of a build, which is the same on both routes.
#include "cc/driver.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cc/characters.h"
#include "cc/layout.h"
#include "cc/make_rule.h"
#include "cc/scratch.h"
#include "cc/sources.h"
#include "cc/step.h"
#include "support/files.h"
#include "support/message.h"

// How each goal's output is named without -o; a % stands for the source's name.
static const char *const default_outputs[] = {
    [GOAL_LINK] = "a.out",      [GOAL_LIBRARY] = "a.a",  [GOAL_DEVICE_LINK] = "a_dlink.o",
    [GOAL_OBJECT] = "%.o",      [GOAL_PTX] = "%.ptx",    [GOAL_CUBIN] = "%.cubin",
    [GOAL_FATBIN] = "%.fatbin", [GOAL_PREPROCESS] = "-", [GOAL_RULE] = "-",
};

typedef struct {
  Build build;
  const Route *route;
  Words objects;
  Words inputs_read; // for --list-inputs
} Driver;

static bool output_for_each_source(Goal goal) { return goal >= GOAL_OBJECT; }

static const char *in_output_folder(const Options *options, const char *path) {
  if (!options->output_folder || *path == '/' || equal(path, "-")) return path;
  return string_printf("%s/%s", options->output_folder, path);
}

static const char *default_output(const Options *options, Goal goal, const char *source) {
  const char *name = default_outputs[goal];
  if (*name == '%') name = string_printf("%s%s", path_stem(source), name + 1);
  return in_output_folder(options, name);
}

static const char *output_of(const Options *options, const char *source) {
  return options->output ? in_output_folder(options, options->output)
                         : default_output(options, options->goal, source);
}

static const char *fault_of_input(const Options *options, const char *path) {
  if (access(path, R_OK) != 0) return strerror(errno);
  // A source is read more than once, which a pipe does not allow.
  if (!is_file(path) && !equal(path, "/dev/null")) return "it is not a plain file";
  FileKind kind = options_kind_of(options, path);
  if (kind == KIND_UNKNOWN)
    return "its suffix is not .cu, .c, .cpp, .cc, .cxx, .o, .a or .so; -x cu compiles it as CUDA";
  if (kind == KIND_LINKABLE && output_for_each_source(options->goal)) return "it is not a source";
  if (kind != KIND_CUDA && options->goal >= GOAL_PTX && options->goal <= GOAL_FATBIN)
    return "only a .cu file has device code";
  const char *output = path_resolve(output_of(options, path)), *input = path_resolve(path);
  return output && input && equal(output, input) ? "the output would overwrite it" : NULL;
}

static int check_inputs(const Options *options) {
  if (!options->inputs.count) {
    message(MESSAGE_ERROR, "no input files");
    return EXIT_USAGE;
  }
  if (options->output && options->inputs.count > 1 && output_for_each_source(options->goal)) {
    message(MESSAGE_ERROR, "-o names one file, but each of the sources would make its own");
    return EXIT_USAGE;
  }
  int status = EXIT_SUCCESS;
  for (size_t i = 0; i < options->inputs.count; i++) {
    const char *fault = fault_of_input(options, options->inputs.items[i]);
    if (!fault) continue;
    message(MESSAGE_ERROR, "cannot use %s: %s", options->inputs.items[i], fault);
    status = EXIT_BUILD_FAILED;
  }
  return status;
}

static bool read_headers(const Job *job, Words *headers) {
  words_add(headers, job->source);
  for (size_t i = 0; i < job->rule_files.count; i++) {
    const char *rule = read_step_file(job->rule_files.items[i], NULL);
    if (!rule) return false;
    Words files = make_rule_read(rule);
    for (size_t j = 0; j < files.count; j++) {
      // A link among our temporary files stands for its target; the others will be gone.
      const char *file = files.items[j];
      if (scratch_holds(file)) file = path_resolve(file);
      if (file && !scratch_holds(file)) words_add_once(headers, file);
    }
  }
  return true;
}

static bool write_rule(const Options *options, const char *source, const Words *headers) {
  bool alone = options->goal == GOAL_RULE;
  const char *output = output_of(options, source), *target = options->rule.target;
  if (!target)
    target = make_rule_escape(alone ? default_output(options, GOAL_OBJECT, source) : output);
  const char *file = options->rule.file;
  if (!file)
    file = alone ? output : string_printf("%s/%s.d", path_folder(output), path_stem(output));
  const char *rule = make_rule_write(target, headers, options->rule.empty_targets);
  return write_step_file(file, rule, strlen(rule));
}

// The route writes to a temporary file, so that a failure never leaves half an output.
static bool compile_source(Driver *driver, const char *source, FileKind kind) {
  const Options *options = driver->build.options;
  bool is_final = output_for_each_source(options->goal);
  Job job = {.source = source, .kind = kind, .goal = is_final ? options->goal : GOAL_OBJECT};
  job.output = scratch_file(string_printf("%s.o", path_stem(source)));
  job.list_headers = options->rule.wanted || options->input_list;
  Words headers = {0};
  if (!driver->route->compile(&driver->build, &job)) {
    Sources sources = sources_find(options, source);
    for (size_t i = 0; i < sources.count; i++) characters_explain(&sources.files[i]);
    return false;
  }
  if (!read_headers(&job, &headers)) return false;

  words_add(&driver->objects, job.output);
  if (options->input_list) {
    Sources sources = sources_find(options, source);
    words_extend(&driver->inputs_read, &headers);
    words_extend(&driver->inputs_read, &sources.absent);
  }
  if (options->rule.wanted && !write_rule(options, source, &headers)) return false;
  return !is_final || job.goal == GOAL_RULE ||
         copy_step_file(job.output, output_of(options, source));
}

static bool make_library(const Driver *driver, const char *output) {
  Words command = {0};
  words_add(&command, driver->build.options->archiver, "rcs", output);
  words_extend(&command, &driver->objects);
  // ar would keep the members of an old one.
  if (is_file(output)) unlink(output);
  return step_run(&driver->build, &command);
}

static bool combine_objects(const Driver *driver) {
  const Build *build = &driver->build;
  if (output_for_each_source(build->options->goal)) return true;
  const char *output = output_of(build->options, "");
  if (build->options->goal == GOAL_LIBRARY) return make_library(driver, output);
  if (build->options->goal == GOAL_DEVICE_LINK)
    return driver->route->link_device_code(build, &driver->objects, output);
  return driver->route->link(build, &driver->objects, output);
}

// Paths that end in NULs. A library counts wherever the user's folders could hold it.
static bool write_input_list(Driver *driver) {
  const Options *options = driver->build.options;
  Words *inputs = &driver->inputs_read, folders = words_split(getenv("LIBRARY_PATH"), ":");
  words_extend(inputs, &options->inputs);
  words_extend(inputs, &options->option_files);
  words_extend(&folders, &options->library_folders);
  for (size_t i = 0; i < folders.count; i++) {
    for (size_t j = 0; j < options->libraries.count; j++) {
      const char *stem = string_printf("%s/lib%s", folders.items[i], options->libraries.items[j]);
      words_add(inputs, string_printf("%s.a", stem), string_printf("%s%s", stem, SHARED_SUFFIX));
    }
  }
  for (size_t i = 0; i < options->linker.count; i++)
    if (is_file(options->linker.items[i])) words_add(inputs, options->linker.items[i]);

  Text list = {0};
  for (size_t i = 0; i < inputs->count; i++)
    text_append(&list, inputs->items[i], strlen(inputs->items[i]) + 1);
  size_t length = list.length;
  return write_step_file(options->input_list, string_take(&list), length);
}

static int run_result(const Options *options) {
  const char *output = output_of(options, "");
  Words command = {0};
  words_add(&command, strchr(output, '/') ? output : string_printf("./%s", output));
  words_extend(&command, &options->run_arguments);
  scratch_remove();
  execv(command.items[0], (char *const *)command.items);
  message(MESSAGE_ERROR, "cannot run %s: %s", output, strerror(errno));
  return EXIT_BUILD_FAILED;
}

static int ask_host_compiler(const Driver *driver) {
  Job job = {.source = "/dev/null", .kind = KIND_CXX, .goal = GOAL_OBJECT};
  job.output = scratch_file("nothing.o");
  return driver->route->compile(&driver->build, &job) ? EXIT_SUCCESS : EXIT_BUILD_FAILED;
}

int drive(const Options *options) {
  // The source in such a question need not exist: `nvcc .c -Xcompiler --version` is usual.
  bool is_question = options_ask_host(options);
  int status = is_question ? EXIT_SUCCESS : check_inputs(options);
  if (status != EXIT_SUCCESS) return status;
  // The compiler would go on to find a toolkit's header of the same name.
  if (!is_file(layout.main_header)) {
    message(MESSAGE_ERROR, "%s is missing; install cuemu again", layout.main_header);
    return EXIT_BUILD_FAILED;
  }
  Driver driver = {.build = {options, compiler_choose(FRONTEND_AUTO)}};
  if (!compiler_check(&driver.build.compiler)) return EXIT_BUILD_FAILED;
  driver.route = driver.build.compiler.frontend == FRONTEND_NVCC ? &nvcc_route : &clang_route;
  if (is_question) return ask_host_compiler(&driver);

  for (size_t i = 0; i < options->inputs.count; i++) {
    const char *path = options->inputs.items[i];
    FileKind kind = options_kind_of(options, path);
    if (kind == KIND_LINKABLE)
      words_add(&driver.objects, path);
    else if (!compile_source(&driver, path, kind))
      return EXIT_BUILD_FAILED;
  }
  if (!combine_objects(&driver) || (options->input_list && !write_input_list(&driver)))
    return EXIT_BUILD_FAILED;
  return options->run && options->goal == GOAL_LINK ? run_result(options) : EXIT_SUCCESS;
}
