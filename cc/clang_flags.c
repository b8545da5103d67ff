// Translates the options for clang.
#include "cc/clang_flags.h"

#include "cc/clang_targets.h"
#include "cc/dialect/undefined.h"
#include "cc/layout.h"
#include "cc/step.h"
#include "cc/toolkit.h"
#include "config.h"

enum { FIRST_TO_EXPAND_WIDE_INTEGERS = 16 };

// Each of these is an error or a warning in clang for code that nvcc and gcc take as it is.
static const char lenient[] =
    "-Wno-unknown-warning-option -Wno-unused-command-line-argument "
    "-Wno-ignored-optimization-argument -Wno-unknown-cuda-version -Wno-pass-failed "
    "-Wno-implicit-const-int-float-conversion";
static const char lenient_c[] =
    "-Wno-error=implicit-function-declaration -Wno-error=implicit-int -Wno-error=int-conversion "
    "-Wno-error=incompatible-function-pointer-types -Wno-error=return-mismatch";
static const char lenient_cxx[] =
    "-Wno-c++11-narrowing -Wno-register -Wno-reserved-user-defined-literal -Wno-cuda-compat "
    "-Wno-duplicate-decl-specifier -Wno-enum-constexpr-conversion "
    "-Wno-error=non-pod-varargs "
    "-Wno-missing-template-arg-list-after-template-kw -fno-strict-return";

// -Wall and -Werror are meant for gcc, which has none of these warnings, or never sees the pragmas.
static const char unknown_to_gcc[] =
    "-Wno-vla-cxx-extension -Wno-unknown-pragmas -Wno-unused-private-field "
    "-Wno-unused-lambda-capture "
    "-Wno-unused-const-variable -Wno-unneeded-internal-declaration -Wno-missing-braces "
    "-Wno-self-assign "
    "-Wno-mismatched-tags -Wno-sometimes-uninitialized -Wno-error=inconsistent-missing-override "
    "-Wno-error=braced-scalar-init -Wno-error=literal-conversion -Wno-error=absolute-value "
    "-Wno-error=non-c-typedef-for-linkage -Wno-error=undefined-var-template";

// The SDK version selects the launch calls that CUDA 13 has; no toolkit is involved.
static const char cuda_language[] =
    "-x cuda -nocudainc -nocudalib -Xclang -target-sdk-version=11.5 "
    "-D__CUDACC__ -D__CUDACC_VER_MAJOR__=13 -D__CUDACC_VER_MINOR__=0 -D__CUDACC_VER_BUILD__=0 "
    "-D__CUDA_API_VER_MAJOR__=13 -D__CUDA_API_VER_MINOR__=0 -Xclang "
    "-fcuda-allow-variadic-functions";

// The user's other host flags shape the source, so the device must see them too.
static const char host_code_flags[] =
    "-O* -g* -m* -pg --coverage -fprofile* -ftest-coverage -fsanitize* -fstack-* -fcf-protection* "
    "-flto* -ffast-math -ffp-* -funsafe-math* -ffinite-math* -fvisibility* -finstrument*";

// -Xcompiler's flags are written for gcc. clang rejects these, which only tune, report, or ask for
// a part of C++20.
static const char gcc_tuning[] =
    "-fopt-info* -fdump-* -fanalyzer* -ftree-loop-* -ftree-vectorizer-* -ftree-parallelize-* "
    "-fno-tree-loop-* -fno-tree-pre -floop-* -fgraphite* -fipa-* -fno-ipa-* -fsched-* "
    "-fvect-cost-model* -fsimd-cost-model* -fpredictive-commoning -fsplit-loops -fconserve-stack "
    "-fdevirtualize-* -fno-partial-inlining -fno-aggressive-loop-optimizations -flifetime-dse* "
    "-fno-lifetime-dse -fvar-tracking* -fno-var-tracking* -ftrack-macro-expansion* "
    "-fno-gnu-unique -fno-canonical-system-headers -fno-keep-inline-dllexport "
    "-fconcepts* -fcoroutines";

Words clang_host_flags(const Options *options) {
  Words flags = {0};
  for (size_t i = 0; i < options->host.count; i++) {
    const char *flag = options->host.items[i];
    if (equal(flag, "-export-dynamic")) flag = "-rdynamic";
    if (!is_listed(flag, gcc_tuning)) words_add(&flags, flag);
  }
  return flags;
}

