#include "tools/check/code.h"

#include <stdlib.h>
#include <string.h>

#include "tools/check/lines.h"

enum { LONGEST_POLL = 64, MOST_DEPENDENTS = 32, DEEPEST_SUM = 8 };

static const PtxInstruction *instruction_at(const PtxFunction *function, uint32_t index) {
  return index < function->instructions.count ? &function->instructions.items[index] : NULL;
}

static uint32_t index_of(const PtxInstruction *at) {
  return (uint32_t)(at - at->function->instructions.items);
}

static const PtxInstruction *branch_target(const PtxInstruction *at) {
  bool branches = ptx_is(at, "bra") && at->operand_count && at->operands[0].kind == PTX_LABEL;
  return branches ? instruction_at(at->function, at->operands[0].index) : NULL;
}

static const PtxInstruction *fall_through(const PtxInstruction *at) {
  bool leaves = ptx_is(at, "bra") || ptx_is(at, "ret") || ptx_is(at, "exit") || ptx_is(at, "trap");
  return leaves && at->guard == PTX_NONE ? NULL : instruction_at(at->function, index_of(at) + 1);
}

bool can_reach(Launch *launch, const PtxInstruction *from, const PtxInstruction *to) {
  if (from->function != to->function) return false;
  bool *reached = table_find(&launch->paths, NULL, 0, (uintptr_t)from);
  if (reached) return reached[index_of(to)];
  uint32_t count = from->function->instructions.count, waiting = 0;
  reached = ZONE_NEW(&launch->zone, bool, count);
  table_set(&launch->paths, &launch->zone, NULL, 0, (uintptr_t)from, reached);
  uint32_t *stack = checker_allocate((count + 1) * sizeof *stack);
  for (stack[waiting++] = index_of(from); waiting;) {
    const PtxInstruction *at = instruction_at(from->function, stack[--waiting]);
    const PtxInstruction *next[] = {fall_through(at), branch_target(at)};
    for (unsigned i = 0; i < 2; i++) {
      if (!next[i] || reached[index_of(next[i])]) continue;
      reached[index_of(next[i])] = true;
      stack[waiting++] = index_of(next[i]);
    }
  }
  free(stack);
  return reached[index_of(to)];
}

static bool is_frame_pointer(const PtxInstruction *at, const PtxOperand *operand) {
  return operand->kind == PTX_REGISTER &&
         strncmp(at->function->registers.items[operand->index].name, "%SP", 3) == 0;
}

static bool is_frame_slot(const PtxInstruction *at, const PtxOperand *operand) {
  return operand->kind == PTX_ADDRESS && operand->count && is_frame_pointer(at, &operand->items[0]);
}

bool lies_beyond(Launch *launch, const PtxInstruction *place, const PtxInstruction *at) {
  return can_reach(launch, place, at) && !can_reach(launch, at, place);
}

static bool stores_outside_frame(const PtxInstruction *at) {
  if (!ptx_is(at, "st")) return false;
  const PtxOperand *base = &at->operands[0].items[0];
  return !is_frame_pointer(at, base) &&
         !(base->kind == PTX_VARIABLE && base->variable->space == PTX_PARAM);
}

static bool is_work(const PtxInstruction *at) {
  return stores_outside_frame(at) || ptx_is(at, "call") ||
         (ptx_is(at, "bra") && at->guard != PTX_NONE);
}

static bool finds_exit(Launch *launch, const PtxInstruction *from, const PtxInstruction *place,
                       bool may_pass, const PtxInstruction **work) {
  uint32_t count = from->function->instructions.count, waiting = 0;
  bool *seen = checker_allocate(count), found = false;
  uint32_t *stack = checker_allocate((count + 1) * sizeof *stack);
  for (stack[waiting++] = index_of(from); waiting && !found;) {
    const PtxInstruction *at = instruction_at(from->function, stack[--waiting]);
    if (at == place && at != from && !may_pass) continue;
    if (is_work(at) && lies_beyond(launch, place, at) && at != place) {
      *work = at;
      continue;
    }
    found = ptx_is(at, "ret") || ptx_is(at, "exit");
    const PtxInstruction *next[] = {fall_through(at), branch_target(at)};
    for (unsigned i = 0; i < 2; i++) {
      if (!next[i] || seen[index_of(next[i])]) continue;
      seen[index_of(next[i])] = true;
      stack[waiting++] = index_of(next[i]);
    }
  }
  free(stack);
  free(seen);
  return found;
}

const Exits *exits_from(Launch *launch, const PtxInstruction *from, const PtxInstruction *place) {
  struct {
    const PtxInstruction *from;
    Exits exits;
  } *known = table_find(&launch->exits, &from, sizeof(PtxInstruction *), (uintptr_t)place);
  if (known) return &known->exits;
  known = ZONE_NEW(&launch->zone, __typeof__(*known), 1);
  known->from = from;
  table_set(&launch->exits, &launch->zone, &known->from, sizeof(PtxInstruction *), (uintptr_t)place,
            known);
  Exits *exits = &known->exits;
  exits->before = finds_exit(launch, from, place, false, &exits->work);
  exits->through = finds_exit(launch, from, place, true, &exits->work);
  return exits;
}

