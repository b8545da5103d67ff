#include "common.h"

struct Matrix {
  int width;
  float *elements;
};

__constant__ short table[5];
__device__ double totals[3];

// says: write past the end: out[64] of 64 ints
__global__ void one_past(int *out) { out[threadIdx.x] = 1; } // finds: out-of-bounds

// says: read before the start: in[-1] of 32 ints
__global__ void one_before(const int *in, int *out) {
  out[threadIdx.x] = in[(int)threadIdx.x - 1]; // finds: out-of-bounds
}

// says: row[8], which is element 32 of 32 ints
__global__ void through_row(int *rows) {
  int *row = rows + 24;
  row[threadIdx.x] = 1; // finds: out-of-bounds
}

// says: m.elements[16] of 16 floats
__global__ void in_struct(Matrix m) { m.elements[m.width * m.width] = 1; } // finds: out-of-bounds

// says: tile[4][0] of 4 by 8 floats
// says: staged[8] of 8 elements
__global__ void on_chip(int n) {
  __shared__ float tile[4][8];
  extern __shared__ int staged[];
  tile[n][0] = 1;    // finds: out-of-bounds
  staged[2 * n] = 1; // finds: out-of-bounds
}

// says: table[5] of 5 shorts
// says: totals[3] of 3 doubles
__global__ void variables(int n) {
  int value = table[n];  // finds: out-of-bounds
  totals[n - 2] = value; // finds: out-of-bounds
}

__device__ void fill(int *values, int n) {
  for (int i = 0; i <= n; i++) values[i] = -1; // finds: out-of-bounds
}

__device__ int walk(const int *begin, const int *end) {
  int sum = end[-1];
  while (begin != end) sum += *begin++;
  while (begin != end - 4) sum += *--begin;
  return sum;
}

// The stray writes are dropped, so the neighbours keep their values and the loops end.
// says: first[4] of 4 ints
// says: grid[2][0] of 2 by 3 chars
// says: neighbours 35
__global__ void locals(int n) {
  int first[4], second[4] = {1, 2, 3, 4};
  char grid[2][3];
  fill(first, n);
  for (int i = 0; i <= 2; i++) grid[i][0] = 0; // finds: out-of-bounds
  int below = second[n - 5];                   // finds: out-of-bounds
  printf("neighbours %d\n",
         below + grid[0][0] + walk(second, second + 4) + walk(first, first + 4) + 20);
}

// says: read of freed memory: gone[0]
__global__ void too_late(const int *gone) { printf("%d", *gone); } // finds: use-after-free

// says: write of 8 bytes at byte 4, which is no multiple of 8
__global__ void askew(int *words) { *(double *)(words + 1) = 1; } // finds: misaligned

// says: write through m.elements, which points to the host's memory
__global__ void on_host(Matrix m) { m.elements[1] = 1; } // finds: host-pointer

// says: write through nothing, which is null
__global__ void null(int *nothing) { nothing[3] = 1; } // finds: out-of-bounds

int main() {
  one_past<<<1, 65>>>(Ints(64));
  one_before<<<1, 32>>>(Ints(32), Ints(32));
  through_row<<<1, 9>>>(Ints(32));
  in_struct<<<1, 1>>>({4, Buffer<float>(16)});
  on_chip<<<1, 1, 32>>>(4);
  variables<<<1, 1>>>(5);
  locals<<<1, 1>>>(4);

  int *freed = Ints(1);
  too_late<<<1, 1>>>(freed);
  recover();
  askew<<<1, 1>>>(Ints(4));
  recover();
  float host[2];
  on_host<<<1, 1>>>({1, host});
  recover();
  null<<<1, 1>>>(nullptr);
  recover();

  // says: host code uses a device pointer: byte 8 of an allocation of 16 bytes
  Ints device(4);
  return device.data[2]; // finds: device-pointer
}
