# shellcheck shell=sh
# For the scripts in this folder. Each starts in an empty folder of its own.
set -eu
: "${CUEMU:?}" "${CUEMU_CC:?}"

fail() {
  echo "FAILED: $*"
  for stream in out err; do
    [ ! -s $stream ] || sed "s/^/$stream: /" $stream
  done
  exit 1
}

# expect STATUS COMMAND...: leaves its stdout in the file out, and its stderr in err.
expect() {
  wanted=$1
  shift
  got=0
  "$@" >out 2>err || got=$?
  [ "$got" = "$wanted" ] || fail "exit status $got, not $wanted: $*"
}

# prints TEXT COMMAND...: it succeeds, prints just that, and says nothing on stderr.
prints() {
  text=$1
  shift
  expect 0 "$@"
  [ "$(cat out)" = "$text" ] || fail "should print '$text': $*"
  [ ! -s err ] || fail "should be silent on stderr: $*"
}

# has FILE TEXT, and its opposite.
has() { grep -Fq -- "$2" "$1" || fail "$1 lacks '$2'"; }
lacks() {
  [ -f "$1" ] || fail "there is no $1"
  ! grep -Fq -- "$2" "$1" || fail "$1 has '$2'"
}

# skip REASON: also for the rest of a script, since a part that did not run has not passed.
skip() {
  echo "$1"
  exit 77
}

# Chooses a front end and the emulator, or skips the test if that compiler is absent.
use_frontend() {
  [ "${only_frontend:-$1}" = "$1" ] || skip 'not asked for'
  CUEMU_FRONTEND=$1 CUEMU_BACKEND=emu
  export CUEMU_FRONTEND CUEMU_BACKEND
  : >empty.c
  "$CUEMU_CC" -E empty.c >out 2>err || ! grep -q 'no compiler' err || skip "no usable $1"
}

# For tests that hold on both routes: clang if there is one, since it is faster.
use_any_frontend() {
  if (use_frontend clang) >/dev/null; then use_frontend clang; else use_frontend nvcc; fi
}

# write_level_program FILE: prints the architecture that its kernel was compiled for.
write_level_program() {
  write_program "$1" LEVEL '#ifdef __CUDA_ARCH__' '#define LEVEL __CUDA_ARCH__' '#else' \
    '#define LEVEL 0' '#endif'
}

# write_program FILE EXPRESSION [LINE...]: prints the value of the expression in a kernel.
write_program() {
  file=$1 expression=$2
  shift 2
  printf '%s\n' '#include <cstdio>' "$@" \
    "__global__ void show() { printf(\"%d\\n\", (int)($expression)); }" \
    'int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }' >"$file"
}
