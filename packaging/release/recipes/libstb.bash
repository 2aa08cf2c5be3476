# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(LICENSE)

# The program compiles these headers itself.
build() {
    install_headers stb stb_image.h stb_image_write.h
    describe stb '' -I/stb
}
