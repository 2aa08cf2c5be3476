# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(expat/COPYING)

build() {
    # Debian's patches need both macros to be 1, which only its own build arranges.
    edit expat/expat_config.h.cmake 's/^#cmakedefine XML_DTD$/& 1/'
    CFLAGS+=" -DXML_GE=1"
    build_with_cmake expat -DEXPAT_SHARED_LIBS=OFF -DEXPAT_BUILD_{DOCS,EXAMPLES,TESTS,TOOLS}=OFF
    describe expat -lexpat -DXML_STATIC
}
