# Prints the first line that a page shows and its command did not print.
#
# usage: awk -v folder=FOLDER -v varies=true|false -f excerpt.awk STDOUT STDERR SHOWN
#
# A page may leave lines out, but not change them or their order. The two streams are followed
# apart, since a terminal interleaves them otherwise than files do. Pages show paths from FOLDER.
function normal(line,    at) {
  while ((at = index(line, folder "/")))
    line = substr(line, 1, at - 1) substr(line, at + length(folder) + 1)
  sub(/ +$/, "", line)
  if (varies == "true") gsub(/ *[0-9][0-9.]*/, " N", line)
  return line
}

function take(stream, line,    i) {
  for (i = taken[stream] + 1; i <= count[stream]; i++)
    if (printed[stream, i] == line) return taken[stream] = i
  return 0
}

FILENAME != ARGV[3] {
  printed[FILENAME, ++count[FILENAME]] = normal($0)
  next
}

NF && !take(ARGV[1], normal($0)) && !take(ARGV[2], normal($0)) {
  print
  exit
}
