# What cuemu-cc and cuemu need to know about this system.
AC_DEFUN([CUEMU_TOOLCHAIN], [
  AS_CASE([$host_os], [darwin*], [cuemu_on_macos=1], [cuemu_on_macos=0])
  AC_DEFINE_UNQUOTED([ON_MACOS], [$cuemu_on_macos], [1 where programs are linked by Apple's tools.])
  AC_CHECK_MEMBERS([struct stat.st_ctimespec], [], [], [[#include <sys/stat.h>]])
  AC_CONFIG_FILES([cuemu.pc:cc/cuemu.pc.in])
])
