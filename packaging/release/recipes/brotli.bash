# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(LICENSE)

# The decoder, with which FreeType reads WOFF2 fonts as Debian's does.
build() {
    compile_archive brotlidec -Os -Ic/include -- c/common/*.c c/dec/*.c
    install_headers brotli c/include/brotli/{decode,port,types}.h
    describe libbrotlidec -lbrotlidec
}
