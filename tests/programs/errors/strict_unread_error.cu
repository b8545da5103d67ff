// only: emu (CUEMU_STRICT is the emulator's)
// env: CUEMU_STRICT=1
// status: 66
// An error that the program ignores fails a strict run.
int main() {
  int host[8] = {}, *device;
  cudaMalloc(&device, 4 * sizeof(int));
  cudaMemcpy(device, host, 4 * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
}
