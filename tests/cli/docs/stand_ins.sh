# shellcheck shell=sh
# What the last column of elsewhere.txt may call. Each works on the page's command, in `pending`.
# Status 77 skips it.
: "${srcdir:?}" "${builddir:?}" "${pending=}"

# with OLD NEW...: runs the command with each OLD, a basic regular expression, replaced by its NEW.
with() {
  changed=$pending
  while [ $# -gt 0 ]; do
    changed=$(printf '%s\n' "$changed" | sed "s|$1|$2|g")
    shift 2
  done
  eval "$changed"
}

# given COMMAND...: skips unless it succeeds, as in `given command -v cmake && with`.
given() {
  "$@" >/dev/null 2>&1 && return
  echo "\`$*\` fails here"
  return 77
}

named_in_pages() { [ -n "${PAGES-}" ]; }
has_cblas() { ! grep -q 'HAVE_CBLAS 0' "$builddir/config.h"; }

lacking() {
  echo "there is no $*" >&2
  exit 1
}

# Each word that is no option or assignment is a target of cuemu's own Makefile.
makes() (
  for word; do
    case $word in
      -* | *=*) ;;
      *) grep -Eq "^([a-z-]+ )*$word( [a-z -]+|[$][(]EXEEXT[)])?:" "$builddir/Makefile" ||
        lacking "target $word" ;;
    esac
  done
)

# ci SCRIPT [WORD...]: the script exists, and knows the stages among the words. A tarball has no .ci.
ci() (
  given test -d "$srcdir/.ci" || exit
  script=$srcdir/.ci/$1
  [ -x "$script" ] || lacking "script .ci/$1"
  shift
  for word; do
    case $word in *[!a-z]*) ;; *) grep -qw "$word" "$script" || lacking "$word in $script" ;; esac
  done
)

# Emulators play both sides.
compare_without_gpu() {
  cuemu compare --backend emu --record both-sides "$@" && cuemu compare --against both-sides "$@"
}

# The differential test, in its build folder, with one case in place of thousands.
# shellcheck disable=SC2016 # `with` expands it
differential() {
  given test -x "$builddir/tests/differential/on-api" -a -x "$builddir/tests/differential/on-engine" &&
    with '\./on-' '"$builddir"/tests/differential/on-' =cuda =emu 1000-9000 1000-1001 \
      'record >' 'record program.1 >'
}

# A git repository that holds only the stand-in for ./bootstrap, for the workflows to clone.
pretend_repository() {
  given command -v git || return
  CUEMU_REPOSITORY=$PWD/repository CUEMU_REF=v1 RUNNER_TEMP=$(mktemp -d "$PWD/runner.XXXXXX")
  export CUEMU_REPOSITORY CUEMU_REF RUNNER_TEMP TMPDIR="$PWD"
  [ -d repository ] || (
    mkdir repository && cp bootstrap repository && cd repository && git init -q && git add . &&
      git -c user.name=test -c user.email=test commit -qm 'Add bootstrap' && git tag v1
  )
}

# The build under test, in place of what pkg-config says of an installed one.
# shellcheck disable=SC2016 # `with` expands them
with_library() { with '$(pkg-config[^)]*)' '-I"$srcdir/include" -L"$builddir/.libs" -lcuemu'; }
