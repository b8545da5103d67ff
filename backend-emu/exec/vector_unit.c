// Chooses among the builds of simd/.
#include "config.h"

#include <pthread.h>

#include "backend-emu/exec/handlers.h"
#include "support/message.h"
#include "support/settings.h"

extern const SimdHandlers simd_handlers_portable, simd_handlers_avx2, simd_handlers_avx512;

static const VectorUnit best_first[] = {
#ifdef HAVE_X86_SIMD
    {"avx512", &simd_handlers_avx512, 16, (const char *const[]){AVX512_CFLAGS NULL}},
    {"avx2", &simd_handlers_avx2, 8, (const char *const[]){AVX2_CFLAGS NULL}},
#endif
    {"portable", &simd_handlers_portable, 4, (const char *const[]){NULL}},
};

#ifdef HAVE_X86_SIMD
#include <cpuid.h>

// Before version 19, clang's __builtin_cpu_supports does not know this one.
static bool has_f16c(void) {
  unsigned eax, ebx, ecx, edx;
  return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && ecx & bit_F16C;
}
#endif

static const VectorUnit *best_usable(void) {
#ifdef HAVE_X86_SIMD
  bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
              __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") && has_f16c();
  bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  return best_first + !avx512 + !avx2;
#else
  return best_first;
#endif
}

static const VectorUnit *chosen;

static void choose(void) {
  chosen = best_usable();
  if (setting_is(SETTING_SIMD, "auto")) return;
  for (const VectorUnit *unit = chosen; unit < best_first + COUNT_OF(best_first); unit++) {
    if (!setting_is(SETTING_SIMD, unit->name)) continue;
    chosen = unit;
    return;
  }
  message(MESSAGE_WARNING, "CUEMU_SIMD asks for %s, which this CPU lacks; using %s",
          setting_text(SETTING_SIMD), chosen->name);
}

const VectorUnit *vector_unit(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, choose);
  return chosen;
}
