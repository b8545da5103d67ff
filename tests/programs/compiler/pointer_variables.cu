// Device pointers that start out inside another variable, which clang 14 needs help with.
#include <cstdio>

struct Point {
  int x, y;
};

__device__ int numbers[4] = {10, 11, 12, 13};
__device__ Point point = {1, 2};
__device__ int *cursor = &numbers[2];
__device__ int *cursor_end = numbers + 4;
__constant__ int *member = &point.y;
__device__ char *bytes = (char *)&numbers[1];
__device__ const char *text = &"some text"[5];
__device__ int **indirect = &cursor;

__global__ void show() {
  cursor++;
  printf("%d %d %d %d %s\n", **indirect, (int)(cursor_end - cursor), *member, *bytes, text);
}

int main() {
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
