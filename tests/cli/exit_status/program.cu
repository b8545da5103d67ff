// Makes the mistake that its first argument names, and ends in the way that its second does.
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

extern "C" int library_exits;

__global__ void stray(int *data, int at, char how) {
  __shared__ int tile[4];
  if (how == 'w') data[at] = 1;
  if (how == 'u') data[at] += 1;
  if (how == 'a') atomicAdd(&data[at], 1);
  if (how == 's') ((volatile int *)tile)[at] = 1;
  if (how == 'r') data[0] = data[at];
}

static cudaError_t launch_text(const char *text) {
  cudaLibrary_t library;
  cudaKernel_t kernel;
  cudaError_t error = cudaLibraryLoadData(&library, text, nullptr, nullptr, 0, nullptr, nullptr, 0);
  if (!error) error = cudaLibraryGetKernel(&kernel, library, "caller");
  return error ? error : cudaLaunchKernel((const void *)kernel, 1, 1, nullptr, 0, nullptr);
}

static cudaError_t launch_cluster() {
  cudaLaunchAttribute attribute = {};
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t config = {2, 1, 0, nullptr, &attribute, 1};
  return cudaLaunchKernelEx(&config, stray, (int *)nullptr, 0, 'n');
}

static cudaError_t make_mistake(const std::string &mistake) {
  if (mistake == "cluster") return launch_cluster();
  if (mistake == "not-ptx") return launch_text("prose");
  if (mistake == "unrunnable")
    return launch_text(".version 8.0\n.target sm_80\n.address_size 64\n.extern .func absent();\n"
                       ".visible .entry caller() { call absent; ret; }\n");
  int *data;
  cudaMalloc(&data, 4 * sizeof *data);
  cudaMemset(data, 0, 4 * sizeof *data);
  if (mistake == "fault")
    stray<<<1, 1>>>(nullptr, 0, 'w');
  else
    stray<<<1, 1>>>(data, 4, mistake[0]);
  return mistake == "leak" ? cudaDeviceSynchronize() : cudaFree(data);
}

static void wait_for_child() {
  int status = -1;
  pid_t child = fork();
  if (!child) _exit(0);
  waitpid(child, &status, 0);
  printf("the child gave %d\n", status);
}

int main(int, char **words) {
  std::string ending = words[2];
  if (ending == "move" && (mkdir("elsewhere", 0700) || chdir("elsewhere"))) return 9;
  printf("%s\nthe end\n", cudaGetErrorName(make_mistake(words[1])));
  if (ending == "_exit") _exit(0);
  if (ending == "_Exit") _Exit(0);
#ifdef __APPLE__
  if (ending == "quick_exit") _Exit(0); // only its latest versions have quick_exit
#else
  if (ending == "quick_exit") quick_exit(0);
#endif
  if (ending == "abort") abort();
  if (ending == "fork") wait_for_child();
  library_exits = ending == "library-exit";
  return ending == "move" ? 0 : 3;
}
