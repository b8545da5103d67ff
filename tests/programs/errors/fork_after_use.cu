// A child may use CUDA only if its parent has not yet; otherwise it gets an error, and never hangs.
#include <cstdio>
#include <sys/wait.h>
#include <unistd.h>

__global__ void nothing() {}

static void launch(const char *who) {
  nothing<<<1, 1>>>();
  printf("%s: %s\n", who, cudaGetErrorName(cudaDeviceSynchronize()));
  fflush(stdout);
}

static void launch_in_child(const char *who) {
  if (fork() == 0) {
    launch(who);
    exit(0);
  }
  wait(nullptr);
}

int main() {
  launch_in_child("child before use");
  nothing<<<1, 1>>>();
  launch_in_child("child after use");
  launch("parent");
}
