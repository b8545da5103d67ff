// The clang route, which needs no NVIDIA software. A .cu file takes two passes:
//
//   device: source -> intermediate text -> llvm_edits.c -> PTX, once for each architecture
//   host:   source -> intermediate text -> llvm_edits.c -> object, which embeds the PTX as plain
//   text
//
// Both spend most of their time reading headers, and the host pass needs the PTX only at its very
// end. So they run side by side, and the PTX arrives through a named pipe.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cc/clang_flags.h"
#include "cc/clang_inputs.h"
#include "cc/clang_targets.h"
#include "cc/device_limits.h"
#include "cc/diagnostics.h"
#include "cc/dialect/agreement.h"
#include "cc/dialect/rewrite.h"
#include "cc/dialect/undefined.h"
#include "cc/layout.h"
#include "cc/llvm_edits.h"
#include "cc/llvm_ir.h"
#include "cc/openmp.h"
#include "cc/scratch.h"
#include "cc/step.h"
#include "cc/toolkit.h"
#include "config.h"
#include "support/files.h"
#include "support/message.h"
#include "support/process.h"

enum { PIPE_POLL_MICROSECONDS = 1000, FIRST_WITH_CLUSTERS = 90 };

typedef struct {
  const Build *build;
  Job *job;
  Words shared_flags; // for both passes
  Codes codes;        // those to make
  Words left_out;     // but not from these sources
  Words device_errors;
  const char *host_errors, *host_ir;
  Architecture failed;   // the one whose pass did, if one did
  const char *device_ir; // the first architecture's
  const char *ptx;       // every architecture's, in a row
} Unit;

static Step start_pass(Unit *unit, Words command, const char *output, const char **errors) {
  words_extend(&command, &unit->shared_flags);
  if (unit->job->list_headers) {
    const char *rule = scratch_file("headers.d");
    words_add(&unit->job->rule_files, rule);
    words_add(&command, unit->build->options->rule.user_headers_only ? "-MMD" : "-MD", "-MF", rule,
              "-MT", "output");
  }
  words_add(&command, unit->job->source, "-o", output);
  *errors = scratch_file("errors");
  return step_start(unit->build, &command, *errors);
}

static bool run_device_pass(Unit *unit, Words command, const char *output) {
  const char *errors;
  Step step = start_pass(unit, command, output, &errors);
  words_add(&unit->device_errors, errors);
  return step_finish(step);
}

// The rewriter learns of such a shift from a warning, which a header from -isystem does not get.
static void warn_of_system_shifts(Unit *unit, Architecture architecture) {
  Words command = clang_device_command(unit->build, architecture);
  words_add(&command, "-S", "-emit-llvm", "-Wno-everything", "-Wsystem-headers",
            "-Wshift-count-overflow");
  run_device_pass(unit, command, scratch_file("unused.ll"));
}

static const char *make_ptx_for(Unit *unit, Architecture architecture) {
  const char *ir_file = scratch_file("device.ll"), *ptx_file = scratch_file("device.ptx"), *ir,
             *ptx;
  Words command = clang_device_command(unit->build, architecture);
  words_add(&command, "-S", "-emit-llvm");
  if (!run_device_pass(unit, command, ir_file) || !(ir = read_step_file(ir_file, NULL)))
    return NULL;
  if (!unit->device_ir) unit->device_ir = ir;
  if (unit->build->options->system_folders.count && has_folded_shift(ir))
    warn_of_system_shifts(unit, architecture);

  ir = ir_edit_for_device(ir);
  command = clang_ptx_command(unit->build, architecture);
  words_add(&command, ir_file, "-o", ptx_file);
  if (!write_step_file(ir_file, ir, strlen(ir)) || !step_run(unit->build, &command) ||
      !(ptx = read_step_file(ptx_file, NULL)))
    return NULL;
  if (unit->job->goal != GOAL_PTX && !device_limits_hold(unit->job->source, ptx, ir)) return NULL;
  if (!unit->build->options->relocatable) ptx = ptx_unshare_variables(ptx);
  return ptx_label(ptx, architecture, &unit->codes);
}

