#include "backend-emu/isa/operations.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "backend-emu/isa/evaluators.h"

#define TRAITS_SIMPLE COST_SIMPLE, false, false
#define TRAITS_SIMPLE_WIDE COST_SIMPLE, true, false
#define TRAITS_VECTOR COST_VECTOR, false, false
#define TRAITS_VECTOR_MATH COST_VECTOR, false, true
#define TRAITS_SCALAR COST_SCALAR, false, false
#define TRAITS_SCALAR_MATH COST_SCALAR, false, true
#define ROW(cost, name, text, arity, R, ...)                                                       \
  {#name, text, TRAITS_##cost, arity, LANE_##R, {__VA_ARGS__}, evaluate_##name},
#define OP1(cost, name, R, A, expression) ROW(cost, name, #expression, 1, R, LANE_##A)
#define OP2(cost, name, R, A, B, expression) ROW(cost, name, #expression, 2, R, LANE_##A, LANE_##B)
#define OP3(cost, name, R, A, B, C, expression)                                                    \
  ROW(cost, name, #expression, 3, R, LANE_##A, LANE_##B, LANE_##C)
#define OP4(cost, name, R, A, B, C, D, expression)                                                 \
  ROW(cost, name, #expression, 4, R, LANE_##A, LANE_##B, LANE_##C, LANE_##D)
const Operation isa_operations[OPERATION_COUNT] = {
#include "backend-emu/isa/operations.def"
};

u64 isa_evaluate(OperationId operation, const u64 operands[MAX_ARITY]) {
  u64 result[MAX_ARITY] = {isa_operations[operation].evaluate(operands)};
  return isa_operations[operation].result == LANE_f32 ? evaluate_canonical_nan(result) : result[0];
}

static OperationId by_name[OPERATION_COUNT];

static int compare_with_name(const void *name, const void *id) {
  return strcmp(name, isa_operations[*(const OperationId *)id].name);
}

static int compare_ids(const void *a, const void *b) {
  return compare_with_name(isa_operations[*(const OperationId *)a].name, b);
}

static void sort_by_name(void) {
  for (OperationId id = 0; id < OPERATION_COUNT; id++) by_name[id] = id;
  qsort(by_name, OPERATION_COUNT, sizeof *by_name, compare_ids);
}

OperationId isa_find_operation(const char *name) {
  static pthread_once_t sorted = PTHREAD_ONCE_INIT;
  pthread_once(&sorted, sort_by_name);
  const OperationId *found =
      bsearch(name, by_name, OPERATION_COUNT, sizeof *by_name, compare_with_name);
  // Kernels are lowered on the program's own threads, where it is safe to load a library.
  if (found && isa_operations[*found].calls_math && isa_operations[*found].cost == COST_SCALAR)
    math_vector_load();
  return found ? *found : NO_OPERATION;
}
