# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=(zlib brotli)
licences=(LICENSE.TXT docs/FTL.TXT)

# We take unhinted outlines and fill them ourselves, so the auto-hinter and the renderers go. The
# TrueType interpreter stays, because some Chinese fonts assemble their glyphs with it. So does the
# driver of every format, because fontconfig shares its cache of fonts with other programs.
build() {
    edit include/freetype/config/ftmodule.h '/autofit_module_class|FT_Renderer_Class/d'
    # Where `long` has 64 bits, FreeType 2.12 loses the sign of a variable font's coordinates. Its
    # slanted styles would then be slanted on Windows alone.
    edit include/freetype/internal/ftstream.h 's/(FT_Stream_GetULong), FT_Long/\1, FT_Int32/'
    build_with_cmake . -DFT_REQUIRE_{ZLIB,BROTLI}=ON -DFT_DISABLE_{BZIP2,HARFBUZZ,PNG}=ON
    describe freetype2 -lfreetype -I/freetype2 'zlib libbrotlidec'
}
