// All that is decided about a kernel before its C is written, and that the running code needs too.
//
// Each value has a vector shape (shapes.h). Compiled code keeps affine values and masks as scalars.
// Any other value is varying, and stays in the interpreter's row for it. Operations run in order,
// as in the interpreter, and each label at which lanes can wait has a mask of them.
//
// A fusion is a run of operations that share one loop over the warp's slices. Its scalars, bounds
// checks and gathers come first, then that loop, then its stores. If a check fails nothing
// has changed yet, and the interpreter runs the fusion; so every fault and message is the
// interpreter's own.
#ifndef CUEMU_JIT_PLAN_H
#define CUEMU_JIT_PLAN_H

#include "backend-emu/exec/state.h"
#include "backend-emu/ir/flow.h"
#include "backend-emu/jit/shapes.h"
#include "support/text.h"

enum { WORD = sizeof(u32) };

// The size of a block. A kernel is planned for each that it runs with, except that all blocks of
// one dimension that end in a part of a warp share a layout, whose width is given as 0.
typedef struct {
  uint32_t size[3];
} BlockLayout;

// How an operation acts on affine values.
typedef enum {
  RULE_NONE,
  RULE_SUM, // linear in all inputs together
  RULE_WIDEN,
  RULE_PRODUCT, // linear if one of the first two is uniform; any third is added
  RULE_SHIFT_LEFT,
  RULE_SELECT,
  // These work bit by bit, so they keep a value affine if its lanes differ only in known bits.
  RULE_AND,
  RULE_OR,
  RULE_SHIFT_RIGHT,
  // These keep it affine only by a guess.
  RULE_QUOTIENT,
  RULE_REMAINDER,
  RULE_CLAMP,
  // These give a mask.
  RULE_ORDER,
  RULE_EQUALITY,
} ShapeRule;

// What is supposed of a result, beside the one of its first two operands that is not uniform.
typedef enum { GUESS_NONE, GUESS_ZERO, GUESS_UNIFORM, GUESS_SAME_PATTERN, GUESS_CHOICE } Guess;

typedef enum {
  AS_CONTROL, // labels, and what moves lanes between them
  AS_SCALAR,
  AS_VECTOR,
  AS_STORE,
  AS_STEPS,   // by the interpreter's handlers, on rows
  AS_STRETCH, // by the interpreter, with the rest of its fusion; see stretches.c
  AS_NOTHING,
} Strategy;

typedef LIST(IrValueId) ValueIds;

typedef struct {
  uint32_t end;
  ValueIds inputs;  // scalars from before it
  ValueIds outputs; // all that it leaves for later
  bool has_guess;
  bool condition_dies; // the branch that follows is the last to need its condition
} Fusion;

// A loop that lanes may run one after the other; see scalar_loops.c.
typedef struct {
  uint32_t end, number;
  bool stores;
  uint32_t back_edges; // more than one if it holds another loop
  ValueIds variables, outputs;
  ValueIds exits;  // labels
  bool lanes_wait; // at each of those; if not, there is only one
} ScalarLoop;

// What running an earlier plan has shown about an operation.
typedef struct {
  bool is_distrusted; // its checks have often failed, so it is to rely on none
  bool is_hot;        // it is not to be in a stretch
} Advice;

typedef enum { FOR_WARP, FOR_LANE } CheckUse;

// Accesses of one fusion that one Mover does together; see bundles.c.
typedef struct {
  uint32_t first, last; // positions
  int64_t distance;     // of its lowest byte, from the first access of its check
  unsigned words;
} Bundle;

typedef struct {
  Strategy strategy;
  VectorShape result; // its value's shape covers this, and those of the value's other definitions
  Guess guess;
  Advice advice;
  bool blends;   // a row that it writes, for a result or an operand, may matter to waiting lanes
  bool may_wait; // some lanes may be elsewhere while it runs
  uint32_t checks[2]; // by CheckUse: of an access in a fusion, and of one in a ScalarLoop
  const Bundle *bundle;
  Fusion *fusion; // that starts here
  ValueIds live;  // scalars that are needed from here on; not set within a fusion

  // Of a label
  ScalarLoop *scalar_loop;
  uint32_t awaited_from; // the lowest position that can run while lanes wait here, or 0
  uint32_t mask;         // its number among those at which lanes wait
  bool is_entry;         // a warp can come from the interpreter here
} PlannedOp;

typedef enum {
  CHECK_PROVEN,  // the index is exact and the object is a shared array, so its strays are known
  CHECK_AFFINE,  // the base is compared with a cached range
  CHECK_VARYING, // each lane's index is
  CHECK_STACK,   // each lane's index is compared with the stack in use
  CHECK_LANE,    // one lane's is, in a scalar loop
} CheckKind;

