/* traits.h: the facts in which systems differ.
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

#if defined _WIN32

enum { SYSTEM_HAS_WINDOWS_NAMES = 1, SYSTEM_IGNORES_CASE = 1, SYSTEM_SHELL_EXPANDS_GLOBS = 0 };

/* WINDOWSFONTDIR comes first, because reading it loads the function that the others need. */
#define SYSTEM_FONT_FOLDERS                                                                        \
    "<dir>WINDOWSFONTDIR</dir><dir>WINDOWSUSERFONTDIR</dir>"                                       \
    "<cachedir>LOCAL_APPDATA_FONTCONFIG_CACHE</cachedir>"

#define PRINTF_DIALECT gnu_printf
/* There is no stack of sections, and the compiler expects to be back among the code. */
#define ASSEMBLY_ENTER_CONSTANTS ".section .rdata,\"dr\""
#define ASSEMBLY_LEAVE_CONSTANTS ".text"

#elif defined __APPLE__

enum { SYSTEM_HAS_WINDOWS_NAMES = 0, SYSTEM_IGNORES_CASE = 1, SYSTEM_SHELL_EXPANDS_GLOBS = 1 };

#define SYSTEM_FONT_FOLDERS                                                                        \
    "<dir>/System/Library/Fonts</dir><dir>/Library/Fonts</dir><dir>~/Library/Fonts</dir>"          \
    "<cachedir>~/Library/Caches/tmrender</cachedir>"

#define PRINTF_DIALECT printf
/* The linker would drop the bytes after a label that no code names, such as a string's NUL. */
#define ASSEMBLY_ENTER_CONSTANTS ".pushsection __TEXT,__embedded,regular,no_dead_strip"
#define ASSEMBLY_LEAVE_CONSTANTS ".popsection"

#else

enum { SYSTEM_HAS_WINDOWS_NAMES = 0, SYSTEM_IGNORES_CASE = 0, SYSTEM_SHELL_EXPANDS_GLOBS = 1 };

#define SYSTEM_FONT_FOLDERS                                                                        \
    "<dir>/usr/share/fonts</dir><dir>/usr/local/share/fonts</dir>"                                 \
    "<dir prefix='xdg'>fonts</dir><cachedir prefix='xdg'>fontconfig</cachedir>"

#define PRINTF_DIALECT printf
#define ASSEMBLY_ENTER_CONSTANTS ".pushsection .rodata"
#define ASSEMBLY_LEAVE_CONSTANTS ".popsection"

#endif
