// Control flow, definitions and uses in a lowered program, for the compiled engine and the checker.
//
//   IrFlow flow = ir_flow_of(program, &zone);
//   bool repeats = ir_can_reach(&flow, position, position);
//
// The graph's nodes are the operations, named by their positions. Its edges are those that one lane
// can take within a function, so a call leads to the operation after it. Answers are worked out
// when first asked for, and kept in the zone.
#ifndef CUEMU_IR_FLOW_H
#define CUEMU_IR_FLOW_H

#include "backend-emu/ir/bit_set.h"
#include "backend-emu/ir/ir.h"

typedef struct {
  uint32_t function;
  bool in_loop;      // it stands between a backward branch and its target
  uint64_t *live;    // of a label, after ir_find_liveness: the variables that a lane still needs
  uint64_t *reaches; // positions from the function's entry on; see ir_can_reach
} IrNode;

typedef struct {
  const IrProgram *program;
  Zone *zone;
  IrNode *nodes;        // for each operation
  uint32_t value_words; // in a set of values
  uint32_t *pending;    // room for one search
  Table first_operations, definitions;
} IrFlow;

IrFlow ir_flow_of(const IrProgram *program, Zone *zone);

// Returns how many there are. The operation that follows comes before a branch's target.
unsigned ir_successors(const IrProgram *program, uint32_t position, uint32_t successors[2]);
// Whether some path leads from just after one operation to the other.
bool ir_can_reach(IrFlow *flow, uint32_t from, uint32_t to);
// Of an instruction's first operation, or PTX_NONE if it has left none, as a move may.
uint32_t ir_position_of(IrFlow *flow, const PtxInstruction *instruction);

void ir_find_liveness(IrFlow *flow);
// Takes a set of live variables from after an operation to before it.
void ir_step_back(const IrFlow *flow, uint32_t position, uint64_t *live);

// The instruction that sets a register, or null unless there is exactly one. It is asked of the
// PTX, since lowering folds away the moves and sums that tell where an address came from.
const PtxInstruction *ir_definition_of(IrFlow *flow, const PtxFunction *function,
                                       const PtxOperand *operand);

#endif
