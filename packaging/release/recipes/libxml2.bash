# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=(musl)
licences=(Copyright)

# The push parser with SAX2, and trees and their output, for several threads.
build() {
    # libxml2 refuses an encoding that it could not also write, and musl only reads GBK, Big5 and
    # EUC-KR. We write nothing but UTF-8.
    edit encoding.c 's/icv_out = iconv_open\((name|upper),/icv_out = iconv_open("UTF-8",/'
    build_with_cmake . -DLIBXML2_WITH_{ICONV,OUTPUT,PUSH,THREADS,TREE,WRITER}=ON \
        -DIconv_IS_BUILT_IN=OFF -DIconv_INCLUDE_DIR="$prefix/include" \
        -DIconv_LIBRARY="$prefix/lib/libiconv.a" \
        -DLIBXML2_WITH_{C14N,CATALOG,DEBUG,DOCB,FTP,HTML,HTTP,ICU,ISO8859X,LEGACY,LZMA}=OFF \
        -DLIBXML2_WITH_{MODULES,PATTERN,PROGRAMS,PYTHON,READER,REGEXPS,SAX1}=OFF \
        -DLIBXML2_WITH_{SCHEMAS,SCHEMATRON,TESTS,VALID,XINCLUDE,XPATH,XPTR,ZLIB}=OFF
    describe libxml-2.0 '-lxml2 -lm' '-I/libxml2 -DLIBXML_STATIC' iconv
}
