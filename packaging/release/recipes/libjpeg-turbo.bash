# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(LICENSE.md README.ijg)

# BUILD would otherwise be the date.
build() {
    build_with_cmake . -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DREQUIRE_SIMD=ON \
        -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DBUILD=0
    describe libjpeg -ljpeg
}
