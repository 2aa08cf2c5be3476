# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(LICENCE)

# Eight-bit code units with Unicode, and no JIT.
build() {
    build_with_cmake . -DPCRE2_BUILD_{PCRE2GREP,TESTS}=OFF -DPCRE2_SUPPORT_JIT=OFF \
        -DPCRE2_SUPPORT_UNICODE=ON -DPCRE2_NEWLINE=LF
    describe libpcre2-8 -lpcre2-8 -DPCRE2_STATIC
}