// Registers and slots of the frame that hold something computed from one value.
typedef struct {
  int64_t names[MOST_DEPENDENTS];
  unsigned count;
} Dependents;

static int64_t name_of(const PtxInstruction *at, const PtxOperand *operand) {
  if (operand->kind == PTX_REGISTER) return operand->index + 1LL;
  return is_frame_slot(at, operand) ? -1 - operand->value : 0;
}

static bool depends(const Dependents *dependents, int64_t name) {
  for (unsigned i = 0; name && i < dependents->count; i++)
    if (dependents->names[i] == name) return true;
  return false;
}

// Whether a load stands in a loop, and its value decides a branch before anything else is stored.
static bool is_polling(Launch *launch, const PtxInstruction *load) {
  Dependents dependents = {{name_of(load, &load->operands[0])}, 1};
  const PtxInstruction *at = fall_through(load);
  for (unsigned steps = 0; at && steps < LONGEST_POLL; steps++) {
    if (ptx_is(at, "bra") && at->guard != PTX_NONE)
      return depends(&dependents, at->guard + 1LL) && can_reach(launch, load, load);
    if (stores_outside_frame(at) && name_of(at, &at->operands[1]) != dependents.names[0])
      return false;
    bool derived = false;
    for (uint32_t i = 1; i < at->operand_count; i++)
      derived |= depends(&dependents, name_of(at, &at->operands[i]));
    if (derived && dependents.count < MOST_DEPENDENTS)
      dependents.names[dependents.count++] = name_of(at, &at->operands[0]);
    at = ptx_is(at, "bra") ? branch_target(at) : fall_through(at);
  }
  return false;
}

static SiteKind kind_of(Launch *launch, const IrOp *op) {
  if (op->kind == IR_ATOMIC) return UPDATE;
  bool is_atomic = op->ordering.order >= ORDER_RELAXED || op->ordering.role == ROLE_MBARRIER;
  bool is_volatile = op->ordering.order == ORDER_VOLATILE || op->access.refetches;
  if (op->kind == IR_STORE) return is_atomic ? UPDATE : is_volatile ? VOLATILE_WRITE : PLAIN_WRITE;
  if (is_atomic || (is_volatile && is_polling(launch, op->origin))) return POLL;
  return is_volatile ? VOLATILE_READ : PLAIN_READ;
}

Facts *facts_of(Launch *launch, const WarpEvent *event) {
  const IrOp *op = event->op;
  Facts *facts = &launch->facts[op - launch->watched->program->ops.items];
  if (facts->is_known) return facts;
  const PtxInstruction *at = event->instruction;
  *facts = (Facts){
      .is_known = true,
      .depends_on_caller = !at->user_file && !at->function->is_kernel,
      .releases = op->kind == IR_ATOMIC &&
                  (ir_releases(op->ordering) || op->ordering.role == ROLE_MBARRIER),
      .kind = kind_of(launch, op),
      .rechecks = op->access.compares,
  };
  return facts;
}

// The first sites have no line. They stand for any of their kind once the numbers have run out.
SiteId site_at(const WarpEvent *event, SiteKind kind, bool rechecks) {
  static Table numbers;
  if (!checker.sites.count)
    for (SiteKind unknown = 0; unknown < SITE_KIND_COUNT; unknown++)
      LIST_ADD(&checker.zone, checker.sites) = (Site){.kind = unknown};
  Line line = line_of_event(event);
  uint64_t qualifier = ((uint64_t)line.number * SITE_KIND_COUNT + kind) * 2 + rechecks;
  SiteId *id = table_find(&numbers, &line.file, sizeof line.file, qualifier);
  if (id) return *id;
  if (checker.sites.count == 1 << SITE_BITS) return (SiteId)kind;
  const char **key = ZONE_NEW(&checker.zone, const char *, 1);
  *key = line.file;
  id = ZONE_NEW(&checker.zone, SiteId, 1);
  *id = (SiteId)checker.sites.count;
  LIST_ADD(&checker.zone, checker.sites) = (Site){line, kind, rechecks};
  table_set(&numbers, &checker.zone, key, sizeof *key, qualifier, id);
  return *id;
}

SiteId access_site(Facts *facts, const WarpEvent *event, bool after_fence) {
  SiteId *site = &facts->sites[after_fence];
  if (*site && !facts->depends_on_caller) return *site;
  SiteKind kind = after_fence && facts->kind == VOLATILE_WRITE ? UPDATE : facts->kind;
  return *site = site_at(event, kind, facts->rechecks);
}

