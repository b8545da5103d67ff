# CUEMU_TRY_CBLAS(HEADER, LIBS): takes these, if nothing has served yet and they do.
AC_DEFUN([CUEMU_TRY_CBLAS], [
  AS_IF([test -z "$cuemu_cblas_header"], [
    cuemu_saved=$LIBS
    LIBS="$2 $LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <$1>]], [[return cblas_sdot(0, 0, 1, 0, 1) > 0;]])],
      [cuemu_cblas_header="$1" CBLAS_LIBS="$2"])
    LIBS=$cuemu_saved
  ])
])

# cuBLAS computes with the system's CBLAS on the emulator. Without one it works only on a GPU.
AC_DEFUN([CUEMU_CBLAS], [
  AC_ARG_WITH([cblas], [AS_HELP_STRING([--with-cblas=LIBS],
    [link cuBLAS's emulation with these, or with "no" leave it out (default: search)])])
  AC_MSG_CHECKING([for a CBLAS])
  cuemu_cblas_header=
  AS_CASE([$with_cblas], [no], [], [''|yes], [
    # Accelerate.h would bring in much of macOS, with types such as Handle that clash with ours.
    cuemu_accelerate=`xcrun --show-sdk-path 2>/dev/null`/System/Library/Frameworks/Accelerate.framework
    CUEMU_TRY_CBLAS([$cuemu_accelerate/Frameworks/vecLib.framework/Headers/cblas.h],
      [-framework Accelerate])
    for cuemu_libs in -lopenblas -lflexiblas -lcblas -lblas; do
      for cuemu_header in cblas.h openblas/cblas.h flexiblas/cblas.h; do
        CUEMU_TRY_CBLAS([$cuemu_header], [$cuemu_libs])
      done
    done
  ], [CUEMU_TRY_CBLAS([cblas.h], [$with_cblas])])
  AC_MSG_RESULT([${CBLAS_LIBS:-no}])
  AS_IF([test -n "$cuemu_cblas_header"], [cuemu_has_cblas=1], [
    cuemu_has_cblas=0
    AS_CASE([$with_cblas], [no], [],
      [''], [AC_MSG_WARN([cuBLAS will not work on the emulator; install OpenBLAS for that])],
      [AC_MSG_ERROR([--with-cblas was given, but no CBLAS links; see config.log])])
  ])
  AC_DEFINE_UNQUOTED([HAVE_CBLAS], [$cuemu_has_cblas], [1 if cuBLAS works on the emulator.])
  AC_DEFINE_UNQUOTED([CBLAS_HEADER], [<${cuemu_cblas_header:-cblas.h}>], [Declares CBLAS.])
  AM_CONDITIONAL([HAVE_CBLAS], [test $cuemu_has_cblas = 1])
  AC_SUBST([CBLAS_LIBS])
])
