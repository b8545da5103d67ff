// Chooses among the builds of simd/.
#include "config.h"

#include <pthread.h>

#include "backend-emu/exec/handlers.h"
#include "support/message.h"
#include "support/settings.h"

extern const SimdHandlers simd_handlers_portable, simd_handlers_avx2, simd_handlers_avx512;

static const SimdHandlers *chosen;

static void choose(void) {
#ifdef HAVE_X86_SIMD
  bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
              __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
#endif
  const struct {
    const char *name;
    const SimdHandlers *handlers;
    bool usable;
  } best_first[] = {
#ifdef HAVE_X86_SIMD
      {"avx512", &simd_handlers_avx512, avx512},
      {"avx2", &simd_handlers_avx2, avx2},
#endif
      {"portable", &simd_handlers_portable, true},
  };
  size_t best = 0;
  while (!best_first[best].usable) best++;
  chosen = best_first[best].handlers;
  if (setting_is(SETTING_SIMD, "auto")) return;
  for (size_t i = best; i < COUNT_OF(best_first); i++) {
    if (!setting_is(SETTING_SIMD, best_first[i].name)) continue;
    chosen = best_first[i].handlers;
    return;
  }
  message(MESSAGE_WARNING, "CUEMU_SIMD asks for %s, which this CPU lacks; using %s",
          setting_text(SETTING_SIMD), best_first[best].name);
}

const SimdHandlers *simd_handlers(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, choose);
  return chosen;
}
