// How a file in kernels/ describes its launch. One description drives both the CUDA kernel and its
// twin, so the two always get the same shape and the same data. practice.h builds on this.
#ifndef CUEMU_BENCH_BENCHMARK_H
#define CUEMU_BENCH_BENCHMARK_H

#include <cuda_runtime.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MAX_ARGUMENTS = 12 };

typedef enum {
  ELEMENT_BYTE,
  ELEMENT_INT,
  ELEMENT_HALF,
  ELEMENT_BFLOAT16,
  ELEMENT_FLOAT,
  ELEMENT_DOUBLE
} ElementType;

typedef struct {
  ElementType type;
  size_t count; // 0 for a number passed by value
  void *data;
  bool is_scratch; // working space, in which the two sides may leave different values
} Argument;

// Calls a host function, given the address of each argument.
typedef void Call(const void *function, void **parameters);

typedef struct {
  const char *name;
  const char *twin;     // its name, which is `name` unless several benchmarks share one twin
  const void *function; // a kernel, or a host function if `call` is set
  Call *call;
  bool is_small; // set beforehand, for a peer that would take hours on the full size
  double scale;  // set beforehand: how many times the usual work to do
  dim3 grid, block;
  // What any way of computing the result must do. Each byte counts once, however often it is used.
  // A fused multiply-add is two operations; a division, root or exponential is one.
  double bytes_read, bytes_written, float_operations, double_operations;
  double tolerance; // the relative error allowed in a float; it starts as 1e-4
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
void pass_scratch(Benchmark *benchmark, ElementType type, size_t count);

size_t argument_size(const Argument *argument);
// Zeroed host memory of the argument's size, to be released with os_unmap.
void *argument_allocate(const Argument *argument);
void argument_free(Argument *argument);
double argument_element(const Argument *argument, const void *data, size_t index);

int register_benchmark(const char *name, const void *function, Call *call,
                       void (*describe)(Benchmark *));

// Opens a function that describes `kernel` in `b`. Its file and its twin have the same name.
#define BENCHMARK(kernel)                                                                          \
  static void describe_##kernel(Benchmark *);                                                      \
  [[maybe_unused]] static const int registered_##kernel =                                          \
      register_benchmark(#kernel, (const void *)(kernel), NULL, describe_##kernel);                \
  static void describe_##kernel(Benchmark *b)

#ifdef __cplusplus
}
#endif

#endif
