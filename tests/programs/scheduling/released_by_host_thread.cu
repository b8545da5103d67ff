// A kernel that spins is no deadlock while a host thread lives that could release it, even one that
// has yet to use CUDA.
// only: emu (it tests the deadlock report)
#include <chrono>
#include <cstdio>
#include <thread>

__global__ void wait_for_flag(const volatile int *flag, int wanted) {
  while (*flag != wanted) continue;
}

int main() {
  int *flag;
  cudaStream_t waiting, setting;
  cudaMalloc(&flag, sizeof *flag);
  cudaMemset(flag, 0, sizeof *flag);
  cudaStreamCreateWithFlags(&waiting, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&setting, cudaStreamNonBlocking);
  // The kernel is compiled before the clock starts.
  wait_for_flag<<<1, 1>>>(flag, 0);
  cudaDeviceSynchronize();

  wait_for_flag<<<1, 1, 0, waiting>>>(flag, 1);
  std::thread setter([=] {
    const int one = 1;
    std::this_thread::sleep_for(std::chrono::seconds(3));
    cudaMemcpyAsync(flag, &one, sizeof one, cudaMemcpyHostToDevice, setting);
  });
  printf("%s\n", cudaGetErrorName(cudaStreamSynchronize(waiting)));
  setter.join();
}
