// Brings results back in every way that `cuemu compare` watches. The way that the variable PLANT
// names comes out wrong, on the emulator only.
#include <cstdio>
#include <cuemu.h>
#include <thread>

const int N = 64;
static const char *const plant = getenv("PLANT");

static bool planted(const char *way) {
  return plant && strcmp(plant, way) == 0 && cuemuGetBackend() == cuemuBackendEmu;
}

struct Node {
  Node *next;
  int id;
  float weight;
};

__device__ int total;

template <typename T> __global__ void fill(T *values, T first, T error) {
  values[threadIdx.x] = first + T(threadIdx.x) + (threadIdx.x == 37 ? error : 0);
}
__global__ void set_total(int value) { total = value; }
__global__ void link_nodes(Node *nodes, int error) {
  int i = threadIdx.x;
  nodes[i] = Node{i ? nodes + i - 1 : nullptr, i + (i == 5 ? error : 0), 0.1f * i};
}

static void on_a_thread(int first, int error) {
  int host[N], *device;
  cudaMalloc(&device, sizeof host);
  fill<<<1, N>>>(device, first, error);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost); // THREADS
}

int main(int argc, char **) {
  float floats[N], *device_floats;
  cudaMalloc(&device_floats, sizeof floats);
  float error = planted("FLAT") ? 0.5f : planted("ROUNDING") ? 1e-5f : 0;
  fill<<<1, N>>>(device_floats, 0.0f, error);                               // FILL
  set_total<<<1, 1>>>(100 + planted("SYMBOL"));                             // SET
  cudaMemcpy(floats, device_floats, sizeof floats, cudaMemcpyDeviceToHost); // FLAT

  // The second copy overwrites the first before the host has waited for either.
  double *pinned, *device_doubles;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMallocHost(&pinned, N * sizeof(double));
  cudaMalloc(&device_doubles, N * sizeof(double));
  for (int round = 0; round < 2; round++) {
    fill<<<1, N, 0, stream>>>(device_doubles, 0.0, planted("ASYNC") && round == 0 ? 0.25 : 0);
    cudaMemcpyAsync(pinned, device_doubles, N * sizeof(double), cudaMemcpyDefault, stream); // ASYNC
  }
  cudaStreamSynchronize(stream);

  int number;
  cudaMemcpyFromSymbol(&number, total, sizeof number); // SYMBOL

  // Of each row of 8, only the first 6 are copied; the host's gaps differ from run to run.
  short shorts[N], *device_shorts;
  const size_t pitch = 8 * sizeof(short), width = 6 * sizeof(short);
  for (short &each : shorts) each = plant ? 1 : 0;
  cudaMalloc(&device_shorts, sizeof shorts);
  fill<short><<<1, N>>>(device_shorts, 0, planted("PITCHED") ? -40 : 0);
  cudaMemcpy2D(shorts, pitch, device_shorts, pitch, width, 8, cudaMemcpyDeviceToHost); // PITCHED

  fill<short><<<1, N>>>(device_shorts, 0, planted("VOLUME"));
  cudaMemcpy3DParms volume = {};
  volume.srcPtr = make_cudaPitchedPtr(device_shorts, pitch, width, 4);
  volume.dstPtr = make_cudaPitchedPtr(shorts, pitch, width, 4);
  volume.srcPos = volume.dstPos = make_cudaPos(2, 0, 0);
  volume.extent = make_cudaExtent(width, 3, 2);
  volume.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&volume); // VOLUME

  // A run with a plant has its nodes at another address.
  Node nodes[8], *device_nodes;
  cudaMalloc(&device_nodes, 2 * sizeof nodes);
  if (plant) device_nodes += 8;
  link_nodes<<<1, 8>>>(device_nodes, planted("NODES"));
  cudaMemcpy(nodes, device_nodes, sizeof nodes, cudaMemcpyDeviceToHost); // NODES

  unsigned *mapped;
  cudaHostAlloc(&mapped, N * sizeof(unsigned), cudaHostAllocMapped); // ALLOCATED
  fill<unsigned><<<1, N>>>(mapped, 0, planted("MAPPED"));
  cudaDeviceSynchronize(); // MAPPED

  if (planted("EXTRA")) cudaMemcpy(floats, device_floats, 8, cudaMemcpyDeviceToHost); // EXTRA

  // With an argument, two threads copy as well; a run with a plant swaps them.
  for (int i = 0; argc > 1 && i < 2; i++) {
    int first = 1000 * (plant ? 2 - i : 1 + i);
    std::thread(on_a_thread, first, planted("THREADS") && first == 2000).join();
  }

  printf("first line\nanswer %d\n", 42 + planted("TEXT"));
  fflush(stdout);
  if (planted("CRASH")) abort();
  return cudaGetLastError() != cudaSuccess ? 1 : planted("STATUS") ? 3 : 0;
}
