// One load and one store meet every pattern of addresses in turn, at each element size, in whole
// and partial warps. The host does the same, one thread at a time.
#include <cstdio>
#include <cstring>
#include <vector>

const int length = 512, patterns = 9, threads = 80;

__host__ __device__ int source_of(int pattern, int t) {
  switch (pattern % patterns) {
    case 0: return t;
    case 1: return 7;
    case 2: return t / 16 * 40 + t % 16;
    case 3: return t / 16 * 3;
    case 4: return t / 8 * 11 + t % 8;
    case 5: return t * 37 % length;
    case 6: return length - threads + t;
    case 7: return t == 13 ? 400 : t;
    default: return t == 13 ? 400 : 7;
  }
}

__host__ __device__ bool takes_part(int round, int t) {
  return round < patterns || (round < 2 * patterns ? t % 3 != 0 : t % 32 >= 20);
}

__host__ __device__ int target_of(int round, int t) {
  int pattern = round % 4 * 2;
  return round * length + source_of(pattern == 4 && round % 8 > 3 ? 5 : pattern, t);
}

template <typename T> __global__ void gather(const T *in, T *out, int rounds) {
#pragma unroll 1
  for (int round = 0; round < rounds; round++)
    if (takes_part(round, threadIdx.x))
      out[target_of(round, threadIdx.x)] = in[source_of(round, threadIdx.x)];
}

template <typename T> static void check(const char *name) {
  const int rounds = 3 * patterns;
  std::vector<T> in(length), wanted(rounds * length), got(rounds * length);
  for (size_t i = 0; i < length * sizeof(T); i++)
    ((unsigned char *)in.data())[i] = i * 7 + i / 251 + 1;
  for (int round = 0; round < rounds; round++)
    for (int t = 0; t < threads; t++)
      if (takes_part(round, t)) wanted[target_of(round, t)] = in[source_of(round, t)];
  T *device_in, *device_out;
  size_t bytes = got.size() * sizeof(T);
  cudaMalloc(&device_in, length * sizeof(T));
  cudaMalloc(&device_out, bytes);
  cudaMemcpy(device_in, in.data(), length * sizeof(T), cudaMemcpyHostToDevice);
  cudaMemset(device_out, 0, bytes);
  gather<<<1, threads>>>(device_in, device_out, rounds);
  cudaMemcpy(got.data(), device_out, bytes, cudaMemcpyDeviceToHost);
  printf("%s: %s\n", name, memcmp(got.data(), wanted.data(), bytes) ? "DIFFERENT" : "same");
}

int main() {
  check<char>("char");
  check<short>("short");
  check<int>("int");
  check<long long>("long long");
  check<uchar2>("uchar2");
  check<ushort4>("ushort4");
  check<int2>("int2");
  check<int4>("int4");
  check<longlong2>("longlong2");
}
