# CUEMU_TRY_FLAGS(VARIABLE, FLAGS): appends each of FLAGS that the compiler takes.
AC_DEFUN([CUEMU_TRY_FLAGS], [
  for cuemu_flag in $2; do
    AC_MSG_CHECKING([whether $CC accepts $cuemu_flag])
    cuemu_saved=$CFLAGS
    CFLAGS="$CFLAGS -Werror $cuemu_flag"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int probe;])],
      [AC_MSG_RESULT([yes]); $1="$$1 $cuemu_flag"], [AC_MSG_RESULT([no])])
    CFLAGS=$cuemu_saved
  done
])

AC_DEFUN([CUEMU_COMPILER_FLAGS], [
  AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
  # Contraction would change the last bit of an emulated instruction. Registers and device memory
  # are read under many types, hence no strict aliasing.
  PROJECT_CFLAGS="-std=gnu11 -pthread -fvisibility=hidden -ffp-contract=off -fno-strict-aliasing"
  # A plain char is unsigned on ARM under Linux. This makes every system alike.
  PROJECT_CFLAGS="$PROJECT_CFLAGS -fsigned-char"
  PROJECT_CFLAGS="$PROJECT_CFLAGS -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes"
  AS_IF([test "$enable_werror" = yes], [PROJECT_CFLAGS="$PROJECT_CFLAGS -Werror"])
  AC_SUBST([PROJECT_CFLAGS])
])

# CUEMU_DEFINE_WORDS(VARIABLE, DESCRIPTION): its words as C strings, each followed by a comma.
AC_DEFUN([CUEMU_DEFINE_WORDS], [
  AC_DEFINE_UNQUOTED([$1], [`printf '"%s", ' $$1`], [$2])
])

# The interpreter's inner loops are built once for each vector unit and chosen at run time.
AC_DEFUN([CUEMU_SIMD], [
  # The user's -O2 comes last on the command line, so gcc's vectoriser is asked for by name.
  CUEMU_TRY_FLAGS([SIMD_CFLAGS], [-ftree-vectorize -fvect-cost-model=dynamic -fpeel-loops dnl
    -fno-tree-loop-distribute-patterns -fno-math-errno -fno-trapping-math -fno-stack-protector dnl
    -Wno-pass-failed])
  AC_ARG_ENABLE([avx], [AS_HELP_STRING([--disable-avx], [build only the portable interpreter])])
  AS_CASE([$host_cpu.$enable_avx], [x86_64.|x86_64.yes], [
    cuemu_x86=yes
    AC_DEFINE([HAVE_X86_SIMD], [1], [Define to build the AVX2 and AVX-512 interpreters.])
    AVX2_CFLAGS="-mavx2 -mfma -mf16c -mbmi -mbmi2 -mpopcnt"
    AVX512_CFLAGS="$AVX2_CFLAGS -mavx512f -mavx512dq -mavx512bw -mavx512vl"
    CUEMU_TRY_FLAGS([AVX512_CFLAGS], [-mprefer-vector-width=512])
    CUEMU_DEFINE_WORDS([AVX2_CFLAGS], [What compiled kernels need for AVX2.])
    CUEMU_DEFINE_WORDS([AVX512_CFLAGS], [What compiled kernels need for AVX-512.])
  ])
  AM_CONDITIONAL([X86_SIMD], [test "$cuemu_x86" = yes])
  AC_SUBST([SIMD_CFLAGS])
  AC_SUBST([AVX2_CFLAGS])
  AC_SUBST([AVX512_CFLAGS])
])
