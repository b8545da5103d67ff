// What a kernel needs from its own module and from others: its functions, which of them recurse,
// and its shared memory.
#include <string.h>

#include "backend-emu/ir/lowering.h"

enum { LARGEST_SHARED = 1 << 19, MOST_SLOTS = 2048 };

typedef struct {
  Indices callees;
  bool calls_indirectly;
  uint64_t callers_locals; // the bytes of local variables in the chain of callers that has the most
  uint32_t callers;        // that are not yet known to be free of recursion
} CallNode;

typedef struct {
  LIST(CallNode) nodes;
  Indices indirect_targets;
  bool targets_known;
  uint64_t instructions;
} CallGraph;

uint64_t ir_size_of(const Lowering *l, const PtxVariable *variable) {
  return variable->size || variable->space != PTX_PARAM ? variable->size : l->variadic_bytes;
}

uint32_t ir_place(Lowering *l, const PtxVariable *variable, uint32_t *size) {
  uint64_t offset = align_up(*size, variable->alignment);
  if (offset + ir_size_of(l, variable) > MIB(LARGEST_FRAME_MIB))
    ir_fail(l, "'%s' is too large for a thread's or a block's memory (the limit is %d MiB)",
            variable->name, LARGEST_FRAME_MIB);
  *size = (uint32_t)(offset + ir_size_of(l, variable));
  return (uint32_t)offset;
}

const PtxOperand *ir_callee(const PtxInstruction *call) {
  unsigned index = call->operand_count && call->operands[0].kind == PTX_LIST;
  return index < call->operand_count ? &call->operands[index] : NULL;
}

uint32_t ir_function_index(const Lowering *l, const PtxFunction *declared) {
  const PtxFunction *definition = l->linker->function(l->linker, declared);
  const uint32_t *index = table_find(&l->function_indices, NULL, 0, (uintptr_t)definition);
  return index ? *index : PTX_NONE;
}

static uint32_t add_function(Lowering *l, CallGraph *graph, const PtxFunction *definition) {
  uint32_t *index = table_find(&l->function_indices, NULL, 0, (uintptr_t)definition);
  if (index) return *index;
  index = ZONE_NEW(l->zone, uint32_t, 1);
  *index = l->program->functions.count;
  table_set(&l->function_indices, l->zone, NULL, 0, (uintptr_t)definition, index);
  LIST_ADD(&l->program->zone, l->program->functions) = (IrFunction){.source = definition};
  LIST_ADD(l->zone, graph->nodes) = (CallNode){0};
  return *index;
}

static void add_indirect_targets(Lowering *l, CallGraph *graph) {
  graph->targets_known = true;
  const PtxModule *module;
  for (unsigned m = 0; (module = l->linker->module(l->linker, m)); m++) {
    for (uint32_t f = 0; f < module->functions.count; f++) {
      const PtxFunction *function = module->functions.items[f];
      if (!function->address_taken) continue;
      const PtxFunction *definition = l->linker->function(l->linker, function);
      if (!definition || definition->is_kernel) continue;
      uint32_t index = add_function(l, graph, definition);
      LIST_ADD(l->zone, graph->indirect_targets) = index;
    }
  }
}

// The last argument holds all that a variadic function is passed for its `...`.
static void note_arguments(Lowering *l, const PtxOperand *callee) {
  const PtxOperand *list = callee + 1;
  if (list == l->at->operands + l->at->operand_count || list->kind != PTX_LIST || !list->count)
    return;
  const PtxOperand *last = &list->items[list->count - 1];
  const PtxVariableList *declared =
      callee->kind == PTX_FUNCTION ? &callee->function->parameters : NULL;
  if (declared && (declared->count != list->count || declared->items[list->count - 1]->size))
    return;
  if (last->kind == PTX_VARIABLE && last->variable->size > l->variadic_bytes)
    l->variadic_bytes = last->variable->size;
}

static void note_call(Lowering *l, CallGraph *graph, uint32_t caller, const PtxOperand *callee) {
  note_arguments(l, callee);
  if (callee->kind != PTX_FUNCTION) {
    graph->nodes.items[caller].calls_indirectly = true;
    if (!graph->targets_known) add_indirect_targets(l, graph);
    return;
  }
  const PtxFunction *definition = l->linker->function(l->linker, callee->function);
  if (!definition) return;
  if (definition->is_kernel) ir_fail(l, "a kernel cannot be called as a function");
  uint32_t index = add_function(l, graph, definition);
  LIST_ADD(l->zone, graph->nodes.items[caller].callees) = index;
}

// NVIDIA's cooperative groups find room for tiles larger than a warp through this register.
bool ir_names_reserved_shared(const PtxOperand *operand) {
  return operand->kind == PTX_NAME && strcmp(operand->name, "%reserved_smem_offset_1") == 0;
}

static const PtxVariable *reserve_shared(Lowering *l) {
  enum { BYTES = 512, ALIGNMENT = 16 };
  if (l->reserved_shared) return l->reserved_shared;
  PtxVariable *variable = ZONE_NEW(&l->program->zone, PtxVariable, 1);
  *variable = (PtxVariable){.name = "reserved shared memory",
                            .module = l->program->error_function->module,
                            .type = ptx_type("b8", 2),
                            .space = PTX_SHARED,
                            .size = BYTES,
                            .alignment = ALIGNMENT,
                            .index = PTX_NONE};
  l->program->reserved_bytes = BYTES;
  return l->reserved_shared = variable;
}

