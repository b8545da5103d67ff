/* Integer intrinsics: bit counts, permutations, wide and narrow products, averages. */
#ifndef CUEMU_INTEGER_INTRINSICS_H
#define CUEMU_INTEGER_INTRINSICS_H

#include "instruction.h"

CUEMU_DEVICE_INLINE int __popc(unsigned x) { return __builtin_popcount(x); }
CUEMU_DEVICE_INLINE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
CUEMU_DEVICE_INLINE int __ffs(int x) { return __builtin_ffs(x); }
CUEMU_DEVICE_INLINE int __ffsll(long long x) { return __builtin_ffsll(x); }
CUEMU_DEVICE_INLINE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
CUEMU_DEVICE_INLINE unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}
CUEMU_DEVICE_INLINE unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
CUEMU_DEVICE_INLINE unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
CUEMU_DEVICE_INLINE unsigned long long __nv_bswap64(unsigned long long x) {
  return __builtin_bswap64(x);
}

CUEMU_INSTRUCTION1(__clz, "clz.b32", s32, s32)
CUEMU_INSTRUCTION1(__clzll, "clz.b64", s32, s64)
CUEMU_INSTRUCTION2(__mul24, "mul24.lo.s32", s32, s32, s32)
CUEMU_INSTRUCTION2(__umul24, "mul24.lo.u32", u32, u32, u32)
CUEMU_INSTRUCTION2(__mulhi, "mul.hi.s32", s32, s32, s32)
CUEMU_INSTRUCTION2(__umulhi, "mul.hi.u32", u32, u32, u32)
CUEMU_INSTRUCTION2(__mul64hi, "mul.hi.s64", s64, s64, s64)
CUEMU_INSTRUCTION2(__umul64hi, "mul.hi.u64", u64, u64, u64)
CUEMU_INSTRUCTION3(__sad, "sad.s32", u32, s32, s32, u32)
CUEMU_INSTRUCTION3(__usad, "sad.u32", u32, u32, u32, u32)
CUEMU_INSTRUCTION3(__fns, "fns.b32", u32, u32, u32, s32)
CUEMU_INSTRUCTION3(__funnelshift_l, "shf.l.wrap.b32", u32, u32, u32, u32)
CUEMU_INSTRUCTION3(__funnelshift_lc, "shf.l.clamp.b32", u32, u32, u32, u32)
CUEMU_INSTRUCTION3(__funnelshift_r, "shf.r.wrap.b32", u32, u32, u32, u32)
CUEMU_INSTRUCTION3(__funnelshift_rc, "shf.r.clamp.b32", u32, u32, u32, u32)

/* prmt gives the fourth bit of each selector a meaning; __byte_perm does not. */
CUEMU_DEVICE_INLINE unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
  return (unsigned)__nvvm_prmt((int)x, (int)y, (int)(selectors & 0x7777));
}

/* Averages that cannot overflow, rounded down and up. */
CUEMU_DEVICE_INLINE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
CUEMU_DEVICE_INLINE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
CUEMU_DEVICE_INLINE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
CUEMU_DEVICE_INLINE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

#endif
