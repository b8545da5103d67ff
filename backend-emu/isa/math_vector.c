// Two libraries serve, each only if it is installed. glibc's libmvec is the quicker, and promises
// four units in the last place. Rounded to a float, that is within any of CUDA's bounds; for a
// double it serves only where it was measured to be. SLEEF promises one unit, and takes other
// doubles.
//
// Only their AVX2 functions for doubles are used, so results do not vary with the vector unit.
#include "backend-emu/isa/math_vector.h"

#include "config.h"

#ifdef HAVE_X86_SIMD
#include <dlfcn.h>
#include <immintrin.h>
#include <math.h>
#include <pthread.h>

#define AVX2 __attribute__((target("avx2,fma")))

enum { GROUP_LANES = 4, GROUPS = WARP_LANES / GROUP_LANES, WHOLE_GROUP = (1 << GROUP_LANES) - 1 };

typedef __m256d Doubles;
typedef u64 Bits __attribute__((vector_size(sizeof(Doubles))));
typedef Doubles Unary(Doubles);
typedef Doubles Binary(Doubles, Doubles);

// Replaces each of `count` vectors of a with its result.
typedef void Method(void *function, Doubles *a, const Doubles *b, unsigned count);

AVX2 static void unary(void *function, Doubles *a, const Doubles *b, unsigned count) {
  (void)b;
  for (unsigned i = 0; i < count; i++) a[i] = ((Unary *)function)(a[i]);
}

AVX2 static void binary(void *function, Doubles *a, const Doubles *b, unsigned count) {
  for (unsigned i = 0; i < count; i++) a[i] = ((Binary *)function)(a[i], b[i]);
}

AVX2 static void normal_distribution(void *erfc_of, Doubles *a, const Doubles *b, unsigned count) {
  (void)b;
  for (unsigned i = 0; i < count; i++) a[i] = ((Unary *)erfc_of)(a[i] * -M_SQRT1_2) / 2;
}

typedef enum { LIBMVEC, SLEEF, LIBRARY_COUNT } MathLibrary;

typedef struct {
  MathLibrary library;
  const char *symbol;
  Method *method;
  bool is_float;
} Form;

// Its symbols say: for AVX2, with no mask, four lanes, and a v for each operand.
#define FROM_LIBMVEC(name, method, symbol, is_float)                                               \
  [OP_nv_##name] = {LIBMVEC, "_ZGVdN4" #symbol, method, is_float}
#define FLOAT(name, method, symbol) FROM_LIBMVEC(name##f, method, symbol, true)
#define DOUBLE(name, method, symbol) FROM_LIBMVEC(name, method, symbol, false)
#define BOTH(...) FLOAT(__VA_ARGS__), DOUBLE(__VA_ARGS__)
#define FROM_SLEEF(name, method)                                                                   \
  [OP_nv_##name] = {SLEEF, "Sleef_" #name "d4_u10avx2", method, false}
// clang-format off
static const Form forms[OPERATION_COUNT] = {
    BOTH(acos, unary, v_acos),
    BOTH(acosh, unary, v_acosh),
    BOTH(asinh, unary, v_asinh),
    BOTH(erfc, unary, v_erfc),
    BOTH(hypot, binary, vv_hypot),
    BOTH(sinh, unary, v_sinh),
    DOUBLE(exp10, unary, v_exp10),
    DOUBLE(pow, binary, vv_pow),
    FLOAT(asin, unary, v_asin),
    FLOAT(atanh, unary, v_atanh),
    FLOAT(cbrt, unary, v_cbrt),
    FLOAT(cosh, unary, v_cosh),
    FLOAT(expm1, unary, v_expm1),
    FLOAT(log1p, unary, v_log1p),
    FLOAT(normcdf, normal_distribution, v_erfc),
    FROM_SLEEF(asin, unary),
    FROM_SLEEF(atan, unary),
    FROM_SLEEF(atan2, binary),
    FROM_SLEEF(atanh, unary),
    FROM_SLEEF(cbrt, unary),
    FROM_SLEEF(erf, unary),
    FROM_SLEEF(exp2, unary),
    FROM_SLEEF(expm1, unary),
};
// clang-format on

static void *functions[OPERATION_COUNT];

// Most of libmvec's functions came with glibc 2.35, so each is looked for by itself.
static void load(void) {
  static const char *const files[] = {[LIBMVEC] = "libmvec.so.1", [SLEEF] = "libsleef.so.3"};
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return;
  for (MathLibrary library = 0; library < LIBRARY_COUNT; library++) {
    void *handle = dlopen(files[library], RTLD_NOW | RTLD_LOCAL);
    for (OperationId id = 0; handle && id < OPERATION_COUNT; id++)
      if (forms[id].symbol && forms[id].library == library)
        functions[id] = dlsym(handle, forms[id].symbol);
  }
  (void)dlerror(); // or the program would find ours
}

void math_vector_load(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
}

bool math_has_vector_form(OperationId operation) { return functions[operation]; }

// Idle lanes get an active one's operand, since the library is slow on unusual numbers.
AVX2 LANE_INLINE Doubles read_group(const void *row, bool is_float, unsigned first, u32 active) {
  Doubles group = is_float ? _mm256_cvtps_pd(_mm_loadu_ps((const f32 *)row + first))
                           : _mm256_loadu_pd((const f64 *)row + first);
  if (active == WHOLE_GROUP) return group;
  Bits is_active = ((Bits){0} + active) << (Bits){63, 62, 61, 60};
  return _mm256_blendv_pd(_mm256_set1_pd(group[first_lane(active)]), group, (Doubles)is_active);
}

AVX2 void math_vector_rows(OperationId operation, void *result, const void *a, const void *b,
                           u32 active) {
  const Form *form = &forms[operation];
  Doubles x[GROUPS], y[GROUPS];
  unsigned firsts[GROUPS], count = 0;
  for (unsigned first = 0; first < WARP_LANES; first += GROUP_LANES) {
    u32 lanes = active >> first & WHOLE_GROUP;
    if (!lanes) continue;
    x[count] = read_group(a, form->is_float, first, lanes);
    if (form->method == binary) y[count] = read_group(b, form->is_float, first, lanes);
    firsts[count++] = first;
  }
  form->method(functions[operation], x, y, count);
  for (unsigned i = 0; i < count; i++) {
    if (form->is_float)
      _mm_storeu_ps((f32 *)result + firsts[i], _mm256_cvtpd_ps(x[i]));
    else
      _mm256_storeu_pd((f64 *)result + firsts[i], x[i]);
  }
}

AVX2 f64 math_vector_lane(OperationId operation, f64 a, f64 b) {
  Doubles x = _mm256_set1_pd(a), y = _mm256_set1_pd(b);
  forms[operation].method(functions[operation], &x, &y, 1);
  return x[0];
}
#else
#include <stdlib.h>

void math_vector_load(void) {}

bool math_has_vector_form(OperationId operation) { return (void)operation, false; }

void math_vector_rows(OperationId operation, void *result, const void *a, const void *b,
                      u32 active) {
  (void)operation, (void)result, (void)a, (void)b, (void)active;
  abort();
}

f64 math_vector_lane(OperationId operation, f64 a, f64 b) {
  (void)operation, (void)a, (void)b;
  abort();
}
#endif