static void add_listed(Words *command, const char *list) {
  Words flags = words_split(list, " ");
  words_extend(command, &flags);
}

Words clang_command(const Build *build) {
  Words command = {0};
  words_add(&command, build->compiler.path, "--driver-mode=g++", "--cuda-path=/nonexistent");
  add_listed(&command, lenient);
  return command;
}

static Words source_command(const Build *build, FileKind kind) {
  const Options *options = build->options;
  Words command = clang_command(build);
  if (kind == KIND_CUDA) {
    add_listed(&command, cuda_language);
    Codes codes;
    architectures_read(options, 0, &codes);
    add_architecture_list(&codes, &command);
    words_extend(&command, &options->cuda);
    if (options->relocatable) words_add(&command, "-D__CUDACC_RDC__");
    if (options->device_debug) words_add(&command, "-D__CUDACC_DEBUG__");
  } else {
    words_add(&command, "-x", kind == KIND_C ? "c" : "c++");
  }

  // Programs are written for x86, and a plain char is unsigned on ARM under Linux.
  words_add(&command, "-fsigned-char");
  add_listed(&command, kind == KIND_C ? lenient_c : lenient_cxx);
  const char *standard = options->standard ? options->standard : "c++17";
  // nvcc's own front end reads a .cu file, and ignores what gcc is told.
  if (kind == KIND_CXX && is_listed(standard, "c++11 c++14 c++17") &&
      (words_have(&options->host, "-fconcepts") || words_have(&options->host, "-fcoroutines")))
    standard = "c++20";
  // Our headers need C++11.
  if (is_listed(standard, "c++98 c++03")) standard = "c++11";
  if ((kind == KIND_C) != (strstr(standard, "++") != NULL))
    words_add(&command, string_printf("-std=%s", standard));

  add_header_switches(options, &command);
  words_extend(&command, &options->preprocessor);
  // The two headers of CCCL's that cuemu adapts come before any copy, the program's own too.
  words_add(&command, "-I", string_printf("%s/cuemu/cccl", layout.include_folder));
  Words folders = without_toolkit(&options->include_folders);
  add_each(&command, "-I", &folders);
  words_add(&command, "-isystem", layout.include_folder);
  if (ON_MACOS)
    words_add(&command, "-idirafter", string_printf("%s/cuemu/macos", layout.include_folder));
  folders = without_toolkit(&options->system_folders);
  add_each(&command, "-isystem", &folders);
  return command;
}

// The rewriter learns from this warning, so -w must not hide it.
static void keep_telling_warnings(Words *command) {
  for (size_t i = 0; i < command->count; i++)
    if (equal(command->items[i], "-w")) command->items[i] = "-Wno-everything";
  if (words_have(command, "-Wno-everything")) words_add(command, "-Wno-everything");
  words_add(command, "-Wshift-count-overflow", "-Wshift-count-negative");
}

Words clang_host_command(const Build *build, FileKind kind) {
  Words command = source_command(build, kind);
  if (kind == KIND_CUDA)
    words_add(&command, "--cuda-host-only", "--cuda-gpu-arch=sm_80",
              "-DCUEMU_INLINE_ON_DEVICE=", "-DCUEMU_INLINE_ON_HOST=inline");
  // Messages name the line of a call by its return address. binutils cannot read all of clang's
  // DWARF 5. Without contraction, host results are the same on ARM as on x86.
  words_add(&command, "-gdwarf-4", build->options->host_debug ? "-g" : "-gline-tables-only",
            "-fno-optimize-sibling-calls", "-ffp-contract=off");
  // Programs that overflow an int, as in `i * i`, mostly see it wrap under gcc; clang takes more
  // liberties.
  words_add(&command, "-fwrapv");
  if (kind == KIND_CUDA) add_host_meaning(build, &command);
  Words host = clang_host_flags(build->options);
  words_extend(&command, &host);
  if (kind != KIND_C) add_listed(&command, unknown_to_gcc);
  if (kind == KIND_CUDA) keep_telling_warnings(&command);
  return command;
}

