// The OpenCL side of the benchmark.
#include "measure.h"
#include "twin.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <string.h>

struct Twin {
  const Benchmark *benchmark;
  cl_program program;
  cl_kernel kernel;
  cl_mem buffers[MAX_ARGUMENTS];
};

static const char *twin_folder;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static void require(cl_int status, const char *step) {
  if (status != CL_SUCCESS) FAIL("OpenCL gave error %d when %s", status, step);
}

static cl_platform_id find_platform(const Peer *peer) {
  enum { MAX_PLATFORMS = 16 };
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS) count = 0;
  for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
    char name[256] = "";
    clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (strstr(name, peer->platform)) return platforms[i];
  }
  FAIL("OpenCL does not find %s", peer->name);
}

const char *twin_start(const Peer *peer, const char *folder, unsigned threads) {
  twin_folder = folder;
  char count[16];
  snprintf(count, sizeof count, "%u", threads);
  setenv("POCL_MAX_PTHREAD_COUNT", count, 1); // until PoCL 3
  setenv("POCL_CPU_MAX_CU_COUNT", count, 1);
  setenv("OCLGRIND_NUM_THREADS", count, 1);
  setenv("OCLGRIND_COMPUTE_UNITS", count, 1);

  cl_platform_id platform = find_platform(peer);
  require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL), "finding the CPU");
  cl_uint units = 0;
  clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
  if (units != threads)
    FAIL("%s uses %u threads, not the %u asked for", peer->name, units, threads);

  cl_int status;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  require(status, "creating a context");
  queue = clCreateCommandQueue(context, device, 0, &status);
  require(status, "creating a queue");
  static char version[64];
  clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version, version, NULL);
  return version;
}

static cl_program build_program(const char *name) {
  static char path[4096], text[1 << 16];
  snprintf(path, sizeof path, "%s/%s.cl", twin_folder, name);
  FILE *file = fopen(path, "r");
  if (!file) FAIL("cannot open the twin %s", path);
  size_t length = fread(text, 1, sizeof text, file);
  fclose(file);
  if (length == sizeof text) FAIL("%s is too long", path);

  cl_int status;
  const char *source = text;
  cl_program program = clCreateProgramWithSource(context, 1, &source, &length, &status);
  require(status, "loading a twin");
  if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) {
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
    FAIL("%s does not build:\n%s", path, text);
  }
  return program;
}

Twin *twin_open(const Benchmark *benchmark) {
  cl_int status;
  Twin *twin = allocate_zeros(sizeof *twin);
  twin->benchmark = benchmark;
  twin->program = build_program(benchmark->twin);
  twin->kernel = clCreateKernel(twin->program, benchmark->twin, &status);
  require(status, "finding the twin's kernel");

  for (unsigned i = 0; i < benchmark->argument_count; i++) {
    const Argument *argument = &benchmark->arguments[i];
    if (argument->count) {
      twin->buffers[i] = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                        argument_size(argument), argument->data, &status);
      require(status, "creating a buffer");
      status = clSetKernelArg(twin->kernel, i, sizeof(cl_mem), &twin->buffers[i]);
    } else {
      status = clSetKernelArg(twin->kernel, i, argument_size(argument), argument->data);
    }
    require(status, "passing an argument");
  }
  return twin;
}

void twin_launch(Twin *twin) {
  dim3 grid = twin->benchmark->grid, block = twin->benchmark->block;
  size_t local[3] = {block.x, block.y, block.z};
  size_t global[3] = {grid.x * local[0], grid.y * local[1], grid.z * local[2]};
  require(clEnqueueNDRangeKernel(queue, twin->kernel, 3, NULL, global, local, 0, NULL, NULL),
          "launching");
  require(clFinish(queue), "waiting for a kernel");
}

void twin_read(Twin *twin, unsigned argument, size_t offset, size_t size, void *destination) {
  require(clEnqueueReadBuffer(queue, twin->buffers[argument], CL_TRUE, offset, size, destination, 0,
                              NULL, NULL),
          "reading a buffer");
}

void twin_close(Twin *twin) {
  for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
    if (twin->buffers[i]) clReleaseMemObject(twin->buffers[i]);
  clReleaseKernel(twin->kernel);
  clReleaseProgram(twin->program);
  free(twin);
}
