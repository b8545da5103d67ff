// Reproducible random numbers (SplitMix64). C leaves the order of arguments and operands to the
// compiler, so no expression may draw twice.
#ifndef CUEMU_TESTS_DIFFERENTIAL_RANDOM_H
#define CUEMU_TESTS_DIFFERENTIAL_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t state;
} Random;

static inline uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

static inline Random random_named(const char *name) {
  Random random = {0};
  while (*name) random.state = scramble(random.state + (unsigned char)*name++);
  return random;
}

static inline uint64_t random_bits(Random *random) {
  return scramble(random->state += 0x9e3779b97f4a7c15);
}

static inline unsigned random_below(Random *random, unsigned limit) {
  return (unsigned)((random_bits(random) >> 32) * limit >> 32);
}

static inline bool one_in(Random *random, unsigned odds) { return !random_below(random, odds); }

#endif
