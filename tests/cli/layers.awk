# Holds includes to the table of layers.
#
# usage: awk -f layers.awk docs/architecture.md LINES_OF_GREP

# The names in backquotes.
function names(cell, list,    parts, total, i, count) {
  total = split(cell, parts, "`")
  for (i = 2; i < total; i += 2) list[++count] = parts[i]
  return count
}

# The deepest folder with a row.
function layer_of(path,    folder, best) {
  for (folder in is_layer)
    if (index(path, folder) == 1 && length(folder) > length(best)) best = folder
  return best
}

FNR == NR {
  if ($0 ~ /^\| folder \| its job \| may use/) in_table = 1
  else if ($0 !~ /^\|/) in_table = 0
  if (!in_table || split($0, cells, "|") < 4 || !names(cells[2], folders)) next
  is_layer[folders[1]] = 1
  count = names(cells[4], allowed)
  for (i = 1; i <= count; i++) {
    user[++allowances] = folders[1]
    allowance[allowances] = allowed[i]
  }
  next
}

{
  split($0, parts, /:#include "|"/)
  layer = layer_of(parts[1])
  target = parts[2]
  is_allowed = layer != "" && (layer == layer_of(target) || target ~ /^(support|cuemu)\//)
  for (i = 1; i <= allowances; i++)
    if (user[i] == layer && index(target, allowance[i]) == 1) is_allowed = is_used[i] = 1
  if (!is_allowed) print parts[1], "may not use", target
}

END {
  for (i = 1; i <= allowances; i++)
    if (!is_used[i]) print user[i], "does not use", allowance[i]
}
