# shellcheck shell=sh
# check_cmake GENERATOR TOOL: builds and tests project/, with the chosen front end.
check_cmake() {
  if ! command -v "$2" >/dev/null || ! cmake --help-property CUDA_ARCHITECTURES | grep -q native; then
    echo "no $2, or no CMake 3.24"
    exit 77
  fi
  unset MAKEFLAGS CUDACXX
  # Another runtime, in a folder that CMake takes for the system's.
  mkdir -p decoy/lib
  touch decoy/lib/libcudart.so decoy/lib/libcudart_static.a
  (
    eval "$("$CUEMU" env --root 'the root')"
    expect 0 cmake -G "$1" -S "${srcdir:?}/tests/cli/project" -B 'my build' \
      -DCMAKE_INSTALL_PREFIX="$PWD/decoy"
    has out 'CUDA compiler identification is NVIDIA 13.'
    has out 'Found CUDAToolkit'
    has out 'the root/include'
  )
  # Once configured, it needs no exports.
  expect 0 cmake --build 'my build'
  expect 0 ctest --test-dir 'my build' --output-on-failure
  has out '100% tests passed'
  prints '0 1 4 9' env -i CUEMU_BACKEND=emu 'my build/app'
  expect 0 cmake --build 'my build'
  lacks out Building
}
