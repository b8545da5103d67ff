// A handler for each entry of isa/operations.def.
#include "backend-emu/exec/simd/simd.h"
#include "backend-emu/isa/helpers.h"

#define ROW(name, T, index) const T##_lane *name##_row = row_at(w, step->row[index]);
#define LANE(name, T) T name = read_##T(name##_row[lane]);

#define LANES_SCALAR(name) FOR_EACH_LANE (lane, w->active)
#define LANES_SCALAR_MATH(name)                                                                    \
  if (math_has_vector_form(OP_##name))                                                             \
    math_vector_rows(OP_##name, result, a_row, row_at(w, step->row[2]), w->active);                \
  else                                                                                             \
    LANES_SCALAR(name)
#define LANES_VECTOR(name) LANES_ARE_INDEPENDENT FOR_ALL_LANES (lane)
#define LANES_VECTOR_MATH LANES_VECTOR
#define LANES_SIMPLE LANES_VECTOR
#define LANES_SIMPLE_WIDE LANES_VECTOR

#define HANDLER(cost, name, R, expression, rows, lanes)                                            \
  static const Step *compute_##name(Warp *w, const Step *step) {                                   \
    R##_lane *result = row_at(w, step->row[0]);                                                    \
    rows LANES_##cost(name) { lanes result[lane] = write_##R((R)(expression)); }                   \
    GO_ON(w, step);                                                                                \
  }

#define OP1(cost, name, R, A, expression)                                                          \
  HANDLER(cost, name, R, expression, ROW(a, A, 1), LANE(a, A))
#define OP2(cost, name, R, A, B, expression)                                                       \
  HANDLER(cost, name, R, expression, ROW(a, A, 1) ROW(b, B, 2), LANE(a, A) LANE(b, B))
#define OP3(cost, name, R, A, B, C, expression)                                                    \
  HANDLER(cost, name, R, expression, ROW(a, A, 1) ROW(b, B, 2) ROW(c, C, 3),                       \
          LANE(a, A) LANE(b, B) LANE(c, C))
#define OP4(cost, name, R, A, B, C, D, expression)                                                 \
  HANDLER(cost, name, R, expression, ROW(a, A, 1) ROW(b, B, 2) ROW(c, C, 3) ROW(d, D, 4),          \
          LANE(a, A) LANE(b, B) LANE(c, C) LANE(d, D))
#define ANGLE(name, T, of_moderate, of_any)                                                        \
  static const Step *compute_nv_##name(Warp *w, const Step *step) {                                \
    T##_lane *result = row_at(w, step->row[0]);                                                    \
    ROW(a, T, 1)                                                                                   \
    _Alignas(ROW_ALIGNMENT) u32 is_large[WARP_LANES];                                              \
    FOR_ALL_LANES (lane) is_large[lane] = write_pred(!math_is_moderate(read_##T(a_row[lane])));    \
    if (true_lanes(is_large) & w->active) {                                                        \
      FOR_EACH_LANE (lane, w->active)                                                              \
        result[lane] = (T##_lane)isa_evaluate(OP_nv_##name, (u64[MAX_ARITY]){a_row[lane]});        \
    } else {                                                                                       \
      LANES_VECTOR(name) result[lane] = write_##T((T)of_moderate(read_##T(a_row[lane])));          \
    }                                                                                              \
    GO_ON(w, step);                                                                                \
  }
#include "backend-emu/isa/operations.def"

#define OP1(cost, name, ...) compute_##name,
#define OP2 OP1
#define OP3 OP1
#define OP4 OP1
Handler *const SIMD_NAME(compute_handlers)[OPERATION_COUNT] = {
#include "backend-emu/isa/operations.def"
};
