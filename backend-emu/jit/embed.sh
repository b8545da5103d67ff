#!/bin/sh
# Prints a C file in which each NAME is the text of its headers, less their includes and comments.
#
# usage: embed.sh SOURCE_FOLDER [NAME 'HEADER...']...
set -eu
cd "$1"
shift

echo '#include "backend-emu/jit/writer.h"'
while [ $# -gt 0 ]; do
  # shellcheck disable=SC2086 # one word for each header
  text=$(sed -e '/^#include "/d' -e '/^ *\/\//d' -e 's/  */ /g' $2)
  echo "const char $1[] = {"
  printf '%s\n' "$text" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
  echo '0};'
  shift 2
done
