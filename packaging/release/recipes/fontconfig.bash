# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=(freetype libxml2)
licences=(COPYING)

# On Linux it reads the system's configuration and cache, so it is given the system's folders.
# Hence it is never installed with `make install`, which would write there.
build() {
    local folder
    CFLAGS+=" -Os"
    # The script would ask pkg-config for FreeType by its libtool version.
    FREETYPE_CFLAGS=$(pkg-config --cflags freetype2) FREETYPE_LIBS=$(pkg-config --libs freetype2) \
        ./configure --host="$host" --prefix=/usr --sysconfdir=/etc --localstatedir=/var \
        --enable-{static,libxml2} --disable-{shared,docs,nls,cache-build,dependency-tracking}
    for folder in fc-case fc-lang src; do
        make -C "$folder" --jobs "$jobs"
    done
    install -m 644 src/.libs/libfontconfig.a "$stage/lib"
    install_headers fontconfig fontconfig/{fontconfig,fcfreetype}.h
    describe fontconfig -lfontconfig '' 'freetype2 libxml-2.0'
}
