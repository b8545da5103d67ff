// The reports to an observer that take work for each lane.
#include "backend-emu/exec/simd/simd.h"

static const Step *report_access(Warp *w, const Step *step) {
  const IrOp *op = step->op;
  _Alignas(ROW_ALIGNMENT) u64 addresses[WARP_LANES];
  u64 origin = get_lane(w, step->row[IR_BASE], true, 0) + step->offset, scale = step->scale;
  if (is_wide(w->kernel, op->in[IR_INDEX])) {
    const u64 *indices = row_at(w, step->row[IR_INDEX]);
    FOR_ALL_LANES (lane) addresses[lane] = origin + indices[lane] * scale;
  } else {
    const s32 *indices = row_at(w, step->row[IR_INDEX]);
    u64 kept = (u64)(s64)step->index_sign | UINT32_MAX;
    FOR_ALL_LANES (lane) addresses[lane] = origin + ((u64)(s64)indices[lane] & kept) * scale;
  }
  AccessKind kind = op->kind == IR_LOAD    ? ACCESS_LOAD
                    : op->kind == IR_STORE ? ACCESS_STORE
                                           : ACCESS_ATOMIC;
  Reply reply = {0};
  exec_observer->access(&(AccessEvent){.warp = warp_event(w, op, w->active),
                                       .kind = kind,
                                       .size = (uint32_t)op->access.size * op->access.count,
                                       .addresses = addresses,
                                       .object = region_for(w, addresses[first_lane(w->active)]),
                                       .reply = &reply});
  return reply.refused || reply.follow ? obey_reply(w, step, reply) : step + 1;
}

static const Step *report_branch(Warp *w, const Step *step) {
  WarpEvent event = warp_event(w, step->op, w->active);
  exec_observer->branch(&event, (true_lanes(row_at(w, step->row[0])) ^ step->flip) & w->active);
  return step + 1;
}

const WatchHandlers SIMD_NAME(watch_handlers) = {report_access, report_branch};