// All `extern __shared__` names are one array, which follows the static ones.
static void note_shared(Lowering *l, const PtxOperand *operand) {
  IrProgram *program = l->program;
  if (operand->kind == PTX_ADDRESS) operand = &operand->items[0];
  if (operand->kind != PTX_VARIABLE && !ir_names_reserved_shared(operand)) return;
  const PtxVariable *variable =
      operand->kind == PTX_VARIABLE ? operand->variable : reserve_shared(l);
  if (variable->space != PTX_SHARED || ir_binding(l, variable)) return;
  uint32_t slot = DYNAMIC_SHARED_SLOT;
  if (variable->linkage != PTX_EXTERN && variable->size) {
    slot = program->slots.count;
    uint32_t offset = ir_place(l, variable, &program->shared_bytes);
    if (slot == MOST_SLOTS || program->shared_bytes > LARGEST_SHARED)
      ir_fail(l, "the kernel uses more shared memory than any device has");
    LIST_ADD(&program->zone, program->slots) =
        (IrSharedSlot){variable, offset, (uint32_t)variable->size};
  } else if (!program->slots.items[slot].variable ||
             program->slots.items[slot].variable->alignment < variable->alignment) {
    program->slots.items[slot].variable = variable;
  }
  ir_bind(l, variable, (Binding){BOUND_SHARED, slot, 0});
}

// Many instructions may name one list of targets, and each gets its own copy.
static void count_instruction(Lowering *l, CallGraph *graph) {
  graph->instructions++;
  for (uint32_t k = 0; k < l->at->operand_count; k++)
    if (l->at->operands[k].kind == PTX_LIST) graph->instructions += l->at->operands[k].count;
  if (graph->instructions > MOST_INSTRUCTIONS)
    ir_fail(l, "the code is longer than the limit of %d instructions", MOST_INSTRUCTIONS);
}

static void scan_function(Lowering *l, CallGraph *graph, uint32_t index) {
  const PtxFunction *function = l->program->functions.items[index].source;
  l->program->error_function = function;
  l->at = function->instructions.items;
  if (function->error) ir_fail(l, "bad PTX: %s", function->error);
  for (uint32_t i = 0; i < function->locals.count; i++)
    if (function->locals.items[i]->alignment > l->frame_alignment)
      l->frame_alignment = function->locals.items[i]->alignment;
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    l->at = &function->instructions.items[i];
    count_instruction(l, graph);
    if (strcmp(l->at->opcode, "call") == 0 && ir_callee(l->at))
      note_call(l, graph, index, ir_callee(l->at));
    if (strcmp(l->at->opcode, "alloca") == 0)
      l->program->uses_alloca = l->program->functions.items[index].uses_alloca = true;
    for (uint32_t k = 0; k < l->at->operand_count; k++) note_shared(l, &l->at->operands[k]);
  }
  l->at = NULL;
}

static uint64_t local_bytes_of(const PtxFunction *function) {
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < function->locals.count; i++) bytes += function->locals.items[i]->size;
  return bytes;
}

// Peels off functions that nothing left calls. What remains is on a cycle or is called from one.
static void find_recursion(Lowering *l, CallGraph *graph) {
  uint32_t indirect = graph->nodes.count;
  LIST_ADD(l->zone, graph->nodes) = (CallNode){.callees = graph->indirect_targets};
  CallNode *nodes = graph->nodes.items;
  for (uint32_t n = 0; n <= indirect; n++) {
    if (nodes[n].calls_indirectly) LIST_ADD(l->zone, nodes[n].callees) = indirect;
    for (uint32_t i = 0; i < nodes[n].callees.count; i++)
      nodes[nodes[n].callees.items[i]].callers++;
  }
  Indices peeled = {0};
  LIST_ADD(l->zone, peeled) = 0;
  for (uint32_t at = 0; at < peeled.count; at++) {
    const CallNode *caller = &nodes[peeled.items[at]];
    uint64_t locals = caller->callers_locals;
    if (peeled.items[at] != indirect)
      locals += local_bytes_of(l->program->functions.items[peeled.items[at]].source);
    if (locals > l->program->local_bytes) l->program->local_bytes = locals;
    for (uint32_t i = 0; i < caller->callees.count; i++) {
      CallNode *callee = &nodes[caller->callees.items[i]];
      if (peeled.items[at] != indirect && locals > callee->callers_locals)
        callee->callers_locals = locals;
      if (--callee->callers == 0) LIST_ADD(l->zone, peeled) = caller->callees.items[i];
    }
  }
  for (uint32_t n = 0; n < indirect; n++) {
    l->program->functions.items[n].recursive = nodes[n].callers > 0;
    l->program->recursive |= nodes[n].callers > 0;
  }
}

void ir_link(Lowering *l, const PtxFunction *kernel) {
  enum { DYNAMIC_SHARED_ALIGNMENT = 16 };
  IrProgram *program = l->program;
  while (program->slots.count <= DYNAMIC_SHARED_SLOT)
    LIST_ADD(&program->zone, program->slots) = (IrSharedSlot){0};
  CallGraph graph = {0};
  add_function(l, &graph, kernel);
  for (uint32_t index = 0; index < program->functions.count; index++)
    scan_function(l, &graph, index);
  find_recursion(l, &graph);
  uint64_t declared = program->shared_bytes - program->reserved_bytes;
  program->error_function = kernel;
  if (declared > PTX_MAX_STATIC_SHARED_BYTES && !kernel->module->is_for_one_target)
    ir_fail(l, PTX_TOO_MUCH_SHARED, declared, PTX_MAX_STATIC_SHARED_BYTES);

  IrSharedSlot *dynamic = &program->slots.items[DYNAMIC_SHARED_SLOT];
  dynamic->offset = (uint32_t)align_up(program->shared_bytes, DYNAMIC_SHARED_ALIGNMENT);
  if (dynamic->variable)
    dynamic->offset = (uint32_t)align_up(dynamic->offset, dynamic->variable->alignment);
}
