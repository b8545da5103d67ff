// Questions about a kernel's PTX. Answers are kept for the launch.
#ifndef CUEMU_TOOLS_CHECK_CODE_H
#define CUEMU_TOOLS_CHECK_CODE_H

#include "tools/check/state.h"

// Of the event's operation.
Facts *facts_of(Launch *launch, const WarpEvent *event);
SiteId site_at(const WarpEvent *event, SiteKind kind, bool rechecks);
// The site of the event's access, made by lanes that have or have not passed a fence.
SiteId access_site(Facts *facts, const WarpEvent *event, bool after_fence);

// Whether some path within their function leads from just after one instruction to the other.
bool can_reach(Launch *launch, const PtxInstruction *from, const PtxInstruction *to);

// Whether an instruction comes after a place, and not in a loop with it.
bool lies_beyond(Launch *launch, const PtxInstruction *place, const PtxInstruction *at);

// The ways from an instruction out of its function that do no work beyond a place.
typedef struct {
  bool before, through;       // whether there is one that avoids the place, and one that passes it
  const PtxInstruction *work; // some that stands in the way
} Exits;

const Exits *exits_from(Launch *launch, const PtxInstruction *from, const PtxInstruction *place);

// Where an access's address comes from in unoptimised code.
typedef struct {
  // The last is a pointer behind a pointer: an object's member, or what a lambda has captured.
  enum { ROOT_UNKNOWN, ROOT_VARIABLE, ROOT_POINTER, ROOT_MEMBER } kind;
  // In the frame: of the variable that is indexed, or of the pointer that is followed.
  uint64_t offset;
  uint64_t member;      // the second pointer's offset behind the first
  int64_t displacement; // the constants that are added to the root
} AddressRoot;

AddressRoot address_root(Launch *launch, const PtxInstruction *access);

#endif
