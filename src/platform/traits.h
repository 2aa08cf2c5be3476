/* traits.h: the facts in which systems differ. Each has a system_traits.h in its folder, which the
 * Makefile puts on the search path, and which defines:
 *
 *   SYSTEM_HAS_WINDOWS_NAMES   Backslashes separate folders, there are drives, and some names and
 *                              characters are forbidden.
 *   SYSTEM_IGNORES_CASE        Names that differ only in letter case are, as a rule, one file.
 *   SYSTEM_SHELL_EXPANDS_GLOBS A program need not expand *.tmx itself.
 *   SYSTEM_FONT_FOLDERS        fontconfig's elements for the fonts and its cache, for use where it
 *                              has no configuration file.
 *   PRINTF_DIALECT             The compiler's name for the formats of C99's printf().
 *   ASSEMBLY_ENTER_CONSTANTS, ASSEMBLY_LEAVE_CONSTANTS
 *                              The assembler's directives round read-only data. */
#pragma once

#include "system_traits.h"