// Null unless exactly one instruction sets the register.
static const PtxInstruction *definition_of(Launch *launch, const PtxFunction *function,
                                           const PtxOperand *operand) {
  if (operand->kind != PTX_REGISTER) return NULL;
  uint32_t *places = table_find(&launch->definitions, NULL, 0, (uintptr_t)function);
  if (!places) {
    places = ZONE_NEW(&launch->zone, uint32_t, function->registers.count);
    table_set(&launch->definitions, &launch->zone, NULL, 0, (uintptr_t)function, places);
    for (uint32_t i = 0; i < function->instructions.count; i++) {
      const PtxInstruction *at = instruction_at(function, i);
      if (!at->operand_count || at->operands[0].kind != PTX_REGISTER) continue;
      uint32_t *place = &places[at->operands[0].index];
      *place = *place ? PTX_NONE : i + 1;
    }
  }
  return instruction_at(function, places[operand->index] - 1);
}

#define NO_ROOT ((AddressRoot){.kind = ROOT_UNKNOWN})

static bool loads_pointer(const PtxInstruction *at) {
  return at && ptx_is(at, "ld") && at->type_count && at->types[0]->bits == 64 &&
         at->operand_count > 1 && at->operands[1].kind == PTX_ADDRESS && at->operands[1].count;
}

static AddressRoot root_of(Launch *launch, const PtxFunction *function, const PtxOperand *operand,
                           unsigned depth) {
  const PtxInstruction *at = definition_of(launch, function, operand);
  if (!at || at->operand_count < 2 || depth == DEEPEST_SUM) return NO_ROOT;
  const PtxOperand *first = &at->operands[1];
  if (loads_pointer(at) && is_frame_slot(at, first))
    return (AddressRoot){.kind = ROOT_POINTER, .offset = (uint64_t)first->value};
  if (loads_pointer(at)) {
    const PtxInstruction *holder = definition_of(launch, function, &first->items[0]);
    if (!loads_pointer(holder) || !is_frame_slot(holder, &holder->operands[1])) return NO_ROOT;
    return (AddressRoot){.kind = ROOT_MEMBER,
                         .offset = (uint64_t)holder->operands[1].value,
                         .member = (uint64_t)first->value};
  }
  bool adds = ptx_is(at, "add") || ptx_is(at, "or");
  if (ptx_is(at, "add") && is_frame_pointer(at, first) && at->operands[2].kind == PTX_INTEGER)
    return (AddressRoot){.kind = ROOT_VARIABLE, .offset = (uint64_t)at->operands[2].value};
  if (!adds && !ptx_is(at, "mov") && !ptx_is(at, "cvta")) return NO_ROOT;
  AddressRoot root = root_of(launch, function, first, depth + 1);
  if (adds && at->operands[2].kind == PTX_INTEGER) root.displacement += at->operands[2].value;
  return root;
}

// What a function does with a pointer in its frame.
typedef struct {
  unsigned steps, assignments; // as in `p++`, and any other way of setting it
  AddressRoot source;          // of the last assignment
} PointerUses;

static PointerUses uses_of(Launch *launch, const PtxFunction *function, uint64_t slot) {
  PointerUses uses = {0};
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    const PtxInstruction *at = instruction_at(function, i);
    // Once its address is taken, anything may set it.
    if (ptx_is(at, "add") && is_frame_pointer(at, &at->operands[1]) &&
        (uint64_t)at->operands[2].value == slot)
      uses.assignments += 2;
    if (!ptx_is(at, "st") || !is_frame_slot(at, &at->operands[0]) ||
        (uint64_t)at->operands[0].value != slot)
      continue;
    AddressRoot source = root_of(launch, function, &at->operands[1], 0);
    bool steps = source.kind == ROOT_POINTER && source.offset == slot;
    uses.steps += steps;
    uses.assignments += !steps;
    if (!steps) uses.source = source;
  }
  return uses;
}

// A pointer that walks along an array may have left it, so where it began tells which is meant.
static AddressRoot start_of_walk(Launch *launch, const PtxFunction *function, AddressRoot root) {
  PointerUses uses = uses_of(launch, function, root.offset);
  if (!uses.steps || uses.assignments != 1) return root;
  if (uses.source.kind == ROOT_VARIABLE) return uses.source;
  if (uses.source.kind != ROOT_POINTER) return root;
  PointerUses of_source = uses_of(launch, function, uses.source.offset);
  return !of_source.steps && of_source.assignments == 1 ? uses.source : root;
}

AddressRoot address_root(Launch *launch, const PtxInstruction *access) {
  for (uint32_t i = 0; i < access->operand_count; i++) {
    const PtxOperand *address = &access->operands[i];
    if (address->kind != PTX_ADDRESS || is_frame_slot(access, address)) continue;
    AddressRoot root = root_of(launch, access->function, &address->items[0], 0);
    root.displacement += address->value;
    return root.kind == ROOT_POINTER ? start_of_walk(launch, access->function, root) : root;
  }
  return NO_ROOT;
}
