// Holds each row of math.def to CUDA's documented error bound, against a long double reference.
// As in CUDA's tables, an error is the distance, in last places, from the correctly rounded result.
#include <check.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "backend-emu/isa/math.h"

#include "config.h"

typedef long double Real;

// Elsewhere long double is too short, or lacks Bessel functions, to judge the rows for double.
#if defined(__GLIBC__) && LDBL_MANT_DIG >= 64
#define JUDGES_DOUBLE true
#else
#define JUDGES_DOUBLE false
#define jnl jn
#define ynl yn
#endif

// The rows, as functions of one shape

#define ROW_FUNCTION(name, R, arguments, expression)                                               \
  static f64 name(const f64 *x) {                                                                  \
    arguments;                                                                                     \
    return (R)(expression);                                                                        \
  }
#define OP1(cost, name, R, A, e) ROW_FUNCTION(name, R, A a = x[0], e)
#define OP2(cost, name, R, A, B, e) ROW_FUNCTION(name, R, A a = x[0]; B b = x[1], e)
#define OP3(cost, name, R, A, B, C, e) ROW_FUNCTION(name, R, A a = x[0]; B b = x[1]; C c = x[2], e)
#define OP4(cost, name, R, A, B, C, D, e)                                                          \
  ROW_FUNCTION(name, R, A a = x[0]; B b = x[1]; C c = x[2]; D d = x[3], e)
#include "backend-emu/isa/math.def"

// References. Each works by another method than the row that it judges.

static const Real pi = 3.14159265358979323846264338327950288L;

static Real sinpi_of(Real x) {
  Real rest = remainderl(x, 1);
  return rest == 0 ? copysignl(0, x) : sinl(pi * rest) * (fmodl(x - rest, 2) == 0 ? 1 : -1);
}

// ARM's C library drops the sign of the zero at an infinity.
static Real j1_of(Real x) { return isinf(x) ? 1 / x : jnl(1, x); }

static Real cospi_of(Real x) { return sinpi_of(0.5L - fabsl(remainderl(x, 2))); }

static Real erfcx_of(Real x) {
  if (x < -30) return INFINITY;
  if (!(x > 25)) return expl(x * x) * erfcl(x) * (1 + fmal(x, x, -(x * x)));
  Real sum = 1;
  for (int k = 21; k > 0; k -= 2) sum = 1 - sum * k / (2 * x * x);
  return sum / x / sqrtl(pi);
}

// The x in [low, high] at which sign f(x) rises through sign y.
static Real bisect(Real (*f)(Real), Real sign, Real y, Real low, Real high) {
  for (int step = 0; step < 76; step++) {
    Real middle = (low + high) / 2;
    *(sign * f(middle) < sign * y ? &low : &high) = middle;
  }
  return low;
}

static Real erfinv_of(Real y) {
  Real size = fabsl(y);
  if (!(size < 1)) return size == 1 ? y * INFINITY : NAN;
  return copysignl(
      size < 0.5 ? bisect(erfl, 1, size, size / 2, size) : bisect(erfcl, -1, 1 - size, 0, 7), y);
}

static Real erfcinv_of(Real q) {
  return q > 0 && q < 0.5 ? bisect(erfcl, -1, q, 0, 28) : q < 0 ? NAN : erfinv_of(1 - q);
}

// The tail magnifies the rounding of x / sqrt(2), so the square is taken of x itself.
static Real normcdf_of(Real x) {
  if (!(x < -1 && x > -50)) return erfcl(-x / sqrtl(2)) / 2;
  return erfcx_of(-x / sqrtl(2)) * expl(-(x * x) / 2) * (1 - fmal(x, x, -(x * x)) / 2) / 2;
}

static Real length_of(Real a, Real b, Real c, Real d) { return hypotl(hypotl(a, b), hypotl(c, d)); }

static Real bessel_i_of(int order, Real x) {
  Real term = order == 0 ? 1 : x / 2, sum = term;
  for (int k = 1; k < 1000 && fabsl(term) > fabsl(sum) * 1e-22L; k++) {
    term = term * x / (4 * k) * x / (k + order);
    sum += term;
  }
  return isnan(x) ? x : sum;
}

static Real exponent_of(Real x) {
  if (x == 0 || !isfinite(x)) return isinf(x) ? INT32_MAX : INT32_MIN;
  int exponent;
  frexpl(x, &exponent);
  return exponent - 1;
}

