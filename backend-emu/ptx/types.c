// PTX's types, state spaces and literals.
#include <string.h>

#include "backend-emu/ptx/ptx.h"
#include "support/text.h"

static const PtxType types[] = {
    {"b32", 'b', 32},    {"u32", 'u', 32},    {"s32", 's', 32},   {"f32", 'f', 32},
    {"b64", 'b', 64},    {"u64", 'u', 64},    {"s64", 's', 64},   {"f64", 'f', 64},
    {"b16", 'b', 16},    {"u16", 'u', 16},    {"s16", 's', 16},   {"pred", 'p', 1},
    {"b8", 'b', 8},      {"u8", 'u', 8},      {"s8", 's', 8},     {"b128", 'b', 128},
    {"f16", 'h', 16},    {"f16x2", 'h', 32},  {"tf32", 'h', 32},  {"bf16", 'h', 16},
    {"bf16x2", 'h', 32}, {"f32x2", 'x', 64},  {"s16x2", 'x', 32}, {"u16x2", 'x', 32},
    {"e4m3x2", 'x', 16}, {"e5m2x2", 'x', 16},
};

static const char *const spaces[] = {
    [PTX_GLOBAL] = "global", [PTX_CONST] = "const", [PTX_SHARED] = "shared",
    [PTX_LOCAL] = "local",   [PTX_PARAM] = "param",
};

static bool spells(const char *word, const char *name, size_t length) {
  return strncmp(word, name, length) == 0 && !word[length];
}

const PtxType *ptx_type(const char *name, size_t length) {
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (spells(types[i].name, name, length)) return &types[i];
  return NULL;
}

PtxSpace ptx_space(const char *name, size_t length) {
  for (PtxSpace space = PTX_GLOBAL; space < COUNT_OF(spaces); space++)
    if (spells(spaces[space], name, length)) return space;
  return PTX_GENERIC;
}

bool ptx_is_literal(const PtxOperand *operand) {
  return operand->kind == PTX_INTEGER || operand->kind == PTX_FLOAT32 ||
         operand->kind == PTX_FLOAT64;
}

uint64_t ptx_literal_bits(const PtxOperand *literal, const PtxType *type) {
  union {
    uint64_t bits;
    float single;
    double wide;
  } from = {(uint64_t)literal->value}, to = {0};
  if (type->kind != 'f' || literal->kind == (type->bits == 32 ? PTX_FLOAT32 : PTX_FLOAT64))
    return from.bits;
  double number = literal->kind == PTX_INTEGER   ? (double)literal->value
                  : literal->kind == PTX_FLOAT32 ? from.single
                                                 : from.wide;
  if (type->bits == 32)
    to.single = (float)number;
  else
    to.wide = number;
  return to.bits;
}
