# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=(freetype harfbuzz fribidi)
licences=(COPYING)

# The macros are those that its configure script finds on Debian. Without them, raqm would silently
# ignore our request for unhinted advances.
build() {
    local flags
    read -ra flags < <(pkg-config --cflags freetype2 harfbuzz fribidi)
    compile_archive raqm "${flags[@]}" -DHAVE_HB_FT_FONT_{CREATE_REFERENCED,SET_LOAD_FLAGS} \
        -DHAVE_HB_BUFFER_SET_INVISIBLE_GLYPH -DHAVE_DECL_HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES \
        -- src/raqm.c
    install_headers . src/raqm.h src/raqm-version.h
    describe raqm -lraqm '' 'harfbuzz fribidi freetype2'
}
