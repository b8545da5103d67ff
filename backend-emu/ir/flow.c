// The tools' module links this file too, so it calls nothing else in the engine.
#include "backend-emu/ir/flow.h"

IrFlow ir_flow_of(const IrProgram *program, Zone *zone) {
  IrFlow flow = {.program = program,
                 .zone = zone,
                 .nodes = ZONE_NEW(zone, IrNode, program->ops.count),
                 .value_words = set_words(program->values.count),
                 .pending = ZONE_NEW(zone, uint32_t, program->ops.count + 1)};
  for (uint32_t f = 0; f < program->functions.count; f++) {
    const IrFunction *function = &program->functions.items[f];
    uint32_t loop_start = function->end;
    for (uint32_t position = function->end; position-- > function->entry;) {
      const IrOp *op = &program->ops.items[position];
      if (op->kind == IR_BRANCH && op->label < position && op->label < loop_start)
        loop_start = op->label;
      flow.nodes[position] = (IrNode){.function = f, .in_loop = loop_start <= position};
    }
  }
  return flow;
}

unsigned ir_successors(const IrProgram *program, uint32_t position, uint32_t successors[2]) {
  const IrOp *op = &program->ops.items[position];
  unsigned count = 0;
  if (ir_falls_through(op)) successors[count++] = position + 1;
  if (op->kind == IR_BRANCH) successors[count++] = op->label;
  return count;
}

static uint64_t *find_reached(IrFlow *flow, const IrFunction *function, uint32_t from) {
  uint64_t *reached = ZONE_NEW(flow->zone, uint64_t, set_words(function->end - function->entry));
  uint32_t waiting = 0, next[2];
  for (flow->pending[waiting++] = from; waiting;) {
    for (unsigned i = ir_successors(flow->program, flow->pending[--waiting], next); i-- > 0;) {
      if (set_has(reached, next[i] - function->entry)) continue;
      set_add(reached, next[i] - function->entry);
      flow->pending[waiting++] = next[i];
    }
  }
  return reached;
}

bool ir_can_reach(IrFlow *flow, uint32_t from, uint32_t to) {
  IrNode *node = &flow->nodes[from];
  if (node->function != flow->nodes[to].function) return false;
  const IrFunction *function = &flow->program->functions.items[node->function];
  if (!node->reaches) node->reaches = find_reached(flow, function, from);
  return set_has(node->reaches, to - function->entry);
}

uint32_t ir_position_of(IrFlow *flow, const PtxInstruction *instruction) {
  const IrOps *ops = &flow->program->ops;
  for (uint32_t position = flow->first_operations.count ? 0 : ops->count; position-- > 0;) {
    const IrOp *op = &ops->items[position];
    if (op->origin && op->kind != IR_LABEL)
      table_set(&flow->first_operations, flow->zone, NULL, 0, (uintptr_t)op->origin,
                &flow->nodes[position]);
  }
  const IrNode *node = table_find(&flow->first_operations, NULL, 0, (uintptr_t)instruction);
  return node ? (uint32_t)(node - flow->nodes) : PTX_NONE;
}

void ir_step_back(const IrFlow *flow, uint32_t position, uint64_t *live) {
  const IrOp *op = &flow->program->ops.items[position];
  if (!ir_falls_through(op)) memset(live, 0, flow->value_words * sizeof *live);
  for (uint32_t i = 0; op->kind == IR_BRANCH && i < flow->value_words; i++)
    live[i] |= flow->nodes[op->label].live[i];
  for (unsigned k = 0; k < op->output_count; k++) set_remove(live, op->out[k]);
  for (unsigned k = 0; k < op->input_count; k++)
    if (op->in[k] && flow->program->values.items[op->in[k]].kind == VALUE_VARIABLE)
      set_add(live, op->in[k]);
}

void ir_find_liveness(IrFlow *flow) {
  const IrOps *ops = &flow->program->ops;
  size_t bytes = flow->value_words * sizeof(uint64_t);
  for (uint32_t position = 0; position < ops->count; position++)
    if (ops->items[position].kind == IR_LABEL)
      flow->nodes[position].live = zone_allocate(flow->zone, bytes);
  uint64_t *live = zone_allocate(flow->zone, bytes);
  for (bool changed = true; changed;) {
    changed = false;
    memset(live, 0, bytes);
    for (uint32_t position = ops->count; position-- > 0;) {
      ir_step_back(flow, position, live);
      uint64_t *at_label = flow->nodes[position].live;
      if (!at_label || memcmp(at_label, live, bytes) == 0) continue;
      memcpy(at_label, live, bytes);
      changed = true;
    }
  }
}

// For each register: 1 + the index of its definition, 0 if it has none, or PTX_NONE if several.
static uint32_t *find_definitions(Zone *zone, const PtxFunction *function) {
  uint32_t *places = ZONE_NEW(zone, uint32_t, function->registers.count);
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    const PtxInstruction *at = &function->instructions.items[i];
    if (!at->operand_count || at->operands[0].kind != PTX_REGISTER) continue;
    uint32_t *place = &places[at->operands[0].index];
    *place = *place ? PTX_NONE : i + 1;
  }
  return places;
}

const PtxInstruction *ir_definition_of(IrFlow *flow, const PtxFunction *function,
                                       const PtxOperand *operand) {
  if (operand->kind != PTX_REGISTER) return NULL;
  uint32_t *places = table_find(&flow->definitions, NULL, 0, (uintptr_t)function);
  if (!places) {
    places = find_definitions(flow->zone, function);
    table_set(&flow->definitions, flow->zone, NULL, 0, (uintptr_t)function, places);
  }
  uint32_t index = places[operand->index] - 1;
  return index < function->instructions.count ? &function->instructions.items[index] : NULL;
}
