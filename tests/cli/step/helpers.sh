# shellcheck shell=sh
# For the stepper's scripts.
# shellcheck source=tests/cli/helpers.sh
. "${srcdir:?}/tests/cli/helpers.sh"
cp "$srcdir"/tests/cli/step/*.cu .

# steps STATUS ARGUMENT... <TRANSCRIPT: types the commands that follow the transcript's prompts, and
# expects its other lines in that order. A line of three dots stands for any lines.
steps() {
  status=$1
  shift
  cat >wanted
  sed -n 's/^(cuemu) *//p' wanted >commands
  expect "$status" "$CUEMU" step "$@" <commands
  sed 's/ *$//' out | awk '
    NR == FNR { wanted[++count] = $0; next }
    wanted[at + 1] == "..." { at++; skipping = 1 }
    at < count && $0 == wanted[at + 1] { at++; skipping = 0; next }
    !skipping { print "unexpected: " $0; exit }
    END { if (at < count && wanted[at + 1] != "...") print "missing: " wanted[at + 1] }
  ' wanted - >difference
  [ ! -s difference ] || fail "$(cat difference)"
}
