#!/usr/bin/env bats
# The libraries that the program loads only when it first calls them.

load helpers

needs_delayed_libraries() {
    [[ $(readelf --dynamic "$TMRENDER") == *libexpat* ]] || skip 'this build has no shared libraries'
    [[ $(readelf --dynamic "$TMRENDER") != *libjpeg* ]] || skip 'this build delays no libraries'
}

@test "an ordinary render loads no library for other formats" {
    needs_delayed_libraries
    for run in first again; do
        LD_DEBUG=files "$TMRENDER" map.tmx --scale 0.5 -o out.png 2>"$run"
    done
    grep --quiet libexpat first
    ends_with 1 '' grep --extended-regexp 'lib(gif|jpeg|pcre2|png|utf8proc|webp|yajl|zstd)' first again
}

@test "a library that cannot be loaded is named, and the old output is spared" {
    needs_delayed_libraries
    mkdir broken
    echo 'not a library' >"broken/$(grep --text --only-matching --max-count 1 'libjpeg\.so\.[0-9]*' "$TMRENDER" | head -n 1)"
    renders map.tmx -o old.jpg
    LD_LIBRARY_PATH=$PWD/broken refuses 'cannot load libjpeg.so*' map.tmx -o old.jpg
}
