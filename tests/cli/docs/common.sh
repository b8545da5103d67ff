# shellcheck shell=sh
# What the tests of the manual share: its pages, the table elsewhere.txt, and complaints.
# shellcheck disable=SC2034 # for the tests
parts=${srcdir:?}/tests/cli/docs
notes=$PWD
TABLE=tests/cli/docs/elsewhere.txt
NEWLINE='
'

all_pages() (
  cd "$srcdir" && printf '%s\n' README.md docs/*.md docs/*/*.md kernels/*.md
)

# Prints the rows as PATTERN|WHY|SCRIPT|STAND-IN.
table_rows() { sed -E -e '/^(#|$)/d' -e 's/ +\| +/|/g' "$srcdir/$TABLE"; }

# find_row PAGE COMMAND: sets row_pattern and row_stand_in from the first row that fits.
find_row() {
  row_key=${2%%"$NEWLINE"*}
  row_key=${row_key%% #*}
  row_key=${row_key%"${row_key##*[! ]}"}
  # shellcheck disable=SC2034 # for the caller
  while IFS='|' read -r row_pattern _ _ row_stand_in; do
    # shellcheck disable=SC2254 # it is a pattern
    case $row_key in $row_pattern) return 0 ;; esac
    [ "$1" != "$row_pattern" ] || return 0
  done <"$notes/rows"
  return 1
}

# complain PLACE PROBLEM [ADVICE...]: the test goes on, and fails in the end.
complain() {
  printf '%s: error: %s\n' "$1" "$2"
  shift 2
  [ $# = 0 ] || printf '  %s\n' "$@"
} >>"$notes/complaints"

# The runner shows the last 40 lines, and the first complaint is the one to read.
conclude() {
  [ -s "$notes/complaints" ] || exit 0
  head -n 36 "$notes/complaints"
  echo "$(grep -c '^[^ ]*: error: ' "$notes/complaints") complaints, all in $notes/complaints."
  echo 'The rules are in docs/testing.md#the-manual. One page: PAGES=docs/NAME.md tests/run docs.test'
  exit 1
}

table_rows >"$notes/rows"
