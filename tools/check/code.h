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

// Where an access's address comes from in unoptimised code.
typedef struct {
  enum { ROOT_UNKNOWN, ROOT_VARIABLE, ROOT_POINTER } kind;
  // In the frame: of the variable that is indexed, or of the pointer that is followed.
  uint64_t offset;
} AddressRoot;

AddressRoot address_root(Launch *launch, const PtxInstruction *access);

#endif
