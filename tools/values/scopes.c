#include "tools/values/scopes.h"

static uint32_t extent(const DebugScope *scope) { return scope->range.end - scope->range.begin; }

// A scope whose code is scattered has one range around it all, so siblings may overlap.
static const DebugScope *child_at(const DebugScope *scope, uint32_t index) {
  const DebugScope *best = NULL;
  for (uint32_t i = 0; i < scope->children.count; i++) {
    const DebugScope *child = scope->children.items[i];
    if (index - child->range.begin < extent(child) && (!best || extent(child) < extent(best)))
      best = child;
  }
  return best;
}

const DebugScope *scope_function(const DebugScope *scope) {
  while (scope && !scope->function) scope = scope->parent;
  return scope;
}

const DebugScope *scope_at(const PtxInstruction *instruction) {
  uint32_t index = (uint32_t)(instruction - instruction->function->instructions.items);
  const DebugScope *found = instruction->function->debug;
  bool in_library = false;
  for (const DebugScope *scope = found; scope; scope = child_at(scope, index)) {
    if (scope->function) in_library = scope->in_library;
    if (!in_library) found = scope;
  }
  return found;
}
