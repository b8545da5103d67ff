// only: emu (it crashes)
// status: 7
// A use of freed pinned memory is explained, and then the program's own handler has its turn.
#include <csignal>
#include <cstdio>
#include <unistd.h>

static void on_fault(int) {
  printf("own handler\n");
  fflush(stdout);
  _exit(7);
}

int main() {
  volatile char *pinned;
  signal(SIGSEGV, on_fault), signal(SIGBUS, on_fault);
  cudaMallocHost(&pinned, 64);
  cudaFreeHost((void *)pinned);
  *pinned = 1;
}
