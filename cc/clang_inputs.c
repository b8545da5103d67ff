// Rewritten sources, and the headers that come before the source.
#include "cc/clang_inputs.h"

#include "cc/cccl.h"
#include "cc/layout.h"
#include "cc/openmp.h"
#include "cc/probes.h"
#include "cc/references.h"
#include "cc/scratch.h"
#include "cc/step.h"
#include "cc/toolkit.h"
#include "cc/toolkit_headers.h"
#include "support/files.h"

// clang registers only files with a kernel or a variable, but one that has only device functions
// must reach the emulator too, for other files to call them.
static const char registered_anyway[] =
    "static __attribute__((device, used)) char __cuemu_module_anchor;\n";

// These configure our headers or the system's.
static const char header_switches[] = "_* CUDA* CUEMU* NDEBUG";

static bool include_text(Text *text, Words *flags) {
  if (!text->length) return true;
  const char *header = scratch_file("generated.h"), *contents = string_take(text);
  words_add(flags, "-include", header);
  return write_step_file(header, contents, strlen(contents));
}

// The user's other macros are set aside meanwhile, or -DN=4 would break every header that has an N.
static bool include_runtime(const Options *options, const Job *job, const RewriteFacts *facts,
                            Words *flags) {
  Text before = {0}, after = {0};
  for (size_t i = 0; i < options->preprocessor.count; i++) {
    const char *flag = options->preprocessor.items[i];
    const char *name = string_copy(flag + 2, strcspn(flag + 2, "=( \"\\\n"));
    if (!starts_with(flag, "-D") || !*name || is_listed(name, header_switches)) continue;
    text_printf(&before, "#pragma push_macro(\"%s\")\n#undef %s\n", name, name);
    text_printf(&after, "#pragma pop_macro(\"%s\")\n", name);
  }
  if (options->relocatable && job->goal <= GOAL_HOST_SOURCE) text_add(&after, registered_anyway);
  if (is_identity_probe(job->source)) text_add(&after, "#define __NVCC__ 1\n");
  bool done = include_text(&before, flags);
  words_add(flags, "-include", "cuda_runtime.h");
  if (facts->uses_references) words_add(flags, "-include", references_header());
  return include_text(&after, flags) && done;
}

// clang reads the new text under the file's own name, so messages and line tables stay true.
static bool substitute_rewritten(const SourceFile *file, RewriteFacts *facts, Words *flags) {
  Text text = {0};
  // A semicolon would be taken for the separator.
  if (strchr(file->path, ';') || !rewrite(file, facts, &text)) return true;
  const char *copy = scratch_file("rewritten");
  words_add(flags, "-Xclang", "-remap-file", "-Xclang", string_printf("%s;%s", file->path, copy));
  size_t length = text.length;
  return write_step_file(copy, string_take(&text), length);
}

bool clang_prepare_inputs(const Build *build, const Job *job, RewriteFacts *facts, Words *flags) {
  const Options *options = build->options;
  add_curing_flags(facts, flags);
  Options searched = *options;
  searched.include_folders = without_toolkit(&options->include_folders);
  searched.system_folders = without_toolkit(&options->system_folders);
  Sources sources = sources_find(&searched, job->source);
  facts->uses_references = job->kind == KIND_CUDA && references_are_used(options, &sources);
  for (size_t i = 0; i < sources.outside.count; i++) {
    const char *name = sources.outside.items[i];
    bool is_ours = is_file(string_printf("%s/%s", layout.include_folder, name));
    if (is_cccl_header(name) ? !cccl_find() : is_toolkit_header(name) && !is_ours)
      words_add_once(&facts->refused_headers, name);
  }
  if (words_have(&sources.outside, "omp.h") && !openmp_offer_header(build, flags)) return false;
  for (size_t i = 0; i < sources.count; i++)
    if (!substitute_rewritten(&sources.files[i], facts, flags)) return false;
  if (job->kind == KIND_CUDA && !include_runtime(options, job, facts, flags)) return false;
  if (!cccl_prepare(&sources, flags)) return false;
  add_each(flags, "-include", &options->pre_includes);
  return toolkit_headers_hide(build, &sources, flags);
}
