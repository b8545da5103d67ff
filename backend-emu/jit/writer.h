// The state that the write_*.c files share while they turn a plan into C.
//
// Generated functions have the parameters w, s, b and active, as in NativeFunction.
#ifndef CUEMU_JIT_WRITER_H
#define CUEMU_JIT_WRITER_H

#include "backend-emu/exec/movers.h"
#include "backend-emu/jit/source.h"

// The headers in generated code. The second redefines words of the first, and the third comes last.
extern const char scalar_prelude[], vector_prelude[], rounds_prelude[];

enum { MASKS_FROM = 16 }; // lanes in a slice; such a CPU can leave lanes out of any instruction

// An affine value or a mask, as C expressions of its own width. A mask is its base.
typedef struct {
  VectorShape shape;
  const char *base, *factor;
} Terms;

// Where the current fusion keeps a value that it has written.
typedef struct {
  const Fusion *fusion;
  const char *vector; // or null
  Terms terms;        // unless it is varying
  unsigned depth;     // the chain of vector operations that leads to it
} Held;

typedef struct {
  Zone zone;
  const Plan *plan;
  Text body, cold; // the second is for the end of the function
  Text *tables;
  Table placed; // offsets in those
  bool has_scalar[OPERATION_COUNT], has_vector[OPERATION_COUNT];
  bool has_loops, reads_thread_y;

  // Of the current fusion
  const Fusion *fusion;
  uint32_t start;
  Held *held;
  Text slice, stores;               // the body of its loop, and what follows that
  unsigned slice_cost, slice_depth; // its vector instructions, and their longest chain
  unsigned slice_merges;
  bool is_rolled;
  bool can_miss, can_fail, has_votes;
} Writer;

// write_values.c
const char *phrase(Writer *w, const char *format, ...) PRINTF_LIKE(2);
const char *literal(Writer *w, bool wide, uint64_t bits);
const char *scalar_type(const Writer *w, IrValueId id);
const char *vector_type(const Writer *w, IrValueId id);
unsigned row_offset(const Writer *w, IrValueId id);
Terms terms_of(Writer *w, IrValueId id);
// A factor with its sign, in 64 bits.
const char *signed_factor(Writer *w, IrValueId id);
// The current slice of any value.
const char *vector_of(Writer *w, IrValueId id);
// These name a result, for the rest of the fusion to use.
void hold_scalar(Writer *w, uint32_t position, unsigned output, const char *base,
                 const char *factor);
void hold_vector(Writer *w, uint32_t position, unsigned output, const char *expression);
// A predicate as a mask of lanes; null if it is varying.
const char *lanes_of(Writer *w, IrValueId id);
// Stores a scalar in Scalars, unless nothing is kept of it.
void keep_scalar(Writer *w, IrValueId id, Terms terms);
void write_to_row(Writer *w, Text *text, IrValueId id, bool blends);

// write_tables.c. Each gives C for the running warp.
// Lays out bytes among the tables, and returns their offset.
uint32_t place_bytes(Writer *w, const void *bytes, size_t size);
// A pointer to the entries of its lanes.
const char *entries_of(Writer *w, const ThreadTable *table);
const char *first_entry_of(Writer *w, const ThreadTable *table);
// Its own one of `count` masks, or the only one.
const char *mask_among(Writer *w, const u32 *masks, uint32_t count);
// The lanes whose entries are not zero.
const char *true_entries_of(Writer *w, const ThreadTable *table);
// The current slice's one of the numbers.
const char *by_slice(Writer *w, const int64_t *numbers);

// write_operations.c
const char *lane_type_name(LaneType type);
// Hands the fusion to the interpreter if the condition holds.
void write_guard(Writer *w, const char *failure);
const char *scalar_call(Writer *w, OperationId operation, const char *const *operands);
void write_scalar_computation(Writer *w, uint32_t position);
void write_vector_computation(Writer *w, uint32_t position);
// Defines the operations that have been used.
void define_scalar_operations(const Writer *w, Text *source);
void define_vector_operations(const Writer *w, Text *source);

// write_comparison.c
// The mask that a comparison or a combination of predicates gives.
const char *mask_expression(Writer *w, const IrOp *op);

// write_check.c. A check N declares atN, the address of its first access, from which lanes' offsets
// are counted.
void write_check(Writer *w, uint32_t number);
// One test for all of the fusion's proven checks.
void guard_strays(Writer *w);
// A Mover's call, for the elements at a distance in bytes from those of the first access.
const char *move_call(Writer *w, uint32_t number, MoveKind kind, int64_t distance, unsigned size,
                      unsigned count, const char *rows);
// Where a piece of the current slice would start, if it filled the slice.
const char *piece_address(Writer *w, uint32_t number, unsigned piece);
// The lanes of the current slice from that piece on, as a vector.
const char *piece_mask(Writer *w, uint32_t number, unsigned piece);

// Declares the words that a function's walks have read ahead, and forgets them at a loop's head.
void declare_walks(Writer *w, uint32_t function);
void start_walks(Writer *w, uint32_t head);

// write_local.c
// An access to the same place in every lane's stack.
void write_local_access(Writer *w, uint32_t position);

// A load or a store that has a check. Its elements move in units: small ones packed into words, and
// in the stack, where each word is in a row of its own, wide ones split into words.
typedef struct {
  Writer *w;
  uint32_t position, number; // the second is that of its check
  const IrOp *op;
  const PlannedCheck *check;
  const Bundle *bundle;
  int64_t distance; // in bytes, from the check's first access
  unsigned unit, units;
  const char *rows; // that a Mover moves it to or from
} Access;

// write_access.c
void write_access(Writer *w, uint32_t position);
const char *unit_type(const Access *a);
// Declares its rows, unless an earlier access of its bundle has.
void declare_rows(const Access *a);
// The calls that move them.
const char *move_rows(const Access *a, MoveKind kind);
// Where its element is in its bundle's rows: the word, and the bit in that.
const char *word_in_bundle(const Access *a);
unsigned shift_in_bundle(const Access *a);

// write_load.c
// Names the addresses of the current slice, for all the loads that share a check.
void write_pieces(const Access *a);
void write_load(const Access *a);

// write_store.c
void write_store(const Access *a);

// write_slices.c
// Writes out the loop over slices, if it has a body. In that body, each name that differs from
// slice to slice ends in a `$`.
void write_loop(Writer *w);

// write_fusion.c
// Leaves `votes` set, and has_votes, if a branch follows whose condition it computes.
void write_fusion(Writer *w, uint32_t start);
void write_scalar_to_row(Writer *w, uint32_t position, IrValueId id);
// Copies an operation's scalar inputs to their rows, for the interpreter's handlers.
void write_inputs_to_rows(Writer *w, uint32_t position);
void write_steps(Writer *w, uint32_t position);

// write_collective.c
void write_collective(Writer *w, uint32_t position);

// write_scalar_loop.c
void write_scalar_loop(Writer *w, uint32_t head);
// Room for the stack as it was, in case a scalar loop gives up.
void declare_saved_frame(Writer *w, const PlannedFunction *function);

// write_control.c
void write_function(Writer *w, uint32_t function);
const char *leaving_at(Writer *w, uint32_t position, const char *reason);

#endif
