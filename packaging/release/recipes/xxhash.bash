# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(LICENSE)

# The program compiles this header itself.
build() {
    install_headers . xxhash.h
    describe libxxhash ''
}