static bool make_ptx(Unit *unit) {
  const Options *options = unit->build->options;
  Codes sources = codes_sources(&unit->codes);
  unit->ptx = "";
  for (size_t i = 0; i < sources.count; i++) {
    Architecture architecture = sources.items[i].source;
    if (words_have(&unit->left_out, architecture_name(architecture))) continue;
    const char *ptx = make_ptx_for(unit, architecture), *stem = path_stem(unit->job->source);
    if (sources.count > 1)
      stem = string_printf("%s.compute_%s", stem, architecture_name(architecture));
    const char *kept = string_printf("%s/%s.ptx", options->keep_folder, stem);
    if (!ptx) unit->failed = architecture;
    if (!ptx || (options->keep && !write_step_file(kept, ptx, strlen(ptx)))) return false;
    unit->ptx = string_printf("%s%s", unit->ptx, ptx);
  }
  return true;
}

// The host pass may end without opening the pipe: on an error, or if it has nothing to register.
static bool feed_pipe(const char *pipe, Step reader, const char *ptx) {
  int opened;
  while ((opened = open(pipe, O_WRONLY | O_NONBLOCK | O_CLOEXEC)) < 0 && errno == ENXIO) {
    if (process_has_ended(reader.process)) return true;
    usleep(PIPE_POLL_MICROSECONDS);
  }
  FILE *stream = opened < 0 || fcntl(opened, F_SETFL, 0) != 0 ? NULL : fdopen(opened, "w");
  bool fed = stream && fwrite(ptx, strlen(ptx) + 1, 1, stream) == 1;
  if (stream && fclose(stream) != 0) fed = false;
  if (!fed) message(MESSAGE_ERROR, "cannot hand the PTX to clang: %s", strerror(errno));
  return fed;
}

