// How unoptimised PTX names the variables in a function's frame.
#ifndef CUEMU_TOOLS_CHECK_FRAME_H
#define CUEMU_TOOLS_CHECK_FRAME_H

#include "backend-emu/exec/inspector.h"

static inline bool is_frame_pointer(const PtxInstruction *at, const PtxOperand *operand) {
  return operand->kind == PTX_REGISTER &&
         strncmp(at->function->registers.items[operand->index].name, "%SP", 3) == 0;
}

static inline bool is_frame_slot(const PtxInstruction *at, const PtxOperand *operand) {
  return operand->kind == PTX_ADDRESS && operand->count && is_frame_pointer(at, &operand->items[0]);
}

static inline bool stores_outside_frame(const PtxInstruction *at) {
  if (!ptx_is(at, "st")) return false;
  const PtxOperand *base = &at->operands[0].items[0];
  return !is_frame_pointer(at, base) &&
         !(base->kind == PTX_VARIABLE && base->variable->space == PTX_PARAM);
}

#endif
