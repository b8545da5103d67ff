# The library's threads and fault handler last as long as the process, so dlclose must not unmap it.
AC_DEFUN([CUEMU_RUNTIME], [
  AC_MSG_CHECKING([whether the linker accepts -z nodelete])
  cuemu_saved=$LDFLAGS
  LDFLAGS="$LDFLAGS -Wl,-z,nodelete"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([], [])],
    [AC_MSG_RESULT([yes]); RUNTIME_LDFLAGS=-Wl,-z,nodelete], [AC_MSG_RESULT([no])])
  LDFLAGS=$cuemu_saved
  AC_SUBST([RUNTIME_LDFLAGS])
  dnl macOS has had it only since version 15.
  AC_CHECK_FUNCS([at_quick_exit])
])
