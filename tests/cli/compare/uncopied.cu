// Results that reach the host with no call that copies them. The one that PLANT names is wrong.
#include <cstdlib>
#include <cstring>

const int N = 8;

namespace sums {
__managed__ float total;
}

struct Job {
  unsigned *values;
};

__global__ void fill(Job job, unsigned first) { job.values[threadIdx.x] = first + threadIdx.x; }
__global__ void set_total(float value) { sums::total = value; }

static int planted(const char *way) { return getenv("PLANT") && !strcmp(getenv("PLANT"), way); }

int main() {
  const unsigned large = 1000000000; // it reads as an ordinary float
  Job job, mapped;
  unsigned *pinned;
  cudaStream_t one, other;
  cudaEvent_t done;
  cudaMallocManaged(&job.values, N * sizeof(unsigned)); // ALLOCATED
  cudaStreamCreate(&one);
  cudaStreamCreate(&other);
  cudaEventCreate(&done);

  fill<<<1, N, 0, one>>>(job, large + 50 * planted("STREAM"));
  cudaStreamSynchronize(one); // STREAM

  fill<<<1, N, 0, one>>>(job, 10 + planted("EVENT"));
  cudaEventRecord(done, one);
  cudaStreamWaitEvent(other, done);
  cudaEventRecord(done, other);
  cudaEventSynchronize(done); // EVENT

  // The first wait leaves the kernel running, so nothing may be read there.
  fill<<<1, N, 0, one>>>(job, 20 + planted("BOTH"));
  cudaStreamSynchronize(other);
  cudaStreamSynchronize(one); // BOTH

  set_total<<<1, 1>>>(1 + planted("VARIABLE") + 1e-6f * planted("ROUNDING"));
  cudaDeviceSynchronize(); // VARIABLE

  cudaHostAlloc(&pinned, N * sizeof(unsigned), cudaHostAllocMapped); // MAPPED
  cudaHostGetDevicePointer(&mapped.values, pinned, 0);
  fill<<<1, N>>>(mapped, 30 + planted("MAPPED"));
  cudaDeviceSynchronize();

  cudaMemsetAsync(job.values, planted("UNLAUNCHED"), N * sizeof(unsigned), one);
  cudaStreamSynchronize(one);
  return cudaGetLastError();
}
