// __device__ and __constant__ variables whose initialisers hold addresses of other variables, of
// array elements and of string literals.
#include <cstdio>

struct Node {
  char tag;
  const Node *next;
  int *payload;
};
__device__ int numbers[8] = {2, 3, 5, 7, 11};
__constant__ int weights[3] = {100, 200, 300};
__device__ int *middle = &numbers[3];
__device__ int **indirect = &middle;
__device__ const int *toConstant = weights + 1;
__constant__ int *fromConstant = numbers + 4;
__device__ const char *words[] = {"zero", "one", "two"};
__device__ Node tail = {'c', nullptr, numbers + 7};
__device__ Node spare[2] = {{'x', nullptr, nullptr}, {'b', &tail, numbers + 2}};
__device__ Node head = {'a', &spare[1], numbers};

__global__ void follow(int word) {
  static int launches = 10;
  printf("launch %d: middle %d indirect %d to constant %d from constant %d word %s\n", launches++,
         *middle, (*indirect)[-1], toConstant[1], *fromConstant, words[word]);
  for (const Node *node = &head; node; node = node->next) {
    printf("  node %c holds %d\n", node->tag, *node->payload);
    *node->payload += 20;
  }
  --*indirect;
}

int main() {
  for (int i = 1; i <= 2; i++) follow<<<1, 1>>>(i);
  cudaDeviceSynchronize();
  int h[8], *base, *pointer;
  cudaGetSymbolAddress((void **)&base, numbers);
  cudaMemcpyFromSymbol(&pointer, middle, sizeof pointer);
  cudaMemcpy(h, base, sizeof h, cudaMemcpyDeviceToHost);
  printf("middle is now element %d of", (int)(pointer - base));
  for (int v : h) printf(" %d", v);
  printf("\n");
  return cudaGetLastError() != cudaSuccess;
}
