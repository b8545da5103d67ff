# Prints what the pages refer to, for docs_links.test: PAGE, LINE, KIND and a path from the top.
#
#   link     a link's file
#   anchor   a link's FILE#ANCHOR, only if no heading of these pages has it
#   path     a file or folder of the tree that is named in backquotes
#
# usage: awk -v folders='tests|cc|...' -f links.awk PAGE...
function refer(kind, path) { print FILENAME, FNR, kind, path }

function resolve(target,    path) {
  if (target == "") return FILENAME
  path = FILENAME
  sub(/[^\/]*$/, "", path)
  path = path target
  while (sub(/[^\/.]+\/\.\.\//, "", path)) continue
  return path
}

# As GitHub names it.
function add_heading(title,    anchor) {
  sub(/^#+ +/, "", title)
  title = tolower(title)
  gsub(/\]\([^)]*\)|[^a-z0-9 _-]/, "", title)
  gsub(/ /, "-", title)
  anchor = FILENAME "#" title
  if (anchor in headings) headings[anchor "-" headings[anchor]++] = 1
  else headings[anchor] = 1
}

function add_link(target,    parts) {
  if (target ~ /^[a-z]+:/) return
  split(target, parts, "#")
  refer("link", resolve(parts[1]))
  if (parts[2] != "") wanted[FILENAME " " FNR " anchor", resolve(parts[1]) "#" parts[2]]
}

/^ *```/ { fenced = !fenced }
fenced { next }
/^#+ / { add_heading($0) }

{
  for (rest = $0; match(rest, /`[^`]+`/); rest = substr(rest, RSTART + RLENGTH)) {
    span = substr(rest, RSTART + 1, RLENGTH - 2)
    if (span ~ "^(" folders ")/[a-z0-9_./*-]*$") refer("path", span)
  }
  rest = $0
  gsub(/`[^`]+`/, "", rest)
  for (; match(rest, /\]\([^)]+\)/); rest = substr(rest, after)) {
    after = RSTART + RLENGTH
    add_link(substr(rest, RSTART + 2, RLENGTH - 3))
  }
}

END {
  for (link in wanted) {
    split(link, parts, SUBSEP)
    if (!(parts[2] in headings)) print parts[1], parts[2]
  }
}
