// Reads, guesses and compares the values in two buffers.
#include "tools/compare/elements.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/align.h"

const TypeInfo type_info[TYPE_COUNT] = {
    [TYPE_UNKNOWN] = {"unknown", "", 4, 0},
    [TYPE_INT8] = {"int8", "|char|signed char|", 1, 0},
    [TYPE_UINT8] = {"uint8", "|uchar|unsigned char|bool|byte|", 1, 0},
    [TYPE_INT16] = {"int16", "|short|", 2, 0},
    [TYPE_UINT16] = {"uint16", "|ushort|unsigned short|", 2, 0},
    [TYPE_INT32] = {"int", "|int32|", 4, 0},
    [TYPE_UINT32] = {"unsigned", "|uint32|uint|unsigned int|", 4, 0},
    [TYPE_INT64] = {"int64", "|long|long long|longlong|", 8, 0},
    [TYPE_UINT64] = {"uint64", "|ulong|ulonglong|unsigned long|unsigned long long|size_t|", 8, 0},
    [TYPE_HALF] = {"half", "|__half|", 2, 2e-3},
    [TYPE_BFLOAT16] = {"bfloat16", "|__nv_bfloat16|", 2, 2e-2},
    [TYPE_FLOAT] = {"float", "", 4, 1e-5},
    [TYPE_DOUBLE] = {"double", "", 8, 1e-11},
    [TYPE_POINTER] = {"pointer", "", 8, 0},
    [TYPE_SKIP] = {"skip", "", 1, 0},
};

static ElementType scalar_named(const char *name, size_t length) {
  char barred[32];
  if (length > sizeof barred - 3) return TYPE_UNKNOWN;
  snprintf(barred, sizeof barred, "|%.*s|", (int)length, name);
  for (ElementType type = 0; type < TYPE_COUNT; type++) {
    const TypeInfo *info = &type_info[type];
    if (strlen(info->name) == length && memcmp(info->name, name, length) == 0) return type;
    if (strstr(info->spellings, barred)) return type;
  }
  return TYPE_UNKNOWN;
}

ElementType type_named(const char *name, size_t length) {
  ElementType type = scalar_named(name, length);
  if (type || !length || name[length - 1] < '1' || name[length - 1] > '4') return type;
  return scalar_named(name, length - 1);
}

ElementLayout element_layout_of(ElementType type) {
  return (ElementLayout){type_info[type].size, 1, {{type, 0}}};
}

bool element_layout_parse(const char *text, ElementLayout *element) {
  unsigned end = 0, alignment = 1;
  element->field_count = 0;
  for (;; text++) {
    size_t length = strcspn(text, "*,");
    ElementType type = scalar_named(text, length);
    unsigned long repeats = 1;
    text += length;
    if (*text == '*') repeats = strtoul(text + 1, (char **)&text, 10);
    if (!type || !repeats || repeats > MAX_FIELDS - element->field_count) return false;

    unsigned size = type_info[type].size;
    if (size > alignment) alignment = size;
    for (end = (unsigned)align_up(end, size); repeats--; end += size) {
      element->fields[element->field_count].type = type;
      element->fields[element->field_count++].offset = end;
    }
    if (*text != ',') break;
  }
  element->size = (unsigned)align_up(end, alignment);
  return !*text;
}

static uint64_t bits_of(ElementType type, const unsigned char *bytes) {
  uint64_t bits = 0;
  memcpy(&bits, bytes, type_info[type].size);
  return bits;
}

static double half_value(unsigned bits) {
  unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;
  double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                : exponent     ? ldexp(1024 + fraction, (int)exponent - 25)
                               : ldexp(fraction, -24);
  return bits >> 15 ? -size : size;
}

static double real_of(ElementType type, const unsigned char *bytes) {
  union {
    uint64_t bits;
    float as_float;
    double as_double;
  } value = {bits_of(type, bytes)};
  if (type == TYPE_HALF) return half_value((unsigned)value.bits);
  if (type == TYPE_BFLOAT16) value.bits <<= 16;
  return type == TYPE_DOUBLE ? value.as_double : value.as_float;
}

const char *value_text(ElementType type, const unsigned char *bytes, char text[VALUE_TEXT_SIZE]) {
  uint64_t bits = bits_of(type, bytes), sign = UINT64_C(1) << (8 * type_info[type].size - 1);
  if (element_is_real(type))
    snprintf(text, VALUE_TEXT_SIZE, "%.*g", type == TYPE_DOUBLE ? 17 : 9, real_of(type, bytes));
  else if (type == TYPE_POINTER)
    snprintf(text, VALUE_TEXT_SIZE, "0x%" PRIx64, bits);
  else if (type == TYPE_INT8 || type == TYPE_INT16 || type == TYPE_INT32 || type == TYPE_INT64)
    snprintf(text, VALUE_TEXT_SIZE, "%" PRId64, (int64_t)((bits ^ sign) - sign));
  else
    snprintf(text, VALUE_TEXT_SIZE, "%" PRIu64, bits);
  return text;
}

static int locate_address(const void *key, const void *item) {
  uint64_t address = *(const uint64_t *)key;
  const AddressRange *range = item;
  return address < range->start ? -1 : address > range->end;
}

