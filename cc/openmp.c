// Without its own library, clang can link gcc's, and runs each parallel region on one thread.
#include "cc/openmp.h"

#include "cc/scratch.h"
#include "cc/step.h"
#include "support/files.h"
#include "support/message.h"

// The answers are not cached, since installing a package changes them. Null if clang fails.
static const char *ask_clang(const Build *build, const char *arguments) {
  Words command = {0}, rest = words_split(arguments, " ");
  const char *printed = scratch_file("answer");
  words_add(&command, build->compiler.path, "-o", scratch_file("probe"));
  words_extend(&command, &rest);
  ProcessRequest request = {.words = command.items, .errors = printed, .output_to_errors = true};
  return step_finish(step_spawn(&request)) ? read_step_file(printed, NULL) : NULL;
}

static Words without(const Words *words, const char *unwanted) {
  Words kept = {0};
  for (size_t i = 0; i < words->count; i++)
    if (!equal(words->items[i], unwanted)) words_add(&kept, words->items[i]);
  return kept;
}

const Build *openmp_adapt(const Build *build, bool compiling) {
  const Options *options = build->options;
  if (!words_have(&options->host, "-fopenmp") &&
      (compiling || !words_have(&options->libraries, "gomp")))
    return build;
  bool has_own = ask_clang(build, "-fopenmp -include omp.h -shared -x c /dev/null") != NULL;
  if (!has_own && compiling) {
    message(MESSAGE_WARNING, "clang %u has no OpenMP library, so parallel regions get one thread",
            build->compiler.major);
    message(MESSAGE_DETAIL, "install its libomp; on Debian and Ubuntu that is libomp-%u-dev",
            build->compiler.major);
  }
  // clang's library serves gcc's objects too, and a program must not have both.
  Options *changed = memcpy(allocate(sizeof *options), options, sizeof *options);
  changed->libraries = without(&options->libraries, "gomp");
  changed->host = without(&options->host, "-fopenmp");
  if (has_own || !compiling) words_add(&changed->host, has_own ? "-fopenmp" : "-fopenmp=libgomp");
  Build *adapted = allocate(sizeof *adapted);
  *adapted = (Build){changed, build->compiler};
  return adapted;
}

bool openmp_offer_header(const Build *build, Words *flags) {
  const char *library = ask_clang(build, "-print-file-name=libgomp.so");
  const char *header =
      library ? path_resolve(string_printf("%s/include/omp.h", path_folder(library))) : NULL;
  const char *folder = scratch_file("openmp");
  if (!header || !folder_make(folder)) return true;
  // gcc's form of this attribute takes arguments, and clang's does not.
  const char *text = string_printf(
      "#define __malloc__(...) __malloc__\n#include \"%s\"\n#undef __malloc__\n", header);
  words_add(flags, "-idirafter", folder);
  return write_step_file(string_printf("%s/omp.h", folder), text, strlen(text));
}
