#include "tools/values/frames.h"

#include <stdlib.h>
#include <string.h>

#include "support/demangle.h"
#include "tools/watch/tool.h"

enum { USUAL_DEPTH = 64 };

static unsigned add_frames(SourceFrame frame, SourceFrame *frames, unsigned capacity) {
  unsigned count = 0;
  while (count < capacity) {
    const DebugScope *function = scope_function(frame.scope);
    if (!function || !function->in_library) frames[count++] = frame;
    if (!function || !function->parent) break;
    frame.scope = function->parent;
    if (function->call_file) frame.file = function->call_file;
    frame.line = function->call_line;
  }
  return count;
}

unsigned source_backtrace(const WatchedBlock *block, unsigned thread, SourceFrame *frames,
                          unsigned capacity) {
  ThreadFrame few[USUAL_DEPTH], *calls = few, *many = NULL;
  unsigned depth = inspector->backtrace(block, thread, calls, USUAL_DEPTH), count = 0;
  for (unsigned room = USUAL_DEPTH; depth == room;) {
    room *= 8;
    if (!(calls = realloc(many, room * sizeof *calls))) depth = 0;
    if (calls) depth = inspector->backtrace(block, thread, many = calls, room);
  }
  for (unsigned i = 0; i < depth && count < capacity; i++) {
    const PtxInstruction *at = calls[i].at;
    if (!at->user_file) continue;
    SourceFrame frame = {block,         thread,        calls[i],     scope_at(at),
                         at->user_file, at->user_line, depth - 1 - i};
    count += add_frames(frame, frames + count, capacity - count);
  }
  free(many);
  return count;
}

void format_function(Text *text, const SourceFrame *frame) {
  char plain[PLAIN_NAME_SIZE];
  text_add(text, frame->scope ? scope_function(frame->scope)->function
                              : demangle(frame->call.function->name, plain));
}

// A line that declares a variable may also use it, as a `for` does, but not at its very start.
static bool is_declared(const SourceFrame *frame, const DebugVariable *variable) {
  if (variable->is_parameter || !variable->file || strcmp(variable->file, frame->file) != 0)
    return true;
  if (variable->line != frame->line) return variable->line < frame->line;
  const PtxInstruction *first =
      frame->call.function->instructions.items + frame->scope->range.begin;
  for (const PtxInstruction *at = frame->call.at; at > first; at--)
    if (at[-1].user_line == frame->line) return true;
  return frame->scope->range.begin && first[-1].user_line == frame->line;
}

const DebugVariable *frame_find_variable(const SourceFrame *frame, const char *name) {
  for (const DebugScope *scope = frame->scope; scope; scope = scope->parent) {
    for (uint32_t i = 0; i < scope->variables.count; i++) {
      const DebugVariable *variable = &scope->variables.items[i];
      if (strcmp(variable->name, name) == 0 && is_declared(frame, variable)) return variable;
    }
    if (scope->function) break;
  }
  return NULL;
}

static bool comes_before(const DebugVariable *a, const DebugVariable *b) {
  return a->is_parameter != b->is_parameter ? a->is_parameter
                                            : !a->is_parameter && a->line < b->line;
}

static unsigned add_variables(const SourceFrame *frame, const DebugScope *scope,
                              const DebugVariable **variables, unsigned capacity) {
  unsigned count = scope->function ? 0 : add_variables(frame, scope->parent, variables, capacity);
  for (uint32_t i = 0; i < scope->variables.count && count < capacity; i++) {
    const DebugVariable *variable = &scope->variables.items[i];
    if (!*variable->name || frame_find_variable(frame, variable->name) != variable) continue;
    unsigned at = count++;
    for (; at && comes_before(variable, variables[at - 1]); at--) variables[at] = variables[at - 1];
    variables[at] = variable;
  }
  return count;
}

unsigned frame_variables(const SourceFrame *frame, const DebugVariable **variables,
                         unsigned capacity) {
  return frame->scope ? add_variables(frame, frame->scope, variables, capacity) : 0;
}
