// Builds and reads the arguments of a benchmark's kernel.
#include "benchmark.h"
#include "halves.h"
#include "measure.h"
#include "support/os.h"

#include <math.h>
#include <stdint.h>

int scaled(const Benchmark *benchmark, int usual_size, int power, int step) {
  double size = step * fmax(1, round(usual_size * pow(benchmark->scale, 1.0 / power) / step));
  if (size > INT32_MAX) FAIL("%s cannot grow %g times", benchmark->name, benchmark->scale);
  return (int)size;
}

size_t argument_size(const Argument *argument) {
  static const size_t sizes[] = {[ELEMENT_BYTE] = 1,     [ELEMENT_INT] = 4,   [ELEMENT_HALF] = 2,
                                 [ELEMENT_BFLOAT16] = 2, [ELEMENT_FLOAT] = 4, [ELEMENT_DOUBLE] = 8};
  return sizes[argument->type] * (argument->count ? argument->count : 1);
}

double argument_element(const Argument *argument, const void *data, size_t index) {
  switch (argument->type) {
    case ELEMENT_BYTE: return ((const uint8_t *)data)[index];
    case ELEMENT_INT: return ((const int32_t *)data)[index];
    case ELEMENT_HALF: return float_of_half(((const uint16_t *)data)[index]);
    case ELEMENT_BFLOAT16: return float_of_bfloat16(((const uint16_t *)data)[index]);
    case ELEMENT_FLOAT: return ((const float *)data)[index];
    default: return ((const double *)data)[index];
  }
}

static void set_element(Argument *argument, size_t index, double value) {
  switch (argument->type) {
    case ELEMENT_BYTE: ((uint8_t *)argument->data)[index] = (uint8_t)value; break;
    case ELEMENT_INT: ((int32_t *)argument->data)[index] = (int32_t)value; break;
    case ELEMENT_HALF: ((uint16_t *)argument->data)[index] = half_of_float((float)value); break;
    case ELEMENT_BFLOAT16:
      ((uint16_t *)argument->data)[index] = bfloat16_of_float((float)value);
      break;
    case ELEMENT_FLOAT: ((float *)argument->data)[index] = (float)value; break;
    default: ((double *)argument->data)[index] = value;
  }
}

void *argument_allocate(const Argument *argument) {
  void *data = os_map(argument_size(argument));
  if (!data) FAIL("no memory for %zu bytes", argument_size(argument));
  os_expect_dense(data, argument_size(argument));
  return data;
}

static Argument *add_argument(Benchmark *benchmark, ElementType type, size_t count) {
  if (benchmark->argument_count == MAX_ARGUMENTS)
    FAIL("%s has more than %d arguments", benchmark->name, MAX_ARGUMENTS);
  Argument *argument = &benchmark->arguments[benchmark->argument_count++];
  argument->type = type;
  argument->count = count;
  argument->data = argument_allocate(argument);
  return argument;
}

void argument_free(Argument *argument) { os_unmap(argument->data, argument_size(argument)); }

void pass_number(Benchmark *benchmark, ElementType type, double value) {
  set_element(add_argument(benchmark, type, 0), 0, value);
}

void *pass_zeros(Benchmark *benchmark, ElementType type, size_t count) {
  return add_argument(benchmark, type, count)->data;
}

void pass_scratch(Benchmark *benchmark, ElementType type, size_t count) {
  add_argument(benchmark, type, count)->is_scratch = true;
}

void *pass_random(Benchmark *benchmark, ElementType type, size_t count, double low, double high) {
  Argument *argument = add_argument(benchmark, type, count);
  uint64_t state = benchmark->argument_count;
  for (size_t i = 0; i < count; i++) {
    state = state * 6364136223846793005U + 1442695040888963407U; // Knuth's MMIX generator
    set_element(argument, i, low + (high - low) * (double)(state >> 40) * 0x1p-24);
  }
  return argument->data;
}
