# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(LICENSE COPYING)

# Debian's HarfBuzz hands it the fonts that have Graphite tables, so ours must too.
build() {
    rm src/{call_machine,json}.cpp
    compile_archive graphite2 -Os -Iinclude -Isrc -DGRAPHITE2_{STATIC,NTRACING,NFILEFACE} -- src/*.cpp
    install_headers graphite2 include/graphite2/*.h
    describe graphite2 -lgraphite2 -DGRAPHITE2_STATIC
}
