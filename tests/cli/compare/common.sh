# shellcheck shell=sh
# Shared by the tests of `cuemu compare`.
set -eu

# build NAME: makes ./NAME, and lets `at` name the lines of its source.
build() {
  source=${srcdir:?}/tests/cli/compare/$1.cu
  "$CUEMU_CC" -o "$1" "$source" -lpthread
}

# The number of the line that ends in this comment.
line() { grep -n "// $1\$" "$source" | cut -d : -f 1; }
at() { echo "${source##*/}:$(line "$1"):"; }

# compare STATUS 'VARIABLES' ARGUMENT...
compare() {
  expected=$1 variables=$2 status=0
  shift 2
  # shellcheck disable=SC2086 # one word for each variable
  env $variables "$CUEMU" compare "$@" >stdout 2>stderr || status=$?
  [ "$status" = "$expected" ] || give_up "status $status, not $expected: $variables compare $*"
}

give_up() { cat stderr && echo "$1" && exit 1; }
says() { for text; do grep -qF -- "$text" stderr || give_up "stderr lacks: $text"; done; }
is_calm() { ! grep -Eq '(warning|error):' stderr || give_up "a false alarm"; }

# What must hold wherever there is a GPU, real or not.
compare_both_backends() {
  build planted
  compare 0 PLANT=nothing --stdout planted -- with threads
  is_calm
  for way in FLAT ASYNC SYMBOL PITCHED VOLUME NODES MAPPED EXTRA; do
    compare 66 PLANT=$way planted
    says "$(at $way) error" 'the GPU ('
  done
  compare 0 '' --record answers planted
  compare 66 PLANT=FLAT --against answers planted
  says 'element 37: the emulator has 37.5, the recording of the GPU ('

  build graph_copies
  compare 0 '' graph_copies
  says 'agree on 4 buffers'
  compare 66 PLANT=MOVED graph_copies
  says "$(at MOVED) error"

  build echo
  printf '3 1 4' | compare 0 '' echo
  is_calm
  says 'agree on 3 buffers'
}
