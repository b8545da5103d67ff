// cuemu-cc: builds CUDA programs against cuemu, from nvcc's command line.
#include <stdio.h>
#include <stdlib.h>

#include "cc/driver.h"
#include "cc/layout.h"
#include "cc/probes.h"
#include "support/message.h"
#include "support/settings.h"

static const char help[] =
    "usage: cuemu-cc [nvcc's options] FILE...\n"
    "\n"
    "Builds .cu, .c and .cpp files, objects and libraries into a program that uses cuemu.\n"
    "\n"
    "  -o FILE              the output\n"
    "  -c, -dc              compile only; -dc lets device code refer to other files\n"
    "  -ptx, -E, -M         write PTX, the preprocessed source, or a rule for make\n"
    "  -shared, -lib        make a shared library, or a static one\n"
    "  -D, -I, -L, -l       as in any C compiler\n"
    "  -std=c++NN           the language (default: c++17)\n"
    "  -O N, -g             optimise host code; describe it for a debugger\n"
    "  -G                   do not optimise device code, and describe it for a debugger\n"
    "  -rdc=true            let device code refer to other files\n"
    "  -arch=sm_NN          the GPU to build for, when nvcc does the compiling\n"
    "  --use_fast_math      faster, less exact device mathematics\n"
    "  -Xcompiler FLAGS     flags for the host compiler; -Xlinker likewise\n"
    "  --no-compat          reject what CUDA 13 removed, as nvcc 13 does\n"
    "  -v                   show the commands\n"
    "\n"
    "Most other options of nvcc are accepted too. CUEMU_FRONTEND=clang or nvcc chooses the\n"
    "compiler, and CUEMU_CLANG and CUEMU_NVCC name them; `cuemu doctor` shows what was found.\n";

// The real nvcc must not read them a second time.
static void take_variable(Words *words, const char *name) {
  Words flags = options_split(getenv(name) ? getenv(name) : "");
  words_extend(words, &flags);
  unsetenv(name);
}

int main(int argc, char **argv) {
  if (argc < 1) return EXIT_USAGE;
  Words words = {0};
  take_variable(&words, "NVCC_PREPEND_FLAGS");
  words_add_array(&words, (const char *const *)argv + 1);
  take_variable(&words, "NVCC_APPEND_FLAGS");
  Options options;
  if (setting_number(SETTING_CHECK)) words_add(&words, "-G");
  if (!options_parse(&words, &options)) return EXIT_USAGE;
  if (options.goal >= GOAL_LIST_VIRTUAL) {
    fputs(options.goal == GOAL_HELP ? help : describe_compiler(options.goal), stdout);
    return EXIT_SUCCESS;
  }
  if (!settings_check()) return EXIT_USAGE;
  layout_find(argv[0]);
  return answer_probes(&options) ? drive(&options) : EXIT_BUILD_FAILED;
}
