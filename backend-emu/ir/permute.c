// prmt with a constant selector, as shifts and masks. Compilers pack and unpack small types with
// it.
#include "backend-emu/ir/lowering.h"

enum { BYTES = 4, COPIES_OF_SIGNS = 0x8888 };

// The masked bytes of a value that has been moved up by `distance` bytes, or down if that is
// negative.
static IrValueId moved_bytes(Lowering *l, IrValueId value, int distance, u32 mask) {
  u32 bits = 8 * (u32)(distance < 0 ? -distance : distance);
  if (bits)
    value = COMPUTE(l, distance < 0 ? OP_shr_b32 : OP_shl_b32, value, ir_constant(l, false, bits));
  if (mask == (distance < 0 ? ~0U >> bits : ~0U << bits)) return value;
  return COMPUTE(l, OP_and_b32, value, ir_constant(l, false, mask));
}

IrValueId ir_permute(Lowering *l, const IrValueId inputs[MAX_ARITY]) {
  uint64_t selectors;
  if (l->watch.instructions || !ir_is_known(l, inputs[2], &selectors) ||
      selectors & COPIES_OF_SIGNS)
    return ir_compute(l, OP_prmt_b32, inputs);
  IrValueId result = 0;
  for (int source = 0; source < 2; source++) {
    for (int distance = 1 - BYTES; distance < BYTES; distance++) {
      u32 mask = 0;
      for (int byte = 0; byte < BYTES; byte++) {
        int selector = (int)(selectors >> 4 * byte & 7);
        if (selector / BYTES == source && byte - selector % BYTES == distance)
          mask |= 0xffU << 8 * byte;
      }
      if (!mask) continue;
      IrValueId part = moved_bytes(l, inputs[source], distance, mask);
      result = result ? COMPUTE(l, OP_or_b32, result, part) : part;
    }
  }
  return result;
}
