# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(LICENSE.md README.ijg)

# BUILD would be the date. Without its type, the folder for libraries would be taken as relative to
# the source.
build() {
    build_with_cmake . -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DREQUIRE_SIMD=ON \
        -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DBUILD=0 -DCMAKE_INSTALL_LIBDIR:PATH=lib
    describe libjpeg -ljpeg
}
