// In this folder, a line that ends in `// finds: KIND...` must be where those findings are
// reported, and there must be no others. One with `// says: TEXT` gives text that the report must
// hold.
#include <cstdio>
#include <cstring>

// Device memory for the length of one statement or scope.
template <class T> struct Buffer {
  T *data;
  explicit Buffer(size_t count, bool cleared = true) {
    cudaMalloc(&data, count * sizeof(T));
    if (cleared) cudaMemset(data, 0, count * sizeof(T));
  }
  Buffer(const Buffer &) = delete;
  ~Buffer() { cudaFree(data); }
  operator T *() const { return data; }
};

using Ints = Buffer<int>;
const bool UNSET = false;
const unsigned FULL = 0xffffffff;

// Lets the program go on after a kernel has failed.
inline void recover() {
  cudaDeviceSynchronize();
  cudaGetLastError();
  cudaDeviceReset();
}
