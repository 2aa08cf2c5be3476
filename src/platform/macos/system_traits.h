/* system_traits.h: macOS's answers to platform/traits.h. */
#pragma once

enum { SYSTEM_HAS_WINDOWS_NAMES = 0, SYSTEM_IGNORES_CASE = 1, SYSTEM_SHELL_EXPANDS_GLOBS = 1 };

#define SYSTEM_FONT_FOLDERS                                                                        \
    "<dir>/System/Library/Fonts</dir><dir>/Library/Fonts</dir><dir>~/Library/Fonts</dir>"          \
    "<cachedir>~/Library/Caches/tmrender</cachedir>"

#define PRINTF_DIALECT printf
/* The linker would drop the bytes after a label that no code names, such as a string's NUL. */
#define ASSEMBLY_ENTER_CONSTANTS ".pushsection __TEXT,__embedded,regular,no_dead_strip"
#define ASSEMBLY_LEAVE_CONSTANTS ".popsection"

/* The member of struct stat that has the time of the last change. */
#define STAT_CHANGE_TIME st_ctimespec
