# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(COPYRIGHT)

# Only iconv(), which has its tables built in. Windows has no iconv(), zig cannot link Apple's, and
# glibc's would load modules from whatever system the static program runs on.
build() {
    # Debian 12 lacks the fixes for CVE-2025-26519, a write out of bounds on bad EUC-KR.
    edit src/locale/iconv.c 's/c >= 93 \|\| c>=0xc6-0x81 /c > 0xc6-0x81 || c == 0xc6-0x81 /'
    edit src/locale/iconv.c 's/^\t+\*out \+= k;/if (k > 4) goto ilseq;\n&/'
    mkdir ours
    cp "$recipe_folder"/musl/*.h ours
    edit src/multibyte/internal.h '/<features.h>/d; s/extern hidden/extern/'
    compile_archive iconv -w -Iours -include ours/locale_impl.h -- src/locale/iconv{,_close}.c \
        src/multibyte/{internal,mbrtowc,wcrtomb,wctomb}.c
    install_headers . ours/iconv.h
    # zig finds Apple's header before ours, so the flags rename the functions too.
    describe iconv -liconv '-Diconv=musl_iconv -Diconv_open=musl_iconv_open -Diconv_close=musl_iconv_close'
}
