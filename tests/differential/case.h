// One question of the differential test: a kernel, its operands, and room for its results.
//
// Operands and results are columns of 64-bit cells, with a row for each thread. A case depends on
// nothing but its name, so it is the same on every machine.
#ifndef CUEMU_TESTS_DIFFERENTIAL_CASE_H
#define CUEMU_TESTS_DIFFERENTIAL_CASE_H

#include <stdint.h>

#include "support/text.h"

enum { ROWS = 4096, OPERAND_COLUMNS = 4, RESULT_COLUMNS = 8, CASE_NAME_SIZE = 96 };

// What a case's text may assume to stand before it.
#define MODULE_HEADER                                                                              \
  ".version 8.3\n.target sm_80\n.address_size 64\n"                                                \
  ".const .align 16 .b32 table[8] = {0x80f17f02, 5, -7, 0x3fc00000, 0x7ffe8001, 0, 1, -1};\n"

// Every kernel takes the operands, the zeroed results, and this number.
#define KERNEL_PARAMETERS "(.param .u64 operands, .param .u64 results, .param .u64 number)"
#define NUMBER_PARAMETER 0x8899aabb7ccd1eefULL

typedef uint64_t Column[ROWS];

typedef struct {
  char name[CASE_NAME_SIZE], kernel[CASE_NAME_SIZE];
  Text ptx;
  unsigned blocks, block[3];
  unsigned rows, operand_count, result_count;
  unsigned origin; // the column of operands that the kernel's pointer is to
  bool is_program;
  bool gives_doubles; // whose NaNs may have any sign and payload
  Column operands[OPERAND_COLUMNS], results[RESULT_COLUMNS];
} Case;

// forms.c: one case for each form of each instruction. Returns false past the last.
bool form_name(unsigned index, char name[CASE_NAME_SIZE]);
void form_build(unsigned index, Case *c);

// programs.c: a random kernel for each seed. Those of the second are not for a GPU; see indices.h.
void program_build(unsigned seed, Case *c);
void indices_build(unsigned seed, Case *c);

// operands.c: fills the columns. A kind is a PTX type, or "count", "lane" or "bit".
void operands_fill(Case *c, const char *const kinds[]);

// bounds.c: the approximate forms, which are held to the true value and not to a recording.
bool is_approximate(const Case *c);
bool is_within_bounds(const Case *c);

// on_api.c or on_engine.c. The first two say on stderr why they fail.
bool device_run(Case *c);
// Called once every case has run.
bool device_finish(void);
// Null unless it is a real GPU.
const char *device_gpu_name(void);

#endif
