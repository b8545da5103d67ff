// Operands and constant expressions.
#include <string.h>

#include "backend-emu/ptx/parser.h"

enum { WARP_SIZE = 32 };

static uint64_t parse_integer(Parser *p, int weakest);

static void deepen(Parser *p) {
  if (++p->nesting > MAX_NESTING) parser_fail(p, "an operand nests deeper than %d", MAX_NESTING);
}

// factor = ("-" | "+" | "~") factor | "(" integer ")" | number | "WARP_SZ"
static uint64_t parse_factor(Parser *p) {
  uint64_t value;
  deepen(p);
  if (parser_accept_mark(p, '-')) {
    value = -parse_factor(p);
  } else if (parser_accept_mark(p, '+')) {
    value = parse_factor(p);
  } else if (parser_accept_mark(p, '~')) {
    value = ~parse_factor(p);
  } else if (parser_accept_mark(p, '(')) {
    value = parse_integer(p, 1);
    parser_expect_mark(p, ')');
  } else if (parser_accept(p, TOKEN_WORD, "WARP_SZ")) {
    value = WARP_SIZE;
  } else {
    value = parser_expect(p, TOKEN_INTEGER, "an operand").bits;
  }
  p->nesting--;
  return value;
}

// How tightly the current token binds as a binary operator; 0 if it is none.
static int strength(const Parser *p) {
  static const char *const levels[] = {"|", "^", "&", "<>", "+-", "*/"};
  for (size_t i = 0; p->token.kind == TOKEN_MARK && i < COUNT_OF(levels); i++)
    if (strchr(levels[i], p->token.text[0])) return (int)i + 1;
  return 0;
}

static uint64_t apply(Parser *p, char sign, uint64_t left, uint64_t right) {
  switch (sign) {
    case '|': return left | right;
    case '^': return left ^ right;
    case '&': return left & right;
    case '<': return left << (right & 63);
    case '>': return (uint64_t)((int64_t)left >> (right & 63));
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    default: break;
  }
  if (right == 0) parser_fail(p, "a constant is divided by zero");
  return (int64_t)right == -1 ? -left : (uint64_t)((int64_t)left / (int64_t)right);
}

// integer = factor (operator factor)*
static uint64_t parse_integer(Parser *p, int weakest) {
  uint64_t value = parse_factor(p);
  for (int level; (level = strength(p)) >= weakest;) {
    char sign = p->token.text[0];
    parser_advance(p);
    if (sign == '<' || sign == '>') parser_expect_mark(p, sign);
    value = apply(p, sign, value, parse_integer(p, level + 1));
  }
  return value;
}

static int64_t parse_offset(Parser *p) {
  return parser_at_mark(p, '+') || parser_at_mark(p, '-') ? (int64_t)parse_integer(p, 1) : 0;
}

// name = word ("." word)? ("[" integer "]")?
static PtxOperand parse_name(Parser *p) {
  Token word = parser_expect(p, TOKEN_WORD, "a name");
  if (word.length == 1 && word.text[0] == '_') return (PtxOperand){.kind = PTX_SINK};
  if (p->token.kind == TOKEN_DIRECTIVE && p->token.text == word.text + word.length + 1) {
    word.length += 1 + p->token.length;
    parser_advance(p);
  }
  // Labels, and lists of them, wait until the end: an inner scope may yet hide this one.
  const PtxOperand *meaning = parser_look_up(p, p->scope, word.text, word.length);
  if (!meaning || meaning->kind == PTX_LABEL || meaning->kind == PTX_LIST)
    return (PtxOperand){.kind = PTX_NAME, .name = parser_token_string(p, word)};
  PtxOperand operand = *meaning;
  if (operand.kind == PTX_VARIABLE && parser_accept_mark(p, '[')) {
    operand.value = (int64_t)(parse_integer(p, 1) * (operand.variable->type->bits / 8U));
    parser_expect_mark(p, ']');
  }
  return operand;
}

static bool at_float(const Parser *p) {
  return p->token.kind == TOKEN_FLOAT32 || p->token.kind == TOKEN_FLOAT64;
}

static bool accept_float(Parser *p, PtxOperand *number) {
  Parser before = *p;
  bool negative = parser_accept_mark(p, '-');
  if (!at_float(p)) {
    if (negative) *p = before;
    return false;
  }
  bool single = p->token.kind == TOKEN_FLOAT32;
  *number =
      (PtxOperand){.kind = single ? PTX_FLOAT32 : PTX_FLOAT64,
                   .value = (int64_t)(p->token.bits ^ (uint64_t)negative << (single ? 31 : 63))};
  parser_advance(p);
  return true;
}

// value = float | integer | "!"? name offset? | "generic" "(" name ")" offset?
PtxOperand parse_value(Parser *p) {
  PtxOperand operand;
  if (accept_float(p, &operand)) return operand;
  bool negated = parser_accept_mark(p, '!');
  if (p->token.kind != TOKEN_WORD || strncmp(p->token.text, "WARP_SZ", 7) == 0) {
    uint64_t value = parse_integer(p, 1);
    return (PtxOperand){.kind = PTX_INTEGER, .value = (int64_t)(negated ? !value : value)};
  }
  bool generic = *p->next == '(' && parser_accept(p, TOKEN_WORD, "generic");
  if (generic) parser_expect_mark(p, '(');
  operand = parse_name(p);
  if (generic) parser_expect_mark(p, ')');
  operand.negated = negated;
  operand.generic = generic;
  operand.value = (int64_t)((uint64_t)operand.value + (uint64_t)parse_offset(p));
  return operand;
}

static PtxOperand parse_group(Parser *p, PtxOperandKind kind, char closing_mark) {
  PtxOperand group = parse_operands(p, closing_mark);
  group.kind = kind;
  if (!group.count && kind != PTX_LIST) parser_fail(p, "an operand is empty");
  return group;
}

static bool at_list(Parser *p) {
  Parser before = *p;
  if (!parser_accept_mark(p, '(')) return false;
  bool list = p->token.kind == TOKEN_WORD || parser_at_mark(p, ')');
  *p = before;
  return list;
}

// operand = "{" operands "}" | "(" operands ")" | "[" operands "]" | value ("|" value)?
static PtxOperand parse_operand(Parser *p) {
  PtxOperand first;
  if (parser_accept_mark(p, '{')) {
    first = parse_group(p, PTX_VECTOR, '}');
  } else if (at_list(p) && parser_accept_mark(p, '(')) {
    return parse_group(p, PTX_LIST, ')');
  } else if (parser_accept_mark(p, '[')) {
    PtxOperand address = parse_group(p, PTX_ADDRESS, ']');
    address.value = address.items[0].value;
    address.items[0].value = 0;
    return address;
  } else {
    first = parse_value(p);
  }
  if (!parser_accept_mark(p, '|')) return first;
  PtxOperand pair = {.kind = PTX_PAIR, .count = 2, .items = ZONE_NEW(p->zone, PtxOperand, 2)};
  pair.items[0] = first;
  pair.items[1] = parse_value(p);
  return pair;
}

// operands = (operand ("," operand)*)? closing_mark
PtxOperand parse_operands(Parser *p, char closing_mark) {
  LIST(PtxOperand) items = {0};
  deepen(p);
  if (!parser_at_mark(p, closing_mark)) {
    do {
      PtxOperand item = parse_operand(p);
      LIST_ADD(p->zone, items) = item;
    } while (parser_accept_mark(p, ','));
  }
  parser_expect_mark(p, closing_mark);
  p->nesting--;
  return (PtxOperand){.kind = PTX_LIST, .count = items.count, .items = items.items};
}
