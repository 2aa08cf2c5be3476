/* embed.h: builds a file into the program. The Makefile must name it as a prerequisite of the
 * object, since the compiler's own dependency lists leave it out. */
#pragma once

#include "platform/traits.h"

/* Code must reach a label directly. Through the table of global addresses, the linker for ARM would
 * take all of a file's labels for one. */
#define EMBED_LABEL(label)                                                                         \
    extern const unsigned char(label)[] __asm__(#label) __attribute__((visibility("hidden")))

/* Declares NAME_start and NAME_end round the file's bytes. A NUL follows them, so text is a string.
 * A relative `path` starts from the project's root. */
/* clang-format off */
#define EMBED(name, path)                                                                          \
    __asm__(ASSEMBLY_ENTER_CONSTANTS "\n"                                                          \
            ".balign 16\n"                                                                         \
            #name "_start:\n"                                                                      \
            ".incbin \"" path "\"\n"                                                               \
            #name "_end:\n"                                                                        \
            ".byte 0\n"                                                                            \
            ASSEMBLY_LEAVE_CONSTANTS);                                                             \
    EMBED_LABEL(name##_start);                                                                     \
    EMBED_LABEL(name##_end)
/* clang-format on */
