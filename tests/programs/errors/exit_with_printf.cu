// only: emu (a GPU may or may not print)
// The classic first program, without its synchronize.
#include <cstdio>

__global__ void hello() { printf("device\n"); }

int main() {
  hello<<<1, 1>>>();
  printf("host\n");
}
