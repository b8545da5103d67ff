// Wraps each form of forms.def in a kernel that loads its operands and stores its results.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/differential/case.h"
#include "tests/differential/pattern.h"

enum { BLOCK = 128, MOST_KINDS = 4, KIND_SIZE = 8, CELL_BYTES = 16 };

typedef enum {
  LANES,  // in every other block, a warp's lanes run the code in two turns
  MEMORY, // likewise, and each has 16 bytes at %cell, which is also %generic, and at global %spare
  WARPS,  // the whole block runs it together
} Setting;

typedef struct {
  Setting setting;
  const char *pattern, *results, *operands, *code;
} Row;

static const Row rows[] = {
#define FORM(pattern, results, operands) {LANES, pattern, results, operands, NULL},
#define CODE(setting, pattern, results, operands, code) {setting, pattern, results, operands, code},
#include "tests/differential/forms.def"
};

typedef struct {
  unsigned count;
  char names[MOST_KINDS][KIND_SIZE];
} Kinds;

typedef struct {
  const Row *row;
  const char *name, *space;
  Kinds types, results, operands;
  Text *ptx;
} Form;

static const char result_registers[] = "xyzw", operand_registers[] = "abcd";

static const Row *find_row(unsigned index, char name[CASE_NAME_SIZE]) {
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    unsigned count = pattern_count(rows[i].pattern);
    if (index < count) {
      pattern_expand(rows[i].pattern, index, name, CASE_NAME_SIZE);
      return &rows[i];
    }
    index -= count;
  }
  return NULL;
}

bool form_name(unsigned index, char name[CASE_NAME_SIZE]) { return find_row(index, name); }

// Zero for a kind that is not a PTX type, and for a predicate.
static unsigned width_of(const char *kind) {
  if (strstr(kind, "f16")) return strchr(kind, 'x') ? 32 : 16;
  if (strcmp(kind, "tf32") == 0) return 32;
  return strchr("bsuf", kind[0]) ? (unsigned)strtoul(kind + 1, NULL, 10) : 0;
}

static unsigned register_width(const char *kind) {
  unsigned bits = width_of(kind);
  return bits == 0 ? 32 : bits == 8 ? 16 : bits;
}

static bool is_predicate(const char *kind) { return strcmp(kind, "pred") == 0; }

static Kinds types_in(const char *name) {
  Kinds types = {0};
  for (const char *part = strchr(name, '.'); part && types.count < MOST_KINDS;
       part = strchr(part + 1, '.')) {
    char *type = types.names[types.count];
    snprintf(type, KIND_SIZE, "%.*s", (int)strcspn(part + 1, "./"), part + 1);
    types.count += is_predicate(type) || width_of(type) >= 8;
  }
  return types;
}

static Kinds read_kinds(const char *list, const Kinds *types) {
  Kinds kinds = {0};
  while (*list) {
    int length = (int)strcspn(list, " ");
    char *kind = kinds.names[kinds.count++];
    if (*list == 'T' || *list == 'U')
      memcpy(kind, types->names[*list == 'U'], KIND_SIZE);
    else if (*list == 'W')
      snprintf(kind, KIND_SIZE, "%s", width_of(types->names[0]) == 16 ? "b32" : "b64");
    else
      snprintf(kind, KIND_SIZE, "%.*s", length, list);
    list += length + (list[length] == ' ');
  }
  return kinds;
}

static void declare(Text *ptx, const char *kind, char letter) {
  if (is_predicate(kind))
    text_printf(ptx, ".reg .pred %%%c;\n", letter);
  else
    text_printf(ptx, ".reg .b%u %%%c;\n", register_width(kind), letter);
}

static void load_operands(const Form *form) {
  for (unsigned i = 0; i < form->operands.count; i++) {
    const char *kind = form->operands.names[i];
    char letter = operand_registers[i];
    declare(form->ptx, kind, letter);
    if (is_predicate(kind))
      text_printf(form->ptx,
                  "ld.global.b32 %%word, [%%operands+%zu]; setp.ne.b32 %%%c, %%word, 0;\n",
                  i * sizeof(Column), letter);
    else
      text_printf(form->ptx, "ld.global.b%u %%%c, [%%operands+%zu];\n", register_width(kind),
                  letter, i * sizeof(Column));
  }
}

static void clear_results(const Form *form) {
  for (unsigned i = 0; i < form->results.count; i++) {
    const char *kind = form->results.names[i];
    declare(form->ptx, kind, result_registers[i]);
    if (is_predicate(kind))
      text_printf(form->ptx, "mov.pred %%%c, 0;\n", result_registers[i]);
    else
      text_printf(form->ptx, "mov.b%u %%%c, 0;\n", register_width(kind), result_registers[i]);
  }
}

static void store_results(const Form *form) {
  for (unsigned i = 0; i < form->results.count; i++) {
    const char *kind = form->results.names[i];
    char letter = result_registers[i];
    if (is_predicate(kind))
      text_printf(form->ptx,
                  "selp.b32 %%word, 1, 0, %%%c; st.global.b32 [%%results+%zu], %%word;\n", letter,
                  i * sizeof(Column));
    else
      text_printf(form->ptx, "st.global.b%u [%%results+%zu], %%%c;\n", register_width(kind),
                  i * sizeof(Column), letter);
  }
}

// The cell is in the space after the slash, if there is one, and its address is then generic.
static const char *space_of(const char *name) {
  const char *tag = strchr(name, '/');
  if (tag && strchr("gsl", tag[1]) && !strchr(tag, '_')) name = tag;
  return strstr(name, "shared") ? "shared" : strstr(name, "local") ? "local" : "global";
}