static bool holds_address(const Buffer *buffer, uint64_t offset) {
  uint64_t address = bits_of(TYPE_POINTER, buffer->bytes + offset);
  return buffer->range_count && bsearch(&address, buffer->ranges, buffer->range_count,
                                        sizeof(AddressRange), locate_address);
}

// Whether a program might well compute this number. Small integers read as floats do not pass.
static bool is_ordinary(double value, double limit) {
  return value == 0 || (fabs(value) > 1 / limit && fabs(value) < limit);
}

// A pair of floats, or an int and a float, can read as an ordinary double too, and taking it for
// one would hide its first half. So some first half has to be neither.
static bool looks_like_doubles(const Buffer *buffer, uint64_t size) {
  bool has_noisy_half = false;
  if (size % 8) return false;
  for (const unsigned char *at = buffer->bytes; at < buffer->bytes + size; at += 8) {
    double value = real_of(TYPE_DOUBLE, at);
    if (!is_ordinary(value, 1e30)) return false;
    int64_t half = (int32_t)bits_of(TYPE_INT32, at);
    has_noisy_half |= llabs(half) > 1 << 24 && !is_ordinary(real_of(TYPE_FLOAT, at), 1e12);
  }
  return has_noisy_half;
}

static ElementType guess_word(const Buffer sides[2], uint64_t offset) {
  for (int side = 0; side < 2; side++)
    if (!is_ordinary(real_of(TYPE_FLOAT, sides[side].bytes + offset), 1e25)) return TYPE_INT32;
  return TYPE_FLOAT;
}

typedef struct {
  const Buffer *sides;
  uint64_t size;
  const ElementLayout *element;
  Tolerance tolerance;
  double typical; // 0 until needed
  Mismatch mismatch;
} Comparison;

// A sum that cancels to nearly nothing keeps the rounding error of its terms, so small values are
// judged against the buffer's typical size. That is capped, or "infinite" distances would set it.
static double typical_size(const Comparison *c) {
  double exponents = 0, count = 0;
  for (uint64_t start = 0; start + c->element->size <= c->size; start += c->element->size) {
    for (unsigned i = 0; i < c->element->field_count; i++) {
      uint64_t offset = start + c->element->fields[i].offset;
      ElementType type = c->element->fields[i].type;
      if (!type) type = guess_word(c->sides, offset);
      double value = element_is_real(type) ? real_of(type, c->sides[0].bytes + offset) : 0;
      if (!isnormal(value)) continue;
      exponents += ilogb(value);
      count++;
    }
  }
  return count ? exp2(fmin(exponents / count, 0)) : 1;
}

static bool reals_agree(Comparison *c, ElementType type, uint64_t offset) {
  double a = real_of(type, c->sides[0].bytes + offset);
  double b = real_of(type, c->sides[1].bytes + offset);
  if (a == b || (isnan(a) && isnan(b))) return true;
  if (!isfinite(a) || !isfinite(b)) return false;
  if (fabs(a - b) <= c->tolerance.absolute) return true;
  if (!c->typical) c->typical = typical_size(c);
  double relative = fabs(a - b) / fmax(fmax(fabs(a), fabs(b)), c->typical);
  c->mismatch.tolerance = fmax(c->mismatch.tolerance, relative);
  return relative <=
         (c->tolerance.relative < 0 ? type_info[type].tolerance : c->tolerance.relative);
}

// Addresses differ from run to run, whatever type they are stored under.
static bool is_address_in_both(const Comparison *c, uint64_t offset) {
  offset -= offset % 8;
  return offset + 8 <= c->size && holds_address(&c->sides[0], offset) &&
         holds_address(&c->sides[1], offset);
}

static void compare_value(Comparison *c, ElementType type, uint64_t offset) {
  if (type == TYPE_SKIP) return;
  c->mismatch.total++;
  uint64_t a = bits_of(type, c->sides[0].bytes + offset);
  uint64_t b = bits_of(type, c->sides[1].bytes + offset);
  if (a == b || (type == TYPE_POINTER && a && b)) return;
  if (!element_is_real(type) && is_address_in_both(c, offset)) return;
  if (!type) type = guess_word(c->sides, offset);
  if (element_is_real(type) && reals_agree(c, type, offset)) return;
  if (c->mismatch.count++) return;
  c->mismatch.offset = offset;
  c->mismatch.type = type;
}

Mismatch buffers_compare(const Buffer sides[2], uint64_t size, const ElementLayout *element,
                         Tolerance tolerance) {
  if (memcmp(sides[0].bytes, sides[1].bytes, size) == 0) return (Mismatch){0};
  ElementLayout guessed;
  if (!element->fields[0].type && (size % 4 || looks_like_doubles(&sides[0], size))) {
    guessed = element_layout_of(size % 4 ? TYPE_UINT8 : TYPE_DOUBLE);
    element = &guessed;
  }

  Comparison c = {sides, size, element, tolerance, 0, {0}};
  for (uint64_t start = 0; start < size; start += element->size) {
    for (unsigned i = 0; i < element->field_count; i++) {
      ElementType type = element->fields[i].type;
      uint64_t offset = start + element->fields[i].offset;
      if (offset + type_info[type].size <= size) {
        compare_value(&c, type, offset);
      } else {
        while (offset < size) compare_value(&c, TYPE_UINT8, offset++);
        return c.mismatch;
      }
    }
  }
  return c.mismatch;
}
