// A function, and how lanes move through it. This follows exec/warp.c: the lanes furthest behind
// run, and the rest wait at their labels.
#include "backend-emu/jit/writer.h"

const char *leaving_at(Writer *w, uint32_t position, const char *reason) {
  return phrase(w, "return b->leave(w, s, %u, active, LEAVE_%s);", position, reason);
}

// The statement to run when no lane is active any more.
static const char *going_on(Writer *w, uint32_t position) {
  uint32_t label = next_awaited(w->plan, position);
  return label ? phrase(w, "goto label%u;", label) : "return NATIVE_DONE;";
}

static const char *waiting_at(Writer *w, uint32_t label) {
  return phrase(w, "WAITING(%u)", w->plan->ops[label].mask);
}

static void write_rejoining(Writer *w, uint32_t position) {
  const char *waiting = waiting_at(w, position);
  text_printf(&w->body, "active |= %s;\n%s = 0;\nif (!active) %s\n", waiting, waiting,
              going_on(w, position));
  if (!w->has_loops) return;
  text_printf(&w->body, "%sIN_WARP(u32, AT_DIVERGED_TURNS) = 0;\n",
              w->plan->ops[position].may_wait ? "if (active == ALIVE) " : "");
}

// A label has two names in C. Forward jumps go to labelN, where waiting lanes rejoin. Backward
// jumps and entries from the interpreter go to loopN, just after that.
static void write_label(Writer *w, uint32_t position) {
  const PlannedOp *planned = &w->plan->ops[position];
  text_printf(&w->body, "label%u:;\n", position);
  if (planned->awaited_from) write_rejoining(w, position);
  start_walks(w, position);
  if (planned->scalar_loop) write_scalar_loop(w, position);
  if (planned->is_entry) text_printf(&w->body, "loop%u:;\n", position);
}

static bool splits(const Writer *w, const IrOp *op) {
  return op->input_count && !is_uniform(w->plan->shapes[op->in[0]]);
}

// For a branch that all active lanes take or none does.
static const char *is_taken(Writer *w, const IrOp *op) {
  if (!op->input_count) return "true";
  return phrase(w, "%sread_pred(%s)", op->negated ? "!" : "", terms_of(w, op->in[0]).base);
}

static void write_taken_lanes(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  const char *lanes = lanes_of(w, op->in[0]);
  if (lanes) {
    text_printf(&w->body, "votes = %s;\n", lanes);
  } else if (!w->has_votes) {
    write_inputs_to_rows(w, position);
    text_printf(&w->body, "votes = true_lanes(ROW(Narrow, %u));\n", row_offset(w, op->in[0]));
  }
  text_printf(&w->body, "taken = %svotes & active;\n", op->negated ? "~" : "");
}

static void write_forward_branch(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  const char *waiting = waiting_at(w, op->label), *next = going_on(w, position);
  uint32_t first_awaited = next_awaited(w->plan, position);
  if (splits(w, op)) {
    write_taken_lanes(w, position);
    if (first_awaited == op->label)
      text_printf(&w->body, "if (taken == active) %s\n%s |= taken;\nactive &= ~taken;\n", next,
                  waiting);
    else
      text_printf(&w->body, "%s |= taken;\nif (!(active &= ~taken)) %s\n", waiting, next);
  } else if (first_awaited && first_awaited < op->label) {
    text_printf(&w->body, "if (%s) {\n%s |= active;\nactive = 0;\n%s\n}\n", is_taken(w, op),
                waiting, next);
  } else {
    text_printf(&w->body, "if (%s) goto label%u;\n", is_taken(w, op), op->label);
  }
}

static void write_backward_branch(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  if (splits(w, op)) write_taken_lanes(w, position);
  text_printf(&w->body,
              "if (%s) {\nif (UNLIKELY(--IN_WARP(s32, AT_FUEL) <= 0)) %s\ngoto loop%u;\n}\n",
              splits(w, op) ? "taken == active" : is_taken(w, op),
              leaving_at(w, op->label, "FOR_PAUSE"), op->label);
  if (splits(w, op))
    text_printf(&w->body,
                "if (taken) {\n%s |= active & ~taken;\nactive = taken;\n"
                "--IN_WARP(s32, AT_FUEL);\ngoto loop%u;\n}\n",
                waiting_at(w, position + 1), op->label);
}

static void write_exit(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  if (splits(w, op))
    write_taken_lanes(w, position);
  else
    text_printf(&w->body, "taken = %s ? active : 0;\n", is_taken(w, op));
  text_printf(&w->body, "if (taken) {\nALIVE &= ~taken;\nif (!(active &= ~taken)) %s\n}\n",
              going_on(w, position));
}

static bool is_syncthreads(const Plan *plan, const IrOp *op) {
  VectorShape number = plan->shapes[op->in[0]];
  return number.is_exact && table_is(number.table, 0) && !op->in[1] && !op->in[2] &&
         !op->only_arrives;
}

