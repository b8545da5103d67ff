// No address or index, in any space and by any kind of access, reaches the host's own memory.
// only: clang (it faults, and another optimiser may drop the mistakes)
// env: CUEMU_IGNORE=out-of-bounds
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

struct Aim {
  long offset, stride; // in ints: of lane 0 from the object, and between lanes
  int *global, *host;  // an offset of 0 aims at the second
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
};

enum { GLOBAL, SHARED, LOCAL, CONSTANT, PARAMETER, HEAP, SPACES };
enum {
  LOAD,
  STORE,
  NARROW_INDEX,
  VECTOR,
  ATOMIC,
  COPY,
  MATRIX,
  STRING,
  FREE,
  CALL,
  IMAGE,
  BARRIER,
  RECURSION,
  ACCESSES
};

__constant__ int constants[64];
__device__ int sink;

__device__ __noinline__ int descend(volatile long depth) {
  return depth ? descend(depth - 1) * 3 + sink : 0;
}

// The first round is sound, so that the engines have learnt to trust the access by the second.
__global__ void stray(int space, int access, const __grid_constant__ Aim aim) {
  __shared__ __align__(16) int shared[256];
  __align__(16) int local[256];
  int *const objects[] = {aim.global, shared,      local,
                          constants,  (int *)&aim, space == HEAP ? (int *)malloc(1024) : nullptr};
  int *object = objects[space], got = 0;
  long offset = aim.offset ? aim.offset : ((long)aim.host - (long)object) / 4;
#pragma unroll 1
  for (int round = space == CONSTANT || space == PARAMETER; round < 2; round++) {
    long index = round * (offset + aim.stride * threadIdx.x);
    int *p = object + index;
    unsigned narrow = (unsigned)__cvta_generic_to_shared(shared) + 4 * (unsigned)index;
    switch (access) {
      case LOAD: got += *(volatile int *)p; break;
      case STORE: *p = -1; break;
      case NARROW_INDEX:
        shared[(int)index] = local[(int)index] = aim.global[(int)index] = -1;
        break;
      case VECTOR: *(int4 *)p = make_int4(-1, -1, -1, -1); break;
      case ATOMIC: atomicAdd(p, 1), got += atomicExch(p, -1); break;
      case COPY:
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(narrow), "l"(p));
        break;
      case MATRIX:
        asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
                     : "=r"(got)
                     : "r"(narrow));
        break;
      case STRING:
        if (round) printf("%s", (char *)p);
        break;
      case FREE:
        if (round) free(p);
        break;
      case CALL:
        if (round) got += ((int (*)(long))p)(0);
        break;
      case IMAGE:
        got += tex2D<int>(aim.texture, (float)index, -(float)index) +
               tex2D<int>(aim.texture + index, 0, 0);
        surf2Dwrite(-1, aim.surface, 4 * (int)index, (int)index, cudaBoundaryModeClamp);
        break;
      case BARRIER: asm volatile("bar.sync %0;" ::"r"((int)(round * offset))); break;
      default: got += descend(round * offset); break;
    }
  }
  sink = got + shared[threadIdx.x] + local[aim.stride & 255];
}

static Aim prepare() {
  Aim aim = {};
  cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaTextureDesc sampling = {};
  cudaMalloc(&aim.global, 1024);
  cudaMallocArray(&resource.res.array.array, &format, 4, 4, cudaArraySurfaceLoadStore);
  cudaCreateTextureObject(&aim.texture, &resource, &sampling, nullptr);
  cudaCreateSurfaceObject(&aim.surface, &resource);
  return aim;
}

int main(int count, char **) {
  static int canary[1024];
  const long offsets[] = {-4, 252, 1 << 16, -(1L << 31), (1L << 31) - 4, 1L << 61, 0};
  const long strides[] = {1, 0, -4, 1L << 28};
  int launches = 0, faults = 0, tried = 0;
  FILE *out = fdopen(dup(STDOUT_FILENO), "w");
  if (!freopen("/dev/null", "w", stdout)) return 1; // kernels print what they find
  Aim aim = prepare();
  for (int space = 0; space < SPACES; space++)
    for (int access = 0; access < ACCESSES; access++)
      for (long offset : offsets)
        for (long stride : strides) {
          if (tried++ % 23 && count == 1) continue; // with any argument, all are tried
          aim.offset = offset;
          aim.host = canary;
          aim.stride = stride;
          stray<<<1, 32>>>(space, access, aim);
          launches += !cudaGetLastError();
          if (!cudaDeviceSynchronize()) continue;
          faults++;
          cudaDeviceReset();
          aim = prepare();
          cudaGetLastError();
        }
  int touched = 0;
  for (int word : canary) touched += word != 0;
  fprintf(out, "%d launches, %d words touched, most failed: %d\n", launches, touched,
          2 * faults > launches);
}
