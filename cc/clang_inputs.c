// Rewritten sources, and the header that makes a file register its device code.
#include "cc/clang_inputs.h"

#include "cc/layout.h"
#include "cc/rewrite.h"
#include "cc/scratch.h"
#include "cc/step.h"
#include "cc/toolkit.h"
#include "support/files.h"

// clang registers only files with a kernel or a variable, but one that has only device functions
// must reach the emulator too, for other files to call them.
static const char registered_anyway[] =
    "static __attribute__((device, used)) char __cuemu_module_anchor;\n";

static bool add_anchor(Words *flags) {
  const char *anchor = scratch_file("anchor.h");
  words_add(flags, "-include", anchor);
  return write_step_file(anchor, registered_anyway, strlen(registered_anyway));
}

// clang reads the new text under the file's own name, so messages and line tables stay true.
static bool substitute_rewritten(const SourceFile *file, const RewriteFacts *facts, Words *flags) {
  Text text = {0};
  // A semicolon would be taken for the separator.
  if (strchr(file->path, ';') || !rewrite(file, facts, &text)) return true;
  const char *copy = scratch_file("rewritten");
  words_add(flags, "-Xclang", "-remap-file", "-Xclang", string_printf("%s;%s", file->path, copy));
  size_t length = text.length;
  return write_step_file(copy, string_take(&text), length);
}

bool clang_prepare_inputs(const Options *options, const Job *job, const Words *constructed,
                          Words *flags) {
  Options searched = *options;
  searched.include_folders = without_toolkit(&options->include_folders);
  searched.system_folders = without_toolkit(&options->system_folders);
  Sources sources = sources_find(&searched, job->source);
  RewriteFacts facts = {.constructed = *constructed};
  for (size_t i = 0; i < sources.outside.count; i++) {
    const char *name = sources.outside.items[i];
    if (is_toolkit_header(name) && !is_file(string_printf("%s/%s", layout.include_folder, name)))
      words_add(&facts.refused_headers, name);
  }
  for (size_t i = 0; i < sources.count; i++)
    if (!substitute_rewritten(&sources.files[i], &facts, flags)) return false;
  bool anchored = options->relocatable && job->kind == KIND_CUDA && job->goal == GOAL_OBJECT;
  return !anchored || add_anchor(flags);
}
