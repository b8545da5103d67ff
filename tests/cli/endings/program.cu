// Ends, forks or frees, in the way that its argument names, while a kernel runs.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

static volatile int *flags; // that the kernel has started, and that it may end

__global__ void hold(volatile int *flags, unsigned *turns) {
  for (flags[0] = 1; !flags[1];) atomicAdd(turns, 1);
}

static void start_kernel() {
  unsigned *turns;
  cudaMallocHost((void **)&flags, 2 * sizeof *flags);
  cudaMalloc(&turns, sizeof *turns);
  hold<<<4, 32>>>(flags, turns);
  while (!flags[0]) usleep(1000);
}

static void say(cudaError_t error) { puts(cudaGetErrorName(error)); }

static void finish_kernel() {
  flags[1] = 1;
  say(cudaDeviceSynchronize());
  fflush(stdout);
}

static void reset_and_exit(int) {
  say(cudaDeviceReset());
  exit(5); // NOLINT(bugprone-signal-handler): as programs do
}

static int status_of_fork(int (*child)()) {
  int status = -1;
  pid_t process = fork();
  if (!process) exit(child());
  waitpid(process, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static int close_library_early() {
  void *library = dlopen("./plugin.so", RTLD_NOW);
  cudaMallocHost((void **)&flags, 2 * sizeof *flags);
  ((void (*)(volatile int *))dlsym(library, "start"))(flags);
  while (!flags[0]) usleep(1000);
  dlclose(library);
  finish_kernel();
  return flags[0];
}

__global__ void keep_writing(volatile int *flags, volatile int *doomed) {
  for (int last = 0; !last; flags[0] = 1) {
    last = flags[1];
    doomed[threadIdx.x] += 1;
  }
}

// The kernel may notice the free or not, but the process must live.
static int free_memory_early() {
  int *doomed;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMallocHost((void **)&flags, 2 * sizeof *flags);
  cudaMallocManaged(&doomed, 32 * sizeof *doomed);
  keep_writing<<<1, 32, 0, stream>>>(flags, doomed);
  while (!flags[0]) usleep(1000);
  say(cudaFreeAsync(doomed, nullptr));
  flags[1] = 1;
  cudaError_t error = cudaDeviceSynchronize();
  return error && error != cudaErrorIllegalAddress;
}

int main(int, char **words) {
  std::string way = words[1];
  alarm(100);
  signal(SIGINT, SIG_DFL);
  if (way == "dlclose") return close_library_early();
  if (way == "free") return free_memory_early();
  if (way == "fork-first") {
    printf("%d\n", status_of_fork([] { return start_kernel(), finish_kernel(), 6; }));
    return 0;
  }
  if (way == "atexit") atexit(finish_kernel);
  start_kernel();
  if (way == "interrupt") raise(SIGINT);
  if (way == "fork") {
    printf("%d\n", status_of_fork([] { return (int)cudaDeviceSynchronize(); }));
    finish_kernel();
  }
  if (way == "callback") {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaLaunchHostFunc(
        stream, [](void *) { exit(7); }, nullptr);
    cudaDeviceSynchronize();
  }
  // An answer is written with the lock held, so this signal comes at the worst moment.
  if (way == "handler") {
    signal(SIGSEGV, reset_and_exit);
    cudaGetDeviceCount((int *)sizeof(int));
  }
  return 4;
}
