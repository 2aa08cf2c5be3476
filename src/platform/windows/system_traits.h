/* system_traits.h: Windows's answers to platform/traits.h. */
#pragma once

enum { SYSTEM_HAS_WINDOWS_NAMES = 1, SYSTEM_IGNORES_CASE = 1, SYSTEM_SHELL_EXPANDS_GLOBS = 0 };

/* WINDOWSFONTDIR comes first, because reading it loads the function that the others need. */
#define SYSTEM_FONT_FOLDERS                                                                        \
    "<dir>WINDOWSFONTDIR</dir><dir>WINDOWSUSERFONTDIR</dir>"                                       \
    "<cachedir>LOCAL_APPDATA_FONTCONFIG_CACHE</cachedir>"

#define PRINTF_DIALECT gnu_printf
/* There is no stack of sections, and the compiler expects to be back among the code. */
#define ASSEMBLY_ENTER_CONSTANTS ".section .rdata,\"dr\""
#define ASSEMBLY_LEAVE_CONSTANTS ".text"