// How the addresses of each slice lie.
typedef enum {
  SPREAD_POINTS,    // in `pieces` runs of one address each
  SPREAD_LINES,     // in `pieces` runs of neighbours
  SPREAD_WINDOWS,   // within two vectors' worth of bytes, and alike in all slices
  SPREAD_FLIPPED,   // in a line of words, in the order that a flipped index gives
  SPREAD_SCATTERED, // in any other way, so that a Mover is called
} Spread;

// Accesses of one fusion that differ only in a small offset, and share one bounds check.
typedef struct {
  CheckKind kind;
  uint32_t position;   // of the first
  int64_t least, most; // their offsets from the first's
  unsigned loads;      // elements
  bool stores, is_shared;
  Spread spread;
  unsigned pieces;
  uint32_t walk; // the head of the loop in which its lanes read ahead, or 0; see walks.c
  // Of a proven one: where index 0 points in the block's shared memory, and for each thread whether
  // it would be out of bounds.
  int64_t origin;
  const ThreadTable *strays;
} PlannedCheck;

typedef struct {
  uint32_t entry, end;
  LIST(uint32_t) awaited; // labels
  // It may wait at a barrier with its state kept, in Scalars that follow its caller's.
  bool can_suspend;
  uint32_t words, deep_words; // of its Scalars, alone and with those of such callees
} PlannedFunction;

// What a kernel is planned for.
typedef struct {
  const IrProgram *program;
  BlockLayout layout;
  unsigned vector_lanes;
  const unsigned char *parameters; // of some launch; they guide guesses only
  const Advice *advice;            // for each operation, or null
} PlanRequest;

typedef struct {
  Zone zone;
  const IrProgram *program;
  IrFlow flow;
  BlockLayout layout;
  ThreadTables tables;
  unsigned vector_lanes, slice_lanes;
  PlannedOp *ops;
  PlannedFunction *functions;
  LIST(PlannedCheck) checks;
  uint32_t scalar_loops;
  VectorShape *shapes; // for each value
  uint32_t *words;     // for each scalar that outlives a fusion: 1 + its place in Scalars
  uint32_t warp_words; // the kernel's Scalars, then those of its callees

  // While planning
  const unsigned char *parameters;
  uint64_t *samples;    // for each invariant: its value under those parameters, or 0
  bool *feeds_index;    // for each value
  bool points_to_stack; // a generic address may be that of a local variable
} Plan;

// plan.c
BlockLayout layout_of(const uint32_t block[3]);
// Plans into a zeroed Plan, whose zone is to be freed either way. Fails only for lack of memory.
bool plan_kernel(Plan *plan, PlanRequest request);

// shape_rules.c
extern const ShapeRule shape_rules[OPERATION_COUNT];
void shape_invariants(Plan *plan);
// The shape of an operation's results, from the shapes of its inputs.
VectorShape shape_of_result(Plan *plan, uint32_t position);
// Whether an input is widened, and may wrap round in some lane.
bool may_wrap(const Plan *plan, const IrOp *op, unsigned input);
// Whether it is one of the operations that combine predicates.
bool is_logic(OperationId operation);

// guesses.c
void prepare_guesses(Plan *plan);
// For a computation that would otherwise be varying.
VectorShape guess_shape(Plan *plan, uint32_t position);

// accesses.c
bool is_local_access(const Plan *plan, const IrOp *op);
bool loads_one_value(const Plan *plan, const IrOp *op);
Strategy strategy_of_access(const Plan *plan, uint32_t position);
// Whether it is an access in a fusion, other than to one place in the stack.
bool has_check(const Plan *plan, uint32_t position);
// Whether its index is tested lane by lane, and so must be in its row when the fusion starts.
bool is_gather_or_scatter(const Plan *plan, uint32_t position);
// Gives an access a bounds check, which it may share with an earlier access from `start` on.
void join_check(Plan *plan, CheckUse use, uint32_t start, uint32_t position);
// Once all have joined: proves what checks it can, and chooses the slices and the spreads.
void settle_checks(Plan *plan);

// spreads.c
enum { MOST_PIECES = 4 };
// Whether a thread's address lies `step` bytes after that of the thread before it.
bool follows_on(const Plan *plan, const IrOp *op, uint32_t thread, unsigned step);
// The threads after which an affine access's pattern repeats.
uint32_t period_of(const Plan *plan, const IrOp *op);
// The offset of the lowest address in the first slice, from that of lane 0.
int64_t window_start(const Plan *plan, const IrOp *op);
void choose_spreads(Plan *plan);
// The bytes that its loads may read on each side of the elements that they want.
unsigned overreach_of(const Plan *plan, const PlannedCheck *check);

