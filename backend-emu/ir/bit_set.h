// Sets of small numbers, as arrays of words with a bit for each number.
#ifndef CUEMU_IR_BIT_SET_H
#define CUEMU_IR_BIT_SET_H

#include <stdbool.h>
#include <stdint.h>

// Enough for the numbers below a limit.
static inline uint32_t set_words(uint32_t limit) { return limit / 64 + 1; }

static inline bool set_has(const uint64_t *set, uint32_t member) {
  return set[member / 64] >> member % 64 & 1;
}

static inline void set_add(uint64_t *set, uint32_t member) {
  set[member / 64] |= 1ULL << member % 64;
}

static inline void set_remove(uint64_t *set, uint32_t member) {
  set[member / 64] &= ~(1ULL << member % 64);
}

#define FOR_EACH_MEMBER(member, set, words)                                                        \
  for (uint32_t member##_word = 0, member; member##_word < (words); member##_word++)               \
    for (uint64_t member##_rest = (set)[member##_word];                                            \
         member##_rest &&                                                                          \
         ((member) = member##_word * 64 + (uint32_t)__builtin_ctzll(member##_rest), true);         \
         member##_rest &= member##_rest - 1)

#endif
