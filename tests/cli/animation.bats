#!/usr/bin/env bats
# --advance-animations and --frames.

load helpers

# One cell that is green for 100 ms, blue for 50 and yellow for 100. Its own image, red, never shows.
write_animated_map() {
    map width=1 height=1 "$(layer 1)" "$(tileset tiles.png '<tile id="0"><animation>
        <frame tileid="1" duration="100"/><frame tileid="2" duration="50"/><frame tileid="3" duration="100"/>
        </animation></tile>')" >animated.tmx
}

@test "on a boundary the earlier frame stays, and the cycle repeats" {
    write_animated_map
    for moment in 0:g 100:g 101:b 150:b 151:y 250:y 251:g 2000000101:b; do
        renders animated.tmx --advance-animations "${moment%:*}" -o "${moment%:*}.png"
        echo "shows ${moment%:*}.png 4 ${moment#*:}"
    done >claims
    images <claims
}

@test "frames are numbered before the last dot, unpadded, and the name itself is not written" {
    renders map.tmx --frames 11 -o frames/a.b.png
    diff <(ls -v frames) <(printf 'a.b%d.png\n' {0..10})
    cmp frames/a.b10.png expected.png
}

@test "frames are 100 ms apart unless told, and start at --advance-animations" {
    write_animated_map
    renders animated.tmx --frames 3 -o default.png
    renders animated.tmx --frames 3 --frame-duration 70 --advance-animations 120 -o told.png
    images 'shows default0.png 4 g' 'shows default1.png 4 g' 'shows default2.png 4 y' \
        'shows told0.png 4 b' 'shows told1.png 4 y' 'shows told2.png 4 g'
}

@test "--frames 0 writes the one picture" {
    renders_like expected.png map.tmx --frames 0
}

@test "frames cannot go to standard output" {
    refuses '--frames writes one file for each frame*' map.tmx --frames 2 -o -
}
