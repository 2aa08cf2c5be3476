#!/usr/bin/env bats
# A diff of folders compares an atlas once, however many maps use it.

load helpers

@test "maps that cut one atlas differently each name their own repainted tiles" {
    mkdir a
    cp tiles.{png,tsx} a
    sed -E 's/tile(width|height)="4"/tile\1="2"/g' tiles.tsx >a/fine.tsx
    tile_map 1,2/3,4 | tee a/one.tmx >a/two.tmx
    sed 's/tiles.tsx/fine.tsx/' a/one.tmx >a/fine.tmx
    cp -r a b
    images 'paint b/tiles.png 2 rrwwbbyyrg/rrwwbbyyby'
    "$TMRENDER" diff a b >together || (($? == 1))
    for name in one two fine; do
        "$TMRENDER" diff {a,b}/$name.tmx >alone || (($? == 1))
        grep -o 'the art of .*' alone >$name.art
        grep -A1 "^  $name.tmx" together | grep -o 'the art of .*' | diff - $name.art
    done
    [[ $(<one.art) != "$(<fine.art)" ]]
}
