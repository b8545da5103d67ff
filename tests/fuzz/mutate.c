// Changes that keep most of an input's form, so that it gets past a parser's first checks.
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

enum { LONGEST_PIECE = 256, WORD_TRIES = 16 };

typedef struct {
  size_t start, length;
} Span;

typedef struct {
  char *bytes;
  size_t size, capacity;
  Random *random;
} Input;

static size_t below(const Input *input, size_t bound) {
  return bound ? random_bits(input->random) % bound : 0;
}

static void replace(Input *input, Span old, const char *bytes, size_t length) {
  char piece[LONGEST_PIECE];
  if (length > sizeof piece || input->size - old.length + length > input->capacity) return;
  memcpy(piece, bytes, length);
  char *at = input->bytes + old.start;
  memmove(at + length, at + old.length, input->size - old.start - old.length);
  memcpy(at, piece, length);
  input->size += length - old.length;
}

static bool in_word(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$'; }
static bool in_line(char c) { return c != '\n'; }

// A run of such characters, with the one before it: the dot of a type, or a line's break.
static Span pick(const Input *input, const char *bytes, size_t size, bool (*belongs)(char)) {
  size_t start = below(input, size), end = start + (start < size);
  while (start && belongs(bytes[start])) start--;
  while (end < size && belongs(bytes[end])) end++;
  return (Span){start, end - start};
}

static uint64_t pick_number(const Input *input, uint64_t old) {
  switch (below(input, 4)) {
    case 0: return old + below(input, 9) - 4;
    case 1: return below(input, 70);
    case 2: return below(input, 256);
    default: return (1ULL << below(input, 64) << below(input, 2)) - below(input, 2);
  }
}

static void change_number(Input *input) {
  size_t start = below(input, input->size);
  while (start < input->size && (!isdigit((unsigned char)input->bytes[start]) ||
                                 (start && in_word(input->bytes[start - 1]))))
    start++;
  uint64_t old = 0;
  size_t end = start;
  for (; end < input->size && isdigit((unsigned char)input->bytes[end]); end++)
    old = old * 10 + (uint64_t)(input->bytes[end] - '0');
  char digits[24];
  int length = snprintf(digits, sizeof digits, "%" PRIu64, pick_number(input, old));
  replace(input, (Span){start, end - start}, digits, (size_t)length);
}

static void change_field(Input *input) {
  size_t width = (size_t)1 << below(input, 4), start = below(input, input->size);
  uint64_t number = 0;
  if (width > input->size - start) return;
  memcpy(&number, input->bytes + start, width);
  number = pick_number(input, number);
  memcpy(input->bytes + start, &number, width);
}

// It tries for a word of the same sort: a register for a register, a modifier for a modifier.
static void change_word(Input *input, const char *from, size_t size) {
  Span old = pick(input, input->bytes, input->size, in_word), word;
  int tries = WORD_TRIES;
  do word = pick(input, from, size, in_word);
  while (--tries && old.length && word.length && from[word.start] != input->bytes[old.start]);
  if (!below(input, 4)) old.length = 0;
  replace(input, old, from + word.start, word.length);
}

static void add_line(Input *input, const char *from, size_t size) {
  Span line = pick(input, from, size, in_line);
  replace(input, (Span){pick(input, input->bytes, input->size, in_line).start, 0},
          from + line.start, line.length);
}

size_t mutate(char *bytes, size_t size, size_t capacity, const char *other, size_t other_size,
              Random *random) {
  Input input = {bytes, size, capacity, random};
  switch (below(&input, 12)) {
    case 0: replace(&input, pick(&input, bytes, size, in_word), "", 0); break;
    case 1: replace(&input, pick(&input, bytes, size, in_line), "", 0); break;
    case 2: add_line(&input, bytes, size); break;
    case 3: add_line(&input, other, other_size); break;
    case 4:
    case 5: change_word(&input, bytes, size); break;
    case 6:
    case 7: change_word(&input, other, other_size); break;
    case 8: change_field(&input); break;
    default: change_number(&input); break;
  }
  return input.size;
}
