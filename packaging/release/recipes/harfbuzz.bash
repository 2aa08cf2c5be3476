# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=(freetype graphite2)
licences=(COPYING)

# Only what cannot move a glyph is left out. HB_TINY, HB_LEAN and HB_MINI all change the shaping.
build() {
    compile_archive harfbuzz -I"$prefix/include/freetype2" -DGRAPHITE2_STATIC \
        -DHAVE_{FREETYPE,GRAPHITE2,PTHREAD} \
        -DHAVE_FT_{DONE_MM_VAR,GET_TRANSFORM,GET_VAR_BLEND_COORDINATES,SET_VAR_BLEND_COORDINATES} \
        -DHB_NO_{ATEXIT,BITMAP,BUFFER_MESSAGE,BUFFER_SERIALIZE,BUFFER_VERIFY,COLOR,DRAW,GETENV} \
        -DHB_NO_{MATH,META,MMAP,NAME,OPEN,OT_FONT,SETLOCALE,STYLE} -- src/harfbuzz.cc
    install_headers harfbuzz src/hb*.h
    describe harfbuzz '-lharfbuzz -lm' -I/harfbuzz 'freetype2 graphite2'
}
