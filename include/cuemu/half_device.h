/* What a 16-bit format has on the device alone: fused products, math, shuffles and atomics. Only
 * for half_format.h. __ldg and its kin take any type already. */

#define CUEMU_FUSED(name, T, opcode, Bits, constraint)                                             \
  CUEMU_DEVICE_HALF T name(T a, T b, T c) {                                                        \
    Bits result;                                                                                   \
    __asm__(opcode " %0, %1, %2, %3;"                                                              \
            : "=" constraint(result)                                                               \
            : constraint(__builtin_bit_cast(Bits, a)), constraint(__builtin_bit_cast(Bits, b)),    \
              constraint(__builtin_bit_cast(Bits, c)));                                            \
    return __builtin_bit_cast(T, result);                                                          \
  }

#define CUEMU_SHUFFLE(name, Lane, T, Bits)                                                         \
  CUEMU_DEVICE_HALF T name(unsigned mask, T value, Lane lane, int width = CUEMU_WARP_SIZE) {       \
    return __builtin_bit_cast(                                                                     \
        T, (Bits)name(mask, (unsigned)__builtin_bit_cast(Bits, value), lane, width));              \
  }

#define CUEMU_DEVICE_FUNCTIONS(T, count, type, Bits, constraint)                                   \
  CUEMU_FUSED(__hfma##count, T, "fma.rn." type, Bits, constraint)                                  \
  CUEMU_FUSED(__hfma##count##_relu, T, "fma.rn.relu." type, Bits, constraint)                      \
  CUEMU_DEVICE_HALF T __hfma##count##_sat(T a, T b, T c) {                                         \
    return cuemu_detail::saturated(__hfma##count(a, b, c));                                        \
  }                                                                                                \
  CUEMU_SHUFFLE(__shfl_sync, int, T, Bits)                                                         \
  CUEMU_SHUFFLE(__shfl_up_sync, unsigned, T, Bits)                                                 \
  CUEMU_SHUFFLE(__shfl_down_sync, unsigned, T, Bits)                                               \
  CUEMU_SHUFFLE(__shfl_xor_sync, int, T, Bits)                                                     \
  CUEMU_DEVICE_HALF T atomicAdd(T *address, T value) {                                             \
    Bits old;                                                                                      \
    __asm__ __volatile__("atom.add.noftz." type " %0, [%1], %2;"                                   \
                         : "=" constraint(old)                                                     \
                         : "l"(address), constraint(__builtin_bit_cast(Bits, value))               \
                         : "memory");                                                              \
    return __builtin_bit_cast(T, old);                                                             \
  }
CUEMU_DEVICE_FUNCTIONS(CUEMU_HALF, , CUEMU_HALF_PTX, unsigned short, "h")
CUEMU_DEVICE_FUNCTIONS(CUEMU_PAIR, 2, CUEMU_HALF_PTX "x2", unsigned, "r")

/* Each pair is a complex number. */
CUEMU_DEVICE_HALF CUEMU_PAIR __hcmadd(CUEMU_PAIR a, CUEMU_PAIR b, CUEMU_PAIR c) {
  return CUEMU_PAIR(__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
                    __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)));
}

#define CUEMU_MATH(name, in_float)                                                                 \
  CUEMU_DEVICE_HALF CUEMU_HALF h##name(CUEMU_HALF a) {                                             \
    return CUEMU_NARROW(in_float(CUEMU_WIDEN(a)));                                                 \
  }                                                                                                \
  CUEMU_DEVICE_HALF CUEMU_PAIR h2##name(CUEMU_PAIR a) {                                            \
    return CUEMU_PAIR(h##name(a.x), h##name(a.y));                                                 \
  }
CUEMU_MATH(ceil, ceilf)
CUEMU_MATH(floor, floorf)
CUEMU_MATH(rint, rintf)
CUEMU_MATH(trunc, truncf)
CUEMU_MATH(rcp, __frcp_rn)
CUEMU_MATH(sqrt, sqrtf)
CUEMU_MATH(rsqrt, rsqrtf)
CUEMU_MATH(exp, expf)
CUEMU_MATH(exp2, exp2f)
CUEMU_MATH(exp10, exp10f)
CUEMU_MATH(log, logf)
CUEMU_MATH(log2, log2f)
CUEMU_MATH(log10, log10f)
CUEMU_MATH(sin, sinf)
CUEMU_MATH(cos, cosf)
CUEMU_MATH(tanh, tanhf)
CUEMU_MATH(tanh_approx, tanhf)

#undef CUEMU_FUSED
#undef CUEMU_SHUFFLE
#undef CUEMU_DEVICE_FUNCTIONS
#undef CUEMU_MATH
