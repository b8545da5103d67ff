// cuRAND's three generators, in kernels and through the host API, against NVIDIA's numbers. What is
// exact is hashed. Normal numbers are rounded, and other Poisson counts judged by their moments.
// flags: -lcurand
// only: clang (under nvcc the kernels would test NVIDIA's header, slowly)
#include <cstdio>
#include <curand_kernel.h>
#include <type_traits>
#include <vector>

typedef unsigned long long Wide;

template <class T> __host__ __device__ void mix(Wide &hash, T value) {
  Wide bits = 0;
  memcpy(&bits, &value, sizeof value);
  hash = (hash ^ bits ^ hash >> 29) * 0x100000001b3;
}

template <class T> std::vector<T> fetch(const void *device, size_t count) {
  std::vector<T> host(count);
  cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost);
  return host;
}

template <class T> unsigned hash_of(const void *device, size_t count) {
  Wide hash = 1;
  for (T value : fetch<T>(device, count)) mix(hash, value);
  return hash >> 32;
}

bool is_poisson(const void *device, size_t count, double mean) {
  double sum = 0, squares = 0;
  for (unsigned value : fetch<unsigned>(device, count))
    sum += value - mean, squares += (value - mean) * (value - mean);
  return fabs(sum) < 4 * sqrt(mean * count) && fabs(squares / count / mean - 1) < 0.1;
}

enum { THREADS = 64, DRAWS = 64, SHOWN = 12 };
struct Results {
  Wide hashes[THREADS];
  unsigned counts[THREADS * DRAWS];
  double shown[SHOWN];
};

template <class State> __device__ void own_calls(State *, Wide &, double *) {}
__device__ void own_calls(curandStateMRG32k3a *state, Wide &hash, double *) {
  skipahead_subsequence(hash >> 20, state);
}
__device__ void own_calls(curandStatePhilox4_32_10_t *state, Wide &hash, double *shown) {
  mix(hash, curand4(state).y);
  mix(hash, curand_uniform4(state).w);
  mix(hash, curand_uniform2_double(state).y);
  shown[10] = curand_normal4(state).z;
  shown[11] = curand_log_normal4(state, 0.5f, 0.25f).w;
}

template <class State> __global__ void draw(Results *results) {
  Wide hash = 0x9e3779b97f4a7c15 * (threadIdx.x + 1);
  Wide subsequence = hash * hash >> threadIdx.x;
  // MRG32k3a has 2^51 subsequences. With more, NVIDIA's code reads past a table and may never end.
  if (std::is_same<State, curandStateMRG32k3a>::value) subsequence >>= 13;
  State state;
  curand_init(hash >> threadIdx.x % 3 * 20, subsequence, ~hash >> threadIdx.x % 61, &state);
  mix(hash, curand(&state));
  skipahead(hash >> threadIdx.x, &state);
  mix(hash, curand_uniform(&state));
  skipahead_sequence(hash >> threadIdx.x, &state);
  mix(hash, curand_uniform_double(&state));
  double shown[SHOWN] = {curand_normal(&state),
                         curand_normal_double(&state),
                         curand_log_normal(&state, 1, 0.5f),
                         curand_normal2(&state).y,
                         curand_log_normal_double(&state, 1, 0.5),
                         curand_log_normal2_double(&state, 0, 2).y};
  shown[9] = curand_log_normal(&state, 3, 0.25f);
  own_calls(&state, hash, shown);
  const double means[] = {3, 50, 5000};
  for (int i = 0; i < 3 + DRAWS; i++) {
    if (i == 3) mix(hash, curand(&state));
    unsigned count = curand_poisson(&state, i < 3 ? means[i] : 200);
    if (i < 3)
      shown[6 + i] = count;
    else
      results->counts[threadIdx.x * DRAWS + i - 3] = count;
  }
  results->hashes[threadIdx.x] = hash;
  if (threadIdx.x == 30) memcpy(results->shown, shown, sizeof shown);
}

template <class State> void in_kernel(const char *name, void *memory) {
  Results *results = (Results *)memory;
  draw<State><<<1, THREADS>>>(results);
  printf("%s, %zu bytes: %08x, poisson %d;", name, sizeof(State),
         hash_of<Wide>(results->hashes, THREADS),
         is_poisson(results->counts, THREADS * DRAWS, 200));
  for (double value : fetch<double>(results->shown, SHOWN)) printf(" %.3f", value);
  printf("\n");
}

template <class T> void show_ends(int status, const void *device, size_t count) {
  printf(" %d", status);
  if (status) return;
  std::vector<T> values = fetch<T>(device, count);
  printf(":%.3f,%.3f", values[0], values[count - 1]);
}

// The counts make each call start where the last has left the generator's threads uneven.
void from_host(curandRngType_t type, curandOrdering_t order, Wide offset, void *memory) {
  enum { MANY = 270002 };
  curandGenerator_t generator;
  curandCreateGenerator(&generator, type);
  curandSetGeneratorOrdering(generator, order);
  curandSetGeneratorOffset(generator, offset);
  curandGenerate(generator, (unsigned *)memory, 7);
  curandSetPseudoRandomGeneratorSeed(generator, 0xfeedbeef12345);
  curandGenerate(generator, (unsigned *)memory, MANY + 1);
  printf("%d/%d/%llu: %08x", type, order, offset, hash_of<unsigned>(memory, MANY + 1));
  show_ends<float>(curandGenerateNormal(generator, (float *)memory, MANY, 1, 2), memory, MANY);
  curandGenerateUniformDouble(generator, (double *)memory, MANY);
  printf(" %08x", hash_of<double>(memory, MANY));
  show_ends<double>(curandGenerateNormalDouble(generator, (double *)memory, 10, 1, 2), memory, 10);
  show_ends<float>(curandGenerateLogNormal(generator, (float *)memory, 6, 0, 1), memory, 6);
  show_ends<double>(curandGenerateLogNormalDouble(generator, (double *)memory, 6, 0, 1), memory, 6);
  for (double mean : {0.7, 30.0, 9000.0}) {
    curandGeneratePoisson(generator, (unsigned *)memory, 9000, mean);
    printf(" %d", is_poisson(memory, 9000, mean));
  }
  curandGenerateUniform(generator, (float *)memory, MANY);
  printf(" %08x\n", hash_of<float>(memory, MANY));
  curandDestroyGenerator(generator);
}

int main() {
  void *memory;
  cudaMalloc(&memory, 4 << 20);
  in_kernel<curandState>("XORWOW", memory);
  in_kernel<curandStateMRG32k3a_t>("MRG32k3a", memory);
  in_kernel<curandStatePhilox4_32_10_t>("Philox", memory);
  from_host(CURAND_RNG_PSEUDO_XORWOW, CURAND_ORDERING_PSEUDO_DEFAULT, 0x123456789abc, memory);
  from_host(CURAND_RNG_PSEUDO_MRG32K3A, CURAND_ORDERING_PSEUDO_DEFAULT, 0x123456789abc, memory);
  from_host(CURAND_RNG_PSEUDO_MRG32K3A, CURAND_ORDERING_PSEUDO_LEGACY, 5, memory);
  from_host(CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_ORDERING_PSEUDO_DEFAULT, 0, memory);
  from_host(CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_ORDERING_PSEUDO_BEST, 0x123456789abd, memory);

  curandGenerator_t generator;
  unsigned numbers[3];
  curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandGenerate(generator, numbers, 3);
  printf("on the host: %08x\n", numbers[2]);
  curandDestroyGenerator(generator);
  return cudaFree(memory);
}
