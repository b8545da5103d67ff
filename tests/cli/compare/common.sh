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