static bool is_wished(Wish wish, bool by_default) { return wish ? wish == WISH_YES : by_default; }

static void add_device_code_flags(const Options *options, Words *command) {
  words_add(command, options->device_debug ? "-O0" : "-O2",
            is_wished(options->fuse_multiply_add, true) ? "-ffp-contract=fast"
                                                        : "-ffp-contract=off");
}

// --use_fast_math changes the others' defaults. The macros are for our headers.
static void add_arithmetic_flags(const Options *options, Words *command) {
  if (options->fast_math) words_add(command, "-D__CUEMU_FAST_MATH__");
  if (is_wished(options->flush_denormals, options->fast_math))
    words_add(command, "-fgpu-flush-denormals-to-zero", "-D__CUEMU_FLUSH_DENORMALS__");
  if (!is_wished(options->precise_root, !options->fast_math))
    words_add(command, "-D__CUEMU_APPROXIMATE_ROOT__");
}

// In the back end's words: div.approx, div.full or div.rn.
static int division_precision(const Options *options) {
  if (is_wished(options->precise_division, !options->fast_math)) return 2;
  return options->fast_math ? 0 : 1;
}

Words clang_device_command(const Build *build, Architecture architecture) {
  const Options *options = build->options;
  Words command = source_command(build, KIND_CUDA), host = clang_host_flags(options);
  for (size_t i = 0; i < host.count; i++)
    if (!is_listed(host.items[i], host_code_flags)) words_add(&command, host.items[i]);
  words_add(&command, string_printf("--cuda-gpu-arch=%s", clang_processor(architecture)), "-Xclang",
            "-target-feature", "-Xclang", CLANG_PTX_FEATURE);
  add_architecture_macros(architecture, &command);
  // For the rewriter's output.
  words_add(&command, "-DCUEMU_INLINE_ON_DEVICE=inline", "-DCUEMU_INLINE_ON_HOST=");
  // The device heap is small, so an allocation must be able to fail even if nothing uses it.
  words_add(&command, "-fno-builtin-malloc", "-fno-builtin-free");
  words_add(&command, "--cuda-device-only", "-Xclang", "-disable-llvm-passes",
            options->device_debug ? "-g" : "-gline-tables-only");
  add_device_code_flags(options, &command);
  add_arithmetic_flags(options, &command);
  add_device_meaning(&build->compiler, !options->device_debug, &command);
  add_listed(&command, unknown_to_gcc);
  keep_telling_warnings(&command);
  return command;
}

Words clang_sample_command(const Compiler *clang) {
  Words command = clang_command(&(Build){.compiler = *clang});
  add_listed(&command, "-x cuda -nocudainc -nocudalib --cuda-device-only --cuda-gpu-arch=sm_80 -O2 "
                       "-Xclang -disable-llvm-passes -gline-tables-only -w -S -emit-llvm -o - "
                       "-Xclang -target-feature -Xclang " CLANG_PTX_FEATURE);
  add_device_meaning(clang, true, &command);
  return command;
}

// clang's driver would want a toolkit for this, so the compiler proper is called.
Words clang_ptx_command(const Build *build, Architecture architecture) {
  Words command = {0};
  words_add(&command, build->compiler.path, "-cc1", "-target-cpu", clang_processor(architecture),
            "-target-feature", CLANG_PTX_FEATURE);
  add_listed(&command, "-triple nvptx64-nvidia-cuda -S -x ir -w -disable-llvm-verifier "
                       "-mrelocation-model static -fno-verbose-asm -no-integrated-as "
                       "-fno-dwarf-directory-asm -mllvm -enable-memcpyopt-without-libcalls");
  // Otherwise a table of strings becomes one of offsets from itself, which PTX cannot express.
  words_add(&command, "-mcmodel=large");
  // Left to itself, clang calls a support library for these operations on __int128.
  if (build->compiler.major >= FIRST_TO_EXPAND_WIDE_INTEGERS)
    add_listed(&command, "-mllvm -expand-div-rem-bits=64 -mllvm -expand-fp-convert-bits=64");
  words_add(&command, "-mllvm",
            string_printf("-nvptx-prec-divf32=%d", division_precision(build->options)));
  add_device_code_flags(build->options, &command);
  return command;
}
