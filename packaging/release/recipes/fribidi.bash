# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(COPYING)

build() {
    ./configure --host="$host" --disable-{shared,debug,deprecated,dependency-tracking}
    compile_archive fribidi -I. -Ilib -DHAVE_CONFIG_H -DFRIBIDI_ENTRY=extern -- lib/*.c
    install_headers fribidi lib/fribidi*.h
    describe fribidi -lfribidi '-I/fribidi -DFRIBIDI_ENTRY=extern'
}
