// Writes one function of a random kernel: its registers, its statements and its basic blocks.
#ifndef CUEMU_TESTS_DIFFERENTIAL_WRITER_H
#define CUEMU_TESTS_DIFFERENTIAL_WRITER_H

#include "support/text.h"
#include "tests/differential/random.h"

enum { REGISTER_CLASSES = 7, MOST_VISIBLE = 256, MOST_BLOCKS = 1024, NO_LABEL = 0 };

// A class's first few registers are variables, which are assigned again and again. The others are
// assigned once, and are read only while their assignment is sure to have run.
typedef struct {
  unsigned count[REGISTER_CLASSES];
} Scope;

typedef struct {
  unsigned label, next;
  Text code;
} Block;

typedef struct {
  unsigned weight;
  const char *pattern;
} Statement;

typedef struct {
  Random *random;
  unsigned variable_odds; // one result in so many goes to a variable
  unsigned registers[REGISTER_CLASSES];
  unsigned visible[REGISTER_CLASSES][MOST_VISIBLE];
  Scope scope; // restore an earlier copy to forget what was assigned since
  unsigned labels, block_count;
  Block blocks[MOST_BLOCKS];
} Writer;

void writer_start(Writer *w, Random *random, unsigned variable_odds);
// Formats as printf does, then picks among the choices and fills in the registers.
void emit(Writer *w, const char *format, ...) PRINTF_LIKE(2);
// Now and then under a guard. The second takes one of statements.def.
void emit_one_of(Writer *w, const Statement *choices, size_t count);
void emit_statement(Writer *w);

// The number of a %r or %p register that no statement will touch.
unsigned private_word(Writer *w);
unsigned private_predicate(Writer *w);

unsigned new_label(Writer *w);
// Ends the current block with a jump to `next`, unless that is NO_LABEL, and starts another.
void start_block(Writer *w, unsigned next, unsigned label);
static inline void fall_into(Writer *w, unsigned label) { start_block(w, label, label); }

// Appends the declarations and the blocks, in any order if `shuffled`.
void writer_finish(Writer *w, bool shuffled, Text *ptx);

#endif
