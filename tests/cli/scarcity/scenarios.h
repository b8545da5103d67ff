// The scenarios, which between them reach each kind of object that the library makes.
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <curand.h>

#include <cstring>

#include "scenario.h"

__managed__ int first_value = 7;
__device__ int table[2] = {5, 6};
__device__ int *into_table = &table[1];
__constant__ int factor;

__global__ void add(int *p, int n) { atomicAdd(p, n); }

__device__ __noinline__ int triangle(int n) { return n ? triangle(n - 1) + n * factor : 0; }

__global__ void use_everything(int *out) {
  __shared__ int shared[64];
  shared[threadIdx.x] = triangle(3) + *into_table + first_value;
  __syncthreads();
  atomicAdd(out, shared[63 - threadIdx.x]);
}

__global__ void speak() {
  if (int *p = (int *)malloc(4)) free(p);
  printf("%s %d\n", "block", blockIdx.x);
}

__global__ void count_down(int *left, cudaGraphConditionalHandle handle) {
  cudaGraphSetConditional(handle, --*left > 0);
}

__global__ void sample(float *out, cudaTextureObject_t texture, cudaSurfaceObject_t surface) {
  *out = tex2D<float>(texture, 1.5F, 0.5F) + surf2Dread<float>(surface, 8, 0);
}

static bool memory() {
  int value = 0;
  MAKE(int *, small, cudaMalloc(&small, 4), cudaFree);
  MAKE(int *, large, cudaMalloc(&large, 1 << 17), cudaFree);
  MAKE(int *, managed, cudaMallocManaged(&managed, 4), cudaFree);
  MAKE(int *, pinned, cudaMallocHost(&pinned, 4), cudaFreeHost);
  TRY(cudaHostRegister(&value, 4, 0));
  AT_END(cudaHostUnregister(&value));
  TRY(cudaMemAdvise(managed, 4, cudaMemAdviseSetReadMostly, cudaMemLocation{}));
  MAKE(int *, pooled, cudaMallocAsync(&pooled, 4, nullptr), cudaFree);
  TRY(cudaMemset(large, 1, 1 << 17));
  int *const chain[] = {large, small, pooled, managed, pinned, &value};
  for (int i = 1; i < 6; i++) TRY(cudaMemcpy(chain[i], chain[i - 1], 4, cudaMemcpyDefault));
  TRY(cudaFreeAsync(pooled, nullptr));
  pooled = nullptr;
  EXPECT(value == 0x01010101);
  return true;
}

static bool kernels() {
  int two = 2;
  MAKE(int *, sum, cudaMallocManaged(&sum, 4), cudaFree);
  TRY(cudaMemcpyToSymbol(factor, &two, 4));
  LAUNCH(use_everything<<<2, 64>>>(sum));
  void *arguments[] = {&sum};
  TRY(cudaLaunchCooperativeKernel((void *)use_everything, 2, 64, arguments));
  TRY(cudaDeviceSynchronize());
  EXPECT(*sum == 256 * (12 + 6 + 7));
  return true;
}

// stdout is a file.
static bool printing() {
  char printed[32] = "";
  off_t start = lseek(STDOUT_FILENO, 0, SEEK_CUR);
  LAUNCH(speak<<<2, 1>>>());
  TRY(cudaDeviceSynchronize());
  EXPECT(pread(STDOUT_FILENO, printed, sizeof printed - 1, start) > 0);
  EXPECT(strcmp(printed, "block 0\nblock 1\n") == 0);
  return true;
}

static bool loading() {
  static const char ptx[] = ".version 7.0\n.target sm_80\n.address_size 64\n"
                            ".visible .global .u32 answer = 41;\n"
                            ".visible .entry raise() { red.global.add.u32 [answer], 1; ret; }";
  cudaKernel_t kernel;
  void *address;
  int answer;
  MAKE(cudaLibrary_t, code,
       cudaLibraryLoadData(&code, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0),
       cudaLibraryUnload);
  TRY(cudaLibraryGetKernel(&kernel, code, "raise"));
  TRY(cudaLibraryGetGlobal(&address, nullptr, code, "answer"));
  TRY(cudaLaunchKernel((void *)kernel, 1, 1, nullptr, 0, nullptr));
  TRY(cudaMemcpy(&answer, address, 4, cudaMemcpyDeviceToHost));
  EXPECT(answer == 42);
  return true;
}

static void twice(void *p) { *(int *)p *= 2; }

// Adds 1, doubles on a second stream, and adds 3.
static bool fork_and_join(int *n, cudaStream_t stream) {
  MAKE(cudaStream_t, side, cudaStreamCreate(&side), cudaStreamDestroy);
  MAKE(cudaEvent_t, event, cudaEventCreate(&event), cudaEventDestroy);
  LAUNCH(add<<<1, 1, 0, stream>>>(n, 1));
  TRY(cudaEventRecord(event, stream) || cudaStreamWaitEvent(side, event));
  TRY(cudaLaunchHostFunc(side, twice, n));
  TRY(cudaEventRecord(event, side) || cudaStreamWaitEvent(stream, event));
  LAUNCH(add<<<1, 1, 0, stream>>>(n, 3));
  return true;
}

static bool streams() {
  MAKE(int *, n, cudaMallocManaged(&n, 4), cudaFree);
  AT_END(cudaDeviceSynchronize());
  TRY(!fork_and_join(n, cudaStreamPerThread));
  LAUNCH(add<<<1, 1>>>(n, 10));
  TRY(cudaStreamSynchronize(nullptr));
  EXPECT(*n == 15);
  return true;
}

