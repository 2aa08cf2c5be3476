# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(LICENSE)

# Streams in memory, without the gz* functions for files.
build() {
    compile_archive z -O3 -- {adler32,compress,crc32,deflate,inffast,inflate,inftrees}.c \
        {trees,uncompr,zutil}.c
    install_headers . zlib.h zconf.h
    describe zlib -lz
}
