# shellcheck shell=sh
# The cache sees each way in which a build reaches a header or a library. The sources are C, which
# builds quickly.

# changes COMMAND OPTION...: main.c gives 1, then 1 from the cache, and 2 after the command.
changes() {
  change=$1
  shift
  expect 1 "$CUEMU" run main.c "$@"
  has out ran
  [ -n "${uncached-}" ] || has out "$CUEMU_CACHE"
  eval "$change"
  expect 2 "$CUEMU" run main.c "$@"
}
# start NAME LINE...: a new folder, whose main.c has these lines and returns V.
start() {
  mkdir "$top/$1" && cd "$top/$1" && mkdir first second
  shift
  printf '%s\n' "$@" 'int printf(const char *, ...);' \
    'int main(int count, char **words) { printf("ran %s\n", words[0]); return V; }' >main.c
}
define() { mkdir -p "$(dirname "$2")" && echo "#define V $1" >"$2"; }
object() { echo "int v(void) { return $1; }" >v.c && cc -c v.c; }
archive() { object "$1" && rm -f "$2" && ar "rcs${3-}" "$2" v.o; }
top=$PWD

start macro '#define H "v.h"' '#include H'
define 1 first/v.h
changes 'define 2 v.h' -Ifirst

start variable '#include <sub/v.h>'
define 1 second/sub/v.h
(export CPATH=first:second && changes 'define 2 first/sub/v.h')

start new_folder '#include <v.h>'
define 1 second/v.h
changes 'define 2 later/v.h' -Xcompiler -Ilater,-Isecond

start under_a_system_header '#include <stdint.h>' '#ifndef V' '#define V 1' '#endif'
nested=$("$CUEMU_CC" -M main.c | tr ' ' '\n' | sed -n 's|^/usr/include/\([^/]*\.h\)$|\1|p' | tail -n 1)
[ -z "$nested" ] ||
  changes "printf '#define V 2\n#include_next <$nested>\n' >first/$nested" -Ifirst

start probe '#if __has_include(<v.h>)' '#define V 2' '#else' '#define V 1' '#endif'
changes ': >first/v.h' -Ifirst

start probe_by_macro '#define H "v.h"' '#if __has_include(H)' '#define V 2' '#else' '#define V 1' '#endif'
(uncached=1 && changes ': >v.h')

start libraries 'int v(void);' '#define V v()'
for flags in '-Lsecond -l:libv.a' '-Xlinker -Lsecond -lv' '-Lsecond -Xlinker -lv'; do
  archive 1 second/libv.a
  # shellcheck disable=SC2086 # several words
  changes 'archive 2 second/libv.a' $flags
done
archive 1 second/libv.a
changes 'archive 2 first/libv.a' -Xlinker -Lfirst,-Lsecond,--library=v

[ "$(uname)" = Linux ] || skip 'the rest needs Linux'
# nvcc puts these flags before the objects, hence -u.
archive 1 second/libv.a
changes 'archive 2 second/libv.a' -Xcompiler '"-Wl,-uv,-Lsecond,-lv"'
# Only the linker knows what a script brings in.
echo "INPUT(\"$PWD/second/libv.a\")" >first/libscript.so
for linker in bfd gold lld; do
  command -v "ld.$linker" >/dev/null || continue
  archive 1 second/libv.a
  changes 'archive 2 second/libv.a' -Lfirst -lscript -Xcompiler "-fuse-ld=$linker"
done
archive 1 libthin.a T
(uncached=1 && changes 'object 2' libthin.a)
