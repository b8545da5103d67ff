// How a file in kernels/ describes its launch. One description drives both the CUDA kernel and its
// OpenCL twin, so the two always get the same shape and the same data.
#ifndef CUEMU_BENCH_BENCHMARK_H
#define CUEMU_BENCH_BENCHMARK_H

#include <cuda_runtime.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MAX_ARGUMENTS = 12 };

typedef enum { ELEMENT_BYTE, ELEMENT_INT, ELEMENT_FLOAT, ELEMENT_DOUBLE } ElementType;

typedef struct {
  ElementType type;
  size_t count; // 0 for a number passed by value
  void *data;
} Argument;

typedef struct {
  const char *name;
  const void *kernel;
  bool is_small; // set beforehand, for a peer that would take hours on the full size
  double scale;  // set beforehand: how many times the usual work to do
  dim3 grid, block;
  // What any way of computing the result must do. Each byte counts once, however often it is used.
  // A fused multiply-add is two operations; a division, root or exponential is one.
  double bytes_read, bytes_written, float_operations, double_operations;
  // The share of elements that may disagree, for kernels in which one rounding changes the result.
  double outliers;
  Argument arguments[MAX_ARGUMENTS];
  unsigned argument_count;
} Benchmark;

// The multiple of `step` that gives about the scale asked for, if work grows as the size to
// `power`.
int scaled(const Benchmark *benchmark, int usual_size, int power, int step);

// Each adds the kernel's next argument. Buffers are returned for any further set-up.
void pass_number(Benchmark *benchmark, ElementType type, double value);
void *pass_zeros(Benchmark *benchmark, ElementType type, size_t count);
void *pass_random(Benchmark *benchmark, ElementType type, size_t count, double low, double high);

size_t argument_size(const Argument *argument);
void argument_free(Argument *argument);
double argument_element(const Argument *argument, const void *data, size_t index);

int register_benchmark(const char *name, const void *kernel, void (*describe)(Benchmark *));

// Opens a function that describes `kernel` in `b`. Its file and its twin have the same name.
#define BENCHMARK(kernel)                                                                          \
  static void describe_##kernel(Benchmark *);                                                      \
  [[maybe_unused]] static const int registered_##kernel =                                          \
      register_benchmark(#kernel, (const void *)(kernel), describe_##kernel);                      \
  static void describe_##kernel(Benchmark *b)

#ifdef __cplusplus
}
#endif

#endif
