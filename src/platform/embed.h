/* embed.h: builds a file into the program. The Makefile must name it as a prerequisite of the
 * object, since the compiler's own dependency lists leave it out. */
#pragma once

#include "platform/traits.h"

/* Declares NAME_start and NAME_end round the file's bytes. A NUL follows them, so text is a string.
 * A relative `path` starts from the project's root. */
#define EMBED(name, path)                                                                          \
    __asm__(ASSEMBLY_ENTER_CONSTANTS "\n"                                                          \
                                     ".balign 16\n" #name "_start:\n"                              \
                                     ".incbin \"" path "\"\n" #name "_end:\n"                      \
                                     ".byte 0\n" ASSEMBLY_LEAVE_CONSTANTS);                        \
    extern const unsigned char name##_start[] __asm__(#name "_start"),                             \
        name##_end[] __asm__(#name "_end")
