// The statements inside a function.
#include "backend-emu/ptx/parser.h"

static void skip_statement(Parser *p) {
  while (p->token.kind != TOKEN_END && !parser_at_mark(p, ';')) parser_advance(p);
  parser_expect_mark(p, ';');
}

// label = name ":" (".branchtargets" labels ";" | ".callprototype" ... | ".calltargets" ...)?
static void parse_label(Parser *p, const char *name) {
  if (parser_accept(p, TOKEN_DIRECTIVE, "branchtargets")) {
    PtxOperand targets = parse_operands(p, ';');
    for (uint32_t i = 0; i < targets.count; i++)
      if (targets.items[i].kind != PTX_NAME)
        parser_fail(p, "a target of '%s' is not a label", name);
    parser_note_references(p, &targets);
    parser_declare(p, name, targets);
  } else if (parser_accept(p, TOKEN_DIRECTIVE, "callprototype") ||
             parser_accept(p, TOKEN_DIRECTIVE, "calltargets")) {
    skip_statement(p); // a call's own arguments say all that the emulator needs
  } else {
    parser_declare(p, name,
                   (PtxOperand){.kind = PTX_LABEL, .index = p->function->instructions.count});
  }
}

static void parse_modifiers(Parser *p, PtxInstruction *instruction, Token opcode) {
  const char *modifiers[PTX_MAX_MODIFIERS], *end = opcode.text + opcode.length;
  for (; p->token.kind == TOKEN_DIRECTIVE; parser_advance(p)) {
    const PtxType *type = ptx_type(p->token.text, p->token.length);
    if (instruction->type_count == PTX_MAX_TYPES && type) parser_unexpected(p, "fewer types");
    if (instruction->modifier_count == PTX_MAX_MODIFIERS) parser_unexpected(p, "fewer modifiers");
    if (type)
      instruction->types[instruction->type_count++] = type;
    else
      modifiers[instruction->modifier_count++] = parser_token_string(p, p->token);
    end = p->token.text + p->token.length;
  }
  instruction->spelling = zone_string(p->zone, opcode.text, (size_t)(end - opcode.text));
  instruction->modifiers = ZONE_NEW(p->zone, const char *, instruction->modifier_count);
  for (unsigned i = 0; i < instruction->modifier_count; i++)
    instruction->modifiers[i] = modifiers[i];
}

// statement = label | ("@" "!"? predicate)? opcode modifiers operands ";"
static void parse_statement(Parser *p) {
  PtxInstruction instruction = {.guard = PTX_NONE,
                                .function = p->function,
                                .ptx_line = p->token.line,
                                .location = p->location};
  if (parser_accept_mark(p, '@')) {
    instruction.guard_negated = parser_accept_mark(p, '!');
    const PtxOperand *guard = p->token.kind == TOKEN_WORD
                                  ? parser_look_up(p, p->scope, p->token.text, p->token.length)
                                  : NULL;
    if (!guard || guard->kind != PTX_REGISTER ||
        p->function->registers.items[guard->index].type->kind != 'p')
      parser_unexpected(p, "a predicate register");
    instruction.guard = guard->index;
    parser_advance(p);
  }
  Token word = parser_expect(p, TOKEN_WORD, "an instruction");
  instruction.opcode = parser_token_string(p, word);
  if (instruction.guard == PTX_NONE && parser_accept_mark(p, ':')) {
    parse_label(p, instruction.opcode);
    return;
  }
  parse_modifiers(p, &instruction, word);
  PtxOperand operands = parse_operands(p, ';');
  parser_note_references(p, &operands);
  instruction.operands = operands.items;
  instruction.operand_count = operands.count;
  LIST_ADD(p->zone, p->function->instructions) = instruction;
}

static void parse_directive(Parser *p) {
  if (parser_accept(p, TOKEN_DIRECTIVE, "loc"))
    parse_loc_directive(p);
  else if (parser_accept(p, TOKEN_DIRECTIVE, "reg"))
    parse_registers(p);
  else if (parser_accept(p, TOKEN_DIRECTIVE, "pragma"))
    skip_statement(p);
  else if (parser_accept(p, TOKEN_DIRECTIVE, "file"))
    parse_file_directive(p);
  else if (!parse_variables(p,
                            parser_accept(p, TOKEN_DIRECTIVE, "extern") ? PTX_EXTERN : PTX_PRIVATE))
    parser_unexpected(p, "an instruction or a declaration");
}

// body = "{" (body | directive | statement | ";")* "}"
void parse_body(Parser *p) {
  parser_expect_mark(p, '{');
  parser_enter_scope(p);
  while (!parser_at_mark(p, '}')) {
    if (parser_at_mark(p, '{'))
      parse_body(p);
    else if (p->token.kind == TOKEN_DIRECTIVE)
      parse_directive(p);
    else if (!parser_accept_mark(p, ';'))
      parse_statement(p);
  }
  parser_leave_scope(p);
  parser_advance(p);
}
