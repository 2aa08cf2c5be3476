# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(COPYING)

build() {
    install_headers yajl src/api/yajl_*.h
    compile_archive yajl -I"$stage/include" -- src/yajl.c \
        src/yajl_{alloc,buf,encode,gen,lex,parser,tree}.c
    describe yajl -lyajl
}
