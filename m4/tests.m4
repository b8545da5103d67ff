# Check is optional: without it only the unit tests are left out.
AC_DEFUN([CUEMU_TESTS], [
  PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
  AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
])
