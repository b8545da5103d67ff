// Turns patterns into PTX with registers that are valid where they stand.
#include "tests/differential/writer.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "tests/differential/pattern.h"

enum { WORD, LONG_WORD, PREDICATE };
enum { LINE_SIZE = 4096, RECENT = 4 };

// %g points into the operands, and %l into the local array.
static const struct {
  char letter;
  unsigned variables;
  const char *type;
} classes[REGISTER_CLASSES] = {{'r', 6, "b32"}, {'d', 2, "b64"}, {'p', 2, "pred"}, {'f', 3, "f32"},
                               {'h', 1, "b16"}, {'g', 2, "b64"}, {'l', 1, "b64"}};

static const Statement statements[] = {
#define STATEMENT(weight, pattern) {weight, pattern},
#include "tests/differential/statements.def"
};

void writer_start(Writer *w, Random *random, unsigned variable_odds) {
  *w = (Writer){.random = random, .variable_odds = variable_odds, .block_count = 1};
  for (unsigned i = 0; i < REGISTER_CLASSES; i++) w->registers[i] = classes[i].variables;
}

unsigned private_word(Writer *w) { return w->registers[WORD]++; }
unsigned private_predicate(Writer *w) { return w->registers[PREDICATE]++; }
unsigned new_label(Writer *w) { return ++w->labels; }

void start_block(Writer *w, unsigned next, unsigned label) {
  assert(w->block_count < MOST_BLOCKS);
  w->blocks[w->block_count - 1].next = next;
  w->blocks[w->block_count++].label = label;
}

static unsigned class_of(char letter) {
  unsigned i = 0;
  while (classes[i].letter != tolower(letter)) i++;
  return i;
}

static unsigned register_to_read(Writer *w, unsigned class) {
  unsigned count = w->scope.count[class];
  if (!count || one_in(w->random, 2)) return random_below(w->random, classes[class].variables);
  unsigned reach = count < RECENT || one_in(w->random, 3) ? count : RECENT;
  return w->visible[class][count - 1 - random_below(w->random, reach)];
}

// The statement that is being written.
typedef struct {
  bool guarded;
  Scope after;
  unsigned own[8]; // $1 to $7
} Line;

static unsigned register_to_write(Writer *w, Line *line, unsigned class) {
  if (line->guarded || line->after.count[class] == MOST_VISIBLE ||
      one_in(w->random, w->variable_odds))
    return random_below(w->random, classes[class].variables);
  return w->visible[class][line->after.count[class]++] = w->registers[class]++;
}

static void fill_in(Writer *w, Line *line, char letter, Text *code) {
  if (letter == 'k' && one_in(w->random, 3)) {
    int32_t literal = (int32_t)random_bits(w->random);
    text_printf(code, "%d", literal >> random_below(w->random, 30));
    return;
  }
  unsigned class, number;
  if (isdigit(letter)) {
    class = letter <= '3' ? WORD : letter <= '6' ? LONG_WORD : PREDICATE;
    unsigned *own = &line->own[letter - '0'];
    number = *own ? *own : (*own = w->registers[class]++);
  } else {
    class = letter == 'k' ? WORD : class_of(letter);
    number = isupper(letter) ? register_to_write(w, line, class) : register_to_read(w, class);
  }
  text_printf(code, "%%%c%u", classes[class].letter, number);
}

static void emit_pattern(Writer *w, const char *pattern, bool guarded) {
  char text[LINE_SIZE];
  pattern_expand(pattern, random_below(w->random, pattern_count(pattern)), text, sizeof text);
  Text *code = &w->blocks[w->block_count - 1].code;
  Line line = {.guarded = guarded, .after = w->scope};
  for (const char *at = text; *at; at++) {
    if (*at == '$')
      fill_in(w, &line, *++at, code);
    else
      text_append(code, at, 1);
  }
  text_add(code, "\n");
  w->scope = line.after;
}

void emit(Writer *w, const char *format, ...) {
  char pattern[LINE_SIZE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(pattern, sizeof pattern, format, arguments);
  va_end(arguments);
  emit_pattern(w, pattern, false);
}

void emit_one_of(Writer *w, const Statement *choices, size_t count) {
  unsigned total = 0, i = 0;
  for (size_t k = 0; k < count; k++) total += choices[k].weight;
  for (unsigned drawn = random_below(w->random, total); drawn >= choices[i].weight; i++)
    drawn -= choices[i].weight;
  const char *pattern = choices[i].pattern;
  bool guarded =
      strchr(pattern, ';') == strrchr(pattern, ';') && one_in(w->random, 3 * w->variable_odds);
  if (guarded) emit_pattern(w, "@<|!>$p", false);
  emit_pattern(w, pattern, guarded);
}

void emit_statement(Writer *w) { emit_one_of(w, statements, COUNT_OF(statements)); }

void writer_finish(Writer *w, bool shuffled, Text *ptx) {
  for (unsigned i = 0; i < REGISTER_CLASSES; i++)
    text_printf(ptx, ".reg .%s %%%c<%u>;\n", classes[i].type, classes[i].letter, w->registers[i]);
  for (unsigned i = 2; shuffled && i < w->block_count; i++) {
    Block *other = &w->blocks[1 + random_below(w->random, i)], moved = *other;
    *other = w->blocks[i];
    w->blocks[i] = moved;
  }
  for (unsigned i = 0; i < w->block_count; i++) {
    Block *block = &w->blocks[i];
    if (block->label != NO_LABEL) text_printf(ptx, "L%u:\n", block->label);
    text_add(ptx, text_string(&block->code));
    ptx->failed |= block->code.failed;
    text_free(&block->code);
    bool falls_through = i + 1 < w->block_count && block[1].label == block->next;
    if (block->next != NO_LABEL && !falls_through) text_printf(ptx, "bra L%u;\n", block->next);
  }
}
