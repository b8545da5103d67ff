# Check is optional: without it only the unit tests are left out.
AC_DEFUN([CUEMU_TESTS], [
  PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
  AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
  AC_ARG_ENABLE([long-tests],
    [AS_HELP_STRING([--disable-long-tests], [let make check run only a small selection])])
  AM_CONDITIONAL([LONG_TESTS], [test "$enable_long_tests" != no])
])
