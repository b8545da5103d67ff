// What PTX's memory model says of an access, an atomic or a fence. Defaults are filled in, so two
// spellings with one meaning get one IrOrdering. All zeros is an ordinary weak access.
//
// An asynchronous copy is issued by an IR_ASYNC_COPY, or under a tool by a load and a store whose
// role is ROLE_ASYNC_COPY. Its data lands only at an IR_ASYNC_WAIT for its group, or after the end
// of an mbarrier's phase that an IR_ASYNC_TRACK has tied it to. A bulk copy has PROXY_ASYNC, and
// under a tool is a loop of such pairs. It is in no group, and the IR_ASYNC_TRACK after it, which
// has that proxy too, ties only it.
#ifndef CUEMU_IR_ORDERING_H
#define CUEMU_IR_ORDERING_H

#include <stdbool.h>

// Each list has X(name, spelling).
// clang-format off
// The model takes volatile as relaxed in the system's scope. C++ does not, so it is kept apart.
#define IR_ORDERS(X) \
  X(ORDER_WEAK, "weak") X(ORDER_VOLATILE, "volatile") X(ORDER_RELAXED, "relaxed") \
  X(ORDER_ACQUIRE, "acquire") X(ORDER_RELEASE, "release") X(ORDER_ACQ_REL, "acq_rel") \
  X(ORDER_SC, "sc")

// Each contains those before it. What is weak has none.
#define IR_SCOPES(X) \
  X(SCOPE_NONE, "none") X(SCOPE_BLOCK, "cta") X(SCOPE_CLUSTER, "cluster") X(SCOPE_DEVICE, "gpu") \
  X(SCOPE_SYSTEM, "sys")

// The path to memory. ld.global.nc takes that of textures.
#define IR_PROXIES(X) \
  X(PROXY_GENERIC, "generic") X(PROXY_ASYNC, "async") X(PROXY_ALIAS, "alias") \
  X(PROXY_TEXTURE, "texture") X(PROXY_SURFACE, "surface")

// A fence with ROLE_MBARRIER orders only mbarrier.init. One with ROLE_IMPLIED is not in the PTX: it
// follows an acquiring load or precedes a releasing store, and has that one's order and scope.
#define IR_ROLES(X) \
  X(ROLE_ORDINARY, "ordinary") X(ROLE_MBARRIER, "mbarrier") X(ROLE_ASYNC_COPY, "async_copy") \
  X(ROLE_IMPLIED, "implied")
// clang-format on

#define IR_ENUMERATOR(name, spelling) name,
typedef enum { IR_ORDERS(IR_ENUMERATOR) } IrOrder;
typedef enum { IR_SCOPES(IR_ENUMERATOR) } IrScope;
typedef enum { IR_PROXIES(IR_ENUMERATOR) } IrProxy;
typedef enum { IR_ROLES(IR_ENUMERATOR) } IrRole;
#undef IR_ENUMERATOR

typedef struct {
  IrOrder order : 8;
  IrScope scope : 8;
  IrProxy proxy : 8; // of an IR_PROXY_FENCE, the one that it orders with the generic proxy
  IrRole role : 8;
} IrOrdering;

static inline bool ir_acquires(IrOrdering ordering) {
  return ordering.order == ORDER_ACQUIRE || ordering.order >= ORDER_ACQ_REL;
}

static inline bool ir_releases(IrOrdering ordering) { return ordering.order >= ORDER_RELEASE; }

#endif
