#!/usr/bin/env bats
# --split: a picture as many images.

load helpers

@test "the parts are counted from 0, and the last ones are smaller" {
    renders map.tmx --split 6x4 -o 'out/{x}_{y}.png'
    [[ $(echo out/*) == 'out/0_0.png out/0_1.png out/1_0.png out/1_1.png' ]]
    images 'shows out/0_0.png 2x4 rrg' 'shows out/1_0.png 2x4 g' 'shows out/0_1.png 2x4 bby' 'shows out/1_1.png 2x4 y'
    renders map.tmx --split 100 -o folder/
    cmp folder/map-0-0.png expected.png
}

@test "the parts, joined, are the whole picture" {
    tile_map 1,5,3,5,2/5,4,5,1,5/2,5,0,5,3 \
        "$(objects '<object name="Pond" x="3" y="2" width="11" height="7" rotation="10"><ellipse/></object>')" >pond.tmx
    world pond.tmx@0,0 map.tmx@23,-5 >land.world
    count=0
    while read -r -a words; do
        count=$((count + 1))
        renders "${words[@]}" -o "$count.png"
        renders "${words[@]}" --split 13x7 -o "$count/{x}-{y}.png"
        echo "joined $count.png $count/{x}-{y}.png"
    done <<'END' >claims
pond.tmx
pond.tmx --scale 0.7
pond.tmx --scale 2.3 --filter smooth
pond.tmx --scale 1.5 --filter nearest --hide-shapes
pond.tmx --scale 3 --overlay names,grid --background navy
pond.tmx --isometric --scale 1.25
pond.tmx --fill 31x29
pond.tmx --viewport 30x20 --center 1,1 --scale 1.7
pond.tmx --crop 3,1,15,10 --scale 2
land.world --bounds content --size 27x100
END
    images <claims
}

@test "--split and its placeholders need each other" {
    refuses "out.png: --split makes many images; name a folder*" map.tmx --split 4 -o out.png
    refuses "{x}.png: --split makes many images*" map.tmx --split 4 -o '{x}.png'
    refuses '{x}-{y}.png: {x} and {y} need --split' map.tmx -o '{x}-{y}.png'
    refuses 'map.tmx: --split cuts 1600 x 1600 pixels into more than the limit of 1000000 images' map.tmx --scale 200 --split 1 -o out/
    refuses 'map.tmx: --split cuts 64 x 64 *limit of 1000000 images, counting each frame' map.tmx -s 8 --split 8x8 --frames 100000 -o out/
    refuses 'map.tmx: the picture would be 8 x 8, past the limit of 63 pixels*' map.tmx --max-pixels 63 --split 4 -o out/
    refuses 'map.tmx: --crop 9,9,1,1 is outside*' map.tmx --crop 9,9,1,1 --split 4 -o out/
}

@test "each part has its own frames and its own animation" {
    map "$(tileset tiles.png '<tile id="0"><animation><frame tileid="0" duration="100"/><frame tileid="2" duration="100"/></animation></tile>')" \
        "$(layer 2,1/2,2)" >water.tmx
    renders water.tmx --split 4x8 --frames 2 --frame-duration 150 -o '{x}-{y}-{frame}.png'
    images 'shows 0-0-0.png 4 g/g' 'shows 0-0-1.png 4 g/g' 'shows 1-0-0.png 4 r/g' 'shows 1-0-1.png 4 b/g'
    renders water.tmx --split 4x8 --animate -o out/
    renders water.tmx --crop 4,0,4,8 --animate -o right.png
    cmp right.png out/water-1-0.png
    images 'shows out/water-0-0.png 4 g/g'
}

@test "shards share the maps of a batch, and the depfile names every part" {
    tile_map 1,2,3 >wide.tmx
    renders map.tmx wide.tmx --split 8 -o all/ --depfile all.d
    assert_like "$(cat all.d)" '*all/wide-0-0.png*all/wide-1-0.png: wide.tmx*'
    for shard in 1/2 2/2; do
        renders map.tmx wide.tmx --split 8 -o shared/ --shard "$shard"
    done
    diff -r all shared
}

@test "check names the part that differs, and those that have gone" {
    tile_map 1,2,3 >wide.tmx
    ends_with 0 '*3 updated' "$TMRENDER" check wide.tmx --split 4 --golden goldens --update
    tile_map 1,4 >wide.tmx
    ends_with 1 'FAIL goldens/wide-2-0.png: no map claims*FAIL wide.tmx: goldens/wide-1-0.png: *1 passed, 2 failed' \
        "$TMRENDER" check wide.tmx --split 4 --golden goldens
}

@test "a text that asks for an installed font is split too" {
    text_map 'Many words in a row' 'fontfamily="No Such Family"' >words.tmx
    renders words.tmx --quiet -o whole.png
    renders words.tmx --quiet --split 64 -o out/
    images 'joined whole.png out/words-{x}-{y}.png'
}

@test "with --incremental, every part follows the fonts" {
    mkdir fonts
    cp "$DEJAVU/DejaVuSans.ttf" fonts/font.ttf
    text_map 'Many words in a row' 'pixelsize="20"' >words.tmx
    renders words.tmx --font-dir fonts --split 100 --incremental -o kept/
    cp "$DEJAVU/DejaVuSerif.ttf" fonts/font.ttf
    renders words.tmx --font-dir fonts --split 100 --incremental -o kept/
    renders words.tmx --font-dir fonts -o whole.png
    images 'joined whole.png kept/words-{x}-{y}.png'
}

@test "in a folder, a frame's number stands apart from the row's" {
    renders map.tmx --split 99 --frames 2 -o out/
    assert_like "$(echo out/*)" 'out/map-0-0-0.png out/map-0-0-1.png'
    ends_with 0 '2 passed, 0 failed' "$TMRENDER" check map.tmx --split 99 --frames 2 --golden out
}

@test "tmxrasterizer's form has no template, and says where one goes" {
    refuses '--split makes many images; name their folder or template with -o' --split 4 map.tmx out/
}

# indexed_atlas INDEX: all its pixels have that index. The entries 1 and 2 have one colour.
indexed_atlas() {
    /usr/bin/python3 -c "
from PIL import Image
image = Image.new('P', (4, 4), $1)
image.putpalette([9, 9, 9, 200, 0, 0, 200, 0, 0])
image.save('indexed.png')"
}

@test "check compares the indices of parts too" {
    map "$(tileset indexed.png)" "$(layer 1,1/1,1)" >indexed.tmx
    for store in --golden=goldens --sums=parts.sums; do
        indexed_atlas 1
        "$TMRENDER" check indexed.tmx --keep-palette --split 8 "$store" --update
        ends_with 0 '1 passed, 0 failed' "$TMRENDER" check indexed.tmx --keep-palette --split 8 "$store"
        indexed_atlas 2
        ends_with 1 '*0 passed, 1 failed' "$TMRENDER" check indexed.tmx --keep-palette --split 8 "$store"
    done
}
