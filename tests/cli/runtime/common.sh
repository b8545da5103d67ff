# shellcheck shell=sh
# What the runtime's script tests share.
set -eu
libraries=${builddir:?}/.libs
[ -d "$libraries" ] || { echo "the library is not in a build tree" && exit 77; }

# build_c OUTPUT ARGUMENT...: with the system's C compiler, against the tree's headers.
build_c() {
  ${CC:-cc} -I"${srcdir:?}" -I"$srcdir/include" -o "$@"
}

build_linked() {
  build_c "$@" -L"$libraries" -Wl,-rpath,"$libraries" -lcuemu
}

# expect STATUS TEXT COMMAND...: the text must be in the command's output, which stays in `log`.
expect() {
  wanted=$1 text=$2 status=0
  shift 2
  "$@" >log 2>&1 || status=$?
  [ "$status" = "$wanted" ] && grep -qF -- "$text" log && return
  cat log
  echo "$*: wanted status $wanted and '$text'; the status was $status"
  exit 1
}

# needs_frontend clang|nvcc
needs_frontend() {
  [ "${only_frontend:-$1}" = "$1" ] || { echo 'not asked for' && exit 77; }
  export CUEMU_FRONTEND="$1"
  : >empty.cu
  "${CUEMU_CC:?}" -c empty.cu >log 2>&1 && return
  cat log
  grep -q 'no compiler' log || exit 1
  echo "$1 is not installed"
  exit 77
}