static Real quotient_bits_of(Real x, Real y) {
  if (isnan(remainderl(x, y)) || isinf(y)) return 0;
  Real reduced = fmodl(x, 8 * y);
  return (int)rintl((reduced - remainderl(reduced, y)) / y) % 8;
}

// CASE(name, bound for float, bound for double, operands, low, high, reference of a, b, c and d).
// An operand is x, an angle t of the size that the header passes on, an integer n or an order o.
// Operands are drawn from the special values, from all bit patterns, and from low to high.
// clang-format off
#define CASES(CASE) \
  CASE(acos,          2,  2, "x",    -1,    1,   acosl(a)) \
  CASE(acosh,         4,  3, "x",    1,     4,   acoshl(a)) \
  CASE(asin,          2,  2, "x",    -1,    1,   asinl(a)) \
  CASE(asinh,         3,  3, "x",    -4,    4,   asinhl(a)) \
  CASE(atan,          2,  2, "x",    -4,    4,   atanl(a)) \
  CASE(atan2,         3,  2, "xx",   -4,    4,   atan2l(a, b)) \
  CASE(atanh,         3,  2, "x",    -1,    1,   atanhl(a)) \
  CASE(cbrt,          1,  1, "x",    -8,    8,   cbrtl(a)) \
  CASE(cos,           2,  2, "t",    -99,   99,  cosl(a)) \
  CASE(cosh,          2,  1, "x",    -720,  720, coshl(a)) \
  CASE(cospi,         1,  2, "x",    -9,    9,   cospi_of(a)) \
  CASE(cyl_bessel_i0, 6,  6, "x",    -720,  720, bessel_i_of(0, a)) \
  CASE(cyl_bessel_i1, 6,  6, "x",    -720,  720, bessel_i_of(1, a)) \
  CASE(erf,           2,  2, "x",    -6,    6,   erfl(a)) \
  CASE(erfc,          4,  5, "x",    -6,    28,  erfcl(a)) \
  CASE(erfcinv,       4,  6, "x",    0,     2,   erfcinv_of(a)) \
  CASE(erfcx,         4,  4, "x",    -28,   40,  erfcx_of(a)) \
  CASE(erfinv,        2,  5, "x",    -1,    1,   erfinv_of(a)) \
  CASE(exp,           2,  1, "x",    -750,  750, expl(a)) \
  CASE(exp10,         2,  1, "x",    -330,  330, powl(10, a)) \
  CASE(exp2,          2,  1, "x",    -1100, 1100, exp2l(a)) \
  CASE(expm1,         1,  1, "x",    -40,   40,  expm1l(a)) \
  CASE(fmod,          0,  0, "xx",   -99,   99,  fmodl(a, b)) \
  CASE(hypot,         3,  2, "xx",   -9,    9,   hypotl(a, b)) \
  CASE(ilogb,         0,  0, "x",    -9,    9,   exponent_of(a)) \
  CASE(j0,            9,  7, "x",    -20,   20,  jnl(0, a)) \
  CASE(j1,            9,  7, "x",    -20,   20,  j1_of(a)) \
  CASE(jn,            9,  7, "ox",   -200,  200, a < 0 ? NAN : jnl(a, b)) \
  CASE(ldexp,         0,  0, "xn",   -9,    9,   ldexpl(a, b)) \
  CASE(lgamma,        6,  4, "x",    -2,    40,  lgammal(a)) \
  CASE(log,           1,  1, "x",    0,     4,   logl(a)) \
  CASE(log10,         2,  1, "x",    0,     4,   log10l(a)) \
  CASE(log1p,         1,  1, "x",    -1,    4,   log1pl(a)) \
  CASE(log2,          1,  1, "x",    0,     4,   log2l(a)) \
  CASE(logb,          0,  0, "x",    -9,    9,   logbl(a)) \
  CASE(norm3d,        3,  2, "xxx",  -9,    9,   length_of(a, b, c, 0)) \
  CASE(norm4d,        3,  2, "xxxx", -9,    9,   length_of(a, b, c, d)) \
  CASE(normcdf,       5,  5, "x",    -40,   9,   normcdf_of(a)) \
  CASE(normcdfinv,    5,  8, "x",    0,     1,   0 - sqrtl(2) * erfcinv_of(2 * a)) \
  CASE(pow,           4,  2, "xx",   -9,    30,  powl(a, b)) \
  CASE(quotient_bits, 0,  0, "xx",   -99,   99,  quotient_bits_of(a, b)) \
  CASE(rcbrt,         1,  1, "x",    -8,    8,   1 / cbrtl(a)) \
  CASE(remainder,     0,  0, "xx",   -99,   99,  remainderl(a, b)) \
  CASE(rhypot,        2,  1, "xx",   -9,    9,   1 / hypotl(a, b)) \
  CASE(rnorm3d,       2,  1, "xxx",  -9,    9,   1 / length_of(a, b, c, 0)) \
  CASE(rnorm4d,       2,  1, "xxxx", -9,    9,   1 / length_of(a, b, c, d)) \
  CASE(sin,           2,  2, "t",    -99,   99,  sinl(a)) \
  CASE(sinh,          3,  2, "x",    -720,  720, sinhl(a)) \
  CASE(sinpi,         1,  2, "x",    -9,    9,   sinpi_of(a)) \
  CASE(tan,           4,  2, "t",    -99,   99,  tanl(a)) \
  CASE(tanh,          2,  1, "x",    -20,   20,  tanhl(a)) \
  CASE(tgamma,        5, 10, "x",    -180,  180, tgammal(a)) \
  CASE(y0,            9,  7, "x",    0,     20,  ynl(0, a)) \
  CASE(y1,            9,  7, "x",    0,     20,  ynl(1, a)) \
  CASE(yn,            9,  7, "ox",   0,     200, a < 0 ? NAN : ynl(a, b))
