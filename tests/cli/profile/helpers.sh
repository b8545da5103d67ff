# shellcheck shell=sh
# For the tests of cuemu profile.
# shellcheck source=tests/cli/helpers.sh
. "${srcdir:?}/tests/cli/helpers.sh"

# counts KEY...: prints a row of those totals or fields for each launch in report.json.
counts() {
  awk -v keys="$*" '
    BEGIN { wanted = split(keys, key, " ") }
    { gsub(/[",]/, ""); value[$1] = $2 }
    $1 == "lines:" {
      for (i = 1; i <= wanted; i++) printf "%s%s", value[key[i] ":"], i < wanted ? " " : "\n"
    }' report.json
}

# counted 'ROW;ROW...' KEY...
counted() {
  rows=$1
  shift
  got=$(counts "$@" | paste -s -d ';' -)
  [ "$got" = "$rows" ] || fail "$*: counted '$got', not '$rows'"
}