// divergence.c
void find_shapes_and_waits(Plan *plan);
// The first label after a position at which lanes may be waiting by then, or 0.
uint32_t next_awaited(const Plan *plan, uint32_t position);

// fusions.c
void form_fusions(Plan *plan);

// stretches.c
void find_stretches(Plan *plan);

// bundles.c
void find_bundles(Plan *plan);

// walks.c
void find_walks(Plan *plan);

// dump.c
void plan_dump(const Plan *plan, Text *text);

// scalar_loops.c
void find_scalar_loops(Plan *plan);
// Whether a branch from outside leads into a loop, other than to its head from before it.
bool has_side_entrance(const Plan *plan, uint32_t head, uint32_t end);

static inline bool is_listed(const ValueIds *values, IrValueId id) {
  for (uint32_t i = 0; i < values->count; i++)
    if (values->items[i] == id) return true;
  return false;
}

// For a large kernel, a shorter compile is worth more than the last bit of speed.
static inline bool is_large(const IrProgram *program) { return program->ops.count > 500; }

// What one lane moves.
static inline unsigned bytes_of(const IrAccess *access) { return access->size * access->count; }

static inline const IrOp *op_at(const Plan *plan, uint32_t position) {
  return &plan->program->ops.items[position];
}

static inline const IrNode *node_at(const Plan *plan, uint32_t position) {
  return &plan->flow.nodes[position];
}

static inline const PlannedFunction *function_at(const Plan *plan, uint32_t position) {
  return &plan->functions[node_at(plan, position)->function];
}

// The part of its function's frame that a pointer can reach.
static inline uint32_t frame_bytes_at(const Plan *plan, uint32_t position) {
  return plan->program->functions.items[node_at(plan, position)->function].visible_bytes;
}

static inline int64_t offset_in_check(const Plan *plan, CheckUse use, uint32_t position) {
  const PlannedCheck *check = &plan->checks.items[plan->ops[position].checks[use]];
  return (int64_t)(op_at(plan, position)->access.offset -
                   op_at(plan, check->position)->access.offset);
}

static inline const IrValue *value_of(const Plan *plan, IrValueId id) {
  return &plan->program->values.items[id];
}

static inline bool is_variable(const Plan *plan, IrValueId id) {
  return id && value_of(plan, id)->kind == VALUE_VARIABLE;
}

static inline bool is_affine(const Plan *plan, IrValueId id) {
  return plan->shapes[id].kind == SHAPE_AFFINE;
}

// Whether it is a variable whose row compiled code does not keep up to date.
static inline bool is_scalar(const Plan *plan, IrValueId id) {
  return is_variable(plan, id) && plan->shapes[id].kind != SHAPE_VARYING;
}

// Of an operation's first two operands, the one that is not uniform, if there is just one.
static inline unsigned moving_operand(const Plan *plan, const IrOp *op) {
  return is_uniform(plan->shapes[op->in[0]]);
}

// Of a product's two operands, the one that is taken for its uniform multiplier.
static inline unsigned multiplier_of(VectorShape second) { return is_uniform(second); }

static inline VectorShape index_shape(const Plan *plan, const IrOp *op) {
  return plan->shapes[op->in[IR_INDEX]];
}

// What a thread adds to an affine access's address, in bytes, leaving out the scaled pattern.
static inline int64_t fixed_offset(const Plan *plan, const IrOp *op, uint32_t thread) {
  return table_at(index_shape(plan, op).table->pattern, thread) * op->access.scale;
}

static inline bool is_one_line(const PlannedCheck *check) {
  return check->spread == SPREAD_LINES && check->pieces == 1;
}

// A value's base or mask comes first in Scalars, and then any factor.
static inline uint32_t base_word(const Plan *plan, IrValueId id) { return plan->words[id] - 1; }
static inline uint32_t factor_word(const Plan *plan, IrValueId id) { return plan->words[id]; }

// Where a function keeps the entry of a callee that is suspended: after its masks of waiting lanes.
static inline uint32_t resume_word(const PlannedFunction *function) {
  return (function->awaited.count + 1) / 2;
}

static inline bool calls_suspending(const Plan *plan, const IrOp *op) {
  return op->kind == IR_CALL && op->callee != PTX_NONE && plan->functions[op->callee].can_suspend;
}

#endif
