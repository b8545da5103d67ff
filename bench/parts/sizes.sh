# shellcheck shell=sh disable=SC2154 # bench/run sets the variables
# How time changes with the number of threads, and with the size of the problem or of the code.

COMPUTE_BOUND_KERNELS='mandelbrot nbody sgemm'
# Those that need no more than about a gigabyte at ten times their size.
GROWING_KERNELS='black_scholes histogram mandelbrot nbody reduce scan sgemm softmax'

# Powers of two, and then all.
thread_counts() {
  count=1
  while [ $count -lt "$CUEMU_THREADS" ]; do
    echo $count
    count=$((count * 2))
  done
  echo "$CUEMU_THREADS"
}

# The problems grow with the machine, so that the last row still has long launches of many blocks.
# Bare FMAs show how much the machine itself gains, which is less where threads share a core.
part_scaling() {
  build_timer optimised
  build_machine
  scale=$((8 * CUEMU_THREADS))
  for threads in $(thread_counts); do
    echo "threads $threads"
    # shellcheck disable=SC2086 # one word for each kernel
    CUEMU_ENGINE=$engine CUEMU_THREADS=$threads "$timer" $scale "$LAUNCHES" $COMPUTE_BOUND_KERNELS
    "$machine" "$threads" "$LAUNCHES"
  done >"$out/times"
  echo "$engine at $scale times the usual work: ms, and the gain over one thread"
  awk -v kernels="$COMPUTE_BOUND_KERNELS" '
    BEGIN {
      printf "%-8s", "threads"
      count = split(kernels, names)
      for (i = 1; i <= count; i++) printf " %16s", names[i]
      printf " %12s\n", "bare FMAs"
    }
    !($1 in first) { first[$1] = $2 }
    $1 == "threads" { printf "%-8d", $2; next }
    $1 == "arithmetic" { printf " %12.2f\n", $2 / first[$1]; next }
    { printf " %9.1f %6.2f", $2, first[$1] / $2 }
    END { print "" }' "$out/times"
}

part_growth() {
  build_timer optimised
  for kernel in $GROWING_KERNELS; do
    for scale in 1 10; do CUEMU_ENGINE=$engine "$timer" $scale "$LAUNCHES" "$kernel"; done
  done >"$out/times"
  echo "$engine at about ten times the work; 1 in the last column is linear"
  printf '%-16s %10s %10s %10s %10s %10s\n' kernel 'usual, ms' 'large, ms' 'time ratio' \
    'work ratio' time/work
  paste - - <"$out/times" | awk '
    { printf "%-16s %10.2f %10.2f %10.2f %10.2f %10.2f\n", $1, $2, $7, $7 / $2, $10 / $5,
        $7 / $2 / ($10 / $5) }
    END { print "" }'
}

# Each is a case in shapes.awk.
PTX_SHAPES='kernels instructions labels exits cases registers variables addresses moves loops
  nested_loops calls recursion'

part_loading() {
  build load-cost "$here/load_cost.cu"
  echo 'CPU time to load PTX with 2,000 and 20,000 of each; 10 in the last column is linear'
  printf '%-16s %10s %10s %10s\n' growing 'small, ms' 'large, ms' ratio
  for shape in $PTX_SHAPES; do
    echo "$shape"
    for count in 2000 20000; do
      awk -v shape="$shape" -v n=$count -f "$here/parts/shapes.awk" >"$out/shape.ptx"
      CUEMU_ENGINE=interp "$built" "$out/shape.ptx" "$ROUNDS"
    done
  done >"$out/times"
  paste - - - <"$out/times" |
    awk '{ printf "%-16s %10.1f %10.1f %10.1f\n", $1, $2, $3, $3 / $2 } END { print "" }'
}