template <class Work> static bool capture(cudaGraph_t graph, Work work) {
  cudaStream_t stream = cudaStreamPerThread;
  TRY(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0,
                                    cudaStreamCaptureModeRelaxed));
  bool done = work(stream);
  return !cudaStreamEndCapture(stream, &graph) && done;
}

static bool run_graph(cudaGraph_t graph) {
  MAKE(cudaGraphExec_t, exec, cudaGraphInstantiate(&exec, graph, 0), cudaGraphExecDestroy);
  AT_END(cudaDeviceSynchronize());
  cudaGraphExecUpdateResultInfo verdict;
  TRY(cudaGraphExecUpdate(exec, graph, &verdict));
  TRY(cudaGraphLaunch(exec, nullptr));
  return !cudaDeviceSynchronize();
}

static bool graphs() {
  cudaGraphNode_t node;
  cudaUserObject_t object;
  MAKE(int *, n, cudaMallocManaged(&n, 4), cudaFree);
  MAKE(cudaGraph_t, child, cudaGraphCreate(&child, 0), cudaGraphDestroy);
  MAKE(cudaGraph_t, graph, cudaGraphCreate(&graph, 0), cudaGraphDestroy);
  TRY(cudaUserObjectCreate(&object, nullptr, free, 1, cudaUserObjectNoDestructorSync));
  AT_END(cudaUserObjectRelease(object, 1));
  TRY(cudaGraphRetainUserObject(child, object, 1, 0));
  TRY(!capture(child, [&](cudaStream_t stream) { return fork_and_join(n, stream); }));
  TRY(cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, child));
  TRY(!capture(graph, [](cudaStream_t stream) {
    void *scratch;
    return !cudaMallocAsync(&scratch, 64, stream) && !cudaMemsetAsync(scratch, 1, 64, stream) &&
           !cudaFreeAsync(scratch, stream);
  }));
  TRY(cudaGraphDebugDotPrint(graph, "/dev/null", 0));
  TRY(!run_graph(graph));
  EXPECT(*n == 5);
  return true;
}

static bool conditions() {
  cudaGraphNode_t node;
  cudaGraphConditionalHandle handle;
  MAKE(int *, left, cudaMallocManaged(&left, 4), cudaFree);
  MAKE(cudaGraph_t, graph, cudaGraphCreate(&graph, 0), cudaGraphDestroy);
  TRY(cudaGraphConditionalHandleCreate(&handle, graph, 1, cudaGraphCondAssignDefault));
  cudaGraphNodeParams loop = {cudaGraphNodeTypeConditional};
  loop.conditional = {handle, cudaGraphCondTypeWhile, 1, nullptr};
  TRY(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop));
  TRY(!capture(loop.conditional.phGraph_out[0], [&](cudaStream_t stream) {
    LAUNCH(count_down<<<1, 1, 0, stream>>>(left, handle));
    return true;
  }));
  *left = 2;
  TRY(!run_graph(graph));
  EXPECT(*left == 0);
  return true;
}

static bool textures() {
  const float texels[] = {1, 2, 4, 8};
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  MAKE(float *, out, cudaMallocManaged(&out, 4), cudaFree);
  MAKE(cudaMipmappedArray_t, levels,
       cudaMallocMipmappedArray(&levels, &format, make_cudaExtent(4, 4, 0), 3),
       cudaFreeMipmappedArray);
  MAKE(cudaArray_t, array, cudaMallocArray(&array, &format, 4, 1, cudaArraySurfaceLoadStore),
       cudaFreeArray);
  TRY(cudaMemcpy2DToArray(array, 0, 0, texels, 16, 16, 1, cudaMemcpyHostToDevice));
  cudaResourceDesc resource = {cudaResourceTypeArray};
  resource.res.array.array = array;
  cudaTextureDesc sampling = {};
  MAKE(cudaTextureObject_t, texture,
       cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), cudaDestroyTextureObject);
  MAKE(cudaSurfaceObject_t, surface, cudaCreateSurfaceObject(&surface, &resource),
       cudaDestroySurfaceObject);
  LAUNCH(sample<<<1, 1>>>(out, texture, surface));
  TRY(cudaDeviceSynchronize());
  EXPECT(*out == 6);
  return true;
}

static bool curand() {
  MAKE(float *, x, cudaMallocManaged(&x, 8), cudaFree);
  MAKE(curandGenerator_t, generator,
       curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10), curandDestroyGenerator);
  MAKE(cudaGraph_t, graph, cudaGraphCreate(&graph, 0), cudaGraphDestroy);
  TRY(curandGenerateUniform(generator, x, 1));
  TRY(!capture(graph, [&](cudaStream_t stream) {
    return !curandSetStream(generator, stream) && !curandGenerateUniform(generator, x + 1, 1);
  }));
  TRY(!run_graph(graph));
  EXPECT(x[0] > 0 && x[1] > 0);
  return true;
}

static bool cublas() {
  MAKE(__half *, m, cudaMallocManaged(&m, 12 * sizeof *m), cudaFree);
  MAKE(cublasHandle_t, handle, cublasCreate(&handle), cublasDestroy);
  for (int i = 0; i < 12; i++) m[i] = (float)i;
  const __half two = 2.0F, one = 1.0F;
  TRY(cublasHgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, 2, &two, m, 2, m + 4, 2, &one, m + 8, 2));
  TRY(cudaDeviceSynchronize());
  EXPECT((float)m[9] == 2 * (2 * 4 + 3 * 5) + 9 && (float)m[10] == 2 * 7 + 10);
  return true;
}

static const Scenario scenarios[] = {
    {"memory", memory},   {"kernels", kernels}, {"printing", printing},     {"loading", loading},
    {"streams", streams}, {"graphs", graphs},   {"conditions", conditions}, {"textures", textures},
    {"curand", curand},   {"cublas", cublas},
};
