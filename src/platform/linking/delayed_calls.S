/* Loading a shared library takes time at every start, and most runs call few of them. So on x86-64
 * Linux the program has a stand-in for each function of the libraries in the Makefile's DELAYED,
 * and the linker leaves those libraries out. The first call of a stand-in loads the real function,
 * and every call then jumps to it. */
#include <cet.h>

.macro delayed_function name, soname
    .bss
    .balign 8
.Laddress_\name:
    .zero 8

    .section .rodata
.Lnames_\name:
    .asciz "\name"
    .asciz "\soname"

    .text
    .globl \name
    .hidden \name
    .type \name, @function
\name:
    _CET_ENDBR
    lea .Laddress_\name(%rip), %r11
    lea .Lnames_\name(%rip), %r10
    jmp call_delayed_function
.endm

/* %r11 points to where the function's address is kept, and %r10 to its names. Every register that
 * can hold an argument is left as the caller set it. */
    .text
call_delayed_function:
    cmpq $0, (%r11)
    je 1f
    jmp *(%r11)
1:
    .irp register, rax, rdi, rsi, rdx, rcx, r8, r9
    push %\register
    .endr
    sub $128, %rsp
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    movups %xmm\number, 16 * \number(%rsp)
    .endr
    mov %r11, %rdi
    mov %r10, %rsi
    call delayed_function_load
    mov %rax, %r11
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    movups 16 * \number(%rsp), %xmm\number
    .endr
    add $128, %rsp
    .irp register, r9, r8, rcx, rdx, rsi, rdi, rax
    pop %\register
    .endr
    jmp *%r11

#include "delayed_functions.inc"

    .section .note.GNU-stack, "", @progbits