static void write_barrier(Writer *w, uint32_t position) {
  const char *leaving = leaving_at(w, position, "AT_OPERATION");
  if (!function_at(w->plan, position)->can_suspend) {
    text_printf(&w->body, "%s\n", leaving);
    return;
  }
  if (w->plan->ops[position].may_wait)
    text_printf(&w->body, "if (UNLIKELY(active != ALIVE || !can_suspend)) %s\n", leaving);
  bool is_plain = is_syncthreads(w->plan, op_at(w->plan, position));
  if (!is_plain) write_inputs_to_rows(w, position);
  text_printf(&w->body, "wait_at_barrier(w, %u, active);\nreturn NATIVE_AT_%sBARRIER;\n", position,
              is_plain ? "" : "OTHER_");
}

static bool is_resumable_call(const Writer *w, uint32_t position) {
  return function_at(w->plan, position)->can_suspend &&
         calls_suspending(w->plan, op_at(w->plan, position));
}

// A suspended callee's entry is kept by its caller, whose own entry is then the call.
static void write_resumable_call(Writer *w, uint32_t position) {
  const PlannedFunction *caller = function_at(w->plan, position);
  uint32_t callee = op_at(w->plan, position)->callee, entry = resume_word(caller);
  text_printf(&w->body, "__builtin_memset(s + %u, 0, %u * sizeof(u32));\ns[%u] = 0;\n",
              caller->words, w->plan->functions[callee].awaited.count, entry);
  text_printf(&w->body, "loop%u: outcome = function%u(w, s + %u, b, s[%u], active, can_suspend);\n",
              position, callee, caller->words, entry);
  text_printf(&w->body,
              "if (is_suspended(outcome)) {\ns[%u] = IN_WARP(u32, AT_NATIVE_ENTRY);\n"
              "IN_WARP(u32, AT_NATIVE_ENTRY) = %u;\nreturn outcome;\n}\n",
              entry, position);
}

static void write_call(Writer *w, uint32_t position) {
  uint32_t callee = op_at(w->plan, position)->callee;
  bool direct = callee != PTX_NONE;
  if (direct && !w->plan->program->functions.items[callee].recursive) {
    text_printf(&w->body, "callee = %u;\n", callee);
  } else {
    write_inputs_to_rows(w, position);
    text_printf(&w->body, "if (UNLIKELY(!(callee = b->find_callee(w, %u, %s)))) %s\n", position,
                direct ? "0"
                       : phrase(w, "common_address(ROW(u64, %u), active)",
                                row_offset(w, op_at(w->plan, position)->in[0])),
                leaving_at(w, position, "AT_OPERATION"));
  }
  text_printf(&w->body,
              "if (UNLIKELY(!b->enter_callee(w, %u, callee, active))) return NATIVE_FAILED;\n",
              position);
  if (is_resumable_call(w, position))
    write_resumable_call(w, position);
  else
    text_printf(&w->body, "outcome = %s(w, b, active);\n",
                direct ? phrase(w, "call%u", callee) : "calls[callee]");
  text_printf(&w->body, "if (UNLIKELY(outcome == NATIVE_LEFT)) %s\n",
              leaving_at(w, position + 1, "AFTER_CALLEE"));
  text_printf(
      &w->body,
      "if (UNLIKELY(outcome)) return outcome;\nb->leave_callee(w);\nif (!(active &= ALIVE)) %s\n",
      going_on(w, position));
}

static void write_control_flow(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  switch (op->kind) {
    case IR_LABEL: write_label(w, position); break;
    case IR_BRANCH:
      (op->label < position ? write_backward_branch : write_forward_branch)(w, position);
      break;
    case IR_EXIT: write_exit(w, position); break;
    case IR_CALL: write_call(w, position); break;
    case IR_RETURN: text_printf(&w->body, "active = 0;\n%s\n", going_on(w, position)); break;
    case IR_COLLECTIVE: write_collective(w, position); break;
    case IR_BARRIER: write_barrier(w, position); break;
    default: text_printf(&w->body, "%s\n", leaving_at(w, position, "AT_OPERATION")); break;
  }
}

void write_function(Writer *w, uint32_t function) {
  const PlannedFunction *planned = &w->plan->functions[function];
  text_printf(&w->body,
              "FUNCTION(function%u) {\nu32 votes, taken, callee, misses, limit;\nCheckMiss miss;\n"
              "NativeOutcome outcome;\n",
              function);
  declare_walks(w, function);
  declare_saved_frame(w, planned);
  text_add(&w->body, "switch (entry) {\n");
  for (uint32_t position = planned->entry + 1; position < planned->end; position++)
    if (w->plan->ops[position].is_entry || is_resumable_call(w, position))
      text_printf(&w->body, "case %u: goto loop%u;\n", position, position);
  text_add(&w->body, "}\n");
  for (uint32_t position = planned->entry; position < planned->end;) {
    const PlannedOp *op = &w->plan->ops[position];
    if (op->fusion) {
      write_fusion(w, position);
      position = op->fusion->end;
      continue;
    }
    if (op->strategy == AS_CONTROL) {
      write_control_flow(w, position);
    } else {
      write_inputs_to_rows(w, position);
      write_steps(w, position);
    }
    w->has_votes = false;
    position++;
  }
  text_printf(&w->body, "__builtin_unreachable();\n%s}\n", w->cold.length ? w->cold.bytes : "");
  w->body.failed |= w->cold.failed;
  w->cold.length = 0;
}
