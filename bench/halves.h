// The two 16-bit float formats in plain C, for finite numbers. Loops over these vectorise.
#ifndef CUEMU_BENCH_HALVES_H
#define CUEMU_BENCH_HALVES_H

#include <stdint.h>
#include <string.h>

static inline uint32_t bits_of_float(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline float float_of_bits(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline float float_of_bfloat16(uint16_t bits) { return float_of_bits((uint32_t)bits << 16); }

// Rounds to nearest, and ties to even.
static inline uint16_t bfloat16_of_float(float value) {
  uint32_t bits = bits_of_float(value);
  return (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

// The difference between the two exponent biases, in a half's exponent field.
enum { HALF_REBIAS = (127 - 15) << 10 };

// Both directions take subnormal halves for zero.
static inline float float_of_half(uint16_t bits) {
  uint32_t sign = (bits & 0x8000U) << 16, magnitude = bits & 0x7fffU;
  return float_of_bits(sign | (magnitude < 0x400 ? 0 : (magnitude + HALF_REBIAS) << 13));
}

// Rounds towards zero.
static inline uint16_t half_of_float(float value) {
  uint32_t bits = bits_of_float(value), magnitude = (bits & 0x7fffffff) >> 13;
  return (uint16_t)((bits >> 16 & 0x8000) |
                    (magnitude < HALF_REBIAS + 0x400 ? 0 : magnitude - HALF_REBIAS));
}

#endif
