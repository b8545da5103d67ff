// The operands of a case. The first rows hold every pair of edge values; the rest are random, with
// a leaning to ties, near neighbours and the ends of ranges.
#include <stdlib.h>
#include <string.h>

#include "tests/differential/case.h"
#include "tests/differential/random.h"

enum { EDGES = 48 };

// Each is also taken with its sign bit set.
static const uint64_t single_edges[EDGES / 2] = {
    0,          1,          0x007fffff, 0x00800000, 0x00800001, 0x33800000, 0x3effffff, 0x3f000000,
    0x3f7fffff, 0x3f800000, 0x3f800001, 0x3fc00000, 0x40200000, 0x437f8000, 0x46ffff00, 0x4effffff,
    0x4f000000, 0x4f800000, 0x5f000000, 0x5f800000, 0x7f7fffff, 0x7f800000, 0x7f800123, 0x7fc00000};
static const uint64_t double_edges[EDGES / 2] = {
    0x0000000000000000, 0x0000000000000001, 0x000fffffffffffff, 0x0010000000000000,
    0x3690000000000000, 0x380fffffe0000000, 0x380ffffff8000000, 0x3fe0000000000000,
    0x3fefffffffffffff, 0x3ff0000000000000, 0x3ff0000010000000, 0x3ff8000000000000,
    0x4004000000000000, 0x41dfffffffe00000, 0x41e0000000000000, 0x41e0000000100000,
    0x41effffffff00000, 0x43e0000000000000, 0x43f0000000000000, 0x47effffff0000000,
    0x7fefffffffffffff, 0x7ff0000000000000, 0x7ff0012300000456, 0x7ff8000000000000};
static const uint64_t f16_edges[EDGES / 2] = {
    0,      1,      2,      0x01ff, 0x03ff, 0x0400, 0x0401, 0x1000, 0x37ff, 0x3800, 0x3bff, 0x3c00,
    0x3c01, 0x3e00, 0x4100, 0x57f8, 0x5bfc, 0x6400, 0x7800, 0x7bfe, 0x7bff, 0x7c00, 0x7c23, 0x7e00};
// Each is also taken with all its bits inverted.
static const uint64_t integer_edges[EDGES / 2] = {0,
                                                  1,
                                                  2,
                                                  3,
                                                  7,
                                                  0x7f,
                                                  0x80,
                                                  0xff,
                                                  0x100,
                                                  0x7fff,
                                                  0x8000,
                                                  0xffff,
                                                  0x10000,
                                                  0x7fffff,
                                                  0x800000,
                                                  0x1000001,
                                                  0x7ffffffe,
                                                  0x7fffffff,
                                                  0x80000000,
                                                  0xffffffff,
                                                  1ULL << 32,
                                                  (1ULL << 53) + 1,
                                                  INT64_MAX - 1,
                                                  INT64_MAX};
static const uint64_t count_edges[EDGES / 2] = {0,  1,  2,   7,   8,   15,  16,      17,
                                                24, 30, 31,  32,  33,  48,  62,      63,
                                                64, 65, 127, 255, 256, 259, 0x10004, 0x7fffffff};

typedef struct {
  char letter; // 'f' for floats, 'c' for counts, 'i' for other integers
  unsigned bits;
  uint64_t mask;
  unsigned fraction_bits; // of a float
  bool paired;
} Kind;

static Kind kind_named(const char *name) {
  if (strcmp(name, "count") == 0) return (Kind){'c', 32, UINT32_MAX, 0, false};
  if (strcmp(name, "lane") == 0) return (Kind){'c', 32, 31, 0, false};
  if (strcmp(name, "pred") == 0 || strcmp(name, "bit") == 0) return (Kind){'i', 32, 1, 0, false};
  if (strstr(name, "f16"))
    return (Kind){'f', 16, UINT16_MAX, name[0] == 'f' ? 10 : 7, strchr(name, 'x')};
  unsigned bits = (unsigned)strtoul(name + 1, NULL, 10);
  if (bits == 8) bits = 16; // the width of its register
  return (Kind){name[0] == 'f' ? 'f' : 'i', bits, UINT64_MAX >> (64 - bits), bits == 32 ? 23 : 52,
                false};
}

static uint64_t edge(Kind kind, unsigned index) {
  uint64_t other = index % 2;
  if (kind.letter != 'f')
    return (kind.letter == 'c' ? count_edges : integer_edges)[index / 2] ^ -other;
  if (kind.bits == 16)
    return (kind.fraction_bits == 10 ? f16_edges[index / 2] : single_edges[index / 2] >> 16) |
           other << 15;
  return (kind.bits == 32 ? single_edges : double_edges)[index / 2] | other << (kind.bits - 1);
}

static uint64_t random_float(Random *random, Kind kind) {
  unsigned bits = kind.bits, fraction_bits = kind.fraction_bits;
  unsigned bias = (1U << (bits - fraction_bits - 2)) - 1;
  uint64_t drawn = random_bits(random), exponent;
  switch (random_below(random, 8)) {
    case 0: return drawn;
    case 1: exponent = random_below(random, 4); break;
    case 2: exponent = bias - 127 + random_below(random, 256); break;
    case 3:
    case 4: exponent = bias + random_below(random, 66); break;
    default: exponent = bias - 6 + random_below(random, 14); break;
  }
  uint64_t fraction = drawn & ((1ULL << fraction_bits) - 1);
  if (one_in(random, 2)) fraction &= UINT64_MAX << random_below(random, fraction_bits);
  return drawn >> 63 << (bits - 1) | exponent << fraction_bits | fraction;
}

static uint64_t random_value(Random *random, Kind kind) {
  if (one_in(random, 8)) return edge(kind, random_below(random, EDGES));
  if (kind.letter == 'f') return random_float(random, kind);
  if (kind.letter == 'c') return random_below(random, 80) - 8U;
  uint64_t bits = random_bits(random);
  if (one_in(random, 2)) return bits;
  bits >>= 64 - kind.bits + random_below(random, kind.bits);
  return one_in(random, 2) ? bits : ~bits;
}

static uint64_t operand(Random *random, const Case *c, Kind kind, unsigned column, unsigned row) {
  unsigned edge_rows = c->operand_count == 1 ? EDGES : EDGES * EDGES;
  if (row < edge_rows && column < 2) return edge(kind, column ? row / EDGES : row % EDGES);
  if (row < edge_rows && one_in(random, 2)) return edge(kind, random_below(random, EDGES));
  if (column && kind.letter != 'c' && one_in(random, 8))
    return c->operands[column - 1][row] + random_below(random, 3) - 1;
  return random_value(random, kind);
}

void operands_fill(Case *c, const char *const kinds[]) {
  Random random = random_named(c->name);
  for (unsigned column = 0; column < c->operand_count; column++) {
    Kind kind = kind_named(kinds[column]);
    for (unsigned row = 0; row < ROWS; row++)
      c->operands[column][row] = operand(&random, c, kind, column, row) & kind.mask;
    for (unsigned row = 0; kind.paired && row < ROWS; row++)
      c->operands[column][row] |= (c->operands[column][ROWS - 1 - row] & kind.mask) << 16;
  }
}
