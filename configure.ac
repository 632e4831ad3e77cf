AC_PREREQ([2.69])
AC_INIT([sortstep], [0.2.0])
AC_CONFIG_SRCDIR([src/base/record.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB

AC_SEARCH_LIBS([dlopen], [dl])
PKG_CHECK_MODULES([DEPS], [libzstd libxxhash jansson libpcre2-8])
# Berkeley DB is loaded only by a step that has an indexed file, so nothing is linked with it.
AC_CHECK_HEADER([db.h], [], [AC_MSG_ERROR([db.h of Berkeley DB is missing; in Debian it is in libdb-dev])])
# Likewise ICU, for a step that has a Unicode field.
AC_CHECK_HEADER([unicode/ucol.h], [], [AC_MSG_ERROR([unicode/ucol.h of ICU is missing; in Debian it is in libicu-dev])])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

SORTSTEP_JEMALLOC
SORTSTEP_WARNINGS

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