static void point_at_cell(const Form *form) {
  Text *ptx = form->ptx;
  text_printf(ptx,
              ".reg .b64 %%cell, %%generic, %%spare;\n"
              "ld.param.u64 %%spare, [results]; cvta.to.global.u64 %%spare, %%spare;\n"
              "mad.wide.u32 %%spare, %%row, %d, %%spare; add.u64 %%spare, %%spare, %zu;\n",
              CELL_BYTES, MOST_KINDS * sizeof(Column));
  if (strcmp(form->space, "shared") == 0)
    text_printf(ptx,
                ".shared .align 16 .b8 cells[%d];\n"
                "mov.u64 %%cell, cells; mad.wide.u32 %%cell, %%thread, %d, %%cell;\n",
                BLOCK * CELL_BYTES, CELL_BYTES);
  else if (strcmp(form->space, "local") == 0)
    text_printf(ptx, ".local .align 16 .b8 cells[%d];\nmov.u64 %%cell, cells;\n", CELL_BYTES);
  else
    text_add(ptx, "mov.u64 %cell, %spare;\n");
  text_printf(ptx, "cvta.%s.u64 %%generic, %%cell;\n", form->space);
  const char *tag = strchr(form->name, '/');
  if (tag && strcmp(tag + 1, form->space) == 0) text_add(ptx, "mov.u64 %cell, %generic;\n");
}

static void write_code(const Form *form) {
  size_t spelling = strcspn(form->name, "/");
  const char *code = form->row->code ? form->row->code : "# %x";
  for (; *code; code++) {
    if (*code == '#')
      text_append(form->ptx, form->name, spelling);
    else if (*code == '$')
      text_add(form->ptx, *++code == 'T' ? form->types.names[0] : form->space);
    else
      text_append(form->ptx, code, 1);
  }
  for (unsigned i = 0; !form->row->code && i < form->operands.count; i++)
    text_printf(form->ptx, ", %%%c", operand_registers[i]);
  text_add(form->ptx, form->row->code ? "\n" : ";\n");
}

static void write_in_turns(const Form *form) {
  text_add(form->ptx,
           ".reg .b32 %turn, %mine; .reg .pred %skip;\n"
           "popc.b32 %mine, %row; and.b32 %mine, %mine, %block; and.b32 %mine, %mine, 1;\n"
           "mov.b32 %turn, 0;\n"
           "TURN: setp.ne.b32 %skip, %turn, %mine; @%skip bra NEXT;\n");
  write_code(form);
  text_add(form->ptx,
           "NEXT: add.u32 %turn, %turn, 1; setp.lt.u32 %skip, %turn, 2; @%skip bra TURN;\n");
}

// Groups have 32, 16 or 8 lanes, by block.
static void write_together(const Form *form) {
  text_add(form->ptx,
           ".reg .b32 %mask, %size;\n"
           "rem.u32 %size, %block, 3; shr.u32 %size, 32, %size;\n"
           "neg.s32 %word, %size; and.b32 %word, %word, %thread; and.b32 %word, %word, 31;\n"
           "bfi.b32 %mask, -1, 0, %word, %size;\n");
  write_code(form);
}

static void write_kernel(const Form *form, const char *kernel) {
  text_printf(form->ptx, "// %s\n.visible .entry %s" KERNEL_PARAMETERS " {\n", form->name, kernel);
  text_printf(
      form->ptx,
      ".reg .b32 %%thread, %%block, %%row, %%word; .reg .b64 %%operands, %%results, %%scratch;\n"
      "mov.u32 %%thread, %%tid.x; mov.u32 %%block, %%ctaid.x;\n"
      "mad.lo.u32 %%row, %%block, %d, %%thread;\n",
      BLOCK);
  static const char *const pointers[] = {"operands", "results"};
  for (size_t i = 0; i < COUNT_OF(pointers); i++)
    text_printf(form->ptx,
                "ld.param.u64 %%scratch, [%s]; cvta.to.global.u64 %%scratch, %%scratch;\n"
                "mad.wide.u32 %%%s, %%row, 8, %%scratch;\n",
                pointers[i], pointers[i]);
  load_operands(form);
  clear_results(form);
  if (form->row->setting == MEMORY) point_at_cell(form);
  (form->row->setting == WARPS ? write_together : write_in_turns)(form);
  store_results(form);
  text_add(form->ptx, "ret;\n}\n");
}

void form_build(unsigned index, Case *c) {
  Form form = {.row = find_row(index, c->name), .name = c->name, .ptx = &c->ptx};
  form.space = space_of(c->name);
  form.types = types_in(c->name);
  form.results = read_kinds(form.row->results, &form.types);
  form.operands = read_kinds(form.row->operands, &form.types);
  snprintf(c->kernel, sizeof c->kernel, "form%u", index);
  const char *target = strstr(c->name, "/sm_");
  if (target && !c->ptx.failed) memcpy(strstr(c->ptx.bytes, "sm_80"), target + 1, strlen("sm_80"));
  write_kernel(&form, c->kernel);

  c->blocks = ROWS / BLOCK;
  memcpy(c->block, (unsigned[]){BLOCK, 1, 1}, sizeof c->block);
  c->rows = ROWS;
  c->origin = 0;
  c->operand_count = form.operands.count;
  c->result_count = form.results.count;
  c->is_program = false;
  c->gives_doubles = strcmp(form.results.names[0], "f64") == 0;
  const char *kinds[MOST_KINDS];
  for (unsigned i = 0; i < MOST_KINDS; i++) kinds[i] = form.operands.names[i];
  operands_fill(c, kinds);
}
