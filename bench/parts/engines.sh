# shellcheck shell=sh disable=SC2154 # bench/run sets the variables
# What compiling costs, and how well `auto` chooses between the engines.

# time_compile TIMER KERNEL: on a small input, so that touching fresh pages is no part of the time.
time_compile() {
  rm -rf "$out/cache"
  times=$(CUEMU_CACHE=$out/cache CUEMU_ENGINE=jit "$1" small 1 "$2")
  if find "$out/cache" -type f -name '*.so' 2>/dev/null | grep -q .; then
    echo "$times" | awk '{ printf "%s %f\n", $1, ($4 - $2) / 1e3 }'
  else
    echo "$2"
  fi
}

time_compiles() {
  build_timer optimised
  # shellcheck disable=SC2086 # one word for each kernel
  build_practice $all_practice
  for kernel in $all_kernels; do time_compile "$timer" "$kernel"; done >"$out/times"
  for kernel in $runnable; do time_compile "$practice_timer" "$kernel"; done >>"$out/times"
  echo "Cold compile of $frontend's PTX: a first launch less a warm one, in s"
  sort -k 2,2n "$out/times" | awk '
    function row(name, time) { printf "%-20s %8.3f\n", name, time }
    NF == 1 { printf "%-20s not compiled; CUEMU_EXPLAIN=1 says why\n", $1; next }
    { row($1, times[++count] = $2) }
    END {
      if (count) row("median", (times[int((count + 1) / 2)] + times[int(count / 2) + 1]) / 2)
      if (count) row("worst", times[count])
      print ""
    }'
}

part_compile() { on_each_frontend time_compiles; }

# time_workload ENGINE cold|warm SHAPE COUNT: a shape is workload.cu's arguments, with N for one.
time_workload() {
  [ "$2" = warm ] || rm -rf "$out/cache"
  # shellcheck disable=SC2086 # three words
  CUEMU_CACHE=$out/cache CUEMU_ENGINE=$1 "$stopwatch" "$workload" ${3%N*}$4${3#*N}
}

# count_per_second ENGINE SHAPE: how large N must be for each second of a run.
count_per_second() {
  count=1
  while :; do
    repeat 2 time_workload "$1" warm "$2" $count >"$out/trials"
    sort -n "$out/trials" | awk -v count=$count '$1 < 0.2 { exit 1 } { print count / $1; exit }' &&
      return
    count=$((count * 4))
  done
}

# take_turns SHAPE COUNT: `jit` fills the cache for the warm run, whatever `auto` would have kept.
take_turns() {
  auto=$(time_workload auto cold "$@")
  jit=$(time_workload jit cold "$@")
  warm=$(time_workload auto warm "$@")
  printf 'auto %s\njit %s\nwarm %s\n' "$auto" "$jit" "$warm"
  if [ "$kind" = long ] && grep -q interp "$out/times"; then return; fi
  interp=$(time_workload interp cold "$@")
  echo "interp $interp"
}

# compare_engines long|short SECONDS COUNT_PER_SECOND SHAPE LABEL
# A long run is judged by the better engine. The interpreter takes so long that it runs just once.
compare_engines() {
  kind=$1
  count=$(awk -v seconds="$2" -v rate="$3" 'BEGIN { printf "%.0f", seconds * rate + 0.5 }')
  case $kind in long) turns=$ROUNDS ;; *) turns=$((3 * ROUNDS)) ;; esac
  repeat "$turns" take_turns "$4" "$count" >"$out/times"
  awk -v kind="$kind" -v label="${5%N*}$count${5#*N}" '
    !($1 in best) || $2 < best[$1] { best[$1] = $2 }
    END {
      rival = kind == "long" && best["jit"] < best["interp"] ? "jit" : "interp"
      printf "%-36s %8.3f %8.3f %8.3f %8.3f %8.2f %8.2f  %s\n", label, best["interp"], best["jit"],
        best["auto"], best["warm"], best["auto"] / best[rival], best["warm"] / best[rival], rival
    }' "$out/times"
}

# long_run SHAPE LABEL: sized by trial to last three seconds under jit.
long_run() {
  rate=$(count_per_second jit "$1")
  compare_engines long 3 "$rate" "$@"
}

part_engines() {
  build_stopwatch
  build workload "$here/workload.cu"
  workload=$built
  echo "A whole process, in s, with an empty cache unless it is warm"
  printf '%-36s %8s %8s %8s %8s %8s %8s  %s\n' '' '' '' '' auto, ratio, ratio, '' \
    run interp jit auto warm cold warm over | sed 's/ *$//'
  long_run '1 N 1000' 'one launch of N blocks'
  long_run '1 1 N000' 'one block of N000 steps'
  long_run 'N 16 200' 'N launches'
  rate=$(count_per_second interp '1 N 100')
  for seconds in 0.01 0.1 0.4; do
    compare_engines short $seconds "$rate" '1 N 100' 'a short launch of N blocks'
  done
  echo
}
