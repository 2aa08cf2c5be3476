# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(COPYING PATENTS)

build() {
    build_with_cmake . -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,EXTRAS,GIF2WEBP,IMG2WEBP}=OFF \
        -DWEBP_BUILD_{LIBWEBPMUX,VWEBP,WEBPINFO,WEBPMUX}=OFF -DWEBP_USE_THREAD=OFF
    describe libwebp '-lwebp -lm'
    describe libwebpdemux -lwebpdemux '' libwebp
}
