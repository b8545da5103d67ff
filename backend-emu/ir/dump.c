#include "backend-emu/ir/dump.h"

#define NAMED(name, spelling) [name] = (spelling),
static const char *const orders[] = {IR_ORDERS(NAMED)};
static const char *const scopes[] = {IR_SCOPES(NAMED)};
static const char *const proxies[] = {IR_PROXIES(NAMED)};
static const char *const roles[] = {IR_ROLES(NAMED)};

static const char *const spaces[] = {
    [PTX_GENERIC] = "generic", [PTX_GLOBAL] = "global", [PTX_CONST] = "const",
    [PTX_SHARED] = "shared",   [PTX_LOCAL] = "local",   [PTX_PARAM] = "param",
};

static const char *const specials[] = {
#define SPECIAL(name, ptx_name, bits, varies) #name,
#include "backend-emu/ir/specials.def"
#undef SPECIAL
};

// A switch, so that the compiler names a kind that is missing.
static const char *name_of(const IrOp *op) {
  switch (op->kind) {
    case IR_NOTHING: break;
    case IR_COMPUTE: return isa_operations[op->operation].name;
    case IR_SPECIAL: return specials[op->special];
    case IR_FRAME_ADDRESS: return "frame_address";
    case IR_LOAD: return "load";
    case IR_STORE: return "store";
    case IR_ATOMIC: return "atomic";
    case IR_FENCE: return "fence";
    case IR_PROXY_FENCE: return "proxy_fence";
    case IR_ASYNC_COPY: return "async_copy";
    case IR_ASYNC_COMMIT: return "async_commit";
    case IR_ASYNC_WAIT: return "async_wait";
    case IR_ASYNC_TRACK: return "async_track";
    case IR_ASYNC_POLL: return "async_poll";
    case IR_SERVICE: return "service";
    case IR_TEXTURE: return "texture";
    case IR_MATRIX: return "matrix";
    case IR_LOAD_TILES: return "load_tiles";
    case IR_STORE_TILES: return "store_tiles";
    case IR_OBSERVE: return "observe";
    case IR_ANNOTATION: return "annotation";
    case IR_LABEL: return "label";
    case IR_BRANCH: return "branch";
    case IR_EXIT: return "exit";
    case IR_CALL: return "call";
    case IR_RETURN: return "return";
    case IR_COLLECTIVE: return "collective";
    case IR_BARRIER: return "barrier";
  }
  return "nothing";
}

static void add_value(Text *text, const IrProgram *program, IrValueId id) {
  const IrValue *value = &program->values.items[id];
  if (!id)
    text_add(text, "_");
  else if (value->kind == VALUE_CONSTANT)
    text_printf(text, "%#" PRIx64, value->bits);
  else if (value->kind == VALUE_PARAMETER)
    text_printf(text, "param+%" PRIu64, value->bits);
  else if (value->kind == VALUE_SPECIAL)
    text_add(text, specials[value->bits]);
  else
    text_printf(text, "v%u", id);
}

static void add_values(Text *text, const IrProgram *program, const IrValueId *ids, unsigned count) {
  for (unsigned k = 0; k < count; k++) {
    text_add(text, k ? ", " : " ");
    add_value(text, program, ids[k]);
  }
}

static void add_address(Text *text, const IrProgram *program, const IrOp *op) {
  const IrAccess *access = &op->access;
  text_printf(text, " %ux%u ", access->count, access->size);
  if (access->place == PLACE_GENERIC) {
    text_printf(text, "%s[", spaces[access->space]);
    add_value(text, program, op->in[IR_BASE]);
    text_add(text, " + ");
    add_value(text, program, op->in[IR_INDEX]);
    text_printf(text, "*%u + ", access->scale);
  } else {
    text_add(text, "frame[");
  }
  text_printf(text, "%#" PRIx64 "]", access->offset);
}

static void add_tiles(Text *text, const IrTiles *tiles) {
  text_printf(text, " %ux%u%s %s+%#" PRIx64, tiles->tiles_down, tiles->tiles_along,
              tiles->layout.transposed ? " transposed" : "", spaces[tiles->space], tiles->offset);
}

static void add_operands(Text *text, const IrProgram *program, const IrOp *op) {
  if (op->kind == IR_ATOMIC) text_printf(text, " %s", isa_operations[op->operation].name);
  if (ir_has_address(op)) add_address(text, program, op);
  if (op->kind == IR_LOAD_TILES || op->kind == IR_STORE_TILES) add_tiles(text, &op->tiles);
  if (op->kind == IR_ASYNC_COPY)
    text_printf(text, " shared+%#x global+%#" PRIx64, op->copy.to_offset, op->copy.from_offset);
  if (op->kind == IR_BRANCH) text_printf(text, " %u", op->label);
  if (ir_is_jump(op) && op->input_count) text_add(text, op->negated ? " unless" : " if");
  if (op->kind == IR_CALL && op->callee != PTX_NONE)
    text_printf(text, " %s", program->functions.items[op->callee].source->name);
  if (op->kind == IR_ASYNC_WAIT) text_printf(text, " %u", op->pending_groups);
  if (op->kind == IR_PROXY_FENCE && op->fenced_space)
    text_printf(text, " %s", spaces[op->fenced_space]);
  unsigned first = ir_has_address(op) ? IR_DATA : 0;
  if (op->input_count > first) add_values(text, program, op->in + first, op->input_count - first);
}

static void add_ordering(Text *text, const IrOp *op) {
  IrOrdering ordering = op->ordering;
  if (!ir_has_address(op) && op->kind != IR_FENCE && !ordering.proxy && !ordering.order) return;
  text_printf(text, " {%s %s %s", orders[ordering.order], scopes[ordering.scope],
              proxies[ordering.proxy]);
  if (ordering.role) text_printf(text, " %s", roles[ordering.role]);
  text_add(text, "}");
}

static void add_operation(Text *text, const IrProgram *program, uint32_t position) {
  const IrOp *op = &program->ops.items[position];
  text_printf(text, "%5u ", position);
  add_values(text, program, op->out, op->output_count);
  text_printf(text, "%s %s", op->output_count ? " =" : "", name_of(op));
  add_operands(text, program, op);
  add_ordering(text, op);
  if (op->origin && op->kind != IR_LABEL)
    text_printf(text, "  // %u: %s", op->origin->ptx_line, op->origin->spelling);
}

static void add_derived_values(Text *text, const IrProgram *program) {
  for (uint32_t i = 0; i < program->invariants.count; i++) {
    IrValueId id = program->invariants.items[i];
    const IrValue *value = &program->values.items[id];
    if (value->kind != VALUE_DERIVED) continue;
    text_printf(text, " once  v%u = %s", id, isa_operations[value->bits].name);
    add_values(text, program, value->inputs, isa_operations[value->bits].arity);
    text_add(text, "\n");
  }
}

void ir_dump(const IrProgram *program, IrAnnotate *annotate, const void *user, Text *text) {
  add_derived_values(text, program);
  for (uint32_t f = 0; f < program->functions.count; f++) {
    const IrFunction *function = &program->functions.items[f];
    text_printf(text, "function %s\n", function->source->name);
    for (uint32_t position = function->entry; position < function->end; position++) {
      add_operation(text, program, position);
      if (annotate) annotate(user, position, text);
      text_add(text, "\n");
    }
  }
}
