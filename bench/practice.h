// How a file in practice/ describes itself. It has a namespace with the file's name, and in it a
// host function `run` that launches kernels. Its twin is a C function with the same parameters.
// Both are called many times on the same buffers, and must give the same result each time.
#ifndef CUEMU_BENCH_PRACTICE_H
#define CUEMU_BENCH_PRACTICE_H

#include "benchmark.h"

#include <utility>

template <typename Function> struct Caller;
template <typename... Parameter> struct Caller<void(Parameter...)> {
  template <size_t... I>
  static void unpack(const void *function, void **parameters, std::index_sequence<I...>) {
    ((void (*)(Parameter...))function)(*(Parameter *)parameters[I]...);
  }
  static void call(const void *function, void **parameters) {
    unpack(function, parameters, std::index_sequence_for<Parameter...>());
  }
};

// Opens a function that describes the arguments of `run` in `b`.
#define PRACTICE(name)                                                                             \
  static void describe(Benchmark *);                                                               \
  [[maybe_unused]] static const int registered =                                                   \
      register_benchmark(#name, (const void *)run, Caller<decltype(run)>::call, describe);         \
  static void describe(Benchmark *b)

static inline int blocks_for(int count, int per_block) {
  return (count + per_block - 1) / per_block;
}

// The arguments of a product of halves, whose twin is in practice/gemm.c.
static inline void describe_half_gemm(Benchmark *b, int tile) {
  const int n = b->is_small ? tile : 512;
  b->twin = "half_gemm";
  pass_number(b, ELEMENT_INT, n);
  pass_random(b, ELEMENT_HALF, n * n, -1, 1);
  pass_random(b, ELEMENT_HALF, n * n, -1, 1);
  pass_zeros(b, ELEMENT_FLOAT, n * n);
  pass_scratch(b, ELEMENT_FLOAT, 2 * n * n);
}

#endif
