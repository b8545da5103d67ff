// The files of this folder are compiled once for each vector unit, which SIMD_UNIT names. They are
// plain C for the compiler to vectorise; only turning comparisons into lane masks needs intrinsics.
#ifndef CUEMU_EXEC_SIMD_SIMD_H
#define CUEMU_EXEC_SIMD_SIMD_H

#include "backend-emu/exec/handlers.h"

#ifdef __AVX2__
#include <immintrin.h>
#elif defined __aarch64__
#include <arm_neon.h>
#endif

#ifndef SIMD_UNIT
#define SIMD_UNIT portable
#endif
#define SIMD_JOIN(name, unit) name##_##unit
#define SIMD_EXPAND(name, unit) SIMD_JOIN(name, unit)
#define SIMD_NAME(name) SIMD_EXPAND(name, SIMD_UNIT)

extern Handler *const SIMD_NAME(compute_handlers)[OPERATION_COUNT];
extern const AccessHandlers SIMD_NAME(access_handlers);
extern const LaneHandlers SIMD_NAME(lane_handlers);
extern const WatchHandlers SIMD_NAME(watch_handlers);
extern const Movers SIMD_NAME(movers);
Handler SIMD_NAME(run_matrix);
Handler *SIMD_NAME(choose_tile_mover)(const IrOp *op);
u32 SIMD_NAME(sample_inside)(Warp *w, const IrOp *op, const Texture *texture, const Region *region);
extern const SimdHandlers SIMD_NAME(simd_handlers);

// Handlers jump straight to one another. The compiler may make that a call, so code.c bounds how
// many follow each other before one returns.
#define GO_ON(w, step) return (step)[1].run(w, (step) + 1)

#define UNROLLED _Pragma("GCC unroll 16")
#define ROLLED _Pragma("GCC unroll 1")

// A result may share its row with an operand, but no lane reads another's, so loops can vectorise.
#ifdef __clang__
#define LANES_ARE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define LANES_ARE_INDEPENDENT _Pragma("GCC ivdep")
#endif

// The logarithm of a size or a count, as a constant.
#define SIZE_CLASS(n) ((n) == 8 ? 3 : (n) / 2)

// Makes the compiler reload a row of 32-bit indices from memory, which is faster than extracting
// them from vector registers.
#define KEEP_IN_MEMORY(row) __asm__("" : "+m"(*(u32(*)[WARP_LANES])(row)))

#define FOUR_LANES(f, from) f(from), f((from) + 1), f((from) + 2), f((from) + 3)
#if defined __AVX512F__
enum { VECTOR_BYTES = 64 };
#define EACH_NARROW_LANE(f) FOUR_LANES(f, 0), FOUR_LANES(f, 4), FOUR_LANES(f, 8), FOUR_LANES(f, 12)
#elif defined __AVX2__
enum { VECTOR_BYTES = 32 };
#define EACH_NARROW_LANE(f) FOUR_LANES(f, 0), FOUR_LANES(f, 4)
#else
enum { VECTOR_BYTES = 16 };
#define EACH_NARROW_LANE(f) FOUR_LANES(f, 0)
#endif
enum { NARROW_LANES = VECTOR_BYTES / sizeof(u32), WIDE_LANES = VECTOR_BYTES / sizeof(u64) };

typedef u32 NarrowVector __attribute__((vector_size(VECTOR_BYTES)));
typedef u64 WideVector __attribute__((vector_size(VECTOR_BYTES)));

#define EACH_LANE(f)                                                                               \
  f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), f(13), f(14),   \
      f(15), f(16), f(17), f(18), f(19), f(20), f(21), f(22), f(23), f(24), f(25), f(26), f(27),   \
      f(28), f(29), f(30), f(31)
#define LANE_BIT(lane) (1U << (lane))
static const _Alignas(ROW_ALIGNMENT) u32 narrow_bits[]
    __attribute__((unused)) = {EACH_LANE(LANE_BIT)};
static const _Alignas(ROW_ALIGNMENT) u64 wide_bits[]
    __attribute__((unused)) = {EACH_LANE(LANE_BIT)};
static const _Alignas(ROW_ALIGNMENT) u32 narrow_numbers[] __attribute__((unused)) = {EACH_LANE()};
static const _Alignas(ROW_ALIGNMENT) u64 wide_numbers[] __attribute__((unused)) = {EACH_LANE()};

// LaneFlags hold one vector's comparison results, for the lanes from `first` on. A warp's are
// joined by |, and lanes_of turns them into a mask.
#ifdef __AVX2__
typedef u32 LaneFlags;

LANE_INLINE u32 lanes_of(LaneFlags flags) { return flags; }

LANE_INLINE LaneFlags narrow_signs(NarrowVector a, unsigned first) {
#ifdef __AVX512F__
  return (u32)_mm512_movepi32_mask((__m512i)a) << first;
#else
  return (u32)_mm256_movemask_ps((__m256)a) << first;
#endif
}

LANE_INLINE LaneFlags narrow_equal(NarrowVector a, NarrowVector b, unsigned first) {
#ifdef __AVX512F__
  return (u32)_mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b) << first;
#else
  return narrow_signs((NarrowVector)(a == b), first);
#endif
}

LANE_INLINE LaneFlags wide_equal(WideVector a, WideVector b, unsigned first) {
#ifdef __AVX512F__
  return (u32)_mm512_cmpeq_epi64_mask((__m512i)a, (__m512i)b) << first;
#else
  return (u32)_mm256_movemask_pd((__m256d)(a == b)) << first;
#endif
}
#else
// NEON cannot gather a bit from each lane, so the bits stay in a vector until a warp's are all
// there.
typedef NarrowVector LaneFlags;

LANE_INLINE u32 lanes_of(LaneFlags flags) {
#ifdef __aarch64__
  return vaddvq_u32((uint32x4_t)flags);
#else
  return flags[0] | flags[1] | flags[2] | flags[3];
#endif
}

LANE_INLINE LaneFlags narrow_signs(NarrowVector a, unsigned first) {
  return -(a >> 31) & *(const NarrowVector *)&narrow_bits[first];
}

LANE_INLINE LaneFlags narrow_equal(NarrowVector a, NarrowVector b, unsigned first) {
  return (NarrowVector)(a == b) & *(const NarrowVector *)&narrow_bits[first];
}

LANE_INLINE LaneFlags wide_equal(WideVector a, WideVector b, unsigned first) {
  return (LaneFlags)((WideVector)(a == b) & *(const WideVector *)&wide_bits[first]);
}
#endif

LANE_INLINE u32 true_lanes(const u32 *predicates) {
  LaneFlags flags = {0};
#pragma GCC unroll 8
  for (unsigned lane = 0; lane < WARP_LANES; lane += NARROW_LANES)
    flags |= narrow_signs(*(const NarrowVector *)&predicates[lane], lane);
  return lanes_of(flags);
}

#endif