// clang-format on

typedef struct {
  const char *name;
  f64 (*row[2])(const f64 *); // float, then double
  OperationId operation[2];
  int bound[2];
  const char *operands;
  f64 low, high;
  Real (*reference)(Real, Real, Real, Real);
} Case;

#define REFERENCE(name, float_bound, double_bound, operands, low, high, expression)                \
  static Real name##_reference(Real a, Real b, Real c, Real d) {                                   \
    (void)b, (void)c, (void)d;                                                                     \
    return expression;                                                                             \
  }
CASES(REFERENCE)

// A row without a case is an unused function, which fails a build with warnings as errors.
#define ENTRY(name, float_bound, double_bound, operands, low, high, expression)                    \
  {#name,                                                                                          \
   {nv_##name##f, nv_##name},                                                                      \
   {OP_nv_##name##f, OP_nv_##name},                                                                \
   {float_bound, double_bound},                                                                    \
   operands,                                                                                       \
   low,                                                                                            \
   high,                                                                                           \
   name##_reference},
static const Case cases[] = {CASES(ENTRY)};

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))
#ifndef SAMPLES
#define SAMPLES 20000
#endif

static const f64 specials[] = {0,          0.5,       1,        2,        3,
                               1.5,        0x1p-149,  0x1p-126, FLT_MAX,  0x1p24,
                               0x1p24 - 1, 0x1p-1074, DBL_MAX,  INFINITY, NAN};

static u64 random_bits(u64 *state) {
  u64 bits = *state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93;
  bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
  return bits ^ bits >> 32;
}

// Quieted, since CUDA has no signalling NaN.
static f64 any_number(u64 bits, bool single) {
  f64 x = single ? f32_of_bits((u32)bits) : f64_of_bits(bits);
  return isnan(x) ? NAN : x;
}

static f64 draw(const Case *c, char operand, int sample, bool single, u64 *state) {
  u64 bits = random_bits(state), choice = random_bits(state);
  if (operand == 'n') return (int)(bits % 4401) - 2200;
  if (operand == 'o') return (int)(bits % 40) - 1;
  f64 x = c->low + (c->high - c->low) * ((f64)bits * 0x1p-64);
  if (sample % 4 == 0) x = specials[bits % COUNT(specials)] * (choice & 1 ? -1 : 1);
  if (sample % 4 == 1) x = choice & 7 ? any_number(bits, single) : rint(x);
  if (sample % 4 == 2) x = ldexp(x, -(int)(choice % 12));
  if (single && operand == 't' && isfinite((f32)x)) x = fmod(x, 65536);
  return single ? (f32)x : x;
}

// The position of a number among all of its type. Zeros of the two signs are far apart.
static Real position(f64 x, bool single) {
  Real size = single ? bits_of_f32(fabsf((f32)x)) : bits_of_f64(fabs(x));
  return signbit(x) ? -100 - size : size;
}

// CUDA bounds the oscillating Bessel functions absolutely beyond 8, or in higher orders. Nearer in,
// this is the reference's own error at their zeros.
static Real absolute_allowance(const Case *c, f64 x, Real expected) {
  if (!strchr("jy", c->name[0])) return 0;
  return c->operands[1] || fabs(x) >= 8 ? 5e-12 * fmaxl(1, fabsl(expected))
         : fabs(x) > 0.5                ? 1e-18
                                        : 0;
}

static bool within_bound(const Case *c, bool single, const f64 *x, f64 got, Real expected) {
  f64 rounded = single ? (f32)expected : (f64)expected;
  if (isnan(got) || isnan(rounded)) return isnan(got) && isnan(rounded);
  if (expected == 0 || isinf(expected)) return bits_of_f64(got) == bits_of_f64(rounded);
  return fabsl(position(got, single) - position(rounded, single)) <= c->bound[!single] ||
         fabsl(got - expected) <= absolute_allowance(c, x[0], expected);
}

static void hold_to_bound(const Case *c, bool single) {
  u64 state = 1;
  for (int sample = 0; sample < SAMPLES; sample++) {
    f64 x[4] = {0};
    for (int i = 0; c->operands[i]; i++) x[i] = draw(c, c->operands[i], sample, single, &state);
    f64 got = c->row[!single](x);
    Real expected = c->reference(x[0], x[1], x[2], x[3]);
    if (!within_bound(c, single, x, got, expected))
      ck_abort_msg("%s%s(%a, %a, %a, %a) is %a, not %a", c->name, single ? "f" : "", x[0], x[1],
                   x[2], x[3], got, (f64)expected);
  }
}

START_TEST(float_row_is_within_its_bound) { hold_to_bound(&cases[_i], true); }
END_TEST

START_TEST(double_row_is_within_its_bound) { hold_to_bound(&cases[_i], false); }
END_TEST

// Idle lanes hold operands too, and among them are all the special values.
static void compare_rows_with_lanes(const Case *c, bool single) {
  u64 state = 1;
  for (int warp = 0; warp < SAMPLES / WARP_LANES; warp++) {
    f64 x[WARP_LANES][2];
    union {
      f32 floats[WARP_LANES];
      f64 doubles[WARP_LANES];
    } rows[3];
    FOR_ALL_LANES (lane) {
      for (int i = 0; i < 2; i++) {
        x[lane][i] = draw(c, 'x', (int)(random_bits(&state) % 4), single, &state);
        if (single)
          rows[i].floats[lane] = (f32)x[lane][i];
        else
          rows[i].doubles[lane] = x[lane][i];
      }
    }
    u32 active = warp % 2 ? ALL_LANES : (u32)random_bits(&state);
    math_vector_rows(c->operation[!single], &rows[2], &rows[0], &rows[1], active);
    FOR_EACH_LANE (lane, active) {
      f64 got = single ? rows[2].floats[lane] : rows[2].doubles[lane],
          alone = c->row[!single](x[lane]);
      if (bits_of_f64(got) != bits_of_f64(alone))
        ck_abort_msg("%s%s(%a, %a) is %a in a row, and %a alone", c->name, single ? "f" : "",
                     x[lane][0], x[lane][1], got, alone);
    }
  }
}

// The tests before this one have judged the rows without the vector math library.
START_TEST(vector_forms_are_within_their_bounds_in_any_lane) {
  math_vector_load();
  for (int single = !JUDGES_DOUBLE; single < 2; single++) {
    if (!math_has_vector_form(cases[_i].operation[!single])) continue;
    hold_to_bound(&cases[_i], single);
    compare_rows_with_lanes(&cases[_i], single);
  }
}
END_TEST

START_TEST(vector_forms_are_exact_in_easy_cases) {
  math_vector_load();
#if defined HAVE_X86_SIMD && defined __GLIBC__
  ck_assert(math_has_vector_form(OP_nv_pow) ==
            (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")));
#endif
  ck_assert(nv_cos((f64[]){0}) == 1 && nv_sin((f64[]){M_PI_2}) == 1 && nv_cospi((f64[]){1}) == -1);
  ck_assert(nv_acos((f64[]){-1}) == M_PI && nv_atan2((f64[]){0, -1}) == M_PI);
  ck_assert(nv_atan((f64[]){1}) == M_PI_4 && nv_asin((f64[]){1}) == M_PI_2);
  for (int n = -1022; n < 1024; n++)
    ck_assert(nv_pow((f64[]){2, n}) == ldexp(1, n) && nv_log2((f64[]){ldexp(1, n)}) == n);
  for (int base = -200; base <= 200; base++) {
    f64 power = 1;
    for (int n = 0; n < 53 && fabs(power) < 0x1p53; n++) {
      ck_assert(nv_pow((f64[]){base, n}) == power);
      if (base == 10) ck_assert(nv_exp10((f64[]){n}) == power && nv_log10(&power) == n);
      power *= base;
    }
    ck_assert(nv_pow((f64[]){base * base, 0.5}) == abs(base));
    ck_assert(nv_cbrt((f64[]){base * base * base}) == base);
    ck_assert(nv_hypot((f64[]){3 * base, 4 * base}) == 5 * abs(base));
  }
}
END_TEST

START_TEST(easy_cases_are_exact) {
  ck_assert(math_expf(0) == 1 && math_logf(1) == 0 && math_cosf(0) == 1 &&
            math_cosf_approx(0) == 1);
  ck_assert(math_exp(0) == 1 && math_log(1) == 0 && math_log(M_E) == 1 && math_exp(1) == M_E);
  for (int n = -149; n < 128; n++) {
    f32 power = ldexpf(1, n);
    ck_assert(math_ex2f((f32)n) == power && math_lg2f(power) == n && math_powf(2, (f32)n) == power);
  }
  for (int base = -40; base <= 40; base++) {
    for (int n = 0; n < 24; n++) {
      f64 power = pow(base, n);
      if ((f32)power != power) break;
      ck_assert(math_powf((f32)base, (f32)n) == power);
      if (base == 10) ck_assert(math_exp10f((f32)n) == power && math_log10f((f32)power) == n);
    }
    ck_assert(math_powf((f32)(base * base), 0.5f) == abs(base));
    ck_assert(math_cbrt(base * base * base) == base &&
              math_norm(2 * base, 3 * base, 6 * base, 0) == 7 * abs(base));
  }
}
END_TEST

START_TEST(nextafter_takes_one_step) {
  ck_assert(nv_nextafterf((f64[]){1, 2}) == 1 + FLT_EPSILON);
  ck_assert(nv_nextafter((f64[]){0, -1}) == -0x1p-1074);
}
END_TEST

START_TEST(approximate_sine_and_cosine_meet_their_absolute_bound) {
  u64 state = 1;
  for (int sample = 0; sample < SAMPLES; sample++) {
    f32 x = (f32)(M_PI * (2.0 * sample / SAMPLES - 1));
    ck_assert(fabs(math_sinf_approx(x) - sin(x)) < 0x1p-22 &&
              fabs(math_cosf_approx(x) - cos(x)) < 0x1p-22);
    x = (f32)any_number(random_bits(&state), true);
    f32 sine = math_sinf_approx(x), cosine = math_cosf_approx(x);
    ck_assert(isfinite(x) ? fabsf(sine * sine + cosine * cosine - 1) < 1e-6
                          : isnan(sine) && isnan(cosine));
  }
}
END_TEST

int main(void) {
  TCase *tests = tcase_create("rows");
  tcase_set_timeout(tests, 0);
  tcase_add_loop_test(tests, float_row_is_within_its_bound, 0, COUNT(cases));
  tcase_add_loop_test(tests, double_row_is_within_its_bound, 0, JUDGES_DOUBLE ? COUNT(cases) : 0);
  tcase_add_test(tests, easy_cases_are_exact);
  tcase_add_test(tests, nextafter_takes_one_step);
  tcase_add_test(tests, approximate_sine_and_cosine_meet_their_absolute_bound);
  tcase_add_loop_test(tests, vector_forms_are_within_their_bounds_in_any_lane, 0, COUNT(cases));
  tcase_add_test(tests, vector_forms_are_exact_in_easy_cases);
  Suite *suite = suite_create("math");
  suite_add_tcase(suite, tests);
  SRunner *runner = srunner_create(suite);
  srunner_run_all(runner, CK_ENV);
  int failed = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
