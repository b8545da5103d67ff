# shellcheck shell=sh disable=SC2154 # bench/run sets the variables
# The kernels beside their twins. peers.awk makes the tables.

# These have a mean of their own, which stays comparable as kernels are added.
CORE_KERNELS='black_scholes histogram mandelbrot nbody reduce saxpy sgemm stencil'
CORE_PRACTICE="attention bfs bitonic_sort conjugate_gradient convolution gravity_model layer_norm \
path_tracer sgemm_tiles wmma_gemm"

wants_interpreter() { [ "$engine" != interp ] && [ "$LAUNCHES" != 1 ]; }

# time_interpreter TIMER LAUNCHES KERNEL...
time_interpreter() {
  program=$1
  shift
  CUEMU_ENGINE=interp "$program" 1 "$@" >"$out/times"
  sed 's/^/interp /' "$out/times" >>"$records"
}

# time_frontend KERNEL...
time_frontend() {
  build_versus optimised
  records=$out/$frontend/records
  CUEMU_ENGINE=$engine "$versus" PoCL "$here/kernels" "$CUEMU_THREADS" "$LAUNCHES" "$@" >"$records"
  # After each front end, so that one busy spell cannot lower the limits.
  # shellcheck disable=SC2046 # one word for each size
  "$machine" "$CUEMU_THREADS" $((LAUNCHES / 2 + 1)) \
    $(awk '$1 == "needs" { print $3 }' "$records") >>"$out/limits"
  wants_interpreter || return 0
  build_timer optimised
  time_interpreter "$timer" "$LAUNCHES" "$@"
}

# print_table TITLE LAUNCHES RATIO_DIGITS CORE_KERNELS RECORDS...
print_table() {
  title=$1 tries=$2 digits=$3 core=$4
  shift 4
  awk -v title="$title" -v launches="$tries" -v digits="$digits" \
    -v core_kernels="$core" -f "$here/parts/peers.awk" "$@"
}

print_frontend() {
  print_table "$engine on $frontend's PTX" "$LAUNCHES" 2 "$CORE_KERNELS" "$out/limits" "$out/$frontend/records"
}

# versus_openmp KERNEL...
versus_openmp() {
  build_twins
  build_practice "$@"
  # shellcheck disable=SC2086 # one word for each kernel
  set -- $runnable
  records=$out/$frontend/records
  CUEMU_ENGINE=$engine "$practice_versus" OpenMP "$twins" "$CUEMU_THREADS" "$LAUNCHES" "$@" >"$records"
  if wants_interpreter; then time_interpreter "$practice_timer" 1 "$@"; fi
  print_table "$engine on $frontend's PTX" "$LAUNCHES" 2 "$CORE_PRACTICE" "$records"
}

# versus_pocl KERNEL...
versus_pocl() {
  build_machine
  : >"$out/limits"
  on_each_frontend time_frontend "$@"
  on_each_frontend print_frontend
}

part_oclgrind() {
  command -v oclgrind >/dev/null || fail "this part needs Oclgrind, from the package oclgrind"
  build_versus debug
  # shellcheck disable=SC2086 # one word for each kernel
  CUEMU_CHECK=1 oclgrind --data-races "$versus" Oclgrind "$here/kernels" "$CUEMU_THREADS" 1 \
    $all_kernels >"$out/times"
  print_table "On small inputs, with races checked on both sides: check" 1 4 "$CORE_KERNELS" "$out/times"
}
