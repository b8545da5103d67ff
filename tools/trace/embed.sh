#!/bin/sh
# Prints the C file that page.h declares: index.html, with its styles and scripts put in place.
#
# usage: embed.sh FOLDER
set -eu
cd "$1"

# part head|tail
part() {
  now='head'
  while IFS= read -r line; do
    [ "$line" != @RECORDING@ ] || { now='tail' && continue; }
    [ "$now" = "$1" ] || continue
    file=${line%\"*}
    file=${file##*\"}
    case $line in
      '<link rel="stylesheet" href="'*) echo '<style>' && cat "$file" && echo '</style>' ;;
      '<script src="'*) echo '<script>' && cat "$file" && echo '</script>' ;;
      *) printf '%s\n' "$line" ;;
    esac || exit
  done <index.html
}

echo '#include "tools/trace/page.h"'
for name in head tail; do
  text=$(part $name)
  echo "const unsigned char page_${name}[] = {"
  printf '%s\n' "$text" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
  echo '0};'
done