static bool run_both_passes(Unit *unit, Words host_command, const char *output) {
  const char *embedded = scratch_file("embedded.ptx");
  words_add(&host_command, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", embedded);
  // Some file systems have no pipes.
  if (mkfifo(embedded, 0600) != 0)
    return make_ptx(unit) && write_step_file(embedded, unit->ptx, strlen(unit->ptx) + 1) &&
           step_finish(start_pass(unit, host_command, output, &unit->host_errors));

  Step host = start_pass(unit, host_command, output, &unit->host_errors);
  if (host.process < 0) return false;
  if (make_ptx(unit) && feed_pipe(embedded, host, unit->ptx)) return step_finish(host);
  // The device pass reads the host's code too, so it has said what there is to say. Where clang
  // works in a child process that this signal misses, the pipe's end lets that one finish.
  kill(host.process, SIGTERM);
  process_wait(host.process);
  close(open(embedded, O_WRONLY | O_NONBLOCK | O_CLOEXEC));
  unit->host_errors = NULL;
  return false;
}

// -cuda asks for a source that any C++ compiler turns into the object. clang has no such thing to
// give, so this is the object's assembly, in an asm declaration.
static bool wrap_assembly(const char *file) {
  const char *assembly = read_step_file(file, NULL);
  if (!assembly) return false;
  const char *source =
      string_printf("__asm__(R\"cuemu_assembly(\n%s\t.text\n)cuemu_assembly\");\n", assembly);
  return write_step_file(file, source, strlen(source));
}

static bool make_cuda_object(Unit *unit) {
  const Options *options = unit->build->options;
  bool as_source = unit->job->goal == GOAL_HOST_SOURCE;
  const char *ir_file = scratch_file("host.ll"), *ir;
  Words command = clang_host_command(unit->build, KIND_CUDA);
  // Its line tables would clash with those of the compiler that reads the source.
  words_add(&command, "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes",
            as_source ? "-g0" : NULL);
  if (!run_both_passes(unit, command, ir_file) || !(ir = read_step_file(ir_file, NULL)))
    return false;
  unit->host_ir = ir;
  ir = ir_edit_for_host(ir);
  if (options->relocatable) {
    ir = ir_export_variables(ir, unit->device_ir);
    ir = ir_mirror_device_symbols(ir, unit->device_ir, unit->ptx);
  }
  command = clang_command(unit->build);
  Words host = clang_host_flags(options);
  words_extend(&command, &host);
  words_add(&command, as_source ? "-S" : "-c", as_source ? "-fno-addrsig" : "-gdwarf-4", "-w",
            ir_file, "-o", unit->job->output);
  if (!write_step_file(ir_file, ir, strlen(ir))) return false;
  Step last = step_start(unit->build, &command, NULL);
  // Meanwhile a core is idle.
  ir_edits_prepare(unit->build);
  return step_finish(last) && (!as_source || wrap_assembly(unit->job->output));
}

static bool run_host_pass(Unit *unit, const char *action, const char *output) {
  Words command = clang_host_command(unit->build, unit->job->kind);
  words_add(&command, action);
  return step_finish(start_pass(unit, command, output, &unit->host_errors));
}

// As with nvcc, the text is the device's. A header may be included for the host alone.
static bool preprocess_cuda(Unit *unit) {
  Codes sources = codes_sources(&unit->codes);
  for (size_t i = 0; i < sources.count; i++) {
    Words command = clang_device_command(unit->build, sources.items[i].source);
    words_add(&command, "-E");
    if (!run_device_pass(unit, command, unit->job->output)) return false;
  }
  return !unit->job->list_headers || run_host_pass(unit, "-E", scratch_file("host.ii"));
}

static bool reach_goal(Unit *unit) {
  const Job *job = unit->job;
  if (job->kind != KIND_CUDA)
    return run_host_pass(unit, job->goal == GOAL_OBJECT ? "-c" : "-E", job->output);
  switch (job->goal) {
    case GOAL_OBJECT:
    case GOAL_HOST_SOURCE: return make_cuda_object(unit);
    case GOAL_PREPROCESS:
    case GOAL_RULE: return preprocess_cuda(unit);
    default: break;
  }
  if (!make_ptx(unit)) return false;
  // What loads machine code loads PTX too.
  if (job->goal != GOAL_PTX)
    message_at(MESSAGE_WARNING, job->source, 0,
               "NVIDIA's machine code needs nvcc, so the output of -cubin or -fatbin holds PTX");
  return write_step_file(job->output, unit->ptx, strlen(unit->ptx));
}

static const char *printed_to(const char *path) {
  Text printed = {0};
  if (path) file_read(path, &printed);
  return string_take(&printed);
}

static const char *all_printed(const Unit *unit) {
  const char *printed = "";
  for (size_t i = 0; i < unit->device_errors.count; i++)
    printed = diagnostics_merge(printed, printed_to(unit->device_errors.items[i]));
  return diagnostics_merge(printed, printed_to(unit->host_errors));
}

// Builds from before CCCL 3 ask for C++11 or 14, which it refuses.
static bool raise_standard(const Unit *unit, const char *printed, const char **standard) {
  if (*standard || unit->build->options->no_compat ||
      !(strstr(printed, "requires at least C++17") || strstr(printed, "requires at least C++ 17")))
    return false;
  *standard = "-std=c++17";
  message_at(MESSAGE_WARNING, unit->job->source, 0,
             "this Thrust, CUB or libcu++ needs %s, so that is used; nvcc 13 stops here instead",
             *standard);
  return true;
}

// -ptx and -E have room for one text, and give the first.
static Codes codes_to_make(const Options *options, Goal goal) {
  Codes codes;
  architectures_read(options, 0, &codes);
  if (goal != GOAL_PTX && goal != GOAL_PREPROCESS) return codes_worth_making(&codes);
  if (codes.items[0].kind != CODE_FOR_ANY_CARD) codes = codes_sources(&codes);
  codes.count = 1;
  return codes;
}

// Code for a newer card may need what our headers lack, such as clusters. If the build has code for
// an older one too, it goes on without: the newer card then refuses the file's kernels.
static bool leave_out_failed(const Unit *unit, const char *printed, Words *left_out) {
  if (unit->failed.level < FIRST_WITH_CLUSTERS || !unit->device_ir || !*unit->ptx) return false;
  const Remark *error = diagnostics_read(printed);
  while (error->text && !strstr(error->text, "error: ")) error++;
  if (!error->text || process_interrupted()) return false;
  words_add(left_out, architecture_name(unit->failed));
  message_at(MESSAGE_WARNING, error->place.path, error->place.line,
             "the code for sm_%s is left out, so its cards cannot run this file: %s",
             architecture_name(unit->failed), strstr(error->text, "error: ") + strlen("error: "));
  return true;
}

static bool compile(const Build *build, Job *job) {
  hide_in_environment(is_part_of_toolkit);
  build = openmp_adapt(build, true);
  Unit unit;
  RewriteFacts facts = {.is_cuda = job->kind == KIND_CUDA};
  const char *standard = NULL, *printed;
  Words left_out = {0};
  bool done;
  // What a later standard or the rewriter can cure earns another try.
  do {
    job->rule_files = (Words){0};
    unit = (Unit){.build = build,
                  .job = job,
                  .codes = codes_to_make(build->options, job->goal),
                  .left_out = left_out};
    words_add(&unit.shared_flags, standard);
    if (message_uses_colour()) words_add(&unit.shared_flags, "-fcolor-diagnostics");
    done = clang_prepare_inputs(build, job, &facts, &unit.shared_flags) && reach_goal(&unit);
    printed = all_printed(&unit);
  } while ((!done && raise_standard(&unit, printed, &standard)) || rewrite_learn(&facts, printed) ||
           leave_out_failed(&unit, printed, &left_out));
  if (process_interrupted()) return false;
  fputs(printed, stderr);
  if (!done) advise_on_dialect(printed);
  if (!done || job->kind != KIND_CUDA) return done;
  return ir_edits_fit(build) &&
         (!unit.host_ir || passes_agree(job->source, unit.host_ir, unit.device_ir));
}

// The emulator links device code by name when the program runs, so an empty object does.
static bool link_device_code(const Build *build, const Words *objects, const char *output) {
  (void)objects;
  Words command = clang_command(build);
  words_add(&command, "-x", "c", "-c", "/dev/null", "-o", output);
  return step_run(build, &command);
}

static bool link_program(const Build *build, const Words *objects, const char *output) {
  build = openmp_adapt(build, false);
  const Options *options = build->options;
  hide_in_environment(is_part_of_toolkit);
  Words command = clang_command(build);
  Words folders = without_toolkit(&options->library_folders),
        libraries = libraries_to_link(options);
  words_add(&command, "-o", output, "-pthread", options->shared ? "-shared" : NULL);
  add_each(&command, "-L", &folders);
  // As with nvcc, the order of archives does not matter. Apple's linker needs no telling.
  if (!ON_MACOS) words_add(&command, "-Wl,--start-group");
  words_extend(&command, objects);
  Words host = clang_host_flags(options);
  words_extend(&command, &host);
  add_each(&command, "-Xlinker", &options->linker);
  for (size_t i = 0; i < libraries.count; i++)
    if (!is_toolkit_library(libraries.items[i]) &&
        !(ON_MACOS && is_listed(libraries.items[i], "rt stdc++")))
      words_add(&command, string_printf("-l%s", libraries.items[i]));
  // A clang with a system root of its own, such as conda's, may not see all that libcuemu uses.
  if (!ON_MACOS) words_add(&command, "-Wl,--end-group", "-ldl", "-Wl,--allow-shlib-undefined");
  Words ours = our_libraries(options);
  words_extend(&command, &ours);
  words_add(&command, layout.library, "-Xlinker", "-rpath", "-Xlinker", layout.library_folder);
  if (!step_run(build, &command)) return false;

  // Apple's linker leaves the line numbers in the objects, which are about to go.
  Words gather = {0};
  words_add(&gather, "dsymutil", output);
  if (ON_MACOS && find_program(gather.items[0])) step_run(build, &gather);
  return true;
}

static Words search_command(const Build *build, FileKind kind) {
  Words command = clang_host_command(build, kind);
  words_add(&command, "-v");
  return command;
}

const Route clang_route = {compile, link_device_code, link_program, search_command};
