# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(LICENSE.md)

build() {
    compile_archive utf8proc -DUTF8PROC_STATIC -- utf8proc.c
    install_headers . utf8proc.h
    describe libutf8proc -lutf8proc -DUTF8PROC_STATIC
}
