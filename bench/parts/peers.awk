# Makes a table from the lines of versus.c and, if they are there, of machine.c and time_kernels.c.

function larger(a, b) { return a > b ? a : b }

$1 == "peer" { peer = $2; version = $0; sub(/^peer [^ ]* /, "", version) }
$1 == "arithmetic" { float_rate = larger(float_rate, $2); double_rate = larger(double_rate, $3) }
$1 == "bandwidth" {
  read_rate[$2] = larger(read_rate[$2], $3)
  write_rate[$2] = larger(write_rate[$2], $4)
  both_rate[$2] = larger(both_rate[$2], $5)
}
$1 == "needs" { held[$2] = $3; read[$2] = $4; written[$2] = $5; floats[$2] = $6; doubles[$2] = $7 }
$1 == "times" {
  if (!($2 in ours)) names[++count] = $2
  ours[$2] = $3; theirs[$2] = $4; ratio[$2] = $3 / $4
}
$1 == "interp" { interp[$2] = $3; has_interp = 1 }

# What the machine did with more data, it can do with less.
function least_time(bytes, rates, name,    size, best) {
  for (size in rates) if (size + 0 >= held[name] + 0) best = larger(best, rates[size])
  return bytes / best
}

function print_limit(name,    memory, arithmetic, limit, binds) {
  memory = least_time(read[name], read_rate, name)
  memory = larger(memory, least_time(written[name], write_rate, name))
  memory = larger(memory, least_time(read[name] + written[name], both_rate, name))
  arithmetic = floats[name] / float_rate + doubles[name] / double_rate
  limit = 1e3 * larger(memory, arithmetic)
  if (memory > arithmetic)
    binds = sprintf("memory, %.0f GB/s", (read[name] + written[name]) / memory / 1e9)
  else
    binds = sprintf("FMA, %.0f GFLOP/s", (floats[name] + doubles[name]) / arithmetic / 1e9)
  printf " %8.2f %5.1f%%  %s", limit, 100 * limit / ours[name], binds
}

function format_ratio(value) { return sprintf("%7." digits "f", value) }

function print_mean(label, members, size,    i, wall) {
  for (i = 1; i <= size; i++) {
    if (!(members[i] in ratio)) return
    wall += log(ratio[members[i]])
  }
  printf "%-38s %s\n", label " " size, format_ratio(exp(wall / size))
}

END {
  printf "%s against %s %s: wall time in ms, best of %d warm launches\n", title, peer, version,
    launches
  if (float_rate)
    printf "FMA rate: %.0f GFLOP/s in single precision, %.0f in double\n", float_rate / 1e9,
      double_rate / 1e9
  printf "%-20s %8s %8s %7s", "kernel", "cuemu", peer, "ratio"
  if (has_interp) printf " %8s", "interp"
  if (float_rate) printf " %8s %6s  %s", "limit", "share", "bound by"
  print ""
  for (i = 1; i <= count; i++) {
    name = names[i]
    if (i == 1 || ratio[name] > ratio[worst]) worst = name
    printf "%-20s %8.2f %8.2f %s", name, ours[name], theirs[name], format_ratio(ratio[name])
    if (has_interp) printf " %8.2f", interp[name]
    if (float_rate) print_limit(name)
    print ""
  }
  if (count > 1) {
    core_count = split(core_kernels, core)
    print_mean("geometric mean of the core", core, core_count)
    print_mean("geometric mean of all", names, count)
    printf "%-38s %s\n", "worst: " worst, format_ratio(ratio[worst])
  }
  print ""
}
