# shellcheck shell=sh disable=SC2154 # bench/run sets the variables
# The kernels beside their OpenCL twins. peers.awk makes the tables.

# These have a mean of their own, which stays comparable as kernels are added.
CORE_KERNELS='black_scholes histogram mandelbrot nbody reduce saxpy sgemm stencil'

# time_frontend KERNEL...
time_frontend() {
  build_versus optimised
  records=$out/$frontend/records
  CUEMU_ENGINE=$engine "$versus" PoCL "$here/kernels" "$CUEMU_THREADS" "$LAUNCHES" "$@" >"$records"
  # After each front end, so that one busy spell cannot lower the limits.
  # shellcheck disable=SC2046 # one word for each size
  "$machine" "$CUEMU_THREADS" $((LAUNCHES / 2 + 1)) \
    $(awk '$1 == "needs" { print $3 }' "$records") >>"$out/limits"
  if [ "$engine" = interp ] || [ "$LAUNCHES" = 1 ]; then return; fi
  build_timer optimised
  CUEMU_ENGINE=interp "$timer" 1 "$LAUNCHES" "$@" >"$out/times"
  sed 's/^/interp /' "$out/times" >>"$records"
}

# print_table TITLE LAUNCHES RATIO_DIGITS RECORDS...
print_table() {
  title=$1 tries=$2 digits=$3
  shift 3
  awk -v title="$title" -v launches="$tries" -v digits="$digits" \
    -v core_kernels="$CORE_KERNELS" -f "$here/parts/peers.awk" "$@"
}

print_frontend() {
  print_table "$engine on $frontend's PTX" "$LAUNCHES" 2 "$out/limits" "$out/$frontend/records"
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
  print_table "On small inputs, with races checked on both sides: check" 1 4 "$out/times"
}
