# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=(zlib)
licences=(LICENSE)

build() {
    local simd=(-DPNG_INTEL_SSE -- intel/*.c)
    [[ $cpu == x86_64 ]] || simd=(-- arm/*.c)
    rm pngtest.c
    cp scripts/pnglibconf.h.prebuilt pnglibconf.h
    compile_archive png "${simd[@]}" png*.c
    install_headers . png.h pngconf.h pnglibconf.h
    describe libpng '-lpng -lm' '' zlib
}
