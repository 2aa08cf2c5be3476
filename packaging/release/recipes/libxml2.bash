# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=(musl)
licences=(Copyright)

# The push parser and trees, with iconv() for encodings. It has no ICU, and no client of HTTP or FTP.
# fontconfig uses the older interface, SAX1.
build() {
    # libxml2 refuses an encoding that it could not also write, and musl only reads GBK, Big5 and
    # EUC-KR. We write nothing but UTF-8.
    edit encoding.c \
        's/icv_out = iconv_open\((name|upper),/icv_out = icv_in == (iconv_t)-1 ? icv_in : iconv_open("UTF-8",/'
    CFLAGS+=" $(pkg-config --cflags iconv)"
    build_with_cmake . -DLIBXML2_WITH_{ICONV,OUTPUT,PUSH,SAX1,THREADS,TREE}=ON \
        -DLIBXML2_WITH_{C14N,CATALOG,DEBUG,DOCB,FTP,HTML,HTTP,ICU,ISO8859X,LEGACY,LZMA,MODULES}=OFF \
        -DLIBXML2_WITH_{PATTERN,PROGRAMS,PYTHON,READER,REGEXPS,SCHEMAS,SCHEMATRON,TESTS}=OFF \
        -DLIBXML2_WITH_{VALID,WRITER,XINCLUDE,XPATH,XPTR,ZLIB}=OFF \
        -DIconv_IS_BUILT_IN=OFF -DIconv_INCLUDE_DIR="$prefix/include" \
        -DIconv_LIBRARY="$prefix/lib/libiconv.a"
    describe libxml-2.0 '-lxml2 -lm' '-I/libxml2 -DLIBXML_STATIC' iconv
}
