// What the programs in this folder share.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

// Holds a stream up until it is opened. It gives way after three seconds, so that nothing can hang.
struct Gate {
  std::atomic<bool> is_open{false};

  explicit Gate(cudaStream_t stream) { cudaLaunchHostFunc(stream, wait, this); }
  void open() { is_open = true; }

  static void wait(void *gate) {
    for (int i = 0; i < 3000 && !static_cast<Gate *>(gate)->is_open; i++)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
};

template <class T> T fetch(const T *device) {
  T value = T();
  cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}
