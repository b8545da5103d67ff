// only: emu (two devices)
// env: CUEMU_DEVICES=2
// A list of devices decides only for a thread that has chosen none. A function's handle names it.
#include "show.h"

extern "C" __global__ void nothing() {}

int main() {
  int second = 1, absent = 2, device;
  SHOW(cudaSetValidDevices(&absent, 1));
  SHOW(cudaSetValidDevices(&second, 1));
  cudaGetDevice(&device);
  printf("listed: %d\n", device);
  cudaSetDevice(0);
  cudaSetValidDevices(&second, 1);
  cudaGetDevice(&device);
  printf("chosen: %d\n", device);

  cudaFunction_t function;
  const char *name;
  SHOW(cudaGetFuncBySymbol(&function, (const void *)nothing));
  if (!cudaFuncGetName(&name, function)) puts(name);
}
