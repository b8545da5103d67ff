# shellcheck shell=sh disable=SC2034,SC2154 # variables are shared with bench/run and the parts
# Builds the programs that the parts run, each in a folder for its front end, and only when needed.

# Sets `frontends` to those to be measured, and `frontend` to the first.
find_frontends() {
  frontends=''
  case ${CUEMU_FRONTEND:-auto} in auto) wanted='clang nvcc' ;; *) wanted=$CUEMU_FRONTEND ;; esac
  for frontend in $wanted; do
    if accepts; then frontends="${frontends:+$frontends }$frontend"; fi
  done
  [ -n "$frontends" ] || fail "no front end can be used: $(cat "$out/messages")"
  frontend=${frontends%% *}
}

# on_each_frontend COMMAND...
on_each_frontend() {
  for frontend in $frontends; do "$@"; done
  frontend=${frontends%% *}
}

# accepts OPTION...: whether the front end works, and its C compiler takes these options.
accepts() {
  CUEMU_FRONTEND=$frontend "$bin/cuemu-cc" "$@" -E -x c /dev/null >/dev/null 2>"$out/messages"
}

# The library is not among these, since programs load it afresh.
inputs_checksum=$({
  echo "$cpu ${CUEMU_CLANG-} ${CUEMU_NVCC-} ${CUEMU_CHECK-}"
  cat "$bin/cuemu-cc" "$here"/*.[ch] "$here"/*.cu "$here"/kernels/*.cu "$here"/practice/*
  find "$here/../include" -type f -exec cat {} +
} | cksum)

# build NAME ARGUMENT...: sets `built` to its path.
build() {
  built=$out/$frontend/$1
  shift
  recipe="$inputs_checksum $*"
  if [ -f "$built" ] && [ "$recipe" = "$(cat "$built.recipe" 2>/dev/null)" ]; then return; fi
  mkdir -p "$out/$frontend"
  rm -f "$built.recipe"
  CUEMU_FRONTEND=$frontend "$bin/cuemu-cc" -O2 -o "$built" "$@"
  printf '%s\n' "$recipe" >"$built.recipe"
}

# build_with_support NAME ARGUMENT...
build_with_support() { build "$@" -I "$here/.." -L "$build_folder/.libs" -lsupport -lm; }

# build_with_kernels NAME optimised|debug ARGUMENT...
# The kernels are compiled as one file, since most of a CUDA compiler's time goes on its headers.
build_with_kernels() {
  program=$1-$2 object=kernels-$2.o
  case $2 in debug) debug=-G ;; *) debug='' ;; esac
  shift 2
  # shellcheck disable=SC2086 # one word for each kernel
  printf '#include "kernels/%s.cu"\n' $all_kernels >"$out/kernels.cu"
  build "$object" -c $debug -I "$here" "$out/kernels.cu"
  build_with_support "$program" "$built" "$here/arguments.c" "$here/timing.c" "$@"
}

# build_timer optimised|debug
build_timer() {
  build_with_kernels time-kernels "$1" "$here/time_kernels.c"
  timer=$built
}

# build_versus optimised|debug
build_versus() {
  pkg-config --exists OpenCL 2>/dev/null ||
    fail "OpenCL is not installed. Only this benchmark needs it: \`./bootstrap bench\` installs it"
  # shellcheck disable=SC2046 # the flags are separate words
  build_with_kernels versus "$1" "$here/twin_opencl.c" "$here/versus.c" $(pkg-config --cflags --libs OpenCL)
  versus=$built
}

# build_practice_object NAME KERNEL...: cp.async needs sm_80.
build_practice_object() {
  object=$1
  shift
  printf '#include "practice/%s.cu"\n' "$@" >"$out/$object.cu"
  build "$object.o" -c -arch=sm_80 -I "$here" "$out/$object.cu"
}

finds_thrust() {
  echo '#include <thrust/version.h>' >"$out/probe.cu"
  CUEMU_FRONTEND=$frontend "$bin/cuemu-cc" -E "$out/probe.cu" >/dev/null 2>&1
}

# build_practice KERNEL...: sets `practice_timer` and `practice_versus`, and `runnable` to those of
# the kernels that they hold. Thrust's are built only on demand, since they are slow to compile and
# need an installed CCCL.
# shellcheck disable=SC2046 # one word for each kernel
build_practice() {
  runnable=$(printf '%s\n' "$@")
  build_practice_object practice $(echo "$all_practice" | grep -v '^thrust_')
  set -- "$built" "$here/arguments.c" "$here/timing.c"
  if echo "$runnable" | grep -q '^thrust_'; then
    if finds_thrust; then
      build_practice_object thrust $(echo "$all_practice" | grep '^thrust_')
      set -- "$built" "$@"
    else
      reason="$frontend finds no Thrust; docs/groups.md says how to install it"
      runnable=$(echo "$runnable" | grep -v '^thrust_') || fail "$reason"
      echo "Thrust's kernels are left out: $reason"
    fi
  fi
  build_with_support time-practice "$@" "$here/time_kernels.c"
  practice_timer=$built
  build_with_support versus-practice "$@" "$here/twin_openmp.c" "$here/versus.c" -ldl
  practice_versus=$built
}

# Sets `twins` to the folder of twins.so.
build_twins() {
  cc=${TWIN_CC:-cc}
  case ${CUEMU_SIMD-} in avx2) targets=-march=x86-64-v3 ;; *) targets='-march=native -mcpu=native' ;; esac
  for target in $targets ''; do
    [ -n "$target" ] || fail "$cc cannot build OpenMP code for this CPU; set TWIN_CC to one that can:" \
      "$(cat "$out/messages")"
    if $cc "$target" -fopenmp -E -x c /dev/null >/dev/null 2>"$out/messages"; then break; fi
  done
  options="-O3 $target -ffast-math"
  twins=$out/twins$target
  recipe="$inputs_checksum $cc"
  [ "$recipe" != "$(cat "$twins/recipe" 2>/dev/null)" ] || return 0
  rm -rf "$twins"
  mkdir "$twins"
  echo "const char twins_compiler[] = \"($cc $($cc -dumpversion) $options)\";" >"$twins/compiler.c"
  # shellcheck disable=SC2086 # the options are separate words
  (cd "$twins" && $cc $options -fopenmp -fPIC -c "$here"/practice/*.c compiler.c)
  # Linking with -ffast-math would flush subnormals in the whole process, and so in cuemu.
  $cc -shared -fopenmp -o "$twins/twins.so" "$twins"/*.o -lm
  printf '%s\n' "$recipe" >"$twins/recipe"
}

build_machine() {
  # Each family of CPUs has its own way to ask for the widest vectors that this one has.
  for native in -march=native,-mprefer-vector-width=512 -mcpu=native -march=native ''; do
    [ -n "$native" ] || fail "the C compiler cannot build for this CPU: $(cat "$out/messages")"
    if accepts "-Xcompiler=$native"; then break; fi
  done
  build_with_support machine "-Xcompiler=$native,-O3,-ffp-contract=fast,-pthread" "$here/machine.c"
  machine=$built
}

build_stopwatch() {
  build time-command "$here/time_command.c"
  stopwatch=$built
}

# repeat COUNT COMMAND...
repeat() (
  left=$1
  shift
  while [ $((left -= 1)) -ge 0 ]; do "$@"; done
)
