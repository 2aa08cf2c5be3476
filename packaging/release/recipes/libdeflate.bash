# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(COPYING)

build() {
    compile_archive deflate -I. -- lib/*.c lib/*/*.c
    install_headers . libdeflate.h
    describe libdeflate -ldeflate
}
