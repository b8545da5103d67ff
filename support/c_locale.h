// The program may have set a locale with a decimal comma, which must change nothing that we write
// or parse. text_printf sees to that itself.
#ifndef CUEMU_SUPPORT_C_LOCALE_H
#define CUEMU_SUPPORT_C_LOCALE_H

#include <locale.h>
#include <stdatomic.h>

#ifdef __APPLE__
#include <xlocale.h>
#endif

// Puts this thread in the C locale. Give the result to uselocale to undo that.
static inline locale_t use_c_locale(void) {
  static _Atomic(locale_t) plain;
  if (!plain) plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  return uselocale(plain);
}

#endif
