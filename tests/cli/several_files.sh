# shellcheck shell=sh
# Builds one program of .cu, .c and .cpp files in each of the ways that Makefiles do.
mkdir 'some headers'
cat >'some headers/shared.h' <<'END'
extern __device__ int total;
__device__ int twice(int value);
END
cat >main.cu <<'END'
#include "shared.h"
#include <cstdio>
extern "C" int from_c(void);
int from_cxx(), own_of_other();
static __device__ int own = 1;
__global__ void add(int value) { total += twice(value) + own; }
int main() {
  int value = 100;
  cudaMemcpyToSymbol(total, &value, sizeof value);
  add<<<1, 1>>>(from_c() + from_cxx());
  cudaMemcpyFromSymbol(&value, total, sizeof value);
  printf("%d %d %s\n", value, own_of_other(), TEXT);
  return cudaGetLastError();
}
END
cat >variable.cu <<'END'
__device__ int total;
static __device__ int own = 5;
int own_of_other() {
  int value = 0;
  cudaMemcpyFromSymbol(&value, own, sizeof value);
  return value;
}
END
echo '__device__ int twice(int value) { return 2 * value; }' >function.cu
cat >plain.c <<'END'
#include <cuda_runtime.h>
int from_c(void) {
  int class = 0;
  cudaGetDeviceCount(&class);
  return class;
}
END
cat >other.cpp <<'END'
#include <cuemu.h>
#include <string>
int from_cxx() { return std::string(cuemuGetBackendName()).size(); }
END
answer='109 5 text'
set -- -I 'some headers' '-DTEXT="text"' -arch=sm_35 -std=c++17 -O2

prints "$answer" "$CUEMU" run "$@" -rdc=true main.cu variable.cu function.cu plain.c other.cpp

mkdir objects
prints '' "$CUEMU_CC" "$@" -dc -odir objects main.cu variable.cu function.cu plain.c other.cpp
cd objects || exit
prints '' "$CUEMU_CC" "$@" -lib variable.o function.o plain.o -o libparts.a
prints '' "$CUEMU_CC" "$@" -L. -lparts main.o other.o -lcudart -lcudadevrt -lm
prints "$answer" env -i CUEMU_BACKEND=emu ./a.out
prints '' "$CUEMU_CC" "$@" -dlink main.o variable.o function.o -o device.o
prints "$answer" "$CUEMU_CC" "$@" -run -o linked ./*.o
expect 1 "$CUEMU_CC" "$@" main.o variable.o plain.o other.o
has err twice
cd ..

write_program library.cu 42 '#define main library_main'
echo 'int library_main(); int main() { return library_main(); }' >user.cpp
prints '' "$CUEMU_CC" -shared -Xcompiler -fPIC library.cu -o libkernels.so
prints 42 "$CUEMU" run user.cpp -L. -lkernels -Xlinker -rpath,"$PWD"

prints '' "$CUEMU_CC" "$@" -dc main.cu -MMD -MP -o 'objects/my main.o'
has 'objects/my main.d' 'objects/my\ main.o : main.cu'
has 'objects/my main.d' 'some\ headers/shared.h:'
lacks 'objects/my main.d' /cuemu-
expect 0 "$CUEMU_CC" "$@" -M -MT target main.cu
has out 'target : main.cu'
has out stdio.h
expect 0 "$CUEMU_CC" "$@" -E main.cu
has out '"text"'
cp function.cu function.txt
prints '' "$CUEMU_CC" -rdc=true -x cu -ptx function.txt
has function.ptx _Z5twicei
