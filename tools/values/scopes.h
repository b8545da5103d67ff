// The scopes of the source that an instruction lies in.
#ifndef CUEMU_TOOLS_VALUES_SCOPES_H
#define CUEMU_TOOLS_VALUES_SCOPES_H

#include "backend-emu/ptx/debug.h"

// The innermost scope of the user's own at an instruction; null without -G.
const DebugScope *scope_at(const PtxInstruction *instruction);
// The body or the inlined call that a scope is part of. Null stays null.
const DebugScope *scope_function(const DebugScope *scope);

#endif
