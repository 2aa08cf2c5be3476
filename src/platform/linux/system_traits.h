/* system_traits.h: Linux's answers to platform/traits.h. */
#pragma once

enum { SYSTEM_HAS_WINDOWS_NAMES = 0, SYSTEM_IGNORES_CASE = 0, SYSTEM_SHELL_EXPANDS_GLOBS = 1 };

#define SYSTEM_FONT_FOLDERS                                                                        \
    "<dir>/usr/share/fonts</dir><dir>/usr/local/share/fonts</dir>"                                 \
    "<dir prefix='xdg'>fonts</dir><cachedir prefix='xdg'>fontconfig</cachedir>"

#define PRINTF_DIALECT printf
#define ASSEMBLY_ENTER_CONSTANTS ".pushsection .rodata"
#define ASSEMBLY_LEAVE_CONSTANTS ".popsection"

/* The member of struct stat that has the time of the last change. */
#define STAT_CHANGE_TIME st_ctim
