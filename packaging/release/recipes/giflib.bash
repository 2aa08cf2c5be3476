# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(COPYING)

build() {
    compile_archive gif -- {dgif_lib,egif_lib,gif_err,gif_hash,gifalloc,openbsd-reallocarray}.c
    install_headers . gif_lib.h
    describe libgif -lgif
}
