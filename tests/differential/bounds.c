// Holds the approximate instructions to the error bounds that the PTX manual gives them.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "backend-emu/isa/half.h"
#include "tests/differential/case.h"

// A result may lie within `error` of `value`. An infinite error means that nothing is promised.
typedef struct {
  double value, error;
} Truth;

static Truth relative(double value, double log2_error) {
  return (Truth){value, isfinite(value) ? fabs(value) * exp2(log2_error) : 0};
}

static Truth wave(double value, double angle) {
  if (!isfinite(angle)) return (Truth){NAN, 0};
  return (Truth){value, fabs(angle) <= 2 * M_PI     ? exp2(-20.5)
                        : fabs(angle) <= 100 * M_PI ? exp2(-14.7)
                                                    : INFINITY};
}

static bool begins(const char *name, const char *prefix) {
  return strncmp(name, prefix, strlen(prefix)) == 0;
}

// One unit in the last place of a float is at most 2^-23 of it.
static Truth truth_of(const char *name, double a, double b) {
  if (begins(name, "div.approx") && isfinite(b) && fabs(b) > 0x1p126)
    return relative(a * (0 / b), -22);
  if (begins(name, "div")) return relative(a / b, -22);
  if (begins(name, "rcp.approx.ftz.f64")) return relative(1 / a, -19);
  if (begins(name, "rsqrt.approx.ftz.f64")) return relative(1 / sqrt(a), -19);
  if (begins(name, "rcp")) return relative(1 / a, -23);
  if (begins(name, "sqrt")) return relative(sqrt(a), -23);
  if (begins(name, "rsqrt")) return relative(1 / sqrt(a), -22.9);
  if (begins(name, "sin")) return wave(sin(a), a);
  if (begins(name, "cos")) return wave(cos(a), a);
  if (begins(name, "ex2")) return relative(exp2(a), -22);
  if (begins(name, "tanh")) return relative(tanh(a), -11);
  return a > 0.5 && a < 2 ? (Truth){log2(a), 0x1p-22} : relative(log2(a), -22);
}

typedef struct {
  bool wide, flushes;
  double smallest_normal, largest;
} Format;

static double number_in(Format format, uint64_t bits) {
  return format.wide ? f64_of_bits(bits) : f32_of_bits((uint32_t)bits);
}

static double operand_in(Format format, uint64_t bits) {
  double number = number_in(format, bits);
  return format.flushes && fabs(number) < format.smallest_normal ? copysign(0, number) : number;
}

static bool agrees(Format format, Truth truth, double result) {
  if (isinf(truth.error)) return true;
  if (isnan(truth.value) || isnan(result)) return isnan(truth.value) && isnan(result);
  if (truth.error == 0) return result == truth.value && !signbit(result) == !signbit(truth.value);
  if (isinf(result))
    return (result < 0) == (truth.value < 0) && fabs(truth.value) + truth.error > format.largest;
  if (format.flushes && fabs(result) < format.smallest_normal)
    return result == 0 && fabs(truth.value) - truth.error < format.smallest_normal;
  // Units in the last place stop shrinking among the subnormal numbers.
  return fabs(result - truth.value) <= fmax(truth.error, 2 * FLT_TRUE_MIN * !format.wide);
}

bool is_approximate(const Case *c) {
  return strstr(c->name, ".approx") || strstr(c->name, ".full");
}

static double half_in(uint64_t cell, unsigned part) {
  u32 bits = (u32)(cell >> 16 * part);
  return WIDE_f16(bits);
}

static bool halves_are_within_bounds(const Case *c) {
  const Format format = {.smallest_normal = 0x1p-14, .largest = 65504};
  for (unsigned row = 0; row < c->rows; row++) {
    for (unsigned part = 0; part < (strstr(c->name, "f16x2") ? 2U : 1U); part++) {
      double a = half_in(c->operands[0][row], part), result = half_in(c->results[0][row], part);
      Truth truth =
          begins(c->name, "ex2") ? relative(exp2(a), -9.9) : (Truth){tanh(a), exp2(-10.987)};
      if (isfinite(truth.value)) truth.error = fmax(truth.error, 0x1p-24);
      if (agrees(format, truth, result)) continue;
      fprintf(stderr, "%s of %a gives %a, not %a\n", c->name, a, result, truth.value);
      return false;
    }
  }
  return true;
}

bool is_within_bounds(const Case *c) {
  if (strstr(c->name, ".f16")) return halves_are_within_bounds(c);
  bool wide = strstr(c->name, ".f64");
  Format format = {wide, strstr(c->name, ".ftz"), wide ? DBL_MIN : FLT_MIN,
                   wide ? DBL_MAX : FLT_MAX};
  for (unsigned row = 0; row < c->rows; row++) {
    double a = operand_in(format, c->operands[0][row]);
    double b = c->operand_count > 1 ? operand_in(format, c->operands[1][row]) : 0;
    double result = number_in(format, c->results[0][row]);
    Truth truth = truth_of(c->name, a, b);
    if (agrees(format, truth, result)) continue;
    fprintf(stderr, "%s of %a, %a gives %a, not within %a of %a\n", c->name, a, b, result,
            truth.error, truth.value);
    return false;
  }
  return true;
}
